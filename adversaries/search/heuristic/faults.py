"""The searches for faults in users' code, which get a budget of their own after the others."""

from adversaries.search.heuristic.endurance import endurance
from adversaries.search.heuristic.odd_coordinate import odd_coordinate
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.scheduler import Heuristic, Scheduler

STEPS = 440_000
"""The most that they spend. They end sooner for a learner in which they can find nothing."""
METHODS: dict[str, tuple[Heuristic, float]] = {
    "endurance": (endurance, 0.6),
    "odd coordinate": (odd_coordinate, 0.4),
}


def look_for_faults(portfolio: Portfolio, effort: float, kind: type[Policy]) -> None:
    if portfolio.match.learner.is_foreign and not portfolio.has_enough:
        portfolio.budget.steps = portfolio.budget.spent + STEPS * effort
        Scheduler(portfolio, METHODS, kind).run(until=lambda: portfolio.has_enough)
