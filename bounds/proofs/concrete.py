"""Evaluating the formulas of a rule or an invariant exactly, at given numbers and vectors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from bounds.exact.arithmetic import ZERO, Undefined, add, multiply
from bounds.exact.comparison import compare
from bounds.exact.reals import Number
from bounds.formulas.functions import OPERATIONS
from bounds.formulas.relations import SATISFYING
from bounds.formulas.syntax import Node

Coordinate = Mapping[str, Number]
"""The entries of the vectors w, x and u at one coordinate, by name."""


class Unreadable(ArithmeticError):
    """The formula calls a function of classes, such as `vc`."""


@dataclass(frozen=True)
class Concrete:
    """Evaluates formulas at these values. A formula without a value raises ArithmeticError."""

    values: Mapping[str, Number]
    rows: Sequence[tuple[Coordinate, int]] = ()
    """The coordinates that `sum` runs over, each with the number of times that it occurs."""
    compare: Callable[[Number, Number], int] = compare

    def number(self, node: Node, row: Coordinate | None = None) -> Number:
        match node.kind, node.value:
            case "constant", _:
                number: Number = node.value
                return number
            case "name", name:
                return row[name] if row and name in row else self.values[name]
            case "call", "sum":
                terms = ((self.number(node.children[0], row), k) for row, k in self.rows)
                return add(*(x if k == 1 else multiply(x, Fraction(k)) for x, k in terms))
            case "call", "if":
                condition, yes, no = node.children
                return self.number(yes if self.holds(condition, row) else no, row)
            case "apply", "mul" if row:
                return self._product(node.children, row)
            case "apply", operation:
                return OPERATIONS[operation].exactly(*(self.number(x, row) for x in node.children))
        raise Unreadable(f"`{node.text}` is not a number")

    def _product(self, factors: Sequence[Node], row: Coordinate) -> Number:
        """A product at one coordinate. It is 0 if one factor is, even if another is undefined."""
        numbers, failure = [], None
        for factor in factors:
            try:
                numbers.append(self.number(factor, row))
            except Undefined as problem:
                failure = problem
            if ZERO in numbers[-1:]:
                return ZERO
        if failure:
            raise failure
        return multiply(*numbers)

    def holds(self, condition: Node, row: Coordinate | None = None) -> bool:
        if condition.kind != "chain":
            truths = (self.holds(part, row) for part in condition.children)
            return any(truths) if condition.kind == "or" else all(truths)
        sides = pairwise(self.number(side, row) for side in condition.children)
        pairs = zip(sides, condition.value, strict=True)
        return all(self.compare(a, b) in SATISFYING[relation] for (a, b), relation in pairs)
