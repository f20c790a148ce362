"""One sitting in `lecturelib start`: lesson 05, then 13. The tests run in order."""

import contextlib
import json
from urllib.parse import urlsplit

import nbformat
import pandas as pd
import psutil
import pytest
from lesson_text import path_of
from playwright.sync_api import expect

from browser import driver, lab
from lecturelib.saving import WIDGET_VIEW

LESSON = "05_kmeans_iris.ipynb"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("Zoë's lessons")


@pytest.fixture(scope="module")
def address(browser, folder):
    with driver.serving("lecturelib", "start", folder, "--no-browser") as address:
        yield address


@pytest.fixture(scope="module")
def lesson(browser, address):
    """The page after a click on lesson 05 in the list, and Run All."""
    with driver.new_page(browser) as page:
        lab.draw_every_cell(page, address)
        page.goto(address)
        page.locator(".jp-MarkdownViewer table").get_by_text("k-means").first.click()
        lab.run_all(page)
        yield page
        assert page.outside == []


def draggable(page):
    return page.locator(".ll-explorer:has(.ll-handle)").first


def test_the_server_wants_its_token_and_serves_this_machine_alone(page, address):
    files = lab.at(address, "api/contents")
    assert page.request.get(files.partition("?")[0]).status == 403
    assert page.request.get(files).status == 200
    sockets = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):  # Chromium's come and go.
            sockets += process.net_connections()
    port = urlsplit(address).port
    assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}


def test_the_lesson_runs_with_no_error_dialog_or_news(lesson):
    draggable(lesson).wait_for()
    in_the_way = f"{lab.ERRORS}, .jp-Dialog, .jp-Notification-Toast-default"
    assert lesson.locator(in_the_way).all_inner_texts() == []


def test_a_slider_moves_by_keyboard_and_by_mouse_and_back(lesson):
    explorer = lesson.locator(".ll-explorer").first
    picture, slider = explorer.locator(lab.PICTURE), explorer.locator(lab.SLIDER)
    start = lab.pixels(picture)
    one_step = lab.alt_after(explorer, lambda: slider.press("ArrowRight"))
    assert lab.pixels(picture) != start
    lab.alt_after(explorer, lambda: slider.press("ArrowLeft"))
    assert lab.pixels(picture) == start
    assert lab.alt_after(explorer, lambda: lab.drag(lesson, slider, 500, 0))
    expect(picture).not_to_have_attribute("aria-label", one_step)


def test_a_frame_that_decodes_late_does_not_cover_a_newer_one(lesson):
    explorer = lesson.locator(".ll-explorer").first
    picture, slider = explorer.locator(lab.PICTURE), explorer.locator(lab.SLIDER)
    slider.press("Home")
    lab.wait_for_kernel(lesson)
    late = lesson.evaluate_handle("""() => {
        const decode = createImageBitmap, late = {};
        createImageBitmap = async file => {
            createImageBitmap = decode;
            const frame = await decode(file);
            return new Promise(done => (late.finish = () => done(frame)));
        };
        return late;
    }""")
    slider.press("ArrowRight")
    lesson.wait_for_function("late => 'finish' in late", arg=late)
    lab.alt_after(explorer, lambda: slider.press("ArrowRight"))
    newest = lab.pixels(picture)
    late.evaluate("late => late.finish()")
    assert lab.pixels(picture) == newest


def test_the_tab_keeps_its_icon_while_a_slider_moves(lesson):
    icons = lesson.evaluate_handle("""() => {
        const icons = [];
        const note = changes => icons.push(...changes.map(link => link.target.href));
        const watched = { subtree: true, attributeFilter: ["rel"] };
        new MutationObserver(note).observe(document.head, watched);
        return icons;
    }""")
    explorer = lesson.locator(".ll-explorer").first
    lab.alt_after(explorer, lambda: explorer.locator(lab.SLIDER).press("Home"))
    assert icons.json_value() == []


def test_the_busy_circle_is_on_the_status_bar(lesson):
    circle = ".jp-Notebook-ExecutionIndicator"
    expect(lesson.locator(f"#jp-main-statusbar {circle}")).to_be_visible()
    expect(lesson.locator(f"{lab.NOTEBOOK} {circle}")).to_be_hidden()


def test_a_center_stays_where_it_is_dragged(lesson):
    explorer = draggable(lesson)
    picture, handle = (
        explorer.locator(lab.PICTURE),
        explorer.locator(".ll-handle").first,
    )
    handle.hover()
    frame, before = lab.pixels(picture), handle.bounding_box()
    lab.drag(lesson, handle, 60, -90)
    driver.wait_until(lambda: lab.pixels(picture) != frame, "a new picture")
    lab.wait_for_kernel(lesson)
    # By now the kernel has placed the handle, from the center's new coordinates.
    after = handle.bounding_box()
    assert after["x"] - before["x"] == pytest.approx(60, abs=2)
    assert after["y"] - before["y"] == pytest.approx(-90, abs=2)


def test_a_clicker_explains_only_the_choice_that_is_clicked(lesson):
    clicker = lesson.locator(".ll-clicker").first
    assert "Right." not in clicker.inner_text()
    clicker.locator("summary", has_text="(3, 25)").click()
    assert "No." in clicker.inner_text()
    assert "Right." not in clicker.inner_text()
    # Centers 3 and 4 split the data into {0, 2} and {4, 6, 24, 26}.
    clicker.locator("summary", has_text="(1, 15)").click()
    assert "Right." in clicker.inner_text()


def test_a_saved_lesson_reopens_with_its_pictures(lesson, address, folder):
    explorers = lesson.locator(".ll-explorer").count()
    lab.save(lesson)
    assert "widget-view" not in (folder / LESSON).read_text("utf-8")
    for kernel in json.loads(lesson.request.get(lab.at(address, "api/kernels")).body()):
        lesson.request.delete(lab.at(address, f"api/kernels/{kernel['id']}"))
    lesson.goto(lab.at(address, f"lab/tree/{LESSON}"))
    stills = lesson.locator(f"{lab.NOTEBOOK} img.ll-still")
    driver.wait_until(lambda: stills.count() >= explorers > 0, "the stored pictures")
    assert stills.evaluate_all("all => all.every(i => i.naturalWidth > 0 && i.alt)")
    text = lesson.inner_text(lab.NOTEBOOK)
    assert "(1, 15)" in text
    assert "model not found" not in text


def test_the_lesson_list_follows_a_save(lesson):
    row = lesson.locator(".jp-MarkdownViewer tr", has_text="k-means").first
    expect(row).to_contain_text("not started", timeout=driver.PATIENCE * 1000)
    lesson.locator(".cm-content", has_text="def kmeans_cost(").click()
    lesson.keyboard.press("ControlOrMeta+A")
    lesson.keyboard.insert_text(
        "def kmeans_cost(X, labels, centers): return ((X - centers[labels])**2).sum()"
    )
    lab.save(lesson)
    lesson.get_by_role("tab", name="00_start_here.md").click()
    expect(row).to_contain_text("1 of", timeout=driver.PATIENCE * 1000)


def test_an_upload_to_lesson_13_outlasts_run_all(lesson, folder):
    rows = [f"0{1000 + i};{10 * (i % 2) + i % 3},5;{i % 2},{i}5" for i in range(12)]
    content = "\r\n".join(["PLZ;Größe;Gewicht", *rows]).encode("cp1252")
    name = path_of("13").name
    lesson.locator(".jp-MarkdownViewer table").get_by_text("own data").first.click()
    lesson.locator(".cm-content", has_text="ll.read_table(FILE").click()
    lab.wait_for_kernel(lesson)
    lab.menu(lesson, "Run", "Run All Above Selected Cell")

    with lesson.expect_file_chooser() as dialog:
        lesson.locator(".widget-upload").click()
    dialog.value.set_files(
        {"name": "Maße.csv", "mimeType": "text/csv", "buffer": content}
    )
    lesson.locator(".widget-upload", has_text="(1)").wait_for()
    lab.run_all(lesson)
    lesson.get_by_text("Saved Maße clusters.xlsx: 12 rows").wait_for()
    assert lesson.locator(lab.ERRORS).all_inner_texts() == []
    lab.save(lesson)

    saved = pd.read_excel(folder / "Maße clusters.xlsx", dtype=object)
    assert saved.iloc[1, :3].tolist() == ["01001", 11.5, 1.15]
    assert saved["k-means"].tolist() in ([0, 1] * 6, [1, 0] * 6)
    # A widget that is saved would reopen as "model not found".
    assert WIDGET_VIEW not in str(nbformat.read(folder / name, as_version=4))
