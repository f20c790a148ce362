import nbformat
import pytest
from browser import deck
from lesson_text import LESSONS, path_of

OTHERS = [lesson for lesson in LESSONS if lesson != "05"]
pytestmark = pytest.mark.standalone


def go_full_screen(page):
    """With no tab in sight, Chromium spins no wheel on it while the lesson runs."""
    chromium = page.context.new_cdp_session(page)
    window = chromium.send("Browser.getWindowForTarget")
    full = window | {"bounds": {"windowState": "fullscreen"}}
    chromium.send("Browser.setWindowBounds", full)


def assert_every_slide_fits(page, lesson):
    go_full_screen(page)
    with deck.presenting(page, lesson):
        assert page.locator(".ll-explorer").count() > 0
        assert [f for _ in deck.each_slide(page) for f in deck.faults(page)] == []


def test_every_slide_of_lesson_05_fits_1280_by_720(page):
    assert_every_slide_fits(page, "5")


@pytest.mark.parametrize("lessons", [OTHERS[::2], OTHERS[1::2]], ids="-".join)
def test_so_does_every_slide_of_the_others(page, lessons, tmp_path):
    # Several lessons share a deck, since starting one takes longer than checking it.
    first, *rest = (nbformat.read(path_of(lesson), 4) for lesson in lessons)
    first.cells += [cell for notebook in rest for cell in notebook.cells]
    for number, cell in enumerate(first.cells):
        cell.id = f"cell-{number}"
    nbformat.write(first, tmp_path / "deck.ipynb")
    assert_every_slide_fits(page, tmp_path / "deck.ipynb")
