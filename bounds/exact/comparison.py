"""Exact comparison: rounding never decides."""

import math
from fractions import Fraction

from bounds.exact.reals import FIRST_PRECISION, Finite, Number, Real, enclose, to_float

MAX_PRECISION = 2**16
MAX_WORK = 5_000_000
"""The limit on bits of precision times operations. Past it, a comparison is left undecided."""


class Undecided(ArithmeticError):
    """Two numbers agree to thousands of digits, yet cannot be proved equal."""


def is_provably_zero(x: Real) -> bool:
    from bounds.exact import ties  # it needs sympy, which is slow to import

    return ties.is_provably_zero(x)


def sign(x: Number) -> int:
    if not isinstance(x, Real):
        return (x > 0) - (x < 0)
    precision, tried_a_proof = FIRST_PRECISION, False
    while precision <= MAX_PRECISION:
        box = enclose(x, precision)
        if 0 not in box:
            return 1 if box.a > 0 else -1
        if precision >= 256 and not tried_a_proof:
            if is_provably_zero(x):
                return 0
            tried_a_proof = True
        if precision > 4096 + 8 * x.bits or precision * x.size > MAX_WORK:
            break
        precision *= 4
    raise Undecided("two numbers are too close to tell apart, and cannot be proved equal")


def compare(a: Number, b: Number) -> int:
    """-1, 0 or 1 as a is below, equal to or above b."""
    if isinstance(a, float) or isinstance(b, float):
        a, b = (x if isinstance(x, float) else 0.0 for x in (a, b))
    if isinstance(a, Real) or isinstance(b, Real):
        assert not isinstance(a, float) and not isinstance(b, float)
        return sign(Real("add", (a, Real("mul", (Fraction(-1), b)))))
    return (a > b) - (a < b)


def floor(x: Finite) -> int:
    if isinstance(x, Fraction):
        return math.floor(x)
    precision = FIRST_PRECISION
    while not enclose(x, precision).delta.b < 0.25:
        if (precision := 4 * precision) > MAX_PRECISION:
            raise Undecided("a number is too large to round")
    above = int(enclose(x, precision).b) + 1
    while compare(x, Fraction(above)) < 0:
        above -= 1
    return above


def settle(x: Number) -> Number:
    """The simple fraction that x provably equals, such as 3 for ln(8)/ln(2); otherwise x."""
    if not isinstance(x, Real) or not math.isfinite(near := to_float(x)):
        return x
    guess = Fraction(near).limit_denominator(10_000)
    difference = Real("add", (x, -guess))
    is_near = all(0 in enclose(difference, precision) for precision in (FIRST_PRECISION, 256))
    return guess if is_near and is_provably_zero(difference) else x
