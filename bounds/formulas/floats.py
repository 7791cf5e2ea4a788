"""Formulas in floating point: quick enough to steer a search, and never used for a verdict."""

import operator
from collections.abc import Callable, Mapping

from bounds.exact.reals import to_float
from bounds.formulas.functions import OPERATIONS
from bounds.formulas.syntax import Node

Rough = Callable[[Mapping[str, float]], float]


def roughly(node: Node) -> Rough:
    """A folded formula as a function of its names. It may raise ArithmeticError or ValueError."""
    if node.kind == "name":
        return operator.itemgetter(node.value)
    if node.kind == "constant":
        number = to_float(node.value)
        return lambda values: number
    operation, operands = OPERATIONS[node.value].roughly, list(map(roughly, node.children))
    return lambda values: operation(*[operand(values) for operand in operands])
