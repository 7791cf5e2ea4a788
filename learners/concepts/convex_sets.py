"""The sets in which a learner picks its points, in online convex optimisation."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from learners.arguments import Declared, Ratio, real, spell, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, one_hot

# Exported tests copy the source of the projections, so they use only `math`.


def onto_ball(r: float, x: Any) -> Any:
    length = math.hypot(*x)
    return tuple(x) if length <= r else tuple([x_i / length * r for x_i in x])


def onto_cube(r: float, x: Any) -> Any:
    return tuple([r if x_i > r else -r if x_i < -r else x_i for x_i in x])


def onto_simplex(x: Any) -> Any:
    """Lower all coordinates by the amount that makes the positive ones sum to 1."""
    top, total, shift = max(x), -1.0, -math.inf
    x = [x_i - top for x_i in x]  # beside huge coordinates, the 1 would be lost to rounding
    for count, x_i in enumerate(sorted(x, reverse=True), start=1):
        total += x_i
        shift = max(shift, total / count)
    return tuple([0.0 if x_i <= shift else x_i - shift for x_i in x])


class ConvexSet(Declared, ABC):
    n: int
    centre: Vector
    reach: float
    """The set's scale: a ball's radius, half the side of a cube, or 1 for the simplex."""
    gradient_norm: float
    """The norm, 2 or inf, in which a game limits the gradients."""
    project: Callable[[Sequence[float]], Vector]
    """Gives the nearest point of the set."""

    @abstractmethod
    def lowest(self, g: Sequence[float]) -> Vector:
        """A point u of the set at which g·u is least."""


def convex_set(K: object) -> ConvexSet:
    if not isinstance(K, ConvexSet):
        raise ValueError(f"K={spell(K)} must be Ball(n, r), Cube(n, r) or Simplex(n)")
    return K


class _AroundZero(ConvexSet):
    onto: Callable[..., Vector]

    def __init__(self, n: int, r: Ratio) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        super().__init__(n=self.n, r=real("r", r))
        self.centre, self.reach = (0.0,) * self.n, float(r)
        self.project = partial(self.onto, self.reach)


class Ball(_AroundZero):
    """The points in n dimensions of length at most r."""

    gradient_norm, onto = 2, staticmethod(onto_ball)

    def lowest(self, g: Sequence[float]) -> Vector:
        length = math.hypot(*g) or 1
        return tuple([0.0 - g_i / length * self.reach for g_i in g])


class Cube(_AroundZero):
    """The points in n dimensions with every coordinate in [-r, r]."""

    gradient_norm, onto = math.inf, staticmethod(onto_cube)

    def lowest(self, g: Sequence[float]) -> Vector:
        return tuple([-math.copysign(self.reach, g_i) if g_i else 0.0 for g_i in g])


class Simplex(ConvexSet):
    """The probability distributions on n coordinates."""

    reach, gradient_norm = 1, math.inf

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        super().__init__(n=self.n)
        self.centre, self.project = (1 / self.n,) * self.n, onto_simplex

    def lowest(self, g: Sequence[float]) -> Vector:
        return tuple(map(float, one_hot(self.n, g.index(min(g)))))
