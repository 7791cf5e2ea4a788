"""The hinge loss of a hyperplane over a run, in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from adversaries.core.quantities import Enclosure
from adversaries.games.labels.hyperplanes import Hyperplane, Length, squared
from learners.concepts.domains import Vector

BITS = 128
"""The precision to which an irrational root is enclosed."""
ZERO = Fraction(0)


def roots(square: Fraction) -> tuple[Fraction, Fraction]:
    """Fractions on either side of the square root, which are equal if it is a fraction.

    >>> roots(Fraction(4, 9))
    (Fraction(2, 3), Fraction(2, 3))
    """
    whole, unit = square.numerator * square.denominator << 2 * BITS, square.denominator << BITS
    root = math.isqrt(whole)
    return Fraction(root, unit), Fraction(root + (root * root < whole), unit)


@dataclass(frozen=True)
class Hinge:
    """The total hinge loss, as `rounds - (right - wrong)/unit` over the rounds without the margin.

    The unit is the score of an instance exactly at the margin. It may be irrational, so the scores
    are summed first and divided once.
    """

    units: tuple[Fraction, Fraction]
    """Limits on the unit."""
    is_sharp: bool
    """True if the margin's square is rational, so it is certain which rounds lack the margin."""
    rounds: int = 0
    right: Fraction = ZERO
    """The sum of the scores on the right side of the hyperplane."""
    wrong: Fraction = ZERO
    """The same for the wrong side, without its sign."""

    @classmethod
    def of(cls, plane: Hyperplane, margin: Length) -> "Hinge":
        """The hinge loss before any round."""
        low, high = (squared(margin, side) * plane.squared_length for side in (0, math.inf))
        return cls((roots(low)[0], roots(high)[1]), is_sharp=low == high)

    def plus(self, plane: Hyperplane, x: Vector, y: int) -> "Hinge":
        """The total after one more round that lacks the margin."""
        score = plane.score(x, y)
        right, wrong = self.right + max(score, ZERO), self.wrong + max(-score, ZERO)
        cancelled = min(right, wrong) if self.is_sharp else ZERO
        return Hinge(
            self.units, self.is_sharp, self.rounds + 1, right - cancelled, wrong - cancelled
        )

    @cached_property
    def high(self) -> Fraction:
        """An upper limit on the total."""
        return self.rounds - self.right / self.units[1] + self.wrong / self.units[0]

    @cached_property
    def rough(self) -> float:
        return float(self.high)

    def enclosure(self) -> Enclosure:
        low = max(ZERO, self.rounds - self.right / self.units[0] + self.wrong / self.units[1])
        return Enclosure(low, (low + self.high) / 2, self.high)
