import json
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest

from learners import Adapter, FindS, Monomials
from tests import own_code
from tests.helpers import result_of
from verify import BadInput, Claim, assert_holds, check
from verify.running import pool

OWN = f"'{Path(own_code.__file__).as_posix()}'"
GAME = "Online(Disjunctions(4, 2))"  # Winnow's worst case is 5
SIGNED = "predict='guess', update='learn', inputs='array'"
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and memory limits")


@pytest.mark.parametrize(
    "learner, game",
    [
        (f"{OWN}:Winnow(4)", GAME),
        (f"{OWN}:Remembers(4)", GAME),
        (f"{OWN}:Chatty(4)", GAME),
        (f"Adapter({OWN}:Counts(4), key='w')", GAME),
        (f"Adapter({OWN}:Locked(4), key='w')", GAME),
        (
            f"Adapter({OWN}:Signed(4), {SIGNED}, labels=[-1, 1])",
            GAME,
        ),
        (own_code.Winnow(4), GAME),
        (own_code.Captures(4), GAME),
        (lambda: own_code.Winnow(4), GAME),
        (partial(own_code.Winnow, 4), GAME),
    ],
)
def test_unmodified_learners_get_their_exact_worst_case(learner, game):
    result = result_of("worst(mistakes) == 5", learner=learner, against=game)
    assert result.verdict == "verified" and "holds all its state" in result.notes[0]


@pytest.mark.parametrize(
    "name, note",
    [
        ("Counts", None),
        ("Locked", "cannot be copied"),
        ("GlobalAge", "global `AGE`"),
        ("ClassState", "class attribute"),
        ("Explores", "numpy.random"),
    ],
)
def test_states_that_cannot_be_merged_are_searched_but_not_verified(name, note):
    result = result_of("mistakes <= 5", learner=f"{OWN}:{name}(4)", against=GAME, effort=0.3)
    assert (result.verdict, result.worst) == ("unrefuted", 5)
    assert note in result.notes[0] if note else not result.notes


@pytest.mark.parametrize("name", ["Restarts", "RestartsByClosure", "RestartsByView"])
def test_state_that_plain_pickling_would_lose_is_not_lost(name):
    keys = {"learner": f"{OWN}:{name}(2)", "against": "Online(Disjunctions(2, 1))"}
    assert result_of("mistakes <= 3", effort=0.3, **keys).verdict == "refuted"


def test_a_users_class_reaches_a_users_learner():
    C = f"'{Path(__file__).parents[2].as_posix()}/examples/my_class.py':Multiples(4)"
    keys = {"learner": f"{OWN}:FirstConsistent(C)", "against": "Online(C)", "let": {"C": C}}
    assert result_of(theorem="consistent", **keys).verdict == "verified"


@pytest.mark.parametrize(
    "value, claim, verdict",
    [
        (np.float32(1) / 3, "number <= 1/3", "unrefuted"),
        (0.1 + 0.2 - 0.3, "number <= 0", "unrefuted"),
        (0.5, "number <= 1/2", "verified"),
        (0.5001, "number <= 1/2", "refuted"),
    ],
)
def test_rounding_in_a_learners_quantity_refutes_nothing(value, claim, verdict):
    learner = own_code.FirstBit()
    learner.number = value
    keys = {"learner": Adapter(learner, quantities=["number"]), "against": "Experts(1, 0)"}
    assert result_of(claim, **keys).verdict == verdict


def test_replay_exhausts_a_short_game():
    result = result_of(
        "mistakes <= 2", learner=f"{OWN}:Locked(2)", against="Online(Disjunctions(2, 1), 3)"
    )
    assert (result.verdict, result.worst) == ("verified", 1)


@pytest.mark.parametrize(
    "learner, cause",
    [
        (f"{OWN}:Guesses(4)", "not deterministic"),
        (f"Adapter({OWN}:Winnow(4), key='weights')", "no attribute 'weights'"),
        (
            f"Adapter({OWN}:Signed(4), {SIGNED})",
            "labels=[-1, 1]",
        ),
    ],
)
def test_an_untrustworthy_learner_is_an_error(learner, cause):
    result = result_of("mistakes <= 0", learner=learner, against=GAME)
    assert result.verdict == "error" and cause in result.message


@pytest.mark.parametrize(
    "learner, cause",
    [
        (f"{OWN}:Signed(4)", "no method `predict`"),
        (f"{OWN}:Winow(4)", "`Winnow`"),
        (f"{OWN}:Winnow()", "missing"),
    ],
)
def test_a_misfit_is_bad_input(learner, cause):
    with pytest.raises(BadInput, match=cause):
        check(Claim("mistakes <= 0", learner=learner, against=GAME))


@posix
def test_whatever_a_learner_does_costs_one_point(shell):
    causes = {
        "raise": "raised ZeroDivisionError",
        "exit": "exited",
        "die": "status 7",
        "die quietly": "status 0",
        "segfault": "SIGSEGV",
        "nan": "returned nan",
        "eat": "out of memory",
        "hang": "did not return",
        "hang in C": "did not return",
    }
    learners = ",".join([*(f"{OWN}:Breaks(4, '{how}')" for how in causes), f"{OWN}:Chatty(4)"])
    done = shell(
        *("check", "--claim", "mistakes <= 5", "--learner", "L", "--against", GAME),
        *("--for", f"L={learners}", "--timeout", 3, "--format", "json"),
    )
    *broken, sound = done.results()
    assert done.returncode == 3 and sound["worst"] == 5
    for (how, cause), result in zip(causes.items(), broken, strict=True):
        assert result["verdict"] == "error" and cause in result["message"]
        *_, before, last = result["witness"]["rounds"]
        assert (before["prediction"], before["y"], last["prediction"]) == (0, 1, None)
        assert how in ("die", "die quietly", "nan") or "own_code.py" in result["traceback"]


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process(tmp_path, stop):
    learners = f"L=Winnow(4, 2, 2),{OWN}:Breaks(4, 'sleep')"
    arguments = ["--claim", "mistakes <= 5", "--learner", "L", "--against", GAME, "--for", learners]
    command = [sys.executable, "-m", "verify", "check", *arguments, "--format", "json"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as running:  # fmt: skip
        pids = tmp_path / "pids"
        while not (pids.exists() and pids.read_text()) and running.poll() is None:
            time.sleep(0.05)
        others = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
        running.send_signal(stop)
        output = running.stdout.read()
    assert all(p.status() == "zombie" for p in psutil.wait_procs(others, timeout=5)[1])
    if stop == signal.SIGINT:
        assert running.returncode == 130
        assert [result["verdict"] for result in json.loads(output)["results"]] == ["verified"]


def test_a_time_out_gives_the_best_run_so_far():
    keys = {"learner": "Winnow2(64, 2, 64)", "against": "Online(Disjunctions(64, 3))"}
    result = result_of("mistakes <= 100", **keys, effort=10**6, timeout=2)
    assert result.verdict == "unrefuted" and result.worst > 0 and "timed out" in result.stopped


@pytest.mark.parametrize("start_method", ["spawn", pool.START_METHOD])
def test_a_class_defined_in_a_test_reaches_the_workers(monkeypatch, start_method):
    class Local:
        def __init__(self):
            self.rule = lambda x: 0

        def predict(self, x):
            return self.rule(x)

        def update(self, x, y):
            pass

    monkeypatch.setattr(pool, "START_METHOD", start_method)
    with pytest.raises(AssertionError, match=r"round +x +prediction"):
        assert_holds(Claim("mistakes <= 1", learner=Local, against="Online(Singletons(2))"))


def test_a_users_game():
    keys = {"learner": f"{OWN}:FirstBit()", "against": f"{OWN}:Lies(3)"}
    assert result_of("mistakes == told and worst(mistakes) == 3", **keys).verdict == "verified"
    assert len(result_of("mistakes <= 1", **keys).smallest["rounds"]) == 2


def test_neighbouring_files_of_one_name_are_kept_apart(cli, write):
    claim = """
        [a]
        claim = "mistakes <= 0"
        learner = "mine.py:Mine()"
        against = "Online(Table(['1']))"
    """
    for label in "01":
        write(f"{label}/settings_of_mine.py", f"LABEL = {label}")
        write(f"{label}/c.toml", claim)
        write(
            f"{label}/mine.py",
            """
            from settings_of_mine import LABEL
            class Mine:
                def predict(self, x): return LABEL
                def update(self, x, y): pass
            """,
        )
    results = json.loads(cli("check", "0/c.toml", "1/c.toml", "--format", "json")[1])["results"]
    assert [result["verdict"] for result in results] == ["refuted", "verified"]


@pytest.mark.parametrize(
    "learner",
    [
        "sklearn.linear_model:Perceptron()",
        "sklearn.naive_bayes:BernoulliNB()",
        "river.linear_model:Perceptron()",
        "river.linear_model:PAClassifier()",
        "river.naive_bayes:GaussianNB()",
        "river.linear_model:LogisticRegression(optimizer=river.optim:SGD(0.5))",
    ],
)
def test_libraries_are_recognised(learner):
    result = result_of(
        "mistakes <= 1", learner=learner, against="Online(Disjunctions(2, 1), 3)", effort=0.1
    )
    assert result.verdict == "refuted"


def test_a_batch_estimator_on_samples():
    from sklearn.tree import DecisionTreeClassifier

    game = "Sample(Thresholds(4), 0.2, size=m, target='0011', distribution='uniform')"
    keys = {"learner": Adapter(DecisionTreeClassifier()), "against": game, "effort": 0.2}
    few, many = check(Claim("failure <= 0.1", **keys, for_={"m": [2, 40]}))
    assert (few.verdict, many.verdict) == ("refuted", "unrefuted")


@pytest.mark.parametrize(
    "claim, learner, game",
    [
        ("mistakes <= 4", f"{OWN}:Winnow(4)", GAME),
        ("mistakes <= 9000", f"{OWN}:Winnow(2)", "Online(Parities(2))"),
        ("mistakes <= 2 best_loss + log2(3)", f"{OWN}:FirstBit()", "Experts(3, 1, 3)"),
        ("mistakes <= 1", f"{OWN}:FirstConsistent(Singletons(3))", "Online(Singletons(3))"),
        ("mistakes <= 9", f"{OWN}:Breaks(4, 'raise')", GAME),
        ("mistakes <= 1", "sklearn.linear_model:Perceptron()", "Online(Disjunctions(2, 1), 3)"),
        ("mistakes <= 1", "river.linear_model:Perceptron()", "Online(Disjunctions(2, 1), 3)"),
        ("samples <= 20", f"{OWN}:LastOnly()", "Sample(Thresholds(3), 0.2, 0.1)"),
        ("failure <= 0.1", f"{OWN}:FirstBit()", "Sample(Parities(2), 0.2, size=3)"),
        ("error <= 0.5", f"{OWN}:Trusting()", "StatisticalOracle(Thresholds(3))"),
    ],
)
def test_an_exported_test_fails_without_this_package(cli, tmp_path, claim, learner, game):
    keys = ["--claim", claim, "--learner", learner, "--against", game, "--effort", 0.05]
    cli("check", *keys, "--out", "test_export.py")
    ours = "dict.fromkeys(['verify', 'learners', 'bounds', 'adversaries'])"
    script = f"import sys; sys.modules.update({ours}); import test_export as t; t.test_1_claim()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    expected = "ZeroDivisionError" if "Breaks" in learner else "AssertionError"
    assert done.stderr.splitlines()[-1].startswith(expected), done.stderr


def test_an_exported_test_passes_once_the_learner_is_mended(cli, write):
    learner = "class Mine:\n    def predict(self, x): return {}\n    def update(self, x, y): pass"
    write("mended.py", learner.format(0))
    keys = [
        "--claim",
        "mistakes <= 2",
        "--learner",
        "mended.py:Mine()",
        "--against",
        "Online(Table(['1']))",
    ]
    cli("check", *keys, "--out", "test_export.py")
    write("mended.py", learner.format("1 + 0"))
    script = "import test_export as t; t.test_1_claim()"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert cli("check", *keys, "--out", "mended.py")[0] == 2


CLAIMS = """
    [holds]
    claim  = "c <= 2"
    for    = { c = "1..4" }
    assume = "c != 4"
    note   = "<&>\\u0000"

    [is-false]
    claim  = "c <= 1"
    for    = { c = [2, 1] }
    expect = "refuted"

    [is-not-false]
    claim  = "c <= 1"
    for    = { c = [0, 1] }
    expect = "refuted"
"""


def test_the_plugin_makes_a_test_of_each_point(write, tmp_path):
    write("mine.claims.toml", CLAIMS)
    command = [sys.executable, "-m", "pytest", "-q"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 5 passed, 1 skipped" in output
    assert "::holds[c=3]" in output and "::is-not-false[c=1]" in output


def test_the_plugin_leaves_other_projects_alone(write, tmp_path):
    write("src/verify.py", "THEIRS = True")
    write(
        "src/test_theirs.py",
        """
        import sys, verify
        def test_it(): assert verify.THEIRS and "sympy" not in sys.modules
        """,
    )
    assert subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path).returncode == 0


def test_junit(cli, write):
    root = ElementTree.fromstring(cli("check", write("c.toml", CLAIMS), "--format", "junit")[1])
    assert [suite.get("failures") for suite in root] == ["1", "0", "1"]
    assert (root.get("tests"), root.get("skipped")) == ("9", "1")


class Blind(FindS):
    def predict(self, state, x):
        return x != (1, 0, 1) and super().predict(state, x)


class Randomised(FindS):
    def predict_distribution(self, x):
        return {0: 1}


class Fewer(Monomials):
    def __iter__(self):
        return islice(super().__iter__(), 3)


def patched():
    learner = FindS(3)
    learner.predict = lambda state, x: 0
    return learner


@pytest.mark.parametrize(
    "learner, C",
    [
        (Blind(3), Monomials),
        (Blind, Monomials),
        (Randomised, Monomials),
        (patched(), Monomials),
        (FindS, Fewer),
    ],
)
def test_an_altered_built_in_gets_none_of_its_short_cuts(learner, C):
    keys = {"learner": learner, "against": "Online(C)", "let": {"n": 3, "C": C(3)}}
    with pytest.raises(BadInput, match="whose methods are private"):
        result_of("mistakes <= 4", **keys)


def test_nor_does_one_that_a_function_makes():
    result = result_of("mistakes <= 4", learner=patched, against="Online(Monomials(3))")
    assert result.verdict == "error" and "whose methods are private" in result.message


def test_an_adapter_does_not_pretend_to_change_a_built_in():
    keys = {"against": "Online(Monomials(3))"}
    with pytest.raises(BadInput, match="FindS is built in"):
        result_of("mistakes <= 4", learner="Adapter(FindS(3), inputs='signs')", **keys)
    made = result_of("mistakes <= 4", learner=Adapter(lambda: FindS(3), inputs="signs"), **keys)
    assert made.verdict == "error" and "FindS is built in" in made.message


def test_the_arguments_of_a_built_in_stay_those_that_it_prints():
    with pytest.raises(AttributeError, match="make a new FindS"):
        FindS(3).n = 4


def test_a_built_in_with_only_its_arguments_preset():
    class Three(FindS):
        def __init__(self):
            super().__init__(3)

    keys = {"learner": Three(), "against": "Online(Monomials(3))"}
    assert result_of("worst(mistakes) == 4", **keys).verdict == "verified"


def test_methods_that_the_constructor_sets():
    class Lambdas:
        def __init__(self):
            self.predict, self.update = lambda x: 1, lambda x, y: None

    keys = {"learner": Lambdas, "against": "Online(Singletons(1))"}
    assert result_of("mistakes <= 0", **keys).verdict == "verified"


def test_a_fault_that_no_run_shows_is_not_exported():
    keys = {"learner": f"Adapter({OWN}:Winnow(4), key='weights')", "against": GAME}
    assert result_of("mistakes <= 9", **keys).test == "# one run cannot show this error"


def test_a_run_on_your_own_instances_replays(cli, write):
    write(
        "words.py",
        """
        class Initials:
            domain = ["ant", "bee", "cat"]
            concepts = [lambda word, c=c: word[0] == c for c in "abc"]
        """,
    )
    keys = [
        "--learner",
        "Consistent(C)",
        "--against",
        "Online(C)",
        "--let",
        "C=words.py:Initials()",
    ]
    assert cli("check", "--claim", "mistakes <= 1", *keys, "--out", "saved.json")[0] == 1
    assert cli("replay", "saved.json")[:2] == (0, "2 of 2 witnesses reproduced.\n")


def test_a_file_that_cannot_be_loaded_is_named_with_its_line(cli, write):
    write("broken.py", "x = 1\n1 / 0")
    status, _, message = cli("check", "--claim", "1 < 2", "--let", "x=broken.py:x")
    assert status == 2 and "ZeroDivisionError" in message and "broken.py, line 2" in message


def test_a_function_may_make_a_built_in():
    keys = {"learner": lambda n: FindS(n), "against": "Online(Monomials(n))", "let": {"n": 2}}
    assert result_of("worst(mistakes) == 3", **keys).verdict == "verified"


def test_a_distribution_under_another_name():
    class Coin:
        def chances(self, x):
            return {0: 0.75, 1: 0.25}

        def update(self, x, y):
            pass

    keys = {"learner": Adapter(Coin, distribution="chances"), "against": "Experts(1, rounds=4)"}
    assert result_of("mistakes <= 2.9", **keys).worst == 3


def test_a_learner_that_insists_on_an_update_after_each_prediction():
    class Strict(own_code.Winnow):
        is_waiting = False

        def predict(self, x):
            assert not self.is_waiting
            self.is_waiting = True
            return super().predict(x)

        def update(self, x, y):
            self.is_waiting = False
            super().update(x, y)
            self.is_waiting = False

    keys = {"learner": Strict(32), "against": "Online(Disjunctions(32, 1))", "effort": 0.02}
    assert result_of("mistakes <= 4", **keys).verdict == "refuted"
