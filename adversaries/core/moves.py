"""The adversary's moves: a run of them, and those that are legal in one position."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Move: TypeAlias = Any


class Round(NamedTuple):
    """The usual move: an instance, and the outcome that follows the prediction."""

    x: Any
    y: Any


class IllegalMove(ValueError):
    """The rules do not allow this move here."""


@dataclass(frozen=True)
class Run:
    moves: tuple[Move, ...] = ()
    repeat_from: int | None = None
    """If set, the moves from this one on lead back to where they began, and repeat for ever."""

    def unrolled(self, passes: int) -> Run:
        return Run(self.moves + self.moves[self.repeat_from :] * (passes - 1))


class Moves(ABC):
    """The legal moves in one position. The classes after it are optional aids to the searches."""

    count: float
    """About how many moves there are. If infinite, `all` gives only a few of them."""

    @abstractmethod
    def all(self) -> Iterable[Move]:
        """Every move, in an order that depends only on the position's key."""

    @abstractmethod
    def draw(self, rng: Random) -> Move | None:
        """A random move; None if there is none."""

    def leave_out(self, move: Move) -> bool:
        """True if the move is not among these. False if it is, or if that is slow to tell."""
        return False


class HasCorners(Moves):
    @abstractmethod
    def corners(self, rng: Random) -> Sequence[Move]:
        """The few most extreme moves."""


class EndlessMoves(HasCorners):
    """Infinitely many moves. An exhaustive search is given only their corners."""

    count = math.inf

    def all(self) -> Iterable[Move]:
        return self.corners(Random(0))


class Neighbours(Moves):
    """Moves that can vary an earlier move. Each method gives None if it finds no move."""

    @abstractmethod
    def like(self, move: Move) -> Move | None:
        """The move again, or the closest to it that is legal now."""

    @abstractmethod
    def near(self, move: Move, rng: Random) -> Move | None:
        """A legal move that differs a little."""

    @abstractmethod
    def opposite(self, move: Move) -> Move | None:
        """The move with the other label, whether or not that is legal now."""

    @abstractmethod
    def extreme(self, rng: Random) -> Move | None:
        """A random move at the edge of what is allowed."""


class Path(ABC):
    """Legal moves that lead, one small change at a time, from move 0 to move `length`."""

    length: int

    @abstractmethod
    def __getitem__(self, changes: int) -> Move: ...

    def skipping(self, changes: int, skipped: int) -> Path | None:
        """The rest of the path from move `changes`, with the next `skipped` changes left out."""
        return None


class Bisectable(Moves):
    """Moves joined by paths, which a search bisects to find the learner's decision boundary."""

    @abstractmethod
    def poles(self, label: int, rng: Random) -> tuple[Move, Move] | None:
        """Two moves with this label, as far apart as can be."""

    @abstractmethod
    def between(self, a: Move, b: Move, priority: Any) -> Path:
        """A path from a to b. If given, `priority` orders the coordinates that it changes."""


class HasCoordinates(Bisectable):
    @abstractmethod
    def footprint(self, move: Move) -> np.typing.NDArray[np.uint8] | None:
        """Flags for the coordinates that a round is likely to teach the learner about."""


class Priced(Moves):
    """Moves that may use up part of an allowance. Their `poles` use none of it."""

    @abstractmethod
    def price(self, move: Move) -> float:
        """About how much of the allowance the move uses."""

    @abstractmethod
    def descent(self, label: int, rng: Random) -> Path | None:
        """A path of moves with this label, whose price rises from the least to the most allowed."""

    @abstractmethod
    def detour(self, move: Move, rng: Random) -> Path | None:
        """A descent in a direction other than this move's, which ends at about its price."""


class Continuous(Moves):
    """Moves as vectors, for numerical optimisation."""

    @abstractmethod
    def numbers(self, move: Move) -> Sequence[float] | None:
        """The move as numbers of about the size of 1; None if it is of another kind."""

    @abstractmethod
    def nearest(self, numbers: Sequence[float]) -> Move:
        """The legal move closest to any such numbers."""


class Circular(Neighbours, Continuous):
    """Vectors that can be scaled towards a move that does nothing, or taken round a circle."""

    @abstractmethod
    def at_angle(self, angle: float) -> Move:
        """An extreme move. Half a turn further is its opposite."""

    @abstractmethod
    def scaled(self, move: Move, factor: float) -> Move: ...


class ListedMoves(Neighbours):
    def __init__(self, moves: Iterable[Any]) -> None:
        self.members = dict.fromkeys(moves)
        self.listed = list(self.members)
        self.count = len(self.listed)

    def all(self) -> Iterable[Any]:
        return self.listed

    def draw(self, rng: Random) -> Any:
        return rng.choice(self.listed) if self.listed else None

    def leave_out(self, move: Any) -> bool:
        return move not in self.members

    def like(self, move: Any) -> Any:
        return None if self.leave_out(move) else move

    def near(self, move: Any, rng: Random) -> Any:
        return self.like(move)

    def opposite(self, move: Any) -> Any:
        return None

    def extreme(self, rng: Random) -> Any:
        return self.draw(rng)


class Repeated(ListedMoves):
    """The only legal move, which repeats the run's first. It is `like` every move."""

    def like(self, move: Any) -> Any:
        return self.listed[0]
