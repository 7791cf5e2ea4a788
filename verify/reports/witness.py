"""A witness as a small table, with repeats folded into blocks."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.formatting import first_few, number
from verify.reports.blocks import TableBlock

MAX_ROWS = 24
MAX_BLOCK = 8
MAX_BITS = 48
MAX_NUMBERS = 8

_Cells = tuple[list[str], list[list[str]]]
"""A header and rows."""


def vector(x: Sequence[Any]) -> str:
    """A vector as text: in full if short, and else by its first nonzero coordinates."""
    if len(x) <= MAX_NUMBERS:
        return f"({', '.join(map(_cell, x))})"
    named = [f"x{i}={_cell(x_i)}" for i, x_i in enumerate(x, start=1) if x_i]
    return first_few(named, 4) or "all 0"


def _cell(value: Any) -> str:
    return "?" if value is None else number(value) if isinstance(value, float) else str(value)


def instance(x: Any) -> str:
    """An instance as text. A long bit vector lists the bits that are on, or those that are off."""
    if isinstance(x, list) and float in map(type, x):
        return vector(x)
    if not (isinstance(x, list) and x and all(bit in (0, 1) for bit in x)):
        return str(x)
    if len(x) <= MAX_BITS:
        return "".join(str(int(bit)) for bit in x)
    rare = int(2 * sum(x) <= len(x))
    listed = first_few([f"x{i}" for i, bit in enumerate(x, start=1) if bit == rare], 5)
    return f"{'on' if rare else 'off'}: {listed}" if listed else f"all {'off' if rare else 'on'}"


def run_lines(run: Mapping[str, Any], *, shortest: bool) -> Iterator[str]:
    if "target" in run and run.get("rounds") != []:
        yield f"The target is `{textwrap.shorten(run['target'], 400, placeholder=' …')}`."
    if "hyperplane" in run and run["rounds"]:
        *u, b = run["hyperplane"]
        yield f"The label is the side of {vector(u)}·x = {number(-b + 0.0)}."
    if "best_weights" in run and run["rounds"]:
        yield f"The best weights are {vector(run['best_weights'])}."
    if run.get("rounds") == []:
        yield "The empty run shows it." if shortest else "No run does worse than the empty one."
    elif (loop := run.get("repeat_from")) is not None:
        yield f"From round {loop + 1} on, the run repeats for ever:"
    elif "independent_bits" in run:
        yield f"Each bit is 1 with chance {run['independent_bits']}."
    elif "distribution" in run:
        yield "The distribution:"
    elif "dialogue" in run:
        asked = [f"{run[f'{kind}_queries']:,} {kind}" for kind in ("equivalence", "membership")]
        so_far = " so far" if "cut_off" in run else ""
        yield f"The dialogue, of {' and '.join(asked)} queries{so_far}:"
    elif "rounds" in run:
        yield "The shortest run found:" if shortest else "The worst run:"


def run_tables(run: Mapping[str, Any], most: int = MAX_ROWS) -> Iterator[TableBlock]:
    layouts = {
        "rounds": _rounds,
        "distribution": _masses,
        "queries": _queries,
        "dialogue": _dialogue,
    }
    for part, lay_out in layouts.items():
        if run.get(part):
            header, rows = lay_out(run[part])
            if len(rows) > most:
                gap = ["…", f"{len(rows) - most + 1} more rows", *[""] * (len(header) - 2)]
                rows[most // 2 : 1 - most // 2] = [gap]
            yield TableBlock(header, rows, numeric=("round", "query"))


def _masses(masses: Sequence[Mapping[str, Any]]) -> _Cells:
    header = [name for name in ("x", "mass", "y", "prediction") if name in masses[0]]
    rows = [[instance(row[name]) for name in header] for row in masses]
    if len({row[0] for row in rows}) < len(rows) and rows[0][0].startswith("("):
        rows = [[str(tuple(m["x"])), *row[1:]] for m, row in zip(masses, rows, strict=True)]
    return header, rows


def _dialogue(queries: Sequence[Mapping[str, Any]]) -> _Cells:
    def row(query: Mapping[str, Any]) -> list[str]:
        if "hypothesis" not in query:
            return ["member", instance(query["x"]), str(query["y"])]
        x = query["counterexample"]
        return ["equivalent", query["hypothesis"], "yes" if x is None else f"no: {instance(x)}"]

    rows = [[str(i), *row(query)] for i, query in enumerate(queries, start=1)]
    return ["query", "asks", "about", "answer"], rows


def _queries(queries: Sequence[Mapping[str, Any]]) -> _Cells:
    names = ["chance", "mu", "theta", "answer"]
    cells = [["too small" if q[n] is None else number(q[n], 6) for n in names] for q in queries]
    return ["query", *names], [[str(i), *row] for i, row in enumerate(cells, start=1)]


def _rounds(rounds: Sequence[Mapping[str, Any]]) -> _Cells:
    shown = list(rounds[-1].get("after", ()))
    header = ["round", "x", "prediction", "y", *shown, ""]
    rows = []
    for start, length, times in blocks(rounds):
        rows += [_row(i + 1, rounds[i], shown) for i in range(start, start + length)]
        if times > 1:
            what = "that round" if length == 1 else f"those {length} rounds"
            span = f"{start + length + 1}-{start + length * times}"
            rows.append([span, f"{what} {times - 1} more times", *[""] * (len(header) - 2)])
    return header, rows


def _row(index: int, played: Mapping[str, Any], shown: Sequence[str]) -> list[str]:
    prediction, y, values = played["prediction"], played["y"], played.get("after", {})
    after = [number(float(values[name]), 6) if name in values else "" for name in shown]
    is_label = type(y) is int and prediction is not None and "chances" not in played
    remark = "mistake" if is_label and prediction != y else ""
    return [str(index), instance(played["x"]), _cell(prediction), _cell(y), *after, remark]


def blocks(rounds: Sequence[Mapping[str, Any]]) -> Iterator[tuple[int, int, int]]:
    """Split the rounds into repeated blocks (start, length, times). `times` is never 2."""
    played = [(r["x"], r["prediction"], r["y"]) for r in rounds]
    if "after" in rounds[-1]:  # the last round's numbers are the ones that matter
        played[-1] = (None, None, None)

    def times(start: int, length: int) -> int:
        end = start + length
        while end < len(played) and played[end] == played[end - length]:
            end += 1
        count = (end - start) // length
        return count if count >= 3 else 0

    start = 0
    while start < len(played):
        length = max(range(1, MAX_BLOCK + 1), key=lambda size: size * (times(start, size) - 1))
        repeats = times(start, length) or 1
        yield start, length, repeats
        start += length * repeats
