"""The worst case beside the bound, plotted over each parameter that a claim sweeps."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from verify.formatting import as_number, point_text, points
from verify.reports.claim_section import gravest
from verify.reports.plots import COLOURS, new_figure, picture, shortened
from verify.reports.run_plot import run_plot
from verify.results.result import Result, Section, Verdict

RUN = "worst run"
MAX_NAMED_VALUES = 30
MAX_MARKS = 300
"""The most markers in one series. A longer series has only some of its points marked."""


def _swept(results: Sequence[Result]) -> list[str]:
    """The parameters to plot over: the numeric ones that vary, or else one with few values."""
    names = results[0].params if results else ()
    values = {name: {r.params[name] for r in results} for name in names}
    varying = [name for name in values if len(values[name]) > 1]
    numeric = [name for name in varying if None not in map(as_number, values[name])]
    return numeric or [name for name in varying if len(values[name]) <= MAX_NAMED_VALUES][-1:]


def plots(section: Section, ending: str) -> Iterator[tuple[str, bytes]]:
    """A plot over each swept parameter, under its name, and then the worst run under RUN."""
    blank = section.count(Verdict.ERROR) + section.count(Verdict.SKIPPED) + section.missing
    for name in _swept(results := _measured(section)):
        yield name, picture(ending, _figure, results, name, blank)
    if (worst := gravest(section.results)) and (run := run_plot(worst, ending)):
        yield RUN, run


def files(sections: Sequence[Section], ending: str) -> Iterator[tuple[int, str, bytes]]:
    """Each plot, with its section's number and a file name that is safe and that no other has."""
    taken: set[str] = set()
    for number, section in enumerate(sections):
        for name, drawn in plots(section, ending):
            stem = re.sub(r"\W+", "-", f"{section.name[:50]}-{name[:10]}").strip("-")
            names = (f"{stem or 'plot'}{f'-{i}' if i > 1 else ''}{ending}" for i in count(1))
            taken.add((file := next(x for x in names if x.lower() not in taken)).lower())
            yield number, file, drawn


def _measured(section: Section) -> list[Result]:
    """The results to plot. A chain gives one link: a refuted one, or else the last."""
    links = [
        replace(link, params=result.fixed_params, links=result.links)
        for result in section.results
        for link in result.played_links
        if link.worst is not None
    ]
    if fitted := section.fitted:  # each point's own constant, beside the one that covers all
        own = ((link, float(link.fitted["value"])) for link in links if link.fitted)
        return [replace(x, worst=c, bound=float(fitted["value"])) for x, c in own if c > -math.inf]
    chosen = [link for link in links if link.verdict is Verdict.REFUTED] or links[-1:]
    return [link for link in links if link.relation == chosen[0].relation]


def _figure(results: Sequence[Result], name: str, blank: int) -> Any:
    """The plot over one parameter. `blank` counts the points that have no value."""
    values = list(dict.fromkeys(r.params[name] for r in results))
    numbers = [x for x in map(as_number, values) if x is not None]
    is_numeric = len(numbers) == len(values)
    x_of = dict(zip(values, numbers if is_numeric else range(len(values)), strict=True))
    series = _series(results, name)
    figure = new_figure(5.2, 2.9 + 0.17 * min(len(series), len(COLOURS)))
    axes = figure.subplots()
    axes.margins(y=0.1)
    bounds = [[(x_of[r.params[name]], r.bound) for r in rs] for rs in series.values()]
    is_shared = all(line == bounds[0] for line in bounds)
    for (label, members), colour in zip(series.items(), COLOURS, strict=False):
        members.sort(key=lambda r: x_of[r.params[name]])
        xs = [x_of[r.params[name]] for r in members]
        _draw(axes, xs, members, colour, "#555" if is_shared else colour, is_numeric)
        _draw_other_bounds(axes, xs, members, colour, is_named=colour == COLOURS[0])
        if label:
            axes.plot([], [], color=colour, linewidth=4, label=shortened(label, 44))
    _legend(axes, results)
    _scales(axes, numbers if is_numeric else None, results)
    if not is_numeric:
        labels = [shortened(str(value), 22) for value in values]
        axes.set_xticks(range(len(values)), labels, rotation=20, ha="right")
        axes.set_xlim(-0.5, len(values) - 0.5)
    left_out = f" ({len(COLOURS)} of {len(series):,} series)" if len(series) > len(COLOURS) else ""
    left_out += f"\nLeft out: {points(blank)} skipped, in error or not run" if blank else ""
    what = "worst case" if results[0].is_a_measurement else "worst case and bound"
    what = f"least {results[0].searched[0]}" if results[0].fitted else what
    axes.set(xlabel=shortened(name, 40) + left_out, ylabel=what)
    axes.set_title(shortened(results[0].relation, 60) if results[0].links else "", size=9)
    longest = max(map(len, series))
    columns = 3 if longest < 18 else 2 if longest < 34 else 1
    figure.legend(loc="outside lower center", ncols=columns, frameon=False, fontsize=8)
    return figure


def _series(results: Sequence[Result], name: str) -> dict[str, list[Result]]:
    """The results, grouped by the parameters that are not functions of this one."""

    def varies(other: str) -> bool:
        pairs = {(r.params[name], r.params[other]) for r in results}
        return len(pairs) > len(dict(pairs))

    others, series = list(filter(varies, results[0].params)), dict[str, list[Result]]()
    for result in results:
        series.setdefault(point_text({k: result.params[k] for k in others}), []).append(result)
    return series


def _kind(result: Result) -> str:
    return "estimated" if _bar(result) else "exact" if result.exact else "searched"


def _bar(result: Result) -> tuple[float, float] | None:
    """The result's error bar, if the estimated quantity is the plotted side itself."""
    bar: Mapping[str, Any] = (result.witness or {}).get("error_bar") or {}
    is_plotted = bar and math.isclose(float(bar["value"]), result.worst or 0)
    return (float(bar["low"]), float(bar["high"])) if is_plotted else None


def _marker(kind: str, colour: str) -> dict[str, Any]:
    face = colour if kind == "exact" else "white"
    shape = "D" if kind == "estimated" else "o"
    return {"marker": shape, "ls": "", "ms": 5, "mec": colour, "mfc": face}


def _draw(
    axes: Any, xs: list[float], results: list[Result], colour: str, of_bound: str, is_joined: bool
) -> None:
    worsts = [r.worst for r in results]
    bounds = [math.nan if r.bound is None else r.bound for r in results]
    is_line = is_joined and len(xs) > 1
    axes.plot(xs, bounds, "--" if is_line else "_", color=of_bound, linewidth=1.2, markersize=18)
    if is_line:
        axes.plot(xs, worsts, color=colour, linewidth=0.9)
    plotted = list(zip(xs, results, strict=True))
    marked = plotted[:: math.ceil(len(xs) / MAX_MARKS)]
    for kind in ("exact", "searched", "estimated"):
        if chosen := [(x, r.worst) for x, r in marked if _kind(r) == kind]:
            axes.plot(*zip(*chosen, strict=True), **_marker(kind, colour), zorder=3)
    if refuted := [(x, r.worst) for x, r in plotted if r.verdict is Verdict.REFUTED]:
        axes.plot(*zip(*refuted[:: math.ceil(len(refuted) / MAX_MARKS)], strict=True), **_REFUTED)
    for x, result in marked:
        if (bar := _bar(result)) and (worst := result.worst or 0) < math.inf:
            reach = [[max(0, worst - bar[0])], [bar[1] - worst if bar[1] < math.inf else worst / 5]]
            axes.errorbar(x, worst, reach, color=colour, capsize=3, lw=1, lolims=bar[1] == math.inf)
        if result.worst == math.inf:
            at_the_top = {"transform": axes.get_xaxis_transform(), "clip_on": False}
            axes.plot(x, 1, "^", color=colour, **at_the_top)
            axes.plot(x, 1, **_REFUTED, **at_the_top, visible=result.verdict is Verdict.REFUTED)


def _draw_other_bounds(
    axes: Any, xs: list[float], results: list[Result], colour: str, *, is_named: bool
) -> None:
    """Draw the other bounds on the worst case in a chain such as `opt(G) <= worst(q) <= B`."""
    for relation in (link.relation for link in results[0].links):
        links = [next(x for x in r.links if x.relation == relation) for r in results]
        pairs = zip(links, results, strict=True)
        if relation != results[0].relation and all(x.worst == r.worst for x, r in pairs):
            axes.plot(xs, [x.bound for x in links], ":_", color=colour, linewidth=1.4)
            if is_named:
                other = min(re.split("<=|>=|<|>|==", relation), key=lambda side: "worst(" in side)
                axes.plot([], [], ":", color="#555", label=shortened(other.strip(), 20))


_REFUTED: dict[str, Any] = {"marker": "o", "ls": "", "ms": 11, "mec": "#c1121f", "mfc": "none"}


def _legend(axes: Any, results: Sequence[Result]) -> None:
    if not results[0].is_a_measurement:
        axes.plot(
            [], [], "--", color="#555", label="for all points" if results[0].fitted else "bound"
        )
    for kind in sorted(set(map(_kind, results))):
        label = f"worst, {kind}" + (" (95%)" if kind == "estimated" else "")
        axes.plot([], [], **_marker(kind, "#333"), label=label)
    if any(r.worst == math.inf for r in results):
        axes.plot([], [], "^", color="#333", label="unbounded")
    if any(r.verdict is Verdict.REFUTED for r in results):
        axes.plot([], [], **_REFUTED, label="refuted")


def _scales(axes: Any, xs: list[float] | None, results: Sequence[Result]) -> None:
    ys = [y for r in results for y in (r.worst, r.bound) if y is not None and abs(y) < math.inf]
    if ys and min(ys) > 0 and max(ys) > 50 * min(ys):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    elif ys and min(ys) >= 0:
        axes.set_ylim(bottom=0)
    if xs and min(xs) > 0 and max(xs) >= 8 * min(xs) and sorted(xs)[len(xs) // 2] < max(xs) / 2.5:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    if xs and len(xs) <= 8:
        labels = ([f"{x:.{digits}g}" for x in xs] for digits in (4, 6, 9, 17))
        axes.set_xticks(xs, next((x for x in labels if len(set(x)) == len(set(xs))), None))
