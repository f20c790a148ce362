import os

import pytest

from browser import driver

# A test's page is gone before optimizing its scripts, or tidying its heap, pays off.
SHORT_LIVED = "--js-flags=--no-turbofan --no-maglev --initial-old-space-size=1000"


@pytest.fixture(scope="package")
def browser():
    if driver.CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("no chromium on PATH; install it, or set CHROMIUM to a Chrome program")
    with driver.chromium(SHORT_LIVED) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with driver.new_page(browser) as page:
        yield page
        assert page.outside == []
