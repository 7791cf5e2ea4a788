"""The tree of a bandit learner's draws, as one deterministic learner that is shown whole moves.

Against moves that are fixed in advance, the expected loss is that of the mean chances. So a bandit
game is a game of full information against this learner, and the usual searches apply.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from operator import mul
from typing import Any, Self

from adversaries.core.match import Cost
from adversaries.draws.arms import ArmRules
from adversaries.rounds.actions import ActionMatch
from adversaries.rounds.scoring import Turn, is_unwieldy
from learners.actors import OneArm, Pull
from learners.concepts.domains import Vector
from learners.protocols import Branching, Predictor

MAX_NODES = 200_000
HOPELESS = 10
"""A tree is given up early if, at its present width, it would pass its limit so many times."""


class TooManyDraws(Exception):
    """The tree is too large to calculate."""


@dataclass(eq=False, slots=True)
class Spread:
    """The states that the learner may be in after some rounds."""

    chances: dict[Any, Any]
    rounds: int = 0
    nodes: int = 1
    """The number of states in this layer and all before it."""
    actions: list[Vector] | None = None
    latest: tuple[Any, Spread] | None = None
    """The last move played from here and where it led, since searches replay their runs."""


class DrawTree(Predictor[Spread]):
    output, cost = "action", 0.3

    def __init__(
        self, learner: Predictor[Any], rules: ArmRules, rounds: int, most: float = MAX_NODES
    ) -> None:
        self.learner, self.rules, self.rounds, self.most = learner, rules, rounds, most
        self.branches_by_replay, self.is_foreign = learner.branches_by_replay, learner.is_foreign
        self.usual_width: float = 1
        """About how many states a layer has, for the searches' budgets."""
        self.met_an_arm = False
        """True once the learner has named an arm, so that it may be drawing for itself."""
        self._root = Spread({learner.start(): 1})

    def start(self) -> Spread:
        return self._root

    def _actions(self, layer: Spread) -> list[Vector]:
        if layer.actions is None:
            layer.actions = [self.learner.predict(state, None) for state in layer.chances]
            self.met_an_arm |= OneArm in map(type, layer.actions)
        return layer.actions

    def predict(self, layer: Spread, x: None) -> Vector:
        if len(actions := self._actions(layer)) == 1:
            return actions[0]
        weights = list(layer.chances.values())
        return tuple([sum(map(mul, weights, arm)) for arm in zip(*actions, strict=True)])

    def update(self, layer: Spread, x: None, y: Any) -> Spread:
        if not (layer.latest and layer.latest[0] == y):
            layer.latest = y, self._after(layer, y, self.learner.update)
        return layer.latest[1]

    def update_in_passing(self, layer: Spread, x: None, y: Any) -> Spread:
        if self.usual_width > 1:  # then equal states must be recognised
            return self.update(layer, x, y)
        return self._after(layer, y, self.learner.update_in_passing)

    def _after(self, layer: Spread, y: Any, update: Callable[..., Any]) -> Spread:
        if (rounds := layer.rounds + 1) == self.rounds and len(layer.chances) > 1000:
            return Spread({}, rounds, layer.nodes)  # the widest layer adds nothing to the loss
        after: dict[Any, Any] = defaultdict(int)
        for (state, weight), action in zip(
            layer.chances.items(), self._actions(layer), strict=True
        ):
            weight = float(weight) if is_unwieldy(weight) else weight
            for arm, chance in enumerate(action):
                for its_chance, feedback in self.rules.outcomes(arm, y) if chance else ():
                    if reached := weight * chance * its_chance:
                        after[update(state, None, Pull(arm, feedback))] += reached
            nodes = layer.nodes + len(after)
            if nodes > self.most or len(after) * (self.rounds - rounds) > HOPELESS * self.most:
                raise TooManyDraws
        return Spread(after, rounds, layer.nodes + len(after))


class TreeMatch(ActionMatch):
    learner: DrawTree

    def __init__(self, tree: DrawTree) -> None:
        super().__init__(tree.rules, tree, tree.rounds)

    def branched(self, how: Branching) -> Self:
        return self  # whoever made the tree compares it with fresh learners

    def cost(self, turn: Turn | None = None) -> Cost:
        tree, cost = self.learner, super().cost(turn)
        width = max(tree.usual_width, len(turn.state.chances) if turn else 1)
        return cost._replace(play=cost.play + (2 * width - 1) * (tree.learner.cost + 0.3))
