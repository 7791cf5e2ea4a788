"""The built-in names that a claim may call, and their signatures."""

import inspect
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import adversaries
import learners
from bounds.formulas.syntax import Node, suggestion

EXPORTS: dict[str, Callable[..., Any]] = {
    name: getattr(package, name) for package in (learners, adversaries) for name in package.__all__
}
CALLABLES = frozenset({*EXPORTS, "worst", "O"})
ON_COORDINATES = frozenset({"sum", "if"})
"""The extra functions that a `rule` and `invariants` may use."""
signature_of = cache(inspect.signature)


def bind_call(
    function: Callable[..., Any], node: Node, positional: tuple[Any, ...], named: dict[str, Any]
) -> Any:
    """The arguments bound to the function's parameters, or None if it has no signature.

    Raises FormulaError, pointing into `node`, if they do not fit.
    """
    try:
        signature = signature_of(function)
    except (ValueError, TypeError):  # compiled code may have no signature
        return None
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
    for child in node.children:
        if child.kind == "keyword" and child.value not in signature.parameters and not takes_any:
            advice = suggestion(child.value, signature.parameters)
            raise child.error(f"{node.value} has no argument `{child.value}`. {advice}")
    try:
        return signature.bind(*positional, **named)
    except TypeError as problem:
        raise node.error(f"{problem}; it takes {_spelt(signature)}") from None


def _spelt(signature: inspect.Signature) -> str:
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    text = str(inspect.Signature(bare)).replace("'", '"')
    return re.sub(r"Fraction\((\d+), (\d+)\)", r"\1/\2", text)


def usage(name: str) -> str:
    """How a claim file calls a built-in name."""
    return name + (_spelt(signature_of(EXPORTS[name])) if name in EXPORTS else "(quantity)")
