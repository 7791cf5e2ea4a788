"""Turning formulas into clauses on polynomials, in order to assume them or to prove them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import TypeAlias

from bounds.exact.reals import Number, Real
from bounds.formulas.relations import Link
from bounds.formulas.syntax import Node
from bounds.proofs.trusted.argument import Stuck, is_pointwise
from bounds.proofs.trusted.cells import Cell, Reasons
from bounds.proofs.trusted.checker import Checker, Clause, SignLiteral
from bounds.proofs.trusted.lemmas import not_negative, positive
from bounds.proofs.trusted.polynomials import Quotient
from bounds.proofs.trusted.unknowns import ONE, ZERO, Unknowns

MAX_CLAUSES = 64
Values: TypeAlias = Mapping[str, Quotient | Mapping[Cell, Quotient]]
"""The value of each name that a formula may read; for a coordinate, its value in each cell."""
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


class Reader(Unknowns):
    """Reads the formulas of one step of a proof, and holds all that is known in that step."""

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self.cells: list[Cell] = []
        """The cells that may hold a coordinate."""

    def value(self, node: Node, values: Values, cell: Cell | None = None) -> Quotient:
        """The formula's value, for a coordinate of the cell. Raises Stuck if it may have none."""
        match node.kind, node.value:
            case "constant", number:
                return self._constant(number)
            case "name", name if name in values:
                if isinstance(found := values[name], Quotient):
                    return found
                if cell:
                    return found[cell]
            case "call", "sum":
                return self.total(node.children[0], values)
            case "call", "if":
                return self.value(self._chosen(node, values, cell), values, cell)
            case "apply", "mul" if cell:  # 0 times anything is 0, as in u ln(w) where u = w = 0
                return self._product(node.children, values, cell)
            case "apply", operation:
                operands = [self.value(x, values, cell) for x in node.children]
                return self._applied(operation, operands)
        raise Stuck(f"the prover cannot read `{node.text}`")

    def total(self, term: Node, values: Values) -> Quotient:
        """The term's sum over all coordinates."""
        return sum((cell.sum_of(self.value(term, values, cell)) for cell in self.cells), ZERO)

    def _constant(self, number: Number) -> Quotient:
        if isinstance(number, Fraction):
            return Quotient(number)
        if not isinstance(number, Real):
            raise Stuck("the prover reads only finite numbers")
        if number.operation == "pi":
            return self.enclosed(Quotient("pi()"), number)
        return self._applied(number.operation, list(map(self._constant, number.operands)))

    def _chosen(self, choice: Node, values: Values, cell: Cell | None) -> Node:
        """The branch that an `if` is proved to take."""
        condition, yes, no = choice.children
        for holds, branch in ((True, yes), (False, no)):
            goals = self.clauses(condition, values, cell, holds=holds)
            may_hold = all(any(literal.truth is not False for literal in goal) for goal in goals)
            if may_hold and all(self.facts.proof_of(goal, cell) is not None for goal in goals):
                return branch
        raise Stuck(f"the prover cannot split on `{condition.text}`, which bits do not decide")

    def _product(self, factors: Sequence[Node], values: Values, cell: Cell) -> Quotient:
        result, failures = ONE, []
        for factor in factors:
            try:
                result *= self.value(factor, values, cell)
            except Stuck as failure:
                failures.append(failure)
            if result == ZERO:
                return ZERO
        if failures:
            raise failures[0]
        return result

    def _applied(self, operation: str, operands: Sequence[Quotient]) -> Quotient:
        a, b = operands[0], operands[-1]
        match operation:
            case "add":
                return sum(operands, ZERO)
            case "mul":
                return math.prod(operands, start=ONE)
            case "neg":
                return -a
            case "div":
                return a * self.inverse(b)
            case "pow" if b.constant is not None and b.constant.denominator == 1:
                return self.whole_power(a, int(b.constant))
            case "pow" if b.constant != Fraction(1, 2):
                return self.exp(b * self.ln(a))
            case "sqrt" | "pow":
                return self.sqrt(a)
            case "exp":
                return self.exp(a)
            case "ln":
                return self.ln(a)
            case "log":
                return self.ln(a) * self.inverse(self.ln(b))
            case "abs":
                return self.greatest([a, -a])
            case "max":
                return self.greatest(operands)
            case "min":
                return -self.greatest(-x for x in operands)
            case "floor":
                return self.floor(a)
            case "ceil":
                return -self.floor(-a)
        raise Stuck(f"the prover does not know `{operation}`")

    def is_whole(self, node: Node, values: Values) -> bool:
        """Whether the formula is shown to be a whole number."""
        if node.kind != "apply" or node.value in ("floor", "ceil"):
            x = self.value(node, values)
            return not x.below and x.top.content.denominator == 1 and x.names <= self.facts.wholes
        if node.value == "pow":
            is_closed = self.facts.establishes(not_negative(self.value(node.children[1], values)))
        else:
            is_closed = node.value in ("add", "mul", "neg", "abs", "min", "max")
        return is_closed and all(self.is_whole(x, values) for x in node.children)

    # Relations.

    def clauses(
        self, condition: Node, values: Values, cell: Cell | None = None, *, holds: bool = True
    ) -> list[Clause]:
        """Clauses that together say that the condition holds, or that it does not."""
        if condition.kind == "chain":
            sides = pairwise(self.value(side, values, cell) for side in condition.children)
            relations = (r if holds else _OPPOSITE[r] for r in condition.value)
            parts = [[compared(a, r, b)] for r, (a, b) in zip(relations, sides, strict=True)]
        elif condition.kind in ("and", "or"):
            parts = [self.clauses(x, values, cell, holds=holds) for x in condition.children]
        else:
            raise Stuck(f"`{condition.text}` is not a relation")
        if holds != (condition.kind == "or"):
            return [clause for part in parts for clause in part]
        if math.prod(map(len, parts)) > MAX_CLAUSES:
            raise Stuck(f"`{condition.text}` has too many cases")
        return [sum(choice, ()) for choice in product(*parts)]

    def cells_for(self, condition: Node, values: Values) -> Sequence[Cell | None]:
        """The cells in which to read the condition: all if it is pointwise, and else just None."""
        coordinates = [name for name, x in values.items() if not isinstance(x, Quotient)]
        return self.cells if is_pointwise(condition, coordinates) else [None]

    def sides(self, link: Link, values: Values, cell: Cell | None) -> tuple[Quotient, Quotient]:
        return self.value(link.left, values, cell), self.value(link.right, values, cell)

    def assume(self, condition: Node, values: Values, why: str, *, holds: bool = True) -> None:
        for cell in self.cells_for(condition, values):
            for clause in self.clauses(condition, values, cell, holds=holds):
                self.facts.add(self.facts.sharpened(clause), [why], cell)

    def prove(self, links: Iterable[Link], values: Values) -> Reasons:
        """Prove the links, which are known from then on. Returns what they follow from."""
        reasons = Reasons()
        for link in links:
            for cell in self.cells_for(as_condition(link), values):
                a, b = self.sides(link, values, cell)
                goal = compared(a, link.relation, b)
                if (why := self.facts.proof_of(goal, cell, is_main=True)) is None:
                    raise Stuck(f"`{link.text}` was not shown")
                self.facts.add(goal, why, cell)
                reasons |= why
        return reasons


def compared(a: Quotient, relation: str, b: Quotient) -> Clause:
    gap = b - a if "<" in relation else a - b
    if relation in ("==", "!="):
        equation = SignLiteral(gap.top.primitive, "==")
        return (equation,) if relation == "==" else equation.negation
    return (not_negative(gap) if "=" in relation else positive(gap),)


def as_condition(link: Link) -> Node:
    return Node("chain", (link.relation,), (link.left, link.right), link.left.place)
