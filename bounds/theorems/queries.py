"""Bounds on membership and equivalence queries. The final query, answered yes, is counted."""

from sympy import Eq, Expr, ceiling, floor, symbols

from bounds.theorems.pac import CLEAN
from bounds.theorems.symbols import C, delta, eps, ldim, ln, log2, n, samples, size, worst
from bounds.theorems.theorem import Theorem

equivalence_queries, membership_queries = symbols("equivalence_queries membership_queries")
letters, longest, terms, clauses, leaves, Q = symbols("letters longest terms clauses leaves Q")


_ANY_HYPOTHESIS = {
    "equivalence queries": "game_equivalence == 1",
    "hypotheses outside the class": "game_proper == 0",
}


def _pair(
    name: str, about: str, credit: str, classes: str, equivalence: Expr, membership: Expr
) -> list[Theorem]:
    relations = {
        name: ("Equivalence", equivalence_queries <= equivalence),
        f"{name}-membership": ("Membership", membership_queries <= membership),
    }
    return [
        Theorem(
            name=key,
            about=f"{kind} queries of {about}",
            relation=relation,
            games=("Teacher",),
            classes=classes,
            premises={"both kinds of query": "game_equivalence == game_membership == 1"},
            credit=credit,
        )
        for key, (kind, relation) in relations.items()
    ]


EQUIVALENCE_QUERIES = Theorem(
    name="equivalence-queries",
    about="Halving through equivalence queries, with hypotheses outside the class",
    relation=equivalence_queries <= floor(log2(size(C))) + 1,
    games=("Teacher",),
    premises=_ANY_HYPOTHESIS,
    credit="Angluin (1988); Littlestone (1988)",
)

EQUIVALENCE_QUERIES_OPTIMAL = Theorem(
    name="equivalence-queries-optimal",
    about="SOA through equivalence queries, which no learner without membership queries beats",
    relation=Eq(worst(equivalence_queries), ldim(C) + 1),
    games=("Teacher",),
    premises=_ANY_HYPOTHESIS,
    credit="Littlestone (1988)",
)

EQUIVALENCE_QUERIES_TO_PAC = Theorem(
    name="equivalence-queries-to-pac",
    about="A learner of at most Q equivalence queries, each answered by fresh examples",
    relation=samples <= Q * (ln(1 / delta) + (Q + 1) * ln(2) / 2) / eps + Q,
    unchecked="a learner that asks at most Q equivalence queries",
    conditions=(*CLEAN, Q >= 1),
    games=("Sample",),
    credit="Angluin (1988)",
)

L_STAR, L_STAR_MEMBERSHIP = _pair(
    "l-star",
    "L* on automata of n states",
    "Angluin (1987)",
    "DFAs(n, class_letters, class_longest)",
    n,
    (letters + 1) * n * (n + longest * (n - 1)),
)

RIVEST_SCHAPIRE, RIVEST_SCHAPIRE_MEMBERSHIP = _pair(
    "rivest-schapire",
    "Rivest and Schapire's learner on automata of n states",
    "Rivest and Schapire (1993)",
    "DFAs(n, class_letters, class_longest)",
    n,
    n * (letters * n + 1) + (n - 1) * ceiling(log2(longest)),
)

MONOTONE_DNF, MONOTONE_DNF_MEMBERSHIP = _pair(
    "monotone-dnf",
    "the learner of monotone DNF",
    "Valiant (1984); Angluin (1988)",
    "MonotoneDNFs(class_n, terms)",
    terms + 1,
    terms * n,
)

HORN, HORN_MEMBERSHIP = _pair(
    "horn",
    "the learner of Horn sentences",
    "Angluin, Frazier and Pitt (1992)",
    "HornSentences(n, clauses)",
    clauses * (2 * n + 1) + 1,
    clauses**2 * (n + 1),
)

# A tree with c leaves 0 and d leaves 1 takes c (d + 1) + 1 and c d n (n + 1)/2 queries.
TREE_QUERIES, TREE_QUERIES_MEMBERSHIP = _pair(
    "tree-queries",
    "the CDNF learner on decision trees",
    "Bshouty (1995)",
    "DecisionTrees(class_n, leaves)",
    floor((leaves + 1) ** 2 / 4) + 1,
    floor(leaves**2 / 4) * n * (n + 1) / 2,
)

# The modules of these two learners prove their bounds.
READ_ONCE, READ_ONCE_MEMBERSHIP = _pair(
    "read-once",
    "the learner of read-once formulas",
    "derived for this learner, after Angluin, Hellerstein and Karpinski (1993)",
    "ReadOnceFormulas(n)",
    n + 1,
    n * (n + 1) * (2 * n + 1) / 3 + 2 * n + 1,
)

READ_TWICE, READ_TWICE_MEMBERSHIP = _pair(
    "read-twice",
    "the learner of read-twice DNF",
    "derived for this learner; the class is Aizenstein and Pitt's (1991) and Hancock's (1991)",
    "ReadTwiceDNFs(n)",
    4 * n**2 + n + 2,
    2 * n**4 + 3 * n**2 + 1,
)
