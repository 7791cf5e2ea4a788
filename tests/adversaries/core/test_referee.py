import pytest

from adversaries import Experts, Online
from adversaries.core.moves import IllegalMove, Round, Run
from adversaries.core.referee import referee
from adversaries.games.labels.online import Commit
from learners import Disjunctions, WeightedMajority, Winnow

C = Disjunctions(2, 1)
X1 = Commit(C.find("x1"))


@pytest.mark.parametrize(
    "run, cause",
    [
        (Run((X1, Round((1, 0), 0))), "does not fit the target"),
        (Run((X1, Round((1, 0, 0), 1))), "does not fit the target"),
        (Run((X1, Round((0, 2), 0))), "does not fit the target"),
        (Run((Round((1, 0), 1),)), "must be a concept"),
        (Run((Commit(Disjunctions(2, 2).find("x1 | x2")),)), "must be a concept"),
        (Run((X1, Round((1, 0), 1)), repeat_from=1), "does not lead back"),
    ],
)
def test_an_illegal_run_is_refused(run, cause):
    with pytest.raises(IllegalMove, match=cause):
        referee(Online(C).seat(Winnow(2, 2, 1)), run, ["mistakes"])


@pytest.mark.parametrize(
    "game, cause", [(Experts(2, 1), "every expert"), (Experts(2, 5, 1), "ends")]
)
def test_the_limits_of_experts_are_enforced(game, cause):
    with pytest.raises(IllegalMove, match=cause):
        referee(game.seat(WeightedMajority(2, 0.5)), Run((Round((0, 0), 1),) * 2), ["mistakes"])


def test_a_loop_without_a_mistake_is_finite():
    run = Run((X1, Round((1, 0), 1), Round((1, 0), 1)), repeat_from=2)
    transcript = referee(Online(C).seat(Winnow(2, 2, 1)), run, ["mistakes"])
    assert transcript.measured["mistakes"].value == 1
