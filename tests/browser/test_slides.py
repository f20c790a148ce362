"""`lecturelib present` on an instructor's notebook, and the check that slides fit."""

import pytest

from browser import deck, driver, lab

CELLS = [
    ("slide", r"# Opening $\frac{a}{b}$"),
    ("skip", "import lecturelib as ll\nprint('set-up')"),
    ("notes", "### Speaker's notes"),
    ("slide", "ll.explore.kmeans_by_hand()"),
    ("subslide", 'll.quiz("one_round")'),
    ("slide", "print(6 * 7, end=' ', flush=True)\nprint('<b>text</b>')"),
    ("fragment", "### Later"),
    ("slide", "## Tall\n\n" + "line\n\n" * 20),
    ("slide", "## Wide\n\n$$" + "x + " * 40 + "1$$"),
    ("slide", "## Shut\n\n<details><summary>A</summary>" + "why<br>" * 20),
    ("slide", '## Cut\n\n<p style="height:9px;overflow:hidden">text</p>'),
    ("slide", "## Broken"),
    ("skip", "undefined_name"),
]
# ipywidgets gives up on a widget after two seconds. Here they arrive just too late.
LATE_WIDGETS = """{
  const now = Date.now;
  Date.now = () => now() + (window.jupyterapp?.widgetManager.restoredStatus ? 2000 : 0);
}"""


@pytest.fixture(scope="module")
def presented(browser, tmp_path_factory):
    path = lab.write_notebook(tmp_path_factory.mktemp("talk") / "my talk.ipynb", *CELLS)
    with driver.new_page(browser) as page:
        page.add_init_script(LATE_WIDGETS)
        with deck.presenting(page, path) as address:
            yield page, address
        assert page.outside == []


@pytest.fixture
def page(presented):
    page, _ = presented
    page.mouse.click(5, 5)
    page.keyboard.press("Home")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return deck.number(page)


def test_the_slides_want_their_token(browser, presented):
    with driver.new_page(browser) as stranger:
        answer = stranger.request.get(presented[1].partition("?")[0], max_redirects=0)
        assert "login" in answer.headers["location"]


def test_keys_turn_the_slides_and_stop_at_the_ends(page):
    assert press(page, "ArrowLeft") == 1
    assert press(page, "ArrowRight", "PageDown", " ") == 4
    assert press(page, "PageUp", "ArrowLeft") == 2
    assert press(page, "End", "PageDown") == 9


def test_what_is_shown(page):
    text = page.inner_text("#deck")
    assert page.locator("h1 mjx-mfrac").count() == 1
    assert "print(6 * 7" in text
    assert "42 <b>text</b>" in text
    for hidden in ("set-up", "Speaker", "ll.explore", "ll.quiz"):
        assert hidden not in text


def test_widgets_that_arrive_late_are_shown(page):
    assert page.locator(lab.PICTURE).count() == 1


def test_a_fragment_waits_for_its_own_press(page):
    later = page.locator(".fragment")
    assert press(page, *["PageDown"] * 3) == 4
    assert later.evaluate("e => getComputedStyle(e).opacity") == "0"
    assert press(page, "PageDown") == 4
    assert later.evaluate("e => getComputedStyle(e).opacity") == "1"


@pytest.mark.parametrize("key", ["PageDown", "ArrowRight"])
def test_a_remote_works_after_a_slider_is_touched_on_a_big_screen(page, key):
    page.set_viewport_size({"width": 1920, "height": 1200})
    press(page, "PageDown")
    explorer = page.locator(".ll-explorer")
    slider = explorer.get_by_role("slider")
    driver.wait_until(lambda: page.locator("#deck").bounding_box()["x"] == 0, "scale")
    assert page.locator("#deck").bounding_box()["width"] == 1920
    distance = 200 if key == "PageDown" else -100
    lab.alt_after(explorer, lambda: lab.drag(page, slider, distance, 0))
    value = slider.get_attribute("aria-valuenow")
    assert press(page, key) == 3
    assert page.get_attribute("[role=slider]", "aria-valuenow") == value
    page.set_viewport_size({"width": 1280, "height": 720})


def test_a_slider_reached_by_tab_keeps_the_arrow_keys(page):
    press(page, "PageDown", "Tab")
    explorer = page.locator(".ll-explorer")
    explorer.get_by_role("slider").focus()
    lab.alt_after(explorer, lambda: press(page, "ArrowRight"))
    assert deck.number(page) == 2
    assert press(page, "PageDown") == 3


def test_a_clicker_keeps_its_answer_until_it_is_clicked(page):
    press(page, "PageDown", "PageDown")
    assert "Right." not in page.inner_text(deck.CURRENT)
    page.locator("summary", has_text="(1, 15)").click()
    assert "Right." in page.inner_text(deck.CURRENT)
    page.locator("summary", has_text="(3, 25)").click()
    driver.wait_until(lambda: page.locator("details[open]").count() == 1, "one open")


def test_the_fit_check_finds_each_kind_of_fault(page):
    found = dict(enumerate(map(" ".join, deck.faults(page)), start=1))
    assert [found[n] for n in (1, 2, 3, 4)] == [""] * 4
    assert "too tall" in found[5]
    assert "too wide" in found[6]
    assert "too tall with choice 1 open" in found[7]
    assert "clipped" in found[8]
    assert "undefined_name" in found[9]
