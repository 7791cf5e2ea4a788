"""Classes of Boolean formulas on n bits. Variables print as x1..xn."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from random import Random
from typing import ClassVar

from learners.arguments import whole
from learners.concepts.base import BitClass, Concept
from learners.concepts.domains import MAX_BITS, Bits

Literals = tuple[tuple[int, int], ...]
"""Pairs of a coordinate and the bit that makes its literal true, in coordinate order."""


@dataclass(frozen=True)
class Formula(ABC):
    """A symmetric function of its literals, which ignores every other coordinate.

    It is no `Expression`: a search hashes its target every round, so it is kept as flat pairs.
    """

    literals: Literals
    joint: ClassVar[str]

    @abstractmethod
    def label(self, true_literals: int) -> int: ...

    def __call__(self, x: tuple[int, ...]) -> int:
        return self.label(sum([x[i] == bit for i, bit in self.literals]))

    def __str__(self) -> str:
        names = (f"{'!' * (not bit)}x{i + 1}" for i, bit in self.literals)
        return f" {self.joint} ".join(names) or ("true" if self.label(0) else "false")

    def permuted(self, order: Sequence[int]) -> Formula:
        """The formula in which coordinate i plays the part of coordinate order[i]."""
        bits = dict(self.literals)
        return type(self)(tuple((i, bits[old]) for i, old in enumerate(order) if old in bits))

    @cached_property
    def _counts(self) -> tuple[list[int], list[int]]:
        counts = range(len(self.literals) + 1)
        return [c for c in counts if not self.label(c)], [c for c in counts if self.label(c)]

    def setting(self, label: int, rng: Random) -> dict[int, int] | None:
        """Bits for the relevant coordinates that only just give this label."""
        if not (counts := self._counts[label]):
            return None
        true = set(rng.sample(self.literals, counts[0] if label else counts[-1]))
        return {i: bit if (i, bit) in true else 1 - bit for i, bit in self.literals}


class Conjunction(Formula):
    joint = "&"

    def label(self, true_literals: int) -> int:
        return int(true_literals == len(self.literals))


class Disjunction(Formula):
    joint = "|"

    def label(self, true_literals: int) -> int:
        return int(true_literals > 0)


class Parity(Formula):
    joint = "^"

    def label(self, true_literals: int) -> int:
        return true_literals % 2


FALSE = Disjunction(())


class Formulas(BitClass):
    """A class that permuting the coordinates maps to itself."""

    shape: type[Formula]
    negations = False

    def __init__(self, n: int, **others: int) -> None:
        self.n = self.longest = whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n, **others)
        self.domain = Bits(self.n)

    def __iter__(self) -> Iterator[Concept]:
        signs = (1, 0) if self.negations else (1,)
        for length in range(self.longest + 1):
            for variables in combinations(range(self.n), length):
                for bits in product(signs, repeat=length):
                    yield self.shape(tuple(zip(variables, bits, strict=True)))

    def representatives(self, groups: Sequence[Sequence[int]] = ()) -> Iterator[Formula]:
        """One concept from each set that permutations within the groups turn into each other.

        By default all coordinates are one group.
        """
        for length in range(self.longest + 1):
            for literals in self._spread(length, groups or [range(self.n)]):
                yield self.shape(tuple(sorted(literals)))

    def shapes(self) -> Iterator[Concept]:
        return self.representatives()

    def _spread(self, length: int, groups: Sequence[Sequence[int]]) -> Iterator[Literals]:
        """Each way to take so many literals from the first coordinates of the groups."""
        if not length:
            yield ()
        for at, group in enumerate(groups if length else ()):
            later = groups[at + 1 :]
            for taken in range(1 if later else length, min(length, len(group)) + 1):
                for negated in range(taken + 1 if self.negations else 1):
                    own = tuple((group[i], int(i >= negated)) for i in range(taken))
                    yield from (own + rest for rest in self._spread(length - taken, later))

    def __contains__(self, c: object) -> bool:
        if not isinstance(c, self.shape) or len(c.literals) > self.longest:
            return False
        variables = [i for i, bit in c.literals if 0 <= i < self.n and (bit or self.negations)]
        return len(set(variables)) == len(c.literals)

    def draw(self, rng: Random) -> Concept:
        """Any concept can come, but the longest, the shortest and the outer variables often do."""
        length = rng.choice([self.longest] * 3 + [0, 0, 1, rng.randint(0, self.longest)])
        length = min(length, self.longest)
        anywhere = sorted(rng.sample(range(self.n), length))
        variables = rng.choice([anywhere, anywhere, range(length), range(self.n - length, self.n)])
        bias = rng.choice([0, 0.5, 0.5, 1]) if self.negations else 1
        return self.shape(tuple((i, int(rng.random() < bias)) for i in variables))

    def extremes(self, rng: Random) -> Sequence[Concept]:
        """One of the longest, which has both the first and the last variable, and the shortest."""
        variables = sorted({0, self.n - 1} if self.longest > 1 else {self.n - 1})[: self.longest]
        variables += rng.sample(range(1, self.n - 1), self.longest - len(variables))
        return [self.shape(tuple((i, 1) for i in sorted(variables))), self.shape(())]

    def widths(self) -> tuple[int, int]:
        return self.longest, self.longest

    def label_cost(self, target: Formula) -> float:
        return len(target.literals) / 25

    def parse(self, name: str) -> Concept | None:
        if name == str(empty := self.shape(())):
            return empty
        parts = [re.fullmatch(r"\s*(!?)x(\d+)\s*", part) for part in name.split(self.shape.joint)]
        literals = sorted((int(part[2]) - 1, int(not part[1])) for part in parts if part)
        return self.shape(tuple(literals)) if len(literals) == len(parts) else None


class Monomials(Formulas):
    """The concept "false", then the conjunctions of literals on n bits, shortest first."""

    shape, negations = Conjunction, True

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = 3**self.n + 1

    def widths(self) -> tuple[int, int]:
        return 1, self.n

    def __iter__(self) -> Iterator[Concept]:
        yield FALSE
        yield from super().__iter__()

    def representatives(self, groups: Sequence[Sequence[int]] = ()) -> Iterator[Formula]:
        yield FALSE
        yield from super().representatives(groups)

    def __contains__(self, c: object) -> bool:
        return c == FALSE or super().__contains__(c)

    def draw(self, rng: Random) -> Concept:
        return FALSE if rng.random() < 0.1 else super().draw(rng)

    def parse(self, name: str) -> Concept | None:
        return FALSE if name == "false" else super().parse(name)


class Parities(Formulas):
    """The sums modulo 2 of any subset of n bits, shortest first."""

    shape = Parity

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = 2**self.n


class Disjunctions(Formulas):
    """The monotone disjunctions of at most k of n bits, shortest first, from the empty one."""

    shape = Disjunction

    def __init__(self, n: int, k: int) -> None:
        super().__init__(n, k=(k := whole("k", k)))
        self.longest = min(k, self.n)
        self.has_independent_rivals = self.longest == 1
        self.size = ways = 1
        for length in range(1, self.longest + 1):
            ways = ways * (self.n - length + 1) // length
            self.size += ways

    def widths(self) -> tuple[int, int]:
        return self.longest, 1


class IndependentRivals(Disjunctions):
    """The concept "false" and its k rivals x1..xk. On independent bits Occam's bound is tight."""

    def __init__(self, k: int) -> None:
        super().__init__(whole("k", k, 1, MAX_BITS), 1)
        self.arguments = {"k": self.n}
