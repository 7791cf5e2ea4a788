"""Hyperplanes, and the instances that have a margin from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from adversaries.rounds.vector_moves import dot, norm
from learners.arguments import Irrational
from learners.concepts.domains import Vector

Length = Fraction | Irrational


def squared(length: Length, towards: float) -> Fraction:
    """The length squared; if that is irrational, a fraction just off it on the given side."""
    if isinstance(length, Irrational):
        return length.square or Fraction(math.nextafter(length, towards)) ** 2
    return length**2


def _exact_dot(a: Sequence[float], b: Sequence[float]) -> Fraction:
    pairs = zip(a, b, strict=True)
    return sum((Fraction(p) * Fraction(q) for p, q in pairs if p and q), Fraction(0))


@dataclass(frozen=True)
class Hyperplane:
    """The opening: u·x + b = 0. It is not normalised, so that a diagonal can be exact."""

    u: Vector
    b: float = 0.0

    @cached_property
    def length(self) -> float:
        return math.hypot(*self.u, self.b)

    @cached_property
    def squared_length(self) -> Fraction:
        return _exact_dot(self.u, self.u) + Fraction(self.b) ** 2

    def score(self, x: Vector, y: int) -> Fraction:
        """u·x + b, with the sign that makes it positive on the side of the label y."""
        return (1 if y else -1) * (_exact_dot(self.u, x) + Fraction(self.b))


@dataclass(frozen=True)
class Separated:
    """The state of `SeparableRules` after the opening."""

    plane: Hyperplane
    drift: Vector = field(compare=False)
    """The sum of the positive instances so far minus the negative ones. It only guides searches."""

    def drift_after(self, x: Vector, y: int) -> Vector:
        sign, pairs = 1 if y else -1, zip(self.drift, x, strict=True)
        return tuple([total + sign * x_i for total, x_i in pairs])


class InstanceLimits:
    """The limits on an instance's length and margin, which are checked exactly when it is close."""

    def __init__(self, n: int, radius: Length, margin: Length, *, intercept: bool) -> None:
        self.n, self.intercept = n, intercept
        self.radius, self.margin = float(radius), float(margin)
        self.squared_reach = max(Fraction(0), squared(radius, 0) - intercept)
        self.squared_margin = squared(margin, math.inf)
        self.reach = math.sqrt(self.squared_reach)
        """The greatest length of an instance as the learner sees it."""

    def fits(self, plane: Hyperplane, x: Vector, y: int) -> bool:
        return self.contains(x) and self.has_margin(plane, x, y)

    def contains(self, x: Vector) -> bool:
        if (length := norm(x)) <= self.reach * (1 - 1e-14):
            return True
        return length <= self.reach * (1 + 1e-14) and _exact_dot(x, x) <= self.squared_reach

    def has_margin(self, plane: Hyperplane, x: Vector, y: int) -> bool:
        sign = 1 if y else -1
        spare = sign * (dot(plane.u, x) + plane.b) / plane.length - self.margin
        if abs(spare) > 1e-14 * self.radius:
            return spare > 0
        score = plane.score(x, y)
        return score > 0 and score**2 >= self.squared_margin * plane.squared_length
