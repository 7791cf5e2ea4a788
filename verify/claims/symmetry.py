"""Which symmetries of a concept class provably make no difference to a claim.

A symmetry permutes the class's points or swaps their labels. It is inferred from the claim's
formulas, in which the class may appear as `|C|`, or as the first argument of a built-in that
declares the symmetry. Any other use of the class rules out every symmetry.
"""

from collections.abc import Iterable
from functools import reduce
from operator import and_
from typing import Any

from bounds import THEOREMS, Theorem
from bounds.formulas.syntax import Node
from bounds.formulas.tokens import canonical
from learners.concepts.symmetries import Symmetry, invariance_of
from verify.claims.claim import conditions_of
from verify.claims.points import Point
from verify.claims.registry import EXPORTS, signature_of


def symmetry_of(point: Point) -> Symmetry:
    """The claim's symmetry in the point's family; none unless that is its only searched set."""
    if len(point.spaces) != 1:
        return Symmetry.NONE
    ((name, space),) = point.spaces.items()
    try:
        return (
            invariance_of(type(space)).symmetry & _Inference(point, canonical(name)).of_the_claim()
        )
    except (ValueError, TypeError, RecursionError):
        # `assume` can hide a faulty formula from vetting. Judging a member will report it.
        return Symmetry.NONE


def _common(symmetries: Iterable[Symmetry]) -> Symmetry:
    return reduce(and_, symmetries, Symmetry.ALL)


class _Inference:
    """Infers a symmetry for each part of a claim. `searched` is the name of the class."""

    def __init__(self, point: Point, searched: str) -> None:
        self.point, self.claim, self.searched = point, point.claim, searched
        self.scope = point.scope()
        self._of_names: dict[str, Symmetry] = {}

    def of_the_claim(self) -> Symmetry:
        claim, read = self.claim, self.point.read
        if claim.rule or claim.like is not None:
            return Symmetry.NONE
        players = [self._meaning(read(x)) for x in (claim.learner, claim.against) if x is not None]
        symmetry = self._of_the_match(*players) if players else Symmetry.ALL
        if claim.theorem:
            symmetry &= self._of_the_theorem(THEOREMS[claim.theorem], players)
        else:
            symmetry &= self._of_a_value(read(claim.measure or claim.claim))
        symmetry &= _common(self._of_a_value(read(x)) for x in conditions_of(claim))
        # A definition is evaluated even if nothing uses it, and might fail on some classes only.
        return symmetry & _common(map(self._of_a_definition, self.scope.definitions.values()))

    def _of_the_match(self, learner: Node, game: Node) -> Symmetry:
        """The symmetry that both players declare; none if the learner needs a wrapper to play."""
        symmetry = self._of_a_call(learner) & self._of_a_call(game)
        if not symmetry:
            return symmetry
        kind: Any = EXPORTS[learner.value]
        is_unwrapped = issubclass(kind, getattr(EXPORTS[game.value], "roles", ()))
        return symmetry if is_unwrapped else Symmetry.NONE

    def _of_the_theorem(self, theorem: Theorem, players: list[Node]) -> Symmetry:
        """The symmetry of the theorem's formulas; none if they may read the class via a player."""
        held_as = {
            next(iter(self._arguments(player)))
            for player in players
            if self._takes_the_class(player)
        }
        stated = theorem.text, *theorem.conditions, *theorem.premises.values()
        formulas = list(map(self.point.read, stated))
        names = {name for formula in formulas for name in formula.names}
        arguments = {f"{player}_{name}" for player in ("learner", "game") for name in held_as}
        is_read_indirectly = (
            theorem.classes
            or held_as.intersection(theorem.same_as.values())
            or any(name in arguments or name.startswith("class_") for name in names)
            or not all(self._is_the_class(self.point.read(name)) for name in held_as)
        )
        return Symmetry.NONE if is_read_indirectly else _common(map(self._of_a_value, formulas))

    def _of_a_definition(self, node: Node) -> Symmetry:
        if self._is_the_class(node := self._meaning(node)):
            return Symmetry.ALL
        return self._of_a_call(node) if self._takes_the_class(node) else self._of_a_value(node)

    def _of_a_value(self, node: Node) -> Symmetry:
        """The symmetry that leaves the formula's value unchanged."""
        if self._is_the_class(node) or node.kind in ("reference", "mention"):
            return Symmetry.NONE
        if node.kind == "name" and (definition := self.scope.definitions.get(node.value)):
            if node.value not in self._of_names:
                self._of_names[node.value] = self._of_a_value(definition)
            return self._of_names[node.value]
        if node.kind == "apply" and node.value == "abs" and self._is_the_class(node.children[0]):
            return Symmetry.ALL
        if self._takes_the_class(node):
            makes_an_object = isinstance(EXPORTS[node.value], type)
            return Symmetry.NONE if makes_an_object else self._of_a_call(node)
        return _common(map(self._of_a_value, node.children))

    def _of_a_call(self, node: Node) -> Symmetry:
        """The symmetry that a built-in declares, as far as its other arguments keep it."""
        if not self._takes_the_class(node):
            return Symmetry.NONE
        symmetry, only_if = invariance_of(EXPORTS[node.value])
        _, *others = self._arguments(node).items()
        for name, argument in others if symmetry else ():
            symmetry &= self._of_a_value(argument)
            # The searched name has no value here, so an argument that depends on it raises.
            if symmetry and name in only_if and self.scope.value(argument) not in only_if[name]:
                return Symmetry.NONE
        return symmetry

    def _takes_the_class(self, node: Node) -> bool:
        """Whether this is a call of a built-in whose first argument is the class."""
        if node.kind != "call" or node.value not in EXPORTS:
            return False
        first = next(iter(signature_of(EXPORTS[node.value]).parameters), "")
        argument = self._arguments(node).get(first)
        return isinstance(argument, Node) and self._is_the_class(argument)

    def _arguments(self, call: Node) -> dict[str, Any]:
        positional, named = self.scope.arguments(call, lambda argument: argument)
        return signature_of(EXPORTS[call.value]).bind(*positional, **named).arguments

    def _is_the_class(self, node: Node) -> bool:
        node = self._meaning(node)
        return node.kind == "name" and node.value == self.searched

    def _meaning(self, node: Node) -> Node:
        """The formula without enclosing brackets, and with a defined name replaced by its value."""
        if node.kind == "group":
            return self._meaning(node.children[0])
        if node.kind == "name" and node.value in self.scope.definitions:
            return self._meaning(self.scope.definitions[node.value])
        return node
