"""The exact values of a rule's or an invariant's formulas, on actual coordinates."""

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
"""One coordinate's w, x or u."""


class Unreadable(ArithmeticError):
    """The formula calls a function of classes, such as `vc`."""


@dataclass(frozen=True)
class Concrete:
    """Numbers at which to read formulas. The methods raise ArithmeticError if there is no value."""

    values: Mapping[str, Number]
    rows: Sequence[tuple[Coordinate, int]] = ()
    """Each kind of coordinate, and how many there are of it."""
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
        """The product, which for a coordinate is 0 if one factor is, whatever the others are."""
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
