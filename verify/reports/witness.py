"""A witness as a small table, with repeats folded into blocks."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from adversaries.core.repeats import Repeat, repeats
from verify.formatting import first_few, number, variables_of
from verify.reports.blocks import TableBlock

MAX_ROWS = 24
MAX_BITS = 32
MAX_NUMBERS = 8
MAX_WEIGHTS = 4
WORST, SHORTEST = "The worst run:", "The shortest run found:"

_Cells = tuple[list[str], list[list[str]]]
"""A header and rows."""


def vector(x: Sequence[Any], most: int = MAX_NUMBERS) -> str:
    """A vector as text: in full if short, and else by its first nonzero coordinates."""
    if len(x) <= most:
        return f"({', '.join(map(_cell, x))})"
    named = [f"x{i}={_cell(x_i)}" for i, x_i in enumerate(x, start=1) if x_i]
    return first_few(named, 4) or "all 0"


def _cell(value: Any) -> str:
    return "?" if value is None else number(value) if isinstance(value, float) else str(value)


def instance(x: Any, focus: Sequence[int] = ()) -> str:
    """An instance as text. A long bit vector shows the bits in `focus`, and its minority bits."""
    if isinstance(x, list) and float in map(type, x):
        return vector(x)
    if not (isinstance(x, list) and x and all(bit in (0, 1) for bit in x)):
        return str(x)
    if len(x) <= MAX_BITS:
        return "".join(str(int(bit)) for bit in x)
    focus = [i for i in focus if i < len(x)][:MAX_NUMBERS]
    others = {i + 1: bit for i, bit in enumerate(x) if i not in focus}
    rare = int(2 * sum(others.values()) <= len(others))
    listed = [f"x{i}" for i, bit in others.items() if bit == rare]
    state, opposite = ("on", "off") if rare else ("off", "on")
    if not focus:
        return f"{state}: {first_few(listed, 5)}" if listed else f"all {opposite}"
    rest = f"{len(listed)} others {state}" if listed[2:] else f"{' '.join(listed)} {state}"
    return (
        f"{' '.join(f'x{i + 1}={x[i]}' for i in focus)}, {rest if listed else f'others {opposite}'}"
    )


def run_lines(run: Mapping[str, Any], title: str = WORST) -> Iterator[str]:
    """The sentences that introduce a run's table, such as what the target is."""
    if "best_error" in run:
        yield f"The best concept is `{run['target'][:400]}`, with the error {run['best_error']}."
    elif "target" in run and run.get("rounds") != []:
        yield f"The target is `{textwrap.shorten(run['target'], 400, placeholder=' …')}`."
    if "hyperplane" in run and run["rounds"]:
        *u, b = run["hyperplane"]
        said = "The hinge loss is measured from" if "hinge" in run else "The label is the side of"
        yield f"{said} {vector(u)}·x = {number(-b + 0.0)}."
    if "best_weights" in run and run["rounds"]:
        yield f"The best weights are {vector(run['best_weights'])}."
    if (best := run.get("best_action")) is not None:
        named = (
            f"point is {vector(best)}"
            if isinstance(best, list)
            else f"choice is {best}, counting from 0"
        )
        yield f"In hindsight, the best {named}."
    if run.get("rounds") == []:
        yield (
            "The empty run shows it."
            if title == SHORTEST
            else "No run does worse than the empty one."
        )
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
        yield title


def run_tables(run: Mapping[str, Any], most: int = MAX_ROWS) -> Iterator[TableBlock]:
    layouts: dict[str, Callable[[Any], _Cells]] = {
        "rounds": lambda rounds: (_actions if _has_no_instances(run) else _rounds)(rounds, run),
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
    look_alike = len({row[0] for row in rows}) < len({str(m["x"]) for m in masses})
    if look_alike and rows[0][0].startswith("("):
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


def _rounds(rounds: Sequence[Mapping[str, Any]], run: Mapping[str, Any]) -> _Cells:
    trace = run.get("trace", {})
    focus = trace.get("focus") or variables_of(run.get("target", ""))
    shown = list(rounds[-1].get("after", ()))
    grounds = _traced(trace, trace.get("grounds", {}))
    known = _traced(trace, {k: x for k, x in trace.get("numbers", {}).items() if k not in shown})
    known |= _weights(trace) if "vector" in trace else {}

    def after(i: int) -> list[str]:
        return [*_values(rounds[i], shown), *(column.get(i, "") for column in known.values())]

    def row(i: int) -> list[str]:
        played, why = rounds[i], (column.get(i, "") for column in grounds.values())
        cells = instance(played["x"], focus), *why, _cell(played["prediction"]), _cell(played["y"])
        return [str(i + 1), *cells, *after(i), "mistake" if is_a_mistake(played) else ""]

    rows = _folded(rounds, row, lambda i: [*[""] * (len(grounds) + 2), *after(i), ""])
    return ["round", "x", *grounds, "prediction", "y", *shown, *known, ""], rows


def _has_no_instances(run: Mapping[str, Any]) -> bool:
    return "words" in run or all(played["x"] is None for played in run["rounds"])


def _actions(rounds: Sequence[Mapping[str, Any]], run: Mapping[str, Any]) -> _Cells:
    """The table for a game of regret. After a crash, `y` is the feedback and not the move."""
    (action, move), trace = run.get("words", ("action", "feedback")), run.get("trace", {})
    shown = list(rounds[-1].get("after", ()))
    known = _traced(trace, {k: x for k, x in trace.get("numbers", {}).items() if k not in shown})

    def ending(i: int) -> list[str]:
        numbers = [column.get(i, "") for column in known.values()]
        return [value_text(rounds[i]["prediction"]), *_values(rounds[i], shown), *numbers]

    rows = _folded(rounds, lambda i: [str(i + 1), value_text(rounds[i]["y"]), *ending(i)], ending)
    return ["round", move, action, *shown, *known], rows


def value_text(value: Any) -> str:
    """An action, a move or a feedback as text."""
    is_a_vector = isinstance(value, list) and {int, float}.issuperset(map(type, value))
    return vector(value) if is_a_vector else _cell(value)[:80]


def _folded(
    rounds: Sequence[Mapping[str, Any]],
    row: Callable[[int], list[str]],
    ending: Callable[[int], list[str]],
) -> list[list[str]]:
    """A row for each round, but one row for all the repeats of a block.

    `ending` gives the cells of that row which follow its label, from the last repeated round.
    """
    rows: list[list[str]] = []
    for start, length, times in _repeated_blocks(rounds):
        rows += map(row, range(start, start + length))
        if times > 1:
            what = "that round" if length == 1 else f"those {length} rounds"
            end = start + length * times
            folded = [f"{start + length + 1}-{end}", f"{what} {times - 1:,} more times"]
            rows.append([*folded, *ending(end - 1)])
    return rows


def _traced(trace: Mapping[str, Any], columns: Mapping[str, Any]) -> dict[str, dict[int, str]]:
    """Each column's text in the rounds that the trace recorded."""
    return {
        name: {
            i: number(float(x))
            for i, x in zip(trace["rounds"], values, strict=True)
            if x is not None
        }
        for name, values in columns.items()
    }


def _weights(trace: Mapping[str, Any]) -> dict[str, dict[int, str]]:
    """A column for the learner's vector: all of a short one, and else the coordinates in focus."""
    held = trace["vector"]
    name, kept = held["name"], held["coordinates"]
    if held["size"] > MAX_NUMBERS:
        kept = [i for i in trace["focus"] if i in kept][:MAX_WEIGHTS]
        name += f"[{', '.join(str(i + 1) for i in kept)}]"
    places = list(map(held["coordinates"].index, kept))
    texts = (" ".join(number(float(row[i]), 3) for i in places) for row in held["values"][1:])
    return {name: dict(zip(trace["rounds"], texts, strict=True))} if kept else {}


def _values(played: Mapping[str, Any], shown: Sequence[str]) -> list[str]:
    values = played.get("after", {})
    return [number(float(values[name]), 6) if name in values else "" for name in shown]


def is_a_mistake(played: Mapping[str, Any]) -> bool:
    prediction, y = played["prediction"], played["y"]
    is_a_label = type(y) is int and "chances" not in played and played["x"] is not None
    return is_a_label and prediction not in (None, y)


def _repeated_blocks(rounds: Sequence[Mapping[str, Any]]) -> Iterator[Repeat]:
    """The repeated blocks of rounds. A prediction that is a number may change within one."""
    played: list[object] = [(repr((r["x"], r["y"])), is_a_mistake(r)) for r in rounds]
    if "after" in rounds[-1]:  # the last round's numbers are the ones that matter
        played[-1] = None
    return repeats(played)
