"""Unions of boxes and intersections of halfspaces, on points with real coordinates."""

import json
import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import mul
from random import Random
from typing import Any, NoReturn

from learners.arguments import whole
from learners.concepts.base import Concept, Scatter
from learners.concepts.domains import NUDGE, UnitCube, Vector
from learners.concepts.generated import Generated
from learners.concepts.scatters import around_boxes, around_halfspaces


@dataclass(frozen=True)
class BoxUnion:
    """A union of closed boxes, each given by its interval on every axis."""

    parts: tuple[tuple[tuple[float, float], ...], ...]

    def __call__(self, x: Vector) -> int:
        for box in self.parts:  # plain loops, since each trial labels thousands of points
            for axis, (low, high) in enumerate(box):
                if not low <= x[axis] <= high:
                    break
            else:
                return 1
        return 0

    def __str__(self) -> str:
        return json.dumps(self.parts)

    def on_an_edge(self, rng: Random) -> Vector:
        """A point on a face, often at its centre; or just outside."""
        box, spread = rng.choice(self.parts), rng.choice([0, 0, 1])
        x = [(a + b) / 2 + spread * rng.uniform(a - b, b - a) / 2 for a, b in box]
        axis, side = rng.randrange(len(box)), rng.getrandbits(1)
        x[axis] = box[axis][side] + (2 * side - 1) * NUDGE * rng.choice([0, 0, -1, -2, -3, 1])
        return tuple(x)


@dataclass(frozen=True)
class Intersection:
    """An intersection of halfspaces w·x + b >= 0, each given as (*w, b) and evaluated exactly."""

    parts: tuple[tuple[Any, ...], ...]

    def __call__(self, x: Vector) -> int:
        point, margin = (*x, 1), 1e-12 * (1 + sum(map(abs, x)))  # far above any rounding error
        for w, rounded in zip(self.parts, self.in_floats, strict=True):
            height = sum(map(mul, rounded, point))
            if not abs(height) > margin:
                height = sum(map(mul, whole_numbers(w), homogeneous(x)))
            if height < 0:
                return 0
        return 1

    @cached_property
    def in_floats(self) -> list[Vector]:
        """The parts, each scaled so that its largest entry is 1 or -1."""
        scaled = ((w, max(map(abs, w)) or 1) for w in map(whole_numbers, self.parts))
        return [tuple(w_i / largest for w_i in w) for w, largest in scaled]

    def __str__(self) -> str:
        return json.dumps(self.parts)

    def on_an_edge(self, rng: Random) -> Vector:
        """A random point, moved to just one side of a bounding hyperplane."""
        *w, b = rng.choice(self.parts)
        x = [rng.random() for _ in w]
        shift = (sum(map(mul, w, x)) + b + rng.choice((-1, 1)) * NUDGE) / (sum(map(mul, w, w)) or 1)
        return tuple(x_i - shift * w_i for x_i, w_i in zip(x, w, strict=True))


@lru_cache(maxsize=10_000)
def whole_numbers(vector: tuple[Any, ...]) -> tuple[int, ...]:
    """The vector, scaled by a positive number so that its entries are integers."""
    scale = math.lcm(*(Fraction(x).denominator for x in vector))
    return tuple(int(Fraction(x) * scale) for x in vector)


def homogeneous(x: Vector) -> tuple[int, ...]:
    return whole_numbers((*x, 1))


class _Regions(Generated):
    kind: type[BoxUnion | Intersection]

    def __init__(self, d: int, k: int = 1) -> None:
        self.d, self.k = whole("d", d, 1, 16), whole("k", k, 1, 100)
        super().__init__(d=self.d, k=self.k)
        self.domain = UnitCube(self.d)

    def require_listable(self, *, with_labels: bool = False) -> NoReturn:
        raise ValueError(f"{self!r} is infinite, and this needs its concepts listed")

    def __iter__(self) -> Iterator[Concept]:
        self.require_listable()

    @abstractmethod
    def is_part(self, part: Any) -> bool: ...

    def __contains__(self, c: Any) -> bool:
        is_kind = type(c) is self.kind
        return is_kind and 1 <= len(c.parts) <= self.k and all(map(self.is_part, c.parts))

    def near_an_edge(self, target: BoxUnion | Intersection, x: Vector, rng: Random) -> Vector:
        if rng.random() >= 0.8:
            return x
        return tuple(min(max(x_i, 0.0), 1.0) for x_i in target.on_an_edge(rng))

    @abstractmethod
    def regular(self) -> Concept:
        """A large concept in which all k parts matter equally."""

    def _cross_section(self, rng: Random) -> Iterator[Concept]:
        return iter([self.regular(), self.draw(rng), self.draw(rng)])

    def parse(self, name: str) -> Concept | None:
        with suppress(ValueError, TypeError, RecursionError):
            return self.kind(_tuples(json.loads(name)))
        return None


def _tuples(nested: Any) -> Any:
    return tuple(map(_tuples, nested)) if isinstance(nested, list) else float(nested)


def _are_numbers(part: Any, count: int) -> bool:
    is_flat = isinstance(part, tuple) and not any(isinstance(x, tuple) for x in part)
    return is_flat and len(part) == count and all(map(math.isfinite, part))


class Boxes(_Regions):
    """Unions of at most k axis-parallel boxes in [0, 1]^d, such as "[[[0, 0.5], [0.2, 1]]]"."""

    kind = BoxUnion

    def is_part(self, box: Any) -> bool:
        has_every_axis = isinstance(box, tuple) and len(box) == self.d
        return has_every_axis and all(_are_numbers(side, 2) for side in box)

    def draw(self, rng: Random) -> BoxUnion:
        def side() -> tuple[float, float]:
            low, high = sorted(rng.sample(range(1, 64), 2))
            return low / 64, high / 64

        return BoxUnion(tuple(tuple(side() for _ in range(self.d)) for _ in range(self.k)))

    def regular(self) -> BoxUnion:
        sides = (((i + 1 / 8) / self.k, (i + 7 / 8) / self.k) for i in range(self.k))
        return BoxUnion(tuple((side,) * self.d for side in sides))

    def scatters(self, target: BoxUnion) -> Sequence[Scatter]:
        return around_boxes(target.parts)


class Halfspaces(_Regions):
    """Intersections of at most k halfspaces w·x + b >= 0 in [0, 1]^d, such as "[[1, -1, 0.5]]"."""

    kind = Intersection

    def is_part(self, halfspace: Any) -> bool:
        return _are_numbers(halfspace, self.d + 1)

    def draw(self, rng: Random) -> Intersection:
        def around_the_centre() -> tuple[float, ...]:
            w = [rng.choice((-1, 1)) * rng.randint(1, 16) / 16 for _ in range(self.d)]
            return *w, rng.randint(0, 8) / 32 - sum(w) / 2

        return Intersection(tuple(around_the_centre() for _ in range(self.k)))

    def regular(self) -> Intersection:
        def facing(angle: float) -> tuple[float, ...]:
            w = [round(math.cos(angle + axis * math.pi / 2), 2) for axis in range(self.d)]
            return *w, round(math.hypot(*w) * min(self.k - 1, 2) / 8 - sum(w) / 2, 3)

        return Intersection(tuple(facing(1 + 2 * math.pi * i / self.k) for i in range(self.k)))

    def scatters(self, target: Intersection) -> Sequence[Scatter]:
        return around_halfspaces(target.in_floats)
