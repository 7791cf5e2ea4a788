"""Concept classes and their version spaces."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeAlias

import numpy as np

from learners.arguments import Declared, brief
from learners.concepts.bit_sets import packed, unpacked
from learners.concepts.domains import Domain

MAX_CONCEPTS = 1_000_000
MAX_LABELS = 50_000_000
MAX_COMPARED_LABELS = 100_000
MAX_SURVEYED = 2000

Concept: TypeAlias = Callable[[Any], int]
"""A hashable function from instances to 0 and 1, whose `str` names it within its class."""
VersionSpace: TypeAlias = Any
"""A hashable set of concepts, false when empty, in whatever form its class finds fastest."""
Scatter: TypeAlias = Callable[[int, np.random.Generator], np.typing.NDArray[np.float64]]
"""Draws at most the given number of points, as rows, the nearest to the target's boundary first."""


class ConceptClass(Declared, ABC):
    """A finite set of distinct concepts, in a fixed order. Iterating gives them as functions."""

    domain: Domain
    size: int
    has_independent_rivals = False
    """True if the concepts are "false" and single bits, so that their errors can be independent."""

    @abstractmethod
    def __iter__(self) -> Iterator[Concept]: ...

    @property
    def most(self) -> float:
        """An upper bound on the size that is quick to compute. It may be infinite."""
        return self.size

    def specimens(self) -> Iterator[Concept]:
        """Every concept; or, if `most` is infinite, an endless stream of random ones."""
        return iter(self)

    def shapes(self) -> Iterator[Concept]:
        """`specimens`, without those that only rename the coordinates of earlier ones."""
        return self.specimens()

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return True

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    # Playing against the class. Large classes do this without listing their concepts.

    def __contains__(self, concept: object) -> bool:
        return concept in self._members

    def draw(self, rng: Random) -> Concept:
        return rng.choice(self.concepts)

    def extremes(self, rng: Random) -> Sequence[Concept]:
        """A few concepts that differ from each other as much as possible."""
        return [next(iter(self)), self.draw(rng)]

    def varied(self, concept: Concept, rng: Random) -> Concept:
        """A random concept similar to this one; by default, any random concept."""
        return self.draw(rng)

    def examples(self, count: int, rng: Random) -> list[tuple[Any, int]]:
        target = self.draw(rng)
        return [(x, target(x)) for x in (self.domain.draw(rng) for _ in range(count))]

    def parse(self, name: str) -> Concept | None:
        return next((c for c in self.concepts if str(c) == name), None)

    def find(self, name: str) -> Concept:
        """The concept with this name, or with this row of labels."""
        if len(name) == self.domain.size and set(name) <= {"0", "1"}:
            found = next((c for c in self.concepts if self.row(c) == name), None)
        else:
            found = self.parse(name)
        if found is None or found not in self:
            row = f"a row of {brief(self.domain.size)} labels, or " if self.is_listable else ""
            raise ValueError(
                f'"{name}" is not a concept of {self!r}, or not in its form; '
                f'write {row}a name such as "{self.draw(Random(0))}"'
            )
        return found

    def row(self, concept: Concept) -> str:
        return "".join(str(concept(x)) for x in self.domain)

    def includes(self, other: ConceptClass) -> bool | None:
        """Whether every concept of the other class is one of these; None if it is hard to tell."""
        limits = self.arguments.items()
        if type(other) is type(self) and all(x in (None, other.arguments[k]) for k, x in limits):
            return True
        if other.domain != self.domain:
            return False
        if max(self.most, other.most) > MAX_COMPARED_LABELS // self.domain.size:
            return None
        return set(map(other.row, other)) <= set(map(self.row, self))

    # Where a target's labels change: hints that make the randomised searches stronger.

    def frame(self, target: Any, label: int, rng: Random) -> Mapping[int, int] | None:
        """A partial assignment that forces the target to this label; None if none is found."""
        return {}

    def edges(self, target: Any) -> Sequence[Any]:
        """The instances next to a change of the target's label, in order; empty if many."""
        return ()

    def near_an_edge(self, target: Any, x: Any, rng: Random) -> Any:
        """At random, either x or an instance close to where the target's label changes."""
        return x

    def survey(self, rng: Random) -> Iterator[Concept]:
        """All concepts if they are few; else a sample whose labels change in many places."""
        return iter(self) if self.most <= MAX_SURVEYED else self._cross_section(rng)

    def _cross_section(self, rng: Random) -> Iterator[Concept]:
        return (self.draw(rng) for _ in range(100))

    def scatters(self, target: Any) -> Sequence[Scatter]:
        """For a class on real points: the natural continuous distributions for this target."""
        return ()

    def label_cost(self, target: Any) -> float:
        """Budget steps for the target to label one instance; 0 if that is quick."""
        return 0

    # Listing the class, within limits.

    @property
    def is_listable(self) -> bool:
        return self.most <= MAX_CONCEPTS

    def require_listable(self, *, with_labels: bool = False) -> None:
        if not self.is_listable:
            raise ValueError(
                f"{self!r} has {brief(self.size)} concepts, and this needs them listed; "
                f"the limit is {MAX_CONCEPTS:,}"
            )
        if with_labels and self.size * self.domain.size > MAX_LABELS:
            raise ValueError(
                f"{self!r} has {brief(self.size * self.domain.size)} labels (concepts times "
                f"instances), and this needs them listed; the limit is {MAX_LABELS:,}"
            )

    @cached_property
    def _concepts(self) -> list[Concept]:
        self.require_listable()
        return list(iter(self))  # `list(self)` would ask for `size`, which may need this list

    @property
    def concepts(self) -> Sequence[Concept]:
        return self._concepts

    @cached_property
    def _members(self) -> frozenset[Concept]:
        return frozenset(self.concepts)

    @property
    def full_set(self) -> int:
        """All the concepts, as a bit set."""
        return (1 << self.size) - 1

    @cached_property
    def _columns(self) -> dict[Any, int]:
        return {}

    def column(self, x: Any) -> int:
        """The concepts that label x positive, as a bit set."""
        if (bits := self._columns.get(x)) is None:
            if len(self._columns) * (self.size + 10_000) > 10 * MAX_LABELS:
                self._columns.clear()
            bits = self._columns[x] = packed(self._compute_labels(x))
        return bits

    def saying(self, x: Any, y: int) -> int:
        """The concepts that give x the label y, as a bit set."""
        return self.column(x) ^ (0 if y else self.full_set)

    def labels(self, x: Any) -> Any:
        """`column` as an array, with a flag for each concept."""
        return unpacked([self.column(x)], self.size)[0]

    def _compute_labels(self, x: Any) -> np.typing.NDArray[np.bool_]:
        return np.fromiter((c(x) for c in self.concepts), bool, self.size)

    # Version spaces: bit sets over the listed concepts, unless the class has a better form.

    @property
    def split_cost(self) -> float:
        """Budget steps for one `split`. On a large domain, most columns are not cached."""
        return min(self.most, 10**12) / (20_000 if self.domain.size <= 4096 else 30)

    def everything(self) -> VersionSpace:
        self.require_listable()
        return self.full_set

    def split(self, space: VersionSpace, x: Any) -> tuple[VersionSpace, VersionSpace]:
        """The concepts of the space that label x negative, and those that label it positive."""
        positive = space & self.column(x)
        return space ^ positive, positive

    def count(self, space: VersionSpace) -> int:
        return int(space.bit_count())

    def first(self, space: VersionSpace) -> Concept:
        return self.concepts[int(space & -space).bit_length() - 1]

    def disputed(self, space: VersionSpace) -> Sequence[Any] | None:
        """The instances on which the space disagrees; None if the domain is too large to scan."""
        if self.domain.size > 4096:
            return None
        return [x for x in self.domain if all(self.split(space, x))]


class BitClass(ConceptClass):
    """A class on n bits. By default, `frame` calls the concept's method `setting`."""

    n: int

    def widths(self) -> tuple[int, int]:
        """The most literals needed in a clause of a concept's CNF, and in a term of its DNF."""
        return self.n, self.n

    def list_width(self) -> int:
        """The most literals needed in a rule of a concept's decision list."""
        return min(self.widths())

    @property
    def symbols(self) -> dict[str, Any]:
        widths = dict(zip(("cnf_width", "dnf_width"), self.widths(), strict=True))
        return {**self.arguments, **widths, "list_width": self.list_width()}

    def frame(self, target: Any, label: int, rng: Random) -> Mapping[int, int] | None:
        bits: Mapping[int, int] | None = target.setting(label, rng)
        return bits

    def near_an_edge(self, target: Any, x: Any, rng: Random) -> Any:
        if rng.random() >= 0.7:
            return x
        fixed = self.frame(target, int(rng.random() < 0.7), rng) or {}
        return tuple(fixed.get(i, bit) for i, bit in enumerate(x))
