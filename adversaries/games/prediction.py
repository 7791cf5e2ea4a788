"""Prediction with feedback: the learner sees x, predicts, and only then sees the label."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from adversaries.games.ballots import GAINS, VoteBallot
from adversaries.games.orbits import Orbits
from adversaries.games.round_moves import ListedMoves
from adversaries.games.rules import Promise, Round, Rules
from adversaries.protocols import (
    Duel,
    Factors,
    Game,
    IllegalMove,
    Move,
    Moves,
    Quantity,
    Run,
    Value,
)
from learners.arguments import Declared, whole
from learners.concepts.domains import Bits, to_json
from learners.protocols import Learner, Predictor, Visitor

MAX_ROUNDS = 1_000_000
COUNTERS = {
    "mistakes": Quantity("wrong predictions", counts=True),
    "false_positives": Quantity("wrong predictions of 1", counts=True),
    "false_negatives": Quantity("wrong predictions of 0", counts=True),
    "rounds": Quantity("rounds played so far", counts=True),
}


class Position(NamedTuple):
    state: Any
    promise: Promise
    prediction: int | None = None
    mistakes: int = 0
    false_positives: int = 0
    rounds: int = 0

    @property
    def false_negatives(self) -> int:
        return self.mistakes - self.false_positives


class PredictionGame(Declared, Game):
    def __init__(self, rounds: int | None, **arguments: Any) -> None:
        self.rounds = None if rounds is None else whole("rounds", rounds, 0, MAX_ROUNDS)
        super().__init__(**arguments, rounds=self.rounds)

    @abstractmethod
    def rules(self) -> Rules: ...

    def other_rules(self) -> Sequence[Rules]:
        """Rules with the same runs, which may be easier to search."""
        return ()

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        rules = self.rules()
        if isinstance(learner, Visitor):
            learner.check_online()
        elif not isinstance(learner, Predictor):
            raise ValueError(f"{self!r} needs an online learner, and {learner!r} is not one")
        elif learner.domain and rules.domain and learner.domain != rules.domain:
            raise ValueError(
                f"{learner!r} takes {learner.domain}, but {self!r} plays on {rules.domain}"
            )
        own = dict.fromkeys(learner.quantities, Quantity("read from the learner"))
        return {**own, **rules.quantities, **COUNTERS}

    def seat(self, learner: Learner) -> PredictionMatch:
        if isinstance(learner, Visitor):
            rng = Random(0)
            learner = learner.online([self.draw_rounds(rng, size) for size in (4, 12, 30, 60)])
        assert isinstance(learner, Predictor)
        return PredictionMatch(self, self.rules(), learner)

    def draw_rounds(self, rng: Random, most: int) -> list[Round]:
        """A random legal run."""
        rules = self.rules()

        def moves() -> Iterator[Move]:
            promise = rules.start()
            while (move := rules.moves(promise).draw(rng)) is not None:
                yield move
                promise = rules.after(promise, move)

        most = most if self.rounds is None else min(most, self.rounds)
        return list(islice(moves(), rules.openings, rules.openings + most))


class PredictionMatch(Duel[Position]):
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
        state, promise, _, mistakes, false_positives, played = position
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
        return self.learner.measure(position.state, quantity)

    def key(self, position: Position, reads: Collection[str]) -> Hashable:
        return position.state, position.promise, *[self.measure(position, q) for q in reads]

    def identity(self, position: Position) -> Hashable:
        return position.state, position.promise

    def hurts(self, position: Position, move: Move) -> bool:
        return type(move) is Round and self.learner.peek(position.state, move.x) != move.y

    def teaches(self, before: Position, after: Position) -> bool:
        return bool(before.state != after.state)

    def is_idle(self, before: Position, after: Position, reads: Collection[str]) -> bool:
        return (
            after.mistakes == before.mistakes
            and after.state == before.state
            and after.rounds > before.rounds
            and self.rules.only_narrows
            and all(
                q not in self.rules.quantities and self.measure(before, q) == self.measure(after, q)
                for q in reads
            )
        )

    def cost_at(self, position: Position) -> float:
        return self.cost + self.rules.cost_of(position.promise)

    def cost_to_branch(self, position: Position) -> float:
        return position.rounds * self.cost / 3 * self.learner.branches_by_replay

    def room(self, position: Position, move: Move) -> float:
        return self.rules.room(self.rules.after(position.promise, move))

    def roaming_views(self) -> Sequence[PredictionMatch]:
        others = (PredictionMatch(self.game, r, self.learner) for r in self.game.other_rules())
        return [*others, self]

    def exact_views(self) -> Sequence[PredictionMatch]:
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
        return Factors(PredictionMatch(self.game, _Anything(), self.learner), *listing)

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

    def understudies(self) -> Sequence[PredictionMatch]:
        return [PredictionMatch(self.game, self.rules, u) for u in self.learner.understudies()]

    def record(
        self, run: Run, positions: Sequence[Position], reads: Collection[str]
    ) -> dict[str, Any]:
        skip = self.rules.openings
        shown = [q for q in reads if q not in COUNTERS]
        rounds = []
        for (x, y), after in zip(run.moves[skip:], positions[skip + 1 :], strict=True):
            rounds.append({"x": to_json(x), "prediction": after.prediction, "y": y})
            if shown:
                rounds[-1]["after"] = {q: self.measure(after, q) for q in shown}
        repeat_from = None if run.repeat_from is None else run.repeat_from - skip
        opening = self.rules.describe(run.moves[:skip])
        return {**opening, "rounds": rounds, "repeat_from": repeat_from}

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


class SymmetricMatch(PredictionMatch):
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
