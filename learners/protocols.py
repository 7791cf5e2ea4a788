"""What a game may ask of a learner."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

from learners.concepts.base import ConceptClass
from learners.concepts.domains import Domain

State = TypeVar("State", bound=Hashable)


class LearnerFault(Exception):
    """The learner crashed, hung, was not deterministic or broke the protocol."""

    def __init__(
        self, message: str, traceback: str = "", rounds: Sequence[dict[str, Any]] = ()
    ) -> None:
        super().__init__(message)
        self.traceback, self.rounds = traceback, rounds


class Learner:
    domain: Domain | None = None
    """The instances it takes; None if it does not say."""
    cost: float = 1
    """Budget steps for one call, beyond what the size of an instance costs."""
    notes: tuple[str, ...] = ()
    """What a verdict about this learner assumes."""


class Predictor(Learner, ABC, Generic[State]):
    """An online learner, as pure steps over immutable state."""

    quantities: tuple[str, ...] = ()
    """Numbers read off the state, which claims may mention."""

    # Capabilities, which let searches take short cuts.
    exchangeable = False
    """Permuting the coordinates of state and instance together changes nothing."""
    version_space_of: ConceptClass | None = None
    """The state is the set of this class's concepts that fit the rounds so far."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def predict(self, state: State, x: Any) -> int: ...

    @abstractmethod
    def update(self, state: State, x: Any, y: int) -> State: ...

    def measure(self, state: State, quantity: str) -> int | Fraction | float:
        value: int | Fraction | float = getattr(self, quantity)(state)
        return value

    def coordinates(self, state: State) -> tuple[Sequence[Hashable], Hashable]:
        """If exchangeable: the whole state, as a part for each coordinate and a shared part."""
        raise NotImplementedError

    def understudies(self) -> Sequence[Predictor[Any]]:
        """Further copies for the referee, which must all repeat a run exactly."""
        return ()


class Visitor(Learner, ABC):
    """Someone else's learner. None of its code runs until a game asks for it in some role."""

    quantities: tuple[str, ...]

    @abstractmethod
    def check_online(self) -> None:
        """Raise ValueError if it plainly is no online learner."""

    @abstractmethod
    def online(self, runs: Sequence[Sequence[tuple[Any, int]]]) -> Predictor[Any]:
        """The online learner, once it has shown on these legal runs that it can be searched."""
