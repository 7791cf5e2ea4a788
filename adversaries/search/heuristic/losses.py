"""The randomised searches for games of losses. They steer by floats; the referee is exact."""

from dataclasses import replace
from itertools import cycle, islice, product
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.capabilities import Lookahead
from adversaries.core.moves import Move
from adversaries.core.objective import Finding, Objective
from adversaries.core.referee import positions_of
from adversaries.search.heuristic.blocks import play_blocks
from adversaries.search.heuristic.greedy import GreedyPolicy
from adversaries.search.heuristic.playout import Playout, Portfolio, corners_of
from adversaries.search.heuristic.polish import polished
from adversaries.search.heuristic.rollouts import roll_out
from adversaries.search.heuristic.scheduler import Method, nested_rollouts, new_rollout, take_turns

STEPS = 900_000
LONGEST_BLOCK = 2000


def repeated_blocks(portfolio: Portfolio, policy: GreedyPolicy) -> Playout:
    playout = portfolio.opened()
    longest = min(portfolio.budget.steps / playout.cost / 40, portfolio.match.horizon or 10**6)
    play_blocks(playout, policy, longest)
    return playout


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
    while best.score > portfolio.best.score and (times := 3 * times) * len(block) <= LONGEST_BLOCK:
        playout = portfolio.resumed(opened + start)
        longer = _finished(playout, block * times + planned[start:], policy)
        if not longer.score > best.score:
            break
        best = longer
    return best


def _finished(playout: Playout, planned: list[Move], policy: GreedyPolicy) -> Playout:
    for move in planned:
        if playout.is_open and (legal := playout.like(move)) is not None:
            playout.play(legal)
    roll_out(playout, policy, min(policy.longest, 10))
    return playout


def stall_and_finish(portfolio: Portfolio, policy: GreedyPolicy) -> Playout:
    """A run that alternates a round and its opposite, with the best of many greedy endings."""
    playout, rng = portfolio.opened(), portfolio.rng
    is_blind = rng.random() < 0.4 and portfolio.budget.spent > portfolio.budget.steps / 2
    first = GreedyPolicy().best_move(playout) if playout.is_open and not is_blind else None
    first = first or playout.any_move()
    affordable = int(portfolio.budget.steps / playout.cost / 30)
    rounds = min(portfolio.match.horizon or rng.choice((10, 40, 200)), affordable)
    rounds, forks = 0 if first is None else min(rounds, LONGEST_BLOCK), [playout.fork()]
    for planned in islice(cycle([first, playout.opposite(first)]), rounds):
        if playout.is_open and (move := playout.like(planned)) is not None:
            playout.play(move)
            forks.append(playout.fork())
    best, given_up, declines = playout, 0, 0
    while given_up < len(forks) and declines < 3:
        roll_out(fork := forks[-1 - given_up], GreedyPolicy(), 30 + 2 * given_up)
        best, declines = (fork, 0) if fork.score > best.score else (best, declines + 1)
        given_up += 2 * (1 + given_up // 6)
    return best


def optimised(portfolio: Portfolio, policy: GreedyPolicy) -> Playout:
    """A numerically optimised run, starting from the best one or from a few random rounds."""
    moves = portfolio.best_moves
    if next(portfolio.turns) % 3:
        playout = portfolio.opened()
        for _ in range(portfolio.rng.choice((1, 1, 2, 2, 3, 5))):
            corners = playout.corners() if portfolio.rng.random() < 0.4 else ()
            move = portfolio.rng.choice(corners) if corners else playout.any_move()
            if playout.is_open and move is not None:
                playout.play(move)
        moves = tuple(playout.played)
    steps = min(portfolio.budget.steps / 25, 400 * len(moves) * portfolio.cost)
    return polished(portfolio, moves, steps)


METHODS: dict[str, tuple[Method, float]] = {
    "stall and finish": (stall_and_finish, 0.15),
    "greedy": (new_rollout, 0.15),
    "nested rollouts": (nested_rollouts, 0.1),
    "repeated blocks": (repeated_blocks, 0.15),
    "edits": (edits, 0.2),
    "optimised": (optimised, 0.25),
}
"""Each method by its name in reports, with its share of the budget."""


def loss_searches(
    match: Lookahead[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if match.counts_mistakes:
        return None
    budget = limits.remainder(STEPS, at_least=STEPS / 3)
    portfolio = Portfolio(match, objective.roughly(is_measured=False), budget, rng)
    steps, budget.steps = budget.steps, budget.steps / 2
    finding = _searched(portfolio)
    # The quick estimate of the comparator's loss is too high. If that inflated the score, start
    # again with exact measurements.
    careful, budget.steps = objective.roughly(is_measured=True), steps
    measured = careful.score(match, positions_of(match, finding.run)[-1])
    if measured < finding.score - 1e-6 * abs(finding.score) and not finding.exact:
        finding = _searched(Portfolio(match, careful, budget, rng))
    elif not finding.exact:
        portfolio.best.item = portfolio.best.item._replace(was_cut_short=False)
        finding = take_turns(portfolio, METHODS, GreedyPolicy)
    if finding.exact:
        return finding
    return replace(finding, score=objective.score(match, positions_of(match, finding.run)[-1]))


def _searched(portfolio: Portfolio) -> Finding:
    match, budget, rng = portfolio.match, portfolio.budget, portfolio.rng
    openings = corners_of(match.moves(match.start()), rng) if match.openings else [None]
    policies = GreedyPolicy(), GreedyPolicy(choices=1, longest=200)
    for policy, opening in product(policies, openings):
        if budget.spent < 0.8 * budget.steps:
            roll_out(playout := portfolio.opened(opening), policy)
            portfolio.offer(playout, policy, "greedy" if policy.choices else "corners")
    for _ in range(3):  # many a tight bound is attained in one round
        playout = polished(portfolio, portfolio.best_moves[: match.openings + 1], budget.steps / 50)
        portfolio.offer(playout, GreedyPolicy(), "optimised")
    return take_turns(portfolio, METHODS, GreedyPolicy)
