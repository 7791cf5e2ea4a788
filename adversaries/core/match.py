"""The protocols that every game implements, and all that the referee knows of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

from adversaries.core.moves import Move, Moves, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from learners.protocols import Branching, Examples, Learner

P = TypeVar("P")


class Game(ABC):
    """What a claim names in `against`."""

    roles: tuple[type[Learner], ...]
    """The kinds of learner that can play it."""
    is_real = False
    """Predictions and outcomes are real numbers, and not labels."""
    is_foreign = False
    """It is a user's code."""

    @abstractmethod
    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        """What a claim may mention. Raises ValueError if the learner does not fit the game."""

    @abstractmethod
    def seat(self, learner: Any) -> Match[Any]:
        """The match against a learner that has one of the `roles`."""

    def trial_runs(self) -> Sequence[Examples]:
        """A few legal runs, on which a user's learner is tried before it is seated."""
        return ()

    def facts(self, learner: Any) -> Mapping[str, bool]:
        """What a theorem may need to know of a seated learner. What cannot be told is left out."""
        return {}


class Match(ABC, Generic[P]):
    """A game with a learner in it. Positions, of type P, are immutable."""

    learner: Learner
    quantities: Mapping[str, Quantity]
    horizon: int | None = None
    """The most moves in a run."""
    openings = 0
    """How many of those come before the first round."""
    repeats_exactly = True
    """The same moves always give the same run, so the referee may insist on that."""

    @abstractmethod
    def start(self) -> P: ...

    @abstractmethod
    def play(self, position: P, move: Move) -> P:
        """Raises IllegalMove."""

    @abstractmethod
    def record(self, run: Run, positions: Sequence[P], reads: Collection[str]) -> dict[str, Any]:
        """The run as a report holds it, with the quantities in `reads`."""

    @abstractmethod
    def restore(self, witness: Mapping[str, Any]) -> Run:
        """The run that `record` was given."""

    def measure(self, position: P, quantity: str) -> Value:
        return self.quantities[quantity].read(position)

    def estimate(self, position: P, quantity: str, *, carefully: bool = False) -> float:
        """The quantity as a float, by its quick estimate unless `carefully`."""
        if not carefully and (quickly := self.quantities[quantity].estimate):
            return quickly(position)
        return float(Enclosure.of(self.measure(position, quantity)).value)

    @property
    def is_foreign(self) -> bool:
        """Whether the learner or the game is a user's code."""
        return self.learner.is_foreign

    def branched(self, how: Branching) -> Self:
        """The same match, in which users' code returns to earlier positions in this way."""
        return self


class Cost(NamedTuple):
    """Budget steps for the things that a search does in one position."""

    play: float
    branch: float = 0
    """To play a second move from it, where that takes replaying the run."""
    measure: float = 0
    """To score it exactly, where that is slow."""


class SequentialMatch(Match[P]):
    """A match of many moves. A run ends at the horizon, or where there is no legal move."""

    @abstractmethod
    def moves(self, position: P) -> Moves: ...

    @abstractmethod
    def key(self, position: P, reads: Collection[str]) -> Hashable:
        """Equal only for positions with the same futures, and the same values of `reads`.

        The number of moves played is no part of it.
        """

    @abstractmethod
    def cost(self, position: P | None = None) -> Cost:
        """By default, at the start."""


class OneMoveMatch(Match[Any]):
    """One move holds all the adversary's choices. The position is None, and then its outcome."""

    horizon = 1

    def __init__(self, game: Any, learner: Learner) -> None:
        self.game, self.learner, self.quantities = game, learner, game.quantities(learner)

    def start(self) -> None:
        return None

    def branched(self, how: Branching) -> Self:
        return type(self)(self.game, self.learner.branched(how)) if self.is_foreign else self
