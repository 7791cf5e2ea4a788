"""Sets of concept classes or of data sets, for a claim to range over."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import Any

from learners.arguments import Declared, whole
from learners.concepts.symmetries import Symmetry, invariant_under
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

    def orbits(self, symmetry: Symmetry) -> Iterator[Iterator[Any]]:
        """The members, grouped into orbits. Only a family that declares a symmetry has this."""
        raise NotImplementedError


@invariant_under(Symmetry.ALL)
class EveryClass(Family):
    """Every non-empty class on the points 0..n-1, smallest first."""

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, 12)
        super().__init__(n=self.n)
        self.size = 2 ** (2**self.n) - 1

    def __iter__(self) -> Iterator[Table]:
        return map(Table, self._sets_of_rows())

    def _sets_of_rows(self) -> Iterator[tuple[str, ...]]:
        rows = list(map(str, AllFunctions(self.n)))
        for size in range(1, len(rows) + 1):
            yield from combinations(rows, size)

    def strategy(self, st: Any) -> Any:
        return some_tables(st, self.n)

    def orbits(self, symmetry: Symmetry) -> Iterator[Iterator[Table]]:
        renamings = list(self._renamings(symmetry))
        seen: set[tuple[str, ...]] = set()
        for rows in self._sets_of_rows():
            if rows not in seen:
                orbit = {tuple(sorted(map(renamed.__getitem__, rows))) for renamed in renamings}
                seen |= orbit
                yield map(Table, sorted(orbit))

    def _renamings(self, symmetry: Symmetry) -> Iterator[dict[str, str]]:
        """Each element of the symmetry group, as a map from every row to its image."""
        points, rows = range(self.n), list(map(str, AllFunctions(self.n)))
        orders = permutations(points) if Symmetry.POINTS in symmetry else [tuple(points)]
        swaps = product((0, 1) if Symmetry.LABELS in symmetry else (0,), repeat=self.n)
        for order, swapped in product(orders, swaps):
            yield {row: "".join(str(int(row[x]) ^ swapped[x]) for x in order) for row in rows}


def some_tables(st: Any, points: int) -> Any:
    row = st.lists(st.sampled_from("01"), min_size=points, max_size=points).map("".join)
    sizes = st.integers(1, min(2 ** (points + 1), 64))
    tables = sizes.flatmap(lambda size: st.lists(row, min_size=size, max_size=size))
    return tables.map(lambda rows: Table(sorted(set(rows))))
