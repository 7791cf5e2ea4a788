"""A match of predictions: the learner sees x, predicts, and only then sees the outcome."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np

from adversaries.core.capabilities import CrossExaminable, SkipsIdleRounds
from adversaries.core.match import Cost
from adversaries.core.moves import IllegalMove, ListedMoves, Move, Moves, Round, Run
from adversaries.core.quantities import Enclosure
from adversaries.rounds.match import RoundMatch
from adversaries.rounds.rules import Anything, HasOpening, Rules
from adversaries.rounds.scoring import (
    COUNTERS,
    MAX_LOSS,
    Position,
    counts_mistakes,
    expected_loss,
    is_unwieldy,
    quantities_of,
)
from learners.concepts.domains import Bits, Points, Vectors
from learners.protocols import Predictor, ShortCuts
from learners.safety.faults import LearnerFault, described

_NUMERIC = Bits | Points | Vectors


class PredictionMatch(RoundMatch[Position], CrossExaminable[Position], SkipsIdleRounds[Position]):
    def __init__(self, rules: Rules, learner: Predictor[Any], rounds: int | None) -> None:
        super().__init__(rules, learner, rounds)
        self.quantities = quantities_of(rules, learner)
        self.counts_mistakes = counts_mistakes(rules, learner)
        width = rules.domain.n if isinstance(rules.domain, Bits) else 0
        self.overhead = width / (75 if learner.is_foreign else 130)
        """Budget steps for a round, beside the learner's and the rules' own."""
        self._checks_instances = not rules.domain and isinstance(learner.domain, _NUMERIC)

    def start(self) -> Position:
        return Position(self.learner.start(), self.rules.start())

    def moves(self, position: Position) -> Moves:
        return ListedMoves(()) if position.loss >= MAX_LOSS else super().moves(position)

    def _require_in_the_learners_domain(self, x: Any) -> None:
        """For a game without a domain. A built-in learner would silently misread such an x."""
        plain: Any = int(x) if isinstance(x, Integral) else None
        if isinstance(x, tuple) and all(isinstance(a, Real | np.bool_) for a in x):
            plain = tuple(map(float, x))
        if (domain := self.learner.domain) and plain not in domain:
            raise LearnerFault(f"{self.learner!r} takes {domain}, but the game offers {x!r:.60}")

    def _after(
        self,
        position: Position,
        move: Move,
        predict: Callable[..., Any],
        update: Callable[..., Any],
    ) -> Position:
        state, rules_state, _, loss, false_positives, played, is_coarse = position
        rules_state = self.rules.after(rules_state, move)
        if type(move) is not Round:
            return Position(state, rules_state)
        if played == self.rounds:
            raise IllegalMove(f"the game ends after {played} rounds")
        x, y = move
        if self._checks_instances:
            self._require_in_the_learners_domain(x)
        prediction = predict(state, x)
        if self.counts_mistakes:
            if prediction not in (0, 1):
                raise LearnerFault(f"the learner predicted {prediction!r}; labels are 0 and 1")
            charge, is_newly_coarse = prediction != y, False
        else:
            charge, is_newly_coarse = expected_loss(self.rules, prediction, move)
            charge = float(charge) if is_unwieldy(loss) or is_unwieldy(charge) else charge
        return Position(
            update(state, x, y),
            rules_state,
            prediction,
            loss + charge,
            false_positives + charge * (not y),  # a product, so that a float loss gives a float
            played + 1,
            is_coarse or is_newly_coarse,
        )

    def cost(self, position: Position | None = None) -> Cost:
        rules, state = self._foreign_rules, position and position.rules_state
        play = self.learner.cost + self.rules.cost(state) + self.overhead
        by_replay = self.learner.branches_by_replay or (rules and rules.branches_by_replay)
        branch = position.rounds * play / 3 if position and by_replay else 0
        return Cost(play, branch, 0 if self.counts_mistakes else 60, look=branch)

    def hurts(self, position: Position, move: Move) -> bool:
        if not self.counts_mistakes:
            return bool(self.foresee(position, move).loss > position.loss)
        return type(move) is Round and bool(self.learner.peek(position.state, move.x) != move.y)

    def can_skip(self, before: Position, after: Position, reads: Collection[str]) -> bool:
        return (
            self.counts_mistakes
            and after.loss == before.loss
            and after.state == before.state
            and after.rounds > before.rounds
            and self.rules.rounds_only_restrict
            and all(
                q not in (*self.rules.quantities, "regret")
                and self.measure(before, q) == self.measure(after, q)
                for q in reads
            )
        )

    def observed(self, position: Position, reads: Collection[str]) -> tuple[Any, ...]:
        # The other quantities follow from the moves and the predictions.
        theirs = self._foreign_rules.quantities if self._foreign_rules else ()
        own = [q for q in reads if q in theirs or self.quantities[q].is_the_learners]
        measured = [self.measure(position, q) for q in own]
        game = self._foreign_rules and self._foreign_rules.fingerprint(position.rules_state)
        return position.prediction, measured, game, self.learner.fingerprint(position.state)

    def short_cuts(self) -> Sequence[ShortCuts]:
        return self.learner.short_cuts()

    def without_its_rules(self) -> "PredictionMatch":
        """The match with any round allowed, to show a learner the rounds that led to a crash."""
        return PredictionMatch(Anything(self.rules), self.learner, None)

    def record(
        self, run: Run, positions: Sequence[Position], reads: Collection[str]
    ) -> dict[str, Any]:
        skip, last, rounds = self.openings, positions[-1], []
        in_each, in_the_last = self._shown(reads)
        for move, (before, after) in zip(run.moves[skip:], pairwise(positions[skip:]), strict=True):
            marks = self.rules.marks(before.rules_state, move)
            rounds.append(described(move.x, after.prediction, move.y) | marks)
            # A real loss is shown in every round, and `measure` would find its limits, slowly.
            values = {} if self.counts_mistakes else {"loss": after.loss}
            shown = (*in_each, *(in_the_last if after is last else ()))
            if values := values | {q: self.measure(after, q) for q in shown if q not in values}:
                rounds[-1]["after"] = {
                    q: value.value if isinstance(value, Enclosure) else value
                    for q, value in values.items()
                }
        loop = None if run.repeat_from is None else run.repeat_from - skip
        witness: dict[str, Any] = {"rounds": rounds, "repeat_from": loop}
        if isinstance(self.rules, HasOpening) and run.moves:
            witness = {**self.rules.describe(run.moves[0], last.rules_state), **witness}
        if not self.counts_mistakes:
            witness["at_least"] = bool(last.loss >= MAX_LOSS)
        return witness

    def _shown(self, reads: Collection[str]) -> tuple[list[str], list[str]]:
        """The quantities to measure after each round, and those to measure only after the last."""
        best = ["best_loss"] if "best_loss" in self.rules.quantities else []
        if self.counts_mistakes:
            return [q for q in reads if q not in COUNTERS] + (best if "regret" in reads else []), []
        return [], [*best, *reads]  # the comparator may be slow to find
