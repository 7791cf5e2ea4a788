"""A user's game may name a quantity like one of ours. A claim then reads theirs, or is refused."""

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

    rounds = 2

    def __init__(self, name):
        self.quantities = [name, "best_loss"]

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

    regret = mistakes = false_positives = loss


@pytest.mark.parametrize("name", ["loss", "regret"])
def test_a_claim_reads_the_games_own(name):
    keys = {"learner": Zero, "against": Tolls(name)}
    assert judged_here(f"worst({name}) == 20 and mistakes <= 2", **keys).verdict == "verified"
    result = judged_here(f"{name} <= 15", **keys)
    assert result.verdict == "refuted"
    assert [played["after"][name] for played in result.witness["rounds"]] == [10, 20]


def test_regret_counts_mistakes_though_the_game_has_a_loss_of_its_own():
    result = judged_here("worst(regret) == 2", learner=Zero, against=Tolls("loss"))
    assert result.verdict == "verified"


@pytest.mark.parametrize("name", ["loss", "regret"])
def test_an_exported_test_reads_the_games_own(cli, name):
    players = ["--learner", f"'{__file__}':Zero()", "--against", f"'{__file__}':Tolls('{name}')"]
    cli("check", "--claim", f"{name} <= 15", *players, "--out", "test_export.py")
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
