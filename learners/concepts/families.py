"""Sets of concept classes, for a claim to range over."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from learners.arguments import Declared, whole
from learners.concepts.tables import AllFunctions, Table


class EveryClass(Declared):
    """Every non-empty class on the points 0..n-1, smallest first."""

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, 12)
        super().__init__(n=self.n)
        self.size: int = 2 ** (2**self.n) - 1

    def __iter__(self) -> Iterator[Table]:
        rows = list(map(str, AllFunctions(self.n)))
        for size in range(1, len(rows) + 1):
            yield from map(Table, combinations(rows, size))
