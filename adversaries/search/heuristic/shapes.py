"""Families of runs for games of regret. A shape turns a few numbers into a run; they are tuned."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import cycle, islice, product
from typing import Any

import numpy as np

from adversaries.core.capabilities import ShowsActions
from adversaries.core.moves import Circular, Move
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.scheduler import Heuristic

Shape = Callable[[Playout, Any, Sequence[float], int], None]
"""Plays a run, given a playout, the start's `Circular` moves, numbers in [0, 1] and a length."""

NUMBERS = 8
FEWEST_RUNS = 60
"""Runs are cut short so that the budget buys this many. The best is sometimes played longer."""
DRAWN, TUNED = 40, 160
"""The most runs with random numbers, and then with changes to the best, in one tuning."""
HOPELESS = 0.8
"""Tuning is given up if it stays below this share of the best run's merit."""
STOPS = 16
"""At how many places along a run it is judged."""


def tuned(shape: Shape) -> Heuristic:
    """The heuristic that tunes the shape from new starts, until two tunings were hopeless."""

    def method(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
        match, failures = portfolio.match, 0
        while failures < 2 and isinstance(moves := match.moves(match.start()), Circular):
            failures += yield from _tuning(portfolio, shape, moves, steps / portfolio.cost)

    return method


def _tuning(
    portfolio: Portfolio, shape: Shape, moves: Circular, rounds: float
) -> Generator[Playout, None, bool]:
    """Draw the shape's numbers, and improve the best by small changes. True if it was hopeless."""
    rng, best, merit = portfolio.rng, list[float](), -math.inf
    longest = max(1, int(min(portfolio.match.horizon or math.inf, rounds / 6)))
    length = max(1, int(min(longest, rounds / FEWEST_RUNS)))
    drawn = min(DRAWN, rounds / length / 2)
    for turn in range(DRAWN + TUNED):
        numbers = [rng.random() for _ in range(NUMBERS)]
        if turn > drawn:
            spread, share = 10 ** rng.uniform(-2, -0.6), rng.choice((0.2, 0.4, 1))
            numbers = [min(1, max(0, rng.gauss(x, spread * (rng.random() < share)))) for x in best]
        if numbers != best:
            shape(playout := portfolio.opened(), moves, numbers, length)
            if playout.now.merit >= merit:
                best, merit = numbers, playout.now.merit
            yield playout
        if turn and turn % int(1 + 1.5 * drawn) == 0:
            reached = merit
            if length < longest:
                shape(playout := portfolio.opened(), moves, best, longest)
                reached = max(merit, playout.merit)
                yield playout
            if reached < HOPELESS * portfolio.best.score:
                return True
    return False


def spiral(playout: Playout, moves: Circular, numbers: Sequence[float], length: int) -> None:
    """Play moves that turn round a circle at a changing speed, and then stay at one angle."""
    first, middle, last, bend, stay, start, change = numbers[:7]
    end = length - math.sqrt(length) * 4 * stay**2
    speeds = math.pi * np.minimum(1, 1.1 * np.array([first, middle, last]) ** 2)
    speeds = speeds[0] + (speeds - speeds[0]) * min(1, 2 * change) ** 4
    times = np.arange(length)
    turns = np.interp(times, [0, bend * end, end], speeds) * np.clip(end - times, 0, 1)
    angles = 2 * math.pi * start + np.cumsum(turns)
    _judged_at_stops(playout, list(map(moves.at_angle, angles.tolist())))


def spikes(playout: Playout, moves: Circular, numbers: Sequence[float], length: int) -> None:
    """Play large moves, each followed by small opposite ones, perhaps between stretches of zeros.

    A learner that divides its step by the size of recent gradients follows the small ones.
    """
    count, size, lead, tail, angle, width = numbers[:6]
    large = moves.at_angle(2 * math.pi * round(8 * angle) / 8)
    small = moves.scaled(moves.opposite(large), 1000 ** -(size**1.5))
    times = round(4 ** (width**1.5))
    block = [large] * times + [small] * (round(times * 16 ** (count**2) * 1.3) * (count > 0.1))
    before, after = int(length * max(0, lead - 0.7) * 3), int(length ** max(-1, 2 * tail - 1.1))
    nothing = [moves.scaled(large, 0)]
    middle = islice(cycle(block), max(0, length - before - after))
    _judged_at_stops(playout, [*nothing * before, *middle, *nothing * after][:length])


def play_along(playout: Playout, moves: Circular, numbers: Sequence[float], length: int) -> None:
    """In each round give a loss only to the likeliest arm. Each arm has its own size of loss."""
    match = playout.match
    assert isinstance(match, ShowsActions)
    while playout.is_open and len(playout.played) < length:
        playout.arena.budget.charge(playout.cost / 2)
        favourite = max(enumerate(action := match.action(playout.position)), key=lambda x: x[1])[0]
        amounts = [0.0] * len(action)
        amounts[favourite] = min(1, 1.3 * math.sqrt(numbers[favourite % NUMBERS]))
        playout.play(playout.like(moves.nearest(amounts)))


def faint(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Repeat a move, alone or with its opposite, at sizes small enough for an epsilon to matter."""
    if isinstance(moves := portfolio.match.moves(portfolio.match.start()), Circular):
        length = max(1, int(min(portfolio.match.horizon or math.inf, steps / portfolio.cost / 28)))
        for digits, turns in product(range(1, 15), (0, 1)):
            block = [moves.scaled(moves.at_angle(x), 0.1**digits) for x in (0, math.pi * turns)]
            _judged_at_stops(playout := portfolio.opened(), list(islice(cycle(block), length)))
            yield playout


def _judged_at_stops(playout: Playout, planned: Sequence[Move]) -> None:
    playout.arena.budget.charge(len(planned) / 20)
    spacing = -(-len(planned) // STOPS)
    for start in range(0, len(planned), spacing):
        if not playout.rush(planned[start : start + spacing]):
            return
