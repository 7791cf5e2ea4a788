"""The operations of the formula language, on exact numbers, with their domains and limits."""

import math
from fractions import Fraction
from functools import cmp_to_key, lru_cache, reduce
from typing import cast

from bounds.exact import comparison
from bounds.exact.comparison import compare, settle, sign
from bounds.exact.reals import Finite, Number, Real, bit_length, to_float

MAX_DIGITS = 100_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
MAX_OPERATIONS = 1_000_000
ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(ArithmeticError):
    """The formula has no value here."""


class TooLarge(Undefined):
    def __init__(self, reason: str = f"numbers are limited to {MAX_DIGITS:,} digits") -> None:
        super().__init__(reason)


def _real(operation: str, *operands: Number) -> Real:
    x = Real(operation, cast(tuple[Finite, ...], operands))
    if x.depth > 120:
        raise TooLarge("the formula is too deeply nested, counting the names in `let`")
    if x.size > MAX_OPERATIONS:
        raise TooLarge(f"a formula is limited to {MAX_OPERATIONS:,} operations, sums written out")
    return x


def _limited(x: Fraction) -> Fraction:
    if bit_length(x) > MAX_BITS:
        raise TooLarge
    return x


def add(*terms: Number) -> Number:
    if infinities := {x for x in terms if isinstance(x, float)}:
        if len(infinities) > 1:
            raise Undefined("infinity minus infinity has no value")
        return infinities.pop()
    rational = reduce(lambda a, b: _limited(a + b), _fractions(terms), ZERO)
    reals = [x for x in terms if isinstance(x, Real)]
    return _real("add", *reals, rational) if reals else rational


def multiply(*factors: Number) -> Number:
    """The product. Zero times infinity is zero, as in 0 ln 0."""
    if any(isinstance(x, float) for x in factors):
        direction = math.prod(map(sign, factors))
        return direction * math.inf if direction else ZERO
    rational = reduce(lambda a, b: _limited(a * b), _fractions(factors), ONE)
    reals = [x for x in factors if isinstance(x, Real)]
    return _real("mul", rational, *reals) if reals and rational else rational


def _fractions(numbers: tuple[Number, ...]) -> list[Fraction]:
    return [x for x in numbers if isinstance(x, Fraction)]


def negate(x: Number) -> Number:
    return multiply(-ONE, x)


def subtract(a: Number, b: Number) -> Number:
    return add(a, negate(b))


def divide(a: Number, b: Number) -> Number:
    if isinstance(a, float) and isinstance(b, float):
        raise Undefined("infinity over infinity has no value")
    return multiply(a, power(b, -ONE))


def _whole_root(number: int, degree: int) -> tuple[int, bool]:
    """The integer root, rounded down, and whether it is exact."""
    if degree == 2:
        return (floor := math.isqrt(number)), floor**2 == number
    from sympy import integer_nthroot  # slow to import

    root: tuple[int, bool] = integer_nthroot(number, degree)
    return root


def power(base: Number, exponent: Number) -> Number:
    exponent, direction = settle(exponent), sign(base)
    if exponent == 0 or base == 1:
        return ONE
    if direction == 0:
        if sign(exponent) < 0:
            raise Undefined("division by zero")
        return ZERO
    if direction < 0:
        if not (isinstance(exponent, Fraction) and exponent.denominator == 1):
            raise Undefined("a negative number has only whole powers")
        magnitude = power(negate(base), exponent)
        return negate(magnitude) if exponent % 2 else magnitude
    if isinstance(base, float) or isinstance(exponent, float):
        return exp(multiply(exponent, ln(base)))
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        root = _root(base, exponent.denominator)
        if root is not None and abs(exponent.numerator) * (bit_length(root) - 1) <= MAX_BITS:
            result = root**exponent.numerator
            if bit_length(result) <= MAX_BITS:
                return result
    is_root = isinstance(exponent, Fraction) and abs(exponent) <= 1
    if not (is_root and 1e-300 < to_float(base) < 1e300):
        _require_in_range(multiply(exponent, ln(base)))
    return _real("pow", base, exponent)


def _root(x: Fraction, degree: int) -> Fraction | None:
    if degree == 1:
        return x
    if degree > bit_length(x):
        return None
    (top, exact), (bottom, also) = (_whole_root(n, degree) for n in x.as_integer_ratio())
    return Fraction(int(top), int(bottom)) if exact and also else None


def _require_in_range(logarithm: Number) -> None:
    if not -1e15 < to_float(logarithm) < MAX_DIGITS * math.log(10):
        raise TooLarge


def exp(x: Number) -> Number:
    if isinstance(x, float):
        return x if x > 0 else ZERO
    _require_in_range(x)
    return ONE if x == 0 else _real("exp", x)


def ln(x: Number) -> Number:
    if (direction := sign(x)) < 0:
        raise Undefined("a negative number has no logarithm")
    if direction == 0:
        return -math.inf
    if isinstance(x, float):
        return x
    return ZERO if x == 1 else _real("ln", x)


@lru_cache(maxsize=256, typed=True)  # the members of a family share a few, such as log2|C|
def log(x: Number, base: Number) -> Number:
    if sign(base) <= 0 or compare(base, ONE) == 0:
        raise Undefined("a logarithm's base must be positive and not 1")
    quotient = divide(ln(x), ln(base))
    if isinstance(x, Fraction) and isinstance(base, Fraction) and isinstance(quotient, Real):
        near = to_float(quotient)
        if abs(near) * (bit_length(base) - 1) <= bit_length(x) and base ** round(near) == x:
            return Fraction(round(near))
    return quotient


def floor(x: Number) -> Number:
    return x if isinstance(x, float) else Fraction(comparison.floor(x))


def whole(x: Number) -> int:
    x = settle(x)
    if not isinstance(x, Fraction) or x.denominator != 1 or x < 0:
        raise Undefined("this needs a whole number, 0 or more")
    return x.numerator


def factorial(n: Number) -> Number:
    if whole(n) > 30_000:
        raise TooLarge
    return _limited(Fraction(math.factorial(whole(n))))


def binomial(n: Number, k: Number) -> Number:
    top, chosen = whole(n), whole(k)
    if min(chosen, top - chosen) * top.bit_length() > 4 * MAX_BITS:
        raise TooLarge
    return _limited(Fraction(math.comb(top, chosen)))


def sqrt(x: Number) -> Number:
    return power(x, Fraction(1, 2))


def ceil(x: Number) -> Number:
    return negate(floor(negate(x)))


def absolute(x: Number) -> Number:
    return negate(x) if sign(x) < 0 else x


def least(*xs: Number) -> Number:
    return min(xs, key=cmp_to_key(compare))


def greatest(*xs: Number) -> Number:
    return max(xs, key=cmp_to_key(compare))


CONSTANTS: dict[str, Number] = {"e": Real("exp", (ONE,)), "pi": Real("pi"), "inf": math.inf}
