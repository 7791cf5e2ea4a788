"""Finding the value of each of a theorem's symbols."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from bounds import Theorem
from bounds.exact.comparison import compare
from bounds.exact.reals import to_float
from bounds.formulas.evaluation import is_number
from bounds.formulas.tokens import canonical
from learners.adapters.recipe import Recipe
from learners.arguments import Declared
from learners.concepts.base import ConceptClass
from learners.protocols import Learner
from verify.claims.conversions import from_python, show
from verify.claims.namespace import ClaimScope

_SYNONYMS = {"fit_intercept": "intercept", "learn_intercept": "intercept"}
"""Our names for arguments of scikit-learn and river."""


class _Offer(NamedTuple):
    """A value that a symbol could take, and where it comes from."""

    owner: str
    name: str
    value: Any
    is_rounded: bool = False
    """True if the value is the float that users' code got in place of the exact number."""


def bind(theorem: Theorem, scope: ClaimScope, learner: Learner | None, game: object) -> None:
    """Set each symbol from `for`, `let` and the players' arguments, which must all agree."""
    offers = [*_offers("the learner", learner), *_offers("the game", game)]
    aliases = {symbol.name: name for symbol, name in theorem.same_as.items()}
    defaults = {symbol.name: value for symbol, value in theorem.defaults.items()}
    for symbol in sorted(theorem.symbols):
        if symbol in scope.quantities and symbol in scope.definitions:
            raise ValueError(
                f"`{symbol}` is measured in the game, so `for` and `let` cannot set it"
            )
        sources = [offer for offer in offers if offer.name == symbol]
        if symbol in scope.definitions or symbol in scope.quantities:
            if (declared := scope.named(symbol)).kind != "constant":
                continue
            sources.insert(0, _Offer("`for` or `let`", symbol, declared.value))
        if not sources and symbol in defaults:
            sources.append(_Offer("the theorem", symbol, from_python(defaults[symbol])))
        if not sources:
            hint = f", equal to `{aliases[symbol]}`" if symbol in aliases else ""
            hint += ", or give a `learner` and a game `against` it" if game is None else ""
            raise ValueError(f"`{symbol}` has no value: give it in `for` or `let`{hint}")
        sources += [offer for offer in offers if offer.name == aliases.get(symbol)]
        first, *others = sorted(sources, key=lambda offer: offer.is_rounded)
        for other in others:
            if not _agree(first, other, scope):
                raise ValueError(
                    f"`{symbol}` is {show(first.value)} in {first.owner}, "
                    f"but {show(other.value)} in `{other.name}` of {other.owner}"
                )
        scope.values[symbol] = first.value


def _offers(owner: str, player: Any) -> Iterator[_Offer]:
    """The player's arguments, and then those of any learner or class among them."""
    arguments: Mapping[str, Any] = getattr(player, "symbols", getattr(player, "arguments", {}))
    for name, value in arguments.items():
        if value is not None:
            yield _Offer(owner, canonical(name), from_python(value), isinstance(value, float))
        if isinstance(value, Declared | Recipe | Learner):
            yield from _offers(f"{value!r:.60}", value)


def arguments_of(player: object, prefix: str) -> dict[str, Any]:
    """A player's arguments, for a theorem's premises. A list x also gives x_spread, max - min.

    A class gives only its own arguments, since what is true of one of its parts need not be true of
    the whole.
    """
    found: dict[str, Any] = {}
    for inner, name, value, _ in _offers("", player):
        if inner and isinstance(player, ConceptClass):
            continue
        value = Fraction(value) if isinstance(value, bool) else value
        found.setdefault(prefix + _SYNONYMS.get(name, name), value)
        if isinstance(value, list | tuple) and value and all(isinstance(x, Real) for x in value):
            found.setdefault(f"{prefix}{name}_spread", from_python(max(value) - min(value)))
    return {**found, **{prefix + name: math.inf for name in getattr(player, "unlimited", ())}}


def _agree(a: _Offer, b: _Offer, scope: ClaimScope) -> bool:
    if not (is_number(a.value) and is_number(b.value)):
        return bool(scope.made(a.value) == scope.made(b.value))
    return to_float(a.value) == to_float(b.value) if b.is_rounded else not compare(a.value, b.value)
