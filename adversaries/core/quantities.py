"""What a game measures, and how far a measurement can be trusted."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

FLOAT_TOLERANCE = Fraction(1, 10**9)


class Enclosure(NamedTuple):
    """A measured value, and limits between which the true one lies. Only infinities are floats."""

    low: Fraction | float
    value: Fraction | float
    high: Fraction | float
    rounded: bool = False
    """True if the limits only allow for rounding. They can prevent a refutation, but not a pass."""
    sampled: bool = False
    """True if the limits hold only with high probability."""
    computed: bool = False
    """True if the game itself summed the floats. Then rounding can prevent a pass too."""

    @classmethod
    def of(cls, value: Value) -> Enclosure:
        """The value with its limits. Those of a float allow an error in the ninth digit or so."""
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


def as_float(value: Value) -> float:
    """The value as a float, or the largest float if it is too large for one."""
    number = value.value if isinstance(value, Enclosure) else value
    try:
        return float(number)
    except OverflowError:
        return sys.float_info.max if number > 0 else -sys.float_info.max


@dataclass(frozen=True)
class Quantity:
    """A number that a claim may mention."""

    read: Callable[[Any], Value] = field(compare=False)
    """Its value in a position; in `Rules.quantities`, its value in the rules' state."""
    _: KW_ONLY
    estimate: Callable[[Any], float] | None = field(default=None, compare=False)
    """A quicker stand-in for `read`, to steer a search. It may be wrong."""
    is_the_learners: bool = False
    """True if it is an attribute of the learner, and not something that the game measures."""
    counts: bool = False
    """True if it starts at 0, a move adds 0 or 1, and the position's key decides which."""
    total: Callable[[Any], Any] | None = field(default=None, compare=False)
    """Its value as a plain number, if the position's key decides how much each move adds to it."""
    is_the_clock: bool = False
    """True if it is the number of moves since the opening."""
    is_a_size: bool = False
    """True for a whole number of examples, a bound on which is rounded up."""
    least: float = 0
    """A lower limit on its value in any run."""
    most: float = math.inf
    """An upper limit on its value for any learner."""
