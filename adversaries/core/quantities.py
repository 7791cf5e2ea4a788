"""What a game measures, and how far a measurement can be trusted."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

FLOAT_TOLERANCE = Fraction(1, 10**9)


class Enclosure(NamedTuple):
    """A measured value, and limits between which the true one lies. A float is an infinity."""

    low: Fraction | float
    value: Fraction | float
    high: Fraction | float
    rounded: bool = False
    """The limits only allow for rounding: they count against a refutation, not against a pass."""
    sampled: bool = False
    """The limits hold only with high probability."""
    computed: bool = False
    """The value is the game's own sum of floats, so its rounding counts against a pass too."""

    @classmethod
    def of(cls, value: Value) -> Enclosure:
        """Exact numbers enclose themselves. A float is trusted to nine digits if it has them."""
        if isinstance(value, Enclosure):
            return value
        if not isinstance(value, float | np.floating):
            return cls(Fraction(value), Fraction(value), Fraction(value))
        if abs(value) == np.inf:
            return cls(value, value, value)
        number = Fraction(float(value))
        tolerance = max(FLOAT_TOLERANCE, Fraction(100 * float(np.finfo(type(value)).eps)))
        slack = tolerance * (abs(number) + Fraction(1, 1000))
        return cls(number - slack, number, number + slack, rounded=True)


Value: TypeAlias = int | Fraction | float | Enclosure


@dataclass(frozen=True)
class Quantity:
    """A number that a claim may mention."""

    about: str
    read: Callable[[Any], Value] = field(compare=False)
    """Its value in a position."""
    _: KW_ONLY
    estimate: Callable[[Any], float] | None = field(default=None, compare=False)
    """A quicker stand-in for `read`, to steer a search. It may be wrong."""
    is_the_learners: bool = False
    """It is an attribute of the learner, and not something that the game measures."""
    counts: bool = False
    """It starts at 0, and whether a move adds 1 to it does not depend on its value."""
    is_a_size: bool = False
    """It is a whole number of examples, so a bound on it is rounded up."""
    least: float = 0
    """No run can take it lower."""
    most: float = math.inf
    """No learner can take it higher."""
