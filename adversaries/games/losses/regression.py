"""Online linear regression under square loss."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from adversaries.comparators.least_squares import Fit, best_fit
from adversaries.core.moves import IllegalMove, Move, Round
from adversaries.core.promises import WITHIN_LIMITS, Promise
from adversaries.core.quantities import Enclosure, Quantity
from adversaries.rounds.game import PredictionGame
from adversaries.rounds.rules import HasOpening, Rules
from adversaries.rounds.vector_moves import (
    LEEWAY,
    RealMoves,
    axis,
    clipped,
    direction,
    dot,
    into_ball,
    is_real_round,
    norm,
    random_scale,
    scaled,
)
from learners.arguments import Ratio, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, Vectors

FARTHEST = 1e4
"""How far from the comparator's prediction the search puts an outcome, in units of U X."""


class Regression(PredictionGame):
    """Linear regression under square loss: instances of norm at most X, weights of at most U.

    The comparator is the best such weights. `u_norm` is 2 or 1. `x_norm` is 1, 2 or inf, and by
    default the dual one. With `Y`, outcomes lie in [-Y, Y]; with `best`, the comparator must lose
    at most that much.
    """

    fewest_rounds = 1
    promises = (
        Promise(
            "u is the best weight vector, and u_loss is its loss",
            "reals",
            x_is_bits=False,
            y_is_a_bit=False,
            when={"u_norm": [2], "x_norm": [None, 2]},
            needs=("n >= 1", "U > 0", "X > 0", "Y > 0", "best >= 0", "T >= 1"),
            always=("sum(u^2) <= U^2", *WITHIN_LIMITS),
            each_round=("sum(x^2) <= X^2", "-Y <= y <= Y"),
            u_loss="(sum(u x) - y)^2",
            power=2,
        ),
    )

    def __init__(
        self,
        n: int,
        U: Ratio,
        X: Ratio,
        u_norm: int = 2,
        x_norm: float | None = None,
        Y: Ratio | None = None,
        best: Ratio | None = None,
        rounds: int | None = None,
    ) -> None:
        if u_norm not in (1, 2):
            raise ValueError(f"u_norm={u_norm} must be 1 or 2")
        if x_norm not in (None, 1, 2, math.inf):
            raise ValueError(f"x_norm={x_norm} must be 1, 2 or inf")
        super().__init__(
            rounds,
            n=whole("n", n, 1, MAX_DIMENSION),
            U=real("U", U),
            X=real("X", X),
            u_norm=u_norm,
            x_norm=x_norm or (math.inf if u_norm == 1 else 2),
            Y=None if Y is None else real("Y", Y),
            best=None if best is None else real("best", best, "[0, 1e30]"),
        )

    def rules(self) -> Rules:
        return RegressionRules(self.arguments)


class NamedWeights(NamedTuple):
    """The opening: weights that prove the run legal. Searches estimate the best loss by theirs."""

    u: Vector


@dataclass(frozen=True, eq=False)
class Stream:
    """The state of `RegressionRules`: the named weights, and the rounds as a linked list."""

    rules: RegressionRules
    u: Vector
    loss: float = 0
    """The loss of the named weights u so far."""
    earlier: Stream | None = None
    last: Round | None = None

    @cached_property
    def fit(self) -> Fit:
        rounds, stream = [], self
        while stream.earlier:
            rounds.append(stream.last)
            stream = stream.earlier
        if not rounds:
            return Fit(np.array(self.u), 0, 0, 0)
        xs, ys = (np.array(column, float) for column in zip(*rounds, strict=True))
        return best_fit(xs, ys, self.rules.U, self.rules.u_norm, np.array(self.u))


class RegressionRules(HasOpening):
    is_real, power = True, 2
    domain: Vectors

    def __init__(self, limits: Mapping[str, Any]) -> None:
        self.n, self.u_norm, self.x_norm = limits["n"], limits["u_norm"], limits["x_norm"]
        self.U, self.X, self.Y, self.allowance = (
            math.inf if limits[name] is None else float(limits[name])
            for name in ("U", "X", "Y", "best")
        )
        self.domain = Vectors(self.n)
        best_loss = Quantity(self._best_loss, estimate=lambda stream: stream.loss if stream else 0)
        self.quantities = {"best_loss": best_loss}

    def cost(self, stream: Stream | None) -> float:
        return 2 + self.domain.n / 25

    def moves(self, stream: Stream | None) -> RealMoves:
        return WeightOpenings(self) if stream is None else RegressionRounds(self, stream)

    def after(self, stream: Stream | None, move: Move) -> Stream:
        if stream is None:
            if not WeightOpenings(self).allows(move):
                raise IllegalMove(f"the weights must be {self.domain}, of norm at most {self.U:g}")
            return Stream(self, move.u)
        if (loss := self.loss_after(stream, move)) is None:
            raise IllegalMove(f"{move} breaks the limit on x, on y or on the comparator's loss")
        return Stream(self, stream.u, loss, stream, move)

    def loss_after(self, stream: Stream, move: Move) -> float | None:
        """The named weights' loss after the round, or None if the round is illegal."""
        if not is_real_round(move, self.domain):
            return None
        loss = stream.loss + (dot(stream.u, move.x) - move.y) ** 2
        is_within = norm(move.x, self.x_norm) <= self.X * LEEWAY and abs(move.y) <= self.Y
        return loss if is_within and loss <= self.allowance * LEEWAY else None

    def _best_loss(self, stream: Stream | None) -> Enclosure:
        _, low, loss, high = stream.fit if stream else (None, 0, 0, 0)
        return Enclosure(
            max(Enclosure.of(low).low, Fraction(0)),
            Fraction(loss),
            Enclosure.of(high).high,
            rounded=high - low <= 1e-6 * (loss + (self.U * self.X) ** 2),
            computed=True,
        )

    def describe(self, opening: NamedWeights, last: Stream) -> dict[str, Any]:
        return {"named_weights": list(opening.u), "best_weights": last.fit.weights.tolist()}

    def restore_opening(self, witness: Mapping[str, Any]) -> NamedWeights:
        return NamedWeights(tuple(witness["named_weights"]))


class WeightOpenings(RealMoves):
    def __init__(self, rules: RegressionRules) -> None:
        self.rules = rules

    def numbers(self, move: Any) -> Vector | None:
        return scaled(move.u, 1 / self.rules.U) if type(move) is NamedWeights else None

    def allows(self, move: Any) -> bool:
        rules = self.rules
        is_vector = type(move) is NamedWeights and move.u in rules.domain
        return is_vector and norm(move.u, rules.u_norm) <= rules.U * LEEWAY

    def nearest(self, numbers: Sequence[float]) -> NamedWeights:
        return NamedWeights(scaled(into_ball(numbers, self.rules.u_norm), self.rules.U))

    def corners(self, rng: Random) -> Sequence[NamedWeights]:
        n = self.rules.n
        corners = axis(n, 0), axis(n, n - 1, -1.0), (1.0,) * n, (0.0,) * n
        return list(map(self.nearest, corners))

    def draw(self, rng: Random) -> NamedWeights:
        unit = direction(self.rules.n, self.rules.u_norm, rng)
        return self.nearest(scaled(unit, random_scale(rng)))

    extreme = draw

    def opposite(self, move: Any) -> None:
        return None


class RegressionRounds(RealMoves):
    """The legal rounds. As numbers, a round is x and then y less the named weights' prediction."""

    def __init__(self, rules: RegressionRules, stream: Stream) -> None:
        self.rules, self.stream, self.unit = rules, stream, rules.U * rules.X
        left = math.sqrt(max(0, rules.allowance - stream.loss)) / self.unit
        past_y = rules.Y / self.unit + 1 if math.inf > rules.Y else 1
        self.reach = left if left < math.inf else max(FARTHEST, past_y)

    def numbers(self, move: Any) -> Vector | None:
        if type(move) is not Round:
            return None
        residual = move.y - dot(self.stream.u, move.x)
        return *scaled(move.x, 1 / self.rules.X), residual / self.unit

    def allows(self, move: Any) -> bool:
        return self.rules.loss_after(self.stream, move) is not None

    def nearest(self, numbers: Sequence[float]) -> Round:
        rules, u = self.rules, self.stream.u
        x = scaled(into_ball(numbers[:-1], rules.x_norm), rules.X)
        if rules.allowance < math.inf and (excess := abs(dot(u, x)) * LEEWAY / rules.Y) > 1:
            x = scaled(x, 1 / excess)
        centre, residual = dot(u, x), clipped(numbers[-1], -self.reach, self.reach) * self.unit
        for share in (1, 1 - 1e-9, 0):  # rounding may spoil the first
            move = Round(x, clipped(centre + share * residual, -rules.Y, rules.Y))
            if rules.allowance == math.inf or self.allows(move):
                return move
        return Round((0.0,) * rules.n, 0.0)

    def opposite(self, move: Any) -> Round | None:
        if type(move) is not Round:
            return None
        return Round(move.x, 2 * dot(self.stream.u, move.x) - move.y)

    def _aligned(self) -> Vector:
        """The instance on which the named weights predict most."""
        u, order = self.stream.u, self.rules.x_norm
        if order == math.inf:
            return tuple([math.copysign(1, u_i) for u_i in u])
        heaviest = max(range(len(u)), key=lambda i: abs(u[i]))
        if order == 1 or not u[heaviest]:
            return axis(len(u), heaviest, math.copysign(1, u[heaviest]))
        return scaled(u, 1 / norm(u))

    def corners(self, rng: Random) -> Sequence[Round]:
        residuals = {0, 1, -1, *([self.reach] if self.rules.allowance < math.inf else [])}
        moves = [self.nearest([*self._aligned(), residual]) for residual in sorted(residuals)]
        if self.rules.x_norm == math.inf:  # every unused attribute contradicts the used ones
            moves.append(self.nearest([*(math.copysign(1, u_i or -1) for u_i in self.stream.u), 0]))
        return moves

    def extreme(self, rng: Random) -> Round:
        residual = rng.choice((-1, 1)) * rng.choice([0, 0, 0, 1, 1, 2, self.reach])
        return self.nearest([*self._instance(rng), residual])

    def draw(self, rng: Random) -> Round:
        residual = rng.choice([0, rng.gauss(0, 1), rng.gauss(0, 10 ** rng.uniform(-2, 2))])
        return self.nearest([*scaled(self._instance(rng), random_scale(rng)), residual])

    def _instance(self, rng: Random) -> Vector:
        if rng.random() < 0.2:
            return self._aligned()
        return direction(self.rules.n, self.rules.x_norm, rng)
