"""The randomised searches take turns under one budget."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from adversaries.core.budget import CUT_SHORT
from adversaries.core.objective import Finding
from adversaries.search.heuristic.playout import Playout, Portfolio
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.rollouts import roll_out
from adversaries.search.turns import in_turns


def new_rollout(portfolio: Portfolio, policy: Policy) -> Playout:
    """A run in which the policy picks every round."""
    roll_out(playout := portfolio.opened(), policy)
    return playout


def nested_rollouts(portfolio: Portfolio, policy: Policy) -> Playout:
    """Keep the beginning of the best run, and play its end anew."""
    kept = portfolio.rng.randint(0, len(portfolio.best_moves))
    roll_out(playout := portfolio.resumed(kept) if kept else portfolio.opened(), policy)
    return playout


Method = Callable[[Portfolio, Any], Playout]


def take_turns(
    portfolio: Portfolio, methods: Mapping[str, tuple[Method, float]], kind: type[Policy]
) -> Finding:
    """Run the methods by turns, each with the best run's policy, a variation or a new one."""
    budget, rng, best = portfolio.budget, portfolio.rng, portfolio.best
    for name in in_turns({name: share for name, (_, share) in methods.items()}, budget):
        if not budget.left or best.score == math.inf:
            break
        policy, luck = best.item.policy, rng.random()
        if policy is None or luck < 0.3:
            policy = kind.draw(rng)
        elif luck >= 0.45:
            policy = policy.varied(rng)
        portfolio.offer(methods[name][0](portfolio, policy), policy, name)
        budget.charge(3 + portfolio.cost)
    view, run, _, was_cut_short = best.item
    stopped = "" if run.repeat_from is not None else budget.reason
    if was_cut_short and not budget.timed_out:
        stopped = CUT_SHORT
    return Finding(view.to_plain(run), best.score, best.method, portfolio.positions, stopped)
