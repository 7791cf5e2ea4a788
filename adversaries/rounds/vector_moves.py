"""Moves that are real vectors, and the geometry that their games share."""

import math
from collections.abc import Iterable, Sequence
from operator import mul
from random import Random
from typing import Any

from adversaries.core.moves import Continuous, EndlessMoves, Move, Neighbours, Round
from learners.concepts.domains import Vector, Vectors

LEEWAY = 1 + 1e-13
"""The factor allowed on limits checked in floats. It is far below the tolerance on losses."""
TINY = (1e-2, 1e-4, 1e-8, 1e-12)


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(map(mul, a, b))


def norm(x: Sequence[float], order: float = 2) -> float:
    if order == 2:
        return math.hypot(*x)
    return math.fsum(map(abs, x)) if order == 1 else max(map(abs, x))


def scaled(x: Iterable[float], factor: float) -> Vector:
    return tuple([x_i * factor + 0.0 for x_i in x])  # adding 0 clears the sign of -0.0


def clipped(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def into_ball(x: Sequence[float], order: float) -> Vector:
    """x if its norm is at most 1, else a point near it that has norm 1."""
    if order == math.inf:
        return tuple([clipped(x_i, -1.0, 1.0) for x_i in x])
    return scaled(x, 1 / max(1, norm(x, order)))


def axis(n: int, index: int, length: float = 1.0) -> Vector:
    return (0.0,) * index + (length,) + (0.0,) * (n - 1 - index)


def direction(n: int, order: float, rng: Random) -> Vector:
    """A point of norm 1: often on an axis or a diagonal, and often in the first few coordinates."""
    kind, used = rng.random(), rng.choice([n, n, n, min(n, 2), rng.randint(1, n)])
    if kind < 0.25:
        return axis(n, rng.randrange(used), rng.choice((-1.0, 1.0)))
    x = [rng.choice((-1.0, 1.0)) if kind < 0.7 else rng.gauss(0, 1) for _ in range(used)]
    return scaled(x, 1 / norm(x, order)) + (0.0,) * (n - used)


def random_scale(rng: Random) -> float:
    """A random factor in [0, 1]: usually 1, and sometimes 0 or nearly 0."""
    return rng.choice([1, 1, 1, 1, 1, 1, rng.random(), rng.random(), rng.choice(TINY), 0])


class RealMoves(EndlessMoves, Neighbours, Continuous):
    """A continuum of moves. `nearest` turns any numbers of about the size of 1 into a legal one."""

    def allows(self, move: Move) -> bool:
        """Whether a move from another position is legal in this one."""
        return True

    def like(self, move: Any) -> Move | None:
        if self.allows(move):
            return move
        return None if (numbers := self.numbers(move)) is None else self.nearest(numbers)

    def near(self, move: Any, rng: Random) -> Move | None:
        if (numbers := self.numbers(move)) is None:
            return None
        numbers, spread = list(numbers), 10 ** rng.uniform(-2, 0)
        for i in rng.choices(range(len(numbers)), k=rng.choice((1, 2, len(numbers)))):
            numbers[i] += rng.gauss(0, spread)
        return self.nearest(numbers)


def is_real_round(move: Move, domain: Vectors) -> bool:
    """True for a round on the domain whose outcome is in the same range as a coordinate."""
    return type(move) is Round and move.x in domain and (move.y,) in _OUTCOMES[domain.unit]


_OUTCOMES = Vectors(1), Vectors(1, unit=True)
