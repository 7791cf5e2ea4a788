"""A user's game may name a quantity like one of ours. A claim then reads theirs, or is refused."""

import inspect
import subprocess
import sys

import pytest

from tests.helpers import judged_here, result_of
from verify import BadInput


class Zero:
    def predict(self, x):
        return 0

    def update(self, x, y):
        pass


class Coin(Zero):
    def predict_distribution(self, x):
        return {0: 0.5, 1: 0.5}


class Tolls:
    """Each round adds 10 to the quantity with this name, whatever the learner predicts."""

    def __init__(self, name, rounds=2):
        self.quantities, self.rounds = [name, "best_loss"], rounds

    def start(self):
        return 0

    def moves(self, paid):
        return [(0, 0), (0, 1)]

    def play(self, paid, x, y):
        return paid + 10

    def best_loss(self, paid):
        return 0

    def loss(self, paid):
        return paid

    regret = mistakes = false_positives = n = paid = epsilon = losses = importlib = loss


@pytest.mark.parametrize("name", ["loss", "regret"])
def test_a_claim_reads_the_games_own(name):
    keys = {"learner": Zero, "against": Tolls(name)}
    assert judged_here(f"worst({name}) == 20 and mistakes <= 2", **keys).verdict == "verified"
    result = judged_here(f"{name} <= 15", **keys)
    assert result.verdict == "refuted"
    assert [played["after"][name] for played in result.witness["rounds"]] == [10, 20]


def test_regret_is_taken_from_the_games_own_loss():
    result = judged_here("worst(regret) == 20", learner=Zero, against=Tolls("loss"))
    assert result.verdict == "verified"


def test_a_theorems_symbol_does_not_mean_the_games_quantity():
    keys = {"theorem": "find-s", "learner": Zero, "against": Tolls("n", 3)}
    with pytest.raises(BadInput, match="`n` has no value"):
        result_of(**keys)
    result = judged_here(let={"n": 1}, **keys)
    assert (result.worst, result.bound, result.is_in_doubt) == (3, 2, True)
    keys |= {"against": Tolls("paid"), "let": {"n": "paid"}}
    assert judged_here(**keys).verdict == "verified"


def test_a_quantity_that_claims_spell_otherwise():
    with pytest.raises(BadInput, match="Claims read `epsilon` as `eps`"):
        result_of("epsilon <= 15", learner=Zero, against=Tolls("epsilon"))


@pytest.mark.parametrize(
    "name, claim",
    [
        ("loss", "loss <= 15"),
        ("loss", "regret <= 15"),
        ("regret", "regret <= 15"),
        ("losses", "losses + mistakes <= 15"),
        ("importlib", "importlib <= 15"),
    ],
)
def test_an_exported_test_reads_the_games_own(cli, write, name, claim):
    write("tolls.py", inspect.getsource(Zero) + inspect.getsource(Tolls))
    players = ["--learner", "tolls.py:Zero()", "--against", f"tolls.py:Tolls('{name}')"]
    cli("check", "--claim", claim, *players, "--out", "test_export.py")
    script = "import test_export as t; t.test_1_claim()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].startswith("AssertionError"), done.stderr


@pytest.mark.parametrize("name", ["mistakes", "false_positives"])
def test_a_name_that_we_measure_is_refused(name):
    with pytest.raises(BadInput, match=f"tightbound measures `{name}` itself"):
        result_of(f"{name} <= 15", learner=Zero, against=Tolls(name))


def test_the_loss_of_a_randomised_learner_is_ours():
    result = judged_here("loss <= 15", learner=Coin, against=Tolls("loss"))
    assert (result.verdict, result.traceback) == ("error", "")
    assert "learner: the game lists `loss`" in result.message
