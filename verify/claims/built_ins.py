"""Looking up a built-in learner's update rule, or a built-in game's promise, for the prover.

The arguments stay formulas, since they may depend on `forall`. This file is trusted by the prover.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from adversaries.core.promises import Promise
from bounds.formulas.syntax import Node
from learners.update_rules import UpdateRule
from verify.claims.conversions import constant_node, for_built_in, from_python
from verify.claims.namespace import MAX_CHAIN
from verify.claims.registry import EXPORTS, bind_call
from verify.claims.symbolic import SymbolicScope

OVER_CONCEPTS = "|C|"
"""The `coordinates` of a rule or a promise that has one coordinate for each concept of C."""


class NoProof(Exception):
    """The claim is of a kind that the prover does not take. The message says why."""


class Call(NamedTuple):
    """A built-in learner, game or class, with its arguments as written or by default."""

    kind: type
    arguments: Mapping[str, Node]


def call_of(node: Node, scope: SymbolicScope, role: str) -> Call:
    """The call of a built-in that a formula or a name stands for. `role` is for the message."""
    for _ in range(MAX_CHAIN):
        node = scope.definitions.get(node.value, node) if node.kind == "name" else node
    kind = EXPORTS.get(node.value) if node.kind == "call" else None
    if not isinstance(kind, type):
        raise NoProof(f'the {role} is not a built-in that is written as text, such as "Name(n)"')
    bound = bind_call(kind, node, *scope.arguments(node, lambda argument: argument))
    bound.apply_defaults()
    given = bound.arguments.items()
    return Call(
        kind, {k: x if type(x) is Node else constant_node(from_python(x)) for k, x in given}
    )


def update_rule(learner: Call, scope: SymbolicScope) -> UpdateRule:
    """The first of the learner's declared rules that applies to its arguments. Raises NoProof."""
    rules: Iterable[UpdateRule] = vars(learner.kind).get("update_rules", ())
    for rule in rules:
        if _applies(learner, rule.when, scope):
            return rule
    raise NoProof(f"{learner.kind.__name__} declares no rule{_with_these_arguments(rules)}")


def promise_of(game: Call, scope: SymbolicScope, *, over_concepts: bool) -> tuple[Promise, Call]:
    """The first of the game's promises that applies, and the arguments that its formulas read.

    With `over_concepts`, the coordinates must be the concepts of C. Raises NoProof.
    """
    promises: Iterable[Promise] = vars(game.kind).get("promises", ())
    arguments = {"T" if name == "rounds" else name: x for name, x in game.arguments.items()}
    for promise in promises:
        is_of_the_kind = over_concepts == (promise.coordinates == OVER_CONCEPTS)
        if is_of_the_kind and _applies(game, promise.when, scope):
            if promise.within is None:
                return promise, Call(game.kind, arguments)
            with suppress(NoProof):
                if (C := call_of(arguments["C"], scope, "class")).kind is promise.within:
                    return promise, Call(game.kind, {**arguments, **C.arguments})
    raise NoProof(
        f"{game.kind.__name__} makes no promises to this learner{_with_these_arguments(promises)}"
    )


def _applies(call: Call, when: Mapping[str, Iterable[object]], scope: SymbolicScope) -> bool:
    """Whether each argument that `when` names is a constant, and one of the values listed there."""

    def is_one_of(argument: Node, allowed: Iterable[object]) -> bool:
        folded = argument if argument.kind == "list" else scope.fold(argument)
        return folded.kind == "constant" and for_built_in(folded.value) in list(allowed)

    return all(is_one_of(call.arguments[name], allowed) for name, allowed in when.items())


def _with_these_arguments(declared: Iterable[object]) -> str:
    return " with these arguments" if declared else ""
