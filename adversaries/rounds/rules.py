"""The adversary's side of a prediction game: which rounds it may still play."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeAlias

from adversaries.core.moves import Move, Moves, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from learners.concepts.domains import Space
from learners.protocols import Branching

Promise: TypeAlias = Any
"""What the adversary has tied itself to so far; hashable."""


class Round(NamedTuple):
    x: Any
    y: Any


class Rules(ABC):
    quantities: Mapping[str, Quantity] = {}
    domain: Space | None = None
    openings = 0
    """1 if a move that names what the rounds must fit comes before them."""
    only_narrows = False
    """Every run that is legal after a round would be legal without that round too.

    Then a search may skip a round that costs and teaches nothing.
    """
    reduction = ""
    cost: float = 0
    """Budget steps for one round."""
    advises = False
    """The coordinates of an instance are experts' predictions."""
    power = 1
    """The loss is this power of the distance from prediction to outcome."""
    is_foreign = False
    """They are a user's code."""
    branches_by_replay = False

    def start(self) -> Promise:
        return None

    @abstractmethod
    def moves(self, promise: Promise) -> Moves: ...

    @abstractmethod
    def after(self, promise: Promise, move: Move) -> Promise:
        """Raises IllegalMove."""

    def labels(self, promise: Promise, x: Any) -> Sequence[int]:
        """The labels that x may be given, if the moves are `round_moves`."""
        raise NotImplementedError

    def listing(self) -> tuple[int, list[tuple[int, Move]], list[int]] | None:
        """The last three fields of `Factors`, if the opening alone limits the rounds."""
        return None

    def measure(self, promise: Promise, quantity: str) -> Value:
        raise KeyError(quantity)

    def estimate(self, promise: Promise, quantity: str) -> float:
        """`measure`, for steering a search: it may be quicker, at the risk of being wrong."""
        value = self.measure(promise, quantity)
        return float(value.value if isinstance(value, Enclosure) else value)

    def branched(self, how: Branching) -> Rules:
        """The same rules, with a user's game branched in this way."""
        return self

    def fingerprint(self, promise: Promise) -> object:
        """What two plays of the same moves must agree on, whichever way each was branched."""
        return None

    # For reports.

    def outcome(self, promise: Promise) -> dict[str, Any]:
        return {}

    def describe(self, opening: Any) -> dict[str, Any]:
        """The fields of a witness that hold it. Reports show a "target" as text."""
        raise NotImplementedError

    def restore_opening(self, witness: Mapping[str, Any]) -> Move:
        raise NotImplementedError

    def restore_rounds(self, rounds: Sequence[Mapping[str, Any]]) -> list[Move]:
        assert self.domain
        return [Round(self.domain.restore(r["x"]), r["y"]) for r in rounds]

    def to_plain(self, run: Run) -> Run:
        return run

    # Symmetry.

    symmetric = False
    """Permuting the coordinates maps legal runs to legal runs."""

    def distinct_openings(self, groups: Sequence[Sequence[int]]) -> Iterable[Move]:
        """If symmetric: enough openings that permuting within these groups gives all the others."""
        return self.moves(self.start()).all()

    def permuted(self, move: Move, order: Sequence[int]) -> Move:
        """If symmetric: the move in which coordinate i plays the part of coordinate order[i]."""
        return Round(tuple([move.x[i] for i in order]), move.y)

    def roles(self, promise: Promise) -> tuple[Sequence[Hashable], Hashable] | None:
        """If symmetric: the promise as a part for each coordinate and a shared part."""
        return None

    def role_after(self, role: Any, bit: int, y: int) -> Any:
        return role

    def mark(self, role: Any, bit: int, y: int) -> int:
        """If symmetric: 0 or 1, such that `allows_marks` of the total says if a round is legal."""
        raise NotImplementedError

    def allows_marks(self, promise: Promise, y: int, marks: int) -> bool:
        raise NotImplementedError

    # Hints for randomised searches.

    def round_cost(self, promise: Promise) -> float:
        """Budget steps that each round takes under this promise, beyond `cost`."""
        return 0

    def frame(self, promise: Promise, label: int, rng: Random) -> Mapping[int, int] | None:
        """Bits that make the label legal whatever the others are; None if no instance has it."""
        return {}

    def landmarks(self, promise: Promise) -> Sequence[Any]:
        """Instances, in the domain's order, that are likely to matter."""
        return ()

    def room(self, promise: Promise) -> float:
        return 0

    def blames(self, label: int) -> int:
        """The bit that marks a coordinate as involved in a round with this label."""
        return 1
