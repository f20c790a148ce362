"""Draw the fixed parts of a figure once, and its moving parts over a copy of them."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from lecturelib.plots.lettering import Canvas
from lecturelib.plots.picture import pixels


class Scene:
    """A figure with its fixed parts in place, and a function for the rest.

    `draw` takes the controls that it needs by name, draws on the figure's Axes as
    if they were fresh, and returns the alt text. Whatever it added is taken away
    before the next frame, so a picture depends on its controls alone. A title that
    is empty when the scene is made is left for `draw` to set.
    """

    def __init__(
        self, figure: Figure, draw: Callable[..., str], drag_on: Axes | None = None
    ) -> None:
        self.figure, self.drag_on = figure, drag_on
        self.needs = tuple(inspect.signature(draw).parameters)
        self._draw = draw
        self._canvas = Canvas(figure)
        self._titles = [ax.title for ax in figure.axes if not ax.get_title()]
        self._lay_out()
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        self._fixed = {part for ax in figure.axes for part in ax.get_children()}

    def _lay_out(self) -> None:
        """Leave room for the titles to come, then hold every Axes still."""
        self._set_titles("Title")
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        self.figure.set_layout_engine("none")
        self._set_titles("")
        for ax in self.figure.axes:
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
            # Measuring each new part for the autoscaler can take half of a frame.
            for measure in ("_update_patch_limits", "_update_line_limits"):
                vars(ax)[measure] = lambda part: None

    def _set_titles(self, text: str) -> None:
        for title in self._titles:
            title.set_text(text)

    def frame(self, settings: Mapping[str, Any]) -> tuple[Image.Image, str]:
        """The pixels and the alt text for these settings, good until the next frame."""
        for part in self._added():
            part.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
        self._set_titles("")
        alt = self._draw(**{name: settings[name] for name in self.needs})
        self._canvas.restore_region(self._background)
        for part in sorted(self._added() + self._titles, key=Artist.get_zorder):
            self.figure.draw_artist(part)
        return pixels(self._canvas), alt

    def _added(self) -> list[Artist]:
        parts = (part for ax in self.figure.axes for part in ax.get_children())
        return [part for part in parts if part not in self._fixed]
