"""The course in Notebook 7, and on a real JupyterHub."""

import os
import sys
import sysconfig
from pathlib import Path

import pytest

from browser import driver, lab
from lecturelib.classroom.student import SETTINGS

HUB_CONFIG = Path(__file__).parents[2] / "jupyter" / "jupyterhub_config.py"
LESSON = "05_kmeans_iris.ipynb"


def test_notebook_7_moves_an_explorer_and_saves_its_picture(page, tmp_path):
    path = lab.write_one_explorer(tmp_path / LESSON)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with driver.serving("notebook", tmp_path, *options) as address:
        page.goto(lab.at(address, f"notebooks/{LESSON}"))
        lab.run_all(page)
        lab.assert_slider_moves_picture(page)
        lab.save(page)
    assert "ll-still" in path.read_text("utf-8")
    assert "widget-view" not in path.read_text("utf-8")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Our configuration, with a login and a spawner that are fit only for a test."""
    public, api, proxy = (f"http://127.0.0.1:{port}" for port in driver.free_ports(3))
    config = tmp_path / "config.py"
    config.write_text(
        HUB_CONFIG.read_text("utf-8")
        + f"""
c.JupyterHub.bind_url = "{public}"
c.JupyterHub.hub_bind_url = "{api}"
c.ConfigurableHTTPProxy.api_url = "{proxy}"
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allowed_users = {{"first", "second"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(tmp_path / "{username}")!r}
c.Spawner.http_timeout = c.Spawner.start_timeout = {driver.PATIENCE}
# As in `start`, JupyterLab asks no other host for news.
c.Spawner.environment.update({{"JUPYTER_CONFIG_PATH": {str(SETTINGS)!r}}})
c.Spawner.args = ["--allow-root", "--LabApp.extension_manager=readonly"]
""",
        "utf-8",
    )
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    with driver.serving("jupyterhub", "-f", config, announces="is now running"):
        yield public


@pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub needs Linux or macOS")
def test_two_students_on_a_hub_each_get_a_copy_and_an_explorer(browser, hub, tmp_path):
    for student in ("first", "second"):
        with driver.new_page(browser) as page:
            page.goto(hub)
            page.get_by_label("Username").fill(student)
            page.get_by_role("button", name="Sign in").click()
            link = page.locator(".jp-MarkdownViewer table").get_by_text("k-means").first
            link.wait_for()
            # The first student's copy is overwritten by now; the second's is whole.
            copy = tmp_path / student / "my-lessons" / LESSON
            assert "def assign" in copy.read_text("utf-8")
            lab.write_one_explorer(copy)
            link.click()
            lab.run_all(page)
            lab.assert_slider_moves_picture(page)
            assert f"/user/{student}/" in page.url
