"""The widgets of a live explorer, and the traffic between them and its scene."""

import io
import weakref
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from .controls import Handles, Steps

if TYPE_CHECKING:
    from .explorer import Explorer

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Screen(anywidget.AnyWidget):
    """One picture, with a handle over each point that can be dragged."""

    _esm = (files(__package__) / "screen.js").read_text(encoding="utf-8")
    _css = (files(__package__) / "screen.css").read_text(encoding="utf-8")

    jpeg = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    size = traitlets.List(traitlets.Int()).tag(sync=True)
    # [label, x, y], with x and y as shares of the picture from its top left corner.
    handles = traitlets.List(traitlets.Any()).tag(sync=True)


class View:
    def __init__(self, explorer: "Explorer") -> None:
        # ipywidgets holds on to every open widget, so they must not hold the explorer.
        self._explorer: Explorer = weakref.proxy(explorer)
        self._refreshing = False
        self._declared = explorer.recipe.controls
        self._screen = Screen()
        self._players: dict[str, Any] = {}
        self.controls: dict[str, Any] = {}
        row = []
        for name, control in self._declared.items():
            widget = self.controls[name] = control.widget(explorer.settings[name])
            widget.observe(lambda change, n=name: self._moved(n, change.new), "value")
            if isinstance(control, Steps):
                player = widgets.Play(interval=round(1000 * control.seconds))
                player.show_repeat = False
                player.observe(
                    lambda change, n=name: self._moved(n, change.new), "value"
                )
                row.append(self._players.setdefault(name, player))
            if isinstance(control, Handles):
                self._screen.on_msg(lambda _, drag, __, n=name: self._dragged(n, drag))
            else:
                row.append(widget)
        bar = widgets.Box(row).add_class("ll-controls")
        self._box = widgets.VBox([bar, self._screen]).add_class("ll-explorer")
        self.close = weakref.finalize(explorer, _close, self._box)
        self.close.atexit = False
        self.refresh()

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
        # On Colab, anywidget's metadata asks for the manager that can show it.
        _, metadata = self._screen._repr_mimebundle_() or ({}, {})
        return {WIDGET_VIEW: view}, metadata

    def refresh(self) -> None:
        """Bring the picture and every control into line with the settings."""
        image, alt = self._explorer.frame()
        file = io.BytesIO()
        # JPEG is several times as fast as PNG, and at double density looks the same.
        image.save(file, "JPEG", quality=85)
        with self._screen.hold_sync():
            self._screen.jpeg = file.getvalue()
            self._screen.alt = alt
            self._screen.size = list(image.size)
            self._screen.handles = self._handles()
        self._refreshing = True
        try:
            self._place_controls()
        finally:
            self._refreshing = False

    def _place_controls(self) -> None:
        settings = self._explorer.settings
        for name, widget in self.controls.items():
            if name in self._players:
                last = self._declared[name].positions(settings)[-1]
                widget.max = self._players[name].max = last
                self._players[name].value = settings[name]
            if self._declared[name].accept(widget.value) != settings[name]:
                self._declared[name].place(widget, settings[name])

    def _moved(self, name: str, value: Any) -> None:
        if not self._refreshing:
            self._explorer.set(**{name: value})

    def _handles(self) -> list[Any]:
        scene, handles = self._explorer.scene, []
        for name, control in self._declared.items():
            if isinstance(control, Handles) and scene.drag_on is not None:
                to_share = scene.drag_on.transData - scene.figure.transFigure
                shares = to_share.transform(self._explorer.settings[name]).tolist()
                for number, (x, y) in enumerate(shares, start=1):
                    label = f"{control.label} {number}"
                    handles.append(
                        [label if control.count > 1 else control.label, x, 1 - y]
                    )
        return handles

    def _dragged(self, name: str, drag: dict[str, Any]) -> None:
        try:
            scene = self._explorer.scene
            assert scene.drag_on is not None
            to_data = scene.figure.transFigure - scene.drag_on.transData
            point = to_data.transform((drag["x"], 1 - drag["y"]))
            low, high = np.sort(scene.drag_on.viewLim.get_points(), axis=0)
            points = list(self._explorer.settings[name])
            points[drag["index"]] = np.clip(point, low, high)
            self._explorer.set(**{name: points})
        finally:
            self._screen.send("drawn")  # the browser sends no more until it hears this


def _close(widget: Any) -> None:
    """Close a widget with its children, and the style widgets that each one owns."""
    owned = [getattr(widget, part, None) for part in ("layout", "style")]
    for part in (*getattr(widget, "children", ()), *filter(None, owned)):
        _close(part)
    widget.close()
