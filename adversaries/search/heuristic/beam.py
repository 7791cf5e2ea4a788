"""The worst run of each length, by keeping a few of the best and extending each by a round."""

import math
from collections.abc import Iterator

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio

CHOICES = 12
"""How many next moves are compared for each run in the beam."""
WIDEST = 32
LONGEST = 300
"""The length of the runs in an endless game."""


def beam(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Beam search, if the moves are finitely many and the objective is not a plain count."""
    length, budget = portfolio.match.horizon or LONGEST, portfolio.budget
    cost = CHOICES * (portfolio.cost + portfolio.cost_to_score)  # of one run for one round
    while not portfolio.counts and steps > length * cost:
        runs = [portfolio.opened()]
        if runs[0].moves.count == math.inf:
            return
        steps -= cost
        while runs and (to_go := length - len(runs[0].played)):
            steps = min(steps, budget.left)  # a long turn of another method may have taken some
            width, before = max(1, min(WIDEST, round(steps / to_go / cost))), budget.spent
            runs = _one_round_longer(runs, width)
            steps -= budget.spent - before
            cost = 0.9 * cost + 0.1 * (budget.spent - before) / width
            if runs:
                runs[0].is_at_its_limit = to_go == 1
                yield runs[0]


def _one_round_longer(runs: list[Playout], width: int) -> list[Playout]:
    """The best extensions of these runs that lead to different positions, best first."""
    weighed: list[tuple[float, float, Playout, Move]] = []
    for run in filter(lambda run: run.is_open, runs):
        # The moves that brought this run into the beam are likely to be good again.
        recent = list(dict.fromkeys(run.played[: -4 * CHOICES : -1]))[: CHOICES // 2]
        drawn = (run.any_move() for _ in range(CHOICES * width // len(runs) - len(recent)))
        for move in filter(None, dict.fromkeys([*map(run.like, recent), *drawn])):
            weighed.append((run.foresee(move)[0].score, run.arena.rng.random(), run, move))
    longer: dict[object, Playout] = {}
    for *_, run, move in sorted(weighed, key=lambda entry: entry[:2], reverse=True)[: 2 * width]:
        (twin := run.fork()).play(move)
        longer.setdefault(twin.match.key(twin.position, ()), twin)
        if len(longer) == width:
            break
    return sorted(longer.values(), key=lambda run: -run.now.score)
