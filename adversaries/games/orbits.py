"""The instances that differ from each other by more than a permutation of like coordinates."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from adversaries.games.round_moves import BitMoves
from adversaries.games.rules import Promise, Round, Rules
from learners.concepts.domains import Bits


class Orbits(BitMoves):
    """One instance for each choice of how many coordinates of each kind are on."""

    def __init__(self, rules: Rules, promise: Promise, kinds: list[int]) -> None:
        super().__init__(rules, promise, Bits(len(kinds)))
        groups = defaultdict(list)
        for i, kind in enumerate(kinds):
            groups[kind].append(i)
        self.groups = [groups[kind] for kind in sorted(groups)]
        self.count = math.prod(len(group) + 1 for group in self.groups)

    def all(self) -> Iterator[Round]:
        return self.labelled(map(self.instance, product(*(range(len(g) + 1) for g in self.groups))))

    def instance(self, counts: tuple[int, ...]) -> tuple[int, ...]:
        bits = [0] * self.domain.n
        for group, count in zip(self.groups, counts, strict=True):
            for i in group[:count]:
                bits[i] = 1
        return tuple(bits)
