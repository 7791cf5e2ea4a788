"""The randomised searches take turns under one budget."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from adversaries.core.budget import in_turns
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import roll_out

Heuristic = Callable[[Portfolio, float], Iterator[Playout]]
"""A way to search. Given about how many steps it will get, it yields a run in each turn."""


def again_and_again(play: Callable[[Portfolio, Any], Playout]) -> Heuristic:
    """The heuristic that calls `play` in each turn, with that turn's policy."""

    def method(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
        while True:
            yield play(portfolio, portfolio.policy)

    return method


def new_rollout(portfolio: Portfolio, policy: Policy) -> Playout:
    """A run in which the policy picks every round."""
    roll_out(playout := portfolio.opened(), policy)
    return playout


def nested_rollouts(portfolio: Portfolio, policy: Policy) -> Playout:
    """Keep the beginning of the best run, and play its end anew."""
    kept = portfolio.rng.randint(0, len(portfolio.best_moves))
    roll_out(playout := portfolio.resumed(kept) if kept else portfolio.opened(), policy)
    return playout


class Scheduler:
    """Gives each method its share of the budget. When one ends, the others get the rest."""

    def __init__(
        self,
        portfolio: Portfolio,
        methods: Mapping[str, tuple[Heuristic, float]],
        policy_type: type[Policy],
    ) -> None:
        self.portfolio, self.policy_type = portfolio, policy_type
        self.shares = {name: share for name, (_, share) in methods.items()}
        steps = portfolio.budget.left / sum(self.shares.values())
        self.running = {
            name: method(portfolio, share * steps) for name, (method, share) in methods.items()
        }

    def run(self, until: Callable[[], bool] = lambda: False) -> None:
        """Take turns until that is true, the budget is spent, or nothing is left to find."""
        portfolio, budget = self.portfolio, self.portfolio.budget
        for name in in_turns(self.shares, budget):
            if not budget.left or until() or portfolio.worst.score == math.inf:
                return
            portfolio.policy = self._next_policy()
            if (playout := next(self.running[name], None)) is None:
                del self.shares[name]
            else:
                portfolio.offer(playout, name)
            budget.charge(3 + portfolio.cost / 2)

    def _next_policy(self) -> Policy:
        """The best run's policy, a variation of it or a new one."""
        rng, policy = self.portfolio.rng, self.portfolio.best.item.policy
        if policy is None or (luck := rng.random()) < 0.3:
            return self.policy_type.draw(rng)
        varied: Policy = policy if luck < 0.45 else policy.varied(rng)
        return varied
