"""Every way of calculating a failure chance, against the definition and against known values."""

import math
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adversaries import IndependentBits, Sample
from adversaries.core.budget import Budget, Limits
from adversaries.core.objective import Objective
from adversaries.core.referee import referee
from adversaries.failure.by_order import Fitting
from adversaries.failure.experiment import estimated
from adversaries.failure.setting import Masses, Setting
from adversaries.search import find_worst
from learners import (
    AllFunctions,
    FewestDisagreements,
    FindS,
    GaussianElimination,
    Halving,
    IndependentRivals,
    Monomials,
    Parities,
    Simulated,
    Singletons,
    SQMonomials,
    Table,
    Thresholds,
)
from learners.protocols import Predictor, StatisticalLearner
from verify.claims.problem import seated
from verify.strategies import concept_classes

EPS = Fraction(1, 4)
noises = st.sampled_from([Fraction(0), Fraction(1, 5)])


def experiment(learner, C, setting, eps=EPS):
    return seated(learner, Sample(C, eps, size=1)).experiment(setting, Budget(0))


def by_definition(learner, setting, size):
    """Sum over every sequence of noisy examples, with the learner's plain method."""
    masses, target, noise = setting.distribution.fractions, setting.target, setting.noise
    chances = {
        (x, y): p * (noise if y != target(x) else 1 - noise)
        for x, p in masses.items()
        for y in (0, 1)
    }
    failure = 0
    for sample in product([cell for cell in chances if chances[cell]], repeat=size):
        if isinstance(learner, Predictor):
            state = learner.start()
            for x, y in sample:
                state = learner.update(state, x, y)
            outputs = [[learner.conclude(state, x) for x in masses]]
        else:
            outputs = learner.fit_sample(sample, list(masses), noise)
        errors = [
            sum(masses[x] for x, y in zip(masses, h, strict=True) if y != target(x))
            for h in outputs
        ]
        failure += math.prod(chances[cell] for cell in sample) * (max(errors) > EPS)
    return failure


@st.composite
def settings_on(draw, C):
    weights = draw(
        st.lists(st.integers(0, 3), min_size=C.domain.size, max_size=C.domain.size).filter(any)
    )
    masses = Masses.of(zip(C.domain, weights, strict=True))
    return Setting(draw(st.sampled_from(C.concepts)), masses, draw(noises))


@given(
    st.sampled_from([FewestDisagreements, Halving]),
    concept_classes(3),
    concept_classes(3),
    st.integers(0, 3),
    st.data(),
)
def test_calculated_chances_equal_the_definition(kind, H, other, size, data):
    C = data.draw(st.sampled_from([H, H, other]))
    setting = data.draw(settings_on(C))
    expected, tried = by_definition(kind(H), setting, size), experiment(kind(H), C, setting)
    assert tried.calculate(size, thorough=True)[:3] == (expected,) * 3
    if quick := tried.calculate(size, thorough=False):
        assert quick.low <= expected <= quick.high


@pytest.mark.parametrize(
    "learner",
    [
        FindS(2),
        GaussianElimination(2),
        Simulated(SQMonomials(2, 0.5)),
        Simulated(SQMonomials(2, 0.5), noise=0),
    ],
    ids=repr,
)
@given(settings_on(Monomials(2)), st.integers(0, 2))
def test_other_learners_equal_the_definition(learner, setting, size):
    calculated = experiment(learner, Monomials(2), setting).calculate(size, thorough=True)
    assert calculated.value == by_definition(learner, setting, size)


@given(settings_on(Thresholds(3)), st.integers(1, 9))
def test_the_fourier_transform_equals_counting(setting, size):
    tried = experiment(FewestDisagreements(Thresholds(3)), Thresholds(3), setting)
    if tried.bad.any():
        transformed = tried._by_net_counts(size, thorough=True)
        assert transformed.low <= tried.calculate(size, thorough=True).value <= transformed.high


@pytest.mark.parametrize("noise", [Fraction(0), Fraction(1, 5)])
def test_independent_rivals_equal_their_listed_distribution(noise):
    C, bits = IndependentRivals(2), IndependentBits(0.3)
    unlisted, listed = (
        experiment(FewestDisagreements(C), C, Setting(C.find("false"), d, noise))
        for d in (bits, bits.listed(C.domain))
    )
    chance = float(listed.calculate(9, thorough=True).value)
    assert float(unlisted.calculate(9, thorough=True).value) == pytest.approx(chance, rel=1e-9)
    assert unlisted.failures(9, 40_000, np.random.default_rng(0)) / 40_000 == pytest.approx(
        chance, abs=0.01
    )


@pytest.mark.parametrize(
    "learner",
    [
        FewestDisagreements(Monomials(2)),
        FindS(2),
        Simulated(SQMonomials(2, 0.2)),
        Simulated(SQMonomials(2, 0.5), noise_at_most=0.2),
    ],
    ids=repr,
)
def test_batched_trials_agree_with_a_slower_way(learner):
    C, rng = Monomials(2), np.random.default_rng(0)
    setting = Setting(C.find("x1"), Masses(tuple(C.domain), (1, 2, 3, 4)), Fraction(1, 5))
    tried = experiment(learner, C, setting)
    if isinstance(learner, Predictor):
        expected = float(tried.calculate(10, thorough=True).value)
    else:
        expected = Fitting(learner, setting, EPS, Budget(0)).failures(10, 1500, rng) / 1500
    assert 0.05 < expected < 0.95
    assert tried.failures(10, 20_000, rng) / 20_000 == pytest.approx(expected, abs=0.045)


@given(st.lists(st.integers(0, 4), min_size=8, max_size=8), noises)
def test_the_screen_agrees_with_asking_the_oracle(cells, noise):
    screened, plain = SQMonomials(2, 0.5), SQMonomials(2, 0.5)

    class Asking(StatisticalLearner):
        learn = plain.learn

    counts, xs = [np.array(cells).reshape(1, 4, 2)], list(plain.domain)
    fast, slow = (Simulated(x).fit_counts(counts, xs, noise) for x in (screened, Asking()))
    assert (fast == slow).all()


@pytest.mark.parametrize(
    "C, target, weights, noise, size, expected",
    [
        (Thresholds(20), "{10..19}", [1] * 20, 0, 30, 0.015239),
        (Singletons(10), "{0}", [0, *[101] * 8, 192], 0, 30, 0.298381),
        (Monomials(4), "false", [235, *[51] * 15], 0, 30, 0.590424),
        (AllFunctions(8), "0" * 8, [*[34] * 7, 762], 0, 30, 0.480340),
        (Table(["00", "01"]), "00", [899, 101], 0.2, 83, 0.049334),
        (Table(["00", "01"]), "00", [899, 101], 0.42, 877, 0.072427),
    ],
)
def test_known_chances(C, target, weights, noise, size, expected):
    masses = Masses.of(zip(C.domain, weights, strict=True))
    setting = Setting(C.find(target), masses, Fraction(str(noise)))
    chance = experiment(FewestDisagreements(C), C, setting, 0.1).calculate(size, thorough=True)
    assert float(chance.value) == pytest.approx(expected, abs=1e-6)


def test_gaussian_elimination_concludes_with_a_consistent_parity():
    C, learner, rng = Parities(5), GaussianElimination(5), Random(0)
    for _ in range(50):
        target, state = C.draw(rng), learner.start()
        xs = [C.domain.draw(rng) for _ in range(4)]
        for x in xs:
            state = learner.update(state, x, target(x))
        concluded = C.find("".join(str(learner.conclude(state, x)) for x in C.domain))
        assert all(concluded(x) == target(x) == learner.predict(state, x) for x in xs)


def test_clopper_pearson_limits():
    low, _, high, *_ = estimated(70, 1000, 0.01)
    assert (float(low), float(high)) == pytest.approx((0.052470, 0.091033), abs=1e-6)


def test_the_false_alarm_rate_keeps_to_its_level():
    """The failure chance is exactly 1/5 in every setting, so each refutation is a false alarm."""

    class FirstExample(FewestDisagreements):
        def __init__(self, C):
            super().__init__(C)
            self.minimises_over = None

        def fit_sample(self, sample, xs, noise):
            return np.array([[sample[0][1] if sample else 0] * len(xs)])

    C, delta, level, runs = Table(["00", "11"]), Fraction(1, 5), 0.1, 400
    match = Sample(C, 0.5, noise=delta, size=1).seat(FirstExample(C))
    alarms = 0
    for seed in range(runs):
        limits = Limits(effort=0.0006, false_alarm=level)
        finding = find_worst(match, Objective(("failure",), aim=0.2), limits, Random(seed))
        alarms += referee(match, finding.run, ["failure"]).measured["failure"].low > delta
    assert 0.03 * runs < alarms <= level * runs + 2 * math.sqrt(level * runs)
