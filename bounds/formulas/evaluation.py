"""Evaluating formulas: the known parts are computed, and the rest stays a formula."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from bounds.exact.arithmetic import CONSTANTS, Undefined
from bounds.exact.comparison import Undecided, settle, sign
from bounds.exact.reals import Number, Real
from bounds.formulas.functions import OPERATIONS
from bounds.formulas.syntax import Node, suggestion
from bounds.formulas.tokens import FUNCTION_NAMES

MAX_SIZE = 1_000_000
MAX_TERMS = 10_000


class Items(tuple[Any, ...]):
    """A bracketed list. It remembers its brackets, since it may be an interval such as (0, 1]."""

    brackets = "[]"


def is_number(value: object) -> bool:
    return isinstance(value, Fraction | Real | float)


def constant(value: Any, at: Node) -> Node:
    return Node("constant", value, (), at.place)


class Scope:
    """The values of names, and evaluation with them. Subclasses add calls and sizes of objects.

    A name's value may be a formula, which is then put in its place.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = dict(values)
        self._terms = self._open_sums = 0

    def known_names(self) -> set[str]:
        return {*self.parameters(), *FUNCTION_NAMES}

    def parameters(self) -> set[str]:
        return set(self.values)

    def name(self, node: Node) -> Node:
        if node.value not in self.values and node.value not in CONSTANTS:
            raise node.error(f"`{node.text}` is not defined. {self.hint(node.value)}")
        value = self.values.get(node.value, CONSTANTS.get(node.value))
        return value if isinstance(value, Node) else constant(value, node)

    def hint(self, name: str) -> str:
        known = self.known_names()
        for cut in range(min(len(name) - 1, 40), 0, -1):
            if name[:cut] in known and name[cut:] in self.parameters():
                return f"Did you mean `{name[:cut]} {name[cut:]}`?"
        advice = suggestion(name, known)
        return advice if advice.startswith("Did") else suggestion(name, self.parameters())

    def call(self, node: Node) -> Node:
        if node.value == "sum":
            return self._sum(node)
        raise node.error(f"`{node.value}` is not a function. {self.hint(node.value)}")

    def _sum(self, node: Node) -> Node:
        if len(node.children) != 4 or node.children[1].kind != "name":
            raise node.error("`sum` takes a term, its index and two ends, as in sum(2^i, i, 0, k)")
        term, index, *ends = node.children
        first, last = (settle(self.number(end)) for end in ends)
        if not all(isinstance(end, Fraction) and end.denominator == 1 for end in (first, last)):
            raise node.error("the ends of a sum must be whole numbers")
        assert isinstance(first, Fraction) and isinstance(last, Fraction)
        self._terms = (self._terms if self._open_sums else 0) + max(0, int(last - first) + 1)
        if self._terms > MAX_TERMS:
            raise node.error(f"a sum is limited to {MAX_TERMS:,} terms, with those of sums in it")

        def at(part: Node, i: int) -> Node:
            if (part.kind, part.value) == ("name", index.value):
                return constant(Fraction(i), part)
            return replace(part, children=tuple(at(child, i) for child in part.children))

        terms = (at(term, i) for i in range(int(first), int(last) + 1))
        zero = constant(Fraction(0), node)
        self._open_sums += 1
        try:
            return self.fold(replace(node, kind="apply", value="add", children=(zero, *terms)))
        finally:
            self._open_sums -= 1

    def size(self, node: Node) -> Number:
        raise node.error(f"`{node.text}` has no size")

    def fold(self, node: Node) -> Node:
        """The formula with every known part replaced by its value."""
        match node.kind:
            case "constant":
                return node
            case "name":
                return self.name(node)
            case "call" | "reference" | "mention":
                return self.call(node)
            case "group":
                return self.fold(node.children[0])
            case "list":
                items = Items(self.value(child) for child in node.children)
                items.brackets = node.value
                return constant(items, node)
            case "apply":
                return self._apply(node)
            case "keyword":
                raise node.error("a named argument belongs in a call")
        raise node.error("expected a value here, not a relation or a range")

    def value(self, node: Node) -> Any:
        folded = self.fold(node)
        if folded.kind != "constant":
            cause = f"`{node.text}` depends on the run or is being fitted"
            raise node.error(f"{cause}, so it cannot be used here")
        return folded.value

    def number(self, node: Node) -> Number:
        value: Number = self.value(self.operand(node))
        return value

    def operand(self, node: Node) -> Node:
        """`fold` for a part that must be a number. Here `[x]` means `(x)`, and is not a list."""
        if node.kind == "list" and len(node.children) == 1:
            return self.operand(node.children[0])
        folded = self.fold(node)
        if folded.kind == "constant" and not is_number(folded.value):
            raise node.error(f"`{node.text}` is not a number")
        return folded

    def _apply(self, node: Node) -> Node:
        try:
            operands = self._operands(node)
            if all(x.kind == "constant" for x in operands):
                return constant(OPERATIONS[node.value].exactly(*(x.value for x in operands)), node)
        except (Undefined, Undecided) as problem:
            raise node.error(f"`{node.text[:60]}` has no value: {problem}") from problem
        folded = replace(node, children=operands)
        if folded.size > MAX_SIZE or folded.depth > 120:
            raise node.error("the formula is too large, counting the names in `let`")
        return folded

    def _operands(self, node: Node) -> tuple[Node, ...]:
        first, *rest = node.children
        if node.value == "abs":
            x = self.fold(first)
            is_object = x.kind == "constant" and not is_number(x.value)
            return (constant(self.size(x), x) if is_object else x,)
        if node.value in ("ln", "log") and (first.kind, first.value) == ("apply", "div"):
            # ln(1/0) is infinite, so that m ln(1/beta) is 0 at m = beta = 0.
            top, bottom = map(self.operand, first.children)
            known = top.kind == bottom.kind == "constant"
            if known and sign(bottom.value) == 0 and sign(top.value) > 0:
                first = constant(math.inf, first)
            else:
                first = replace(first, children=(top, bottom))
        return tuple(map(self.operand, (first, *rest)))
