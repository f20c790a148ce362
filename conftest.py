"""Share the tests among workers."""

import os
from pathlib import Path

import pytest

# The tests start Python hundreds of times, and each start would compile the package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The workers fill the cores, and threads that spin for one another only slow them.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["PYTHONPATH"] = str(Path(__file__).parent / "tests" / "startup")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # A file's tests share a kernel or a server, so they stay together and in order.
    for item in items:
        if item.path.parent.name in ("explore", "lessons"):
            # These share what the explorers compute once, such as the t-SNE maps.
            item.add_marker(pytest.mark.xdist_group("explorers"))
        elif not item.get_closest_marker("standalone"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    # The slowest go first, so that the workers finish together.
    slowest = ("browser", "explore", "release")
    items.sort(key=lambda item: item.path.parent.name not in slowest)
