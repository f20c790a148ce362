"""An explorer's main slider as a flip-book of frames, drawn by the explorer itself."""

import json
from html import escape
from itertools import pairwise

import numpy as np

from lecturelib.explore.engine import Handles
from lecturelib.plots.style import DENSITY

NARROWEST_PANEL = 0.24  # as a share of the picture


def flipbook(explorer, folder, address, most):
    """Save about `most` frames in `folder`, and return the HTML that flips them."""
    controls = explorer.recipe.controls
    name = next((n for n in controls if not isinstance(controls[n], Handles)), None)
    values = positions(explorer, name, most) if name else [None]
    start = values.index(explorer.settings.get(name))
    folder.mkdir(parents=True, exist_ok=True)
    frames, ink = [], False
    for number, value in enumerate(values):
        explorer.set(**({name: value} if name else {}))
        image, alt = explorer.frame()
        image.save(folder / f"{number}.webp", quality=80, method=0)
        darkest = np.asarray(image).min(axis=0)  # whole rows first: far the quickest
        ink = ink | (darkest[:, :3].min(axis=1) < 250)
        frames.append({"src": f"{address}/{number}.webp", "alt": alt, "at": say(value)})
    edges = panel_edges(explorer.scene.figure, ink)
    picture = panels(frames[start], edges, *image.size)
    explorer.close()
    if name is None:
        return picture
    return (
        f'<div class="ll-flipbook" data-frames="{escape(json.dumps(frames))}"><label>'
        f'{escape(controls[name].label)} <input type="range" autocomplete="off" '
        f'max="{len(frames) - 1}" value="{start}"></label>'
        f"<output>{escape(frames[start]['at'])}</output>{picture}</div>"
    )


def positions(explorer, name, most):
    """Evenly chosen positions of a control, with both ends and the start among them."""
    every = list(explorer.recipe.controls[name].positions(explorer.settings))
    start = explorer.settings[name]
    if start not in every:
        every = sorted([*every, start])
    chosen = {*np.linspace(0, len(every) - 1, most).round(), every.index(start)}
    return [value for i, value in enumerate(every) if i in chosen]


def say(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,.10g}" if isinstance(value, int | float) else str(value)


def panel_edges(figure, ink):
    """Where to cut, so that a phone can stack the panels: in the widest blank gaps."""
    edges, least = [0], NARROWEST_PANEL * len(ink)
    # The space between two words of a caption or a legend is no gap.
    for legend in figure.legends:
        for mark, words in zip(legend.legend_handles, legend.texts, strict=True):
            left, right = mark.get_window_extent().x0, words.get_window_extent().x1
            ink[int(left) : int(right)] = True
    for box in (caption.get_window_extent() for caption in figure.texts):
        ink[int(box.x0) : int(box.x1)] = True
    boxes = sorted((ax.bbox for ax in figure.axes), key=lambda box: box.x0)
    for left, right in pairwise(boxes):
        low, high = int(left.x1), int(right.x0)
        inked = [low - 1, *(low + np.flatnonzero(ink[low:high])), high]
        a, b = max(pairwise(inked), key=lambda gap: gap[1] - gap[0])
        cut = int(a + b) // 2
        if b - a > 4 and edges[-1] + least < cut < len(ink) - least:
            edges.append(cut)
    return [*edges, len(ink)]


def panels(frame, edges, width, height):
    """The one image, seen through a window for each panel."""
    widest, windows = max(np.diff(edges)), ""
    for left, right in pairwise(edges):
        span = right - left
        windows += (
            f'<div style="--span:{span};--share:{span / widest:.2%}">'
            f'<img src="{frame["src"]}" alt="{"" if left else escape(frame["alt"])}" '
            f'loading="lazy" width="{width // DENSITY}" height="{height // DENSITY}" '
            f'style="width:{width / span:.3%};margin-left:{-left / span:.3%}"></div>'
        )
    return f'<div class="ll-panels">{windows}</div>'
