"""Claims against a teacher, from declaration to verdict."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from adversaries import Teacher
from learners import SOA, ByEquivalence, Consistent, Halving, Table
from tests.helpers import brute_force_online, result_of, worst_found
from verify import BadInput

TESTS = Path(__file__).parents[1].as_posix()
CODE = f'"{TESTS}/query_code.py"'


@pytest.mark.parametrize("kind", [Consistent, Halving, SOA])
@pytest.mark.parametrize("rows", ["100 010 001", "0000 1000 0100 1100 0010 1010 0110 1001"])
def test_queries_are_mistakes_plus_one(kind, rows):
    C = Table(rows.split())
    finding = worst_found(ByEquivalence(kind(C)), Teacher(C), "equivalence_queries")
    assert finding.exact and finding.score == brute_force_online(kind(C), C, 5) + 1


def test_your_own_online_learner_through_equivalence_queries():
    keys = {"against": "Teacher(Disjunctions(3, 2))"}
    own, built_in = (
        result_of("equivalence_queries <= 20", learner=f"ByEquivalence({learner})", **keys)
        for learner in (f'"{TESTS}/own_code.py":Winnow(3)', "Winnow(3, 2, 3/2)")
    )
    assert own.verdict == built_in.verdict == "verified" and own.worst == built_in.worst == 3


def test_your_own_learner_plays_in_every_model():
    learner, C = f"{CODE}:Memorises()", "Intervals(4)"
    asking = result_of("worst(equivalence_queries) == 5", learner=learner, against=f"Teacher({C})")
    online = {"learner": f"ByPrediction({learner})", "against": f"Online({C})"}
    sampling = {"learner": f"BySampling({learner}, 0.2, 0.1)", "effort": 0.2}
    assert asking.verdict == result_of("worst(mistakes) == 4", **online).verdict == "verified"
    too_few = result_of("samples <= 12", against=f"Sample({C}, 0.2, 0.1)", **sampling)
    assert too_few.verdict == "refuted"


def test_membership_queries_on_a_sample_need_the_games_leave():
    keys = {"learner": "BySampling(LStar(), 0.2, 0.1)", "effort": 0.3}
    refused = result_of("samples <= 1", against="Sample(DFAs(4), 0.2, 0.1)", **keys)
    allowed = result_of(
        "samples <= 1", against="Sample(DFAs(4), 0.2, 0.1, membership=true)", **keys
    )
    assert (refused.verdict, allowed.verdict) == ("error", "refuted")


def test_membership_queries_count_once_in_any_form():
    keys = {"learner": f"{CODE}:AsksEverything(3)", "against": "Teacher(Parities(3))"}
    assert result_of("queries == 8", **keys).verdict == "verified"
    assert "vacuous" in result_of("membership_queries <= 8", **keys).notes[0]


@pytest.mark.parametrize(
    "claim, learner, C",
    [
        ("equivalence_queries <= 5", "NeverLearns", "Singletons(2)"),
        ("membership_queries <= 500", "AsksLongerWords", "DFAs(2)"),
    ],
)
def test_a_learner_that_never_finishes_is_cut_off_and_refuted(claim, learner, C):
    result = result_of(claim, learner=f"{CODE}:{learner}()", against=f"Teacher({C})")
    assert result.verdict == "refuted" and result.witness["at_least"] and not result.exact


def test_or_reported_if_its_claim_still_holds():
    keys = {"learner": f"{CODE}:NeverLearns()", "against": "Teacher(Singletons(2))"}
    result = result_of("membership_queries <= 5", **keys)
    assert result.verdict == "error" and "had not finished" in result.message


@pytest.mark.parametrize(
    "how, cause",
    [
        ("stranger", "asked about 99"),
        ("unhashable", "asked about {}"),
        ("swallows", "asked about 99"),
        ("no function", "is not a function"),
        ("no label", "gave 7"),
        ("raises", "ZeroDivisionError"),
        ("crashes", "KeyError"),
        ("wrong", "the final hypothesis <function> is wrong about 0"),
    ],
)
def test_a_malformed_query_shows_the_dialogue_so_far(how, cause):
    keys = {"learner": f"{CODE}:Misbehaves('{how}')", "against": "Teacher(Singletons(3))"}
    result = result_of("queries <= 9", **keys)
    assert result.verdict == "error" and cause in result.message
    assert result.witness["dialogue"] == [{"x": 0, "y": 1}]


@pytest.mark.parametrize(
    "learner, game, cause",
    [
        (f"{CODE}:Shuffles()", "Teacher(Singletons(12))", "not deterministic"),
        (f"{CODE}:Memorises()", "Teacher(DFAs(2))", "is not a learners.Automaton"),
        (f"{CODE}:Trivial()", "Teacher(DFAs(2))", "transitions for 2 letters"),
        (f"{CODE}:Memorises()", "Teacher(Singletons(3), proper=true)", "is not in Singletons"),
        (f"{CODE}:Memorises()", "Teacher(Singletons(3), equivalence=false)", "forbids"),
        ("LStar()", "Teacher(DFAs(2), membership=false)", "forbids"),
    ],
)
def test_breaking_the_protocol(learner, game, cause):
    result = result_of("queries <= 99", learner=learner, against=game)
    assert result.verdict == "error" and cause in result.message


@pytest.mark.parametrize(
    "theorem, learner, C",
    [
        ("l-star", "SubmitsTwice()", "DFAs(6)"),
        ("rivest-schapire-membership", "ScansTheCounterexample()", "DFAs(5, longest=100)"),
        ("monotone-dnf", "KeepsTheLastBit(8)", "MonotoneDNFs(8, 3)"),
        ("horn", "NeverShrinksABody(8)", "HornSentences(8, 2)"),
        ("tree-queries", "WalksOnlyHalfWay(8)", "DecisionTrees(8, leaves=4)"),
        ("read-once", "AsksTwiceAtTheEnd(8)", "ReadOnceFormulas(8)"),
        ("read-twice", "TakesEveryLiteralToMatter(6)", "ReadTwiceDNFs(6)"),
    ],
)
def test_a_planted_bug_is_caught(theorem, learner, C):
    keys = {"learner": f"{CODE}:{learner}", "against": f"Teacher({C})", "effort": 0.05}
    result = result_of(theorem=theorem, **keys)
    assert result.verdict == "refuted" or "not a read-twice" in result.message, result.message


@pytest.mark.parametrize("inner, verdict", [("Halving", "verified"), ("Consistent", "refuted")])
def test_prediction_by_queries_is_only_as_good_as_its_asker(inner, verdict):
    keys = {"learner": f"ByPrediction(ByEquivalence({inner}(C)))", "against": "Online(C)"}
    assert result_of(theorem="halving", let={"C": "Thresholds(7)"}, **keys).verdict == verdict


@pytest.mark.parametrize("told, verdict", [(0.1, "unrefuted"), (0.9, "refuted")])
def test_sampling_that_tests_on_too_few_examples_is_caught(told, verdict):
    learner = f"BySampling(ByEquivalence(FindS(2)), eps={told}, delta=0.1)"
    keys = {"learner": learner, "against": "Sample(Monomials(2), 0.1, size=200)", "effort": 0.1}
    assert result_of("failure <= 0.1", **keys).verdict == verdict


def test_a_planted_bug_in_a_reduction_or_in_the_choice_of_queries_is_caught():
    C = {"let": {"C": "Thresholds(15)"}}
    slow = {"learner": "ByEquivalence(Consistent(C))", "against": "Teacher(C)", "effort": 0.02}
    assert result_of(theorem="equivalence-queries", **slow, **C).verdict == "refuted"
    bisecting = {"learner": "EvenestSplit(C)", "against": "Teacher(C, equivalence=false)"}
    assert result_of("worst(queries) == 4", **bisecting, **C).verdict == "verified"
    mistaken = {**bisecting, "learner": "EvenestSplit(Intervals(15))"}
    assert result_of("queries <= 4", **mistaken, **C).verdict == "refuted"


@pytest.mark.parametrize(
    "claim, learner, C",
    [
        ("equivalence_queries <= 6", "MonotoneDNFLearner(14)", "MonotoneDNFs(14, 6)"),
        ("equivalence_queries <= 14", "ReadOnceLearner(14)", "ReadOnceFormulas(14)"),
        ("equivalence_queries <= 12", "CDNFLearner(9)", "DecisionTrees(9, leaves=6)"),
    ],
)
def test_the_search_reaches_tight_bounds_on_large_classes(claim, learner, C):
    result = result_of(claim, learner=learner, against=f"Teacher({C})", effort=0.1)
    assert result.verdict == "refuted" and result.worst == result.bound + 1


@pytest.mark.parametrize("algorithm", ["run_Lstar", "run_Lstar, cex_processing=None", "run_KV"])
def test_aalpy(algorithm):
    keys = {"learner": f"AALpy(aalpy.learning_algs:{algorithm})", "against": "Teacher(DFAs(5))"}
    result = result_of(theorem="l-star", effort=0.05, **keys)
    assert result.verdict == "unrefuted" and result.worst >= 3, result.message


@pytest.mark.parametrize(
    "learner, game, cause",
    [
        ("Halving(Singletons(3))", "Teacher(Singletons(3))", "ByEquivalence"),
        (f'"{TESTS}/own_code.py":Winnow(3)', "Teacher(Monomials(3))", "learn.member, equivalent"),
        ("LStar(3)", "Teacher(DFAs(2))", "letters 0..2"),
        ("LStar()", "Sample(DFAs(2), 0.1, 0.1)", "BySampling"),
        ("LStar()", "Teacher(DFAs(4, longest=3))", "6 or more"),
        ("HornLearner(21)", "Teacher(HornSentences(21, 2))", "the limit is 1,048,576"),
        ("ByEquivalence(Halving(DNFs(9, 3)))", "Teacher(DNFs(9, 3))", "needs them listed"),
    ],
)
def test_bad_input(learner, game, cause):
    with pytest.raises(BadInput, match=cause):
        result_of("queries <= 1", learner=learner, against=game)


def test_a_dialogue_replays_and_a_forged_one_does_not(cli, tmp_path):
    keys = ["--claim", "queries <= 9", "--learner", "LStar()", "--against", "Teacher(DFAs(4))"]
    cli("check", *keys, "--effort", 0.02, "--out", "saved.json")
    assert cli("replay", "saved.json")[0] == 0
    saved = json.loads((tmp_path / "saved.json").read_text())
    query = next(q for q in saved["results"][0]["witness"]["dialogue"] if q.get("counterexample"))
    query["counterexample"] = []
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    status, output, _ = cli("replay", "saved.json")
    assert status == 1 and "now asks other queries" in output


def test_a_failure_is_exported(cli, write):
    source = Path(TESTS, "query_code.py").read_text()
    write("mine.py", source[source.index("class Memorises") : source.index("class AsksEvery")])
    keys = ["--claim", "queries <= 3", "--learner", "mine.py:Memorises()"]
    cli("check", *keys, "--against", "Teacher(Intervals(4))", "--out", "test_export.py")
    script = "import test_export as t; t.test_1_claim()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "assert queries <= 3" in done.stderr and done.stderr.endswith("AssertionError\n")


def test_the_shortest_witness_breaks_the_claim():
    keys = {"learner": "HornLearner(6)", "against": "Teacher(HornSentences(6, 2))", "effort": 0.05}
    assert result_of("queries <= 10", **keys).smallest["worst"] == 11


def test_the_last_concept_is_tried():
    keys = {"learner": "ByEquivalence(Consistent(C))", "against": "Teacher(C)", "effort": 0.1}
    assert result_of("queries <= 60", let={"C": "Thresholds(60)"}, **keys).verdict == "refuted"


def test_regions_online():
    keys = {"learner": "Perceptron(2, true)", "against": "Online(Halfspaces(2))", "effort": 0.02}
    assert result_of("mistakes <= 3", **keys).verdict == "refuted"
