from fractions import Fraction
from inspect import isclass, signature
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import learners
from learners import (
    ByEquivalence,
    FindS,
    Halving,
    Monomials,
    Table,
    WeightedMajority,
    Winnow,
    Winnow2,
)
from learners.concepts.domains import Points
from learners.protocols import Exchangeable, Predictor

ARGUMENTS = {"m": 2, "gamma": 0.25, "U": 2, "X": 2, "learners": [Winnow(3, 2, 1), FindS(3)]}
ARGUMENTS |= {"k": 2, "learner": ByEquivalence(FindS(3))}
ARGUMENTS |= {"n": 3, "C": Monomials(3), "beta": Fraction(1, 3), "alpha": 1.5, "theta": 2}
EXPORTED = [
    kind(**{name: ARGUMENTS[name] for name in signature(kind).parameters if name in ARGUMENTS})
    for kind in map(vars(learners).get, learners.__all__)
    if isclass(kind) and issubclass(kind, Predictor)
]
bit = st.integers(0, 1)
examples = st.lists(st.tuples(st.tuples(bit, bit, bit), bit), max_size=12)


def trained(learner, examples):
    state, predictions = learner.start(), []
    for x, y in examples:
        predictions.append(learner.predict(state, x))
        state = learner.update(state, x, y)
    return state, predictions


@pytest.mark.parametrize("learner", EXPORTED, ids=repr)
@given(examples)
def test_learners_are_pure_steps_over_hashable_state(learner, examples):
    if isinstance(learner.domain, Points):
        examples = [(sum(x) % learner.domain.size, y) for x, y in examples]
    (state, predictions), again = trained(learner, examples), trained(learner, examples)
    assert {state} == {again[0]}
    assert predictions == again[1]
    assert learner.output != "label" or set(predictions) <= {0, 1}


@pytest.mark.parametrize(
    "learner",
    [x for x in EXPORTED if isinstance(x, Exchangeable) and x.output == "label"],
    ids=repr,
)
@given(examples, st.permutations(range(3)))
def test_declared_symmetry_is_real(learner, examples, order):
    state, predictions = trained(learner, examples)
    moved, same = trained(learner, [(tuple(x[i] for i in order), y) for x, y in examples])
    parts, shared = learner.coordinates(state)
    assert predictions == same
    assert [parts[i] for i in order] == list(learner.coordinates(moved)[0])
    assert shared == learner.coordinates(moved)[1]


def test_tie_rules():
    assert trained(Halving(Table(["0", "1"])), [(0, 0)])[1] == [1]
    assert trained(WeightedMajority(2, 0.5), [((0, 1), 0)])[1] == [1]
    assert trained(Winnow(2, 2, 1), [((1, 0), 1), ((1, 0), 1)])[1] == [0, 1]


def test_ties_are_exact():
    learner = WeightedMajority(3, 0.5, weights=[0.1, 0.2, 0.3])  # in floats 0.1 + 0.2 > 0.3
    assert learner.predict(learner.start(), (0, 0, 1)) == 1


def test_winnow2_follows_its_pseudo_code():
    rng, learner = Random(0), Winnow2(4, Fraction(3, 2), 2)
    state, weights = learner.start(), [Fraction(1)] * 4
    for _ in range(200):
        x, y = tuple(rng.getrandbits(1) for _ in range(4)), rng.getrandbits(1)
        prediction = sum(w * on for w, on in zip(weights, x, strict=True)) > 2
        assert learner.predict(state, x) == prediction
        factor = Fraction(3, 2) ** (y - prediction)
        weights = [w * factor**on for w, on in zip(weights, x, strict=True)]
        state = learner.update(state, x, y)
