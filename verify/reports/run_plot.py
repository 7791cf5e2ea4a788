"""A plot of a run: the learner's weights by round, above the claim's two sides by round."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from verify.formatting import at_point
from verify.reports.plots import COLOURS, new_figure, picture, shortened
from verify.reports.witness import is_a_mistake
from verify.results.result import Result

MAX_DOTTED = 2600
"""The most cells that a heat map may have for the instances' 1 bits to be marked with dots."""
MAX_NAMED_ROWS = 16
_ZERO = "#e3e3e3"
_MISTAKES = {1: ("^", COLOURS[1], "mistake, y = 1"), 0: ("v", COLOURS[0], "mistake, y = 0")}


def run_plot(result: Result, ending: str) -> bytes | None:
    """The plot of the result's `telling_run`; None if that has no trace."""
    run = result.telling_run or {}
    if run.get("repeat_from") is not None and "trace" in (result.smallest or {}):
        run = (
            result.smallest or run
        )  # a loop played once may stay far below the bound that it breaks
    return picture(ending, _figure, result, run) if "trace" in run else None


def _figure(result: Result, run: Mapping[str, Any]) -> Any:
    trace, rounds = run["trace"], run["rounds"]
    times = [0, *(number + 1 for number in trace["rounds"])]
    vectors = [trace[name] for name in ("moves", "vector") if name in trace]
    heights = [min(3.2, 0.7 + 0.14 * len(vector["coordinates"])) for vector in vectors]
    heights = heights or ([1.1] if trace["numbers"] else [])
    figure = new_figure(7.2, 2.3 + sum(heights))
    layout = {"height_ratios": [*heights, 1.4], "width_ratios": [40, 1]}
    grid = figure.subplots(1 + len(heights), 2, sharex="col", squeeze=False, gridspec_kw=layout)
    for _, beside in grid[len(vectors) :]:
        beside.set_visible(False)
    for vector, (axes, scale) in zip(vectors, grid, strict=False):
        _heat_map(axes, scale, vector, trace, times, rounds)
    if heights and not vectors:
        name, values = next(iter(trace["numbers"].items()))
        grid[0, 0].step(times[1:], np.array(values, float), where="post", color="#333", lw=1.2)
        grid[0, 0].set_ylabel(shortened(name, 16))
    _draw_the_sides(grid[-1, 0], result, trace, times, rounds)
    grid[0, 0].set_title(_title(result, run), size=9, loc="left", pad=14)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize=8)
    return figure


def _title(result: Result, run: Mapping[str, Any]) -> str:
    which = "tightest" if run is result.tightest else "worst"
    which = "shortest refuting" if run is result.smallest else which
    place = result.place if result.fitted else run.get("params", result.params)
    title = shortened(f"The {which} run{at_point(place)}", 90)
    if (loop := run.get("repeat_from")) is not None:
        return f"{title}\nFrom round {loop + 1} on, it repeats for ever"
    return title


def _heat_map(
    axes: Any,
    scale: Any,
    vector: Mapping[str, Any],
    trace: Mapping[str, Any],
    times: list[int],
    rounds: Sequence[Any],
) -> None:
    """Draw a vector with a row for each coordinate, those in focus first, and a column a round."""
    focus, is_a_choice = trace["focus"], trace["focus_is"] == "best choice"
    row_of = dict(zip(vector["coordinates"], np.array(vector["values"], float).T, strict=True))
    # Rows too many to name are sorted by their last values, so that similar ones are adjacent.
    is_named = len(row_of) <= MAX_NAMED_ROWS
    shown = sorted(row_of, key=lambda i: (i not in focus, i if is_named else [*-row_of[i][::-1]]))
    in_focus, values = sum(i in focus for i in shown), np.array([row_of[i] for i in shown])
    edges = np.cumsum([0, *(max(1, len(shown) / 16) if i in focus else 1 for i in shown)])
    middles = dict(zip(shown, (edges[1:] + edges[:-1]) / 2, strict=True))
    columns = [-0.5, *(t + 0.5 for t in times)]
    cells = axes.pcolormesh(
        columns, edges, values, rasterized=True, **_colours(values, "moves" in trace)
    )
    _colour_bar(cells, scale, vector["name"])
    if np.any(values == 0) and values.min() >= 0 and "moves" not in trace:
        axes.plot([], [], "s", color=_ZERO, label="0")
    named = shown if is_named else shown[:in_focus]
    names = {i: str(i) if is_a_choice else f"x{i + 1}" for i in named}
    labels = [f"{trace['focus_is']} {x}" if i in focus else x for i, x in names.items()]
    axes.set_yticks([middles[i] for i in named], labels)
    axes.set_ylim(edges[-1], 0)
    if not is_named:
        axes.set_ylabel(f"{len(shown)} of {vector['size']:,} coordinates")
    if 0 < in_focus < len(shown):
        axes.axhline(edges[in_focus], color="#c1121f", lw=1)
    _mark_the_instances(axes, middles, rounds, vector["size"])
    for y, (marker, colour, _) in _MISTAKES.items():
        if at := [t for t in times[1:] if is_a_mistake(rounds[t - 1]) and rounds[t - 1]["y"] == y]:
            above = {"transform": axes.get_xaxis_transform(), "clip_on": False}
            axes.plot(at, [1.03] * len(at), marker, color=colour, ms=4, **above)


def _colour_bar(cells: Any, scale: Any, name: str) -> None:
    from matplotlib.colors import LogNorm
    from matplotlib.ticker import LogLocator

    ticks = LogLocator(base=2, numticks=7) if isinstance(cells.norm, LogNorm) else None
    bar = scale.figure.colorbar(cells, cax=scale, ticks=ticks, format="{x:.3g}")
    bar.set_label(shortened(name, 20))
    bar.minorticks_off()


def _colours(values: Any, is_linear: bool) -> dict[str, Any]:
    """The colour scale: two hues if a value is negative, and else linear or logarithmic."""
    from matplotlib import colormaps
    from matplotlib.colors import CenteredNorm, LogNorm

    finite = values[np.isfinite(values)]
    if finite.min(initial=0) < 0:
        return {"cmap": "RdBu_r", "norm": CenteredNorm()}
    if is_linear:
        return {"cmap": "Reds", "vmin": 0}
    colours = colormaps["viridis_r"].with_extremes(bad=_ZERO)
    least, most = finite[finite > 0].min(initial=1e308), finite.max(initial=0)
    most = most or 1
    return {"cmap": colours, "norm": LogNorm(max(min(least, most / 2), most / 1e12), most)}


def _mark_the_instances(
    axes: Any, middles: Mapping[int, float], rounds: Sequence[Any], size: int
) -> None:
    xs = [played["x"] for played in rounds] if len(rounds) * len(middles) <= MAX_DOTTED else []
    if xs and all(isinstance(x, list) and len(x) == size and set(x) <= {0, 1} for x in xs):
        on = [(t, row) for t, x in enumerate(xs, start=1) for i, row in middles.items() if x[i]]
        dots: dict[str, Any] = {"color": "white", "mec": "#222", "mew": 0.4, "label": "x is 1"}
        dots["ms"] = min(4, 150 / max(len(middles), len(xs)))
        axes.plot(*np.array(on).reshape(-1, 2).T, "o", **dots)


def _draw_the_sides(
    axes: Any, result: Result, trace: Mapping[str, Any], times: list[int], rounds: Sequence[Any]
) -> None:
    """Draw the measured side and the bound after each round, and mark the mistakes."""
    from matplotlib.ticker import MaxNLocator

    worsts, bounds = np.array(trace["sides"], float).T
    axes.step(times, worsts, where="post", color="#333", lw=1.2)
    if result.bound is not None and not result.asymptotic:
        axes.step(times, bounds, "--", where="post", color="#c1121f", lw=1.2, label="bound")
    for y, (marker, colour, label) in _MISTAKES.items():
        pairs = zip(times[1:], worsts[1:], strict=True)
        at = [(t, x) for t, x in pairs if is_a_mistake(rounds[t - 1]) and rounds[t - 1]["y"] == y]
        if at:
            axes.plot(*zip(*at, strict=True), marker, color=colour, ms=4, label=label)
    axes.set(xlabel="after round", ylabel=shortened(trace["measures"], 22))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
