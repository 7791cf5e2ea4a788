"""Classes given by a form of expression, in which one concept may be written in many ways."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations, count, product
from random import Random
from typing import Any

from learners.arguments import whole
from learners.concepts.base import MAX_CONCEPTS, BitClass, Concept, ConceptClass
from learners.concepts.domains import Bits
from learners.concepts.expressions import Expression, Gate, If, Literal, literal, parse

MAX_VARIABLES = 1000
MAX_TABLE_BITS = 400_000_000


class Generated(ConceptClass):
    """A class whose size is known only by listing it. `most` is infinite if it cannot be listed."""

    @property
    def size(self) -> int:  # type: ignore[override]
        return len(self.concepts)

    @property
    def most(self) -> float:
        return self.ceiling if self.ceiling <= MAX_CONCEPTS else math.inf

    ceiling: float = math.inf
    """An upper bound on its size."""

    def require_listable(self, *, with_labels: bool = False) -> None:
        if not self.is_listable:
            raise ValueError(
                f"{self!r} may have over {MAX_CONCEPTS:,} concepts, and this needs them listed"
            )
        super().require_listable(with_labels=with_labels)

    def specimens(self) -> Iterator[Concept]:
        rng = Random(0)
        return iter(self) if self.is_listable else (self.draw(rng) for _ in count())

    def extremes(self, rng: Random) -> Sequence[Concept]:
        return [self.draw(rng), self.draw(rng)]


class Expressions(Generated, BitClass):
    """A class of Boolean expressions. Subclasses say which ones fit, and list and draw them."""

    def __init__(self, n: int, **limits: Any) -> None:
        self.n = whole("n", n, 1, MAX_VARIABLES)
        super().__init__(n=self.n, **limits)
        self.domain = Bits(self.n)

    def limit_size(self, log2_of_forms: float) -> None:
        """Set `ceiling`, given log2 of the number of expressions that fit."""
        log2 = min(log2_of_forms, 2 ** min(self.n, 10))
        self.ceiling = math.ceil(2**log2) if log2 + self.n < math.log2(MAX_TABLE_BITS) else math.inf

    @abstractmethod
    def fits(self, expression: Expression) -> bool: ...

    @abstractmethod
    def forms(self) -> Iterator[Expression]:
        """Expressions that include each concept at least once."""

    def __iter__(self) -> Iterator[Concept]:
        self.require_listable()
        seen: set[int] = set()
        for expression in self.forms():
            if (table := expression.table(self.n)) not in seen:
                seen.add(table)
                yield expression

    def __contains__(self, c: object) -> bool:
        if not isinstance(c, Expression):
            return False
        return all(0 <= leaf.index < self.n for leaf in c.literals()) and self.fits(c)

    def parse(self, name: str) -> Concept | None:
        return parse(name)

    def label_cost(self, target: Expression) -> float:
        return target.length / 6

    def varied(self, concept: Any, rng: Random) -> Concept:
        """The concept with one literal changed, or with one part taken from a random concept."""
        for _ in range(10):
            other: Any = self.draw(rng)
            if (changed := self._changed(concept, other, rng)) in self:
                return changed
        return self.draw(rng)

    def _changed(self, old: Expression, other: Expression, rng: Random) -> Expression:
        if isinstance(old, Literal):
            return rng.choice([~old, Literal(rng.randrange(self.n), old.bit), other])
        if not old.parts:
            return rng.choice([~old, other])
        parts, i = list(old.parts), rng.randrange(len(old.parts))
        donor = rng.choice(other.parts or [other])
        edits = [[self._changed(parts[i], donor, rng)]] * 3 + [[donor]]
        if type(old) is not If:  # a gate may also lose or gain a part
            edits += [[], [parts[i], donor]]
        parts[i : i + 1] = rng.choice(edits)
        return type(old)(parts) if isinstance(old, Gate) else If(*parts)


def literal_sets(n: int, widths: range, *, negations: bool = True) -> Iterator[tuple[Literal, ...]]:
    """The sets of literals on distinct variables with these sizes, smallest first."""
    for width in widths:
        for variables in combinations(range(n), width):
            for bits in product((1, 0) if negations else (1,), repeat=width):
                yield tuple(map(literal, variables, bits))


def count_literal_sets(n: int, widest: int) -> int:
    """The number of sets of at most `widest` literals on distinct variables, the empty one too."""
    return sum(math.comb(n, width) << width for width in range(min(n, widest) + 1))


def random_literals(n: int, width: int, rng: Random) -> list[Literal]:
    return [Literal(i, rng.getrandbits(1)) for i in sorted(rng.sample(range(n), min(n, width)))]
