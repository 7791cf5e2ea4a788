"""The randomised searches for games of losses. They steer by floats; the referee is exact."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.capabilities import Lookahead, ShowsActions
from adversaries.core.moves import Move
from adversaries.core.objective import Finding, Objective
from adversaries.core.referee import positions_of
from adversaries.search.heuristic.annealing import annealing
from adversaries.search.heuristic.beam import beam
from adversaries.search.heuristic.blocks import repeated_blocks
from adversaries.search.heuristic.finishing import finish
from adversaries.search.heuristic.greedy import GreedyPolicy
from adversaries.search.heuristic.phases import phases
from adversaries.search.heuristic.playout import Playout, corners_of
from adversaries.search.heuristic.polish import polished
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import roll_out
from adversaries.search.heuristic.scheduler import (
    Heuristic,
    Scheduler,
    again_and_again,
    nested_rollouts,
    new_rollout,
)
from adversaries.search.heuristic.shapes import faint, play_along, spikes, spiral, tuned

STEPS, STEPS_FOR_ACTIONS = 900_000, 1_300_000
LONGEST_BLOCK = 2000
SHORT = 32


def edits(portfolio: Portfolio, policy: GreedyPolicy) -> Playout:
    """The best run with some rounds dropped, changed, or repeated for as long as that helps."""
    rng, opened = portfolio.rng, portfolio.match.openings
    if not (planned := list(portfolio.best_moves[opened:])):
        return new_rollout(portfolio, policy)
    start = rng.choice([0, *[rng.randrange(len(planned))] * 3])
    end = start + rng.choice([1, 2, 2, 4, rng.randint(1, len(planned))])
    playout = portfolio.resumed(opened + start)
    first, kind = planned[start], rng.randrange(5)
    if kind == 0:
        return _finished(playout, planned[end:], policy)
    if kind == 1:
        changed = playout.near(first) or first
        return _finished(playout, [changed if m == first else m for m in planned[start:]], policy)
    block = planned[start:end]
    if kind > 2:  # a round and its opposite leave the game much as it was
        first = (kind == 3 and playout.any_move()) or first
        block = [first, playout.opposite(first)]
    room = min((portfolio.match.horizon or 0) - opened - len(planned), LONGEST_BLOCK) // len(block)
    times = max(1, rng.choice([1, 1, room, room // 2]))
    best = _finished(playout, block * times + planned[start:], policy)
    while best.merit > portfolio.best.score and (times := 3 * times) * len(block) <= LONGEST_BLOCK:
        playout = portfolio.resumed(opened + start)
        longer = _finished(playout, block * times + planned[start:], policy)
        if not longer.merit > best.merit:
            break
        best = longer
    return best


def _finished(playout: Playout, planned: list[Move], policy: GreedyPolicy) -> Playout:
    for move in planned:
        if playout.is_open and (legal := playout.like(move)) is not None:
            playout.play(legal)
    roll_out(playout, policy, min(policy.longest, 10))
    return playout


def optimised(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Numerically optimised runs, starting from the best one or from a few random rounds."""
    for turn in count():
        moves = _random_run(portfolio) if turn % 3 else portfolio.best_moves
        yield polished(portfolio, moves, min(steps / 6, 400 * len(moves) * portfolio.cost))


def _random_run(portfolio: Portfolio) -> Sequence[Move]:
    playout, rng = portfolio.opened(), portfolio.rng
    for _ in range(rng.choice((1, 1, 2, 2, 3, 5))):
        corners = playout.corners() if rng.random() < 0.4 else ()
        move = rng.choice(corners) if corners else playout.any_move()
        if playout.is_open and move is not None:
            playout.play(move)
    return playout.played


METHODS: dict[str, tuple[Heuristic, float]] = {
    "phases": (phases, 0.4),
    "greedy": (again_and_again(new_rollout), 0.1),
    "nested rollouts": (again_and_again(nested_rollouts), 0.08),
    "repeated blocks": (repeated_blocks, 0.1),
    "edits": (again_and_again(edits), 0.12),
    "optimised": (optimised, 0.2),
    "beam": (beam, 0.3),
}
"""Each method by its name in reports, with its share of the budget if it applies."""
FOR_ACTIONS = {name: (method, share / 2) for name, (method, share) in METHODS.items()} | {
    "spiral": (tuned(spiral), 0.2),
    "spikes": (tuned(spikes), 0.3),
    "play along": (tuned(play_along), 0.1),
    "faint": (faint, 0.03),
    "annealing": (annealing, 0.3),
}
"""The methods for a match that `ShowsActions`."""


def loss_searches(
    match: Lookahead[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if match.counts_mistakes:
        return None
    steps = STEPS_FOR_ACTIONS if isinstance(match, ShowsActions) else STEPS
    budget = limits.remainder(steps, at_least=steps / 3)
    portfolio = Portfolio(match, objective, budget, rng)
    (scheduler := _scheduled(portfolio)).run(until=lambda: budget.spent > budget.steps / 2)
    if budget.left and _is_inflated(portfolio):  # starting over needs something to spend
        portfolio = Portfolio(match, objective, budget, rng, is_careful=True)
        scheduler = _scheduled(portfolio)
    scheduler.run()
    return finish(portfolio, limits.effort, GreedyPolicy)


def _is_inflated(portfolio: Portfolio) -> bool:
    """Whether a best run scores lower when its comparator is computed, and not estimated."""
    for best in (portfolio.worst, portfolio.best):
        end = positions_of(portfolio.match, best.item.plain_run)[-1]
        quick = portfolio.estimate(portfolio.match, end).score
        careful = portfolio.objective.estimate(portfolio.match, end, carefully=True).score
        if careful < quick - 1e-6 * abs(quick):
            return True
    return False


def _scheduled(portfolio: Portfolio) -> Scheduler:
    """The scheduler of all the methods, after a first try of the simplest."""
    match, budget, rng = portfolio.match, portfolio.budget, portfolio.rng
    openings = corners_of(match.moves(match.start()), rng) if match.openings else [None]
    policies = GreedyPolicy(), GreedyPolicy(choices=1, longest=200)
    until = budget.spent + budget.steps / 3
    for policy, opening in product(policies, openings):
        if budget.spent < until:
            portfolio.policy = policy
            roll_out(playout := portfolio.opened(opening), policy)
            portfolio.offer(playout, "greedy" if policy.choices else "corners")
    for _ in range(3):  # many a tight bound is attained in one round
        first_round = portfolio.best_moves[: match.openings + 1]
        portfolio.offer(polished(portfolio, first_round, budget.steps / 100), "optimised")
    if not isinstance(match, ShowsActions):
        return Scheduler(portfolio, METHODS, GreedyPolicy)
    is_long = (match.horizon or 0) > SHORT  # then single rounds matter little, and phases much
    return Scheduler(
        portfolio, FOR_ACTIONS | {"phases": (phases, 0.5 if is_long else 0.08)}, GreedyPolicy
    )
