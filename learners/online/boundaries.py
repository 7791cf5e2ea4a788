"""Learners that search a class by its general-to-specific order."""

from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple

from learners.arguments import Declared
from learners.concepts.base import ConceptClass
from learners.concepts.bit_sets import members
from learners.concepts.own import tabulable
from learners.protocols import Predictor

MAX_ORDERED = 20_000


class _Ordered(Declared, Predictor[Any]):
    """A learner on a listed class. A concept is its index, and a set of concepts is a bit set."""

    def __init__(self, C: ConceptClass) -> None:
        self.C = tabulable(C)
        if self.C.size > MAX_ORDERED:
            raise ValueError(f"{self.C!r} has more than {MAX_ORDERED:,} concepts to order")
        super().__init__(C=self.C)
        self.domain, self.cost = self.C.domain, 3 + self.C.size / 40
        self._cones: dict[tuple[int, int], int] = {}

    def cone(self, h: int, y: int) -> int:
        """The concepts at least as general as h if y is 1, and at least as specific if y is 0."""
        if (h, y) not in self._cones:
            columns = (self.C.saying(x, y) for x in self.C.domain)
            self._cones[h, y] = reduce(and_, (c for c in columns if c >> h & 1), self.C.full_set)
        return self._cones[h, y]

    def cones(self, concepts: int, y: int) -> int:
        return reduce(or_, (self.cone(h, y) for h in members(concepts)), 0)

    def nearest(self, concepts: int, y: int) -> int:
        """The most specific of these concepts if y is 1, and the most general if y is 0."""
        return sum(1 << h for h in members(concepts) if self.cone(h, 1 - y) & concepts == 1 << h)

    def first_says(self, concepts: int, x: Any) -> int:
        """The label that the first of these concepts gives to x; 1 if there are none."""
        return int(not concepts or bool(concepts & -concepts & self.C.column(x)))


class Boundaries(NamedTuple):
    general: int
    specific: int
    consistent: int
    """The version space, kept only so that a claim can compare the boundaries with it."""


class CandidateElimination(_Ordered):
    """Keeps the most specific and the most general consistent concepts (Mitchell, 1982).

    It predicts by majority of the concepts between them. On a sample it outputs the first of the
    most specific ones.
    """

    quantities = ("specific", "general", "between", "consistent", "misdescribed")

    def start(self) -> Boundaries:
        concepts = self.C.full_set
        return Boundaries(self.nearest(concepts, 0), self.nearest(concepts, 1), concepts)

    def update(self, state: Boundaries, x: Any, y: int) -> Boundaries:
        """Generalise the specific boundary on a positive example; the reverse on a negative one."""
        right, moving = self.C.saying(x, y), state[y]
        opposite = state[1 - y] & right
        replacements = self.cones(moving & ~right, y) & right & self.cones(opposite, 1 - y)
        moving = self.nearest(moving & right | replacements, y)
        general, specific = (opposite, moving) if y else (moving, opposite)
        return Boundaries(general, specific, state.consistent & right)

    def _between(self, state: Boundaries) -> int:
        return self.cones(state.specific, 1) & self.cones(state.general, 0)

    def predict(self, state: Boundaries, x: Any) -> int:
        between = self._between(state)
        return int(2 * (between & self.C.column(x)).bit_count() >= between.bit_count())

    def conclude(self, state: Boundaries, x: Any) -> int:
        return self.first_says(state.specific, x)

    def measure(self, state: Boundaries, quantity: str) -> int:
        between = self._between(state)
        sets = {**state._asdict(), "between": between, "misdescribed": between ^ state.consistent}
        return int(sets[quantity].bit_count())


class Current(NamedTuple):
    hypothesis: int
    """The current concept as a bit set, which is empty once no concept is consistent."""
    consistent: int
    backtracks: int = 0


class CurrentBest(_Ordered):
    """Current-best-hypothesis search: keeps one concept, and changes it as little as possible.

    It starts with the class's first concept, generalises on a false negative and specialises on a
    false positive. If no such concept fits all examples, it backtracks to the first consistent one.
    """

    quantities = ("backtracks",)

    def start(self) -> Current:
        return Current(1, self.C.full_set)

    def predict(self, state: Current, x: Any) -> int:
        return self.first_says(state.hypothesis, x)

    def update(self, state: Current, x: Any, y: int) -> Current:
        consistent = state.consistent & self.C.saying(x, y)
        if state.hypothesis & consistent or not consistent:
            return Current(state.hypothesis & consistent, consistent, state.backtracks)
        moved = self.nearest(self.cones(state.hypothesis, y) & consistent, y)
        options = moved or consistent
        return Current(options & -options, consistent, state.backtracks + (not moved))

    def backtracks(self, state: Current) -> int:
        return state.backtracks
