"""Which notebook `present` serves. The browser tests look at the slides."""

from pathlib import Path

from lesson_text import path_of

from lecturelib.classroom.slides import Slides
from lecturelib.cli import main


def test_a_lesson_is_served_from_a_copy_that_is_removed_afterwards(monkeypatch):
    served = {}

    def start(slides):
        path = Path(slides.notebook_path)
        served[path] = path.read_bytes()

    monkeypatch.setattr(Slides, "start", start)
    # Voilà's handler of SIGTERM would outlast this test.
    monkeypatch.setattr("signal.signal", lambda *_: None)
    main(["present", "5", "--no-browser"])
    ((path, content),) = served.items()
    assert path.name == "05_kmeans_iris.ipynb"
    assert content == path_of("05").read_bytes()
    assert not path.exists()
