"""What a sequential match may offer besides, so that searches can be quicker or stronger.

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
    """Judging a move without playing it in full. The randomised searches need this."""

    @abstractmethod
    def hurts(self, position: P, move: Move) -> bool:
        """Whether the move would add to the learner's loss."""

    @abstractmethod
    def foresee(self, position: P, move: Move) -> P:
        """The next position, but with the learner not updated: fit only to be measured."""

    @abstractmethod
    def teaches(self, before: P, after: P) -> bool:
        """Whether a move changed the learner."""

    @abstractmethod
    def room(self, position: P, move: Move) -> float:
        """How much freedom the move would leave the adversary; more is better for it."""

    @property
    def counts_mistakes(self) -> bool:
        """Whether each move adds 0 or 1 to the loss, and not any amount."""
        return self.quantities["loss"].counts


class Simplifiable(SequentialMatch[P]):
    """Making a witness easier to read."""

    @abstractmethod
    def simpler(self, move: Move) -> Iterable[Move]:
        """Moves much like this one that are easier to read, legal or not."""


class CrossExaminable(SequentialMatch[P]):
    """Comparing a search of users' code with fresh learners, so that the search may copy them."""

    @abstractmethod
    def observed(self, position: P, reads: Collection[str]) -> tuple[Any, ...]:
        """What two plays of the same moves must agree on. The learner's state comes last."""

    @abstractmethod
    def short_cuts(self) -> Sequence[ShortCuts]:
        """The steps that have been taken on trust so far. May raise Misled."""


class SkipsIdleRounds(SequentialMatch[P]):
    @abstractmethod
    def can_skip(self, before: P, after: P, reads: Collection[str]) -> bool:
        """Whether the move changed neither the learner nor `reads`, and only ruled moves out."""


class View(NamedTuple):
    """Another way to play a match, with the same worst case. The match can key its positions."""

    match: Any
    name: str = ""
    """What it merges or leaves out, for the report's `method`."""
    to_plain: Callable[[Run], Run] = lambda run: run
    """Turns one of its runs into a run of the match."""


class Reducible(SequentialMatch[P]):
    @abstractmethod
    def exact_views(self, reads: Collection[str]) -> Sequence[View]:
        """Views in which `reads` reach the same values, and whose graphs may be the smallest."""

    @abstractmethod
    def playable_views(self) -> Sequence[View]:
        """Views that merge no positions, for randomised runs. The match itself comes last."""


def playable_views(match: SequentialMatch[Any]) -> Sequence[View]:
    return match.playable_views() if isinstance(match, Reducible) else [View(match)]


class Factors(NamedTuple):
    """A match whose opening only limits which moves may follow, taken apart."""

    free: SequentialMatch[Any]
    """The match without an opening, and with every move always legal."""
    openings: int
    moves: Sequence[tuple[int, Move]]
    """Each move, after the index that it has in `Moves.all` wherever it is legal."""
    allowing: Sequence[int]
    """For each move, the openings that allow it, as a bit set."""


class SharedSteps(SequentialMatch[P]):
    """Playing each of the learner's steps once, for all the openings that allow it."""

    @abstractmethod
    def factors(self) -> Factors | None:
        """None if the openings are too many, or if a view is better."""


Cell = Any
"""All that is known of one coordinate: its weight, and its part in the rules."""


class Ballot(NamedTuple):
    """A weighted vote after one opening, as rules that apply to each coordinate by itself."""

    opening: tuple[Move, ...]
    rounds: int | None
    cells: Sequence[Hashable]
    threshold: Fraction
    tie: int
    vote: Callable[[Cell, int], Fraction]
    """Given the coordinate's bit."""
    after: Callable[[Cell, int, int, bool], Hashable]
    """The next cell, given the bit, the label and whether the learner erred."""
    can_skip: Callable[[Cell, int, int], bool]
    """Given bit and label: whether a correct round keeps the weight, and only rules moves out."""
    counts_towards_label: Callable[[Cell, int, int], int]
    """Given bit and label: 0 or 1."""
    is_legal: Callable[[int, int], bool]
    """Given the label, and how many coordinates count towards it."""
    gain: Callable[[int, bool], int]
    """What a round adds to the quantity, given the label and whether the learner erred."""


class VoteTable(CrossExaminable[P]):
    """Searching a weighted vote by compiled code."""

    @abstractmethod
    def ballots(self, quantity: str) -> Iterable[Ballot] | None:
        """One for each distinct opening; None unless learner, rules and quantity all suit."""

    @abstractmethod
    def as_declared(self) -> CrossExaminable[Any]:
        """The match with the learner's declared vote in its place."""
