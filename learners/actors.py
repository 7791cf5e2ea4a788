"""The role `Actor`: a learner in a game of regret, which acts and is then shown feedback.

Matches play it as a `Predictor` whose instance is None, whose prediction is its action, and whose
outcome is its feedback. A bandit learner's action is the arms' chances, and its feedback a `Pull`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

from learners.concepts.convex_sets import ConvexSet
from learners.concepts.domains import Vector
from learners.protocols import Examples, Learner, Predictor, State


class ActorSetup(NamedTuple):
    """What a game tells an actor's adapter."""

    arms: int | None
    """The number of arms, if it is a game for bandit learners."""
    checked: Callable[[Vector], Vector]
    """Gives an action as the game takes it. Raises Crash if it is not allowed."""
    trial: Callable[[Predictor[Any], int], Examples]
    """Plays a short random game from a seed, and gives the rounds that the learner was shown."""


class Pull(NamedTuple):
    arm: int
    feedback: Any


class OneArm(tuple[int, ...]):
    """The chances of a user's learner that named an arm, which it may have drawn."""


@dataclass(frozen=True)
class Sealed:
    """A value from a user's game that could be altered. `unsealed` gives a copy of it."""

    content: Any = field(compare=False)
    snapshot: bytes

    def as_data(self) -> Any:
        return self.content.tolist() if hasattr(self.content, "tolist") else self.content

    def __repr__(self) -> str:
        return repr(self.content)


def unsealed(value: Any) -> Any:
    if type(value) is tuple:
        return tuple([x if type(x) is float else unsealed(x) for x in value])
    return deepcopy(value.content) if type(value) is Sealed else value


class Actor(Learner, ABC):
    is_bandit: bool | None = None
    """Whether it pulls arms; None if the game decides."""
    n: int | None = None
    """The length of its action, if it says."""

    @abstractmethod
    def stepwise(self, setup: ActorSetup) -> Predictor[Any] | None:
        """The learner as steps that a search can take back; None if it draws for itself."""

    @abstractmethod
    def for_one_play(self, setup: ActorSetup, seed: int) -> Predictor[Any]:
        """The learner for one run, untried. A bandit learner takes its own draws from the seed."""


class PureActor(Actor, Generic[State]):
    """An actor as pure steps over immutable state."""

    is_bandit = False
    n: int

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def act(self, state: State) -> Vector: ...

    @abstractmethod
    def update(self, state: State, feedback: Any) -> State: ...

    def stepwise(self, setup: ActorSetup) -> Predictor[State]:
        return Steps(self, setup)

    def for_one_play(self, setup: ActorSetup, seed: int) -> Predictor[State]:
        return Steps(self, setup)


class Combination(NamedTuple):
    """The coefficients of the points x_1..x_t, and those of the gradients g_1..g_t."""

    of_points: Vector
    of_gradients: Vector


class ProjectsCombinations(PureActor[State]):
    """An actor that starts at 0, and then projects a fixed linear combination of its past on K."""

    K: ConvexSet

    @abstractmethod
    def combination(self, t: int) -> Combination:
        """What it projects after round t, if K is centred at 0."""


class Steps(Predictor[State]):
    """A `PureActor` as a `Predictor`."""

    output = "action"

    def __init__(self, actor: PureActor[State], setup: ActorSetup) -> None:
        self.actor, self.cost, self.quantities = actor, actor.cost, actor.quantities
        self.checked = setup.checked

    def start(self) -> State:
        return self.actor.start()

    def predict(self, state: State, x: None) -> Vector:
        return self.checked(self.actor.act(state))

    def update(self, state: State, x: None, y: Any) -> State:
        return self.actor.update(state, y)

    def measure(self, state: State, quantity: str) -> float:
        value: float = getattr(self.actor, quantity)(state)
        return value
