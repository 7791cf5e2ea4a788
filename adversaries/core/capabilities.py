"""Optional methods of a sequential match, which make searches quicker or stronger.

A match derives from a capability and implements all of it, or does without.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from adversaries.core.match import P, SequentialMatch
from adversaries.core.moves import Move, Run
from learners.protocols import ShortCuts


class Lookahead(SequentialMatch[P]):
    """A match that can judge a move without playing it in full, as randomised searches need."""

    counts_mistakes = False
    """True if each move adds 0 or 1 to the loss, and not any amount."""

    @abstractmethod
    def loss(self, position: P) -> float:
        """The learner's loss so far."""

    @abstractmethod
    def hurts(self, position: P, move: Move) -> bool:
        """Whether the move would add to the learner's loss."""

    @abstractmethod
    def foresee(self, position: P, move: Move) -> P:
        """The next position without the learner's update. It can be measured, but not played on."""

    @abstractmethod
    def pass_through(self, position: P, move: Move) -> P:
        """Like `play`, if the new position is only played on from. Returning to it may be slow."""

    @abstractmethod
    def teaches(self, before: P, after: P) -> bool:
        """Whether a move changed the learner."""

    @abstractmethod
    def room(self, position: P, move: Move) -> float:
        """How much freedom the move would leave the adversary; more is better for it."""


class ShowsActions(Lookahead[P]):
    """A match in which the learner acts before the adversary moves."""

    @abstractmethod
    def action(self, position: P) -> Sequence[float]:
        """What the learner will do in the next round."""


class Permutable(SequentialMatch[P]):
    """A match whose legal runs stay legal when the coordinates are permuted."""

    @abstractmethod
    def permuted(self, move: Move, order: Sequence[int]) -> Move:
        """The move in which coordinate i takes the role of coordinate order[i]."""

    @abstractmethod
    def parts(self, position: P) -> Sequence[Hashable]:
        """For each coordinate, its part in the rules' state; empty if they are not symmetric."""


class Simplifiable(SequentialMatch[P]):
    """A match that can make the moves of a witness easier to read."""

    @abstractmethod
    def simpler(self, move: Move) -> Iterable[Move]:
        """Moves much like this one that are easier to read, legal or not."""


class CrossExaminable(SequentialMatch[P]):
    """A match whose search can be compared with fresh learners, and so may copy users' code."""

    @abstractmethod
    def observed(self, position: P, reads: Collection[str]) -> tuple[Any, ...]:
        """What two plays of the same moves must agree on. The learner's state comes last."""

    @abstractmethod
    def short_cuts(self) -> Sequence[ShortCuts]:
        """The copies and merges that the search has relied on so far. May raise Misled."""


class SkipsIdleRounds(SequentialMatch[P]):
    """A match that can tell which rounds an exhaustive search may leave out."""

    @abstractmethod
    def can_skip(self, before: P, after: P, reads: Collection[str]) -> bool:
        """True if the move leaves the learner and `reads` unchanged, and only removes moves."""


class View(NamedTuple):
    """A reduced form of a match with the same worst case, such as one that merges symmetries."""

    match: Any
    name: str = ""
    """What it merges or leaves out, for the report's `method`."""
    to_plain: Callable[[Run], Run] = lambda run: run
    """Turns one of its runs into a run of the match."""


class Reducible(SequentialMatch[P]):
    @abstractmethod
    def exact_views(self, reads: Collection[str]) -> Sequence[View]:
        """Views for the exhaustive search, in which `reads` reach the same values."""

    @abstractmethod
    def playable_views(self) -> Sequence[View]:
        """Views that merge no positions, for randomised runs. The match itself comes last."""


def playable_views(match: SequentialMatch[Any]) -> Sequence[View]:
    return match.playable_views() if isinstance(match, Reducible) else [View(match)]


class Factors(NamedTuple):
    """A match split into the learner's play and a table of which opening allows which move."""

    free: SequentialMatch[Any]
    """The match without an opening, and with every move always legal."""
    openings: int
    moves: Sequence[tuple[int, Move]]
    """Each move as a pair: its index in `Moves.all` wherever it is legal, and the move."""
    allowing: Sequence[int]
    """For each move, the openings that allow it, as a bit set."""


class SharedSteps(SequentialMatch[P]):
    """A match that can play each step of the learner once for all the openings that allow it."""

    @abstractmethod
    def factors(self) -> Factors | None:
        """The match's factors; None if the openings are too many, or if a view is better."""


CoordinateState = Any
"""A **cell**: the state of one coordinate, which is its weight and its part of the rules' state."""


class Ballot(NamedTuple):
    """A weighted vote and the rules after one opening, as functions of single coordinates."""

    opening: tuple[Move, ...]
    rounds: int | None
    cells: Sequence[Hashable]
    threshold: Fraction
    tie: int
    vote: Callable[[CoordinateState, int], Fraction]
    """A cell's contribution to the weighted sum, given its bit."""
    after: Callable[[CoordinateState, int, int, bool], Hashable]
    """The next cell, given the bit, the label and whether the learner erred."""
    can_skip: Callable[[CoordinateState, int, int], bool]
    """Given bit and label, whether a correct round keeps the weight and only removes moves."""
    counts_towards_label: Callable[[CoordinateState, int, int], int]
    """Given bit and label, 1 if the coordinate is counted for `is_legal`, and otherwise 0."""
    is_legal: Callable[[int, int], bool]
    """Whether a round is legal, given its label and how many coordinates count towards it."""
    gain: Callable[[int, bool], int]
    """What a round adds to the quantity, given the label and whether the learner erred."""


class VoteTable(CrossExaminable[P]):
    """A match whose learner may declare a weighted vote, which compiled code can search."""

    @abstractmethod
    def ballots(self, quantity: str) -> Iterable[Ballot] | None:
        """A ballot for each distinct opening; None if the compiled search does not apply."""

    @abstractmethod
    def as_declared(self) -> CrossExaminable[Any]:
        """The match with the learner's declared vote in its place."""
