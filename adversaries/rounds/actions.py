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
from adversaries.rounds.scoring import (
    COUNTERS,
    ActionPosition,
    is_unwieldy,
    learners_own,
    require_other_names,
)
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

    @abstractmethod
    def checked(self, action: Vector) -> Vector:
        """The action as it is charged. Raises Crash if it is not allowed, as for a wrong length."""

    @abstractmethod
    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        """The action's loss, and the size of the terms in it, which limits the rounding error."""

    def feedback(self, action: Vector, y: Any) -> Any:
        return y

    def with_action(self, state: RulesState, action: Vector) -> RulesState:
        """The state with the learner's action noted, if the comparator's loss depends on it."""
        return state

    def best_action(self, state: RulesState) -> Any:
        """The comparator, for a report; None if it is not known."""
        return None

    def restore(self, rounds: Sequence[Any]) -> list[Move]:
        return [Round(None, frozen(played["y"])) for played in rounds]


def regret_quantities(rules: Rules, learner: Learner) -> dict[str, Quantity]:
    """The learner's and the game's quantities. If a name is in both, the game's is used."""

    def of_the_rules(quantity: Quantity) -> Quantity:
        read = quantity.read
        return replace(quantity, read=lambda position: read(position.rules_state))

    def summed(total: Callable[[ActionPosition], Any]) -> Quantity:
        return Quantity(
            lambda position: _enclosed(total(position), position),
            estimate=lambda position: as_float(total(position)),
            least=-math.inf,
        )

    own = {name: learners_own(learner, name) for name in learner.quantities}
    if isinstance(rules, OnlyFeedback):
        return own
    if "best_loss" not in rules.quantities:
        raise ValueError("the rules of a game of regret need the quantity `best_loss`")
    require_other_names(rules, ("rounds", "loss", "regret"))
    best_loss = rules.quantities["best_loss"].read
    return {
        **own,
        **{name: of_the_rules(quantity) for name, quantity in rules.quantities.items()},
        "rounds": COUNTERS["rounds"],
        "loss": summed(lambda position: position.loss),
        "best_loss": summed(lambda position: best_loss(position.rules_state)),
        "regret": summed(lambda position: position.loss - best_loss(position.rules_state)),
    }


def _enclosed(total: Any, position: ActionPosition) -> Enclosure:
    """Limits that allow for rounding, and for actions that are just outside their set."""
    if not isinstance(total, float):
        return Enclosure.of(total)
    value = Fraction(total)
    slack = 2 * FLOAT_TOLERANCE * (Fraction(position.size) + abs(value))
    return Enclosure(value - slack, value, value + slack, rounded=True, computed=True)


class ActionMatch(RoundMatch[ActionPosition], ShowsActions[ActionPosition]):
    rules: ActionRules

    def __init__(self, rules: ActionRules, learner: Predictor[Any], rounds: int | None) -> None:
        super().__init__(rules, learner, rounds)
        self.quantities = regret_quantities(rules, learner)

    def start(self) -> ActionPosition:
        return ActionPosition(self.learner.start(), self.rules.start())

    def _after(
        self,
        position: ActionPosition,
        move: Move,
        predict: Callable[..., Any],
        update: Callable[..., Any],
    ) -> ActionPosition:
        rules, (state, rules_state, _, loss, size, played, past) = self.rules, position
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
        return ActionPosition(
            state, rules_state, action, loss + charge, size + its_size, played + 1, past
        )

    def cost(self, position: ActionPosition | None = None) -> Cost:
        play = self.learner.cost + self.rules.cost(position and position.rules_state)
        branch = position.rounds * play if position and self.learner.branches_by_replay else 0
        return Cost(play, branch, 8)

    def action(self, position: ActionPosition) -> Vector:
        action: Vector = self.learner.predict(position.state, None)
        return action

    def foresee(self, position: ActionPosition, move: Move) -> ActionPosition:
        # An action does not depend on the move, so the learner is asked only once.
        return self._after(position, move, self.learner.predict, lambda state, x, y: state)

    def hurts(self, position: ActionPosition, move: Move) -> bool:
        after = self.foresee(position, move)
        return self.estimate(after, "regret") > self.estimate(position, "regret")

    def record(
        self, run: Run, positions: Sequence[ActionPosition], reads: Collection[str]
    ) -> dict[str, Any]:
        rounds = [
            described(None, position.prediction, to_json(move.y))
            | self.rules.marks(before.rules_state, move)
            | {"after": {"loss": position.loss}}
            for move, (before, position) in zip(run.moves, pairwise(positions), strict=True)
        ]
        witness = {"rounds": rounds, "repeat_from": None, "words": list(self.rules.words)}
        if rounds:
            last = {q: Enclosure.of(self.measure(positions[-1], q)) for q in ("best_loss", *reads)}
            rounds[-1]["after"] |= {q: x.value for q, x in last.items()}
            witness["best_action"] = self.rules.best_action(positions[-1].rules_state)
        return witness


class OnlyFeedback(Anything, ActionRules):
    """Rules for replaying saved feedback: each move is what the learner is shown, at no loss."""

    def __init__(self, like: ActionRules, *, has_arms: bool) -> None:
        super().__init__(like)
        self.words, self.has_arms = (like.words[0], "feedback"), has_arms

    def checked(self, action: Vector) -> Vector:
        return action

    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        return 0, 0

    def restore(self, rounds: Sequence[Any]) -> list[Move]:
        shown = (frozen(played["y"]) for played in rounds)
        return [Round(None, Pull(*y) if self.has_arms and y else y) for y in shown]
