"""Record the README's moving picture from a real JupyterLab."""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from browser import driver, lab  # noqa: E402


def perform(page, explorer):
    """Step through k-means, then drag a start. Yields how long to hold each frame."""
    yield 900
    explorer.locator("[role=slider]").focus()
    for _ in range(9):
        page.keyboard.press("ArrowRight")
        yield 600
    yield 600
    box = explorer.locator(".ll-handle").nth(1).bounding_box()
    start = np.array([box["x"], box["y"]]) + box["width"] / 2
    page.mouse.move(*start)
    page.mouse.down()
    for x, y in np.linspace(start, start + np.array([150, -50]), 10):
        page.mouse.move(x, y)
        yield 180
    page.mouse.up()
    yield 1500


def main():
    cell = new_code_cell("import lecturelib as ll\nll.explore.kmeans_steps()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    frames, holds = [], []
    with TemporaryDirectory() as folder:
        nbformat.write(new_notebook(cells=[cell], metadata=kernel), f"{folder}/k.ipynb")
        with (
            driver.serving("lecturelib", "start", folder, "--no-browser") as address,
            driver.chromium() as browser,
        ):
            page = browser.new_page(device_scale_factor=1.5)
            page.goto(address)
            page.goto(address.partition("/lab")[0] + "/lab/tree/k.ipynb?reset")
            lab.run_all(page)
            explorer = page.locator(".ll-explorer")
            explorer.locator(lab.PICTURE).wait_for()
            for hold in perform(page, explorer):
                page.wait_for_timeout(400)
                shot = Image.open(io.BytesIO(explorer.screenshot())).convert("RGB")
                frames.append(shot.quantize(48, Image.Quantize.MAXCOVERAGE, kmeans=1))
                holds.append(hold)
    target = ROOT / "docs" / "kmeans.gif"
    frames[0].save(
        target, save_all=True, append_images=frames[1:], duration=holds, loop=0
    )


if __name__ == "__main__":
    main()
