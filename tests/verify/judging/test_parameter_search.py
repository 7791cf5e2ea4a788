from fractions import Fraction

import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from adversaries import Experts, Online, Sample, StatisticalOracle
from learners import Disjunctions, FewestDisagreements, Monomials, SQMonomials, Thresholds
from tests import own_code
from tests.helpers import result_of
from verify import BadInput, Claim, check
from verify.strategies import distributions, oracles, runs, targets


def test_a_failure_in_an_interval_is_shrunk_and_the_worst_kept():
    result = result_of("x <= 0.6", for_={"x": "(0, 1)"})
    assert result.verdict == "refuted" and result.smallest["params"] == {"x": "2/3"}
    assert Fraction(result.params["x"]) > Fraction(2, 3)


@pytest.mark.parametrize(
    "claim, interval, verdict",
    [
        ("x (1 - x) <= 1/4", "(0, 1)", "unrefuted"),
        ("x < 1", "(0, 1)", "unrefuted"),
        ("x < 1", "(0, 1]", "refuted"),
        ("x >= 0.0001", "(0, 1)", "refuted"),
        ("x <= 500", "(1, inf)", "refuted"),
        ("|x - 0.71| >= 0.01", "(0, 1)", "refuted"),
    ],
)
def test_intervals(claim, interval, verdict):
    assert result_of(claim, for_={"x": interval}).verdict == verdict


def test_an_interval_with_a_forbidden_end_is_bad_input():
    keys = {
        "learner": "WeightedMajority(2, b)",
        "against": "Experts(2, 0)",
        "for_": {"b": "[0, 1]"},
    }
    with pytest.raises(BadInput, match="beta=1 is outside"):
        check(Claim("mistakes <= 9", **keys))


def test_small_families_are_enumerated_and_large_ones_searched():
    keys = {"learner": "Halving(C)", "against": "Online(C)"}
    small, large = check(
        Claim("mistakes <= ldim(C)", **keys, for_={"d": [3, 4], "C": "EveryClass(d)"})
    )
    assert small.verdict == "verified" and "all 255 members" in small.notes[-1]
    assert large.verdict == "refuted" and len(large.smallest["rounds"]) == 3
    assert (
        result_of("vc(C) <= ldim(C)", for_={"C": "EveryClass(5)"}, effort=0.1).verdict
        == "unrefuted"
    )


def test_a_shrunk_member_replays(cli):
    keys = ["--claim", "mistakes <= 2m + log2(n) + 1", "--against", "Experts(n, best=m)"]
    learner = ["--learner", "WeightedMajority(n, b, 'mistakes')", "--for", "n=4", "m=2", "b=(0,1)"]
    assert cli("check", *keys, *learner, "--effort", 0.2, "--out", "r.json")[0] == 1
    assert cli("replay", "r.json")[:2] == (0, "2 of 2 witnesses reproduced.\n")


@given(runs(Online(Disjunctions(4, 2))) | runs(Sample(Disjunctions(4, 2), 0.1, size=5)))
def test_online_runs_and_clean_samples_fit_a_concept(run):
    assert any(all(c(x) == y for x, y in run) for c in Disjunctions(4, 2))


@given(runs(Experts(3, best=1, rounds=9)), runs(own_code.Lies(2)))
def test_runs_keep_their_games_allowances(advice, lies):
    assert len(advice) <= 9 and min(sum(x[i] != y for x, y in advice) for i in range(3)) <= 1
    assert sum(x[0] != y for x, y in lies) <= 2


def test_runs_reach_the_allowance():
    run = find(
        runs(Experts(2, best=2)), lambda r: min(sum(x[i] != y for x, y in r) for i in (0, 1)) == 2
    )
    assert len(run) == 2


@given(targets(Monomials(200)), distributions(Thresholds(9)))
def test_targets_and_distributions_are_legal(target, masses):
    assert target in Monomials(200)
    game = Sample(Thresholds(9), 0.1, size=3, distribution=masses)
    assert "failure" in game.quantities(FewestDisagreements(Thresholds(9)))


@given(oracles(StatisticalOracle(Monomials(3))), st.integers(1, 30))
def test_sq_monomials_keeps_its_bound_against_any_oracle(oracle, hundredths):
    theta = Fraction(hundredths, 100)
    assert oracle.error(SQMonomials(3, theta).learn(oracle)) < 3 * theta
