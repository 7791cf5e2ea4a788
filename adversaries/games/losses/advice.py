"""Prediction from real-valued advice."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from adversaries.comparators.segments import (
    LossTable,
    checked_segments,
    empty_table,
    entering,
    extended,
)
from adversaries.core.moves import IllegalMove, Move, Round
from adversaries.core.promises import BEST_EXPERT, WITHIN_LIMITS, Promise
from adversaries.core.quantities import Quantity
from adversaries.rounds.game import PredictionGame
from adversaries.rounds.rules import Rules
from adversaries.rounds.vector_moves import LEEWAY, TINY, RealMoves, clipped, is_real_round
from learners.arguments import Ratio, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vectors
from learners.losses import loss_power


class Advice(PredictionGame):
    """Advice from n experts and outcomes, all in [0, 1], under "absolute" or "square" loss.

    The comparator follows one expert in each of at most `segments` stretches of the run. With
    `best`, it must lose at most that much.
    """

    fewest_rounds = 1
    promises = (
        Promise(
            BEST_EXPERT,
            "one-hot",
            x_is_bits=False,
            y_is_a_bit=False,
            when={"loss": ["absolute"], "segments": [1]},
            needs=("n >= 1", "best >= 0", "T >= 1"),
            always=WITHIN_LIMITS,
            each_round=("0 <= x <= 1", "0 <= y <= 1"),
            u_loss="sum(u |x - y|)",
        ),
    )

    def __init__(
        self,
        n: int,
        loss: str = "absolute",
        best: Ratio | None = None,
        rounds: int | None = None,
        segments: int = 1,
    ) -> None:
        self.n, self.power = whole("n", n, 1, MAX_DIMENSION), loss_power(loss)
        self.best = None if best is None else real("best", best, "[0, 1e30]")
        self.segments = checked_segments(segments, self.n)
        super().__init__(rounds, n=self.n, loss=loss, best=self.best, segments=self.segments)

    @property
    def symbols(self) -> dict[str, Any]:
        return {**super().symbols, "loss_power": self.power}

    def rules(self) -> Rules:
        return AdviceRules(self)


class AdviceRules(Rules):
    advises = is_real = True
    domain: Vectors

    def __init__(self, game: Advice) -> None:
        self.domain, self.power, self.segments = Vectors(game.n, True), game.power, game.segments
        self.allowance = math.inf if game.best is None else float(game.best)
        self.quantities = {"best_loss": Quantity(lambda table: float(min(table[-1])))}

    def start(self) -> LossTable:
        return empty_table(self.segments, self.domain.n)

    def moves(self, table: LossTable) -> AdviceMoves:
        return AdviceMoves(self, table)

    def after(self, table: LossTable, move: Move) -> LossTable:
        if not is_real_round(move, self.domain):
            raise IllegalMove(f"{move} is not {self.domain} and an outcome in [0, 1]")
        table = extended(table, [abs(x - move.y) ** self.power for x in move.x])
        if min(table[-1]) > self.allowance * LEEWAY:
            raise IllegalMove(f"the comparator would have lost more than {self.allowance:g}")
        return table

    def cost(self, table: LossTable | None) -> float:
        return 1.5 + self.domain.n * (1 + self.segments) / 30


class AdviceMoves(RealMoves):
    def __init__(self, rules: AdviceRules, table: LossTable) -> None:
        self.rules, self.n = rules, rules.domain.n
        self.losses = entering(table)[-1]

    def numbers(self, move: Round) -> Sequence[float]:
        return *move.x, move.y

    def _reach(self, expert: int) -> float:
        """How far from the outcome this expert's advice may be, if it is to stay the comparator."""
        return float(max(0, self.rules.allowance - self.losses[expert]) ** (1 / self.rules.power))

    def allows(self, move: Round) -> bool:
        if self.rules.allowance == math.inf:
            return True
        pairs = zip(self.losses, move.x, strict=True)
        power, most = self.rules.power, self.rules.allowance * LEEWAY
        return any(loss + abs(x - move.y) ** power <= most for loss, x in pairs)

    def nearest(self, numbers: Sequence[float]) -> Round:
        *advice, y = (clipped(float(number), 0.0, 1.0) for number in numbers)
        leader = self.losses.index(min(self.losses))
        for reach in (self._reach(leader), 0):  # rounding may spoil the first
            if not self.allows(Round(tuple(advice), y)):
                advice[leader] = clipped(advice[leader], y - reach, y + reach)
        return Round(tuple(advice), y)

    def opposite(self, move: Round) -> Round:
        return Round(move.x, 1 - move.y)

    def corners(self, rng: Random) -> Sequence[Round]:
        """Rounds in which a few of the best experts advise 1 and the rest 0, for each outcome."""
        ranked = sorted(range(self.n), key=self.losses.__getitem__)
        alive = sum(loss == self.losses[ranked[0]] for loss in self.losses)
        moves = []
        for count in dict.fromkeys([1, alive // 2, alive, self.n // 2]):
            ahead = set(ranked[:count])
            advice = [i in ahead for i in range(self.n)]
            moves += [self.nearest([*advice, y]) for y in (0, 1)]
        return moves

    def extreme(self, rng: Random) -> Round:
        if rng.random() < 0.4:
            return rng.choice(self.corners(rng))
        return self.nearest([*self._camps(0, 1, rng), rng.getrandbits(1)])

    def draw(self, rng: Random) -> Round:
        """A round with two groups of equal advice, perhaps very close, or with scattered advice."""
        low = rng.choice([0, 0, 0.5, 1, rng.random(), rng.choice(TINY)])
        high = low + rng.choice((-1, 1)) * rng.choice([1, rng.random(), 10 ** rng.uniform(-2, 0)])
        scattered = [rng.random() for _ in range(self.n)] if rng.random() < 0.2 else None
        y = rng.choice([0, 0, 1, 1, low, high, rng.random()])
        return self.nearest([*(scattered or self._camps(low, high, rng)), y])

    def _camps(self, a: float, b: float, rng: Random) -> list[float]:
        count = rng.choice([self.n // 2, self.n // 2, 0, 1, self.n - 1, rng.randint(0, self.n)])
        advice = [a] * (self.n - count) + [b] * count
        return rng.sample(advice, self.n) if rng.random() < 0.7 else advice
