"""A bandit learner's regret is an expectation: calculated, or confirmed on fresh plays."""

from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx
from river import bandit
from scipy.stats import binom

from adversaries import Bandit, StochasticBandit
from adversaries.core.moves import Round
from adversaries.draws.match import FixedMoves
from adversaries.draws.plays import limits_of_the_mean
from adversaries.own_games import as_game
from learners import UCB, Exp3
from learners.actors import Pull
from tests import regret_code as code
from tests.differential import brute_force
from tests.helpers import judged_here, result_of
from verify.claims.problem import seated


def expected_loss(learner, state, rows, is_stochastic):
    if not rows:
        return 0
    total = 0
    for arm, chance in enumerate(learner.act(state)):
        mean = rows[0][arm]
        for luck, loss in [(mean, 1), (1 - mean, 0)] if is_stochastic else [(1, mean)]:
            if chance * luck:
                after = learner.update(state, Pull(arm, loss))
                total += (
                    chance * luck * (loss + expected_loss(learner, after, rows[1:], is_stochastic))
                )
    return total


def test_the_calculation_and_the_plays_agree_with_a_plain_recursion(cases):
    for rng in cases(12):
        n, is_stochastic = rng.choice([2, 3]), rng.random() < 0.5
        learner = rng.choice([UCB(n, F(1, 2)), Exp3(n, 1, rng.choice([0, F(1, 4)]))])
        rows = [tuple(rng.choice([0.0, 1.0, rng.random()]) for _ in range(n)) for _ in range(5)]
        rows = rows[:1] * 5 if is_stochastic else rows
        match = seated(learner, (StochasticBandit if is_stochastic else Bandit)(n, 5))
        outcome = match.play(match.start(), FixedMoves(tuple(Round(None, row) for row in rows)))
        low, value, high = match.measure(outcome, "loss")[:3]
        truth = expected_loss(learner, learner.start(), rows, is_stochastic)
        assert low <= truth <= high <= value + 1e-7
        plays = match.sampled(rows, range(1500))[1]
        assert plays.losses.mean() == approx(truth, abs=1e-9 + 4.5 * plays.losses.std() / 1500**0.5)


@pytest.mark.parametrize("chance", [0.01, 0.3, 0.5, 0.97])
@pytest.mark.parametrize("plays", [5, 200])
def test_limits_are_wrong_less_often_than_they_allow(chance, plays):
    wrong = 0
    for ones in range(plays + 1):
        low, high = limits_of_the_mean(3 + 2.0 * (np.arange(plays) < ones), 3, 5, 1e-9)
        wrong += binom.pmf(ones, plays, chance) * (not low <= 3 + 2 * chance <= high)
    assert wrong <= 1e-9


def test_limits_are_narrow_where_plays_agree():
    low, high = limits_of_the_mean(np.full(1000, 0.5), 0, 1, 1e-9)
    assert 0.485 < low < 0.5 < high < 0.515


@pytest.mark.parametrize(
    "kind", [code.Coin, code.GlobalCoin, code.UnseededCoin, code.CoinOfChances]
)
def test_a_lucky_play_never_refutes_but_the_mean_does(kind):
    keys = {"learner": kind, "against": "Bandit(2, 10)", "effort": 0.03}
    fair, short = result_of("regret <= 5", **keys), result_of("regret <= 2", **keys)
    assert (fair.verdict, short.verdict) == ("unrefuted", "refuted")
    assert short.witness["error_bar"]["low"] < short.worst < short.witness["error_bar"]["high"]


def test_sampling_verifies_only_a_lower_bound_that_is_true():
    keys = {"learner": code.GlobalCoin, "against": "Bandit(2, 10)", "effort": 0.03}
    assert result_of("worst(regret) >= 2", **keys).verdict == "verified"
    assert result_of("worst(regret) >= 5.01", **keys).verdict == "unrefuted"


def test_the_adversary_knows_a_seed_that_is_given():
    keys = {"against": "Bandit(2, 10)", "effort": 0.02}
    result = result_of("regret <= 9", learner="tests.regret_code:Coin(seed=3)", **keys)
    assert (result.verdict, result.worst) == ("refuted", 10)


def test_a_learner_that_names_an_arm_is_never_verified():
    game = code.ListedArms([(0, 1), (1, 0)], 3)
    result = judged_here("regret <= 3", learner=code.Greedy, against=game, effort=0.02)
    assert (result.verdict, result.exact) == ("unrefuted", False)


@pytest.mark.parametrize("kind", [code.Switcher, code.HiddenCount])
def test_state_that_copies_miss_does_not_change_the_answer(kind):
    game = code.ListedArms([(0, 1), (1, 0), (1, 1)], 5)
    most = max(brute_force.of_actions(kind, game, "regret"))
    tight, false = (
        judged_here(f"regret {relation} {most}", learner=kind, against=game)
        for relation in ("<=", "<")
    )
    assert (tight.verdict, tight.exact, false.verdict) == ("verified", True, "refuted")


def test_a_tree_of_nearly_200000_nodes_is_calculated():
    game = code.ListedArms([(F(1, 3), 1), (1, F(1, 7))], 17)
    match = seated(Exp3(2, F(1, 10)), as_game(game))
    rows = match.rules.moves(match.rules.start()).all()
    moves = tuple(rows[t % 2] for t in range(17))
    assert not match.measure(match.play(match.start(), FixedMoves(moves)), "regret").sampled


def test_the_race_finds_means_that_trap_a_greedy_learner():
    result = judged_here(
        "regret <= 12", learner=code.Greedy, against="StochasticBandit(2, 100)", effort=0.2
    )
    assert (result.verdict, result.method) == ("refuted", "race")


@pytest.mark.parametrize(
    ("learner", "game", "cause"),
    [
        (code.Shared, Bandit(2, 10), "may not be independent"),
        (code.Always(2), Bandit(2, 3), "it pulls arm 2"),
        (code.Always([0.5, 0.4]), Bandit(2, 3), "sum to 1"),
        (code.Switcher, code.Noisy([(0, 1), (1, 0)], 3), "two answers to one question"),
    ],
)
def test_misbehaviour_is_an_error(learner, game, cause):
    result = result_of("regret <= 1", learner=learner, against=game, effort=0.01)
    assert result.verdict == "error" and cause in result.message


def test_an_object_that_holds_a_generator_is_refused():
    result = result_of("regret <= 1", learner=bandit.Exp3(0.1), against=Bandit(2, 9))
    assert result.verdict == "error" and "give its class" in result.message
