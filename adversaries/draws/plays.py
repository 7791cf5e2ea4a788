"""Single plays of a bandit learner, and what many of them show about its expected loss."""

import math
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import numpy as np

from adversaries.draws.arms import ArmRules
from learners.actors import Pull
from learners.concepts.domains import Vector
from learners.protocols import Array, Predictor

BETS = np.geomspace(1 / 256, 1, 12) * 0.99
"""The shares of its wealth that each of the bettors in `_lower_limit` stakes."""


class OnePlay(Predictor[tuple[Any, Pull | None]]):
    """One random play of a bandit learner, as a learner that is shown whole moves.

    In each round it draws an arm from the learner's chances, and passes on only that arm's
    feedback. Its state is the learner's state and the latest pull.
    """

    output = "action"

    def __init__(self, learner: Predictor[Any], rules: ArmRules, seed: int) -> None:
        self.learner, self.rules, self.random = learner, rules, Random(f"{seed}").random

    def start(self) -> tuple[Any, None]:
        return self.learner.start(), None

    def predict(self, state: tuple[Any, Pull | None], x: None) -> Any:
        self._action = self.learner.predict(state[0], None)
        return self._action

    def update(self, state: tuple[Any, Pull | None], x: None, y: Any) -> tuple[Any, Pull]:
        # Every round takes two draws, so that one seed gives the same draws on any table.
        arm, luck = _drawn(self._action, self.random()), self.random()
        outcomes = self.rules.outcomes(arm, y)
        pull = Pull(arm, outcomes[len(outcomes) > 1 and luck >= outcomes[0][0]][1])
        return self.learner.update_in_passing(state[0], None, pull), pull

    def knowledge(self, state: tuple[Any, Pull | None]) -> dict[str, Any]:
        pulled = {"arm": state[1].arm} if state[1] else {}
        return pulled | self.learner.knowledge(state[0])

    def run(self, ys: Iterable[Any]) -> list[Vector]:
        """The learner's chances in each round."""
        state: tuple[Any, Pull | None] = self.start()
        actions = []
        for y in ys:
            actions.append(self.predict(state, None))
            state = self.update(state, None, y)
        return actions


def _drawn(chances: Sequence[Any], luck: float) -> int:
    for arm, chance in enumerate(chances):
        if (luck := luck - chance) < 0:
            return arm
    return max(range(len(chances)), key=chances.__getitem__)  # the sum was rounded down


def limits_of_the_mean(
    values: Array, least: float, most: float, false_alarm: float
) -> tuple[float, float]:
    """A confidence interval for the expectation of independent values in [least, most].

    It misses the expectation with a chance of at most `false_alarm`.
    """
    if (width := most - least) <= 0:
        return least, most
    shares = np.clip((values - least) / width, 0, 1)
    low, high = _lower_limit(shares, false_alarm / 2), 1 - _lower_limit(1 - shares, false_alarm / 2)
    return least + width * low, least + width * high


def _lower_limit(values: Array, false_alarm: float) -> float:
    """A lower confidence limit on the expectation of values in [0, 1], by betting.

    To test a mean m, a bettor stakes a fixed share of its wealth on each value, and gets back
    value/m times the stake. If the expectation is at most m, Markov's inequality says that the
    wealth grows by 1/false_alarm with a chance of at most false_alarm. Bisection finds the greatest
    m that is ruled out. The wealth is averaged over `BETS`, since the best share depends on the
    variance.
    """
    distinct, times = np.unique(values, return_counts=True)
    low, high = 0.0, float(values.mean())
    for _ in range(40):
        if not (mean := (low + high) / 2):
            break
        growth = np.log1p(np.outer(BETS, distinct / mean - 1)) @ times
        is_ruled_out = np.logaddexp.reduce(growth) >= math.log(len(BETS) / false_alarm)
        low, high = (mean, high) if is_ruled_out else (low, mean)
    return low
