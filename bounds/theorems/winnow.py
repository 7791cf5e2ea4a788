"""Mistake bounds on monotone disjunctions of at most k out of n variables."""

from sympy import Eq

from bounds.symbols import alpha, k, ln, log2, mistakes, n, theta
from bounds.theorem import Theorem

_CONDITIONS = (n >= 1, k >= 0, alpha > 1, theta >= 1 / alpha)
_PROMOTIONS = k * (ln(theta) / ln(alpha) + 1)

WINNOW = Theorem(
    name="winnow",
    about="Winnow, which zeroes weights on a false positive",
    relation=mistakes <= alpha * _PROMOTIONS + n / theta,
    conditions=_CONDITIONS,
    credit="Littlestone (1988)",
    tunable=(alpha, theta),
)

WINNOW_STANDARD = Theorem(
    name="winnow-standard",
    about="Winnow with the usual alpha = 2 and theta = n/2",
    relation=mistakes <= 2 * k * log2(n) + 2,
    conditions=(n >= 1, k >= 0, Eq(alpha, 2), Eq(theta, n / 2)),
    credit="Littlestone (1988)",
)

WINNOW2 = Theorem(
    name="winnow2",
    about="Winnow2, which divides weights by alpha on a false positive",
    relation=mistakes <= (alpha + 1) * _PROMOTIONS + alpha * n / ((alpha - 1) * theta),
    conditions=_CONDITIONS,
    credit="Littlestone (1988)",
    tunable=(alpha, theta),
)
