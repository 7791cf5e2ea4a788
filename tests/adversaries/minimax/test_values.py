"""The solvers against the definition of a game's value, and against the exhaustive search."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adversaries import Experts, Minimax, Online, ShiftingExperts, opt, rldim, ropt
from adversaries.minimax.boards import MAX_WORK, Board, GameTooLarge, board_of
from adversaries.minimax.forcing import Forcing, ForcingOnExperts
from adversaries.minimax.recursion import Recursion
from learners import AllFunctions, Intervals, Monomials, Parities, Singletons, Thresholds, ldim
from tests.helpers import judged_here, result_of
from verify import BadInput
from verify.strategies import concept_classes


def by_definition(game, randomised):
    """The plain recursion on everyone's errors. It shares no code with the games or solvers."""
    if isinstance(game, Experts):
        advice, best = set(product((0, 1), repeat=game.n)), game.best
    else:
        advice, best = {tuple(c(x) for c in game.C) for x in game.C.domain}, game.best or 0
    best = math.inf if best is None else best

    def worth(errors, votes, left):
        after = [
            tuple(min(e + (vote != y), best + 1) for e, vote in zip(errors, votes, strict=True))
            for y in (0, 1)
        ]
        legal = [x for x in after if min(x) <= best]
        if left == math.inf and errors in legal:  # to predict otherwise is to err for ever
            return max((1 + value(x, left) for x in legal if x != errors), default=0)
        low, *high = sorted(value(x, left - 1) for x in legal)
        return (
            max(*high, Fraction(1 + low + high[0], 2) if randomised else 1 + low) if high else low
        )

    @cache
    def value(errors, left):
        stopping = -min(errors) if best == math.inf else 0
        return max(stopping, *(worth(errors, x, left) for x in advice)) if left else stopping

    return value((0,) * len(min(advice)), math.inf if game.rounds is None else game.rounds)


LIMITS = [(0, None), (1, None), (2, None), (0, 1), (1, 0), (1, 3), (2, 4), (3, 2)]
ON_EXPERTS = [
    Experts(n, best, rounds)
    for n in (1, 2, 3, 4)
    for best, rounds in [*LIMITS, (None, 0), (None, 1), (None, 2), (None, 5)]
]
ON_CLASSES = [
    Online(C, rounds, best)
    for C in (Thresholds(3), Singletons(4), Parities(2))
    for best, rounds in [*LIMITS, (None, None), (None, 1), (math.inf, 1), (math.inf, 4)]
]


@pytest.mark.parametrize("game", [*ON_EXPERTS, Experts(5, 1), Experts(7, 0), *ON_CLASSES], ids=repr)
def test_values_follow_their_definition(game):
    assert opt(game) == by_definition(game, randomised=False)
    assert ropt(game) == by_definition(game, randomised=True)


@given(concept_classes(3), st.sampled_from([(0, None), (1, None), (0, 2), (1, 3), (math.inf, 3)]))
def test_values_of_any_class_follow_their_definition(C, limits):
    best, rounds = limits
    game = Online(C, rounds, best)
    assert opt(game) == by_definition(game, randomised=False)
    assert ropt(game) == by_definition(game, randomised=True)


@given(concept_classes(5))
def test_the_realisable_values_are_the_littlestone_dimensions(C):
    assert opt(Online(C)) == ldim(C)
    assert rldim(C) == by_definition(Online(C), randomised=True)


@given(st.lists(st.integers(0, 4), max_size=9), st.integers(0, 3), st.sampled_from([3, math.inf]))
def test_pruning_by_volume_keeps_the_value_of_every_position(others, best, rounds):
    errors = tuple(sorted(min(e, best + 1) for e in [best // 2, *others]))
    board = board_of(Experts(len(errors), best))
    unpruned = Recursion(board, randomised=False).value(errors, rounds)
    assert ForcingOnExperts(board).value(errors, rounds) == unpruned


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4), st.integers(0, 3))
def test_pruning_keeps_the_value_of_every_position_of_a_class(errors, leader):
    errors[leader] %= 3
    board = Board(Online(Thresholds(3), best=2))
    unpruned = Recursion(board, randomised=False).value(tuple(errors), math.inf)
    assert Forcing(board).value(tuple(errors), math.inf) == unpruned


def test_one_error_has_its_published_value():
    for n in [*range(2, 200), 1000, 99_999]:
        fitting = (q for q in range(40) if 2**q <= n * (q + 1) - n % 2 * (q - 1))
        assert opt(Experts(n, best=1)) == max(fitting)


def test_two_experts_have_their_published_values():
    for k in (1, 2, 7, 60):
        central = Fraction(math.comb(2 * k, k), 4**k)
        assert ropt(Experts(2, best=k)) == k + (k + Fraction(1, 2)) * central
        assert ropt(Experts(2, rounds=k)) == Fraction(k * math.comb(k - 1, (k - 1) // 2), 2**k)


def test_a_thousand_experts_take_little_work():
    solver = ForcingOnExperts(board := board_of(Experts(1024, best=3)))
    assert solver.value(board.start, math.inf) == 20
    assert board.work < 1_000_000


@pytest.mark.parametrize("randomised", [False, True])
@pytest.mark.parametrize("game", [*ON_EXPERTS[:36], *ON_CLASSES], ids=repr)
def test_the_worst_case_of_minimax_is_the_value(game, randomised):
    is_unlimited = game.best == (None if isinstance(game, Experts) else math.inf)
    value = (ropt if randomised else opt)(game)
    claim = f"worst({'regret' if is_unlimited else 'mistakes'}) == {value}"
    result = judged_here(claim, learner=Minimax(game, randomised), against=game)
    assert (result.verdict, result.exact) == ("verified", True)


def test_a_plot_sets_the_worst_case_between_the_optimum_and_the_bound(cli, tmp_path):
    assert cli("catalog", "optimum-beside-halving", "--plots", "plots")[0] == 0
    plot = (tmp_path / "plots" / "optimum-beside-halving-n.svg").read_text(encoding="utf-8")
    assert all(label in plot for label in ("opt(G)", "worst, exact", "bound"))


def test_minimax_predicts_1_on_a_tie_and_outside_its_game():
    learner = Minimax(Experts(2, best=0))
    assert learner.predict(learner.start(), (0, 1)) == 1
    assert learner.predict(learner.start(), (0, 0)) == 0
    assert learner.predict(learner.update(learner.start(), (0, 0), 1), (0, 0)) == 1


@pytest.mark.parametrize(
    "call, cause",
    [
        ("opt(Experts(2, best=61))", "the limit is best=60"),
        ("opt(Experts(64, rounds=10))", "too large"),
        ("ropt(Experts(1024, best=3))", "too large"),
        ("ropt(Experts(2, rounds=10^6))", "1,000 for `rounds`"),
        ("ropt(Experts(2, best=10^6))", "1,000 for `rounds`"),
        ("opt(Online(Singletons(5000)))", "4,096 instances"),
        ("rldim(Monomials(100))", "needs them listed"),
        ("opt(Thresholds(3))", "is not a game"),
    ],
)
def test_a_game_that_is_plainly_too_large_is_refused_at_once(call, cause, monkeypatch):
    monkeypatch.setattr(Board, "charge", lambda board, work: pytest.fail("solving began"))
    with pytest.raises(BadInput, match=cause):
        result_of(f"{call} <= 1")


def test_other_games_are_not_taken_for_experts():
    with pytest.raises(ValueError, match="is not a game"):
        opt(ShiftingExperts(2, 2, best=1))


@pytest.mark.parametrize(
    "function, game",
    [
        (opt, Experts(7, best=20)),
        (opt, Online(Intervals(8), best=2)),
        (opt, Online(AllFunctions(12))),
        (ropt, Experts(2, rounds=900)),
        (ropt, Online(Monomials(4))),
    ],
)
def test_every_solver_stops_when_its_work_is_spent(function, game, monkeypatch):
    monkeypatch.setattr("adversaries.minimax.boards.MAX_WORK", 10_000)
    with pytest.raises(GameTooLarge):
        function(game)


def test_spent_work_gives_no_verdict(monkeypatch):
    monkeypatch.setattr("adversaries.minimax.boards.MAX_WORK", 10_000)
    result = result_of("opt(Experts(7, best=20)) <= 1000")
    assert result.verdict == "error" and "too large" in result.message


def test_minimax_in_too_large_a_game_is_a_plain_error(monkeypatch):
    monkeypatch.setattr("adversaries.minimax.boards.MAX_WORK", 10_000)
    game = "Online(Intervals(8), best=2)"
    result = result_of("mistakes <= 100", learner=f"Minimax({game})", against=game)
    assert (result.verdict, result.traceback) == ("error", "")
    assert result.message.startswith("Online(C=Intervals(n=8), best=2) is too large")


@pytest.mark.parametrize("game", [Experts(2, 10**6, 3), Online(Thresholds(3), 3, 100)], ids=repr)
def test_a_best_far_above_the_rounds_lets_every_round_be_a_mistake(game):
    assert opt(game) == 3
    result = judged_here("worst(mistakes) == 3", learner=Minimax(game), against=game)
    assert result.verdict == "verified"


def test_experts_take_an_infinite_best_as_a_class_does():
    assert result_of("ropt(Experts(2, best=inf, rounds=5)) == 15/16").verdict == "verified"
    with pytest.raises(BadInput, match="with best=inf, give `rounds`"):
        result_of("opt(Experts(2, best=inf)) == 1")


def test_instances_that_no_longer_split_cost_no_work():
    solver = Forcing(board := board_of(Online(Thresholds(4000))))
    assert solver.value(board.start, math.inf) == 11
    assert board.work < 3_000_000


@pytest.mark.parametrize("game", [Experts(7, best=5), Online(Intervals(4), best=2)], ids=repr)
def test_spent_work_leaves_an_enclosure_of_the_value(game, monkeypatch):
    value, enclosures = opt(game), []
    for work in (2**i for i in range(22)):
        monkeypatch.setattr("adversaries.minimax.boards.MAX_WORK", work)
        try:
            assert opt(game) == value
        except GameTooLarge as refusal:
            (ends,) = re.findall(r"at least (\d+) and at most (\d+)", str(refusal))
            enclosures.append(tuple(map(int, ends)))
    assert all(least <= value <= most for least, most in enclosures)
    assert enclosures[-1][0] > 0


def test_a_search_is_charged_for_the_solving_that_minimax_does(monkeypatch):
    game, charges = "Online(Thresholds(2000))", []
    monkeypatch.setattr(Board, "charge", lambda board, work: charges.append(work))
    result = judged_here("mistakes <= 10", learner=f"Minimax({game})", against=game, effort=0.1)
    assert result.verdict == "unrefuted" and 0 < sum(charges) < MAX_WORK
