"""A match of actions: the learner acts, and the adversary's move decides its loss and feedback.

A move is a `Round` without an instance.
"""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from adversaries.core.capabilities import ShowsActions
from adversaries.core.match import Cost
from adversaries.core.moves import IllegalMove, Move, Round, Run
from adversaries.core.quantities import FLOAT_TOLERANCE, Enclosure, Quantity, as_float
from adversaries.rounds.match import RoundMatch
from adversaries.rounds.rules import Anything, Rules, RulesState
from adversaries.rounds.scoring import COUNTERS, Turn, is_unwieldy, learners_own
from learners.actors import Pull
from learners.concepts.domains import Vector, to_json
from learners.concepts.instances import frozen
from learners.protocols import Learner, Past, Predictor
from learners.safety.faults import LearnerFault, described


class ActionRules(Rules):
    """Rules of a game of regret. Their `quantities` must hold `best_loss`."""

    is_real = True
    words = "action", "move"
    """What reports call the learner's action and the adversary's move."""

    def checked(self, action: Vector) -> Vector:
        """The action as it is charged. Raises Crash if it is not allowed."""
        return action

    @abstractmethod
    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        """The action's loss, and the size of the numbers that went into it."""

    def feedback(self, action: Vector, y: Any) -> Any:
        return y

    def with_action(self, state: RulesState, action: Vector) -> RulesState:
        """The state after a move, once the comparator's loss has taken the action into account."""
        return state

    def best_action(self, state: RulesState) -> Any:
        """The comparator, for a report; None if it is not known."""
        return None

    def restore(self, rounds: Sequence[Any]) -> list[Move]:
        return [Round(None, tuple(played["y"])) for played in rounds]


def regret_quantities(rules: Rules, learner: Learner) -> dict[str, Quantity]:
    """The learner's and the game's quantities. If a name is in both, the game's is used."""

    def of_the_rules(quantity: Quantity) -> Quantity:
        read = quantity.read
        return replace(quantity, read=lambda turn: read(turn.rules_state))

    def summed(total: Callable[[Turn], Any]) -> Quantity:
        return Quantity(
            lambda turn: _enclosed(total(turn), turn),
            estimate=lambda turn: as_float(total(turn)),
            least=-math.inf,
        )

    own = {name: learners_own(learner, name) for name in learner.quantities}
    if isinstance(rules, OnlyFeedback):
        return own
    best_loss = rules.quantities["best_loss"].read
    return {
        **own,
        **{name: of_the_rules(quantity) for name, quantity in rules.quantities.items()},
        "rounds": COUNTERS["rounds"],
        "loss": summed(lambda turn: turn.loss),
        "best_loss": summed(lambda turn: best_loss(turn.rules_state)),
        "regret": summed(lambda turn: turn.loss - best_loss(turn.rules_state)),
    }


def _enclosed(total: Any, turn: Turn) -> Enclosure:
    """Limits that allow for rounding, and for actions that are just outside their set."""
    if not isinstance(total, float):
        return Enclosure.of(total)
    value = Fraction(total)
    slack = 2 * FLOAT_TOLERANCE * (Fraction(turn.size) + abs(value))
    return Enclosure(value - slack, value, value + slack, rounded=True, computed=True)


class ActionMatch(RoundMatch[Turn], ShowsActions[Turn]):
    rules: ActionRules

    def __init__(self, rules: ActionRules, learner: Predictor[Any], rounds: int | None) -> None:
        super().__init__(rules, learner, rounds)
        self.quantities = regret_quantities(rules, learner)

    def start(self) -> Turn:
        return Turn(self.learner.start(), self.rules.start())

    def _after(
        self, turn: Turn, move: Move, predict: Callable[..., Any], update: Callable[..., Any]
    ) -> Turn:
        rules, (state, rules_state, _, loss, size, played, past) = self.rules, turn
        if played == self.rounds:
            raise IllegalMove(f"the game ends after {played} rounds")
        try:
            rules_state = rules.after(rules_state, move)
            action = predict(state, None)
            (charge, its_size), shown = rules.charge(action, move.y), rules.feedback(action, move.y)
            state = update(state, None, shown)
        except LearnerFault as problem:
            raise problem.after(Past(past, None)) from None
        loss = float(loss) if type(loss) is Fraction and is_unwieldy(loss) else loss
        rules_state, past = rules.with_action(rules_state, action), Past(past, None, action, shown)
        return Turn(state, rules_state, action, loss + charge, size + its_size, played + 1, past)

    def cost(self, turn: Turn | None = None) -> Cost:
        play = self.learner.cost + self.rules.cost(turn and turn.rules_state)
        branch = turn.rounds * play if turn and self.learner.branches_by_replay else 0
        return Cost(play, branch, 8)

    def action(self, turn: Turn) -> Vector:
        action: Vector = self.learner.predict(turn.state, None)
        return action

    def foresee(self, turn: Turn, move: Move) -> Turn:
        # An action does not depend on the move, so the learner is asked only once.
        return self._after(turn, move, self.learner.predict, lambda state, x, y: state)

    def hurts(self, turn: Turn, move: Move) -> bool:
        return self.estimate(self.foresee(turn, move), "regret") > self.estimate(turn, "regret")

    def record(self, run: Run, turns: Sequence[Turn], reads: Collection[str]) -> dict[str, Any]:
        rounds = [
            described(None, turn.prediction, to_json(move.y))
            | self.rules.marks(before.rules_state, move)
            | {"after": {"loss": turn.loss}}
            for move, (before, turn) in zip(run.moves, pairwise(turns), strict=True)
        ]
        witness = {"rounds": rounds, "repeat_from": None, "words": list(self.rules.words)}
        if rounds:
            last = {q: Enclosure.of(self.measure(turns[-1], q)) for q in ("best_loss", *reads)}
            rounds[-1]["after"] |= {q: x.value for q, x in last.items()}
            witness["best_action"] = self.rules.best_action(turns[-1].rules_state)
        return witness


class OnlyFeedback(Anything, ActionRules):
    """Rules that charge nothing, and whose moves are what the learner is shown."""

    def __init__(self, like: ActionRules, *, has_arms: bool) -> None:
        super().__init__(like)
        self.words, self.has_arms = (like.words[0], "feedback"), has_arms

    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        return 0, 0

    def restore(self, rounds: Sequence[Any]) -> list[Move]:
        shown = (frozen(played["y"]) for played in rounds)
        return [Round(None, Pull(*y) if self.has_arms and y else y) for y in shown]
