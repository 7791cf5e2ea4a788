"""A run's trace, for reports: the learner's state and the claim's two sides after each round."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from adversaries.core.moves import Round, Run
from adversaries.core.quantities import Enclosure, as_float
from adversaries.draws.match import ObliviousMatch
from adversaries.rounds.match import RoundMatch
from bounds.exact.reals import to_float
from bounds.formulas.relations import Link
from learners.protocols import Branching
from learners.safety.faults import LearnerFault
from verify.claims.problem import Problem
from verify.formatting import variables_of
from verify.judging.plainer_bits import with_plainer_bits
from verify.judging.relation_status import sides
from verify.results.result import Result, to_data

FIRST, LAST, BETWEEN = 100, 30, 120
"""A long run's trace has its first rounds, its last, and this many spread over the whole."""
MAX_COORDINATES, MAX_FOCUS, MAX_NUMBERS = 64, 8, 4


class Moment(NamedTuple):
    """One round: the numbers behind the prediction, then the position and the learner's state."""

    grounds: Mapping[str, Any]
    position: Any
    knowledge: Mapping[str, Any]


def moment(match: RoundMatch[Any], before: Any, move: Round) -> Moment:
    grounds = match.learner.grounds(before.state, move.x)
    after = match.play(before, move)
    return Moment(grounds, after, knowledge_at(match, after))


def after_the_opening(match: RoundMatch[Any], run: Run) -> Any:
    """The position before the run's first round."""
    return reduce(match.play, run.moves[: match.openings], match.start())


def knowledge_at(match: RoundMatch[Any], position: Any) -> dict[str, Any]:
    """The numbers in the learner's state. A name that the game also uses becomes `self.name`."""
    taken = {name for name, kind in match.quantities.items() if not kind.is_the_learners}
    taken |= {"round", "x", "prediction", "y"}
    known = match.learner.knowledge(position.state)
    return {f"self.{name}" if name in taken else name: x for name, x in known.items()}


def traced(result: Result, problem: Problem, deadline: float) -> Result:
    """The result with simpler instances and a `trace` in each of its runs that has rounds."""
    link = problem.link(result.relation)
    runs: dict[str, Any] = {
        name: getattr(result, name) for name in ("witness", "smallest", "tightest")
    }
    match = link and any(run and run.get("rounds") for run in runs.values()) and problem.seated()
    if not (link and isinstance(match, RoundMatch | ObliviousMatch)):
        return result
    for name, run in runs.items():
        if run and run.get("rounds") and time.monotonic() <= deadline:
            shown = match if isinstance(match, RoundMatch) else match.on_average(run)
            runs[name] = _Tracer(shown, link, problem, deadline).with_its_trace(run)
    own = {"witness": runs["witness"]}
    links = (replace(x, **own) if x.witness == result.witness else x for x in result.links)
    return replace(result, **runs, links=tuple(links))


class _Tracer:
    def __init__(
        self, match: RoundMatch[Any], link: Link, problem: Problem, deadline: float
    ) -> None:
        self.seated, self.match = match, match.branched(Branching.PLAIN)
        self.link, self.deadline = link, deadline
        self.quantities = {name: problem.scope.quantity_of(name) for name in link.names}
        side = link.left if link.left.names else link.right
        self.measures = self.quantities[side.value] if side.kind == "name" else side.text

    def with_its_trace(self, run: Mapping[str, Any]) -> Mapping[str, Any]:
        """The run with its trace, unless inspecting the learner fails or changes its play."""
        run = with_plainer_bits(
            run, self.seated, sorted({*self.quantities.values()}), self.deadline
        )
        with suppress(LearnerFault, ValueError, ArithmeticError):
            if trace := self._trace(run):
                return {**run, "trace": to_data(trace)}
        return run

    def _trace(self, run: Mapping[str, Any]) -> dict[str, Any] | None:
        rounds, moments, both_sides = run["rounds"], {}, []
        for number, now in self._moments(self.match.restore(run), _recorded_rounds(len(rounds))):
            said = number >= 0 and rounds[number]["prediction"]
            is_a_label = number >= 0 and self.match.counts_mistakes
            if time.monotonic() > self.deadline or (is_a_label and said != now.position.prediction):
                return None
            moments[number] = now
            both_sides.append(self._sides(now.position))
        start = moments.pop(-1).knowledge
        known = [{**now.grounds, **now.knowledge} for now in moments.values()]
        changing = [k for k in known[-1] if any(x.get(k) != start.get(k) for x in known)]
        numbers = [k for k in changing if not any(isinstance(x.get(k), list) for x in known)]
        width = len(x) if isinstance(x := rounds[0]["x"], list) else 0
        trace = {
            "rounds": list(moments),
            "grounds": _columns(known, [k for k in numbers if k not in start]),
            "numbers": _columns(known, [k for k in numbers if k in start][:MAX_NUMBERS]),
            "sides": both_sides,
            "measures": self.measures,
            "focus": (focus := self._focus(run, width)),
            "focus_is": "best" if self.match.rules.advises else "target",
        }
        vectors = [k for k in changing if k not in numbers]
        if name := min(vectors, key=lambda k: _length(known[-1][k]) != width, default=None):
            trace["vector"] = _vector(name, [x.get(name) for x in (start, *known)], focus)
        return trace | (_actions_and_moves(run, list(moments)) if "words" in run else {})

    def _moments(self, run: Run, recorded: set[int]) -> Iterator[tuple[int, Moment]]:
        """The start as round -1, and then each of the recorded rounds."""
        match, position = self.match, after_the_opening(self.match, run)
        yield -1, Moment({}, position, knowledge_at(match, position))
        for number, move in enumerate(run.moves[match.openings :]):
            if number in recorded:
                yield number, (now := moment(match, position, move))
            position = now.position if number in recorded else match.pass_through(position, move)

    def _sides(self, position: Any) -> list[float]:
        measured = {
            x: Enclosure.of(self.match.measure(position, q)) for x, q in self.quantities.items()
        }
        return [_six_digits(to_float(side)) for side in sides(self.link, measured)]

    def _focus(self, run: Mapping[str, Any], width: int) -> list[int]:
        """The coordinates to highlight: those that the target reads, or that of the best expert."""
        if not self.match.rules.advises:
            return [i for i in variables_of(run.get("target", "")) if i < width][:MAX_FOCUS]
        losses, power = [0.0] * width, self.match.rules.power
        for played in run["rounds"]:
            errors = (abs(x - played["y"]) ** power for x in played["x"])
            losses = [total + error for total, error in zip(losses, errors, strict=True)]
        return [losses.index(min(losses))]


def _actions_and_moves(run: Mapping[str, Any], recorded: Sequence[int]) -> dict[str, Any]:
    """The trace's vectors in a game of regret: the learner's actions and the adversary's moves."""
    focus = [best] if isinstance(best := run.get("best_action"), int) else []
    found: dict[str, Any] = {"focus": focus, "focus_is": "best choice" if focus else "target"}
    for key, field, word in zip(
        ("vector", "moves"), ("prediction", "y"), run["words"], strict=True
    ):
        vectors = [run["rounds"][i][field] for i in (0, *recorded)]
        if all(_length(x) and {int, float}.issuperset(map(type, x)) for x in vectors):
            found[key] = _vector(word, vectors, focus)
    return found


def _recorded_rounds(length: int) -> set[int]:
    between = range(0, length, math.ceil(length / BETWEEN))
    return {*range(FIRST), *between, *range(length - LAST, length)}


def _columns(known: Sequence[Mapping[str, Any]], names: Sequence[str]) -> dict[str, list[Any]]:
    return {k: [_six_digits(as_float(x[k])) if k in x else None for x in known] for k in names}


def _length(vector: object) -> int:
    return len(vector) if isinstance(vector, list) else 0


def _vector(name: str, history: Sequence[Any], focus: Sequence[int]) -> dict[str, Any]:
    """A vector's history, cut down to the coordinates in focus and an even sample of the others."""
    size = max(map(_length, history))
    rows = [[*x, *[0] * (size - len(x))] if _length(x) else [0] * size for x in history]
    others = range(0, size, math.ceil(size / MAX_COORDINATES))
    kept = sorted({*others, *(i for i in focus if i < size)})
    values = [[_six_digits(row[i]) for i in kept] for row in rows]
    return {"name": name, "size": size, "coordinates": kept, "values": values}


def _six_digits(x: float) -> float:
    """The number to six digits, which keeps the report small."""
    rounded = float(f"{x:.6g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e9 else rounded
