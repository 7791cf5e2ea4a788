"""Sets of concept classes or of data sets, for a claim to range over."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from learners.arguments import Declared, whole
from learners.concepts.tables import AllFunctions, Table


class Family(Declared, ABC):
    """A set of `size` classes or data sets, which iterates from the smallest up."""

    size: int
    is_quick = False
    """True if members are so quick to check that enumerating them beats drawing them at random."""

    @abstractmethod
    def __iter__(self) -> Iterator[Any]: ...

    @abstractmethod
    def strategy(self, st: Any) -> Any:
        """A Hypothesis strategy for members. `st` is `hypothesis.strategies`, slow to import."""


class EveryClass(Family):
    """Every non-empty class on the points 0..n-1, smallest first."""

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, 12)
        super().__init__(n=self.n)
        self.size = 2 ** (2**self.n) - 1

    def __iter__(self) -> Iterator[Table]:
        rows = list(map(str, AllFunctions(self.n)))
        for size in range(1, len(rows) + 1):
            yield from map(Table, combinations(rows, size))

    def strategy(self, st: Any) -> Any:
        return some_tables(st, self.n)


def some_tables(st: Any, points: int) -> Any:
    row = st.lists(st.sampled_from("01"), min_size=points, max_size=points).map("".join)
    sizes = st.integers(1, min(2 ** (points + 1), 64))
    tables = sizes.flatmap(lambda size: st.lists(row, min_size=size, max_size=size))
    return tables.map(lambda rows: Table(sorted(set(rows))))
