"""Exact real numbers: fractions, infinities, and expressions evaluated by interval arithmetic."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, reduce
from operator import add, mul
from typing import Any, TypeAlias

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import ComplexResult

FloatInterval: TypeAlias = Any  # mpmath makes an interval type for each context
FIRST_PRECISION = 96
"""The bits of the first attempt: enough for a float, even after the roundings of a long sum."""


@dataclass(frozen=True, eq=False)
class Real:
    """An unevaluated operation ("add", "mul", "pow", "ln", "exp" or "pi") on exact numbers.

    Nothing here is simplified or rounded, so no library's guess at a tie can reach a verdict.
    """

    operation: str
    operands: tuple[Finite, ...] = ()
    _enclosures: dict[int, FloatInterval] = field(default_factory=dict, repr=False)

    @cached_property
    def size(self) -> int:
        return 1 + sum(x.size if isinstance(x, Real) else 1 for x in self.operands)

    @cached_property
    def depth(self) -> int:
        return 1 + max((x.depth for x in self.operands if isinstance(x, Real)), default=0)

    @cached_property
    def bits(self) -> int:
        return max(map(bit_length, self.operands), default=0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Real, (self.operation, self.operands)


Finite: TypeAlias = Fraction | Real
Number: TypeAlias = Fraction | Real | float
"""An exact number. The only floats are the two infinities."""


def bit_length(x: Finite) -> int:
    """The bit length of the largest integer that x is written with."""
    if isinstance(x, Real):
        return x.bits
    return max(x.numerator.bit_length(), x.denominator.bit_length())


@cache
def _context(precision: int) -> Any:
    context = MPIntervalContext()
    context.prec = precision
    return context


def enclose(x: Finite, precision: int = FIRST_PRECISION) -> FloatInterval:
    """An interval that certainly holds x. With too few bits of precision it is the whole line."""
    iv = _context(precision)
    if isinstance(x, Fraction):
        return iv.mpf(x.numerator) / x.denominator if x.denominator > 1 else iv.mpf(x.numerator)
    if precision not in x._enclosures:
        try:
            x._enclosures[precision] = _apply(iv, x, [enclose(y, precision) for y in x.operands])
        except ComplexResult:
            x._enclosures[precision] = iv.mpf(["-inf", "inf"])
    return x._enclosures[precision]


@cache
def _margin(iv: Any) -> FloatInterval:
    """A factor that widens an interval, as mpmath's functions may be off by an ulp or two."""
    return 1 + iv.mpf([-16, 16]) / iv.mpf(2) ** iv.prec


def _apply(iv: Any, x: Real, operands: list[FloatInterval]) -> FloatInterval:
    margin = _margin(iv)
    match x.operation, x.operands:
        case "add", _:
            return reduce(add, operands)
        case "mul", _:
            return reduce(mul, operands)
        case "pow", (_, Fraction(denominator=1) as exponent) if abs(exponent) < 2**32:
            return operands[0] ** int(exponent) * margin
        case "pow", (_, Fraction(numerator=1, denominator=2)):
            return iv.sqrt(operands[0]) * margin
        case "pow", _:
            return _exp(iv, operands[1] * iv.ln(operands[0]) * margin) * margin
        case "ln", _:
            return iv.ln(operands[0]) * margin
        case "exp", _:
            return _exp(iv, operands[0]) * margin
        case _:
            return iv.pi * margin


def _exp(iv: Any, x: FloatInterval) -> FloatInterval:
    if abs(x).b > 2**64:  # mpmath would work to as many bits as x is large
        return iv.mpf([0, iv.exp(-(2**63)).b if x.b < -(2**63) else "inf"])
    return iv.exp(x)


def to_float(x: Number) -> float:
    """The nearest float, for display and for steering searches; infinite past the floats' range."""
    if isinstance(x, Real):
        for precision in (FIRST_PRECISION, 256, 4096):
            box = enclose(x, precision)
            if 0 not in box and box.delta.b < abs(box).a / 2**56:
                break
        return 0.0 if 0 in box else float(box.mid)
    try:
        return float(x)
    except OverflowError:
        return math.inf if x > 0 else -math.inf
