"""The classes of formulas, automata and regions, and their learners from samples."""

import math
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from adversaries import Teacher
from learners import (
    Automaton,
    Boxes,
    CDNFLearner,
    ClauseElimination,
    CNFs,
    DecisionLists,
    DecisionTrees,
    DFAs,
    DNFs,
    FirstJunta,
    GreedyBoxes,
    GreedyDecisionList,
    GreedyHalfspaces,
    Halfspaces,
    HornLearner,
    HornSentences,
    Juntas,
    LStar,
    MonotoneDNFLearner,
    MonotoneDNFs,
    ReadOnceFormulas,
    ReadOnceLearner,
    ReadTwiceDNFs,
    ReadTwiceLearner,
    RivestSchapire,
    TightestBox,
)
from learners.concepts.domains import UnitCube, Words
from learners.concepts.expressions import Expression
from learners.concepts.generated import literal_sets
from tests.helpers import worst_found
from tests.learners.online.test_online import examples, trained

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(
    "C, size",
    [
        (MonotoneDNFs(4, 6), 168),  # Dedekind's number
        (HornSentences(3, 12), 122),  # twice the 61 closure systems on three elements
        (ReadOnceFormulas(4), 1146),
        (ReadTwiceDNFs(3), 190),
        (DNFs(3, k=1), 28),
        (DNFs(3, terms=1), 28),
        (CNFs(3, k=2), 166),
        (CNFs(3), 256),
        (DecisionTrees(3), 256),
        (DecisionTrees(3, leaves=2), 8),
        (DecisionTrees(3, rank=1), 96),
        (DecisionLists(3, 1, 4), 96),
        (Juntas(3, 2), 38),
        (DFAs(2), 26),
        (DFAs(3), 1054),
    ],
    ids=repr,
)
def test_sizes(C, size):
    assert C.size == size <= C.most and all(c in C for c in C)


CLASSES = [
    DNFs(5, 2, 3),
    CNFs(5, clauses=2),
    MonotoneDNFs(5, 3),
    HornSentences(5, 3),
    ReadTwiceDNFs(5),
    ReadOnceFormulas(5),
    DecisionLists(5, 2, 4),
    DecisionTrees(5, leaves=7, depth=4, rank=2),
    Juntas(5, 3),
    DFAs(4, letters=3),
    Boxes(2, 2),
    Halfspaces(3, 2),
]


@pytest.mark.parametrize("C", CLASSES, ids=repr)
@given(seeds)
def test_drawn_concepts_belong_and_are_found_by_name(C, seed):
    rng = Random(seed)
    for c in [drawn := C.draw(rng), C.varied(drawn, rng), *C.extremes(rng)]:
        xs, found = [C.domain.draw(rng) for _ in range(20)], C.find(str(c))
        assert c in C and list(map(found, xs)) == list(map(c, xs))
        if isinstance(c, Expression):
            assert c.table(5) == sum(c(x) << i for i, x in enumerate(C.domain))
            bits = c.setting(label := seed % 2, rng)
            forced = [tuple(bits.get(i, b) for i, b in enumerate(x)) for x in xs * bool(bits)]
            assert set(map(c, forced)) <= {label}


@pytest.mark.parametrize(
    "C, name",
    [
        (DNFs(3, k=1), "x1 & x2"),
        (DNFs(3, terms=1), "x1 | x2"),
        (MonotoneDNFs(3, 2), "!x1"),
        (HornSentences(3, 2), "x1 | x2"),
        (ReadTwiceDNFs(3), "x1 | x1 & x2 | !x1 & x3"),
        (ReadOnceFormulas(3), "x1 & (x2 | !x1)"),
        (Juntas(3, 1), "x1 & x2"),
        (Juntas(3, 1), "x4"),
        (DecisionTrees(3, depth=1), "true if x1 else true if x2 else false"),
        (DFAs(1), "Automaton([[1, 0], [0, 1]], [1])"),
        (Boxes(1), "[[[0, 0.1]], [[0.5, 1]]]"),
        (Halfspaces(2), "__import__('os')"),
    ],
)
def test_strangers_are_refused(C, name):
    with pytest.raises(ValueError, match="is not a concept"):
        C.find(name)


@pytest.mark.parametrize("domain", [Words(1, 4), Words(3, 3), UnitCube(2)], ids=repr)
@given(st.data())
def test_domains_are_numbered(domain, data):
    index = data.draw(st.integers(0, domain.size - 1))
    assert domain[index] in domain and domain.index(domain[index]) == index


@given(seeds)
def test_the_first_shortest_difference(seed):
    C, rng = DFAs(3), Random(seed)
    a, b = C.draw(rng), C.draw(rng)
    assert a.difference(b) == next((word for word in C.domain if a(word) != b(word)), None)
    assert (a.minimal() == b.minimal()) == (a.difference(b) is None)


def test_a_malformed_automaton():
    with pytest.raises(ValueError, match="2 is not one of the states"):
        Automaton([[0, 2], [1, 1]], [])


@pytest.mark.parametrize(
    "learner, C, most",
    [
        (LStar(), DFAs(3), 3),
        (RivestSchapire(), DFAs(3), 3),
        (MonotoneDNFLearner(3), MonotoneDNFs(3, 3), 4),
        (HornLearner(3), HornSentences(3, 2), 15),
        (CDNFLearner(3), DecisionTrees(3, leaves=3), 5),
        (ReadOnceLearner(3), ReadOnceFormulas(3), 4),
        (ReadTwiceLearner(2), ReadTwiceDNFs(2), 20),
    ],
    ids=repr,
)
def test_every_small_target_is_learnt_from_any_counterexamples(learner, C, most):
    finding = worst_found(learner, Teacher(C), "equivalence_queries", effort=20)
    assert finding.exact and finding.score <= most


@pytest.mark.parametrize(
    "learner, C",
    [(ReadOnceLearner(4), ReadOnceFormulas(4)), (ReadTwiceLearner(3), ReadTwiceDNFs(3))],
)
def test_every_larger_target_is_learnt_from_some(learner, C):
    match, rng = Teacher(C).seat(learner), Random(0)
    for target in C:
        assert match.hold(target, lambda _, xs: xs.pick(None, None, rng), None).accepted


@given(examples)
def test_clause_elimination_follows_its_pseudo_code(examples):
    clauses, expected = list(literal_sets(3, range(1, 3))), []
    for x, y in examples:
        expected.append(int(all(any(literal(x) for literal in c) for c in clauses)))
        clauses = [c for c in clauses if not y or any(literal(x) for literal in c)]
    assert trained(ClauseElimination(3, 2), examples)[1] == expected


@pytest.mark.parametrize(
    "learner, C",
    [
        (GreedyDecisionList(5, 2), DecisionLists(5, 2, 6)),
        (GreedyDecisionList(5, 2), DecisionTrees(5, rank=2)),
        (FirstJunta(6, 3), Juntas(6, 3)),
        (TightestBox(3), Boxes(3)),
        (GreedyBoxes(2), Boxes(2, 3)),
        (GreedyHalfspaces(2), Halfspaces(2, 3)),
    ],
    ids=repr,
)
@given(seeds)
def test_fitters_are_consistent_and_covers_are_small(learner, C, seed):
    sample = C.examples(25, Random(seed))
    xs, ys = zip(*sample, strict=True)
    assert learner.fit_sample(sample, xs, Fraction(0)).tolist() == [list(ys)]
    if isinstance(C, Boxes | Halfspaces):
        groups = ([x for x, y in sample if y == label] for label in (1, 0))
        assert len(learner.hypothesis(*groups).parts) <= C.k * math.log(25) + 1


grid = st.lists(st.tuples(*[st.sampled_from([0, 0.25, 0.5, 1])] * 2), unique=True, max_size=8)


def largest(points, is_allowed):
    subsets = (s for size in range(len(points), 0, -1) for s in combinations(points, size))
    return next((len(subset) for subset in subsets if is_allowed(subset)), 0)


@given(grid, st.integers(0, 4))
def test_each_greedy_step_is_the_best_even_on_a_grid(points, cut):
    few, rest = points[:cut], points[cut:]

    def is_clear(subset):
        sides = [(min(axis), max(axis)) for axis in zip(*subset, strict=True)]
        inside = (all(a <= c <= b for c, (a, b) in zip(x, sides, strict=True)) for x in few)
        return not any(inside)

    def is_separable(subset):
        rows = [[-c for c in (*x, 1)] for x in few] + [[*x, 1] for x in subset]
        return linprog([0] * 3, rows, [-1] * len(rows), bounds=(None, None)).success

    boxes, cuts = GreedyBoxes(2).hypothesis(rest, few), GreedyHalfspaces(2).hypothesis(few, rest)
    assert sum(map(type(boxes)(boxes.parts[:1]), rest)) == largest(rest, is_clear)
    assert len(rest) - sum(map(type(cuts)(cuts.parts[:1]), rest)) == largest(rest, is_separable)


@pytest.mark.parametrize("k, d, eps", [*product([1, 2, 50], [1, 3], [0.99, 0.1, 1e-6])])
def test_the_explicit_size_meets_the_vc_bound_for_its_cover(k, d, eps):
    from bounds import THEOREMS

    values = {"k": k, "d": d, "eps": eps, "delta": 0.5}
    least = float(THEOREMS["halfspaces"].relation.rhs.subs(values))
    for m in (least, 2 * least, 1e6 * least):
        r = math.floor(k * math.log(m)) + 1
        assert m >= 8 * 2 * (d + 1) * r * math.log2(3 * r) * math.log2(13 / eps) / eps
