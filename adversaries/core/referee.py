"""Playing a run again on a fresh learner, apart from any search. Reports show these numbers."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

from adversaries.core.budget import part_way
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import IllegalMove, Run
from adversaries.core.quantities import Enclosure, Value
from learners.protocols import Branching
from learners.safety.faults import LearnerFault, Misled
from learners.safety.originals import hold_to_originals

REPLAYS = 8
"""How many more fresh learners must repeat a run of users' code."""
REPLAY_STEPS = 60_000
"""A long run is repeated only as often as this budget and the time allow, but at least once."""
UNROLLED_STEPS = 20_000, 2_000_000
"""The least and the most work spent on going round a loop."""
SPARE_TIME = 1 / 4
"""The share of the time left that goes to replays beyond those that a verdict needs."""


@dataclass(frozen=True)
class Transcript:
    values: dict[str, Value]
    """Each quantity at the end of the run; infinite for a count that rises on the run's loop."""
    witness: dict[str, Any]
    cut_to: Run | None = None
    """The finite run that was played in place of a loop, if time ran out while repeating it."""

    @property
    def measured(self) -> dict[str, Enclosure]:
        return {quantity: Enclosure.of(value) for quantity, value in self.values.items()}


def referee(
    match: Match[Any],
    run: Run,
    reads: Collection[str],
    passes: int = 3,
    deadline: float = math.inf,
) -> Transcript:
    """Play the run on learners that are never copied. A loop is played up to `passes` times.

    Raises IllegalMove; or LearnerFault, if two fresh learners play it differently.
    """
    plain = match.branched(Branching.PLAIN)
    match = plain if run.repeat_from is None else match.branched(Branching.REPLAYED)
    positions = positions_of(match, run)
    measured = {q: match.measure(positions[-1], q) for q in reads}
    witness = match.record(run, positions, reads)
    if match.is_foreign and match.repeats_exactly:
        steps = len(run.moves) * match.cost().play if isinstance(match, SequentialMatch) else 0
        soon = part_way(deadline, SPARE_TIME)
        for _ in range(min(REPLAYS, 1 + int(REPLAY_STEPS / (1 + steps)))):
            _require_same(witness, witness_of(plain, run, reads))
            if time.monotonic() > soon:
                break
        hold_to_originals(partial(_played_by_one_learner, plain, run, reads))
    if run.repeat_from is not None:
        is_endless = match.horizon is None and 0 <= run.repeat_from < len(run.moves)
        if not (isinstance(match, SequentialMatch) and is_endless):
            raise IllegalMove("this run cannot go on for ever")
        entry = positions[run.repeat_from]
        if match.key(entry, ()) != match.key(positions[-1], ()):
            raise IllegalMove("the loop does not lead back to where it began")
        if match.is_foreign and (
            cut := _gone_round(match.branched(Branching.PLAIN), run, reads, passes, deadline)
        ):
            return cut
        for q in reads:
            if match.quantities[q].counts and measured[q] != match.measure(entry, q):
                measured[q] = math.inf
    return Transcript(measured, witness)


def positions_of(match: Match[Any], run: Run) -> list[Any]:
    """The start, and the position after each move. Raises IllegalMove."""
    positions = [match.start()]
    for move in run.moves:
        positions.append(match.play(positions[-1], move))
        if match.is_unlisted(positions[-2], move):
            raise IllegalMove(f"the rules' `after` takes {move}, but their `moves` leave it out")
    return positions


def witness_of(match: Match[Any], run: Run, reads: Collection[str]) -> dict[str, Any]:
    return match.record(run, positions_of(match, run), reads)


def _played_by_one_learner(match: Match[Any], run: Run, reads: Collection[str]) -> object:
    """The run's rounds and final quantities. Earlier quantities would need a second learner."""
    positions = positions_of(match, run)
    return [match.measure(positions[-1], q) for q in reads], match.record(run, positions, ())


def _gone_round(
    match: SequentialMatch[Any], run: Run, reads: Collection[str], passes: int, deadline: float
) -> Transcript | None:
    """Repeat the loop on a fresh learner, and raise Misled if its rounds do not repeat too.

    Returns None, or the finite run that was played if time ran out before `passes` passes.
    """
    loop, soon = run.moves[run.repeat_from :], part_way(deadline, SPARE_TIME)
    fewest, most = (int(steps / match.cost().play / len(loop)) for steps in UNROLLED_STEPS)
    positions, done, passes = positions_of(match, run), 1, min(passes, most)
    for goal, until in ((3, math.inf), (passes, deadline), (fewest, soon)):
        while done < goal and time.monotonic() < until:
            positions += accumulate([positions.pop(), *loop], match.play)
            done += 1
    played = run.unrolled(done)
    rounds = match.record(played, positions, ())["rounds"][-done * len(loop) :]
    rounds = [{**one, "after": None} for one in rounds]  # totals such as the loss go on rising
    if rounds[len(loop) :] != rounds[: -len(loop)]:
        raise Misled("the learner left a loop that its states seemed to go round")
    if done >= passes:
        return None
    measured = {q: match.measure(positions[-1], q) for q in reads}
    return Transcript(measured, match.record(played, positions, reads), played)


def _require_same(expected: dict[str, Any], played: dict[str, Any]) -> None:
    if played == expected:
        return
    if "rounds" not in played:
        raise LearnerFault(
            "the learner is not deterministic: a run went differently", witness=played
        )
    pairs = zip(expected.get("rounds", ()), played.get("rounds", ()), strict=True)
    first = next((i for i, (a, b) in enumerate(pairs) if a != b), -1)
    raise LearnerFault(
        "the learner is not deterministic, or keeps state outside its object: "
        "played again on a fresh learner, a run went differently in the last round shown",
        rounds=played.get("rounds", [])[: first + 1],
    )
