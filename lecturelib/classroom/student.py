"""A student's commands: `start`, `fresh` and `progress`."""

import logging
import os
import secrets
import warnings
from pathlib import Path
from urllib.parse import quote

from lecturelib import course
from lecturelib.classroom import contents, progress
from lecturelib.classroom.server import update_list_soon

# Switches off JupyterLab's offer of news, which would ask another host; its check
# for a rebuild, which runs Node for seconds; and the hourglass on the browser's tab,
# which would flash at every move of a slider and hold the picture up. For the same
# reason the kernel's busy circle moves from the toolbar to the status bar.
SETTINGS = Path(__file__).parent / "settings"


def prepare(folder: Path) -> None:
    """Bring the folder up to date, and say what that took."""
    copies = course.Copies(folder)
    if not folder.exists():
        folder.mkdir(parents=True)
        # Wherever the folder is, a student's answers stay out of a commit.
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    outcomes = {lesson: copies.update(lesson) for lesson in course.lessons()}
    contents.write(copies, progress.last_known(copies))
    print(f"Your lessons are in {folder.resolve()}")
    for lesson, outcome in outcomes.items():
        if outcome == "refreshed":
            print(f"Refreshed {lesson.name}, in which you had written nothing.")
        elif outcome == "outdated":
            print(
                f"Kept your {lesson.name}, which has a newer version. To get that"
                f' beside yours: lecturelib fresh {lesson.name[:2]} "{folder}"'
            )


def add_fresh(lesson: str, folder: Path) -> None:
    copies = course.Copies(folder)
    print(f"A fresh copy is at {copies.add_fresh(course.find_lesson(lesson))}")
    contents.write(copies, progress.last_known(copies))


def report_progress(folder: Path) -> None:
    copies = course.Copies(folder)
    standing = progress.check_all(copies)
    contents.write(copies, standing)
    width = max(len(each.lesson.stem) for each in standing)
    for each in standing:
        print(f"{each.lesson.stem:{width}}  {each}")
    print(f"\nNext: {progress.next_step(standing)}")


def launch(folder: Path, *, browser: bool) -> None:
    """Run JupyterLab on the folder, for this machine alone, until interrupted."""
    paths = [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))

    from jupyterlab.labapp import LabApp

    token = secrets.token_hex(24)
    page = f"lab/tree/{quote(contents.NAME)}"
    options = [
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        f"--ServerApp.open_browser={browser}",
        f"--LabApp.open_browser={browser}",
        f"--ServerApp.log_level={logging.ERROR}",
        f"--LabApp.log_level={logging.ERROR}",
        f"--IdentityProvider.token={token}",
        f"--LabApp.default_url=/{page}",
        "--LabApp.extension_manager=readonly",
    ]
    # Jupyter's own parts warn each other of deprecations as they load.
    with warnings.catch_warnings(record=True):
        server = LabApp.initialize_server(options)  # type: ignore[no-untyped-call]
    address = f"{server.connection_url}{page}?token={token}"
    server.io_loop.add_callback(
        print, f"JupyterLab is at {address}\nPress Ctrl+C twice to stop."
    )
    update_list_soon(folder)  # the lessons may have been saved by another editor
    server.start()
