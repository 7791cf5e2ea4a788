"""Mistake bounds when one concept of the class gives every label."""

from sympy import And, floor

from bounds.theorems.symbols import C, ldim, log2, mistakes, n, size, vc, worst
from bounds.theorems.theorem import Theorem

FIND_S = Theorem(
    name="find-s",
    about="Find-S on monomials over n variables",
    relation=mistakes <= n + 1,
    conditions=(n >= 1,),
    games=("Online",),
    classes="Monomials(n)",
    credit="Valiant (1984)",
)

CONSISTENT = Theorem(
    name="consistent",
    about="Any learner that follows a consistent concept of C",
    relation=mistakes <= size(C) - 1,
    games=("Online",),
    credit="folklore",
)

HALVING = Theorem(
    name="halving",
    about="The majority vote of the consistent concepts, under any tie rule",
    relation=mistakes <= floor(log2(size(C))),
    games=("Online",),
    credit="Barzdin and Freivalds (1972); Littlestone (1988)",
)

SOA = Theorem(
    name="soa",
    about="The Standard Optimal Algorithm; no deterministic learner has a lower bound",
    relation=mistakes <= ldim(C),
    games=("Online",),
    credit="Littlestone (1988)",
)

PARITY = Theorem(
    name="parity",
    about="Gaussian elimination on parities of n bits",
    relation=mistakes <= n,
    conditions=(n >= 1,),
    games=("Online",),
    classes="Parities(n)",
    credit="Helmbold, Sloan and Warmuth (1992); Fischer and Simon (1992)",
)

DIMENSION_CHAIN = Theorem(
    name="dimension-chain",
    about="VC dimension, the optimal mistake bound, and Halving's worst case",
    relation=And(
        vc(C) <= ldim(C), ldim(C) <= worst(mistakes), worst(mistakes) <= floor(log2(size(C)))
    ),
    games=("Online",),
    premises={
        "at least ldim(C) rounds": "game_rounds >= ldim(C)",
        "a deterministic learner": "is_randomised == 0",
    },
    credit="Littlestone (1988)",
)
