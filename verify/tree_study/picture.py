"""The tree and its learning curve as a picture."""

from collections.abc import Mapping
from typing import Any

from learners.trees.tree import LEAF, Tree
from verify.formatting import counted
from verify.reports.plots import COLOURS, new_figure, shortened
from verify.tree_study.curve import BOUNDS
from verify.tree_study.text import depth_that_fits

MAX_NODES_DRAWN = 100
ROW, LETTER = 0.27, 0.075
"""The height of a row and the width of a letter, in inches."""


def drawing(tree: Tree, curve: Mapping[str, Any] | None, depth: int | None) -> Any:
    """A figure of the tree and any curve. Each leaf has a row, so that long names fit."""
    fitting = depth_that_fits(tree, MAX_NODES_DRAWN * (1 if depth is None else 10))
    deepest = min(fitting, 40, fitting if depth is None else depth)
    depths = dict(tree.walk(deepest))
    ends = [n for n, d in depths.items() if d == deepest or tree.tested[n] == LEAF]
    boxes = {n: shortened(_label(tree, n, n in ends), 60) for n in depths}
    edges = {n: shortened(tree.answer(n).removeprefix("= "), 60) for n in depths if n}

    def widest(texts: Mapping[int, str], level: int) -> float:
        return LETTER * max((len(t) for n, t in texts.items() if depths[n] == level), default=0)

    y, x, fork = {n: -float(i) for i, n in enumerate(ends)}, [0.1], []
    for node in reversed([n for n in depths if n not in y]):
        y[node] = (y[tree.children(node)[0]] + y[tree.children(node)[-1]]) / 2
    inner = {n: text for n, text in boxes.items() if n not in ends}
    for level in range(deepest):
        fork.append(x[-1] + widest(inner, level) + 0.25)
        x.append(fork[-1] + widest(edges, level + 1) + 0.3)
    width = max(6.5, *(x[depths[n]] + LETTER * len(boxes[n]) + 0.3 for n in depths))
    heights = [ROW * len(ends) + 0.7, *([3.6] if curve else [])]
    figure = new_figure(width, sum(heights))
    axes = figure.subplots(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0]
    for node, level in depths.items():
        colour = COLOURS[tree.majority[node] % len(COLOURS)] + "40" if node in ends else "white"
        box = {"boxstyle": "round,pad=0.25", "facecolor": colour, "edgecolor": "#666", "lw": 0.6}
        axes[0].text(x[level], y[node], boxes[node], va="center", size=8, bbox=box)
        if node:
            parent, turn = tree.parent[node], fork[level - 1]
            path = [x[level - 1], turn, turn, x[level] - 0.04], [y[parent]] * 2 + [y[node]] * 2
            axes[0].plot(*path, color="#999", linewidth=0.8)
            axes[0].text(turn + 0.05, y[node] + 0.05, edges[node], va="bottom", size=7.5)
    whole = len(tree.levels) - 1
    cut = f", to depth {deepest} of {whole}" if deepest < whole else ""
    title = f"{shortened(tree.target.name, 60)}: {counted(tree.leaves, 'leaf', 'leaves')}{cut}"
    axes[0].set(xlim=(0, width - 0.1), ylim=(0.4 - len(ends), 0.8), title=title)
    axes[0].axis("off")
    if curve:
        _curve(axes[1], curve)
    return figure


def _label(tree: Tree, node: int, is_end: bool) -> str:
    if not is_end:
        return tree.attributes[int(tree.tested[node])].name
    return tree.verdict(node) + (" …" if tree.tested[node] != LEAF else "")


def _curve(axes: Any, curve: Mapping[str, Any]) -> None:
    def column(key: str) -> list[Any]:
        return [point[key] for point in curve["points"]]

    sizes = column("size")
    axes.fill_between(sizes, column("low"), column("high"), alpha=0.2, lw=0, label="5% to 95%")
    axes.plot(sizes, column("error"), "o-", color=COLOURS[0], markersize=4, label="mean error")
    for colour, (key, name) in enumerate(BOUNDS.items(), start=1):
        bounds = [float("nan") if x is None else x for x in column(key)]
        known = [x for x in column(key) if x is not None]
        state = ": does not apply" if not known else ": vacuous" if min(known) >= 1 else ""
        axes.plot(sizes, bounds, "--", color=COLOURS[colour], label=f"Occam, {name}{state}")
    axes.set(xscale="log", xlabel="training examples", ylabel="error", ylim=(0, 1.02))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.legend(fontsize=8, frameon=False)
