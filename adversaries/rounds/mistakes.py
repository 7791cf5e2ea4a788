"""A prediction game with a deterministic learner of labels, whose mistakes are counted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from adversaries.core.match import Factors
from adversaries.core.moves import IllegalMove, ListedMoves, Move, Moves, Run
from adversaries.rounds.ballots import GAINS, Ballot
from adversaries.rounds.match import Position, RoundMatch
from adversaries.rounds.orbits import Openings, Orbits, groups_of
from adversaries.rounds.rules import Round, Rules
from learners.concepts.domains import Bits
from learners.protocols import Predictor

if TYPE_CHECKING:
    from adversaries.rounds.game import PredictionGame

TRIAL_MOVES, TRIAL_LENGTH = 18, 6


class MistakeMatch(RoundMatch):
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

    def hurts(self, position: Position, move: Move) -> bool:
        return type(move) is Round and bool(self.learner.peek(position.state, move.x) != move.y)

    def is_idle(self, before: Position, after: Position, reads: Collection[str]) -> bool:
        return (
            after.loss == before.loss
            and after.state == before.state
            and after.rounds > before.rounds
            and self.rules.only_narrows
            and all(
                q not in (*self.rules.quantities, "regret")
                and self.measure(before, q) == self.measure(after, q)
                for q in reads
            )
        )

    def roaming_views(self) -> Sequence[MistakeMatch]:
        others = (MistakeMatch(self.game, r, self.learner) for r in self.game.other_rules())
        return [*others, self]

    def exact_views(self, reads: Collection[str]) -> Sequence[MistakeMatch]:
        if symmetric := self._symmetric(tuple(reads)):
            return [symmetric]
        views = self.roaming_views()
        return views[:1] if self.learner.version_space_of else views

    def _symmetric(self, reads: tuple[str, ...]) -> SymmetricMatch | None:
        if not (self.learner.exchangeable and self.rules.symmetric):
            return None
        view = SymmetricMatch(self.game, self.rules, self.learner)
        return view if view.is_invariant(reads) else None

    def factors(self) -> Factors | None:
        has_own_short_cut = self.learner.version_space_of or (
            self.learner.exchangeable and self.rules.symmetric
        )
        if has_own_short_cut or self.game.rounds == 0 or not (listing := self.rules.listing()):
            return None
        return Factors(MistakeMatch(self.game, _Anything(), self.learner), *listing)

    def ballots(self, quantity: str) -> Iterator[Ballot] | None:
        rules, rounds = self.rules, self.game.rounds
        if quantity not in GAINS or not rules.symmetric:
            return None
        if not (vote := self.learner.weighted_vote()):
            return None
        openings = zip(rules.distinct_openings(groups_of(vote.weights))) if rules.openings else [()]
        return (Ballot(vote, rules, opening, rounds, quantity) for opening in openings)

    def to_plain(self, run: Run) -> Run:
        return self.rules.to_plain(run)


class _Anything(Rules):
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
        self._groups_at_start = groups_of(learner.coordinates(learner.start())[0])

    def is_invariant(self, reads: Collection[str]) -> bool:
        """Whether some runs keep their predictions, quantities and keys when they are permuted."""
        rng, groups = Random(0), self._groups_at_start
        length = min(TRIAL_LENGTH, TRIAL_LENGTH if self.horizon is None else self.horizon)
        for _ in range(TRIAL_MOVES // max(length, 1)):
            order = _rotation(groups, rng)
            position = mirrored = self.start()
            for _ in range(length):
                move = self.rules.moves(position.promise).draw(rng)
                position = self.play(position, move)
                try:
                    mirrored = self.play(mirrored, self.rules.permuted(move, order))
                except IllegalMove:
                    return False
                seen = ((p.prediction, self.key(p, reads)) for p in (position, mirrored))
                if next(seen) != next(seen):
                    return False
        return True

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
            return Openings(self.rules, self._groups_at_start)
        return Orbits(self.rules, position.promise, seen[0])


def _rotation(groups: list[list[int]], rng: Random) -> list[int]:
    """A permutation that moves each coordinate to another of its group, if there is another."""
    order = list(range(sum(map(len, groups))))
    for group in groups:
        cycle = rng.sample(group, len(group))
        for i, j in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
            order[i] = j
    return order
