"""Classes of intervals on the points 0..n-1."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import attrgetter
from random import Random
from typing import TypeGuard

import numpy as np

from learners.arguments import whole
from learners.concepts.base import MAX_SURVEYED, Concept, ConceptClass
from learners.concepts.domains import Points

MAX_POINTS = 10**18


@dataclass(frozen=True, slots=True)
class Stretch:
    """The points from start up to, but not including, stop."""

    start: int
    stop: int

    def __call__(self, x: int) -> int:
        return int(self.start <= x < self.stop)

    def __str__(self) -> str:
        ends = sorted({self.start, self.stop - 1}) if self.start < self.stop else []
        return "{" + "..".join(map(str, ends)) + "}"


EMPTY = Stretch(0, 0)


class _Stretches(ConceptClass):
    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_POINTS)
        super().__init__(n=self.n)
        self.domain = Points(self.n)

    def parse(self, name: str) -> Concept | None:
        if ends := re.fullmatch(r"\{(\d+)(?:\.\.(\d+))?\}", name):
            return Stretch(int(ends[1]), int(ends[2] or ends[1]) + 1)
        return EMPTY if name == "{}" else None

    def edges(self, target: Stretch) -> Sequence[int]:
        around = {target.start - 1, target.start, target.stop - 1, target.stop}
        return sorted(x for x in around if x in self.domain)

    def near_an_edge(self, target: Stretch, x: int, rng: Random) -> int:
        if rng.random() >= 0.3:
            return x
        return (rng.choice([target.start, target.stop]) - rng.getrandbits(1)) % self.n

    def _is_proper(self, concept: object) -> TypeGuard[Stretch]:
        return isinstance(concept, Stretch) and 0 <= concept.start < concept.stop <= self.n

    @cached_property
    def _ends(self) -> np.typing.NDArray[np.int64]:
        return np.array(list(map(attrgetter("start", "stop"), self.concepts))).T

    def _compute_labels(self, x: int) -> np.typing.NDArray[np.bool_]:
        return np.asarray((self._ends[0] <= x) & (x < self._ends[1]))


class Singletons(_Stretches):
    """The concepts that are true of exactly one of the points 0..n-1, in that order."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = self.n

    def __iter__(self) -> Iterator[Concept]:
        return (Stretch(x, x + 1) for x in range(self.n))

    def __contains__(self, c: object) -> bool:
        return self._is_proper(c) and c.stop == c.start + 1

    def draw(self, rng: Random) -> Concept:
        return Stretch(x := rng.randrange(self.n), x + 1)


class Intervals(_Stretches):
    """The empty concept, then every interval of 0..n-1, by left end and then right end."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = self.n * (self.n + 1) // 2 + 1

    def __iter__(self) -> Iterator[Concept]:
        yield EMPTY
        yield from (Stretch(*ends) for ends in combinations(range(self.n + 1), 2))

    def __contains__(self, c: object) -> bool:
        return c == EMPTY or self._is_proper(c)

    def draw(self, rng: Random) -> Concept:
        start, stop = sorted(rng.randrange(self.n + 1) for _ in range(2))
        return Stretch(start, stop) if start < stop else EMPTY

    def _cross_section(self, rng: Random) -> Iterator[Concept]:
        """An interval that starts at each point, and one that ends there."""
        if self.n > MAX_SURVEYED:
            yield from super()._cross_section(rng)
            return
        for x in range(self.n):
            yield Stretch(x, rng.randint(x + 1, self.n))
            yield Stretch(rng.randint(0, x), x + 1)


class Thresholds(_Stretches):
    """The concepts x >= t on the points 0..n-1, for t = 0..n in that order.

    A version space is a range of thresholds, so Halving takes constant time a round at any n.
    """

    split_cost = 0

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = self.n + 1

    def _from(self, t: int) -> Concept:
        return Stretch(t, self.n) if t < self.n else EMPTY

    def __iter__(self) -> Iterator[Concept]:
        return map(self._from, range(self.size))

    def __contains__(self, c: object) -> bool:
        return c == EMPTY or (self._is_proper(c) and c.stop == self.n)

    def draw(self, rng: Random) -> Concept:
        return self._from(rng.randrange(self.size))

    def everything(self) -> range:
        return range(self.size)

    def split(self, space: range, x: int) -> tuple[range, range]:
        first, stop = space.start, space.stop
        return range(max(first, x + 1), stop), range(first, min(stop, x + 1))

    def count(self, space: range) -> int:
        return len(space)

    def first(self, space: range) -> Concept:
        return self._from(space[0])

    def disputed(self, space: range) -> Sequence[int]:
        return space[:-1]
