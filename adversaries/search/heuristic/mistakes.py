"""The randomised searches for games of mistakes."""

import math
from itertools import product
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.capabilities import Lookahead
from adversaries.core.objective import Finding, Objective
from adversaries.search.heuristic.blocks import play_blocks, repeat_until_a_mistake
from adversaries.search.heuristic.boundary import BoundaryPolicy
from adversaries.search.heuristic.playout import Playout, Portfolio, corners_of
from adversaries.search.heuristic.rollouts import drill, roll_out, sweep_corners
from adversaries.search.heuristic.scheduler import Method, nested_rollouts, new_rollout, take_turns

STEPS = 750_000
"""The budget, less what earlier searches have spent; at least a third of it is left."""


def neighbours(portfolio: Portfolio, policy: BoundaryPolicy) -> Playout:
    """A run of extreme rounds and variations on earlier ones, and then of boundary mistakes."""
    playout = portfolio.opened()
    for _ in range(portfolio.rng.choice((3, 10, 40, 200))):
        if not playout.is_open or (move := playout.any_move()) is None:
            break
        playout.play(move)
    roll_out(playout, policy)
    return playout


def each_target(portfolio: Portfolio, policy: BoundaryPolicy) -> Playout:
    """A short run on the next opening in order, to find a bug that only one coordinate has."""
    if (opening := next(portfolio.openings, None)) is None:
        return new_rollout(portfolio, policy)
    playout = Playout(portfolio)
    playout.play(opening)
    drill(playout)
    return playout


def repeated_blocks(portfolio: Portfolio, policy: BoundaryPolicy) -> Playout:
    """A run that repeats one extreme round or, every other time, random blocks of rounds."""
    turn, is_random = divmod(next(portfolio.turns), 2)
    if is_random:
        playout = portfolio.opened()
        play_blocks(playout, policy, longest=portfolio.budget.steps / playout.cost / 60)
    else:
        playout = portfolio.reopened() if portfolio.best_moves else portfolio.opened()
        first = max(300, min(1300, int(portfolio.budget.steps / playout.cost / 25)))
        repeat_until_a_mistake(playout, policy, kind=turn, rounds=first << min(turn // 4, 10))
    return playout


def _try_extreme_openings(portfolio: Portfolio) -> None:
    """Play the simplest policies on the most extreme openings, which chance might miss."""
    match, budget, best = portfolio.match, portfolio.budget, portfolio.best
    if (openings := match.moves(match.start())).count == math.inf and match.openings:
        for opening in corners_of(openings, portfolio.rng):
            if budget.spent < budget.steps / 2 and best.score != math.inf:
                sweep_corners(playout := portfolio.opened(opening))
                portfolio.offer(playout, BoundaryPolicy(None), "corners")
    for label, view in product((1, 0), portfolio.views):
        policy = BoundaryPolicy(label, choices=1 if view.match.openings else 4)
        for opening in corners_of(view.match.moves(view.match.start()), portfolio.rng) or [None]:
            if budget.spent < budget.steps / 3 and best.score != math.inf:
                playout = Playout(portfolio, view)
                if opening is not None:
                    playout.play(opening)
                roll_out(playout, policy)
                portfolio.offer(playout, policy, "boundary")


METHODS: dict[str, tuple[Method, float]] = {
    "boundary": (new_rollout, 0.28),
    "nested rollouts": (nested_rollouts, 0.22),
    "repeated blocks": (repeated_blocks, 0.26),
    "each target": (each_target, 0.19),
    "neighbours": (neighbours, 0.05),
}
"""Each method by its name in reports, with its share of the budget."""


def mistake_searches(
    match: Lookahead[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if not match.counts_mistakes:
        return None
    budget = limits.remainder(STEPS, at_least=STEPS / 3)
    portfolio = Portfolio(match, objective, budget, rng)
    _try_extreme_openings(portfolio)
    return take_turns(portfolio, METHODS, BoundaryPolicy)
