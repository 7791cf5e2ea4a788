"""Online convex optimisation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, mul
from random import Random
from typing import Any, NamedTuple

from adversaries.core.moves import Circular, IllegalMove, Move, Round
from adversaries.core.quantities import Quantity
from adversaries.draws import arms
from adversaries.games.regret.base import RegretGame
from adversaries.rounds.actions import ActionRules
from adversaries.rounds.scoring import MAX_LOSS
from adversaries.rounds.vector_moves import (
    LEEWAY,
    RealMoves,
    axis,
    direction,
    into_ball,
    norm,
    scaled,
)
from learners.arguments import Ratio, flag, real
from learners.concepts.convex_sets import Ball, ConvexSet, Cube, convex_set
from learners.concepts.domains import Vector, Vectors
from learners.safety.faults import Crash


class Convex(RegretGame):
    """The learner plays a point x in K, and is shown a gradient g.

    Any point u, and x too, loses g·u + strong |u - x|^2/2.
    G limits the length of g on a ball, and else each coordinate. With `improper`, x may leave K.
    """

    def __init__(
        self, K: ConvexSet, G: Ratio, rounds: int, strong: Ratio = 0, improper: bool = False
    ) -> None:
        self.K, self.G, self.improper = convex_set(K), real("G", G), flag("improper", improper)
        self.n, self.strong = K.n, real("strong", strong, "[0, 1e30]")
        super().__init__(rounds, K=K, G=self.G, strong=self.strong, improper=self.improper)

    def rules(self) -> ConvexRules:
        return ConvexRules(self)

    def facts(self, learner: Any) -> dict[str, bool]:
        theirs = getattr(getattr(learner, "actor", None), "K", self.K)
        is_shared = theirs == self.K
        return super().facts(learner) | {
            "on_a_ball": is_shared and isinstance(self.K, Ball),
            "on_a_cube": is_shared and isinstance(self.K, Cube),
        }


class Sums(NamedTuple):
    """Sums over the rounds so far. Those of the learner's points are kept only with `strong`."""

    rounds: int
    gradients: Vector
    squares: Vector
    points: Vector
    point_squares: float = 0


class ConvexRules(ActionRules):
    words = "point", "gradient"
    domain: Vectors

    def __init__(self, game: Convex) -> None:
        self.K, self.G, self.strong = game.K, float(game.G), float(game.strong)
        self.improper, self.domain = game.improper, Vectors(game.K.n)
        self.quantities = {
            "best_loss": Quantity(self.best_loss),
            "grad_squares": Quantity(lambda sums: sum(sums.squares)),
            "grad_roots": Quantity(lambda sums: sum(map(math.sqrt, sums.squares))),
        }

    def start(self) -> Sums:
        zeros = (0,) * self.K.n
        return Sums(0, zeros, zeros, zeros)

    def moves(self, sums: Sums) -> Gradients:
        return Gradients(self, sums)

    def allows(self, g: Any) -> bool:
        return g in self.domain and norm(g, self.K.gradient_norm) <= self.G * LEEWAY

    def after(self, sums: Sums, move: Move) -> Sums:
        if not self.allows(g := move.y):
            raise IllegalMove(f"{g} is not a gradient of {self.domain} within G={self.G:g}")
        rounds, gradients, squares, points, point_squares = sums
        squares = tuple(map(add, squares, map(mul, g, g)))
        return Sums(rounds + 1, tuple(map(add, gradients, g)), squares, points, point_squares)

    def with_action(self, sums: Sums, x: Vector) -> Sums:
        if not self.strong:
            return sums
        point_squares = sums.point_squares + sum(map(mul, x, x))
        return sums._replace(points=tuple(map(add, sums.points, x)), point_squares=point_squares)

    def cost(self, sums: Sums | None) -> float:
        return 1.1 + self.K.n / 20

    def checked(self, x: Vector) -> Vector:
        arms.require_length(x, self.K.n)
        if not math.hypot(*x) <= MAX_LOSS:
            raise Crash(f"the point {list(x)!r:.200} is not finite, or longer than {MAX_LOSS:g}")
        if not self.improper and math.dist(x, self.K.project(x)) > arms.LEEWAY * self.K.reach:
            raise Crash(f"the point {list(x)!r:.200} is outside {self.K!r}")
        return x

    def charge(self, x: Vector, g: Vector) -> tuple[float, float]:
        length = math.hypot(*x) + self.K.reach * math.sqrt(self.K.n)
        return sum(map(mul, g, x)), (math.hypot(*g) + self.strong * length) * length

    def best_action(self, sums: Sums) -> Vector:
        if not (self.strong and sums.rounds):
            return self.K.lowest(sums.gradients)
        pairs = zip(sums.points, sums.gradients, strict=True)
        return self.K.project([(x - g / self.strong) / sums.rounds for x, g in pairs])

    def best_loss(self, sums: Sums) -> float:
        if not sums.rounds:
            return 0
        u = self.best_action(sums)
        loss: float = sum(map(mul, sums.gradients, u))
        if self.strong:
            overlap = sum(map(mul, u, sums.points))
            distances = sums.rounds * sum(map(mul, u, u)) - 2 * overlap + sums.point_squares
            loss += self.strong * distances / 2
        return loss


class Gradients(RealMoves, Circular):
    def __init__(self, rules: ConvexRules, sums: Sums) -> None:
        self.rules, self.sums, self.n, self.order = rules, sums, rules.K.n, rules.K.gradient_norm

    def numbers(self, move: Round) -> Sequence[float]:
        """The gradient over G. One on the sphere is scaled past it, so small changes stay on it."""
        is_longest = self.order == 2 and self.n > 1 and norm(move.y) * LEEWAY >= self.rules.G
        return scaled(move.y, (1.5 if is_longest else 1) / self.rules.G)

    def nearest(self, numbers: Sequence[float]) -> Round:
        return Round(None, scaled(into_ball(numbers, self.order), self.rules.G))

    def opposite(self, move: Round) -> Round:
        return Round(None, scaled(move.y, -1))

    def scaled(self, move: Round, factor: float) -> Round:
        return self.nearest(scaled(move.y, factor / self.rules.G))

    def at_angle(self, angle: float) -> Round:
        if self.order == 2 and self.n > 1:
            return self.nearest((math.cos(angle), math.sin(angle), *[0] * (self.n - 2)))
        return self.nearest(
            [_sign(math.cos(angle + 0.1 + i % 2 * math.pi / 2)) for i in range(self.n)]
        )

    def near(self, move: Round, rng: Random) -> Move | None:
        """A shifted or rescaled gradient. Adaptive learners are sensitive to the entries' sizes."""
        if rng.random() < 0.6 or not any(move.y):
            return super().near(move, rng)
        factor, one = math.exp(rng.gauss(0, rng.choice((0.1, 0.5, 2)))), rng.randrange(self.n)
        if rng.random() < 0.5:
            return self.scaled(move, factor)
        return self.nearest([g * factor ** (i == one) / self.rules.G for i, g in enumerate(move.y)])

    def corners(self, rng: Random) -> Sequence[Round]:
        """Zero, and the longest gradients both ways along the sum so far and along two axes."""
        total = self.sums.gradients if any(self.sums.gradients) else (1.0,) * self.n
        along = scaled(total, 1 / norm(total)) if self.order == 2 else map(_sign, total)
        moves = [self.nearest(x) for x in (tuple(along), axis(self.n, 0), axis(self.n, self.n - 1))]
        zero = Round(None, (0.0,) * self.n)
        return list(dict.fromkeys([*moves, *map(self.opposite, moves), zero]))

    def extreme(self, rng: Random) -> Round:
        return self.nearest(direction(self.n, self.order, rng))

    def draw(self, rng: Random) -> Round:
        length = rng.choice([1, 1, 1, rng.random(), 10 ** rng.uniform(-3, 0), 0])
        return self.nearest(scaled(direction(self.n, self.order, rng), length))


def _sign(x: float) -> float:
    return math.copysign(1, x)
