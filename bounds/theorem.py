"""A theorem as data, and the best choice of its free parameters."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import sympy

from bounds.evaluation import Scope
from bounds.printing import to_latex, to_text
from bounds.reals import to_float
from bounds.relations import is_met
from bounds.syntax import FormulaError, Node


@dataclass(frozen=True, kw_only=True)
class Theorem:
    """A relation, the conditions under which it holds, and whose it is."""

    name: str
    about: str
    relation: sympy.Basic
    """A sympy relation; a chain is an `And` of its links."""
    conditions: tuple[sympy.Basic, ...] = ()
    credit: str
    tunable: tuple[sympy.Symbol, ...] = ()
    """The parameters that the learner is free to choose."""
    same_as: Mapping[sympy.Symbol, str] = field(default_factory=dict)
    """Arguments of a game or learner that stand for a symbol under another name."""

    @property
    def symbols(self) -> frozenset[str]:
        parts = (self.relation, *self.conditions)
        return frozenset(symbol.name for part in parts for symbol in part.free_symbols)

    @property
    def text(self) -> str:
        first, *rest = self._links()
        return " ".join([to_text(first), *(f"{r.rel_op} {to_text(r.rhs)}" for r in rest)])

    @property
    def latex(self) -> str:
        first, *rest = self._links()
        tails = (to_latex(r).removeprefix(to_latex(r.lhs)) for r in rest)
        return to_latex(first) + "".join(tails)

    def _links(self) -> list[sympy.Rel]:
        """sympy keeps a conjunction unordered, so put each link after the one it continues."""
        waiting = set(sympy.And.make_args(self.relation))
        chain = [r for r in waiting if all(r.lhs != other.rhs for other in waiting)]
        while len(chain) < len(waiting):
            chain.append(next(r for r in waiting if r.lhs == chain[-1].rhs))
        return chain


def minimise(
    bound: Node, conditions: Sequence[Node], names: Sequence[str], scope: Scope
) -> dict[str, Fraction]:
    """Values of the names, to four digits, that meet the conditions and make the bound least.

    This is a numerical search: a coarse grid, then Nelder-Mead from its best point.
    """
    from scipy.optimize import minimize  # slow to import, and seldom needed

    def height(at: Sequence[float | Fraction]) -> float:
        scope.values.update({name: Fraction(x) for name, x in zip(names, at, strict=True)})
        try:
            allowed = all(is_met(condition, scope) for condition in conditions)
            return to_float(scope.number(bound)) if allowed else math.inf
        except FormulaError:
            return math.inf

    axis = [Fraction(0), *(k * Fraction(10) ** e for e in range(-3, 7) for k in (1, 2, 5))]
    start = min(product(axis, repeat=len(names)), key=height)
    if height(start) == math.inf:
        raise FormulaError(f"no value of {', '.join(names)} meets the conditions")
    options = {"xatol": 1e-7, "fatol": 1e-10}
    found = minimize(height, list(map(float, start)), method="Nelder-Mead", options=options).x
    rounded = [[Fraction(f"{x * nudge:.4g}") for nudge in (1, 1.001, 0.999)] for x in found]
    best = min([start, *product(*rounded)], key=height)
    return dict(zip(names, best, strict=True))
