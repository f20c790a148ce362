"""Live pictures for lesson 10: PCA and maps."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.markers import MarkerStyle

from lecturelib import datasets
from lecturelib.methods.arrays import Labels, Matrix
from lecturelib.methods.svd import pca
from lecturelib.plots.images import picture_axes, tiled
from lecturelib.plots.points import dots, segments
from lecturelib.plots.style import BLUE, GRAY, PALE, RED, SKY, color, panels
from lecturelib.plots.tables import cells, centered_word, write
from lecturelib.plots.titles import label_some, listing, short_title

from .engine import Handles, Menu, Points, Scene, Slider, Steps, Stops, Toggle, explorer
from .engine.progress import with_progress
from .lesson04_unsupervised_learning import penguins

PERPLEXITIES = (2, 5, 30, 80)
TRAPS = ("three clusters", "one blob of noise")
DIGITS_MAPPED = 400
LANDMARKS = ("Casablanca", "Alien", "Aladdin", "Shrek")  # the lesson asks for these
ERAS = ("before 1980", "1980s", "1990 to 1996", "1997 to 2000", "since 2001")


def species_legend(ax: Axes) -> None:
    names = datasets.penguins().label_names
    dots(ax, np.full((3, 2), np.nan), range(3), names=names, size=8)
    ax.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=0.6)


def seen_from(points: Matrix, turn: float) -> Matrix:
    """Points in space as they look from a little above, `turn` degrees around."""
    c, s, tilt = np.cos(np.radians(turn)), np.sin(np.radians(turn)), 0.35
    up = [-s * np.sin(tilt), c * np.sin(tilt), np.cos(tilt)]
    return np.asarray(points @ np.array([[c, s, 0], up]).T)


@explorer(step=Steps("Flatten", 20, seconds=0.2), turn=Slider("Turn the view", 90, 180))
def flatten_penguins(step: int = 0, turn: int = 160) -> Scene:
    """Press a cloud in three dimensions onto its best plane, then its best line."""
    X, species = penguins()
    fit = pca(X[:, :3], standardize=True)
    plane = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [3.2, 2.2] @ fit.V.T[:2]
    figure, (left, right) = panels(1.3, 1, height=4.4)
    left.set(xlim=(-5.5, 3.5), ylim=(-3.6, 3.2), aspect="equal")
    left.set_axis_off()
    right.set(xlim=(-3.4, 3.6), ylim=(-2.8, 4.0), aspect="equal")
    right.set(xlabel="component 1", ylabel="component 2", title="Seen face on")
    species_legend(right)

    def draw(step: int, turn: int) -> str:
        left_of_each = np.clip([1, 2 - step / 10, 1 - step / 10], 0, 1)
        scores, share = fit.scores * left_of_each, fit.explained @ left_of_each**2
        left.fill(*seen_from(plane, turn).T, color=SKY, alpha=0.18, lw=0)
        corner, compass = np.array([-3.1, -2.6]), seen_from(np.eye(3), turn)
        segments(left, [corner], corner + 1.2 * compass, width=1.5)
        dots(left, seen_from(scores @ fit.V.T, turn), species, size=4.5)
        beside = corner + 1.2 * compass + [[-0.3, -0.3], [0.4, -0.3], [0, 0.25]]
        write(left, beside, ["bill length", "bill depth", "flipper"])
        dots(right, scores, species, size=4.5)
        if step == 20:  # On the line, each species hides those drawn before it.
            dots(right, scores - np.outer(species + 1.5, [0, 0.55, 0]), species, size=3)
            write(right, [(0, -0.45)], ["the same, species by species:"], color=GRAY)
        stages = {0: "3-D", 10: "2-D", 20: "1-D"}
        stage = stages.get(step, "3-D to 2-D" if step < 10 else "2-D to 1-D")
        left.set_title(f"{stage}: {share:.0%} of the variance")
        return (
            f"342 penguins in {stage}, with {share:.0%} of their variance, and their "
            "best plane. Beside them, the same points as seen face on to that plane."
        )

    return Scene(figure, draw)


@explorer(
    grams=Stops("Unit of mass (grams)", [1, 10, 30, 50, 100, 300, 1000]),
    standardize=Toggle("Standardize"),
)
def pca_units(grams: int = 1000, standardize: bool = False) -> Scene:
    """Weigh the penguins in another unit, and PCA finds another first component."""
    X, species = penguins()
    figure, (left, right) = panels(1.5, 1, height=3.4)
    left.set(xlim=(-3, 3), ylim=(-1.7, 2.3), aspect="equal")
    left.set(xlabel="component 1 (scaled to a spread of 1)", ylabel="component 2")
    species_legend(left)
    right.set(xlim=(-0.9, 1.5), ylim=(3.6, -0.6), xticks=[-0.5, 0, 0.5, 1])
    right.set(xlabel="weight", title="Component 1 is made of")
    right.set_yticks(range(4), ["bill length", "bill depth", "flipper", "mass"])
    right.axvline(0, color=GRAY, lw=1)

    def draw(grams: int, standardize: bool) -> str:
        fit = pca(X / [1, 1, 1, grams], 2, standardize=standardize)
        # Keep long bills at the top, so that the map never flips over.
        scores = fit.scores * [1, np.sign(fit.V[0, 1])] / fit.scores[:, 0].std()
        dots(left, scores, species, size=4.5)
        left.set_title(f"Component 1 holds {fit.explained[0]:.2%}")
        ends = np.column_stack([fit.V[:, 0], range(4)])
        segments(right, ends * [0, 1], ends, color=BLUE, width=22)
        weights = [f"{weight:z.2f}".replace("-", "−") for weight in fit.V[:, 0]]
        write(right, np.maximum(ends, 0) + np.array([0.27, 0]), weights)
        return (
            f"PCA of the penguins. Component 1 holds {fit.explained[0]:.2%}, and gives "
            f"bill length, bill depth, flipper and mass weights {', '.join(weights)}."
        )

    return Scene(figure, draw)


@explorer()
def digit_components() -> Scene:
    """The mean digit, and the first six components as pictures."""
    fit = pca(datasets.digits(), 6)
    figure, (left, right) = panels(1, 6.6, height=2.0)
    picture_axes(left, [""], 1)
    picture_axes(right, [""], 6)
    cells(left, tiled(fit.mean, 1), limit=16)
    cells(right, tiled(fit.V.T, 6), limit=0.4, signed=True)
    minus = np.argwhere(tiled(fit.V.T, 6) < -0.1)[:, ::-1]
    write(right, minus, ["−"] * len(minus), size=10)
    shares = [f"{j}: {share:.0%}" for j, share in enumerate(fit.explained, start=1)]
    right.set_xticks(9 * np.arange(6) + 3.5, shares)
    left.set_title("Mean")
    right.set_title("Components: blue adds ink, red (−) takes it away")
    alt = (
        "The mean digit is a blur. Each component is a pattern of strokes to add "
        f"and strokes to erase. Their shares of the variance are {', '.join(shares)}."
    )
    return Scene(figure, lambda: alt)


@explorer(rank=Slider("Components r", 0, 64))
def rebuild_digits(rank: int = 5) -> Scene:
    """Five digits rebuilt from the mean and their first r scores."""
    X = datasets.digits().X
    fit, shown = pca(X), [0, 13, 4, 7, 8]
    kept = 100 * np.cumsum([0, *fit.explained])
    figure, (left, right) = panels(1.6, 1, height=3.4)
    picture_axes(left, ["real", "rebuilt", "error"], 5)
    cells(left, tiled(X[shown], 5), limit=16)
    right.plot(kept, color=GRAY)
    right.set(xlim=(-2, 66), ylim=(-3, 104), xticks=range(0, 65, 16))
    right.set(xlabel="components r", ylabel="variance kept (%)")

    def draw(rank: int) -> str:
        rebuilt = fit.mean + fit.scores[shown, :rank] @ fit.V[:, :rank].T
        rows = [np.full((5, 64), np.nan), rebuilt, abs(X[shown] - rebuilt)]
        cells(left, tiled(np.vstack(rows), 5), limit=16)
        left.set_title(f"{rank} of 64 numbers")
        right.plot(rank, kept[rank], "o", ms=11, color=RED)
        right.set_title(f"Kept: {kept[rank]:.1f}%")
        return (
            f"The digits 0, 3, 4, 7 and 8, above their copies from {rank} components, "
            f"which keep {kept[rank]:.1f}% of the variance."
        )

    return Scene(figure, draw)


def fitted_to_frame(places: Matrix) -> Matrix:
    """The same map, moved and shrunk until it just fits between −1 and 1."""
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return np.asarray((places - middle) / abs(places - middle).max())


def map_axes(ax: Axes) -> None:
    """A frame with no ticks, since the axes of a t-SNE map mean nothing."""
    ax.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color=PALE)


@cache
def to_map(data: str) -> tuple[Matrix, Labels | None]:
    """The points that the lesson makes maps of, with their classes if they have any."""
    rng = np.random.default_rng(1)
    if data == "three clusters":
        labels = np.arange(120) // 40
        means, spreads = np.array([[0, 0], [16, 0], [50, 45]]), np.array([0.5, 3.5, 1])
        return rng.normal(means[labels], spreads[labels, None]), labels
    if data == "one blob of noise":
        return rng.normal(size=(120, 2)), None
    if data == "films":
        films = np.nan_to_num(datasets.ratings().X).T
        films /= np.linalg.norm(films, axis=1, keepdims=True)
        return pca(films, 30).scores, None
    digits = datasets.digits()
    return digits.X[:DIGITS_MAPPED], digits.labels[:DIGITS_MAPPED]


@cache
def tsne_map(data: str, perplexity: float) -> Matrix:
    from sklearn.manifold import TSNE

    tsne = TSNE(perplexity=perplexity, max_iter=500, random_state=0)
    return fitted_to_frame(tsne.fit_transform(to_map(data)[0]).astype(float))


def compute_frames(*data: str) -> None:
    """t-SNE is too slow for a slider, so make every map before it is asked for."""
    for name, perplexity in with_progress(list(product(data, PERPLEXITIES)), "t-SNE"):
        tsne_map(name, perplexity)


def ten_nearest(points: Matrix) -> Labels:
    from scipy.spatial import KDTree

    return np.asarray(KDTree(points).query(points, 11)[1][:, 1:])


@explorer(perplexity=Stops("Perplexity", PERPLEXITIES))
def digit_maps(perplexity: int = 30) -> Scene:
    """The same digits on the map that PCA makes, and on those that t-SNE makes."""
    compute_frames("digits")
    X, labels = to_map("digits")
    assert labels is not None
    true_neighbors = ten_nearest(X)
    shapes = [MarkerStyle(centered_word(str(j), "bold")) for j in range(10)]
    style: dict[str, Any] = {"ls": "", "ms": 7.5, "mew": 0}
    figure, (left, right) = panels(1, 1, height=4.2)

    def kept(places: Matrix) -> float:
        shared = ten_nearest(places)[:, :, None] == true_neighbors[:, None]
        return float(shared.sum() / true_neighbors.size)

    def show(ax: Axes, places: Matrix, method: str, share: float) -> None:
        for j, shape in enumerate(shapes):  # markers are quicker to draw than words
            ax.plot(*places[labels == j].T, marker=shape, color=color(j), **style)
        ax.set_title(f"{method} keeps {share:.0%} of neighbors")

    map_axes(left)
    map_axes(right)
    flat = fitted_to_frame(pca(X, 2).scores)
    show(left, flat, "PCA", kept(flat))
    kept_at = cache(lambda perplexity: kept(tsne_map("digits", perplexity)))
    for stop in PERPLEXITIES:
        kept_at(stop)

    def draw(perplexity: int) -> str:
        show(right, tsne_map("digits", perplexity), "t-SNE", kept_at(perplexity))
        return (
            f"Two maps of {len(X)} digits. Under PCA the classes overlap. Under t-SNE "
            f"with perplexity {perplexity}, like digits gather in islands."
        )

    return Scene(figure, draw)


@explorer(perplexity=Stops("Perplexity", PERPLEXITIES), data=Menu("Data", TRAPS))
def tsne_traps(perplexity: int = 30, data: str = TRAPS[0]) -> Scene:
    """t-SNE on points that are flat already, so that the truth can be seen."""
    compute_frames(*TRAPS)
    figure, (left, right) = panels(1, 1)
    for ax in (left, right):
        map_axes(ax)
        ax.set_aspect("equal")
    left.set_title("The truth")

    def draw(perplexity: int, data: str) -> str:
        points, labels = to_map(data)
        dots(left, fitted_to_frame(points), labels, size=5.5)
        dots(right, tsne_map(data, perplexity), labels, size=5.5)
        right.set_title(f"t-SNE, perplexity {perplexity}")
        truth = {
            TRAPS[0]: "A tight cluster next to a wide one, and a third far away",
            TRAPS[1]: "One round blob of random points",
        }
        return f"{truth[data]}, beside its t-SNE map with perplexity {perplexity}."

    return Scene(figure, draw)


@explorer(lens=Handles("Lens", 1))
def film_map(lens: Points = ((0.0, 0.0),)) -> Scene:
    """300 films, placed by who rated them. Drag the lens to read a neighborhood."""
    titles = datasets.ratings().columns
    (layout,) = (tsne_map("films", p) for p in with_progress([15], "t-SNE"))
    places = pca(layout).scores  # turned so that its long side lies along the page
    places = 2 * (places - places.min(axis=0)) / np.ptp(places, axis=0) - 1
    eras = np.digitize(
        [int(title[-5:-1]) for title in titles], [1980, 1990, 1997, 2001]
    )
    figure, (ax, side) = panels(3.1, 1, height=5.2)
    map_axes(ax)
    ax.set(xlim=(-1.2, 1.2), ylim=(-1.06, 1.14))
    dots(ax, places, eras, size=6, names=ERAS)
    for line in ax.lines:
        line.set_alpha(0.6)
    figure.legend(loc="outside lower left", ncols=5, markerscale=1.5, columnspacing=0.3)
    ax.set_title("300 films, placed by their audiences")
    side.set_axis_off()
    side.set_title("Under the lens", x=0, ha="left")
    ConstrainedLayoutEngine().execute(figure)
    names = [short_title(title, 17) for title in titles]
    whole = [j for j, name in enumerate(names) if not name.endswith("…")]
    whole.sort(key=lambda j: names[j] not in LANDMARKS)
    label_some(ax, places[whole] + [0, 0.05], [names[j] for j in whole])

    def draw(lens: Points) -> str:
        near = np.argsort(np.linalg.norm(places - lens, axis=1))[:10]
        ax.plot(*places[near].T, "o", ms=15, color=RED, alpha=0.2, mew=0)
        listing(side, [short_title(titles[j], 24) for j in near], size=11)
        return (
            "A t-SNE map of 300 films, with the best known named. Films of one era "
            "sit together. A list gives the ten films nearest to the lens."
        )

    return Scene(figure, draw, drag_on=ax)
