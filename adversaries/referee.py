"""Playing a run again on a fresh learner, apart from any search. Reports show these numbers."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from adversaries.measures import Enclosure, Value
from adversaries.moves import IllegalMove, Run
from adversaries.protocols import Duel, Match
from learners.faults import LearnerFault

MAX_UNROLLED_STEPS = 2_000_000


@dataclass(frozen=True)
class Transcript:
    values: dict[str, Value]
    """At the end of the run; infinite for a count that rises on its loop."""
    witness: dict[str, Any]

    @property
    def measured(self) -> dict[str, Enclosure]:
        return {quantity: Enclosure.of(value) for quantity, value in self.values.items()}


def referee(match: Match[Any], run: Run, reads: Collection[str], passes: int = 3) -> Transcript:
    """Raises IllegalMove, or LearnerFault if another copy of the learner plays otherwise.

    Other people's learners may hide state, so they are also taken `passes` times round a loop.
    """
    positions = positions_of(match, run)
    measured = {q: match.measure(positions[-1], q) for q in reads}
    witness = match.record(run, positions, reads)
    understudies = match.understudies()
    for understudy in understudies:
        _require_same(witness, understudy.record(run, positions_of(understudy, run), reads))
    if run.repeat_from is not None:
        is_endless = match.horizon is None and 0 <= run.repeat_from < len(run.moves)
        if not (isinstance(match, Duel) and is_endless):
            raise IllegalMove("this run cannot go on for ever")
        entry = positions[run.repeat_from]
        if match.key(entry, ()) != match.key(positions[-1], ()):
            raise IllegalMove("the loop does not lead back to where it began")
        for understudy in understudies[:1]:
            _go_round(match, understudy, run, passes)
        for q in reads:
            if match.quantities[q].counts and measured[q] != match.measure(entry, q):
                measured[q] = math.inf
    return Transcript(measured, witness)


def positions_of(match: Match[Any], run: Run) -> list[Any]:
    return list(accumulate([match.start(), *run.moves], match.play))


def _go_round(match: Match[Any], understudy: Match[Any], run: Run, passes: int) -> None:
    affordable = int(MAX_UNROLLED_STEPS / understudy.cost / len(run.moves[run.repeat_from :]))
    long_run = run.unrolled(max(3, min(passes, affordable)))
    expected, played = (
        m.record(long_run, positions_of(m, long_run), ()) for m in (match, understudy)
    )
    _require_same(expected, played)


def _require_same(expected: dict[str, Any], played: dict[str, Any]) -> None:
    if played == expected:
        return
    if "rounds" not in played:
        raise LearnerFault("the learner is not deterministic: a run went otherwise", witness=played)
    pairs = zip(expected.get("rounds", ()), played.get("rounds", ()), strict=True)
    first = next((i for i, (a, b) in enumerate(pairs) if a != b), -1)
    raise LearnerFault(
        "the learner is not deterministic, or keeps state outside its object or its key: "
        "played again on a fresh learner, a run went otherwise in the last round shown",
        rounds=played.get("rounds", [])[: first + 1],
    )
