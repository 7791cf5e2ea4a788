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
from adversaries.rounds.scoring import ActionPosition, is_unwieldy
from learners.actors import OneArm, Pull
from learners.concepts.domains import Vector
from learners.protocols import Branching, Predictor

MAX_NODES = 200_000
HOPELESS = 10
"""A tree is given up early if its present width would take it to so many times `max_nodes`."""


class TooManyDraws(Exception):
    """The tree is too large to calculate."""


@dataclass(eq=False, slots=True)
class TreeLayer:
    """One layer of the tree: each state that the learner may be in, with its chance."""

    chances: dict[Any, Any]
    rounds: int = 0
    nodes: int = 1
    """The number of states in this layer and all before it."""
    actions: list[Vector] | None = None
    latest: tuple[Any, TreeLayer] | None = None
    """The move last played from this layer, and the next layer. Searches often play it again."""


class DrawTree(Predictor[TreeLayer]):
    """A learner whose state is a `TreeLayer`, and whose action is the layer's mean chances."""

    output, cost = "action", 0.3

    def __init__(
        self, learner: Predictor[Any], rules: ArmRules, rounds: int, max_nodes: float = MAX_NODES
    ) -> None:
        self.learner, self.rules, self.rounds, self.max_nodes = learner, rules, rounds, max_nodes
        self.branches_by_replay, self.is_foreign = learner.branches_by_replay, learner.is_foreign
        self.usual_width: float = 1
        """About how many states a layer has, for the searches' budgets."""
        self.named_an_arm = False
        """True once an action was a single arm, which the learner may have drawn for itself."""
        self._root = TreeLayer({learner.start(): 1})

    def start(self) -> TreeLayer:
        return self._root

    def _actions(self, layer: TreeLayer) -> list[Vector]:
        if layer.actions is None:
            layer.actions = [self.learner.predict(state, None) for state in layer.chances]
            self.named_an_arm |= OneArm in map(type, layer.actions)
        return layer.actions

    def predict(self, layer: TreeLayer, x: None) -> Vector:
        if len(actions := self._actions(layer)) == 1:
            return actions[0]
        weights = list(layer.chances.values())
        return tuple([sum(map(mul, weights, arm)) for arm in zip(*actions, strict=True)])

    def update(self, layer: TreeLayer, x: None, y: Any) -> TreeLayer:
        if not (layer.latest and layer.latest[0] == y):
            layer.latest = y, self._after(layer, y, self.learner.update)
        return layer.latest[1]

    def update_in_passing(self, layer: TreeLayer, x: None, y: Any) -> TreeLayer:
        if self.usual_width > 1:  # equal states must merge, which only a full update allows
            return self.update(layer, x, y)
        return self._after(layer, y, self.learner.update_in_passing)

    def _after(self, layer: TreeLayer, y: Any, update: Callable[..., Any]) -> TreeLayer:
        if (rounds := layer.rounds + 1) == self.rounds and len(layer.chances) > 1000:
            return TreeLayer({}, rounds, layer.nodes)  # the last layer never acts
        after: dict[Any, Any] = defaultdict(int)
        for (state, weight), action in zip(
            layer.chances.items(), self._actions(layer), strict=True
        ):
            weight = float(weight) if is_unwieldy(weight) else weight
            for arm, chance in enumerate(action):
                for feedback_chance, feedback in self.rules.outcomes(arm, y) if chance else ():
                    if reached := weight * chance * feedback_chance:
                        after[update(state, None, Pull(arm, feedback))] += reached
            nodes, to_come = layer.nodes + len(after), len(after) * (self.rounds - rounds)
            if nodes > self.max_nodes or to_come > HOPELESS * self.max_nodes:
                raise TooManyDraws
        return TreeLayer(after, rounds, layer.nodes + len(after))


class TreeMatch(ActionMatch):
    """A match against a `DrawTree`, in which a round costs more the wider its layer is."""

    learner: DrawTree

    def __init__(self, tree: DrawTree) -> None:
        super().__init__(tree.rules, tree, tree.rounds)

    def branched(self, how: Branching) -> Self:
        return self  # `ObliviousMatch` compares the tree with fresh learners

    def cost(self, position: ActionPosition | None = None) -> Cost:
        tree, cost = self.learner, super().cost(position)
        width = max(tree.usual_width, len(position.state.chances) if position else 1)
        return cost._replace(play=cost.play + (2 * width - 1) * (tree.learner.cost + 0.3))
