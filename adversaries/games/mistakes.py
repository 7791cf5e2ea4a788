"""A prediction game with a deterministic learner of labels, whose mistakes are counted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from adversaries.games.ballots import GAINS, VoteBallot
from adversaries.games.orbits import Orbits
from adversaries.games.round_moves import ListedMoves
from adversaries.games.rules import Promise, Round, Rules
from adversaries.protocols import (
    Duel,
    Enclosure,
    Factors,
    IllegalMove,
    Move,
    Moves,
    Quantity,
    Run,
    Value,
)
from learners.concepts.domains import Bits, Vectors
from learners.faults import described
from learners.protocols import Predictor

if TYPE_CHECKING:
    from adversaries.games.prediction import PredictionGame

REGRET = Quantity("loss minus best_loss")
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
    mistakes: Any = 0
    false_positives: Any = 0
    rounds: int = 0
    is_coarse: bool = False
    """Some prediction was a float of less than double precision."""

    @property
    def false_negatives(self) -> Any:
        return self.mistakes - self.false_positives


class MistakeMatch(Duel[Position]):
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

    def play(self, position: Position, move: Move) -> Position:
        state, promise, _, mistakes, false_positives, played, _ = position
        promise = self.rules.after(promise, move)
        if type(move) is not Round:
            return Position(state, promise)
        if played == self.game.rounds:
            raise IllegalMove(f"the game ends after {played} rounds")
        x, y = move
        prediction = self.learner.predict(state, x)
        return Position(
            self.learner.update(state, x, y),
            promise,
            prediction,
            mistakes + (prediction != y),
            false_positives + (prediction > y),
            played + 1,
        )

    def measure(self, position: Position, quantity: str) -> Value:
        if quantity in COUNTERS:
            count: int = getattr(position, quantity)
            return count
        if quantity in self.rules.quantities:
            return self.rules.measure(position.promise, quantity)
        if quantity in self.learner.quantities:
            return self.learner.measure(position.state, quantity)
        best = self.rules.measure(position.promise, "best_loss") if quantity == "regret" else 0
        loss: Value = position.mistakes - best
        return loss

    def key(self, position: Position, reads: Collection[str]) -> Hashable:
        return position.state, position.promise, *[self.measure(position, q) for q in reads]

    def identity(self, position: Position) -> Hashable:
        return position.state, position.promise

    def hurts(self, position: Position, move: Move) -> bool:
        return type(move) is Round and bool(self.learner.peek(position.state, move.x) != move.y)

    def teaches(self, before: Position, after: Position) -> bool:
        return bool(before.state != after.state)

    def is_idle(self, before: Position, after: Position, reads: Collection[str]) -> bool:
        return (
            after.mistakes == before.mistakes
            and after.state == before.state
            and after.rounds > before.rounds
            and self.rules.only_narrows
            and all(
                q not in (*self.rules.quantities, "regret")
                and self.measure(before, q) == self.measure(after, q)
                for q in reads
            )
        )

    def cost_at(self, position: Position) -> float:
        return self.cost + self.rules.round_cost(position.promise)

    def cost_to_branch(self, position: Position) -> float:
        return position.rounds * self.cost / 3 * self.learner.branches_by_replay

    def room(self, position: Position, move: Move) -> float:
        return self.rules.room(self.rules.after(position.promise, move))

    def roaming_views(self) -> Sequence[MistakeMatch]:
        others = (MistakeMatch(self.game, r, self.learner) for r in self.game.other_rules())
        return [*others, self]

    def exact_views(self) -> Sequence[MistakeMatch]:
        if self.learner.exchangeable and self.rules.symmetric:
            return [SymmetricMatch(self.game, self.rules, self.learner)]
        views = self.roaming_views()
        return views[:1] if self.learner.version_space_of else views

    def factors(self) -> Factors | None:
        has_own_short_cut = self.learner.version_space_of or (
            self.learner.exchangeable and self.rules.symmetric
        )
        if has_own_short_cut or self.game.rounds == 0 or not (listing := self.rules.listing()):
            return None
        return Factors(MistakeMatch(self.game, _Anything(), self.learner), *listing)

    def ballots(self, quantity: str) -> Iterator[VoteBallot] | None:
        rules, rounds = self.rules, self.game.rounds
        if (
            quantity not in GAINS
            or not rules.symmetric
            or not (voter := self.learner.weighted_vote())
        ):
            return None
        openings = zip(rules.distinct_openings().all()) if rules.openings else [()]
        return (VoteBallot(voter, rules, opening, rounds, quantity) for opening in openings)

    def to_plain(self, run: Run) -> Run:
        return self.rules.to_plain(run)

    def understudies(self) -> Sequence[MistakeMatch]:
        return [type(self)(self.game, self.rules, u) for u in self.learner.understudies()]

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
        opening = self.rules.describe(run.moves[:skip])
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
        moves = tuple(self.rules.restore(witness))
        return Run(moves, None if loop is None else loop + self.rules.openings)


class _Anything(Rules):
    def start(self) -> None:
        return None

    def moves(self, promise: None) -> Moves:
        return ListedMoves(())

    def after(self, promise: None, move: Move) -> None:
        return None


class SymmetricMatch(MistakeMatch):
    """Coordinates that learner and rules treat alike are merged: only their number counts."""

    def __init__(self, game: PredictionGame, rules: Rules, learner: Predictor[Any]) -> None:
        super().__init__(game, rules, learner)
        self.reduction = "orbits"
        assert isinstance(rules.domain, Bits)
        self.cost += rules.domain.n / 20
        self._kinds: defaultdict[Hashable, int] = defaultdict(lambda: len(self._kinds))

    def kinds(self, position: Position) -> tuple[list[int], Hashable] | None:
        """A number for each coordinate, equal where they are alike, and all that they share."""
        if (roles := self.rules.roles(position.promise)) is None:
            return None
        parts, shared = self.learner.coordinates(position.state)
        kinds = list(map(self._kinds.__getitem__, zip(parts, roles[0], strict=True)))
        return kinds, (shared, roles[1])

    def key(self, position: Position, reads: Collection[str]) -> Hashable:
        if (seen := self.kinds(position)) is None:
            return super().key(position, reads)
        return *sorted(seen[0]), seen[1], *[self.measure(position, q) for q in reads]

    def moves(self, position: Position) -> Moves:
        if (seen := self.kinds(position)) is None:
            return self.rules.distinct_openings()
        return Orbits(self.rules, position.promise, seen[0])
