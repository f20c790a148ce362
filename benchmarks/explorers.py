"""Slider to new pixels in a real JupyterLab, for every explorer beside `interact`.

The clock starts at a key press on a slider (or at a pointer move on a handle), and
stops when the new picture is on the screen, as the browser's Element Timing reports
it. Element Timing ignores a canvas, so a dot is written over it in the same frame.
An explorer and `interact` take turns, move by move, since a host's speed drifts.
"""

import statistics
import sys
import time
from functools import partial
from itertools import cycle, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from lecturelib import explore

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import driver, lab

MOVES = 12
INTERACT = """
%config InlineBackend.figure_format = "retina"
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact

points = np.random.default_rng(0).normal(size=(150, 2))
moves = iter(range(10**6))  # or the browser would remember the decoded picture

@interact(k=(1, 14))
def draw(k=7):
    _, (left, right) = plt.subplots(1, 2, figsize=(8.8, 3.7))
    left.scatter(*points.T, c=np.arange(150) % k)
    right.plot(range(1, 9), 1 / np.arange(1, 9), "o-")
    left.set(title=f"k = {k}, move {next(moves)}", xlabel="x", ylabel="y")
    right.set(title=f"cost {1 / k:.2f}", xlabel="k", ylabel="cost")
    plt.show()
"""
START_CLOCK = """cell => {
  window.took = new Promise((done) => {
    let start;
    const begin = (event) => (start ??= event.timeStamp);
    for (const type of ["keydown", "pointermove"])
      addEventListener(type, begin, { capture: true, once: true });
    const mark = () => cell.querySelector("img")?.setAttribute("elementtiming", "new");
    const dot = document.createElement("div");
    const markCanvas = ({ target }) => {
      if (!target.matches("canvas")) return;
      dot.setAttribute("elementtiming", "new");
      dot.style = "position: absolute; top: 0; line-height: 1";
      dot.textContent = ".";
      target.after(dot);
    };
    cell.addEventListener("load", markCanvas, true);
    const changes = new MutationObserver(mark);
    const paints = new PerformanceObserver((list) => {
      const { renderTime } = list.getEntries().at(-1);
      if (renderTime > start) stop(renderTime - start);
    });
    const stop = (time) => {
      cell.removeEventListener("load", markCanvas, true);
      changes.disconnect(), paints.disconnect(), dot.remove(), done(time);
    };
    changes.observe(cell, { subtree: true, childList: true });
    paints.observe({ type: "element" });
    setTimeout(stop, 1000, null);
    mark();
  });
}"""


def clocked(cell, move):
    """Milliseconds, or None if the move brings no new picture within a second."""
    cell.page.wait_for_timeout(100)  # let both kernels say that they are idle again
    cell.evaluate(START_CLOCK)
    move()
    return cell.page.evaluate("window.took")


def press(cell, key):
    return clocked(cell, partial(cell.page.keyboard.press, key))


def slider_times(cell, knob):
    """Walk inward from each end, and leave the slider near where it was."""
    knob.focus()
    start = knob.bounding_box()
    for end, key in (("End", "ArrowLeft"), ("Home", "ArrowRight")):
        press(cell, end)
        for _ in range(MOVES // 2):
            before = knob.get_attribute("aria-valuetext")
            took = press(cell, key)
            if knob.get_attribute("aria-valuetext") == before:
                break
            yield took
    lab.drag(cell.page, knob, start["x"] - knob.bounding_box()["x"], 0)
    cell.page.wait_for_timeout(300)


def drag_times(cell, handle):
    box, mouse = handle.bounding_box(), cell.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    for i in range(1, MOVES + 1):
        yield clocked(cell, partial(mouse.move, x + 3 * i, y - i))
    mouse.up()


def run_cells(page, address, path, sources):
    """Open a new notebook, and give each cell once it has run and is in view."""
    lab.write_notebook(path, *[("skip", source) for source in (*sources, "")])
    page.goto(lab.at(address, f"lab/workspaces/{path.stem}/tree/{path.name}"))
    lab.wait_for_kernel(page)
    for index in range(len(sources)):
        cell = page.locator(f".jp-Cell[data-windowed-list-index='{index}']")
        cell.locator(".jp-InputPrompt").click()
        page.keyboard.press("Shift+Enter")
        cell.locator(f"img, {lab.PICTURE}").wait_for()
        cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(300)
        yield cell


def in_turns(ours, peers):
    """The median of our times, and of the peer's that were taken between them."""
    pairs = [pair for pair in zip(ours, peers, strict=False) if all(pair)]
    return [statistics.median(times) for times in zip(*pairs, strict=True)]


def time_lesson(browser, address, folder, recipes):
    """A page and a kernel for the lesson, as in the course, and others for the peer."""
    sources = [f"import lecturelib as ll\nll.explore.{r.name}()" for r in recipes]
    ours, peer = (Path(folder, f"{n}_{recipes[0].name}.ipynb") for n in ("ll", "peer"))
    new_page = partial(browser.new_page, device_scale_factor=2)
    with new_page() as page, new_page() as other_page:
        (interact,) = run_cells(other_page, address, peer, [INTERACT])
        interact.locator(lab.SLIDER).focus()
        peers = (press(interact, key) for key in cycle(["ArrowRight", "ArrowLeft"]))
        cells = run_cells(page, address, ours, sources)
        for recipe, cell in zip(recipes, cells, strict=True):
            for handle in cell.locator(".ll-handle").all()[-1:]:
                yield recipe, "a handle", *in_turns(drag_times(cell, handle), peers)
            for knob in cell.locator(lab.SLIDER).all():
                label = knob.get_attribute("aria-label")
                yield recipe, label, *in_turns(slider_times(cell, knob), peers)


def first_picture(recipe):
    start = time.perf_counter()
    recipe()._repr_mimebundle_()
    return time.perf_counter() - start


def main(*names):
    import scipy.stats  # noqa: F401  (imports are not part of the first picture)
    import sklearn.cluster  # noqa: F401

    recipes = [r for r in explore.recipes() if r.controls]
    recipes = [r for r in recipes if not names or r.name in names]
    print("| Explorer | First picture, s |\n|---|--:|")
    for recipe in recipes:
        print(f"| `{recipe.name}` | {first_picture(recipe):.2f} |")
    print("\n| Explorer | Control | Ours, ms | `interact`, ms | Times as fast |")
    print("|---|---|--:|--:|--:|")
    with (
        TemporaryDirectory() as folder,
        driver.serving("lecturelib", "start", folder, "--no-browser") as address,
        driver.chromium() as browser,
    ):
        for _, lesson in groupby(recipes, lambda recipe: recipe.build.__module__):
            results = time_lesson(browser, address, folder, list(lesson))
            for recipe, control, ours, peer in results:
                times = f"{ours:.0f} | {peer:.0f} | {peer / ours:.1f}"
                print(f"| `{recipe.name}` | {control} | {times} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
