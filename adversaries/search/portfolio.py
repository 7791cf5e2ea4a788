"""Randomised searches that take turns under one budget."""

from __future__ import annotations

import math
from random import Random
from typing import Any

from adversaries.protocols import Duel, Match
from adversaries.search.boundary import Style
from adversaries.search.rollouts import roll_out
from adversaries.search.trail import Hunt, Trail
from adversaries.task import Finding, Limits, Objective

STEPS = 700_000
"""With the searches before it; but it always has a third of this to itself."""


def portfolio(
    match: Match[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if not isinstance(match, Duel):
        return None
    steps = max(STEPS / 3, STEPS - limits.spent / limits.effort)
    hunt = Hunt(match, objective, limits.budget(steps), rng)
    while hunt.budget.left and hunt.record.score != math.inf:
        trail = Trail(hunt, rng.choice(hunt.views))
        hunt.budget.spent += trail.view.cost
        roll_out(trail, Style.draw(rng))
        hunt.offer(trail, "boundary")
    best = hunt.record
    stopped = "" if best.run.repeat_from is not None else hunt.budget.reason
    return Finding(best.view.to_plain(best.run), best.score, best.method, hunt.positions, stopped)
