"""Numerical improvement of a whole run."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, pairwise

import numpy as np

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Hunt, Trail
from learners.protocols import Array

MOST_NUMBERS = 24
"""Freed at a time; in a longer run they come from the opening and one stretch."""


class _Enough(Exception):
    pass


def polished(hunt: Hunt, moves: Sequence[Move], steps: float) -> Trail:
    """The best run that scipy reaches from these moves in so many steps."""
    from scipy.optimize import minimize  # slow to import

    best, rows = Trail(hunt, hunt.match), []
    for move in moves:
        rows.append(best.moves.numbers(move) or ())
        best.play(move)
    if not rows or not all(rows):
        return best
    numbers, ends = np.concatenate(rows), [0, *accumulate(map(len, rows))]
    first = hunt.rng.choice(ends[:-1])
    window = [*range(ends[hunt.match.openings]), *range(first, len(numbers))]
    window = list(dict.fromkeys(window if len(numbers) > MOST_NUMBERS else range(len(numbers))))
    if hunt.rng.random() < 0.4:  # the last number of each move, which is a round's outcome
        window = [end - 1 for end in ends[1:] if end > first or len(rows) <= MOST_NUMBERS]
    free = hunt.rng.sample(window[: 3 * MOST_NUMBERS], min(len(window), MOST_NUMBERS))
    limit = hunt.budget.spent + steps
    scale = max(abs(best.score), hunt.match.estimate(best.position, "loss"), 1e-300)

    def shortfall(values: Array) -> float:
        nonlocal best
        if hunt.budget.spent > limit or not hunt.budget.left or not np.isfinite(values).all():
            raise _Enough
        numbers[free] = values
        listed, trail = numbers.tolist(), Trail(hunt, hunt.match)
        for start, end in pairwise(ends):
            if trail.is_open:
                trail.play(trail.moves.nearest(listed[start:end]))
        hunt.budget.spent += 8 + len(rows) * trail.cost / 2
        best = max(best, trail, key=lambda run: run.score)
        return float(-hunt.objective.score(trail.view, trail.position) / scale)

    with suppress(_Enough), warnings.catch_warnings(action="ignore"):
        minimize(
            shortfall, numbers[free], method=hunt.rng.choice(["L-BFGS-B", "L-BFGS-B", "Powell"])
        )
    return best
