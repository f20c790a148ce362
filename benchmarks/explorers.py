"""Slider to new pixels in a real JupyterLab, for every explorer beside `interact`.

The clock starts at a key press on a slider (or at a pointer move on a handle), and
stops when the new picture is on the screen, as the browser's Element Timing reports
it. Only pictures that the browser has not seen count, since it remembers decoded ones.
Element Timing ignores a canvas, so a dot is written over it in the same frame.
"""

import statistics
import sys
import time
from functools import partial
from itertools import groupby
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

@interact(k=(1, 14))
def draw(k=7):
    _, (left, right) = plt.subplots(1, 2, figsize=(8.8, 3.7))
    left.scatter(*points.T, c=np.arange(150) % k)
    right.plot(range(1, 9), 1 / np.arange(1, 9), "o-")
    left.set(title=f"k = {k}", xlabel="x", ylabel="y")
    right.set(title=f"cost {1 / k:.2f}", xlabel="k", ylabel="cost")
    plt.show()
"""
START_CLOCK = """cell => {
  const image = () => cell.querySelector("img");
  const seen = (window.seen ??= new Set()).add(image()?.src);
  window.took = new Promise((done) => {
    let start;
    const begin = (event) => (start ??= event.timeStamp);
    for (const type of ["keydown", "pointermove"])
      addEventListener(type, begin, { capture: true, once: true });
    const mark = () => image()?.setAttribute("elementtiming", "picture");
    const dot = document.createElement("div");
    const markCanvas = ({ target }) => {
      if (!target.matches("canvas")) return;
      dot.setAttribute("elementtiming", "picture");
      dot.style = "position: absolute; top: 0; line-height: 1";
      dot.textContent = ".";
      target.after(dot);
    };
    cell.addEventListener("load", markCanvas, true);
    const changes = new MutationObserver(mark);
    const paints = new PerformanceObserver((list) => {
      const { renderTime, element } = list.getEntries().at(-1);
      const old = element != dot && seen.has(element.src);
      if (renderTime > start) stop(old ? null : renderTime - start);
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


def clocked(page, cell, move):
    page.wait_for_timeout(60)  # let the kernel say that it is idle again
    cell.evaluate(START_CLOCK)
    move()
    return page.evaluate("window.took")


def median(times):
    # A move that brings no new picture has no time.
    return statistics.median([t for t in times if t is not None] or [0])


def time_slider(page, cell, knob):
    """Walk inward from each end, and leave the slider near where it was."""
    knob.focus()
    start, times = knob.bounding_box(), []
    for end, key in (("End", "ArrowLeft"), ("Home", "ArrowRight")):
        clocked(page, cell, partial(page.keyboard.press, end))
        for _ in range(MOVES // 2):
            before = knob.get_attribute("aria-valuenow")
            times.append(clocked(page, cell, partial(page.keyboard.press, key)))
            if knob.get_attribute("aria-valuenow") == before:
                break
    lab.drag(page, knob, start["x"] - knob.bounding_box()["x"], 0)
    page.wait_for_timeout(300)
    return median(times)


def time_drag(page, cell, handle):
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    moves = (lambda i=i: page.mouse.move(x + 3 * i, y - i) for i in range(1, MOVES + 1))
    took = median(clocked(page, cell, move) for move in moves)
    page.mouse.up()
    return took


def in_browser(page, index):
    """Run the next cell, and give the times of its slowest slider and of a drag."""
    cell = page.locator(f".jp-Cell[data-windowed-list-index='{index}']")
    cell.locator(".jp-InputPrompt").click()
    page.keyboard.press("Shift+Enter")
    cell.locator(f"img, {lab.PICTURE}").wait_for()
    cell.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(300)
    knobs, handles = (
        cell.locator("[role=slider]").all(),
        cell.locator(".ll-handle").all(),
    )
    drag = time_drag(page, cell, handles[-1]) if handles else None
    return max((time_slider(page, cell, knob) for knob in knobs), default=None), drag


def first_picture(recipe):
    start = time.perf_counter()
    recipe()._repr_mimebundle_()
    return time.perf_counter() - start


def time_lesson(page, address, folder, recipes):
    """A page of its own, as in the course, with `interact` timed on that page."""
    sources = [f"import lecturelib as ll\nll.explore.{r.name}()" for r in recipes]
    cells = [("skip", source) for source in (INTERACT, *sources, "")]
    name = lab.write_notebook(Path(folder, f"{recipes[0].name}.ipynb"), *cells).name
    page.goto(lab.at(address, f"lab/tree/{name}") + "&reset")
    lab.wait_for_kernel(page)
    peer, _ = in_browser(page, 0)
    for index, recipe in enumerate(recipes, 1):
        yield recipe, peer, in_browser(page, index)


def main(*names):
    import scipy.stats  # noqa: F401  (imports are not part of the first picture)
    import sklearn.cluster  # noqa: F401

    recipes = [r for r in explore.recipes() if r.controls]
    recipes = [r for r in recipes if not names or r.name in names]
    firsts = {recipe: first_picture(recipe) for recipe in recipes}
    results = []
    with (
        TemporaryDirectory() as folder,
        driver.serving("lecturelib", "start", folder, "--no-browser") as address,
        driver.chromium() as browser,
    ):
        for _, lesson in groupby(recipes, lambda recipe: recipe.build.__module__):
            with browser.new_page(device_scale_factor=2) as page:
                results += time_lesson(page, address, folder, list(lesson))
    peers = [peer for _, peer, _ in results]
    peer = statistics.median(peers)
    print(f"`interact` takes {peer:.0f} ms ({min(peers):.0f} to {max(peers):.0f}).\n")
    print("| Explorer | Slider, ms | Drag, ms | Speedup | First picture, s |")
    print("|---|--:|--:|--:|--:|")
    for recipe, _, times in results:
        slider, drag = (f"{t:.0f}" if t else "" for t in times)
        ratio = f"{peer / max(filter(None, times)):.1f}" if any(times) else ""
        row = (f"`{recipe.name}`", slider, drag, ratio, f"{firsts[recipe]:.2f}")
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
