"""A slip in a new game, learner or search gives an error, and never a verdict."""

from random import Random

import pytest

from adversaries import Bandit, Experts, LossVectors
from adversaries.core.budget import EXACT, SPENT, Limits
from adversaries.core.match import Match
from adversaries.core.moves import IllegalMove, ListedMoves, Round, Run
from adversaries.core.objective import Finding, Objective
from adversaries.core.quantities import Quantity
from adversaries.core.referee import referee
from adversaries.draws.match import FixedMoves
from adversaries.games.labels.experts import ExpertRules
from adversaries.games.regret.loss_vectors import LossRules, TableRules
from adversaries.rounds.actions import ActionRules
from adversaries.rounds.predictions import PredictionMatch
from adversaries.rounds.rules import Rules
from adversaries.search import find_worst
from learners import EG, Exp3, WeightedMajority
from learners.protocols import Predictor
from learners.safety.faults import LearnerFault, Misled


class Constant(Predictor):
    def __init__(self, prediction):
        self.prediction = prediction

    def start(self):
        return None

    def predict(self, state, x):
        return self.prediction

    def update(self, state, x, y):
        return None


class Lax(Rules):
    """Lists only the label 0, but takes any move. It has no domain."""

    def moves(self, state):
        return ListedMoves([Round((0, 1), 0)])

    def after(self, state, move):
        return None


def test_a_move_that_the_rules_do_not_list_is_refused():
    match = PredictionMatch(Lax(), Constant(0), None)
    with pytest.raises(IllegalMove, match="leave it out"):
        referee(match, Run((Round((0, 1), 0), Round((0, 1), 1))), ["mistakes"])


def test_a_label_that_the_rules_do_not_list_is_refused(monkeypatch):
    monkeypatch.setattr(ExpertRules, "after", lambda self, errors, move: errors)
    match = Experts(2, 0).seat(WeightedMajority(2, 0.5))
    with pytest.raises(IllegalMove, match="leave it out"):
        referee(match, Run((Round((0, 0), 1),)), ["mistakes"])


def test_a_bandits_table_holds_only_listed_moves(monkeypatch):
    monkeypatch.setattr(TableRules, "moves", lambda self, at: ListedMoves([Round(None, (0, 0))]))
    table = FixedMoves((Round(None, (0, 1)),))
    with pytest.raises(IllegalMove, match="leave it out"):
        referee(Bandit(2, 1).seat(Exp3(2, 0.5)), Run((table,)), ["regret"])


def test_a_run_of_rules_without_a_domain_is_read_back():
    match, run = PredictionMatch(Lax(), Constant(1), None), Run((Round((0, 1), 0),))
    assert match.restore(referee(match, run, ["mistakes"]).witness) == run


@pytest.mark.parametrize("prediction", [-1, None, 0.5])
def test_a_prediction_that_is_no_label_is_a_fault(prediction):
    match = PredictionMatch(Lax(), Constant(prediction), None)
    with pytest.raises(LearnerFault, match="labels are 0 and 1"):
        referee(match, Run((Round((0, 1), 0),)), ["mistakes"])


def test_rules_of_regret_must_check_actions():
    assert "checked" in ActionRules.__abstractmethods__


@pytest.mark.parametrize(
    "names, cause", [(["best"], "need the quantity"), (["best_loss", "regret"], "another name")]
)
def test_the_quantities_of_a_game_of_regret(monkeypatch, names, cause):
    rules = LossRules(2)
    rules.quantities = dict.fromkeys(names, Quantity(min))
    monkeypatch.setattr(LossVectors, "rules", lambda self: rules)
    with pytest.raises(ValueError, match=cause):
        LossVectors(2, 1).quantities(EG(2, 1))


def test_an_exact_finding_that_is_beaten_is_a_fault(monkeypatch):
    searches = {
        lambda *_: Finding(Run((Round((0, 1), 0),)), 1, "honest", 1, SPENT): Match,
        lambda *_: Finding(Run(), 0, "boastful", 1, EXACT): Match,
    }
    monkeypatch.setattr("adversaries.search.SEARCHES", searches)
    match = PredictionMatch(Lax(), Constant(1), 1)
    with pytest.raises(Misled, match="boastful"):
        find_worst(match, Objective(("mistakes",)), Limits(), Random(0))
