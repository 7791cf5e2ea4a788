"""Recording the steps of a user's learner, so that fresh learners can confirm a calculation."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from adversaries.core.budget import Budget
from learners.protocols import Branching, Past, Predictor
from learners.safety.faults import Hang, LearnerFault, Misled, oldest_first

WHOLE_RUNS = 300
"""How many random runs are compared, in addition to those that cover the recorded steps."""


class RecordedSteps(Predictor[int]):
    """A wrapper that numbers a learner's states, and records each action and each update."""

    output = "action"

    def __init__(self, learner: Predictor[Any]) -> None:
        self.learner, self.cost = learner, learner.cost
        self.states = [learner.start()]
        self.numbers = {self.states[0]: 0}
        self.histories: list[Past | None] = [None]
        """For each state, the first history that reached it."""
        self.actions: dict[int, Any] = {}
        self.steps: dict[int, dict[Any, int]] = defaultdict(dict)

    def start(self) -> int:
        return 0

    def predict(self, number: int, x: None) -> Any:
        if number not in self.actions:
            self.actions[number] = self.learner.predict(self.states[number], None)
        return self.actions[number]

    def update(self, number: int, x: None, y: Any) -> int:
        if y not in self.steps[number]:
            state = self.learner.update(self.states[number], None, y)
            self.steps[number][y] = self.numbers.setdefault(state, len(self.states))
            if self.steps[number][y] == len(self.states):
                self.states.append(state)
                self.histories.append(Past(self.histories[number], None, None, y))
        return self.steps[number][y]

    def is_confirmed(self, rounds: int, budget: Budget) -> bool:
        """Whether a fresh learner repeated every recorded step before the budget ran out.

        Each step is played within a whole run. Raises Misled if an action differs from the record.
        """
        rng, fresh = Random(0), self.learner.branched(Branching.PLAIN)
        unplayed = {(number, y): None for number, steps in self.steps.items() for y in steps}
        for history in self._beginnings(unplayed):
            if not budget.left:
                return not unplayed
            number, state = 0, fresh.start()
            for played in range(rounds):
                if number not in self.actions:
                    break
                if (action := fresh.predict(state, None)) != self.actions[number]:
                    raise Misled(f"a fresh learner gave {action}, and not {self.actions[number]}")
                if not (known := list(self.steps[number])):
                    break
                new = [y for y in known if (number, y) in unplayed]
                y = history[played] if played < len(history) else rng.choice(new or known)
                unplayed.pop((number, y), None)
                number, state = self.steps[number][y], _updated(fresh, state, y)
                budget.charge(fresh.cost)
        return not unplayed

    def _beginnings(self, unplayed: dict[tuple[int, Any], None]) -> Iterator[list[Any]]:
        """The feedback that starts each run: a way to each unplayed step, and then empty lists."""
        for number, y in list(unplayed):
            if (number, y) in unplayed:
                yield [*(past.y for past in oldest_first(self.histories[number])), y]
        yield from [[]] * WHOLE_RUNS


def _updated(fresh: Predictor[Any], state: Any, y: Any) -> Any:
    """The next state. A fault becomes Misled, since a run joined from steps may be illegal."""
    try:
        return fresh.update_in_passing(state, None, y)
    except Hang:
        raise
    except LearnerFault as problem:
        raise Misled(str(problem)) from None
