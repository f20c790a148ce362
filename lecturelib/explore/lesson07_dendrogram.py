"""Live pictures for lesson 07: the dendrogram."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from lecturelib import datasets, plots
from lecturelib.methods.arrays import Labels, Matrix, Vector
from lecturelib.methods.hierarchy import LINKAGES, agglomerate, divide
from lecturelib.methods.tree import Tree
from lecturelib.plots.points import dots, segments
from lecturelib.plots.style import BLUE, GRAY, INK, PALE, RED, SIGNED, WIDTH, panels
from lecturelib.plots.tables import write
from lecturelib.plots.trees import brackets, branches, joints, owners

from .engine import Handles, Menu, Points, Scene, Slider, Steps, explorer

CITIES = (
    *("Barcelona", "Brussels", "Copenhagen", "Gibraltar", "Lisbon"),
    *("Madrid", "Paris", "Stockholm", "Vienna"),
)
EIGHT = np.column_stack(
    [[1.2, 1.8, 3.2, 5.5, 8.0, 9.7, 8.6, 9.8], [1.5, 2.3, 3.9, 5.5, 5.6, 5.4, 1.4, 1.8]]
)
MOST_CLUSTERS = 10  # on the gene map
TURN = np.linspace(0, 2 * np.pi, 48)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def outline(points: Matrix, margin: float) -> Matrix:
    """A rounded fence around the points."""
    from scipy.spatial import ConvexHull

    posts = (points[:, None] + margin * CIRCLE).reshape(-1, 2)
    return np.asarray(posts[ConvexHull(posts).vertices])


def fence(ax: Axes, outlines: list[Matrix], **look: Any) -> None:
    ax.add_collection(PolyCollection(outlines, **look), autolim=False)


def plane(ax: Axes, width: float, height: float) -> None:
    ax.set(xlim=(0, width), ylim=(0, height), aspect="equal")
    ax.set(xlabel="feature 1", ylabel="feature 2")


def tree_axes(ax: Axes, tree: Tree, names: Any = None) -> None:
    """Set up the axes of a dendrogram, and leave its branches for `draw`."""
    plots.dendrogram(tree, ax, names=names).lines[0].remove()


def lasting(tree: Tree, labels: Labels) -> Labels:
    """Renumber a cut, so that the larger half of a split keeps its color."""
    n = len(labels)
    sizes, number = np.r_[np.ones(n), tree.merges[:, 3]], np.zeros(2 * n - 1, np.intp)
    for i, pair in reversed(list(enumerate(tree.merges[:, :2].astype(int)))):
        number[pair[np.argsort(sizes[pair], kind="stable")]] = n - 1 - i, number[n + i]
    least = np.full(labels.max() + 1, n)
    np.minimum.at(least, labels, number[:n])
    return least[labels]


def level(ax: Axes, tree: Tree, k: int) -> None:
    """Draw the level cut that leaves k clusters, unless an inversion forbids one."""
    heights = np.r_[0, tree.merges[:, 2], ax.get_ylim()[1]]
    below, above = heights[:-k].max(), heights[-k:].min()
    if below < above:
        ax.axhline((below + above) / 2, color=INK, ls="--", lw=1.3)


def climb(tree: Tree, leaf: int, top: int) -> Matrix:
    """The corners on the way from a leaf up to a node above it."""
    places, path = joints(tree), [leaf]
    for i, pair in enumerate(tree.merges[:, :2]):
        if path[-1] != top and path[-1] in pair:
            path.append(len(tree.leaves) + i)
    x, y = places[path].repeat(2, axis=0).T
    return np.column_stack([x[:-1], y[1:]])


def measured(A: Matrix, B: Matrix, linkage: str) -> Matrix:
    """The lines from A to B that a linkage measures, each as its two ends."""
    if linkage in ("centroid", "ward"):
        return np.array([[A.mean(axis=0), B.mean(axis=0)]])
    pairs = np.stack(np.broadcast_arrays(A[:, None], B), axis=2).reshape(-1, 2, 2)
    by_length = pairs[lengths(pairs).argsort()]
    return {"single": by_length[:1], "complete": by_length[-1:]}.get(linkage, pairs)


def lengths(lines: Matrix) -> Vector:
    return np.asarray(np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1))


def ruler(ax: Axes, lines: Matrix, tint: str) -> None:
    segments(ax, lines[:, 0], lines[:, 1], color=tint, width=3 / len(lines) ** 0.4)


@cache
def city_tree() -> tuple[Tree, Matrix]:
    km = datasets.cities().frame.loc[list(CITIES), list(CITIES)].to_numpy()
    return agglomerate(km, metric="precomputed"), km


@explorer()
def nameless_cities() -> Scene:
    """The tree of nine cities, lettered from left to right."""
    tree, _ = city_tree()
    figure, (ax,) = panels(1)
    letters = ["PQRSTUVWX"[place] for place in np.argsort(tree.leaves)]
    plots.dendrogram(tree, ax, names=letters).set_ylabel("height (km)")
    ax.tick_params(axis="x", labelsize=15)
    alt = (
        "A tree with leaves P to X. P and Q join, R and S join, and the two pairs "
        "join near 1,000 km. T to X form a second branch. The two meet at the top."
    )
    return Scene(figure, lambda: alt)


@explorer(swivels=Steps("Joints swiveled", len(CITIES) - 1, seconds=1.4))
def tree_mobile(swivels: int = 0) -> Scene:
    """The same tree of cities, with its joints turned around one at a time."""
    tree, km = city_tree()
    n, lisbon = len(CITIES), CITIES.index("Lisbon")
    ends = {lisbon, CITIES.index("Barcelona")}
    meeting = next(j for j in range(n, 2 * n - 1) if ends <= set(tree.members(j)))
    figure, (ax,) = panels(1)
    tree_axes(ax, tree)
    ax.set(xticks=[], xlim=(-0.5, n - 0.5), ylim=(-480, 2500), ylabel="height (km)")
    ax.set(yticks=range(0, 2500, 500), xlabel="road distance to the next leaf (km)")

    def draw(swivels: int) -> str:
        merges, turned = tree.merges.copy(), slice(n - 1 - swivels, None)
        merges[turned, :2] = merges[turned, 1::-1]
        now = replace(tree, merges=merges)
        order, places = now.leaves, np.arange(n)
        branches(ax, brackets(now))
        up, down = (climb(now, city, meeting) for city in ends)
        ax.plot(*np.vstack([up, down[::-1]]).T, color=RED, lw=3.5)
        x, height = up[-1]
        write(ax, [(x, height - 130)], [f"{height:,.0f}"], size=12, color=RED)
        if swivels:
            ax.plot(*joints(now)[-swivels], "o", ms=11, color=INK)
        tints = [RED if city in ends else INK for city in order]
        names = [CITIES[city] for city in order]
        write(ax, np.c_[places, [-140] * n], names, size=10, color=tints)
        gaps = [f"↔ {gap:,.0f}" for gap in km[order[:-1], order[1:]]]
        write(ax, np.c_[places[1:] - 0.5, [-370] * (n - 1)], gaps, color=BLUE)
        beside = order[abs(places - names.index("Lisbon")) == 1]
        title = f"Next to Lisbon: {' and '.join(CITIES[city] for city in beside)}"
        ax.set_title(title)
        return f"The tree of cities, in the order {', '.join(names)}. {title}."

    return Scene(figure, draw)


def growing(tree: Tree, *, downward: bool) -> Scene:
    """Eight points, fenced into clusters, beside the tree that records them."""
    n, letters = len(EIGHT), list("ABCDEFGH")
    children, depths = tree.merges[:, :2].astype(int), [0] * n
    for left, right in children:
        depths.append(1 + max(depths[left], depths[right]))
    members = [np.sort(tree.members(node)) for node in range(2 * n - 1)]
    names = ["".join(letters[row] for row in rows) for rows in members]
    fences = [
        outline(EIGHT[rows], 0.4 + 0.14 * depth)
        for rows, depth in zip(members, depths, strict=True)
    ]
    corners, places = brackets(tree), joints(tree)
    wedges = [
        np.array([top, [places[rows, 0].min(), 0], [places[rows, 0].max(), 0]])
        for top, rows in zip(places, members, strict=True)
    ]
    figure, (left_ax, right_ax) = panels(1.48, 1)
    plane(left_ax, 11.2, 7)
    tree_axes(right_ax, tree, letters)

    def draw(step: int) -> str:
        done = np.arange(n - 1)[:: -1 if downward else 1][:step]
        fenced = n + done
        if downward:
            fenced = np.setdiff1d(np.r_[2 * n - 2, children[done].ravel()], fenced)
            fence(right_ax, [wedges[node] for node in fenced], fc=PALE, ec="none")
        fence(left_ax, [fences[node] for node in fenced], fc=(BLUE, 0.09), ec=GRAY)
        left_ax.plot(*EIGHT.T, "o", ms=17, mfc="white", mec=INK, zorder=4)
        write(left_ax, EIGHT, letters, size=12)
        branches(right_ax, corners[done])
        count = step + 1 if downward else n - step
        clusters = f"{count} cluster{'s' * (count > 1)}"
        left_ax.set_title(clusters)
        news = "Nothing split yet" if downward else "Nothing merged yet"
        for i in done[-1:]:
            newest = children[i] if downward else [n + i]
            fence(left_ax, [fences[node] for node in newest], fc="none", ec=RED, lw=3)
            right_ax.plot(*corners[i].T, color=RED, lw=4)
            if not downward:
                A, B = (EIGHT[members[child]] for child in children[i])
                ruler(left_ax, measured(A, B, tree.linkage), INK)
            pair = (" leaves " if downward else " joins ").join(
                sorted((names[child] for child in children[i]), key=len)
            )
            news = f"{pair} at {tree.merges[i, 2]:.2f}"
        right_ax.set_title(news)
        return f"Eight points, A to H, in {clusters}, beside their tree. {news}."

    return Scene(figure, draw)


@explorer(
    step=Steps("Merges", len(EIGHT) - 1, seconds=1.3),
    linkage=Menu("Linkage", LINKAGES),
)
def merge_by_merge(step: int = 5, linkage: str = "single") -> Scene:
    """A tree grown from the bottom up."""
    return growing(agglomerate(EIGHT, linkage=linkage), downward=False)


@explorer(step=Steps("Splits", len(EIGHT) - 1, seconds=1.3))
def split_by_split(step: int = 2) -> Scene:
    """A tree grown from the top down."""
    return growing(divide(EIGHT), downward=True)


@explorer(linkage=Menu("Show", LINKAGES), point=Handles("Loose point", 1))
def five_linkages(linkage: str = "average", point: Points = ((3.2, 3.4),)) -> Scene:
    """Five answers to how far apart two clusters are, with a point to drag."""
    fixed = np.array([[1.2, 2.4], [1.8, 4.6], [2.3, 1.4]])
    B = np.array([[7.2, 4.2], [8.6, 5.6], [9.0, 3.0]])
    figure, (left, right) = panels(1.75, 1)
    plane(left, 11.2, 7)
    right.set(xlim=(0, 19), ylim=(4.6, -0.6), xlabel="cluster distance")
    right.set_yticks(range(5), LINKAGES)
    right.set_title("Five answers")

    def draw(linkage: str, point: Points) -> str:
        A = np.vstack([fixed, point])
        answers = {name: lengths(measured(A, B, name)).mean() for name in LINKAGES}
        weight = np.sqrt(2 * len(A) * len(B) / (len(A) + len(B)))
        answers["ward"] *= weight
        words = {
            "single": "The nearest pair",
            "complete": "The farthest pair",
            "average": "The mean of all 12 pairs",
            "centroid": "From mean to mean",
            "ward": f"Mean to mean, times {weight:.2f}",
        }
        lines = measured(A, B, linkage)
        ruler(left, lines, RED)
        dots(left, np.vstack([A, B]), [0] * len(A) + [1] * len(B), size=11)
        if linkage in ("centroid", "ward"):
            left.plot(*lines[0].T, "X", ms=12, color=INK)
        left.set_title(f"{words[linkage]}: {answers[linkage]:.2f}")
        tips = np.c_[list(answers.values()), range(len(answers))]
        tints = [RED if name == linkage else PALE for name in LINKAGES]
        segments(right, tips * (0, 1), tips, color=tints, width=20)
        write(right, np.add(tips, (2.2, 0)), [f"{x:.2f}" for x in tips[:, 0]])
        told = ", ".join(f"{name} {answers[name]:.2f}" for name in LINKAGES)
        return f"Two clusters, of four and three points. Their distance: {told}."

    return Scene(figure, draw, drag_on=left)


@cache
def shapes(data: str) -> Matrix:
    """The four Iris measurements, or made-up points of the shape named."""
    rng = np.random.default_rng(7)
    if data == "two rings":
        rings = np.vstack([CIRCLE[:-1] * 3, CIRCLE[:-1:2]])
        return np.asarray(rng.normal(np.add(rings, (5.6, 3.5)), 0.09))
    if data == "bridged blobs":
        blobs = rng.normal(np.repeat([[2.4, 3], [8.8, 3]], 35, axis=0), 0.6)
        bridge = rng.normal(np.linspace((3.4, 3), (7.8, 3), 12), 0.05)
        return np.vstack([blobs, bridge, [[2.2, 6.3]]])
    return datasets.iris().X


@explorer(
    k=Slider("Clusters k", 1, 8),
    linkage=Menu("Linkage", LINKAGES),
    data=Menu("Data", ["Iris", "two rings", "bridged blobs"]),
)
def dendrogram(k: int = 3, linkage: str = "average", data: str = "Iris") -> Scene:
    """One tree, cut into any number of clusters."""
    points = shapes(data)
    tree = agglomerate(points, linkage=linkage)
    corners, cuts = brackets(tree), [lasting(tree, tree.cut(k)) for k in range(1, 9)]
    figure, (left, right) = panels(1, 1)
    if data == "Iris":
        across, up = datasets.iris().columns[2:]
        left.set(xlabel=across, ylabel=up, xlim=(0.5, 7.3), ylim=(-0.1, 2.7))
    else:
        plane(left, 11.2, 7)
        left.set_ylim(-1, 8)
    tree_axes(right, tree)
    right.set_ylim(bottom=-0.08 * right.get_ylim()[1])
    under = right.get_ylim()[0] / 2
    right.set_xlabel(f"{len(points)} points")
    last = f"last merge at {tree.merges[-1, 2]:.2f}"
    right.set_title(f"{linkage.title()}: {last}")

    def draw(k: int) -> str:
        labels = cuts[k - 1]
        dots(left, points[:, -2:], labels)
        branches(right, corners, owners(tree, labels), width=1.2)
        places = np.bincount(labels[tree.leaves], range(len(points)))
        middles = places / np.bincount(labels)
        dots(right, np.c_[middles, [under] * k], range(k), size=8)
        level(right, tree, k)
        sizes = ", ".join(map(str, sorted(np.bincount(labels), reverse=True)))
        left.set_title(f"Sizes: {sizes}", size=13 if k < 7 else 11)
        return f"The {linkage} linkage tree of {data}, {last}, cut into sizes {sizes}."

    return Scene(figure, draw)


RULES = {
    "count": "k",
    "height": "height",
    "diameter": "max_diameter",
    "radius": "max_radius",
    "size": "max_size",
}
TOWN = [[1.3, 1.6], [2.1, 1.3], [1.5, 2.7], [3.3, 3.2], [3.9, 2.5], [2.9, 4.2]]
COUNTRY = [[5.6, 6.9], [8.1, 6.5], [11.4, 5.9], [8.2, 1.4], [10.1, 2.5], [11.6, 0.9]]


@explorer(limit=Slider("Limit", 1, 12), rule=Menu("Stop by", list(RULES)))
def stop_rules(limit: int = 4, rule: str = "diameter") -> Scene:
    """One average-linkage tree, and five rules for when a branch stops merging."""
    points = np.array(TOWN + COUNTRY)
    tree = agglomerate(points)
    corners = brackets(tree)
    figure, (left, right) = panels(1.5, 1)
    plane(left, 13, 8)
    tree_axes(right, tree)
    right.set(xticks=[], xlabel="12 points")

    def draw(limit: int, rule: str) -> str:
        labels = lasting(tree, tree.cut(**{RULES[rule]: limit}))
        alone = np.bincount(labels)[labels] == 1
        for ax, places in ((left, points), (right, joints(tree)[: len(points)])):
            dots(ax, places[alone], size=7)
            dots(ax, places[~alone], labels[~alone], size=8)
        for j in np.unique(labels[~alone]):
            own = points[labels == j]
            middle, edge = own.mean(axis=0), outline(own, 0.35)
            if rule == "radius":
                edge = middle + np.linalg.norm(own - middle, axis=1).max() * CIRCLE
            fence(left, [edge], fc=(GRAY, 0.1), ec=GRAY)
            if rule == "diameter":
                far = np.linalg.norm(own[:, None] - own, axis=2)
                left.plot(*own[list(divmod(far.argmax(), len(own)))].T, c=INK, lw=1)
        branches(right, corners, owners(tree, labels))
        if rule == "height":
            right.axhline(limit, color=INK, ls="--", lw=1.3)
        count = len(set(labels))
        sign = "=" if rule == "count" else "≤"
        title = f"{rule.title()} {sign} {limit}: {count} cluster{'s' * (count > 1)}"
        left.set_title(title)
        return f"Six crowded points and six scattered, beside their tree. {title}."

    return Scene(figure, draw)


@cache
def gene_trees() -> tuple[Matrix, Tree, Tree]:
    """Each gene's level less its mean; Ward's trees of the samples and of the genes."""
    levels = datasets.genes().X
    levels -= levels.mean(axis=0)
    samples, genes = (agglomerate(X, linkage="ward") for X in (levels, levels.T))
    return levels, samples, genes


@cache
def tissue_cuts() -> dict[int, tuple[Labels, float]]:
    """For each k, the samples' clusters and how well they match the true tissues."""
    from sklearn.metrics import adjusted_rand_score

    tissues, samples = datasets.genes().labels, gene_trees()[1]
    cuts = {k: lasting(samples, samples.cut(k)) for k in range(1, MOST_CLUSTERS + 1)}
    return {k: (cut, adjusted_rand_score(tissues, cut)) for k, cut in cuts.items()}


@explorer(
    k=Slider("Clusters k", 1, MOST_CLUSTERS),
    order=Menu("Sort", ["nothing", "samples", "samples and genes"]),
)
def gene_map(k: int = 7, order: str = "samples and genes") -> Scene:
    """The gene-by-sample heat map, put in order by a tree on each side."""
    data, (levels, samples, genes) = datasets.genes(), gene_trees()
    rng, (n, d) = np.random.default_rng(0), levels.shape
    rows = genes.leaves if "genes" in order else rng.permutation(d)
    columns = samples.leaves if "samples" in order else rng.permutation(n)
    corners = brackets(samples)

    # Placed by hand: the tissues' names stand under the tree of the genes.
    figure = Figure(figsize=(WIDTH, 4.4), dpi=200)
    top = figure.add_axes((0.14, 0.76, 0.75, 0.16))
    heat = figure.add_axes((0.14, 0.33, 0.75, 0.42))
    side = figure.add_axes((0.045, 0.33, 0.09, 0.42), ylim=(d - 0.5, -0.5))
    strip = figure.add_axes((0.14, 0.06, 0.75, 0.26), sharex=top, ylim=(6.5, -0.5))
    shades = SIGNED.reversed().resampled(7)
    image = heat.imshow(levels[np.ix_(columns, rows)].T, shades, vmin=-1.75, vmax=1.75)
    image.set_interpolation("nearest")
    heat.set_aspect("auto")
    bar = figure.add_axes((0.9, 0.33, 0.015, 0.42))
    figure.colorbar(image, bar, ticks=[-1, 0, 1]).set_label("log level − mean", size=11)
    if "genes" in order:
        branches(side, brackets(genes)[..., ::-1], width=0.8)
    side.set(xlim=(genes.merges[-1, 2] * 1.03, 0), ylabel=f"{d} genes")
    for ax in (top, heat, side, strip):
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    top.set(xlim=(-0.5, n - 0.5), ylim=(0, samples.merges[-1, 2] * 1.05))
    strip.set_yticks(range(7), data.label_names, size=10)
    strip.set_xlabel(f"{n} samples, each marked in the row of its true tissue", size=11)
    strip.grid(axis="y", color=PALE)

    def draw(k: int) -> str:
        labels, score = tissue_cuts()[k]
        dots(strip, np.c_[np.arange(n), data.labels[columns]], labels[columns], size=6)
        if "samples" in order:
            branches(top, corners, owners(samples, labels), width=1.2)
            x = np.flatnonzero(np.diff(labels[columns])) + 0.5
            segments(heat, np.c_[x, 0 * x], np.c_[x, 0 * x + d], color=INK)
        title = f"k = {k}: adjusted Rand index {score:.2f} with the tissues"
        top.set_title(title)
        return f"A heat map of {d} genes by {n} samples. Sorted: {order}. {title}."

    return Scene(figure, draw)
