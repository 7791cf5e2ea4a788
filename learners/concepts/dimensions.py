"""The VC and Littlestone dimensions, computed exactly. Sets of concepts are bit sets."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from learners.arguments import is_slow
from learners.concepts.base import ConceptClass
from learners.concepts.domains import to_json
from learners.concepts.own import as_class, tabulable
from learners.concepts.symmetries import Symmetry, invariant_under

MAX_SHOWN = 4
"""The most levels of a mistake tree, and the largest shattered set, that a report shows in full."""


def _shattered_set(C: ConceptClass) -> dict[str, Any]:
    """A largest shattered set and, if it is small, a concept for each way to label it."""
    size, instance_of = vc(C := as_class(C)), _instances(C)
    cells, chosen = {"": C.full_set}, list[int]()
    for column in instance_of:
        sides = (("0", ~column), ("1", column))
        split = {labels + y: cell & side for labels, cell in cells.items() for y, side in sides}
        more = size - len(chosen) - 1
        if more >= 0 and all(split.values()) and _shatters([*split.values()], [*instance_of], more):
            cells, chosen = split, [*chosen, column]
    concepts = {labels: _first(C, cell) for labels, cell in cells.items() if size <= MAX_SHOWN}
    return {"value": size, "shattered": [instance_of[c] for c in chosen], "concepts": concepts}


def _mistake_tree(C: ConceptClass) -> dict[str, Any]:
    """The top levels of a deepest complete mistake tree."""
    trees, instance_of = mistake_trees(C := as_class(C)), _instances(C)

    def tree(space: int, depth: int, levels: int) -> dict[str, Any]:
        if not (depth and levels):
            return {"depth": depth} if depth else {"concept": _first(C, space)}
        splits = ((column, (space & ~column, space & column)) for column in instance_of)
        column, sides = next(x for x in splits if all(trees.has(side, depth - 1) for side in x[1]))
        children = [tree(side, depth - 1, levels - 1) for side in sides]
        return {"x": instance_of[column], "children": children}

    return {"value": (depth := ldim(C)), "tree": tree(C.full_set, depth, MAX_SHOWN)}


def _instances(C: ConceptClass) -> dict[int, Any]:
    """For each distinct column of labels, the first instance that has it."""
    found: dict[int, Any] = {}
    for x in C.domain:
        found.setdefault(C.column(x), to_json(x))
    return found


def _first(C: ConceptClass, space: int) -> str:
    return str(next(islice(C, (space & -space).bit_length() - 1, None)))


@invariant_under(Symmetry.ALL)
@is_slow(vet=tabulable, evidence=_shattered_set)
def vc(C: ConceptClass) -> int:
    """The VC dimension: the size of the largest set of instances that C shatters.

    >>> from learners import Intervals
    >>> vc(Intervals(8))
    2
    """
    columns, size = distinct_columns(C := as_class(C)), 0
    while _shatters([C.full_set], columns, size + 1):
        size += 1
    return size


@invariant_under(Symmetry.ALL)
@is_slow(vet=tabulable, evidence=_mistake_tree)
def ldim(C: ConceptClass) -> int:
    """The Littlestone dimension: the mistakes that an adversary can force on any learner of C.

    >>> from learners import Thresholds
    >>> ldim(Thresholds(7))
    3
    """
    return mistake_trees(C := as_class(C)).depth(C.full_set)


def distinct_columns(C: ConceptClass) -> list[int]:
    C.require_listable(with_labels=True)
    return list(dict.fromkeys(map(C.column, C.domain)))


def _shatters(cells: list[int], columns: Sequence[int], more: int) -> bool:
    """Whether some `more` of the columns are shattered by every cell, a set of concepts."""
    if more == 0:
        return True
    least = 1 << (more - 1)
    smallest_first = [(cell.bit_count(), cell) for cell in sorted(cells, key=int.bit_count)]
    if more == 1:
        return any(all(0 != cell & c != cell for _, cell in smallest_first) for c in columns)
    usable = [
        column
        for column in columns
        if all(least <= (cell & column).bit_count() <= n - least for n, cell in smallest_first)
    ]
    return any(
        _shatters([p for c in cells for p in (c & column, c & ~column)], usable[i + 1 :], more - 1)
        for i, column in enumerate(usable[: len(usable) - more + 1])
    )


class MistakeTrees:
    """Decides which version spaces have a complete mistake tree of a given depth."""

    def __init__(self, C: ConceptClass) -> None:
        self.columns = distinct_columns(C)
        self.known: dict[tuple[int, int], bool] = {}
        self.depths: dict[int, int] = {0: -1}

    def depth(self, space: int) -> int:
        if space not in self.depths:
            # Too great a depth fails at once for want of concepts, so the search starts there.
            deepest = range(space.bit_count().bit_length() - 1, -1, -1)
            self.depths[space] = next(d for d in deepest if self.has(space, d))
        return self.depths[space]

    def has(self, space: int, depth: int) -> bool:
        return self._has(space, depth, self.columns)

    def _has(self, space: int, depth: int, columns: Sequence[int]) -> bool:
        if depth <= 1:
            return space.bit_count() > depth
        if (space, depth) not in self.known:
            self.known[space, depth] = self._search(space, depth, columns)
        return self.known[space, depth]

    def _search(self, space: int, depth: int, columns: Sequence[int]) -> bool:
        size = space.bit_count()
        smaller_sides = {}
        for column in columns:
            side = space & column
            if (count := side.bit_count()) > size // 2:
                side, count = space ^ side, size - count
            if count:
                smaller_sides[side] = count
        if len(sides := list(smaller_sides)) < depth:
            return False
        if size == 1 << len(sides):  # every labelling of these points is there
            return True
        # Each side of a tree of this depth needs 2^(depth-1) concepts. Even splits are likeliest.
        large_enough = [side for side in sides if smaller_sides[side] >= 1 << (depth - 1)]
        return any(
            self._has(side, depth - 1, sides) and self._has(space ^ side, depth - 1, sides)
            for side in sorted(large_enough, key=smaller_sides.__getitem__, reverse=True)
        )


@lru_cache(maxsize=4)
def mistake_trees(C: ConceptClass) -> MistakeTrees:
    return MistakeTrees(C)
