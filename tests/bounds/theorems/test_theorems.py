"""Every mistake bound holds on random classes and sequences, played without any search."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bounds import THEOREMS
from bounds.exact.comparison import compare
from bounds.formulas.parser import parse
from bounds.formulas.relations import is_met
from learners import (
    SOA,
    Consistent,
    Disjunctions,
    FindS,
    Halving,
    Monomials,
    WeightedMajority,
    Winnow,
    Winnow2,
)
from tests.helpers import brute_force_online, value_of
from verify.claims.conversions import to_node
from verify.claims.namespace import ClaimScope
from verify.claims.registry import CALLABLES
from verify.strategies import concept_classes


def holds(name, text=None, **values):
    scope = ClaimScope({key: to_node(value, ()) for key, value in values.items()}, None)
    theorem = THEOREMS[name]
    assert all(is_met(to_node(condition, ()), scope) for condition in theorem.conditions)
    return is_met(parse(text or theorem.text, CALLABLES), scope)


def play(learner, examples):
    state, mistakes = learner.start(), 0
    for x, y in examples:
        mistakes += learner.predict(state, x) != y
        state = learner.update(state, x, y)
    return mistakes, state


def realisable(data, C):
    target = data.draw(st.sampled_from(C.concepts))
    xs = data.draw(st.lists(st.sampled_from(list(C.domain)), min_size=10, max_size=40))
    return [(x, target(x)) for x in xs]


@pytest.mark.parametrize(
    "name, kind", [("consistent", Consistent), ("halving", Halving), ("soa", SOA)]
)
@given(concept_classes(5), st.data())
def test_version_space_learners(name, kind, C, data):
    assert holds(name, C=C, mistakes=play(kind(C), realisable(data, C))[0])


@given(concept_classes(4))
def test_dimension_chain(C):
    text = THEOREMS["dimension-chain"].text.replace("worst(mistakes)", "M")
    assert holds("dimension-chain", text, C=C, M=brute_force_online(Halving(C), C, 4))


@given(st.integers(1, 4), st.data())
def test_find_s(n, data):
    assert holds("find-s", n=n, mistakes=play(FindS(n), realisable(data, Monomials(n)))[0])


@pytest.mark.parametrize("name, kind", [("winnow", Winnow), ("winnow2", Winnow2)])
@given(st.integers(1, 6), st.integers(0, 3), st.integers(5, 16), st.integers(4, 30), st.data())
def test_winnow(name, kind, n, k, quarters, more_quarters, data):
    alpha, theta = Fraction(quarters, 4), Fraction(more_quarters, 4)
    mistakes, _ = play(kind(n, alpha, theta), realisable(data, Disjunctions(n, k)))
    assert holds(name, n=n, k=k, alpha=alpha, theta=theta, mistakes=mistakes)


@given(st.integers(1, 6), st.integers(0, 3), st.data())
def test_winnow_standard(n, k, data):
    mistakes, _ = play(Winnow(n, 2, n / 2), realisable(data, Disjunctions(n, k)))
    assert holds("winnow-standard", n=n, k=k, alpha=2, theta=n / 2, mistakes=mistakes)


@given(st.integers(1, 5), st.integers(1, 9), st.sampled_from(["always", "mistakes"]), st.data())
def test_weighted_majority(n, tenths, update, data):
    bit, beta = st.integers(0, 1), Fraction(tenths, 10)
    examples = data.draw(st.lists(st.tuples(st.tuples(*[bit] * n), bit), min_size=5, max_size=30))
    m = min(sum(x[i] != y for x, y in examples) for i in range(n))
    mistakes, weights = play(WeightedMajority(n, beta, update), examples)
    assert holds("weighted-majority", n=n, m=m, beta=beta, mistakes=mistakes)
    totals = {"W_init": n, "W_fin": weights.total()}
    assert holds("weighted-majority-totals", **totals, beta=beta, mistakes=mistakes)


def test_weighted_majority_at_beta_zero_is_the_halving_bound():
    bound = THEOREMS["weighted-majority"].text.partition("<=")[2]
    assert compare(value_of(bound, n=10, m=0, beta=0), value_of("log2(10)")) == 0
