import nbformat
import pytest
from lesson_text import LESSONS, path_of

from browser import deck

pytestmark = pytest.mark.standalone

# After four seconds ipywidgets asks for every widget again, one by one. A deck of
# several lessons keeps the page busy for longer than that.
PATIENT_WIDGETS = """{
  const wait = setTimeout;
  setTimeout = (then, ms, ...more) => wait(then, ms == 4000 ? 60000 : ms, ...more);
}"""


def go_full_screen(page):
    """With no tab in sight, Chromium spins no wheel on it while the lesson runs."""
    chromium = page.context.new_cdp_session(page)
    window = chromium.send("Browser.getWindowForTarget")
    full = window | {"bounds": {"windowState": "fullscreen"}}
    chromium.send("Browser.setWindowBounds", full)


@pytest.mark.parametrize("lessons", [LESSONS[::2], LESSONS[1::2]], ids="-".join)
def test_every_slide_fits_1280_by_720(page, lessons, tmp_path):
    # Several lessons share a deck, since starting one takes longer than checking it.
    first, *rest = (nbformat.read(path_of(lesson), 4) for lesson in lessons)
    first.cells += [cell for notebook in rest for cell in notebook.cells]
    for number, cell in enumerate(first.cells):
        cell.id = f"cell-{number}"
    nbformat.write(first, tmp_path / "deck.ipynb")

    go_full_screen(page)
    page.add_init_script(PATIENT_WIDGETS)
    with deck.presenting(page, tmp_path / "deck.ipynb"):
        assert page.locator(".ll-explorer").count() > 0
        assert [fault for slide in deck.faults(page) for fault in slide] == []
