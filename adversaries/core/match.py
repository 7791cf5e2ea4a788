"""The protocols that every game implements, and all that the referee knows of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

from adversaries.core.moves import Move, Moves, Run
from adversaries.core.quantities import Quantity, Value, as_float
from learners.protocols import Branching, Examples, Learner

P = TypeVar("P")


class Game(ABC):
    """What a claim names in `against`."""

    roles: tuple[type[Learner], ...]
    """The kinds of learner that can play it."""
    is_real = False
    """True if predictions and outcomes are real numbers, and not labels."""
    is_foreign = False
    """True if the game is a user's code."""
    has_arms = False
    """True for a bandit game, in which a user's learner gets a new `seed` for each play."""
    own_names: Collection[str] = ()
    """The quantities whose names a user chose, so that a theorem's symbols do not mean them."""
    variant = ""
    """A word such as "noisy", if its arguments make it harder than the game that theorems mean."""

    @abstractmethod
    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        """The numbers that a claim may mention. Raises ValueError if the learner does not fit."""

    @abstractmethod
    def seat(self, learner: Any) -> Match[Any]:
        """The match against a learner that has one of the `roles`."""

    def trial_runs(self) -> Sequence[Examples]:
        """A few legal runs, on which a user's learner is tried before it is seated."""
        return ()

    def facts(self, learner: Any) -> Mapping[str, bool]:
        """Facts about the learner for a theorem's premises. Unknown ones are left out."""
        return {}


class Match(ABC, Generic[P]):
    """A game with a learner in it. Positions, of type P, are immutable."""

    learner: Learner
    quantities: Mapping[str, Quantity]
    horizon: int | None = None
    """The most moves in a run."""
    openings = 0
    """How many moves come before the first round, such as naming a target."""
    repeats_exactly = True
    """True if the same moves always give the same run, which the referee then checks."""
    allows_draws = False
    """True if the learner may draw for itself, and a sampled run may verify a lower bound."""

    @abstractmethod
    def start(self) -> P: ...

    @abstractmethod
    def play(self, position: P, move: Move) -> P:
        """The position after the move. Raises IllegalMove."""

    @abstractmethod
    def record(self, run: Run, positions: Sequence[P], reads: Collection[str]) -> dict[str, Any]:
        """The run as a report holds it, with the quantities in `reads`."""

    @abstractmethod
    def restore(self, witness: Mapping[str, Any]) -> Run:
        """The run that `record` was given."""

    def is_unlisted(self, position: P, move: Move) -> bool:
        """Whether the game's own list of moves lacks this one. It is a second check on `play`."""
        return False

    def measure(self, position: P, quantity: str) -> Value:
        return self.quantities[quantity].read(position)

    def estimate(self, position: P, quantity: str, *, carefully: bool = False) -> float:
        """The quantity as a float, by its quick estimate unless `carefully`."""
        if not carefully and (quickly := self.quantities[quantity].estimate):
            return quickly(position)
        return as_float(self.measure(position, quantity))

    @property
    def is_foreign(self) -> bool:
        """Whether the learner or the game is a user's code."""
        return self.learner.is_foreign

    def branched(self, how: Branching) -> Self:
        """The same match, in which users' code is returned to earlier positions in this way."""
        return self


class Cost(NamedTuple):
    """Budget steps for the things that a search does in one position."""

    play: float
    branch: float = 0
    """The extra steps to try another move from the position, if that replays the run."""
    measure: float = 0
    """The steps to measure the position exactly, if that is slow."""
    look: float = 0
    """The extra steps to judge moves from the position without playing, if that replays the run."""

    @property
    def try_move(self) -> float:
        """The steps to return to the position and play one move from it."""
        return self.play + self.branch


class SequentialMatch(Match[P]):
    """A match of many moves. A run ends at the horizon, or where there is no legal move."""

    @abstractmethod
    def moves(self, position: P) -> Moves: ...

    @abstractmethod
    def key(self, position: P, reads: Collection[str]) -> Hashable:
        """A value that is equal only for positions with the same futures and the same `reads`.

        The number of moves played is no part of it.
        """

    @abstractmethod
    def cost(self, position: P | None = None) -> Cost:
        """The cost of work in this position, or by default in the first one."""


class OneMoveMatch(Match[Any]):
    """A match whose one move holds all the adversary's choices, and leads to the outcome."""

    horizon = 1

    def __init__(self, game: Any, learner: Learner) -> None:
        self.game, self.learner, self.quantities = game, learner, game.quantities(learner)

    def start(self) -> Any:
        return None

    def branched(self, how: Branching) -> Self:
        return type(self)(self.game, self.learner.branched(how)) if self.is_foreign else self
