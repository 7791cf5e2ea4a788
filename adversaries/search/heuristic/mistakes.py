"""The randomised searches for games of mistakes."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

from adversaries.core.match import Duel, Match
from adversaries.core.objective import Finding, Limits, Objective
from adversaries.search.heuristic.blocks import play_blocks, wait_it_out
from adversaries.search.heuristic.boundary import Style
from adversaries.search.heuristic.playout import Hunt, Trail
from adversaries.search.heuristic.rollouts import drill, roll_out, sweep_corners
from adversaries.search.heuristic.scheduler import nested_rollouts, take_turns

STEPS = 750_000
"""With the searches before it; but it always has a third of this to itself."""


def boundary(hunt: Hunt, style: Style) -> Trail:
    """From the start, always the mistake that teaches least."""
    roll_out(trail := hunt.opened(), style)
    return trail


def neighbours(hunt: Hunt, style: Style) -> Trail:
    """Extreme instances and variations on earlier ones, right or wrong; then the boundary."""
    trail = hunt.opened()
    for _ in range(hunt.rng.choice((3, 10, 40, 200))):
        if not trail.is_open or (move := trail.any_move()) is None:
            break
        trail.play(move)
    roll_out(trail, style)
    return trail


def each_target(hunt: Hunt, style: Style) -> Trail:
    """A quick look at one opening after another, for a fault that only one coordinate has."""
    if (opening := next(hunt.openings, None)) is None:
        return boundary(hunt, style)
    trail = Trail(hunt, hunt.match)
    trail.play(opening)
    drill(trail)
    return trail


def repeated_blocks(hunt: Hunt, style: Style) -> Trail:
    """By turns, one extreme round for ever longer, and random blocks in phases."""
    turn, is_random = divmod(next(hunt.turns), 2)
    if is_random:
        trail = hunt.opened()
        play_blocks(trail, style, longest=hunt.budget.steps / trail.cost / 60)
    else:
        trail = hunt.resumed(hunt.record.view.openings) if hunt.record.run.moves else hunt.opened()
        first = max(300, min(1300, int(hunt.budget.steps / trail.cost / 25)))
        wait_it_out(trail, style, kind=turn, rounds=first << min(turn // 4, 10))
    return trail


def _first_looks(hunt: Hunt) -> None:
    """The plainest styles on the most extreme openings, so that luck cannot miss them."""
    match = hunt.match
    if (openings := match.moves(match.start())).count == math.inf and match.openings:
        for opening in openings.corners(hunt.rng):
            if hunt.budget.spent < hunt.budget.steps / 2 and hunt.record.score != math.inf:
                sweep_corners(trail := hunt.opened(opening))
                hunt.offer(trail, Style(None), "corners")
    for label, view in product((1, 0), hunt.views):
        style = Style(label, choices=1 if view.openings else 4)
        for opening in view.moves(view.start()).corners(hunt.rng) or [None]:
            if hunt.budget.spent < hunt.budget.steps / 3 and hunt.record.score != math.inf:
                trail = Trail(hunt, view)
                if opening is not None:
                    trail.play(opening)
                roll_out(trail, style)
                hunt.offer(trail, style, "boundary")


SHARES: dict[Callable[[Hunt, Style], Trail], float] = {
    boundary: 0.28,
    nested_rollouts: 0.22,
    repeated_blocks: 0.26,
    each_target: 0.19,
    neighbours: 0.05,
}


def portfolio(
    match: Match[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if not isinstance(match, Duel) or match.is_graded:
        return None
    budget = limits.remainder(STEPS, at_least=STEPS / 3)
    hunt = Hunt(match, objective, budget, rng)
    _first_looks(hunt)
    return take_turns(hunt, SHARES, Style)
