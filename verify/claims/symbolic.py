"""Reading a claim's formulas while some of its names stay unknown."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from bounds.formulas.relations import is_met
from bounds.formulas.syntax import Node
from bounds.proofs.trusted.argument import is_pointwise
from verify.claims.claim import RESERVED
from verify.claims.namespace import ClaimScope
from verify.claims.registry import EXPORTS


class SymbolicScope(ClaimScope):
    """A scope in which the `unknowns` stay names, and `sum(f)` and `if(...)` stay calls.

    The size of a class that depends on unknowns becomes one more unknown.
    """

    def __init__(
        self, definitions: Mapping[str, Node], folder: Path, unknowns: Collection[str] = RESERVED
    ) -> None:
        super().__init__(definitions, folder)
        self.unknowns = set(unknowns)
        self.classes: set[str] = set()
        """The unknowns that stand for a class."""
        self.sizes: dict[str, Node] = {}
        """For each unknown that is the size of a class, that class."""

    def with_only(self, values: Mapping[str, Node]) -> "SymbolicScope":
        """A scope for a built-in's formulas, with only these names and the reserved ones."""
        scope = SymbolicScope({}, self.folder, self.unknowns.intersection(RESERVED))
        scope.values, scope.classes, scope.sizes = dict(values), self.classes, self.sizes
        return scope

    def parameters(self) -> set[str]:
        return super().parameters() | self.unknowns

    def name(self, node: Node) -> Node:
        return node if node.value in self.unknowns else super().name(node)

    def call(self, node: Node) -> Node:
        match node.kind, node.value, node.children:
            case "call", "sum", (term,):
                return replace(node, children=(self.operand(term),))
            case "call", "if", (condition, yes, no) if condition.kind in ("chain", "and", "or"):
                if not (folded := self.condition(condition)).names:
                    return self.operand(yes if is_met(condition, self) else no)
                return replace(node, children=(folded, self.operand(yes), self.operand(no)))
            case "call", "if", _:
                raise node.error("`if` takes a relation and two values, as in if(y == 1, 2 w, w)")
            case "call", name, arguments if name in EXPORTS:
                folded = replace(node, children=tuple(map(self._argument, arguments)))
                if folded.names:
                    return folded
        return super().call(node)

    def _argument(self, node: Node) -> Node:
        is_named = node.kind == "keyword"
        return replace(node, children=(self.fold(*node.children),)) if is_named else self.fold(node)

    def _apply(self, node: Node) -> Node:
        folded = super()._apply(node)
        if (folded.kind, folded.value) == ("apply", "abs") and self._is_a_class(*folded.children):
            (of,) = folded.children
            known = (name for name, other in self.sizes.items() if is_same(of, other))
            name = next(known, f"|{of.value}|" if of.kind == "name" else f"|C{len(self.sizes)}.|")
            self.sizes[name] = of
            return replace(node, kind="name", value=name, children=())
        return folded

    def _is_a_class(self, node: Node) -> bool:
        if node.kind == "call":
            return isinstance(EXPORTS.get(node.value), type)
        return node.kind == "name" and node.value in self.classes

    def condition(self, node: Node) -> Node:
        """Fold both sides of a relation, or of several relations joined by `and` or `or`."""
        if node.kind not in ("chain", "and", "or"):
            raise node.error("expected a relation, with one of <=  <  >=  >  ==")
        part = self.operand if node.kind == "chain" else self.condition
        # Each side keeps its place, so that the text of a link is what was written.
        sides = (replace(part(side), place=side.place) for side in node.children)
        return replace(node, children=tuple(sides))


def is_same(a: Node, b: Node) -> bool:
    """Whether two folded formulas are written alike."""
    pairs = zip(a.children, b.children, strict=False)
    is_alike = (a.kind, len(a.children)) == (b.kind, len(b.children)) and a.value == b.value
    return is_alike and all(is_same(x, y) for x, y in pairs)


def reading_only(allowed: Collection[str], formula: Node, *, pointwise: bool = True) -> Node:
    """The folded formula itself. Raises ValueError if it reads a reserved name not in `allowed`.

    Unless `pointwise`, w and x may appear only inside sum(...).
    """
    if forbidden := formula.names.intersection(RESERVED).difference(allowed):
        may = ", ".join(["the parameters", *allowed])
        raise formula.error(f"this cannot read `{min(forbidden)}`, but only {may}")
    if not pointwise and is_pointwise(formula, ("w", "x")):
        raise formula.error("this is one value for all coordinates, so w and x go inside sum(...)")
    return formula
