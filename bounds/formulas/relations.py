"""Relations between formulas: their truth at a point, and over a range of points."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

from bounds.exact.comparison import Undecided, compare, sign
from bounds.exact.reals import Number
from bounds.formulas.evaluation import Scope, is_number
from bounds.formulas.functions import OPERATIONS
from bounds.formulas.syntax import FormulaError, Node

# The results of compare(left, right) that satisfy each relation.
SATISFYING = {"<=": {-1, 0}, "<": {-1}, ">=": {0, 1}, ">": {1}, "==": {0}, "!=": {-1, 1}}


@dataclass(frozen=True)
class Link:
    """One relation of a chain such as `a <= b <= c`."""

    left: Node
    relation: str
    right: Node
    text: str

    @property
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names

    def mirrored(self) -> Link:
        relation = self.relation.translate(str.maketrans("<>", "><"))
        return Link(self.right, relation, self.left, self.text)

    def fold(self, scope: Scope) -> Link:
        return Link(scope.operand(self.left), self.relation, scope.operand(self.right), self.text)

    def sides(self, values: Mapping[str, Number]) -> tuple[Number, Number]:
        scope = Scope(values)
        return scope.number(self.left), scope.number(self.right)

    def holds(self, values: Mapping[str, Number]) -> bool | None:
        """Whether the link holds; None if the sides can be neither told apart nor proved equal."""
        return self.holds_over({name: (value, value) for name, value in values.items()})

    def holds_over(
        self, box: Mapping[str, tuple[Number, Number]], *, monotone: bool = False
    ) -> bool | None:
        """True if the link holds on all of the box, False if nowhere on it, otherwise None.

        The box gives each name an interval, and only its corners are evaluated. So the answer is
        None unless `trend` shows the link to be monotone, or the caller says so with `monotone`.
        """
        wide = [name for name, (low, high) in box.items() if low != high]
        if not monotone and any(self.trend(name) is None for name in wide):
            return None
        corners = product(*({low, high} for low, high in box.values()))
        try:
            orders = [compare(*self.sides(dict(zip(box, at, strict=True)))) for at in corners]
        except Undecided:
            return None
        except FormulaError as problem:
            if isinstance(problem.__cause__, Undecided):
                return None
            raise
        possible = set(range(min(orders), max(orders) + 1))
        satisfying = SATISFYING[self.relation]
        return possible <= satisfying or (None if possible & satisfying else False)

    def is_defined(self, values: Mapping[str, Number]) -> bool:
        try:
            self.sides(values)
        except FormulaError:
            return False
        return True

    def trend(self, name: str) -> int | None:
        """1 if left minus right rises with the name, -1 if it falls, 0 if neither, or None."""
        return _common_trend([_trend(self.left, name), _times(-1, _trend(self.right, name))])

    def strain(self, name: str) -> int | None:
        """Like `trend`, but 1 if raising the name moves the link towards being false."""
        direction = {"<": 1, ">": -1}.get(self.relation[0])
        return _times(direction, self.trend(name))

    def strain_everywhere(self, name: str) -> int:
        """`strain`, but 0 if that is unknown, or if a side may be undefined at some value."""
        is_total = not any(_is_under_a_partial(side, name) for side in (self.left, self.right))
        return (is_total and self.strain(name)) or 0

    def is_linear_in(self, name: str) -> bool:
        """Whether both sides are written as linear in the name, with any coefficient."""
        return _is_linear(self.left, name) and _is_linear(self.right, name)

    def slope(self, name: str) -> Fraction | None:
        """The name's coefficient in left minus right; None unless it is a known fraction."""
        left, right = _slope(self.left, name), _slope(self.right, name)
        return None if left is None or right is None else left - right


def links(node: Node) -> list[Link]:
    """The relations that a claim asserts."""
    if node.kind == "and":
        return [link for child in node.children for link in links(child)]
    if node.kind == "or":
        raise node.error("`or` can be used in `assume`, but not in a claim")
    if node.kind != "chain":
        raise node.error("expected a relation, with one of <=  <  >=  >  ==")
    return [
        Link(left, relation, right, left.place.to(right.place).text)
        for relation, (left, right) in zip(node.value, pairwise(node.children), strict=True)
    ]


def is_met(condition: Node, scope: Scope) -> bool:
    """Whether a condition holds. It is read from the left, and only as far as needed."""
    if condition.kind == "or":
        return any(is_met(child, scope) for child in condition.children)
    try:
        return all(_is_met(link, scope) for link in links(condition))
    except Undecided as problem:
        raise condition.error(f"cannot decide this condition: {problem}") from None


def _is_met(link: Link, scope: Scope) -> bool:
    """Whether the link holds. `==` and `!=` also compare texts, and objects of one type."""
    if link.relation in ("==", "!="):
        left, right = scope.value(link.left), scope.value(link.right)
        if type(left) is type(right) and not is_number(left):
            return bool(left == right) == (link.relation == "==")
    return compare(scope.number(link.left), scope.number(link.right)) in SATISFYING[link.relation]


def _trend(node: Node, name: str) -> int | None:
    if name not in node.names:
        return 0
    if node.kind == "name":
        return 1
    if node.kind != "apply":
        return None
    trends = [_trend(child, name) for child in node.children]
    fixed = [child.value for child in node.children if child.kind == "constant"]
    if OPERATIONS[node.value].rises:
        return _common_trend(trends)
    if node.value == "neg":
        return _times(-1, trends[0])
    if len(fixed) != len(trends) - 1:
        return None
    first_varies = node.children[0].kind != "constant"
    match node.value:
        case "mul":
            return _times(-1 if sum(sign(x) < 0 for x in fixed) % 2 else 1, _common_trend(trends))
        case "div" if first_varies:
            return _times(sign(fixed[0]), trends[0])
        case "log" if first_varies:
            return _times(compare(fixed[0], Fraction(1)), trends[0])
        case "pow" if not first_varies and sign(fixed[0]) > 0:
            return _times(compare(fixed[0], Fraction(1)), trends[1])
    return None


def _slope(node: Node, name: str) -> Fraction | None:
    if name not in node.names or node.kind == "name":
        return Fraction(name in node.names)
    slopes = [slope for child in node.children if (slope := _slope(child, name)) is not None]
    if node.kind != "apply" or len(slopes) < len(node.children):
        return None
    fixed = [c.value for c in node.children if c.kind == "constant" and type(c.value) is Fraction]
    has_fixed_factors = len(fixed) == len(slopes) - 1
    match node.value:
        case "add":
            return sum(slopes, Fraction(0))
        case "neg":
            return -slopes[0]
        case "mul" if has_fixed_factors:
            return Fraction(sum(slopes) * math.prod(fixed))
        case "div" if has_fixed_factors and name in node.children[0].names and fixed[0]:
            return Fraction(slopes[0] / fixed[0])
    return None


def _is_linear(node: Node, name: str) -> bool:
    holding = [child for child in node.children if name in child.names]
    is_a_factor = node.value == "mul" or (node.value == "div" and holding == [node.children[0]])
    is_linear = node.value in ("add", "neg") or (is_a_factor and len(holding) == 1)
    return not holding or (is_linear and all(_is_linear(child, name) for child in holding))


def _is_under_a_partial(node: Node, name: str) -> bool:
    """Whether the name occurs inside a partial function, such as a root or a logarithm."""
    if name not in node.names or node.kind != "apply":
        return False
    below = (_is_under_a_partial(child, name) for child in node.children)
    return OPERATIONS[node.value].is_partial or any(below)


def _times(a: int | None, b: int | None) -> int | None:
    return None if a is None or b is None else a * b


def _common_trend(trends: list[int | None]) -> int | None:
    moving = set(trends) - {0}
    return 0 if not moving else moving.pop() if len(moving) == 1 else None
