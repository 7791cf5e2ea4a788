"""Randomised searches of a duel take turns under one budget."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from adversaries.core.objective import CUT_SHORT, Finding
from adversaries.search.heuristic.habits import Habits
from adversaries.search.heuristic.playout import Hunt, Trail
from adversaries.search.heuristic.rollouts import roll_out


def nested_rollouts(hunt: Hunt, style: Habits) -> Trail:
    """Keep the beginning of the best run, and play its end anew."""
    kept = hunt.rng.randint(0, len(hunt.record.run.moves))
    roll_out(trail := hunt.resumed(kept) if kept else hunt.opened(), style)
    return trail


def take_turns(
    hunt: Hunt, shares: Mapping[Callable[[Hunt, Any], Trail], float], kind: type[Habits]
) -> Finding:
    """Each search gets its share of the budget, with the best run's habits or with new ones."""
    budget, rng, spent = hunt.budget, hunt.rng, dict.fromkeys(shares, 0.0)
    while budget.left and hunt.record.score != math.inf:
        search, before = min(shares, key=lambda s: spent[s] / shares[s]), budget.spent
        style, luck = hunt.record.style, rng.random()
        if style is None or luck < 0.3:
            style = kind.draw(rng)
        elif luck >= 0.45:
            style = style.varied(rng)
        hunt.offer(search(hunt, style), style, search.__name__.replace("_", " "))
        budget.spent += 3 + hunt.match.cost
        spent[search] += budget.spent - before
    best = hunt.record
    stopped = "" if best.run.repeat_from is not None else budget.reason
    if best.was_cut_short and not budget.timed_out:
        stopped = CUT_SHORT
    return Finding(best.view.to_plain(best.run), best.score, best.method, hunt.positions, stopped)
