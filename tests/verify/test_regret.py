"""Games of regret, from the claim to the report, its replay and its exported test."""

import json
import math
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy.optimize import minimize

from adversaries import Bandit, Convex, LossVectors, StochasticBandit
from adversaries.core.moves import IllegalMove, Round, Run
from adversaries.core.referee import referee
from bounds.exact.reals import to_float
from learners import OGD, AdaGrad, Adam, Ball, Cube, Simplex
from learners.protocols import Branching
from tests import regret_code as code
from tests.helpers import judged_here, result_of
from verify import BadInput
from verify.claims.points import points_of
from verify.claims.problem import Problem, seated
from verify.claims.toml_file import load
from verify.judging.relation_status import sides
from verify.strategies import runs

ADAM = Adam(Ball(2, 1), 0.5, 0.8, 0.9, decay=0)
LINE, DISC = "Convex(Cube(1, 1), 1, {})", "Convex(Ball(2, 1), 1, {})"


@pytest.mark.parametrize("K", [Ball(3, 2), Cube(3, 1), Simplex(3)], ids=repr)
@pytest.mark.parametrize("strong", [0, 0.7])
def test_the_quantities_are_those_of_their_definitions(K, strong, cases):
    game, reads = Convex(K, 2, 9, strong), ["loss", "best_loss", "grad_squares", "grad_roots"]
    for rng in cases(3):
        played = referee(seated(OGD(K, 0.5), game), Run(tuple(game.draw_rounds(rng, 9))), reads)
        x, g = (np.array([r[key] for r in played.witness["rounds"]]) for key in ("prediction", "y"))

        def loss(u, x=x, g=g):
            return (g @ u).sum() + strong * ((u - x) ** 2).sum() / 2

        limits = {
            Ball: {"constraints": {"type": "ineq", "fun": lambda u: 4 - u @ u}},
            Cube: {"bounds": [(-1, 1)] * 3},
            Simplex: {
                "bounds": [(0, 1)] * 3,
                "constraints": {"type": "eq", "fun": lambda u: sum(u) - 1},
            },
        }
        best = minimize(loss, K.centre, method="SLSQP", tol=1e-10, **limits[type(K)]).fun
        expected = [(g * x).sum(), best, (g**2).sum(), np.sqrt((g**2).sum(axis=0)).sum()]
        assert [float(played.measured[q].value) for q in reads] == approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        (Convex(Ball(2, 1), 1, 3), [(0.8, 0.8)]),
        (Convex(Cube(2, 1), 1, 1), [(1.0, 1.0)] * 2),
        (LossVectors(2, 3), [(0.5, -0.1)]),
        (LossVectors(2, 3), [(0.5,)]),
        (StochasticBandit(2, 3), [(0.5, 0.1), (0.5, 0.2)]),
        (StochasticBandit(2, 3, [0.5, 0.2]), [(0.5, 0.1)]),
    ],
    ids=repr,
)
def test_illegal_moves_are_refused(game, moves):
    match = seated(code.Always([0.5, 0.5]), game)
    with pytest.raises(IllegalMove):
        referee(match, match.restore({"rounds": [{"y": list(y)} for y in moves]}), ["regret"])


@pytest.mark.parametrize(
    ("learner", "game", "least", "most"),
    [
        ("OGD(Ball(2, 1), 1/6)", DISC.format(36), 5.99, 6),
        ("FTRL(Ball(2, 1), 1/6)", DISC.format(36), 5.99, 6),
        ("EG(2, sqrt(8 ln(2)/50))", "LossVectors(2, 50)", 3.8, math.sqrt(25 * math.log(2))),
        ("Adam(Cube(1, 1), 0.2, 0, 0.1, decay=0)", LINE.format(150), 60, 300),
        ("UCB(2)", "Bandit(2, 60)", 31, 60),
    ],
)
def test_the_search_comes_near_the_worst_case(learner, game, least, most):
    result = judged_here("regret <= 1000", learner=learner, against=game, effort=0.15)
    assert least <= result.worst <= most + 1e-9


def test_adams_published_bound_is_refuted_by_a_run_that_can_be_read():
    keys = {"let": {"K": "Cube(1, 1)"}, "against": LINE.format(200), "effort": 0.15}
    adam = judged_here(theorem="adam", learner="Adam(K, 0.2, 0.1, 0.5, lam=0.1)", **keys)
    repaired = judged_here(theorem="amsgrad", learner="AMSGrad(K, 0.2, 0.1, 0.5)", **keys)
    assert (adam.verdict, repaired.verdict) == ("refuted", "unrefuted")
    assert len({str(played["y"]) for played in adam.smallest["rounds"]}) <= 4


def test_the_run_that_the_manual_shows_breaks_adams_bound():
    (claim,) = load(Path(__file__).parents[2] / "examples" / "adam.toml")
    problem = Problem(points_of(claim)[0])
    (link,), gradients = problem.links, [0.0] * 46 + [1.0] * 16 + [0.0] * 73
    run = Run(tuple(Round(None, (g,)) for g in gradients))
    measured = referee(problem.seated(), run, sorted(link.names)).measured
    assert [round(to_float(side), 3) for side in sides(link, measured)] == [9.993, 9.986]


@pytest.mark.parametrize(
    ("theorem", "learner", "game"),
    [
        ("ogd", "OGD(Cube(4, 1), 0.1)", "Convex(Cube(4, 1), 1, 9)"),
        ("ogd", "OGD(Ball(2, 1), 1, decay=2)", DISC.format(30)),
        ("eg", "EG(2, 1)", "Convex(Simplex(2), 5, 9)"),
        ("adagrad", "AdaGrad(Simplex(2), 1)", "Convex(Simplex(2), 1, 99)"),
        ("ogd-strongly-convex", "OGD(Ball(2, 1), 0.01, 1)", "Convex(Ball(2, 1), 1, 9, strong=1)"),
        ("adam", "Adam(Cube(1, 1), 1, 0.1, 0.5)", LINE.format(9)),
        ("exp3", "Exp3(2, 1, gamma=1)", "Bandit(2, 9)"),
    ],
)
def test_a_theorem_is_skipped_outside_its_conditions(theorem, learner, game):
    assert judged_here(theorem=theorem, learner=learner, against=game).verdict == "skipped"


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        ("Descent(2, 0.3, false)", "is outside Ball"),
        ("NotANumber()", "not a finite number"),
        ("Always([0, 0, 0])", "has 3 numbers"),
        ("Always(0)", "not a sequence"),
        ("Jitter(0)", "Only a bandit learner may draw"),
    ],
)
def test_a_bad_action_is_an_error_with_its_run(learner, cause):
    result = result_of(
        "regret <= 9", learner=f"tests.regret_code:{learner}", against=DISC.format(20)
    )
    assert result.verdict == "error" and cause in result.message and result.witness["rounds"]


def test_a_built_in_may_leave_the_set_only_if_the_game_is_improper():
    keys = {"learner": "OGD(Ball(2, 3), 0.5)", "effort": 0.01}
    assert judged_here("regret <= 99", against=DISC.format(9), **keys).verdict == "error"
    assert (
        judged_here("regret <= 99", against=DISC.format("9, 0, true"), **keys).verdict
        == "unrefuted"
    )


@pytest.mark.parametrize(
    ("learner", "game", "cause"),
    [
        ("Exp3(2, 1)", "LossVectors(2, 5)", "is a bandit learner"),
        ("EG(2, 1)", "Bandit(2, 5)", "needs every loss"),
        ("EG(3, 1)", "LossVectors(2, 5)", "has n=3"),
        ("Hedge(2, 0.5)", "LossVectors(2, 5)", "not a learner for games of regret"),
        ("EG(2, 1)", "Experts(2, rounds=5)", "it plays games of regret"),
        ("OGD(2, 1)", "LossVectors(2, 5)", "must be Ball"),
        ("UCB(2)", "StochasticBandit(2, 5, means=[0.5])", "list of n=2"),
        ("UCB(2)", "Bandit(2)", "rounds"),
        ("Optimiser(Ball(2, 1), 3)", DISC.format(5), "must be like"),
    ],
)
def test_players_that_do_not_fit_are_bad_input(learner, game, cause):
    with pytest.raises(BadInput, match=cause):
        result_of("regret <= 1", learner=learner, against=game)


@pytest.mark.parametrize("size", [1, 10**8, 10**12])
def test_a_regret_within_the_tolerance_decides_nothing_wrongly(size):
    game = code.Listed([(size + 0.0, size + 1.0)], [(1, 0)], 3)
    keys = {"learner": code.Always([0.5, 0.5]), "against": game}
    upper, lower = (judged_here(claim, **keys) for claim in ("regret <= 1", "worst(regret) >= 1"))
    expected = ("refuted", "verified") if size == 1 else ("unrefuted", "unrefuted")
    assert (upper.verdict, lower.verdict, upper.worst) == (*expected, 1.5)


def test_an_arm_that_is_never_pulled_does_not_widen_the_tolerance():
    game = code.ListedArms([(0, 1, 10**12), (0, 1, 10**13)], 3)
    result = judged_here("regret <= 1", learner=code.Always([0.5, 0.5, 0.0]), against=game)
    assert (result.verdict, result.worst) == ("refuted", 1.5)


@pytest.mark.parametrize("other", [True, 1.0])
def test_equal_moves_of_different_types_stay_apart(other):
    keys = {"learner": code.Always([1, 0]), "against": code.ByType(other)}
    assert judged_here("regret <= 1", **keys).worst == 3


@pytest.mark.parametrize(
    ("claim", "game"),
    [("regret <= 0", "StochasticBandit(2, 4, [0, 1])"), ("mistakes <= 9", "Experts(1, rounds=2)")],
)
def test_a_learner_that_draws_from_a_shared_generator_is_not_verified(claim, game):
    result = result_of(claim, learner=code.SeldomOther, against=game, effort=0.01)
    assert result.verdict == "unrefuted"


def test_one_seeds_draws_refute_no_theorem():
    keys = {"theorem": "eg", "let": {"eta": 0.25}, "against": "LossVectors(2, 20)", "effort": 0.02}
    assert judged_here(learner=code.Perturbed, **keys).is_in_doubt
    for learner in (lambda: code.Leader(2), code.LeaderOnArrays, code.LeaderWithASchedule):
        assert judged_here(learner=learner, **keys).verdict == "refuted"
    keys |= {"theorem": "exp3", "let": {"eta": 0.2}, "against": "Bandit(2, 40)"}
    for learner in ("Coin(seed=1)", "ReseededCoin()"):
        assert result_of(learner=f"tests.regret_code:{learner}", **keys).is_in_doubt


@pytest.mark.parametrize(
    "learner",
    [
        code.PerturbedOneByOne,
        code.PerturbedByAHelper,
        code.perturbed_by_its_maker,
        code.PerturbedUnderAnotherName,
        code.PerturbedByALibrary,
        code.PerturbedLate,
        code.PerturbedByATable,
        code.PerturbedFromACache,
        code.PerturbedByAHash,
    ],
)
def test_a_seeded_draw_is_noticed_wherever_the_learners_code_makes_it(learner):
    keys = {"theorem": "eg", "let": {"eta": 0.25}, "against": "LossVectors(2, 20)", "effort": 0.02}
    assert judged_here(learner=learner, **keys).is_in_doubt


def test_a_seed_is_still_noticed_after_a_search_has_started_over_without_short_cuts():
    match = seated(code.Perturbed, LossVectors(2, 20))
    assert match.branched(Branching.PLAIN).learner.may_draw


@pytest.mark.parametrize("learner", [code.NeedsASeed, "tests.regret_code:NeedsASeed()"])
def test_a_seed_that_is_required_is_given_only_by_a_bandit_game(learner):
    keys = {"learner": learner, "effort": 0.02}
    assert result_of("regret <= 6", against="Bandit(2, 10)", **keys).verdict == "unrefuted"
    with pytest.raises(BadInput, match="needs `seed`"):
        result_of("regret <= 6", against="LossVectors(2, 10)", **keys)


def test_a_constant_is_not_fitted_to_a_lucky_mean():
    keys = {"learner": code.Coin, "against": "Bandit(2, 10)", "effort": 0.03}
    assert 2 < judged_here("regret <= c", fit="c", **keys).fitted["value"] < 5


@pytest.mark.parametrize(
    ("claim", "learner", "game"),
    [
        ("regret <= ln(2) + 1500/8", code.Unnormalised, "LossVectors(2, 1500)"),
        ("regret <= 3 grad_roots", code.WithEpsilon, LINE.format(50)),
    ],
)
def test_slips_with_floats_are_found(claim, learner, game):
    assert judged_here(claim, learner=learner, against=game, effort=0.2).verdict == "refuted"


FAILURES = {
    "leader": ("regret <= 2 sqrt(rounds)", "Leader(2)", "LossVectors(2, 40)"),
    "strong": ("regret <= 1", "Descent(2, 1)", "Convex(Ball(2, 1), 1, 20, strong=0.1)"),
    "outside": ("regret <= 99", "Descent(2, 0.3, false)", DISC.format(20)),
    "calculated": ("regret <= 1", "Switcher()", "regret_code.py:ListedArms([[0, 1], [1, 0]], 6)"),
    "sampled": ("regret <= 1", "UnseededCoin()", "StochasticBandit(2, 10)"),
    "seeded": ("regret <= 1", "Coin()", "Bandit(2, 10)"),
    "crash": ("regret <= 99", "Brittle()", "Bandit(2, 20)"),
}


def failed_tests(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:tightbound", "test_found.py"]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder).stdout


def test_failures_are_replayed_explained_drawn_and_exported(shell, write, tmp_path):
    shutil.copy(code.__file__, tmp_path)
    tables = (
        f'[{name}]\nclaim="{claim}"\nlearner="regret_code.py:{learner}"\nagainst="{game}"\n'
        for name, (claim, learner, game) in FAILURES.items()
    )
    shell("check", write("c.toml", "".join(tables)), "--effort", 0.03, "--out", "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    errors = [r["claim"] for r in report["results"] if r["verdict"] != "refuted"]
    assert errors == ["outside", "crash"]
    assert shell("replay", "r.json").returncode == 0
    assert "chances = (1, 0), losses = (1, 0)" in shell("explain", "r.json", "leader").stdout
    assert "This is one play" in shell("explain", "r.json", "seeded").stdout
    assert "ZeroDivisionError" in shell("explain", "r.json", "crash").stdout.splitlines()[-4]
    shell("report", "r.json", "--out", "test_found.py", "--plots", "plots")
    assert len(list(tmp_path.glob("plots/*-worst-run.svg"))) == 5
    assert f"{len(FAILURES)} failed in" in (output := failed_tests(tmp_path))
    assert "NameError" not in output and "TypeError" not in output

    mended = Path(code.__file__).read_text().replace("if self.projects else 1", "")
    (tmp_path / "regret_code.py").write_text(mended.replace("3 - self.side", "1 + self.side"))
    assert f"{len(FAILURES) - 2} failed, 2 passed" in failed_tests(tmp_path)

    for result in report["results"]:
        result["worst"] = result["worst"] and result["worst"] + (
            30 if result["claim"] == "sampled" else 0.01
        )
    write("r.json", json.dumps(report))
    assert shell("replay", "r.json", "--trust").stdout.count("but the report says") == 5


def test_a_constant_is_fitted():
    keys = {"learner": "OGD(Ball(2, 1), 1/3)", "against": DISC.format(9), "effort": 0.01}
    assert judged_here("regret <= 3 c", fit="c", **keys).fitted["value"] == approx(1, rel=1e-4)


@given(
    runs(Convex(Ball(3, 1), 2, 10)), runs(code.ListedArms([[0, 1], [1, 0]], 4)), runs(Bandit(2, 5))
)
def test_strategies_give_legal_moves(gradients, rows, table):
    assert len(gradients) <= 10 and all(math.hypot(*g) <= 2 + 1e-9 for g in gradients)
    assert all(a != b and sorted(a) == [0, 1] for a, b in pairwise(rows))
    assert all(0 <= loss <= 1 for row in table for loss in row)


@pytest.mark.parametrize(
    ("name", "optimiser", "built_in"),
    [
        ("torch", "torch.optim:Adam, lr=0.5, betas=[0.8, 0.9], eps=1e-300", ADAM),
        ("optax", "optax:adam, learning_rate=0.5, b1=0.8, b2=0.9, eps=1e-300", ADAM),
        ("optax", "optax:adagrad(0.5, 0.0, 0.0)", AdaGrad(Ball(2, 1), 0.5)),
    ],
)
def test_an_optimiser_plays_as_the_built_in_does(name, optimiser, built_in, shell, write, tmp_path):
    if not (find_spec(name) or os.environ.get("CI")):
        pytest.skip(f"{name} is not installed")
    claim = f"""
        [theirs]
        claim   = "regret <= 1"
        learner = "Optimiser(Ball(2, 1), {optimiser})"
        against = "{DISC.format(8)}"
        effort  = 0.01
    """
    assert shell("check", write("c.toml", claim), "--out", "r.json").returncode == 1
    rounds = json.loads((tmp_path / "r.json").read_text())["results"][0]["witness"]["rounds"]
    match = seated(built_in, Convex(Ball(2, 1), 1, 8))
    ours = referee(match, Run(tuple(Round(None, tuple(r["y"])) for r in rounds)), []).witness
    assert np.array([r["prediction"] for r in rounds]) == approx(
        np.array([r["prediction"] for r in ours["rounds"]]), abs=1e-12
    )
    shell("report", "r.json", "--out", "test_found.py")
    assert "E       assert" in failed_tests(tmp_path)


@pytest.mark.parametrize(
    ("name", "optimiser", "verdict"),
    [
        ("torch", "torch.optim:SGD, lr=0.001", "refuted"),
        ("torch", "torch.optim:Adam, lr=0.001", "refuted"),
        ("optax", "optax:adam, learning_rate=0.001", "refuted"),
        ("optax", "optax:noisy_sgd, learning_rate=0.001, key=0", "skipped"),
    ],
)
def test_a_seeded_optimiser_refutes_no_theorem(name, optimiser, verdict):
    if not (find_spec(name) or os.environ.get("CI")):
        pytest.skip(f"{name} is not installed")
    keys = {"theorem": "ogd", "let": {"eta": 0.25}, "against": DISC.format(16), "effort": 0.01}
    assert result_of(learner=f"Optimiser(Ball(2, 1), {optimiser})", **keys).verdict == verdict


def test_rivers_bandit_is_sampled_unless_its_seed_is_known():
    keys = {"against": "Bandit(2, 40)", "effort": 0.05}
    unknown = result_of("regret <= 14", learner="river.bandit:Exp3(0.3)", **keys)
    known = result_of("regret <= 14", learner="river.bandit:Exp3(0.3, seed=1)", **keys)
    assert (unknown.verdict, known.verdict) == ("unrefuted", "refuted") and unknown.worst > 3


def test_no_library_is_imported_unless_a_claim_names_it():
    script = (
        "import sys; from tests.helpers import judged_here;"
        "judged_here('regret <= 9', learner='EG(2, 1)', against='LossVectors(2, 5)', effort=0.01);"
        "print({'torch', 'jax', 'optax', 'river', 'clarabel'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
