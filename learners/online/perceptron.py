"""The Perceptron (Rosenblatt, 1958)."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul

from learners.arguments import Declared, flag, whole
from learners.concepts.domains import MAX_BITS, Vector, Vectors
from learners.protocols import Exchangeable
from learners.update_rules import UpdateRule


@dataclass(frozen=True)
class Normal:
    """The exact weight vector, and a copy in floats that gives the sign of w·x unless near 0."""

    exact: tuple[int | Fraction, ...]
    rounded: Vector = field(compare=False)

    def is_below(self, x: Vector) -> bool:
        """Whether w·x < 0."""
        score = sum(map(mul, self.rounded, x))
        if abs(score) <= 1e-9 * math.hypot(*self.rounded) * math.hypot(*x):
            score = sum(w * _exactly(x_i) for w, x_i in zip(self.exact, x, strict=True) if x_i)
        return bool(score < 0)

    def plus(self, sign: int, x: Vector) -> Normal:
        pairs = zip(self.exact, x, strict=True)
        exact = tuple([w + _exactly(sign * x_i) if x_i else w for w, x_i in pairs])
        return Normal(exact, tuple(map(float, exact)))


def _exactly(x: float) -> int | Fraction:
    return int(x) if x == int(x) else Fraction(x)


class Perceptron(Declared, Exchangeable[Normal]):
    """Starts at w = 0 and predicts 1 when w·x >= 0. A mistake adds x to w, or subtracts it.

    With `intercept`, x gets a further coordinate that is always 1.
    """

    update_rules = (
        UpdateRule(
            start="0",
            predict="sum(w x) >= 0",
            update="w + (y - prediction) x",
            when={"intercept": [False]},
            invariants=("sum(u w) >= margin mistakes", "sum(w^2) <= radius^2 mistakes"),
        ),
    )

    def __init__(self, n: int, intercept: bool = False) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        self.constant = (1,) if flag("intercept", intercept) else ()
        super().__init__(n=self.n, intercept=bool(intercept))
        self.domain, self.cost = Vectors(self.n), 1 + self.n / 40

    def start(self) -> Normal:
        zeros = (0,) * (self.n + len(self.constant))
        return Normal(zeros, zeros)

    def predict(self, w: Normal, x: Vector) -> int:
        return int(not w.is_below(x + self.constant))

    def update(self, w: Normal, x: Vector, y: int) -> Normal:
        return w if self.predict(w, x) == y else w.plus(1 if y else -1, x + self.constant)

    def knowledge(self, w: Normal) -> dict[str, list[float]]:
        return {"weights": list(map(float, w.rounded))}

    def grounds(self, w: Normal, x: Vector) -> dict[str, float]:
        return {"score": sum(map(mul, w.rounded, x + self.constant)), "threshold": 0}

    def coordinates(self, w: Normal) -> tuple[Sequence[Hashable], Hashable]:
        return w.exact[: self.n], w.exact[self.n :]
