"""Claims about real-valued and randomised learners, from declaration to verdict."""

import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from adversaries import Experts
from adversaries.core.moves import Round
from learners import RandomisedWeightedMajority
from tests.helpers import result_of
from verify import BadInput

CODE = f'"{Path(__file__).parents[1].as_posix()}/real_code.py"'
DESCENT = "loss <= 2 (best_loss + 1)"


def quick(claim=None, effort=0.03, **keys):
    return result_of(claim, effort=effort, **keys)


@pytest.mark.parametrize("n, margin, least", [(9, "1/3", 9), (7, "1/sqrt(7)", 7), (3, "1/8", 61)])
def test_novikoff_is_reached(n, margin, least):
    game = f"Separable({n}, 1, {margin})"
    result = quick(theorem="perceptron", learner=f"Perceptron({n})", against=game, effort=0.06)
    assert result.verdict == "unrefuted" and least <= result.worst <= result.bound


@pytest.mark.parametrize("best", [0, 2])
@pytest.mark.parametrize("share, verdict", [("1", "unrefuted"), ("0.999", "refuted")])
def test_tuned_descent_is_tight(best, share, verdict):
    result = quick(
        f"loss <= {share} (sqrt(K) + 6)^2",
        learner="GradientDescent(4, 3, a=6/(6 + sqrt(K)))",
        against="Regression(4, U=2, X=3, best=K)",
        let={"K": best},
    )
    assert result.verdict == verdict


def test_numerical_improvement_finds_an_optimum_that_is_no_corner():
    claim = "loss <= best_loss/(1 - a) + 0.999/a"
    keys = {"learner": "GradientDescent(2, 1, a)", "against": "Regression(2, 1, 1)"}
    assert quick(claim, let={"a": 0.3}, effort=0.2, **keys).verdict == "refuted"


def test_a_continuous_game_is_never_exhausted():
    keys = {"learner": "Hedge(1, 1/2)", "against": "Advice(1, rounds=1)", "search": "exhaustive"}
    result = quick("loss <= 5", **keys)
    assert (result.verdict, result.exact, result.worst) == ("unrefuted", False, 1)


def test_the_expected_loss_is_exact():
    # Against one perfect expert of two, round t costs the other's share, 1/(2^t + 1).
    keys = {"learner": "RandomisedWeightedMajority(2, 1/2)", "against": "Experts(2, 0, rounds=3)"}
    expected = sum(Fraction(1, 2**t + 1) for t in range(3))
    assert result_of(f"worst(mistakes) == {expected}", **keys).verdict == "verified"


@pytest.mark.parametrize("name", ["Hedge", "ByLabel"])
def test_your_own_distribution(name):
    keys = {"learner": f"{CODE}:{name}(2)", "against": "Experts(2, best=0, rounds=3)"}
    result = result_of("loss <= 1", **keys)
    assert result.verdict == "refuted" and result.worst == pytest.approx(31 / 30)


def test_a_learner_that_draws_is_told_how_to_be_checked():
    result = quick("regret <= 9", learner=f"{CODE}:Draws(2)", against="Advice(2)")
    assert result.verdict == "error" and "predict_distribution" in result.message


def test_a_long_run_brings_out_a_floor():
    result = quick(theorem="hedge", learner=f"{CODE}:Floored(2)", against="Advice(2)", effort=0.1)
    assert result.verdict == "refuted"


@pytest.mark.parametrize(
    "learner, game, cause",
    [
        ("Infinite(2)", "Advice(2)", "the prediction is inf"),
        ("DividesByTheNorm(2, 0.5)", "Regression(2, 1, 1)", "nan"),
        ("Unnormalised(2)", "Advice(2)", "sum to 1"),
        ("Hedge(2)", "Online(Monomials(2))", "one for each expert, but there are none"),
    ],
)
def test_an_unusable_prediction_is_an_error_with_its_run(learner, game, cause):
    result = quick("loss <= 10^99", learner=f"{CODE}:{learner}", against=game)
    assert result.verdict == "error" and cause in result.message and result.witness["rounds"]


def test_a_diverging_learner_is_refuted_before_it_overflows():
    result = quick(DESCENT, learner=f"{CODE}:Descent(2, 9)", against="Regression(2, 1, 1)")
    assert result.verdict == "refuted" and math.isfinite(result.worst)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_rounding_does_not_refute_a_tight_bound(dtype):
    learner = f"{CODE}:Descent(2, 0.5, '{dtype}')"
    result = quick(DESCENT, learner=learner, against="Regression(2, 1, 1)", effort=0.1)
    assert result.verdict == "unrefuted" and result.worst == pytest.approx(result.bound, rel=1e-3)


def test_the_game_counts_the_loss():
    keys = {"learner": f"{CODE}:ClaimsNoLoss(1, 0.5)", "against": "Regression(1, 1, 1)"}
    assert quick("loss <= 1", **keys).verdict == "refuted"


def test_a_learner_keeps_its_own_quantities_but_for_those_that_the_game_measures():
    keys = {"learner": f"{CODE}:ReportsALoss()", "against": "Online(Singletons(2), rounds=2)"}
    its_own = result_of("loss == 7", **keys)
    assert its_own.verdict == "refuted" and "own `loss` was not read" in its_own.notes[-1]
    assert result_of("gain (1 + 1) == 14", **keys).verdict == "verified"


def test_regret_of_a_deterministic_learner():
    keys = {"learner": "WeightedMajority(2, 1/2)", "against": "Experts(2, rounds=5)"}
    assert result_of("worst(regret) == 3", **keys).verdict == "verified"


@pytest.mark.parametrize(
    "learner, game, verdict",
    [
        ("river.linear_model:PAClassifier()", "1, radius=1, margin=1", "refuted"),
        ("river.linear_model:PAClassifier()", "2, radius=2, margin=1/2", "refuted"),
        ("river.linear_model:PAClassifier(mode=0)", "1, sqrt(1.16), 0.4", "refuted"),
        ("river.linear_model:Perceptron()", "1, sqrt(1.25), 1/2", "unrefuted"),
        ("sklearn.linear_model:Perceptron()", "2, sqrt(1.25), 1/2", "unrefuted"),
    ],
)
def test_library_classifiers(learner, game, verdict):
    against = f"Separable({game}, intercept=true)"
    result = quick(theorem="perceptron", learner=learner, against=against, effort=0.1)
    assert result.verdict == verdict


def test_rivers_weighted_average_starts_with_weights_that_sum_to_n():
    learner, game = "river.ensemble:EWARegressor(RiverExperts(3))", 'Advice(3, loss="square")'
    result = quick("regret <= 2 ln(3)", learner=learner, against=game)
    assert result.verdict == "refuted" and len(result.smallest["rounds"]) == 1


@pytest.mark.parametrize(
    "learner",
    [
        "river.linear_model:LinearRegression(river.optim:SGD(0.25), intercept_lr=0)",
        "sklearn.linear_model:SGDRegressor(penalty=None, fit_intercept=false, "
        "learning_rate='constant', eta0=0.5)",
    ],
)
def test_library_regressors_meet_the_bound_of_descent(learner):
    result = quick(DESCENT, learner=learner, against="Regression(2, 1, 1)", effort=0.05)
    assert result.verdict == "unrefuted" and result.worst == pytest.approx(result.bound, rel=1e-3)


def test_any_learners_can_be_experts():
    own = Path(__file__).parents[1].as_posix() + "/own_code.py"
    learner = f'WeightedMajorityOver([FindS(3), "{own}":Winnow(3)], 1/2, "mistakes")'
    built_in = 'WeightedMajorityOver([FindS(3), Winnow(3, 2, 3/2)], 1/2, "mistakes")'
    keys = {"against": "Online(Disjunctions(3, 2), rounds=6)"}
    mixed, plain = (result_of("mistakes <= 5", learner=x, **keys) for x in (learner, built_in))
    assert mixed.exact and plain.exact and mixed.worst == plain.worst > 2


@pytest.mark.parametrize(
    "learner, game, cause",
    [
        ("Perceptron(2)", "Separable(2, 1, 2)", "margin=2 is above radius=1"),
        ("Perceptron(2)", "Separable(2, 1/2, 1/4, intercept=true)", "below 1"),
        ("Hedge(2, 1)", "Advice(2)", r"beta=1 is outside \(0, 1\)"),
        ("GradientDescent(2, 1, a=0)", "Regression(2, 1, 1)", "a=0 is outside"),
        ("GradientDescent(2, 1)", "Regression(2, 1, 1, u_norm=3)", "u_norm=3"),
        ("Perceptron(2)", "Regression(2, 1, 1)", "predicts a label"),
        ("GradientDescent(2, 1)", "Experts(2, 1)", "predicts a number"),
        ("Hedge(2, 1/2)", "Regression(2, 1, 1)", r"takes 2 numbers in \[0, 1\]"),
        ("Winnow(2, sqrt(2), 1)", "Experts(2, 1)", "is not a fraction"),
        ("WeightedMajority(2, 1/2)", "Experts(2)", "give `best`"),
    ],
)
def test_bad_input(learner, game, cause):
    with pytest.raises(BadInput, match=cause):
        result_of("loss <= 1", learner=learner, against=game)


@pytest.mark.parametrize(
    "theorem, learner, game, condition",
    [
        ("gradient-descent", "GradientDescent(2, 1, a=1)", "Regression(2, 1, 1)", "a < 1"),
        ("exponentiated-gradient", "ExponentiatedGradient(2, 1, 1)", "Regression(2, 1, 1)", "u_n"),
        ("square-loss", "FollowTheLeader(2)", "Advice(2)", "loss_power == 2"),
        ("hedge", "Hedge(2, 1/2)", "Advice(2, segments=2)", "segments == 1"),
    ],
)
def test_an_unmet_condition_is_named(theorem, learner, game, condition):
    result = result_of(theorem=theorem, learner=learner, against=game)
    assert result.verdict == "skipped" and condition in result.message


@pytest.mark.parametrize(
    "claim, learner, game",
    [
        (DESCENT, "Descent(2, 1)", "Regression(2, 1, 1)"),
        ("regret <= 1/2", "Hedge(2)", "Advice(2)"),
        ("loss <= 1", "ByLabel(2)", "Experts(2, 0, rounds=3)"),
    ],
)
def test_a_failure_is_exported(cli, claim, learner, game):
    keys = ["--claim", claim, "--learner", f"{CODE}:{learner}", "--against", game]
    cli("check", *keys, "--effort", 0.02, "--out", "test_export.py")
    script = "import test_export as t; t.test_1_claim()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == "AssertionError", done.stderr


@pytest.mark.parametrize("claim, n", [("mistakes < 1", 6), ("worst(mistakes) > 1", 9)])
def test_rounding_does_not_verify(claim, n):
    result = result_of(claim, learner=f"Hedge({n}, 1/2)", against=f"Experts({n}, rounds=1)")
    assert result.verdict == "unrefuted" and "too close" in result.notes[0]


@pytest.mark.parametrize("claim", ["best_loss <= 1/2", "regret >= -1"])
def test_claims_that_a_bad_comparator_breaks(claim):
    keys = {"learner": "GradientDescent(1, 1)", "against": "Regression(1, 1, 1, Y=1, rounds=40)"}
    assert quick(claim, effort=0.3, **keys).verdict == "refuted"


def test_a_margin_that_equals_the_radius():
    keys = {"learner": "Perceptron(2)", "against": "Separable(2, sqrt(2), sqrt(2))"}
    assert quick("mistakes <= 0", **keys).verdict == "refuted"
    with pytest.raises(BadInput, match="no floats"):
        quick("mistakes <= 0", learner="Perceptron(1)", against="Separable(1, 0.1, 0.1)")


def test_tuned_hedge_is_nearly_tight():
    keys = {"learner": "Hedge(2, exp(-sqrt(8 ln(2)/200)))", "against": "Advice(2, rounds=200)"}
    result = quick(theorem="hedge-tuned", effort=0.1, **keys)
    assert 0.94 * result.bound < result.worst < result.bound


def test_an_exact_loss_goes_on_in_floats_before_it_grows_too_long():
    match = Experts(2, rounds=2000).seat(RandomisedWeightedMajority(2, 0.5))
    position, exact = match.start(), 0
    for played in range(2000):
        position = match.play(position, Round((0, 1), 1))
        exact += 1 / (1 + 2**played) if played < 1000 else 0
    low, _, high = match.measure(position, "loss")[:3]
    assert isinstance(position.loss, float) and low < exact < high < low + 1e-8
