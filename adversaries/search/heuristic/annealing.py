"""Simulated annealing on a whole run of vectors."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from adversaries.core.moves import Circular, Move
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio

HEAT = 0.02
"""The first temperature: a run whose merit is lower by about this share may still be accepted."""
TRIES = 400
"""How many runs one cooling takes, for each round of the run."""
FEWEST_TRIES = 40


def annealing(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Anneal the best run. If the budget is too small for a whole cooling, accept only gains."""
    match, rng = portfolio.match, portfolio.rng
    if not isinstance(moves := match.moves(match.start()), Circular):
        return
    while 0 < FEWEST_TRIES * len(portfolio.best_moves) * portfolio.cost <= steps:
        run, merit = portfolio.best_moves, portfolio.best.score
        tries = TRIES * len(run)
        heat = HEAT if tries * len(run) * portfolio.cost < 2 * steps else 0
        for turn in count():
            if turn == tries or (not heat and portfolio.best.score > merit):
                break
            (playout := portfolio.opened()).rush(_changed(run, moves, rng))
            allowed = heat * abs(merit) * (1 - turn / tries) ** 2 * rng.expovariate(1)
            if playout.now.merit >= merit - allowed:
                run, merit = tuple(playout.played), playout.now.merit
            yield playout


def _changed(run: Sequence[Move], moves: Circular, rng: Random) -> list[Move]:
    """The run with one move changed wherever it occurs, or with a stretch shifted by one vector."""
    at = rng.randrange(len(run))
    if rng.random() < 0.8 - len(set(run)) / math.sqrt(len(run)) / 2:
        old, new = run[at], moves.near(run[at], rng)
        return [new if move == old else move for move in run]
    end, spread = at + int(len(run) ** rng.random() ** 2), 10 ** rng.uniform(-1.3, 0.4)
    shift = [rng.gauss(0, spread) for _ in moves.numbers(run[at]) or ()]
    shifted = {
        move: moves.nearest(list(map(sum, zip(moves.numbers(move) or (), shift, strict=True))))
        for move in set(run[at:end])
    }
    return [*run[:at], *map(shifted.__getitem__, run[at:end]), *run[end:]]
