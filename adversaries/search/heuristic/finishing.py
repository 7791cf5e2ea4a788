"""The last searches, which get budgets of their own: for faults in users' code, and doubling."""

from adversaries.core.objective import Finding
from adversaries.search.heuristic.doubling import follow_paying_blocks
from adversaries.search.heuristic.endurance import endurance
from adversaries.search.heuristic.odd_coordinate import odd_coordinate
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.scheduler import Heuristic, Scheduler

STEPS = 440_000
"""The most that the searches for faults spend. They end sooner if they can find nothing."""
METHODS: dict[str, tuple[Heuristic, float]] = {
    "endurance": (endurance, 0.6),
    "odd coordinate": (odd_coordinate, 0.4),
}


def finish(portfolio: Portfolio, effort: float, policy_type: type[Policy]) -> Finding:
    """Run the last searches, and return the worst run of all."""
    if portfolio.match.learner.is_foreign and not portfolio.has_enough:
        portfolio.budget.steps = portfolio.budget.spent + STEPS * effort
        Scheduler(portfolio, METHODS, policy_type).run(until=lambda: portfolio.has_enough)
    return portfolio.finding(is_rising=follow_paying_blocks(portfolio, effort))
