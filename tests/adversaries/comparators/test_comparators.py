"""The games' own comparators and rules, against plain references."""

import math
from fractions import Fraction
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from adversaries import Advice, Regression, Separable, SeparableBits, ShiftingExperts
from adversaries.comparators import least_squares
from adversaries.comparators.segments import empty_table, extended
from adversaries.core.moves import Bisectable, HasCorners, IllegalMove, Round
from adversaries.games.labels.separable import Hyperplane
from adversaries.games.losses.regression import NamedWeights

seeds = st.integers(0, 10**6)


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=6), st.integers(1, 3))
def test_the_best_segmentation(losses, segments):
    table = empty_table(segments, 3)
    for row in losses:
        table = extended(table, row)
    assert min(table[-1]) == min(
        sum(row[i] for row, i in zip(losses, followed, strict=True))
        for followed in product(range(3), repeat=len(losses))
        if sum(a != b for a, b in pairwise(followed)) < segments
    )


def least_by_slsqp(xs, ys, radius, order):
    """Over the positive and negative parts of the weights."""

    def weights(parts):
        return np.subtract(*np.split(parts, 2))

    def room(parts):
        return radius - parts.sum() if order == 1 else radius**2 - np.sum(weights(parts) ** 2)

    start = np.zeros(2 * xs.shape[1])
    limits = {"bounds": [(0, None)] * len(start), "constraints": {"type": "ineq", "fun": room}}
    found = weights(minimize(lambda p: np.sum((xs @ weights(p) - ys) ** 2), start, **limits).x)
    found *= min(1, radius / max(np.linalg.norm(found, order), 1e-300))
    return np.sum((xs @ found - ys) ** 2)


@given(seeds, st.integers(1, 4), st.integers(1, 7), st.sampled_from([1, 2]))
def test_the_best_weights(seed, n, rounds, order):
    rng = np.random.default_rng(seed)
    xs, ys = rng.integers(-2, 3, (rounds, n)) * 1.0, rng.normal(size=rounds)
    radius = rng.choice([0.1, 1, 10])
    fit = least_squares.best_fit(xs, ys, radius, order, np.zeros(n))
    assert np.linalg.norm(fit.weights, order) <= radius * (1 + 1e-12)
    assert fit.low <= fit.loss <= fit.high <= fit.low + 1e-8
    assert fit.loss <= least_by_slsqp(xs, ys, radius, order) + 1e-9


def test_a_failed_solver_widens_the_limits_and_refutes_nothing(monkeypatch):
    monkeypatch.setattr(least_squares, "_in_two_norm", lambda xs, ys: np.zeros(1))
    rules = Regression(1, U=1, X=1).rules()
    state = rules.after(rules.after(None, NamedWeights((0.0,))), Round((1.0,), 3.0))
    best = rules.quantities["best_loss"].read(state)
    assert best.low <= 4 <= best.high and not best.rounded


GAMES = [
    Advice(3, "square", best=Fraction(1, 2), segments=2),
    ShiftingExperts(3, 2, best=1),
    Regression(3, U=2, X=3, u_norm=1, Y=1, best=1),
    Regression(2, U=0.1, X=7, x_norm=1, best=0),
    Separable(3, 2, Fraction(1, 3), intercept=True),
    Separable(1, Fraction(3, 10), Fraction(1, 10)),
    Separable(2, 1, 1),
    SeparableBits(6, 2, Fraction(1, 2)),
]


@pytest.mark.parametrize("game", GAMES, ids=repr)
@given(seeds)
def test_every_move_on_offer_is_legal(game, seed):
    rng, rules = Random(seed), game.rules()
    state, last = rules.start(), None
    for _ in range(8):
        moves = rules.moves(state)
        offered = [moves.draw(rng), *(moves.corners(rng) if isinstance(moves, HasCorners) else ())]
        if type(last) is Round:
            offered += [moves.extreme(rng), moves.near(last, rng), moves.like(moves.opposite(last))]
        if isinstance(moves, Bisectable):
            offered += moves.poles(rng.getrandbits(1), rng) or ()
        afters = [(rules.after(state, move), move) for move in offered if move is not None]
        if afters:
            state, last = rng.choice(afters)


@given(seeds)
def test_separable_runs_keep_radius_and_margin_exactly(seed):
    rng, rules = Random(seed), Separable(3, 2, Fraction(1, 3), intercept=True).rules()
    plane = rules.moves(None).draw(rng)
    moves, u = rules.moves(rules.after(None, plane)), list(map(Fraction, (*plane.u, plane.b)))
    for x, y in filter(None, [moves.draw(rng), moves.extreme(rng), *(moves.poles(1, rng) or ())]):
        z = list(map(Fraction, (*x, 1)))
        score = (2 * y - 1) * sum(a * b for a, b in zip(u, z, strict=True))
        assert sum(a * a for a in z) <= 4 and score > 0 and 9 * score**2 >= sum(a * a for a in u)


@pytest.mark.parametrize(
    "game, opening, move",
    [
        (Separable(1, 1, 0.5), Hyperplane((1.0,)), Round((math.nextafter(0.5, 0),), 1)),
        (Separable(1, 1, 0.5), Hyperplane((1.0,)), Round((math.nextafter(1, 2),), 1)),
        (Separable(1, 1, 0.5), Hyperplane((1.0,)), Round((1.0,), 0)),
        (Separable(1, 1, 0.5), Hyperplane((1.0,), 1.0), Round((1.0,), 1)),
        (Regression(1, 1, 1), NamedWeights((1.001,)), Round((1.0,), 0.0)),
        (Regression(2, 1, 1), NamedWeights((1.0, 0.0)), Round((1.0, 1.0), 0.0)),
        (Regression(1, 1, 1, Y=2), NamedWeights((1.0,)), Round((1.0,), 2.1)),
        (Regression(1, 1, 1, best=1), NamedWeights((1.0,)), Round((1.0,), 2.1)),
        (Regression(1, 1, 1), NamedWeights((1.0,)), Round((1.0,), math.nan)),
        (Advice(1), None, Round((1.1,), 0.0)),
        (Advice(1), None, Round((1.0,), -0.1)),
        (Advice(1, best=0.5), None, Round((1.0,), 0.0)),
    ],
)
def test_the_referee_enforces_every_assumption(game, opening, move):
    rules = game.rules()
    with pytest.raises(IllegalMove):
        rules.after(rules.after(None, opening) if opening else rules.start(), move)
