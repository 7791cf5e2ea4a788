"""The randomised searches for games of mistakes."""

import math
from collections.abc import Iterator
from itertools import chain, count, product
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.capabilities import Lookahead
from adversaries.core.objective import Finding, Objective
from adversaries.search.heuristic.beam import beam
from adversaries.search.heuristic.blocks import repeated_blocks
from adversaries.search.heuristic.boundary import BoundaryPolicy
from adversaries.search.heuristic.finishing import finish
from adversaries.search.heuristic.phases import phases
from adversaries.search.heuristic.playout import Playout, corners_of
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import drill, go_round, roll_out, sweep_corners
from adversaries.search.heuristic.scheduler import (
    Heuristic,
    Scheduler,
    again_and_again,
    nested_rollouts,
    new_rollout,
)
from adversaries.search.heuristic.thrift import policy_for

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


def each_target(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """A short run on each opening in order, to find a bug that only one target shows."""
    match = portfolio.match
    for opening in match.moves(match.start()).all() if match.openings else ():
        drill(playout := portfolio.started([opening]))
        yield playout


def cycles(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Alternate two extreme rounds with different labels, on the most extreme openings first."""
    match, rng = portfolio.match, portfolio.rng
    openings = match.moves(match.start())
    drawn = (openings.draw(rng) for _ in count())
    for opening in chain(corners_of(openings, rng), drawn) if match.openings else [None] * 8:
        start = portfolio.started([opening] if match.openings else ())
        poles = [dict.fromkeys(start.poles(label) or ()) for label in (1, 0) if start.is_open]
        for block in product(*poles):
            go_round(playout := start.fork(), block)
            yield playout
        yield start


def _try_extreme_openings(portfolio: Portfolio, policy_type: type[BoundaryPolicy]) -> None:
    """Play the simplest policies on the most extreme openings, which chance might miss."""
    match, budget = portfolio.match, portfolio.budget

    def has_time(share: float) -> bool:
        return budget.spent < share * budget.steps and portfolio.worst.score != math.inf

    if (openings := match.moves(match.start())).count == math.inf and match.openings:
        for opening in corners_of(openings, portfolio.rng):
            if has_time(1 / 2):
                sweep_corners(playout := portfolio.opened(opening))
                portfolio.offer(playout, "corners")
        scheduler = Scheduler(portfolio, {"cycles": (cycles, 1)}, policy_type)
        scheduler.run(until=lambda: not has_time(1 / 8))
    for label, view in product((1, 0), portfolio.views):
        portfolio.policy = policy_type(label, choices=1 if view.match.openings else 4)
        for opening in corners_of(view.match.moves(view.match.start()), portfolio.rng) or [None]:
            if has_time(1 / 3):
                playout = portfolio.started([] if opening is None else [opening], view)
                roll_out(playout, portfolio.policy)
                portfolio.offer(playout, "boundary")


METHODS: dict[str, tuple[Heuristic, float]] = {
    "boundary": (again_and_again(new_rollout), 0.3),
    "nested rollouts": (again_and_again(nested_rollouts), 0.25),
    "repeated blocks": (repeated_blocks, 0.18),
    "each target": (each_target, 0.16),
    "cycles": (cycles, 0.05),
    "neighbours": (again_and_again(neighbours), 0.06),
    "phases": (phases, 0.4),
    "beam": (beam, 1.2),
}
"""Each method by its name in reports, with its share of the budget if it applies."""


def mistake_searches(
    match: Lookahead[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if not match.counts_mistakes:
        return None
    portfolio = Portfolio(match, objective, limits.remainder(STEPS, at_least=STEPS / 3), rng)
    _try_extreme_openings(portfolio, policy_type := policy_for(match))
    Scheduler(portfolio, METHODS, policy_type).run()
    return finish(portfolio, limits.effort, policy_type)
