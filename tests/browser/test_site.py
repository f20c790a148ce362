"""The static site, built by its own command and read on a phone-sized screen."""

import subprocess
import sys
import threading
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from lesson_text import NOTEBOOKS, ROOT
from playwright.sync_api import expect

from browser import driver

PHONE = {"width": 390, "height": 844}
# A formula's drawn strokes are many, and hidden from screen readers. Its box stays.
BLANK_FORMULAS = """[...document.querySelectorAll("mjx-math")]
    .map(math => [math, math.getBoundingClientRect()])
    .forEach(([math, { width, height }]) => {
        Object.assign(math.style, { width: `${width}px`, height: `${height}px` });
        math.replaceChildren();
    })"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "website", folder, "--frames", "2"]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def site(folder):
    files = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def phone(browser):
    """One reader's tab, which fetches and compiles MathJax once."""
    with driver.new_page(browser, **PHONE) as page:
        yield page
        assert page.outside == []


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = {""}, []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        self.links += [found[name] for name in ("href", "src") if found.get(name)]


def test_no_link_is_broken(folder):
    pages = {path.resolve(): Page(path) for path in folder.rglob("*.html")}
    assert len(pages) > len(NOTEBOOKS)
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            target = (path.parent / unquote(link.path or path.name)).resolve()
            anchors = pages[target].ids if target in pages else {""}
            if not link.scheme and not (target.exists() and link.fragment in anchors):
                broken.append((path.name, link.geturl()))
    assert broken == []


@pytest.mark.parametrize("lesson", [path.stem for path in NOTEBOOKS])
def test_a_lesson_is_accessible_on_a_phone(phone, site, lesson):
    phone.emulate_media(color_scheme="dark" if int(lesson[:2]) % 2 else "light")
    phone.goto(f"{site}/notebooks/{lesson}.html")
    phone.evaluate("MathJax.startup.promise")
    phone.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert phone.locator("mjx-container").count() > 0
    assert phone.locator("mjx-merror").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    phone.evaluate(BLANK_FORMULAS)
    # The "region" rule is slow, and what it finds is never more than "moderate".
    options = {"resultTypes": ["violations"], "rules": {"region": {"enabled": False}}}
    found = Axe().run(phone, options=options).response
    serious = [
        (violation["id"], [node["html"][:150] for node in violation["nodes"][:3]])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == []


def test_slider_clicker_and_hints_work_with_no_kernel(page, site):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{site}/notebooks/05_kmeans_iris.html")

    book = page.locator(".ll-flipbook").first
    picture = book.locator("img").first
    book.locator("input").focus()
    with page.expect_response("**/1.webp") as frame:
        assert not any(url.endswith("/1.webp") for url in fetched)
        page.keyboard.press("End")
    assert frame.value.ok
    assert picture.get_attribute("alt").endswith("at 3 and 25.")

    right = page.locator(".ll-choice", has_text="(1, 15)").first
    expect(right.locator(".ll-why")).to_be_hidden()
    right.locator("summary").click()
    expect(right.get_by_text("Right.")).to_be_visible()

    solution = page.locator(".ll-help pre").first
    for label in ("Hint 1 of 2", "Hint 2 of 2", "Worked solution"):
        expect(solution).to_be_hidden()
        page.get_by_text(label).first.click()
    expect(solution).to_be_visible()


def test_search_finds_a_lesson(page, site):
    page.goto(f"{site}/search.html?q=silhouette")
    page.wait_for_selector("#search-results a[href*='notebooks/05_kmeans_iris']")
