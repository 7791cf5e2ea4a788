"""What every match of rounds shares, whether it counts mistakes or sums losses."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from adversaries.core.match import Duel
from adversaries.core.moves import Move, Moves, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from adversaries.rounds.rules import Promise, Round, Rules
from learners.concepts.domains import Bits, Vectors
from learners.protocols import Branching, Predictor
from learners.safety.faults import described

if TYPE_CHECKING:
    from adversaries.rounds.game import PredictionGame

REGRET = Quantity("loss minus best_loss", least=-math.inf)
LEARNERS_OWN = Quantity("read from the learner", least=-math.inf)
COUNTERS = {
    "mistakes": Quantity("wrong predictions", counts=True),
    "false_positives": Quantity("wrong predictions of 1", counts=True),
    "false_negatives": Quantity("wrong predictions of 0", counts=True),
    "rounds": Quantity("rounds played so far", counts=True),
}


class Position(NamedTuple):
    state: Any
    promise: Promise
    prediction: Any = None
    loss: Any = 0
    false_positives: Any = 0
    rounds: int = 0
    is_coarse: bool = False
    """Some prediction was a float of less than double precision."""

    @property
    def mistakes(self) -> Any:
        return self.loss

    @property
    def false_negatives(self) -> Any:
        return self.loss - self.false_positives


class RoundMatch(Duel[Position]):
    learner: Predictor[Any]

    def __init__(self, game: PredictionGame, rules: Rules, learner: Predictor[Any]) -> None:
        self.game, self.rules, self.learner = game, rules, learner
        self.quantities = game.quantities(learner)
        self.horizon = None if game.rounds is None else game.rounds + rules.openings
        self.reduction, self.openings = rules.reduction, rules.openings
        width = rules.domain.n if isinstance(rules.domain, Bits) else 0
        self.cost = learner.cost + rules.cost + width / (75 if learner.is_foreign else 130)

    def start(self) -> Position:
        return Position(self.learner.start(), self.rules.start())

    def moves(self, position: Position) -> Moves:
        return self.rules.moves(position.promise)

    def measure(self, position: Position, quantity: str) -> Value:
        if self.quantities[quantity] is LEARNERS_OWN:
            return self.learner.measure(position.state, quantity)
        if quantity in COUNTERS:
            count: int = getattr(position, quantity)
            return count
        if quantity in self.rules.quantities:
            return self.rules.measure(position.promise, quantity)
        best = self.rules.measure(position.promise, "best_loss") if quantity == "regret" else 0
        loss: Value = position.loss - best
        return loss

    def observed(self, position: Position, reads: Collection[str]) -> tuple[Any, ...]:
        """What two plays of the same moves must agree on. The learner's state comes last."""
        measured = [self.measure(position, q) for q in reads if q not in COUNTERS]
        game = self.rules.fingerprint(position.promise)
        return position.prediction, measured, game, self.learner.fingerprint(position.state)

    def key(self, position: Position, reads: Collection[str]) -> Hashable:
        return position.state, position.promise, *[self.measure(position, q) for q in reads]

    def identity(self, position: Position) -> Hashable:
        return position.state, position.promise

    def teaches(self, before: Position, after: Position) -> bool:
        return bool(before.state != after.state)

    def cost_at(self, position: Position) -> float:
        return self.cost + self.rules.round_cost(position.promise)

    def cost_to_branch(self, position: Position) -> float:
        by_replay = self.learner.branches_by_replay or self.rules.branches_by_replay
        return position.rounds * self.cost / 3 if by_replay else 0

    def room(self, position: Position, move: Move) -> float:
        return self.rules.room(self.rules.after(position.promise, move))

    @property
    def is_foreign(self) -> bool:
        return self.learner.is_foreign or self.rules.is_foreign

    def facts(self) -> Mapping[str, bool]:
        return self.game.facts(self.learner)

    def branched(self, how: Branching) -> Self:
        if not self.is_foreign:
            return self
        return type(self)(self.game, self.rules.branched(how), self.learner.branched(how))

    def record(
        self, run: Run, positions: Sequence[Position], reads: Collection[str]
    ) -> dict[str, Any]:
        skip = self.rules.openings
        shown = [q for q in reads if q not in COUNTERS]
        shown += ["best_loss"] * any(self.quantities[q] is REGRET for q in reads)
        rounds = []
        for (x, y), after in zip(run.moves[skip:], positions[skip + 1 :], strict=True):
            rounds.append(described(x, after.prediction, y))
            if shown:
                rounds[-1]["after"] = self._after(after, shown)
        repeat_from = None if run.repeat_from is None else run.repeat_from - skip
        opening = self.rules.describe(run.moves[0]) if skip and run.moves else {}
        return {**opening, "rounds": rounds, "repeat_from": repeat_from}

    def _after(self, position: Position, shown: Sequence[str]) -> dict[str, Any]:
        values = {q: self.measure(position, q) for q in shown}
        return {q: x.value if isinstance(x, Enclosure) else x for q, x in values.items()}

    def simpler(self, move: Move) -> Iterator[Move]:
        """A round with its numbers cut to ever more digits."""
        if type(move) is Round and isinstance(self.rules.domain, Vectors):
            for digits in (0, 1, 2, 4):
                x = tuple(round(x_i, digits) + 0.0 for x_i in move.x)
                yield Round(x, round(move.y, digits) + 0)

    def restore(self, witness: Mapping[str, Any]) -> Run:
        loop = witness.get("repeat_from")
        try:
            opening = [self.rules.restore_opening(witness)] if self.rules.openings else []
        except KeyError:  # the empty run has none; any other is illegal without it
            opening = []
        moves = *opening, *self.rules.restore_rounds(witness["rounds"])
        return Run(moves, None if loop is None else loop + self.rules.openings)
