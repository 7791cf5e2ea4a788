"""Mistake bounds against n experts, the best of which errs at most m times."""

from sympy import Eq, Or, symbols

from bounds.symbols import beta, ln, log2, m, mistakes, n
from bounds.theorem import Theorem

W_init, W_fin = symbols("W_init W_fin")

WEIGHTED_MAJORITY = Theorem(
    name="weighted-majority",
    about="Weighted Majority from equal weights; beta = 0 needs a perfect expert and gives log2(n)",
    relation=mistakes <= (log2(n) + m * log2(1 / beta)) / log2(2 / (1 + beta)),
    conditions=(n >= 1, m >= 0, beta >= 0, beta < 1, Or(beta > 0, Eq(m, 0))),
    credit="Littlestone and Warmuth (1994)",
    tunable=(beta,),
    same_as={m: "best"},
)

WEIGHTED_MAJORITY_TOTALS = Theorem(
    name="weighted-majority-totals",
    about="Weighted Majority from any weights, whose total starts at W_init and stays >= W_fin",
    relation=mistakes <= ln(W_init / W_fin) / ln(2 / (1 + beta)),
    unchecked="the weights total W_init at first, and never less than W_fin",
    conditions=(W_fin > 0, W_init >= W_fin, beta >= 0, beta < 1),
    credit="Littlestone and Warmuth (1994)",
)
