"""How many mistakes can be forced on any deterministic learner.

The adversary forces q more just when some split leaves q - 1 to force after either label. The
**volume** of a position is the number of pairs of a concept or expert and a sequence of q labels on
which it stays legal. A split divides the volume between its two sides, and each of the 2^q
sequences needs a concept. So q cannot be forced from a volume below 2^q.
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


def volume(lives: Sequence[int], q: int) -> int:
    total: int = sum(map(mul, lives, _volumes(q, len(lives))))
    return total


@dataclass(frozen=True, slots=True)
class _Disputed:
    """A position, and enough instances to give all its splits that have two legal labels."""

    position: RulesState
    instances: Sequence[Any] = field(compare=False)


class Forcing:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.known: dict[tuple[Any, int], bool] = {}

    def value(self, position: RulesState, rounds: float) -> int:
        state = self._state(position)
        return next(q for q in self._possible(position, rounds) if self._forces(state, q))

    def enclosure(self, position: RulesState, rounds: float) -> tuple[int, int]:
        """The least and the most that the value can be, once `value` has spent its work."""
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
        lives = self.board.lives(position)
        most = next(q for q in count() if q == rounds or volume(lives, q + 1) < 2 ** (q + 1))
        return range(most, -1, -1)

    def _forces(self, state: Any, q: int) -> bool:
        if q and (state, q) not in self.known:
            splits = self._splits(state, q)
            self.known[state, q] = any(all(self._forces(x, q - 1) for x in pair) for pair in splits)
        return not q or self.known[state, q]

    def _state(self, position: RulesState) -> Any:
        return _Disputed(position, list(self.board.instances(position)))

    def _splits(self, state: Any, q: int) -> Iterable[Iterable[Any]]:
        """The splits whose sides both have the volume for q - 1, the evenest first."""
        # An instance that has one legal label, or splits as another does, stays so from here on.
        distinct = {}
        for x in state.instances:
            if len(split := self.board.split(state.position, x)) == 2:
                distinct[frozenset(split.values())] = x, split.values()
        instances, ranked = [x for x, _ in distinct.values()], []
        for _, sides in distinct.values():
            smaller = min(volume(self.board.lives(side), q - 1) for side in sides)
            if smaller >= 2 ** (q - 1):
                ranked.append((smaller, [_Disputed(side, instances) for side in sides]))
        return [sides for _, sides in sorted(ranked, key=lambda pair: -pair[0])]


class ForcingOnExperts(Forcing):
    """The same on `Board.lives` alone, which reaches millions of experts."""

    def _state(self, position: RulesState) -> tuple[int, ...]:
        return tuple(self.board.lives(position))

    def _splits(self, lives: tuple[int, ...], q: int) -> Iterator[list[tuple[int, ...]]]:
        # An expert with `left` errors left moves this much volume to the side that it votes for.
        weights = [math.comb(q - 1, left) for left in range(len(lives))]
        slack = volume(lives, q) - 2**q
        for votes in self._votes(lives, weights, slack, len(lives) - 1, 0) if slack >= 0 else ():
            against = [size - k for size, k in zip(lives, votes, strict=True)]
            self.board.charge(2 * len(lives))
            sides = _after(votes, against), _after(against, votes)
            yield sorted(sides, key=lambda x: volume(x, q - 1))

    def _votes(
        self, lives: Sequence[int], weights: Sequence[int], slack: int, level: int, tilt: int
    ) -> Iterator[tuple[int, ...]]:
        """How many of each level up to this one vote 1, for a final tilt within the slack."""
        if level < 0:
            yield ()
            return
        size, weight = lives[level], weights[level]
        reach = slack + sum(map(mul, lives[:level], weights))
        even = min(size, max(0, (size * weight - tilt) // (2 * weight))) if weight else size // 2
        for down, up in zip(count(even, -1), count(even + 1)):
            self.board.charge(8 + level / 2)
            tilts = {k: tilt + (2 * k - size) * weight for k in (down, up) if 0 <= k <= size}
            fitting = [k for k in tilts if abs(tilts[k]) <= reach]
            if not fitting:
                return
            for k in sorted(fitting, key=lambda k: abs(tilts[k])):
                below = self._votes(lives, weights, slack, level - 1, tilts[k])
                yield from ((*votes, k) for votes in below)


def _after(right: Sequence[int], wrong: Sequence[int]) -> tuple[int, ...]:
    return tuple([kept + fallen for kept, fallen in zip(right, [*wrong[1:], 0], strict=True)])
