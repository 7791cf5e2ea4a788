import json

import pytest

from learners import Simulated
from tests.helpers import result_of
from verify import BadInput, Claim, check
from verify.results.growth import Observation, growth

TWO = {"let": {"C": 'Table(["00", "01"])'}, "learner": "FewestDisagreements(C)", "effort": 0.05}
ONE = {**TWO, "let": {"C": 'Table(["0", "1"])'}}
FIXED = 'target="00", distribution=[0.899, 0.101]'


@pytest.mark.parametrize(
    "claim, keys, game, verdict, worst",
    [
        ("samples <= 2435", TWO, "0.1, 0.05, noise=0.2", "unrefuted", 84),
        ("samples <= 84", TWO, "0.1, 0.05, noise=[0, 0.2]", "unrefuted", 84),
        ("samples <= 83", TWO, '0.1, 0.05, noise="[0, 0.2]"', "refuted", 84),
        ("samples <= 28.1", TWO, f"0.1, 0.05, {FIXED}", "verified", 29),
        ("samples <= 28", TWO, f"0.1, 0.05, {FIXED}", "refuted", 29),
        ("samples < 28.1", TWO, f"0.1, 0.05, {FIXED}", "verified", 29),
        ("worst(samples) <= 28.1", TWO, f"0.1, 0.05, {FIXED}", "refuted", 29),
        ("worst(samples) == 29", TWO, f"0.1, 0.05, {FIXED}", "verified", 29),
        ("worst(samples) >= 29", TWO, "0.1, 0.05", "verified", 29),
        ("samples <= 7", ONE, "0.5, 0.05, noise=0.2", "refuted", 9),  # 7 is enough, but 8 is not
        ("failure <= 0.2", ONE, "0.5, noise=0.2, size=1, distribution=[1]", "verified", 0.2),
        ("failure < 0.2", ONE, "0.5, noise=0.2, size=1, distribution=[1]", "refuted", 0.2),
        ("failure >= 0.2", ONE, "0.5, noise=0.2, size=1, distribution=[1]", "verified", 0.2),
        ("failure >= 0.01", TWO, "0.1, size=5", "refuted", 0),
        # An error of exactly eps is no failure.
        ("failure <= 0", TWO, "0.1, size=5, distribution=[0.9, 0.1]", "verified", 0),
    ],
)
def test_sample_verdicts(claim, keys, game, verdict, worst):
    result = result_of(claim, **keys, against=f"Sample(C, {game})")
    assert (result.verdict, result.worst) == (verdict, worst)


def test_the_search_finds_what_the_uniform_distribution_hides():
    keys = {"learner": "FewestDisagreements(Thresholds(20))", "effort": 0.1}
    game = "Sample(Thresholds(20), 0.1, size=30{})"
    uniform = result_of("failure <= 0.05", **keys, against=game.format(', distribution="uniform"'))
    searched = result_of("failure <= 0.05", **keys, against=game.format(""))
    assert (uniform.verdict, searched.verdict) == ("verified", "refuted")
    assert 0.0835 < searched.worst < 0.083544


def test_the_search_makes_occam_tight_on_independent_rivals():
    keys = {"learner": "FewestDisagreements(C)", "against": "Sample(C, 0.1, 0.05)", "effort": 0.01}
    result = result_of(theorem="occam-sharp", let={"C": "IndependentRivals(999)"}, **keys)
    assert result.worst == result.bound == 94


@pytest.mark.parametrize("claim", ["failure <= 0.9", "worst(failure) >= 0.001"])
def test_sampling_never_verifies_and_shows_its_interval(claim):
    result = result_of(
        claim,
        learner="FewestDisagreements(Monomials(3))",
        against='Sample(Monomials(3), 0.1, None, 0.2, 60, target="x1", distribution="uniform")',
        effort=0.1,
    )
    failure = result.witness["failure"]
    assert (result.verdict, result.exact, failure["exact"]) == ("unrefuted", False, False)
    assert 0 < failure["low"] < result.worst < failure["high"] < 0.9


@pytest.mark.parametrize("n, theta, supremum", [(1, 0.05, 0.05), (3, 0.02, 0.06), (12, 0.01, 0.12)])
def test_the_oracle_comes_close_to_the_supremum(n, theta, supremum):
    keys = {
        "learner": f"SQMonomials({n}, {theta})",
        "against": f"StatisticalOracle(Monomials({n}))",
    }
    assert 0.999 * supremum < result_of("error <= 1", **keys, effort=0.3).worst < supremum


class OwnMonomials:
    def __init__(self, n, theta):
        self.n, self.theta = n, theta

    def learn(self, oracle):
        kept = []
        for i in range(self.n):
            for bit in (0, 1):
                if not oracle(lambda x, y: y and x[i] != bit, 0.5, self.theta):  # noqa: B023
                    kept.append((i, bit))
        return lambda x: all(x[i] == bit for i, bit in kept)


def test_the_oracle_tries_answers_inside_the_tolerance():
    class Middle:
        def learn(self, oracle):
            answer = oracle(lambda x, y: y == 1, 0.5, 0.01)
            return lambda x: not 0.6 < answer < 0.8

    keys = {"learner": Middle, "against": "StatisticalOracle(Table(['11']))", "effort": 0.1}
    assert result_of("error <= 0.5", **keys).verdict == "refuted"


def test_many_light_neighbours_beat_find_s():
    keys = {"learner": "FindS(20)", "against": "Sample(Monomials(20), eps=0.1, size=100)"}
    assert result_of("failure <= 0.05", **keys, effort=0.5).verdict == "refuted"


def test_a_users_query_learner_plays_both_games():
    keys = {"learner": OwnMonomials, "let": {"n": 2, "theta": 0.05}, "effort": 0.1}
    assert (
        result_of("error <= 0.09", **keys, against="StatisticalOracle(Monomials(n))").worst > 0.099
    )
    noisy = result_of("samples <= 50", **keys, against="Sample(Monomials(n), 0.2, 0.05, 0.2)")
    assert noisy.verdict == "refuted"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("0.1, 0.05, noise=0.5", "noise=0.5 is outside"),
        ("0.1, 0.05, noise=[0, 0.7]", "noise=0.7 is outside"),
        ("1, 0.05", "eps=1 is outside"),
        ("0.1, 0", "delta=0 is outside"),
        ("0.1", "give `size`"),
        ("0.1, 0.05, distribution=[1]", "has 1 masses, but there are 2"),
        ("0.1, 0.05, distribution=[0.5, 0.4]", "sums to 0.9"),
        ("0.1, 0.05, distribution=[1.5, -0.5]", "1.5 is outside"),
        ('0.1, 0.05, target="11"', '"11" is not a concept'),
    ],
)
def test_bad_games_are_refused(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        check(Claim("samples <= 9", **TWO, against=f"Sample(C, {arguments})"))


def test_a_doctored_distribution_does_not_replay(cli, write, tmp_path):
    claim = """
        [a]
        claim = "failure <= 0.01"
        learner = "FewestDisagreements(Thresholds(3))"
        against = "Sample(Thresholds(3), 0.1, size=30)"
        effort = 0.05
    """
    cli("check", write("c.toml", claim), "--out", "r.json")
    assert cli("replay", "r.json")[0] == 0
    saved = tmp_path / "r.json"
    saved.write_text(saved.read_text().replace("0.100001", "0.2"))
    status, output, _ = cli("replay", "r.json")
    assert status == 1 and "sums to" in output


@pytest.mark.parametrize(
    "version, factor, status", [(None, 1.01, 1), ("0.3.0", 1.01, 0), ("0.3.0", 2, 1)]
)
def test_another_versions_estimate_replays_within_its_limits(cli, write, version, factor, status):
    game = "Sample(Thresholds(3), 0.1, size=3, target='001', distribution='uniform')"
    keys = ["--learner", "tests.own_code:LastOnly()", "--against", game, "--effort", 0.05]
    report = json.loads(cli("check", "--claim", "failure <= 0.01", *keys, "--format", "json")[1])
    report["results"][0]["worst"] /= factor
    report["version"] = version or report["version"]
    assert cli("replay", write("r.json", json.dumps(report)), "--trust")[0] == status


@pytest.mark.parametrize("order, status", [("n", 0), ("n^2", 0), ("log(n)", 1), ("1", 1)])
def test_an_outgrown_order_fails_but_refutes_no_point(order, status):
    keys = {"learner": "FindS(n)", "against": "Online(Monomials(n))", "for_": {"n": [4, 8, 16, 32]}}
    report = check(Claim(f"mistakes <= O({order})", **keys, effort=0.1))
    assert report.exit_status == status
    assert {result.verdict for result in report} == {"unrefuted"}


@pytest.mark.parametrize(
    "worst, bound, values, outgrown",
    [
        (lambda n: n - 1, lambda n: n, [2, 4, 8], False),
        (lambda n: 2 * n - 3, lambda n: n, [2, 4, 8, 16], False),
        (lambda n: n * n + 10 * n, lambda n: n, [2, 4, 8, 16], True),
        (lambda n: n * n, lambda n: n, [4, 8], True),
        (lambda e: 1 / e**2, lambda e: 1 / e, [0.2, 0.1, 0.05], True),
        (lambda e: 1 / e, lambda e: 1 / e**2, [0.2, 0.1, 0.05], False),
        (lambda e: 1 / e, lambda e: e, [0.2, 0.1, 0.05], True),
        (lambda n: {2: 1, 4: 35}[n], lambda n: n, [2, 4], False),
        (lambda e: 1 / e, lambda e: 1, [0.2, 0.1, 0.05], True),
    ],
)
def test_which_growth_is_flagged(worst, bound, values, outgrown):
    fit = growth([Observation({"x": x}, worst(x), bound(x)) for x in values])
    assert [e.outgrown for e in fit.exponents] == [outgrown]
    assert fit.constant == max(worst(x) / bound(x) for x in values)


def test_an_unknown_rate_for_a_learner_that_states_no_tolerance():
    class AsksTheBias:
        def learn(self, oracle):
            guess = (oracle(lambda x, y: y, 0.5, 0.5) or 0) > 0.5
            return lambda x: guess

    game = 'Sample(Table(["0", "1"]), 0.1, noise=0.2, size=n)'
    keys = {"learner": Simulated(AsksTheBias, noise_at_most=0.25), "against": game, "effort": 0.2}
    results = check(Claim("failure <= 0.1", for_={"n": [0, 500]}, **keys))
    assert [result.verdict for result in results] == ["refuted", "unrefuted"]
