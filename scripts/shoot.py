"""Look at a lesson as a class or a student sees it, and report what is wrong.

python scripts/shoot.py slides 05 OUTDIR
python scripts/shoot.py lab 05 OUTDIR [--dark]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

from lecturelib import course

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import deck, driver, lab


def contact_sheets(shots, name, columns, rows, shrink):
    """Lay the shots out in grids, and save each grid beside them."""
    for start in range(0, len(shots), columns * rows):
        tiles = [Image.open(path) for path in shots[start : start + columns * rows]]
        width = max(tile.width for tile in tiles) // shrink + 8
        height = max(tile.height for tile in tiles) // shrink + 8
        size = (columns * width, -(-len(tiles) // columns) * height)
        sheet = Image.new("RGB", size, "gray")
        for place, tile in enumerate(tiles):
            row, column = divmod(place, columns)
            sheet.paste(tile.reduce(shrink), (column * width + 4, row * height + 4))
        sheet.save(shots[0].with_name(f"{name}-{start // (columns * rows) + 1}.png"))


def shoot_slides(browser, lesson, out):
    faults, shots = [], []
    # A lesson may write files beside itself, so present a copy.
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.new_page(browser) as page,
        deck.presenting(page, shutil.copy(lesson, folder)),
    ):
        for number, found in enumerate(deck.faults(page), start=1):
            while page.locator(f"{deck.CURRENT} .fragment[inert]").count():
                page.keyboard.press("PageDown")
            shots.append(out / f"slide-{number:02}.png")
            page.screenshot(path=shots[-1])
            page.keyboard.press("PageDown")
            faults += found
    contact_sheets(shots, "slides", columns=3, rows=4, shrink=2)
    return faults + page.outside


def move_controls(page, explorer):
    """Take each control to both ends in turn, pausing at each."""
    for slider in explorer.locator(lab.SLIDER).all():
        for key in ("Home", "End"):
            slider.press(key)
            yield
    for menu in explorer.locator("select").all():
        for index in (0, menu.locator("option").count() - 1):
            menu.select_option(index=index)
            yield
    switches = "[type=checkbox], [type=radio], .widget-toggle-button"
    for switch in explorer.locator(switches).all():
        switch.click()
        yield


def shoot_lab(browser, lesson, out, dark):
    faults, shots = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serving("lecturelib", "start", folder, "--no-browser") as address,
        driver.new_page(browser, 1100, 1400) as page,
    ):
        shutil.copy(lesson, folder)
        lab.draw_every_cell(page, address)
        if dark:
            theme = "JupyterLab Dark"
            lab.configure(page, address, "apputils-extension:themes", theme=theme)
        page.goto(lab.at(address, f"lab/tree/{lesson.name}"))
        lab.run_all(page)
        page.locator(".jp-SideBar.jp-mod-left .lm-mod-current").click()
        page.wait_for_timeout(1000)

        scroller = page.locator(f"{lab.NOTEBOOK} .jp-WindowedPanel-outer")
        for top in range(0, scroller.evaluate("e => e.scrollHeight"), 1240):
            scroller.evaluate("(e, top) => e.scrollTop = top", top)
            page.wait_for_timeout(200)
            scroller.screenshot(path=out / f"page-{top // 1240 + 1:02}.png")

        for number, explorer in enumerate(page.locator(".ll-explorer").all(), 1):
            heights = {explorer.bounding_box()["height"]}
            for move, _ in enumerate(move_controls(page, explorer), 1):
                lab.wait_for_kernel(page)
                shots.append(out / f"explorer-{number}-{move:02}.png")
                explorer.screenshot(path=shots[-1])
                heights.add(explorer.bounding_box()["height"])
            if max(heights) - min(heights) > 1:
                faults.append(f"explorer {number} jumps in height: {sorted(heights)}")
        # An error in a control's callback goes to the log console, not to the cell.
        lab.menu(page, "View", "Show Log Console")
        page.wait_for_selector(".jp-LogConsolePanel")
        page.wait_for_timeout(500)
        faults += [text[-600:] for text in page.locator(lab.ERRORS).all_inner_texts()]
    contact_sheets(shots, "extremes", columns=2, rows=4, shrink=1)
    return faults + page.outside


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("view", choices=["slides", "lab"])
    parser.add_argument("lesson", help="a number, a name or a notebook")
    parser.add_argument("out", type=Path)
    parser.add_argument("--dark", action="store_true", help="JupyterLab's dark theme")
    args = parser.parse_args()
    lesson = Path(args.lesson).resolve()
    if not lesson.is_file():
        lesson = course.find_lesson(args.lesson)
    args.out.mkdir(parents=True, exist_ok=True)
    with driver.chromium() as browser:
        if args.view == "slides":
            faults = shoot_slides(browser, lesson, args.out)
        else:
            faults = shoot_lab(browser, lesson, args.out, args.dark)
    print(*faults, f"{len(faults)} faults. Pictures are in {args.out}", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
