"""What searches and the referee know of a game: nothing but this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from adversaries.core.moves import Move, Moves, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from learners.protocols import Branching, Learner

if TYPE_CHECKING:
    from adversaries.rounds.ballots import Ballot

P = TypeVar("P")


class Match(ABC, Generic[P]):
    """A game with a learner seated. Positions are immutable."""

    quantities: Mapping[str, Quantity]
    horizon: int | None = None
    """The most moves in a run. The clock is not part of a position's key."""
    openings = 0
    """How many of those come before the first round."""
    cost: float = 1
    """Budget steps for one `play`."""
    learner: Learner
    repeats_exactly = True
    """One learner plays a run, and must play it alike every time."""

    @abstractmethod
    def start(self) -> P: ...

    @abstractmethod
    def play(self, position: P, move: Move) -> P:
        """Raises IllegalMove."""

    @abstractmethod
    def measure(self, position: P, quantity: str) -> Value: ...

    def estimate(self, position: P, quantity: str) -> float:
        """`measure`, for steering a search: it may be quicker, at the risk of being wrong."""
        return float(Enclosure.of(self.measure(position, quantity)).value)

    @abstractmethod
    def record(self, run: Run, positions: Sequence[P], reads: Collection[str]) -> dict[str, Any]:
        """The run as a report holds it."""

    @abstractmethod
    def restore(self, witness: Mapping[str, Any]) -> Run: ...

    @property
    def is_foreign(self) -> bool:
        """Whether the learner or the game is a user's code."""
        return self.learner.is_foreign

    def facts(self) -> Mapping[str, bool]:
        """What a theorem may need to know, and only the seated learner shows."""
        return {}

    def branched(self, how: Branching) -> Self:
        """The same match, with users' code in it branched in this way."""
        return self


class Duel(Match[P]):
    """A match of many moves, each of which may cost the learner something."""

    reduction = ""
    """What this view of the match merges or leaves out, for the report."""
    is_graded = False
    """A move costs the learner any amount, and not just a mistake or nothing."""
    cost_to_measure: float = 0
    """Budget steps for an exact score, where that is slow."""

    @abstractmethod
    def moves(self, position: P) -> Moves: ...

    @abstractmethod
    def key(self, position: P, reads: Collection[str]) -> Hashable:
        """Equal only for positions with the same futures and the same quantities read."""

    @abstractmethod
    def hurts(self, position: P, move: Move) -> bool:
        """Whether the move would cost the learner. Cheaper than playing it."""

    @abstractmethod
    def teaches(self, before: P, after: P) -> bool:
        """Whether a move changed the learner."""

    def foresee(self, position: P, move: Move) -> P:
        """`play`, to be measured but not played on from: the learner need not have been updated."""
        return self.play(position, move)

    def is_over(self, position: P) -> bool:
        """Whether a search should play no further."""
        return False

    def simpler(self, move: Move) -> Iterable[Move]:
        """Moves much like this one that are easier to read, legal or not."""
        return ()

    def is_idle(self, before: P, after: P, reads: Collection[str]) -> bool:
        """Whether a move cost nothing, taught nothing and merely tied the adversary's hands."""
        return False

    def cost_at(self, position: P) -> float:
        """`cost`, allowing for an opening that makes every later move slower."""
        return self.cost

    def cost_to_branch(self, position: P) -> float:
        """Steps to get a second copy of the position, where that takes playing it again."""
        return 0

    def room(self, position: P, move: Move) -> float:
        """How much freedom the move would leave the adversary; more is better."""
        return 0

    def exact_views(self, reads: Collection[str]) -> Sequence[Duel[P]]:
        """Matches in which the quantities read reach the same values, on smaller graphs."""
        return [self]

    def factors(self) -> Factors | None:
        """The match taken apart, if its opening only limits the moves that may follow."""
        return None

    def ballots(self, quantity: str) -> Iterable[Ballot] | None:
        """The match after each distinct opening, if it is a weighted vote with this count."""
        return None

    def roaming_views(self) -> Sequence[Duel[P]]:
        """Matches whose runs are runs of this one, for randomised searches to take turns on."""
        return [self]

    def identity(self, position: P) -> Hashable:
        """The key without any merging of symmetric positions."""
        return self.key(position, ())

    def to_plain(self, run: Run) -> Run:
        """A run of this view as a run of the match that it is a view of."""
        return run


class Factors(NamedTuple):
    free: Duel[Any]
    """The match without an opening, and with every move always legal."""
    openings: int
    moves: Sequence[tuple[int, Move]]
    """Each move, after its index among the legal moves wherever it is one."""
    allowing: Sequence[int]
    """For each move, the openings that allow it, as a bit set."""


class Game(ABC):
    """The adversary's rules."""

    is_foreign = False
    """They are a user's code."""

    @abstractmethod
    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        """What a claim may mention. Raises ValueError if the learner does not fit the game."""

    @abstractmethod
    def seat(self, learner: Learner) -> Match[Any]: ...


class OneMoveMatch(Match[Any]):
    """One move holds all the adversary's choices. The position is None, and then its outcome."""

    horizon = 1

    def start(self) -> None:
        return None
