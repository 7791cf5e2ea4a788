"""Merging positions and moves that differ only by a permutation of like coordinates."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import product
from random import Random
from typing import Any

from adversaries.core.moves import IllegalMove, Move, Moves, Round
from adversaries.rounds.finite_moves import BitMoves
from adversaries.rounds.predictions import PredictionMatch
from adversaries.rounds.rules import RulesState, Symmetric
from adversaries.rounds.scoring import Position
from learners.concepts.domains import Bits
from learners.protocols import Exchangeable

TRIAL_MOVES, TRIAL_LENGTH = 18, 6


def groups_of(kinds: Iterable[Hashable]) -> list[list[int]]:
    """The coordinates of each kind, in the order in which the kinds first occur."""
    groups = defaultdict(list)
    for i, kind in enumerate(kinds):
        groups[kind].append(i)
    return list(groups.values())


class DistinctOpenings(Moves):
    """One opening from each set that permutations within the groups turn into each other."""

    count = 1
    """A placeholder, since their number is not known before they are listed."""

    def __init__(self, rules: Symmetric, groups: list[list[int]]) -> None:
        self.rules, self.groups = rules, groups

    def all(self) -> Iterable[Move]:
        return self.rules.distinct_openings(self.groups)

    def draw(self, rng: Random) -> Move | None:
        return self.rules.moves(self.rules.start()).draw(rng)


class Orbits(BitMoves):
    """One instance for each choice of how many coordinates of each kind are on."""

    def __init__(self, rules: Any, state: RulesState, kinds: list[int]) -> None:
        super().__init__(rules, state)
        self.groups = sorted(groups_of(kinds), key=lambda group: kinds[group[0]])
        self.count = math.prod(len(group) + 1 for group in self.groups)

    def all(self) -> Iterator[Round]:
        return self.labelled(map(self.instance, product(*(range(len(g) + 1) for g in self.groups))))

    def instance(self, counts: tuple[int, ...]) -> tuple[int, ...]:
        bits = [0] * self.domain.n
        for group, count in zip(self.groups, counts, strict=True):
            for i in group[:count]:
                bits[i] = 1
        return tuple(bits)


class SymmetricMatch(PredictionMatch):
    """A match that merges positions which differ by a permutation of like coordinates."""

    rules: Symmetric
    learner: Exchangeable[Any]

    def __init__(self, rules: Symmetric, learner: Exchangeable[Any], rounds: int | None) -> None:
        super().__init__(rules, learner, rounds)
        assert isinstance(rules.domain, Bits)
        self.overhead += rules.domain.n / 20
        self._kinds: defaultdict[Hashable, int] = defaultdict(lambda: len(self._kinds))
        self._groups_at_start = groups_of(learner.coordinates(learner.start())[0])

    def is_invariant(self, reads: Collection[str]) -> bool:
        """Whether some runs keep their predictions, quantities and keys when they are permuted."""
        rng, groups = Random(0), self._groups_at_start
        length = min(TRIAL_LENGTH, TRIAL_LENGTH if self.horizon is None else self.horizon)
        for _ in range(TRIAL_MOVES // max(length, 1)):
            order = _rotation(groups, rng)
            position = mirrored = self.start()
            for _ in range(length):
                move = self.rules.moves(position.rules_state).draw(rng)
                position = self.play(position, move)
                try:
                    mirrored = self.play(mirrored, self.rules.permuted(move, order))
                except IllegalMove:
                    return False
                seen = ((p.prediction, self.key(p, reads)) for p in (position, mirrored))
                if next(seen) != next(seen):
                    return False
        return True

    def kinds(self, position: Position) -> tuple[list[int], Hashable] | None:
        """A number for each coordinate, equal for like ones, and the state that all share."""
        if (of_rules := self.rules.parts(self.rules.relative(position.rules_state))) is None:
            return None
        parts, shared = self.learner.coordinates(position.state)
        kinds = list(map(self._kinds.__getitem__, zip(parts, of_rules[0], strict=True)))
        return kinds, (shared, of_rules[1])

    def key(self, position: Position, reads: Collection[str]) -> Hashable:
        if (seen := self.kinds(position)) is None:
            return super().key(position, reads)
        return *sorted(seen[0]), seen[1], *[self.measure(position, q) for q in reads]

    def moves(self, position: Position) -> Moves:
        if (seen := self.kinds(position)) is None:
            return DistinctOpenings(self.rules, self._groups_at_start)
        return Orbits(self.rules, position.rules_state, seen[0])


def _rotation(groups: list[list[int]], rng: Random) -> list[int]:
    """A permutation that moves each coordinate to another of its group, if there is another."""
    order = list(range(sum(map(len, groups))))
    for group in groups:
        cycle = rng.sample(group, len(group))
        for i, j in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
            order[i] = j
    return order
