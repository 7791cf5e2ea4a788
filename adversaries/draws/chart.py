"""The steps of a user's learner that a calculation took, to be compared with fresh learners."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from adversaries.core.budget import Budget
from learners.protocols import Branching, Past, Predictor
from learners.safety.faults import Hang, LearnerFault, Misled, oldest_first

WHOLE_RUNS = 300
"""How many random runs are compared, beside those that cover the steps."""


class RecordedSteps(Predictor[int]):
    """A learner whose states are numbered, and which plays each step only once."""

    output = "action"

    def __init__(self, learner: Predictor[Any]) -> None:
        self.learner, self.cost = learner, learner.cost
        self.states = [learner.start()]
        self.numbers = {self.states[0]: 0}
        self.ways: list[Past | None] = [None]
        """The first history that reached each state."""
        self.actions: dict[int, Any] = {}
        self.steps: dict[int, dict[Any, int]] = defaultdict(dict)

    def start(self) -> int:
        return 0

    def predict(self, at: int, x: None) -> Any:
        if at not in self.actions:
            self.actions[at] = self.learner.predict(self.states[at], None)
        return self.actions[at]

    def update(self, at: int, x: None, y: Any) -> int:
        if y not in self.steps[at]:
            state = self.learner.update(self.states[at], None, y)
            self.steps[at][y] = self.numbers.setdefault(state, len(self.states))
            if self.steps[at][y] == len(self.states):
                self.states.append(state)
                self.ways.append(Past(self.ways[at], None, None, y))
        return self.steps[at][y]

    def is_confirmed(self, rounds: int, budget: Budget) -> bool:
        """Play every step in a whole run of a fresh learner. False if the budget is too small.

        Raises Misled if a fresh learner acts otherwise than the chart says.
        """
        rng, fresh = Random(0), self.learner.branched(Branching.PLAIN)
        unplayed = {(at, y): None for at, steps in self.steps.items() for y in steps}
        for history in self._histories(unplayed):
            if not budget.left:
                return not unplayed
            at, state = 0, fresh.start()
            for played in range(rounds):
                if at not in self.actions:
                    break
                if (action := fresh.predict(state, None)) != self.actions[at]:
                    raise Misled(f"a fresh learner gave {action}, and not {self.actions[at]}")
                if not (known := list(self.steps[at])):
                    break
                new = [y for y in known if (at, y) in unplayed]
                y = history[played] if played < len(history) else rng.choice(new or known)
                unplayed.pop((at, y), None)
                at, state = self.steps[at][y], _updated(fresh, state, y)
                budget.charge(fresh.cost)
        return not unplayed

    def _histories(self, unplayed: dict[tuple[int, Any], None]) -> Iterator[list[Any]]:
        for at, y in list(unplayed):
            if (at, y) in unplayed:
                yield [*(past.y for past in oldest_first(self.ways[at])), y]
        yield from [[]] * WHOLE_RUNS


def _updated(fresh: Predictor[Any], state: Any, y: Any) -> Any:
    """A run that is pieced together from steps may be one that the game does not allow."""
    try:
        return fresh.update_in_passing(state, None, y)
    except Hang:
        raise
    except LearnerFault as problem:
        raise Misled(str(problem)) from None
