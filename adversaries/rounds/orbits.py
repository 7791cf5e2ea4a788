"""The instances that differ from each other by more than a permutation of like coordinates."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from random import Random

from adversaries.core.moves import Move, Moves
from adversaries.rounds.finite_moves import BitMoves
from adversaries.rounds.rules import Promise, Round, Rules
from learners.concepts.domains import Bits


def groups_of(kinds: Iterable[Hashable]) -> list[list[int]]:
    """The coordinates of each kind, in the order in which the kinds first occur."""
    groups = defaultdict(list)
    for i, kind in enumerate(kinds):
        groups[kind].append(i)
    return list(groups.values())


class Openings(Moves):
    """One opening from each set that permutations within the groups turn into each other."""

    count = 1
    """Their number is not known before they are listed."""

    def __init__(self, rules: Rules, groups: list[list[int]]) -> None:
        self.rules, self.groups = rules, groups

    def all(self) -> Iterable[Move]:
        return self.rules.distinct_openings(self.groups)

    def draw(self, rng: Random) -> Move | None:
        return self.rules.moves(self.rules.start()).draw(rng)


class Orbits(BitMoves):
    """One instance for each choice of how many coordinates of each kind are on."""

    def __init__(self, rules: Rules, promise: Promise, kinds: list[int]) -> None:
        super().__init__(rules, promise, Bits(len(kinds)))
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
