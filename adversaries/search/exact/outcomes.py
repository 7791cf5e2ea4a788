"""A ballot as tables of integers, for the compiled search.

A **kind** is the number of a cell; coordinates of one kind are interchangeable. An **outcome** is a
label together with a prediction. For each outcome, a coordinate has two **options**, one for each
value of its bit. The options' **support** must add up to enough to cause the prediction, and their
**marks** to a total at which the label is legal.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from adversaries.core.capabilities import Ballot
from adversaries.search.exact.kernel import MAY_HELP, NEVER_HELPS, NEVER_HURTS

MAX_KINDS = 300
UNLISTED = -1
"""The kind of every cell that the tables have no room for."""

_ROUNDS = list(product((0, 1), (0, 1), (False, True)))  # bit, label, whether the learner erred


class Option(NamedTuple):
    """What one of its two bits does for a coordinate."""

    support: int
    """Its vote, signed so that more helps towards the outcome's prediction."""
    mark: int
    """1 if it counts towards the label."""
    after: int
    """Its next kind."""
    bit: int


@dataclass(frozen=True)
class RoundOutcome:
    """A label and a prediction, and what a round needs in order to have them."""

    label: int
    gain: int
    needed: int
    """The least total support that brings about the prediction."""
    legal: list[bool]
    """Whether the label is legal, by the total of marks."""
    options: list[list[Option]]
    """For each kind, first its option with more support, and then the one it may switch to."""

    def covers(self, other: RoundOutcome) -> bool:
        """Whether it reaches each successor that the other does, for at least the same gain."""
        return (
            self.gain >= other.gain
            and self.needed <= other.needed
            and self.legal == other.legal
            and self._effects() == other._effects()
        )

    def _effects(self) -> list[tuple[int, int, int]]:
        return [(each.support, each.mark, each.after) for pair in self.options for each in pair]


class _Cell(NamedTuple):
    votes: list[Fraction]
    after: dict[tuple[int, int, bool], Hashable]


def tabulated(ballot: Ballot) -> tuple[list[int], list[RoundOutcome]] | None:
    """Each coordinate's first kind, and the outcomes; None if the first cells do not all fit."""
    cells, scale = _reachable(ballot)
    if not all(cell in cells for cell in ballot.cells):
        return None
    kinds = {cell: kind for kind, cell in enumerate(_in_deciding_order(ballot, cells))}
    fires_from = int(ballot.threshold * scale) + 1 - ballot.tie

    def outcome(y: int, erred: bool) -> RoundOutcome:
        sign = 1 if y != erred else -1

        def option(cell: Hashable, bit: int) -> Option:
            votes, after = cells[cell]
            return Option(
                support=sign * int(votes[bit] * scale),
                mark=ballot.counts_towards_label(cell, bit, y),
                after=kinds.get(after[bit, y, erred], UNLISTED),
                bit=bit,
            )

        return RoundOutcome(
            label=y,
            gain=ballot.gain(y, erred),
            needed=fires_from if sign > 0 else 1 - fires_from,
            legal=[ballot.is_legal(y, total) for total in range(len(ballot.cells) + 1)],
            options=[sorted((option(cell, 0), option(cell, 1)), reverse=True) for cell in kinds],
        )

    only_mistakes = all(
        ballot.can_skip(cell, bit, y) for cell in kinds for bit in (0, 1) for y in (0, 1)
    )
    outcomes: list[RoundOutcome] = []
    for y, erred in product((0, 1), (True,) if only_mistakes else (True, False)):
        new = outcome(y, erred)
        if not any(old.covers(new) for old in outcomes):
            outcomes = [*(old for old in outcomes if not new.covers(old)), new]
    return [kinds[cell] for cell in ballot.cells], outcomes


def switching(outcomes: Sequence[RoundOutcome], outcome: RoundOutcome, kind: int) -> int:
    """Whether a switch to this kind's second option NEVER_HELPS, MAY_HELP or NEVER_HURTS."""
    first, second = outcome.options[kind]
    if first.mark != second.mark:
        return MAY_HELP
    if first.after == second.after or _can_imitate(outcomes, first.after, second.after):
        return NEVER_HELPS
    return NEVER_HURTS if _can_imitate(outcomes, second.after, first.after) else MAY_HELP


def _can_imitate(outcomes: Sequence[RoundOutcome], kind: int, frozen: int) -> bool:
    """Whether `frozen` never changes, and `kind` can do all that it does without changing either.

    Then every run that is open with a `frozen` coordinate is open with this kind in its place.
    """
    return UNLISTED not in (kind, frozen) and all(
        model.after == frozen
        and any(
            own.after == kind and own.mark == model.mark and own.support >= model.support
            for own in outcome.options[kind]
        )
        for outcome in outcomes
        for model in outcome.options[frozen]
    )


def _reachable(ballot: Ballot) -> tuple[dict[Hashable, _Cell], int]:
    """The cells a coordinate can reach while votes fit into 64 bits, and the votes' denominator."""
    cells: dict[Hashable, _Cell] = {}
    waiting: list[Hashable] = list(dict.fromkeys(ballot.cells))
    scale, largest = ballot.threshold.denominator, abs(ballot.threshold)
    for cell in waiting:
        if len(cells) == MAX_KINDS or cell in cells:
            continue
        votes = [ballot.vote(cell, bit) for bit in (0, 1)]
        wider = math.lcm(scale, *(vote.denominator for vote in votes))
        larger = max(largest, *map(abs, votes))
        if wider * larger * len(ballot.cells) < 2**62:
            after = {played: ballot.after(cell, *played) for played in _ROUNDS}
            cells[cell] = _Cell(votes, after)
            scale, largest = wider, larger
            waiting += dict.fromkeys(after.values())
    return cells, scale


def _in_deciding_order(ballot: Ballot, cells: dict[Hashable, _Cell]) -> list[Hashable]:
    """The cells that affect the label first, then by weight. This keeps lists of moves short."""

    def priority(cell: Hashable) -> tuple[bool, Fraction]:
        mark, (off, on) = ballot.counts_towards_label, cells[cell].votes
        return any(mark(cell, 0, y) != mark(cell, 1, y) for y in (0, 1)), abs(on - off)

    return sorted(cells, key=priority, reverse=True)
