"""Mistake bounds and sample sizes for the classes that are learnable from examples alone."""

from sympy import Expr, Max, Sum, binomial, floor, symbols

from bounds.theorems.pac import CLEAN
from bounds.theorems.symbols import delta, eps, k, ln, log2, mistakes, n, samples
from bounds.theorems.theorem import Theorem

i, d, rules = symbols("i d rules")

_SHORT = (k >= 1, k <= n)
_CLAUSES = Sum(2**i * binomial(n, i), (i, 1, k))
_TERMS = _CLAUSES + 1
"""The number of terms of at most k literals, the empty one included."""
_SHORT_CLAUSES_OR_TERMS = {
    "a class within k-CNF or k-DNF": "min(class_cnf_width, class_dnf_width) <= k",
    "a class within k-CNF, for clauses": 'learner_keeps != "clauses" or class_cnf_width <= k',
    "a class within k-DNF, for terms": 'learner_keeps != "terms" or class_dnf_width <= k',
}

K_CNF = Theorem(
    name="k-cnf",
    about="Elimination on k-CNF and k-DNF, and so on k-term DNF and k-clause CNF",
    relation=mistakes <= Sum((2**i - 1) * binomial(n, i), (i, 1, k)) + 1,
    conditions=_SHORT,
    games=("Online",),
    premises=_SHORT_CLAUSES_OR_TERMS,
    credit="Valiant (1984); Pitt and Valiant (1988)",
)

K_CNF_SAMPLES = Theorem(
    name="k-cnf-samples",
    about="Occam's bound for k-CNF and k-DNF",
    relation=samples <= (_CLAUSES * ln(2) + ln(1 / delta)) / eps,
    conditions=(*_SHORT, *CLEAN),
    games=("Sample",),
    premises=_SHORT_CLAUSES_OR_TERMS,
    credit="Valiant (1984)",
)

DECISION_LISTS = Theorem(
    name="decision-lists",
    about="Occam's bound for k-decision lists: of T terms there are at most 3^T T! <= (3T)^T",
    relation=samples <= (_TERMS * ln(3 * _TERMS) + ln(1 / delta)) / eps,
    conditions=(*_SHORT, *CLEAN),
    games=("Sample",),
    premises={"a class within the k-decision lists": "class_list_width <= k"},
    credit="Rivest (1987)",
)

DECISION_LISTS_ONLINE = Theorem(
    name="decision-lists-online",
    about="LevelledDecisionList on k-decision lists of `rules` rules, the default included",
    relation=mistakes <= 2 * rules * _TERMS,
    conditions=_SHORT,
    games=("Online",),
    classes="DecisionLists(n, k, rules)",
    credit="Helmbold, Sloan and Warmuth (1990)",
)

JUNTAS = Theorem(
    name="juntas",
    about="Occam's bound for functions of k of n bits",
    relation=samples <= (2**k * ln(2) + ln(binomial(n, k) / delta)) / eps,
    conditions=(k >= 0, k <= n, *CLEAN),
    games=("Sample",),
    classes="Juntas(n, k)",
    credit="folklore",
)

JUNTAS_HALVING = Theorem(
    name="juntas-halving",
    about="Halving on functions of k of n bits",
    relation=mistakes <= floor(2**k + log2(binomial(n, k))),
    conditions=(k >= 0, k <= n),
    games=("Online",),
    classes="Juntas(n, k)",
    premises={"a vote of all the juntas": "learner_C == Juntas(n, k)"},
    credit="folklore",
)

BOXES = Theorem(
    name="boxes",
    about="The tightest box in d dimensions",
    relation=samples <= 2 * d * ln(2 * d / delta) / eps,
    conditions=(k <= 1, *CLEAN),
    games=("Sample",),
    classes="Boxes(d)",
    credit="Blumer, Ehrenfeucht, Haussler and Warmuth (1989)",
    defaults={k: 1},
)


def _greedy_cover(vc_of_a_part: Expr) -> Expr:
    """A sample size that meets the VC bound for a greedy cover of a target with k parts.

    On m examples the cover has r = k ln(m) + 1 parts, and so a dimension of at most 2 vc r
    log2(3r). Hence m must be at least A r log2(3r). As A > 100, that is below (A k)^2 for the r of
    (A k)^2 examples, which is the r used here.
    """
    A = 16 * vc_of_a_part * log2(13 / eps) / eps
    r = 2 * k * ln(A * k) + 1
    return Max(4 * log2(2 / delta) / eps, A * r * log2(3 * r))


BOXES_UNION = Theorem(
    name="boxes-union",
    about="A greedy cover of a union of k boxes in d dimensions",
    relation=samples <= _greedy_cover(2 * d),
    conditions=CLEAN,
    games=("Sample",),
    classes="Boxes(d, k)",
    credit="Blumer, Ehrenfeucht, Haussler and Warmuth (1989)",
)

HALFSPACES = Theorem(
    name="halfspaces",
    about="A greedy cover of the outside of k halfspaces in d dimensions",
    relation=samples <= _greedy_cover(d + 1),
    conditions=CLEAN,
    games=("Sample",),
    classes="Halfspaces(d, k)",
    credit="Blumer, Ehrenfeucht, Haussler and Warmuth (1989)",
)
