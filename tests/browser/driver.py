"""Real servers and a real Chromium, for the browser tests and scripts/shoot.py."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    # The window's own toolbars are web pages too, and cost a second of work each.
    "--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE = 180  # seconds; reached only when something is broken
ADDRESS = r"http://127\.0\.0\.1:\d+/\S*token=\w+"


def wait_until(condition, what):
    """The first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return value


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def serving(module, *arguments, announces=ADDRESS):
    """Run a server with Jupyter settings of its own, and give the address it prints."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        log = Path(home, "log")
        private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        environment = os.environ | dict.fromkeys(private, home)
        environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        # Two servers that start together would both take 8888 to be free.
        environment["JUPYTER_PORT"] = str(*free_ports(1))
        with log.open("wb") as output:
            server = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=environment,
                cwd=home,
            )

        def announced():
            printed = log.read_text("utf-8", "replace")
            assert server.poll() is None, printed
            return re.search(announces, printed)

        try:
            yield wait_until(announced, "the server")[0]
        finally:
            server.terminate()
            server.wait(PATIENCE)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        flags = [*OFFLINE, *flags]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@contextmanager
def new_page(browser, width=1280, height=720):
    """A page whose `.outside` lists all that it asked of other hosts."""
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.outside = []

        def note(request):
            if re.match(r"https?://(?!127\.0\.0\.1[:/])", request.url):
                page.outside.append(request.url)

        context.on("request", note)
        yield page
