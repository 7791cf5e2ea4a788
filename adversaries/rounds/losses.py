"""A match that charges a loss: a real-valued one, or one expected over the learner's own draws."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from adversaries.core.moves import IllegalMove, Move, Run
from adversaries.core.quantities import Enclosure, Value
from adversaries.rounds.match import LEARNERS_OWN, REGRET, Position, RoundMatch
from adversaries.rounds.rules import Round
from learners.protocols import Mixture
from learners.safety.faults import LearnerFault, described

RUINOUS = 1e100
"""A run ends at this loss, so that a diverging learner is refuted before it overflows.

An error counts as this much at most, and the report then gives the loss as a lower limit.
"""
CHARGES = ("loss", "mistakes", "false_positives", "false_negatives")


class LossMatch(RoundMatch):
    """A position's loss is exact while every number is, and otherwise a float."""

    is_graded = True
    cost_to_measure = 60

    def play(self, position: Position, move: Move) -> Position:
        after = self._charged(position, move, self.learner.predict)
        if type(move) is not Round:
            return after
        return after._replace(state=self.learner.update(position.state, *move))

    def foresee(self, position: Position, move: Move) -> Position:
        return self._charged(position, move, self.learner.peek)

    def _charged(self, position: Position, move: Move, predict: Any) -> Position:
        promise = self.rules.after(position.promise, move)
        if type(move) is not Round:
            return Position(position.state, promise)
        if position.rounds == self.game.rounds:
            raise IllegalMove(f"the game ends after {position.rounds} rounds")
        prediction = predict(position.state, move.x)
        loss, is_coarse = self._loss(prediction, *move)
        return Position(
            position.state,
            promise,
            prediction,
            position.loss + loss,
            position.false_positives + loss * (not move.y),
            position.rounds + 1,
            position.is_coarse or is_coarse,
        )

    def _loss(self, prediction: Any, x: Any, y: Any) -> tuple[Any, bool]:
        """The loss, and whether it comes from floats of less than double precision."""
        chances, values = prediction if type(prediction) is Mixture else ((1,), (prediction,))
        if values is None and not (self.rules.advises and len(chances) == len(x)):
            experts = f"there are {len(x)} experts" if self.rules.advises else "there are none"
            raise LearnerFault(
                f"the distribution has {len(chances)} chances, one for each expert, but {experts}; "
                "a dict gives the chance of each prediction",
                rounds=[described(x, None, None)],
            )
        values = x if values is None else values
        if is_coarse := isinstance(chances[0], _COARSE) or isinstance(values[0], _COARSE):
            chances, values = tuple(map(float, chances)), tuple(map(float, values))
        pairs, power = zip(chances, values, strict=True), self.rules.power
        return sum([p * min(abs(value - y), RUINOUS) ** power for p, value in pairs]), is_coarse

    def is_over(self, position: Position) -> bool:
        return bool(position.loss >= RUINOUS)

    def measure(self, position: Position, quantity: str) -> Value:
        if self.quantities[quantity] is LEARNERS_OWN:
            return super().measure(position, quantity)
        if quantity in CHARGES:
            loss = getattr(position, quantity)
            return _enclosed(loss, position) if isinstance(loss, float) else Enclosure.of(loss)
        if self.quantities[quantity] is REGRET:
            loss, best = (Enclosure.of(self.measure(position, q)) for q in ("loss", "best_loss"))
            is_narrow = best.rounded or best.low == best.high
            limits = loss.low - best.high, loss.value - best.value, loss.high - best.low
            is_computed = limits[0] != limits[2]
            return Enclosure(*limits, rounded=is_narrow and is_computed, computed=is_computed)
        value = super().measure(position, quantity)
        is_summed = quantity == "best_loss" and self.game.is_real and isinstance(value, float)
        return _enclosed(value, position) if is_summed else value

    def estimate(self, position: Position, quantity: str) -> float:
        if quantity == "loss":
            return float(position.loss)
        if self.quantities[quantity] is REGRET:
            return float(position.loss) - self.estimate(position, "best_loss")
        if quantity in self.rules.quantities:
            return self.rules.estimate(position.promise, quantity)
        return super().estimate(position, quantity)

    def hurts(self, position: Position, move: Move) -> bool:
        return bool(self.foresee(position, move).loss > position.loss)

    def record(
        self, run: Run, positions: Sequence[Position], reads: Collection[str]
    ) -> dict[str, Any]:
        """The comparator may be slow to find, so only the last round shows every quantity."""
        witness = super().record(run, positions, ["loss"])
        if witness["rounds"]:
            shown = ["best_loss"] * ("best_loss" in self.rules.quantities) + list(reads)
            witness["rounds"][-1]["after"].update(self._after(positions[-1], shown))
        witness["at_least"] = self.is_over(positions[-1])
        return {**witness, **self.rules.outcome(positions[-1].promise)}


_COARSE = (np.float32, np.float16)


def _enclosed(total: Any, position: Position) -> Enclosure:
    """A sum of a float from each round, which cannot be negative."""
    _, value, high = Enclosure.of(float(total))[:3]
    slack = (high - value + Fraction(position.rounds, 10**14)) * (
        10**4 if position.is_coarse else 1
    )
    return Enclosure(max(value - slack, Fraction(0)), value, value + slack, True, computed=True)
