"""The growth function, Rademacher complexity, and the self-directed and teaching dimensions.

All are computed exactly. Sets of concepts are bit sets.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from learners.arguments import is_slow, whole
from learners.concepts.base import ConceptClass
from learners.concepts.bit_sets import unpacked
from learners.concepts.dimensions import distinct_columns
from learners.concepts.own import as_class, tabulable
from learners.concepts.symmetries import Symmetry, invariant_under

MAX_SUBSETS = 1_000_000
MAX_LISTS, MAX_SUMS, MAX_SIGNS = 100_000, 10**9, 50
MAX_OPERATIONS = 100_000_000
"""The most operations on small bit sets that one call may take: about twenty seconds."""


class _Meter:
    """Counts one call's operations, and refuses the class once they pass the limit."""

    def __init__(self, name: str, C: ConceptClass) -> None:
        self.name, self.C, self.left = name, C, MAX_OPERATIONS / (1 + C.size / 2000)

    def charge(self, operations: float) -> None:
        self.left -= operations
        if self.left < 0:
            raise ValueError(f"{self.C!r} is too large to compute `{self.name}` exactly")


def _require_few_subsets(C: ConceptClass, m: int) -> None:
    columns = len(distinct_columns(as_class(C)))
    if math.comb(columns, min(whole("m", m), columns)) > MAX_SUBSETS:
        raise ValueError(f"{C!r} has over {MAX_SUBSETS:,} sets of m={m} instances to try")


@invariant_under(Symmetry.ALL)
@is_slow(vet=_require_few_subsets)
def growth(C: ConceptClass, m: int) -> int:
    """The growth function: the most labellings that C gives to any m instances.

    It is refused above 1,000,000 sets of m instances, or about twenty seconds of work.

    >>> from learners import Intervals
    >>> growth(Intervals(6), 4)
    11
    """
    _require_few_subsets(C := as_class(C), m)
    columns = distinct_columns(C)
    if m >= len(columns):
        return C.size
    # A depth-first search over sets of instances. An entry holds the concepts grouped by their
    # labels on the instances chosen so far, the next instance to try, and how many are to come.
    best, stack, meter = 1, [([C.full_set], 0, int(m))], _Meter("growth", C)
    while stack:
        cells, i, more = stack.pop()
        best = max(best, len(cells))
        if i + more <= len(columns) and best < min(len(cells) << more, C.size):
            meter.charge(5 + len(cells))
            parts = [part for c in cells for part in (c & columns[i], c & ~columns[i]) if part]
            stack += [(cells, i + 1, more), (parts, i + 1, more - 1)]
    return best


def _require_few_lists(C: ConceptClass, m: int) -> None:
    columns, m = len(distinct_columns(C := as_class(C))), whole("m", m, 1, MAX_SIGNS)
    lists, sums = math.comb(m + columns - 1, m), math.comb(m + 2 * columns - 1, m) * C.size
    if lists > MAX_LISTS or sums > MAX_SUMS:
        raise ValueError(f"{C!r} has too many lists of m={m} instances, with their signs, to try")


@invariant_under(Symmetry.ALL)
@is_slow(vet=_require_few_lists)
def rademacher(C: ConceptClass, m: int) -> Fraction:
    """The greatest empirical Rademacher complexity of m instances, with labels -1 and 1.

    It is refused if m is above 50, or there are over 100,000 multisets of m instances.

    >>> from learners import Thresholds
    >>> rademacher(Thresholds(5), 4)
    Fraction(19, 32)
    """
    _require_few_lists(C := as_class(C), m)
    labels = 2 * unpacked(distinct_columns(C), C.size).astype(np.int8) - 1

    def total(instances: Sequence[int]) -> int:
        """The sum, over all 2^m sign vectors, of the best correlation with a concept."""
        # For a repeated instance only the sum of its signs matters, and `ways` counts each sum.
        correlations, ways = np.zeros((1, C.size), np.int8), np.ones(1, np.int64)
        for x, times in Counter(instances).items():
            sums = np.arange(-times, times + 1, 2, dtype=np.int8)
            correlations = (correlations[:, None] + np.outer(sums, labels[x])).reshape(-1, C.size)
            ways = np.outer(ways, [math.comb(times, k) for k in range(times + 1)]).ravel()
        return int(ways @ correlations.max(axis=1))

    lists = combinations_with_replacement(range(len(labels)), m := int(m))
    return Fraction(max(map(total, lists)), m * 2**m)


@invariant_under(Symmetry.ALL)
@is_slow(vet=tabulable)
def sd(C: ConceptClass) -> int:
    """Self-directed complexity: the fewest mistakes of a learner that picks each next instance.

    A class that needs more than about twenty seconds of work is refused.

    >>> from learners import Monomials
    >>> sd(Monomials(2))
    2
    """
    columns, meter = distinct_columns(C := as_class(C)), _Meter("sd", C)

    @cache
    def suffice(space: int, mistakes: int) -> bool:
        """Whether some learner makes at most this many mistakes on the version space."""
        meter.charge(60)  # for the memory that the cached answer takes
        # A prediction is safe if the concepts that it gets wrong need one mistake fewer. A smaller
        # space is never harder, so any safe prediction may be made first.
        while mistakes and space.bit_count() > 1:
            meter.charge(3 * len(columns))
            sides = (side for column in columns for side in (space & column, space & ~column))
            smallest_first = sorted({*sides} - {0, space}, key=int.bit_count)
            if not (safe := next((x for x in smallest_first if suffice(x, mistakes - 1)), 0)):
                return False
            space ^= safe
        return space.bit_count() == 1

    return next(k for k in range(C.size) if suffice(C.full_set, k))


@invariant_under(Symmetry.ALL)
@is_slow(vet=tabulable)
def td(C: ConceptClass) -> int:
    """The teaching dimension: the most examples that are needed to single out a concept of C.

    A class that needs more than about twenty seconds of work is refused.

    >>> from learners import Thresholds
    >>> td(Thresholds(9))
    2
    """
    columns, most = distinct_columns(C := as_class(C)), 0
    everything, meter = C.full_set, _Meter("td", C)
    for concept in (1 << i for i in range(C.size)):
        ruled_out = [everything ^ column if column & concept else column for column in columns]
        while not _covered(everything ^ concept, ruled_out, most, meter):
            most += 1
    return most


def _covered(rivals: int, sets: Sequence[int], allowed: int, meter: _Meter) -> bool:
    """Whether at most `allowed` of the sets cover all the rivals. This is exact set cover."""
    while rivals and allowed > 0:
        meter.charge(20 + 2 * len(sets))
        once = twice = 0
        for held in (sets := list({x & rivals for x in sets})):
            once, twice = once | held, twice | (once & held)
        if forced := [held for held in sets if held & ~twice]:  # the only cover of some rival
            allowed -= len(forced)
            for held in forced:
                rivals &= ~held
            continue
        if once != rivals or max(map(int.bit_count, sets)) * allowed < rivals.bit_count():
            return False
        first = sorted((x for x in sets if x & rivals & -rivals), key=int.bit_count, reverse=True)
        return any(_covered(rivals ^ held, sets, allowed - 1, meter) for held in first)
    return not rivals and allowed >= 0
