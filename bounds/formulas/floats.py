"""Formulas in floating point: quick enough to steer a search, and never used for a verdict."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping

from bounds.exact.reals import to_float
from bounds.formulas.syntax import Node

Rough = Callable[[Mapping[str, float]], float]

ROUNDING = 1e-9


def _cleared(x: float) -> float:
    """0 for a number that rounding may have pushed below it."""
    return 0.0 if -ROUNDING < x < 0 else x


_OPERATIONS: dict[str, Callable[..., float]] = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": lambda x, y: math.pow(_cleared(x), y),
    "sqrt": lambda x: math.sqrt(_cleared(x)),
    "exp": math.exp,
    "ln": lambda x: math.log(x) if _cleared(x) else -math.inf,
    "log": lambda x, base: math.log(x, base) if _cleared(x) else math.copysign(math.inf, 1 - base),
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "min": lambda *xs: min(xs),
    "max": lambda *xs: max(xs),
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": lambda n, k: math.comb(round(n), round(k)),
}


def roughly(node: Node) -> Rough:
    """A folded formula as a function of its names. It may raise ArithmeticError or ValueError."""
    if node.kind == "name":
        return operator.itemgetter(node.value)
    if node.kind == "constant":
        number = to_float(node.value)
        return lambda values: number
    operation, operands = _OPERATIONS[node.value], list(map(roughly, node.children))
    return lambda values: operation(*[operand(values) for operand in operands])
