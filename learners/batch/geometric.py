"""Learning boxes and halfspaces from a sample, in time polynomial for a fixed dimension."""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from operator import mul

from learners.arguments import whole
from learners.batch.distinct import DistinctFitter
from learners.concepts.domains import Vector, Vectors, one_hot
from learners.concepts.geometry import BoxUnion, Intersection, homogeneous

Box = tuple[tuple[float, float], ...]
Ray = tuple[int, ...]
"""A direction with integer entries, so that the side of a hyperplane is decided exactly."""


class _GeometricFitter(DistinctFitter):
    most_dimensions = 16
    label_cost = 0.07

    def __init__(self, d: int) -> None:
        self.d = whole("d", d, 1, self.most_dimensions)
        super().__init__(d=self.d)
        self.domain = Vectors(self.d)


def _around(points: Sequence[Vector]) -> Box:
    return tuple((min(axis), max(axis)) for axis in zip(*points, strict=True))


class TightestBox(_GeometricFitter):
    """Outputs the smallest axis-parallel box around the positive examples."""

    cost = 0.3

    def hypothesis(self, positives: list[Vector], negatives: list[Vector]) -> BoxUnion:
        return BoxUnion((_around(positives),) if positives else ())


class GreedyBoxes(_GeometricFitter):
    """Greedily covers the positive examples with boxes that hold no negative one."""

    most_dimensions = 4
    cost = 1.5

    def hypothesis(self, positives: list[Vector], negatives: list[Vector]) -> BoxUnion:
        boxes = []
        while covered := self._most_in_one_box(positives, negatives):
            boxes.append(_around(covered))
            positives = [x for x in positives if x not in covered]
        return BoxUnion(tuple(boxes))

    def _most_in_one_box(
        self, positives: list[Vector], negatives: list[Vector]
    ) -> Sequence[Vector]:
        """The most positives that fit in one box without a negative, by best-first search."""
        waiting, seen = [(-len(positives), tuple(positives))], set()
        while points := heapq.heappop(waiting)[1]:
            if (intruder := next(filter(BoxUnion((_around(points),)), negatives), None)) is None:
                break
            for axis, limit in enumerate(intruder):
                for sign in (1, -1):
                    side = tuple([x for x in points if sign * x[axis] < sign * limit])
                    if side not in seen:
                        seen.add(side)
                        heapq.heappush(waiting, (-len(side), side))
        return points


class GreedyHalfspaces(_GeometricFitter):
    """Intersects halfspaces that hold every positive example, each excluding the most negatives."""

    most_dimensions = 3
    label_cost = 0.2

    def trial_cost(self, points: int) -> float:
        return super().trial_cost(points) * (1 + math.comb(points, self.d) / points / 2)

    def hypothesis(self, positives: list[Vector], negatives: list[Vector]) -> Intersection:
        inside, outside = (list(map(homogeneous, xs)) for xs in (positives, negatives))
        halfspaces = []
        while outside:
            w = _best_halfspace(inside, outside, self.d + 1)
            if (left := [v for v in outside if _dot(w, v) >= 0]) == outside:
                break
            halfspaces.append(w)
            outside = left
        return Intersection(tuple(halfspaces))


def _dot(a: Ray, b: Ray) -> int:
    return sum(map(mul, a, b))


def _best_halfspace(inside: list[Ray], outside: list[Ray], length: int) -> Ray:
    """A w that is positive on all of `inside`, and negative on as much of `outside` as can be.

    Some best w is a hyperplane through some of the points, tilted slightly. The tilt decides the
    sides of the points on that hyperplane, which is the same problem in one dimension less.
    """
    best, most = (0,) * length, -1
    for w in _normals([*inside, *outside]):
        if any(_dot(w, v) < 0 for v in inside):
            continue
        if sum(_dot(w, v) <= 0 for v in outside) > most:
            undecided = ([v for v in vs if not _dot(w, v)] for vs in (inside, outside))
            tilt = _best_halfspace(next(undecided), next(undecided), length)
            steep = 1 + max(abs(_dot(tilt, v)) for v in (*inside, *outside))
            w = tuple(steep * a + b for a, b in zip(w, tilt, strict=True))
            if (excluded := sum(_dot(w, v) < 0 for v in outside)) > most:
                best, most = w, excluded
    return best


def _normals(vectors: list[Ray]) -> Iterator[Ray]:
    """Within the span of the vectors, both normals of each hyperplane that some of them span."""
    basis = _orthogonal(tuple(vectors))
    for subset in combinations(vectors, len(basis) - 1) if basis else ():
        if w := _normal(subset, basis if len(basis) < len(basis[0]) else _axes(len(basis))):
            yield from (w, tuple([-a for a in w]))


@lru_cache
def _axes(length: int) -> tuple[Ray, ...]:
    return tuple(one_hot(length, i) for i in range(length))


@lru_cache(maxsize=100_000)
def _normal(subset: tuple[Ray, ...], basis: tuple[Ray, ...]) -> Ray | None:
    is_independent = len(_orthogonal(subset)) == len(subset)
    return _orthogonal(subset + basis)[-1] if is_independent else None


def _orthogonal(vectors: tuple[Ray, ...]) -> tuple[Ray, ...]:
    """Gram-Schmidt in whole numbers."""
    basis: list[Ray] = []
    for v in vectors:
        for b in basis:
            scale, along = _dot(b, b), _dot(v, b)
            v = tuple([scale * v_i - along * b_i for v_i, b_i in zip(v, b, strict=True)])
        if common := math.gcd(*v):
            basis.append(tuple([v_i // common for v_i in v]))
        if len(basis) == len(v):
            break
    return tuple(basis)
