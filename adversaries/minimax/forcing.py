"""How many mistakes can be forced on any deterministic learner.

The adversary can force q mistakes if and only if, for some instance, it can force q - 1 after
either label. The search is pruned by **volume**: the number of pairs of a concept or expert and a
sequence of q labels on which it stays within its allowance. A split divides the volume between its
two sides. To force q mistakes, each of the 2^q sequences needs a concept, so the volume must be at
least 2^q.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from operator import mul
from typing import Any

from adversaries.minimax.boards import Board, GameTooLarge
from adversaries.rounds.rules import RulesState


@cache
def _volumes(q: int, levels: int) -> list[int]:
    """The volume of one concept that may still err 0 times, once, and so on."""
    return [sum(math.comb(q, i) for i in range(left + 1)) for left in range(levels)]


def volume(histogram: Sequence[int], q: int) -> int:
    total: int = sum(map(mul, histogram, _volumes(q, len(histogram))))
    return total


@dataclass(frozen=True, slots=True)
class _Disputed:
    """A position, with instances that include one for each split that has two legal labels."""

    position: RulesState
    instances: Sequence[Any] = field(compare=False)


class Forcing:
    """A solver that decides whether q mistakes can be forced, for each q from the greatest down."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.known: dict[tuple[Any, int], bool] = {}

    def value(self, position: RulesState, rounds: float) -> int:
        state = self._state(position)
        return next(q for q in self._possible(position, rounds) if self._forces(state, q))

    def enclosure(self, position: RulesState, rounds: float) -> tuple[int, int]:
        """A lower and an upper limit on the value, for use after `value` has run out of work."""
        state, least = self._state(position), 0
        most = next(q for q in self._possible(position, rounds) if self.known.get((state, q), True))
        self.board.allow_a_little_more()
        with suppress(GameTooLarge):
            while least < most and self._forces(state, least + 1):
                least += 1
            most = least
        return least, most

    def _possible(self, position: RulesState, rounds: float) -> range:
        """The values that the volume and the rounds allow, the greatest first."""
        histogram = self.board.histogram(position)
        most = next(q for q in count() if q == rounds or volume(histogram, q + 1) < 2 ** (q + 1))
        return range(most, -1, -1)

    def _forces(self, state: Any, q: int) -> bool:
        if q and (state, q) not in self.known:
            splits = self._splits(state, q)
            self.known[state, q] = any(all(self._forces(x, q - 1) for x in pair) for pair in splits)
        return not q or self.known[state, q]

    def _state(self, position: RulesState) -> Any:
        return _Disputed(position, list(self.board.instances(position)))

    def _splits(self, state: Any, q: int) -> Iterable[Iterable[Any]]:
        """The splits whose sides both have enough volume for q - 1, the most balanced first."""
        # An instance with one legal label, or with another's split, is useless later on too.
        distinct = {}
        for x in state.instances:
            if len(split := self.board.split(state.position, x)) == 2:
                distinct[frozenset(split.values())] = x, split.values()
        instances, ranked = [x for x, _ in distinct.values()], []
        for _, sides in distinct.values():
            smaller = min(volume(self.board.histogram(side), q - 1) for side in sides)
            if smaller >= 2 ** (q - 1):
                ranked.append((smaller, [_Disputed(side, instances) for side in sides]))
        return [sides for _, sides in sorted(ranked, key=lambda pair: -pair[0])]


class ForcingOnExperts(Forcing):
    """`Forcing` on histograms in place of positions, which can handle millions of experts."""

    def _state(self, position: RulesState) -> tuple[int, ...]:
        return tuple(self.board.histogram(position))

    def _splits(self, histogram: tuple[int, ...], q: int) -> Iterator[list[tuple[int, ...]]]:
        # An expert with `left` errors left moves this much volume to the side that it votes for.
        weights = [math.comb(q - 1, left) for left in range(len(histogram))]
        slack = volume(histogram, q) - 2**q
        if slack < 0:
            return
        for votes in self._votes(histogram, weights, slack, len(histogram) - 1, 0):
            against = [size - k for size, k in zip(histogram, votes, strict=True)]
            self.board.charge(2 * len(histogram))
            sides = _after(votes, against), _after(against, votes)
            yield sorted(sides, key=lambda x: volume(x, q - 1))

    def _votes(
        self, histogram: Sequence[int], weights: Sequence[int], slack: int, level: int, gap: int
    ) -> Iterator[tuple[int, ...]]:
        """Each choice of how many experts vote 1, at each level of the histogram up to this one.

        The gap is the difference between the volumes of the two sides so far. It must end within
        the slack. The most balanced choices come first.
        """
        if level < 0:
            yield ()
            return
        size, weight = histogram[level], weights[level]
        reach = slack + sum(map(mul, histogram[:level], weights))
        even = min(size, max(0, (size * weight - gap) // (2 * weight))) if weight else size // 2
        for down, up in zip(count(even, -1), count(even + 1)):
            self.board.charge(8 + level / 2)
            gaps = {k: gap + (2 * k - size) * weight for k in (down, up) if 0 <= k <= size}
            fitting = [k for k in gaps if abs(gaps[k]) <= reach]
            if not fitting:
                return
            for k in sorted(fitting, key=lambda k: abs(gaps[k])):
                below = self._votes(histogram, weights, slack, level - 1, gaps[k])
                yield from ((*votes, k) for votes in below)


def _after(right: Sequence[int], wrong: Sequence[int]) -> tuple[int, ...]:
    """The next histogram, from those of the experts that were right and that were wrong."""
    return tuple([kept + erring for kept, erring in zip(right, [*wrong[1:], 0], strict=True)])
