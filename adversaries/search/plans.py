"""A run described by a few phases, each of which repeats a block of moves."""

from itertools import accumulate, cycle, islice, pairwise
from random import Random
from typing import NamedTuple

from adversaries.core.moves import Move


class Phase(NamedTuple):
    block: tuple[Move, ...]
    rounds: int


Phases = list[Phase]


def rounds_of(plan: Phases) -> list[Move]:
    return [move for block, rounds in plan for move in islice(cycle(block), rounds)]


def length_of(plan: Phases) -> int:
    return sum(phase.rounds for phase in plan)


def stretched(plan: Phases, length: int, rng: Random) -> Phases:
    """The plan at a greater length. All phases grow alike, and the longest takes up the rest."""
    growth = (length / length_of(plan)) ** rng.choice((0, 0.5, 0.5, 1))
    longest = max(range(len(plan)), key=lambda at: plan[at].rounds)
    plan = [Phase(block, _whole_blocks(rounds * growth, block)) for block, rounds in plan]
    return _filled(plan, longest, length)


def resized(plan: Phases, at: int, rng: Random) -> Phases:
    """The plan with some rounds, or all, moved between this phase and another."""
    (block, rounds), other = plan[at], rng.choice([i for i in range(len(plan)) if i != at])
    change = rng.choice((-1, 1)) * (min(rounds, plan[other].rounds) + 1) ** rng.random()
    change = _whole_blocks(change, max(block, plan[other].block, key=len))
    changed = Phase(block, 0 if rng.random() < 0.1 else max(0, rounds + change))
    return _filled([*plan[:at], changed, *plan[at + 1 :]], other, length_of(plan))


def with_a_stretch(plan: Phases, at: int, kept: int, new: Phase) -> Phases:
    """The plan with `new` in place of some rounds of phase `at`, after `kept` of its rounds."""
    block, rounds = plan[at]
    parts = Phase(block, kept), new, Phase(block, rounds - kept - new.rounds)
    return tidied([*plan[:at], *parts, *plan[at + 1 :]])


def _whole_blocks(rounds: float, block: tuple[Move, ...]) -> int:
    return round(rounds / len(block)) * len(block) or round(rounds)


def _filled(plan: Phases, at: int, length: int) -> Phases:
    """The plan at exactly this length, with the difference made up in one phase if it can be."""
    plan[at] = Phase(plan[at].block, max(0, plan[at].rounds + length - length_of(plan)))
    ends = [min(end, length) for end in accumulate((phase.rounds for phase in plan), initial=0)]
    spans = zip(plan, pairwise(ends), strict=True)
    return tidied([Phase(phase.block, end - start) for phase, (start, end) in spans])


def tidied(plan: Phases) -> Phases:
    return [phase for phase in plan if phase.rounds]
