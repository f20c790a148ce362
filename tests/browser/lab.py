"""Working a lesson in JupyterLab or Notebook 7 as a student does."""

import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from browser.driver import wait_until

# The one in front. A panel behind another tab keeps its box, and hides what is in it.
NOTEBOOK = ".jp-NotebookPanel:has(> .jp-Notebook:visible)"
ERRORS = "[data-mime-type$=stderr], .jupyter-widgets-error-widget, mjx-merror"
PICTURE = ".ll-picture[aria-label]"  # it has a label once it has a frame
SLIDER = ".noUi-handle, .ui-slider-handle"  # in ipywidgets 8, and in 7
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_notebook(path, *cells):
    """Save (slide type, source) pairs. A source that starts with # is Markdown."""
    notebook = new_notebook(metadata={"kernelspec": KERNEL})
    for slide_type, source in cells:
        new = new_markdown_cell if source.startswith("#") else new_code_cell
        metadata = {"slideshow": {"slide_type": slide_type}}
        notebook.cells.append(new(source, metadata=metadata))
    nbformat.write(notebook, path)
    return path


def write_one_explorer(path):
    source = "import lecturelib as ll\nll.explore.kmeans_by_hand()"
    return write_notebook(path, ("slide", source))


def at(address, path):
    """Another page of the server that printed this address."""
    return re.sub(r"(:\d+/)[^?]*", rf"\g<1>{path}", address)


def configure(page, address, plugin, **settings):
    url = at(address, f"lab/api/settings/@jupyterlab/{plugin}")
    assert page.request.put(url, data={"raw": json.dumps(settings)}).ok


def draw_every_cell(page, address):
    """JupyterLab otherwise draws only the cells in view."""
    configure(page, address, "notebook-extension:tracker", windowingMode="none")


def menu(page, title, item):
    page.locator(".lm-MenuBar-itemLabel", has_text=title).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def wait_for_kernel(page):
    """Wait until the kernel is idle, and has stayed so for a moment."""
    # In `start` the circle is on the status bar; elsewhere, on the notebook's toolbar.
    circle = f":is(#jp-main-statusbar, {NOTEBOOK}) .jp-Notebook-ExecutionIndicator"
    idle = f"{circle}[data-status=idle]"
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_selector(idle, state="attached")


def run_all(page):
    wait_for_kernel(page)
    menu(page, "Run", "Run All Cells")
    wait_for_kernel(page)
    page.wait_for_selector(".jp-InputPrompt:text('*')", state="detached")


def save(page):
    # The checkpoint is the last thing that a save makes.
    with page.expect_response(
        lambda got: "/checkpoints" in got.url and got.request.method == "POST"
    ):
        page.locator(f"{NOTEBOOK} [data-command='docmanager:save']").first.click()


def pixels(picture):
    return picture.evaluate("""image => {
        const canvas = document.createElement("canvas");
        canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
        return canvas.toDataURL();
    }""")


def alt_after(explorer, action):
    """Act, and give the alt text once the picture has changed."""
    picture = explorer.locator(PICTURE)
    before = picture.get_attribute("aria-label")
    action()
    wait_until(lambda: picture.get_attribute("aria-label") != before, "a new picture")
    return picture.get_attribute("aria-label")


def drag(page, target, right, down):
    target.hover()
    box = target.bounding_box()
    page.mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x + right, y + down, steps=4)
    page.mouse.up()


def assert_slider_moves_picture(page):
    explorer = page.locator(".ll-explorer").first
    picture, slider = explorer.locator(PICTURE), explorer.locator(SLIDER)
    before = pixels(picture)
    alt_after(explorer, lambda: slider.press("End"))
    assert pixels(picture) != before
