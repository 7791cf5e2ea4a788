"""The operations of the formula language, each exactly, in floats and as Python source."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from bounds.exact import arithmetic as exact
from bounds.exact.reals import Number

ANY_NUMBER = range(2, 10**6)
ROUNDING = 1e-9


class Operation(NamedTuple):
    exactly: Callable[..., Number]
    roughly: Callable[..., float]
    """The operation in floats, to steer a search. It may raise ArithmeticError or ValueError."""
    python: str
    """A template of its Python source, for exported tests; see `in_python`."""
    operands: range = range(1, 2)
    rises: bool = False
    """True if the result never falls as an operand rises."""
    jumps: bool = False
    """True if the operation is not continuous."""
    is_partial: bool = False
    """True if the operation is undefined where its first operand is negative."""


def _clamped(x: float) -> float:
    """x, or 0 if x is negative by no more than a rounding error."""
    return 0.0 if -ROUNDING < x < 0 else x


def _rough_log(x: float, base: float = math.e) -> float:
    return math.log(x, base) if _clamped(x) else math.copysign(math.inf, 1 - base)


def _rough_power(base: float, exponent: float = 0.5) -> float:
    return math.pow(_clamped(base), exponent)


FUNCTIONS = {
    "sqrt": Operation(exact.sqrt, _rough_power, "math.sqrt({})", rises=True, is_partial=True),
    "exp": Operation(exact.exp, math.exp, "math.exp({})", rises=True),
    "ln": Operation(exact.ln, _rough_log, "math.log({})", rises=True, is_partial=True),
    "log": Operation(exact.log, _rough_log, "math.log({all})", range(1, 3), is_partial=True),
    "floor": Operation(exact.floor, math.floor, "math.floor({})", rises=True, jumps=True),
    "ceil": Operation(exact.ceil, math.ceil, "math.ceil({})", rises=True, jumps=True),
    "abs": Operation(exact.absolute, abs, "abs({})"),
    "min": Operation(exact.least, min, "min({all})", ANY_NUMBER, rises=True),
    "max": Operation(exact.greatest, max, "max({all})", ANY_NUMBER, rises=True),
    "factorial": Operation(exact.factorial, lambda n: math.gamma(n + 1), "math.factorial({})"),
    "binomial": Operation(
        exact.binomial, lambda n, k: math.comb(round(n), round(k)), "math.comb({all})", range(2, 3)
    ),
}
"""The operations that a formula calls by name."""
OPERATIONS = {
    "add": Operation(exact.add, lambda *terms: sum(terms), "({sum})", rises=True),
    "mul": Operation(exact.multiply, lambda *factors: math.prod(factors), "({product})"),
    "neg": Operation(exact.negate, operator.neg, "(-{})"),
    "div": Operation(exact.divide, operator.truediv, "({} / {})"),
    "pow": Operation(exact.power, _rough_power, "({} ** {})"),
    **FUNCTIONS,
}


def in_python(name: str, operands: list[str]) -> str:
    """The operation as Python source, given the source of its operands."""
    joints = {"all": ", ", "sum": " + ", "product": " * "}
    joined = {way: joint.join(operands) for way, joint in joints.items()}
    return OPERATIONS[name].python.format(*operands, **joined)
