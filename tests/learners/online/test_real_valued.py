"""Each learner follows its pseudo-code, written here in the plainest way."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners import (
    AggregatingAlgorithm,
    ExponentiatedGradient,
    FlooredWeightedMajority,
    GradientDescent,
    Hedge,
    Perceptron,
    TunedWeightedMajority,
    WeightedAverage,
)
from tests.learners.online.test_online import examples, trained

unit = st.floats(0, 1)
rounds = st.lists(st.tuples(st.tuples(unit, unit, unit), unit), max_size=10)


@given(rounds)
def test_exponential_weights(rounds):
    w, mixed, averaged, aggregated = np.ones(3), [], [], []
    for x, y in rounds:
        x, p = np.array(x), w / w.sum()
        g = [-np.log(p @ np.exp(-2 * (x - outcome) ** 2)) / 2 for outcome in (0, 1)]
        mixed += list(p)
        averaged.append(p @ x)
        aggregated.append((1 + g[0] - g[1]) / 2)
        w *= np.exp(-2 * (x - y) ** 2)
    beta = math.exp(-2)
    chances = [p for mixture in trained(Hedge(3, beta, "square"), rounds)[1] for p in mixture[0]]
    assert chances == pytest.approx(mixed)
    assert trained(WeightedAverage(3, beta, "square"), rounds)[1] == pytest.approx(averaged)
    assert trained(AggregatingAlgorithm(3), rounds)[1] == pytest.approx(aggregated, abs=1e-12)


@given(rounds)
def test_gradients(rounds):
    U, X, w, additive, multiplicative = 3, 2, np.zeros(3), [], []
    plus = minus = np.full(3, U / 6)
    for x, y in rounds:
        x = np.array(x)
        additive.append(w @ x)
        multiplicative.append((plus - minus) @ x)
        w = w - 2 / (4 * X**2) * (additive[-1] - y) * x
        r = np.exp(-2 / (3 * U**2 * X**2) * (multiplicative[-1] - y) * U * x)
        plus, minus = np.array([plus * r, minus / r]) * U / np.sum(plus * r + minus / r)
    assert trained(GradientDescent(3, X), rounds)[1] == pytest.approx(additive)
    assert trained(ExponentiatedGradient(3, U, X), rounds)[1] == pytest.approx(multiplicative)


@given(examples)
def test_the_floor(examples):
    beta, gamma, w, expected = Fraction(1, 3), Fraction(2, 5), np.array([Fraction(1)] * 3), []
    for x, y in examples * 3:
        expected.append(int(2 * (w @ x) >= w.sum()))
        if expected[-1] != y:
            w = np.where((np.array(x) != y) & (w > gamma * w.sum() / 3), w * beta, w)
    state, predictions = trained(FlooredWeightedMajority(3, beta, gamma), examples * 3)
    assert predictions == expected and state.total() == w.sum()


def test_the_perceptron_breaks_ties_exactly():
    # In floats the weight 1 + 1e-30 is 1, and the last score is 0.
    run = [((1.0, 1.0), 0), ((1e-30, -1.0), 0), ((0.0, -1.0), 0), ((1.0, 1.0), 0)]
    assert trained(Perceptron(2), run)[1] == [1, 1, 1, 0]


@pytest.mark.parametrize("n", [2, 3, 100, 10**5])
@pytest.mark.parametrize("m", [1, 2, 30, 10**4, 10**6])
def test_rounding_the_tuned_beta_keeps_its_bound(n, m):
    beta = TunedWeightedMajority(n, m).beta
    bound = (math.log(n) - m * math.log(beta)) / math.log(2 / (1 + beta))
    assert bound <= 2 * m + 2 * math.sqrt(m * math.log(n)) + math.log2(n)
