"""Mistake bounds on monotone disjunctions of at most k out of n variables."""

from sympy import Eq, symbols

from bounds.theorems.symbols import alpha, k, ln, log2, mistakes, n, theta
from bounds.theorems.theorem import Theorem

margin, U = symbols("margin U")

_CONDITIONS = (n >= 1, k >= 0, alpha > 1, theta >= 1 / alpha)
_PROMOTIONS = k * (ln(theta) / ln(alpha) + 1)

WINNOW = Theorem(
    name="winnow",
    about="Winnow, which zeroes weights on a false positive",
    relation=mistakes <= alpha * _PROMOTIONS + n / theta,
    conditions=_CONDITIONS,
    games=("Online",),
    classes="Disjunctions(n, k)",
    credit="Littlestone (1988)",
    tunable=(alpha, theta),
)

WINNOW_STANDARD = Theorem(
    name="winnow-standard",
    about="Winnow with the usual alpha = 2 and theta = n/2",
    relation=mistakes <= 2 * k * log2(n) + 2,
    conditions=(n >= 1, k >= 0, Eq(alpha, 2), Eq(theta, n / 2)),
    games=("Online",),
    classes="Disjunctions(n, k)",
    credit="Littlestone (1988)",
)

WINNOW2 = Theorem(
    name="winnow2",
    about="Winnow2, which divides weights by alpha on a false positive",
    relation=mistakes <= (alpha + 1) * _PROMOTIONS + alpha * n / ((alpha - 1) * theta),
    conditions=_CONDITIONS,
    games=("Online",),
    classes="Disjunctions(n, k)",
    credit="Littlestone (1988)",
    tunable=(alpha, theta),
)

WINNOW2_MARGIN = Theorem(
    name="winnow2-margin",
    about="Winnow2 on bits that weights u >= 0 of total U separate with a margin",
    relation=mistakes
    <= 8 * n / (margin**2 * theta) + (5 / margin + 14 * ln(theta) / margin**2) * U,
    conditions=(n >= 1, margin > 0, margin <= 1, theta >= 1, Eq(alpha, 1 + margin / 2)),
    games=("SeparableBits",),
    credit="Littlestone (1988)",
    tunable=(theta,),
)
