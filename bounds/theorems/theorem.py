"""A theorem as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bounds.formulas.parser import parse
from bounds.formulas.printing import to_text
from bounds.formulas.typesetting import typeset

if TYPE_CHECKING:
    import sympy

FUNCTIONS = ("vc", "ldim", "growth", "rademacher", "worst", "O")
"""What a theorem may call, beside arithmetic."""


@dataclass(frozen=True, kw_only=True)
class Theorem:
    """A named bound: its relation, the conditions under which it holds, and who proved it."""

    name: str
    about: str
    relation: sympy.Basic
    """A sympy relation; a chain is an `And` of its links."""
    conditions: tuple[sympy.Basic, ...] = ()
    """Conditions on the relation's symbols, and on others that the learner or the game gives."""
    credit: str
    games: tuple[str, ...] = ()
    """The games that the theorem applies to, by name; a harder variant as in "noisy Online"."""
    classes: str = ""
    """A formula for the class that every target must be in; empty if any class will do."""
    premises: Mapping[str, str] = field(default_factory=dict)
    """Further conditions. Each key finishes the sentence "It needs ...", and maps to a formula.

    A formula may read the theorem's symbols, the run's quantities and a game's `facts`. It may read
    an argument x as `learner_x`, `game_x` or `class_x`. A premise that reads an argument which the
    learner or the game does not have is not checked.
    """
    unchecked: str = ""
    """A condition that no formula can express. With one, exceeding the bound refutes nothing."""
    tunable: tuple[sympy.Symbol, ...] = ()
    """The parameters that the learner is free to choose."""
    same_as: Mapping[sympy.Symbol, str] = field(default_factory=dict)
    """For a symbol, the other name by which a game or learner may take it as an argument."""
    defaults: Mapping[sympy.Symbol, int] = field(default_factory=dict)
    """Values for symbols that only some games have."""
    of_the_learner: tuple[sympy.Symbol, ...] = ()
    """The symbols that stand for quantities which the learner itself reports."""
    is_false: bool = False
    """True for a published bound that is kept so that it can be refuted."""

    @property
    def symbols(self) -> frozenset[str]:
        parts = (self.relation, *self.conditions)
        return frozenset(symbol.name for part in parts for symbol in part.free_symbols)

    @property
    def needs(self) -> list[str]:
        """Everything that the theorem assumes, as text for a reader."""
        return [
            *map(to_text, self.conditions),
            *([f"the game {' or '.join(self.games)}"] if self.games else []),
            *([f"a class within {self.classes}"] if self.classes else []),
            *self.premises,
            *filter(None, [self.unchecked]),
        ]

    @property
    def text(self) -> str:
        first, *rest = self._links()
        return " ".join([to_text(first), *(f"{r.rel_op} {to_text(r.rhs)}" for r in rest)])

    @property
    def latex(self) -> str:
        return typeset(parse(self.text, FUNCTIONS))

    def _links(self) -> list[sympy.Rel]:
        """The chain's relations from left to right, an order that sympy's `And` does not keep."""
        waiting = {self.relation} if self.relation.is_Relational else set(self.relation.args)
        chain = [r for r in waiting if all(r.lhs != other.rhs for other in waiting)]
        while len(chain) < len(waiting):
            chain.append(next(r for r in waiting if r.lhs == chain[-1].rhs))
        return chain
