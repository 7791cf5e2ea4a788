"""Classes of Boolean formulas on n bits. Variables print as x1..xn."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from learners.arguments import whole
from learners.concepts.base import BitClass, Concept
from learners.concepts.domains import MAX_BITS, Bits
from learners.concepts.expressions import And, Gate, Literal, Or, Xor, literal, operands, parse
from learners.concepts.generated import literal_sets

FALSE = Or()


class Formulas(BitClass):
    """A class of formulas that are one gate over literals. Permuting the variables preserves it."""

    shape: type[Gate]
    negations = False

    def __init__(self, n: int, **others: int) -> None:
        self.n = self.longest = whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n, **others)
        self.domain = Bits(self.n)

    def __iter__(self) -> Iterator[Concept]:
        lengths = range(self.longest + 1)
        return map(self.shape, literal_sets(self.n, lengths, negations=self.negations))

    def representatives(self, groups: Sequence[Sequence[int]] = ()) -> Iterator[Gate]:
        """One concept from each orbit under the permutations within these groups of coordinates.

        By default all coordinates are one group.
        """
        for length in range(self.longest + 1):
            for literals in self._spread(length, groups or [range(self.n)]):
                yield self.shape(sorted(literals))

    def shapes(self) -> Iterator[Concept]:
        return self.representatives()

    def _spread(self, length: int, groups: Sequence[Sequence[int]]) -> Iterator[list[Literal]]:
        """Each way to take `length` literals from the first coordinates of the groups."""
        if not length:
            yield []
        for at, group in enumerate(groups if length else ()):
            later = groups[at + 1 :]
            for taken in range(1 if later else length, min(length, len(group)) + 1):
                for negated in range(taken + 1 if self.negations else 1):
                    own = [literal(group[i], int(i >= negated)) for i in range(taken)]
                    yield from (own + rest for rest in self._spread(length - taken, later))

    def __contains__(self, c: object) -> bool:
        if not isinstance(c, self.shape) or not c.is_flat or len(c.pairs) > self.longest:
            return False
        variables = [i for i, bit in c.pairs if 0 <= i < self.n and (bit or self.negations)]
        return len(set(variables)) == len(c.pairs)

    def draw(self, rng: Random) -> Concept:
        """A random concept, biased to the longest, the shortest, and the outer variables."""
        length = rng.choice([self.longest] * 3 + [0, 0, 1, rng.randint(0, self.longest)])
        length = min(length, self.longest)
        anywhere = sorted(rng.sample(range(self.n), length))
        variables = rng.choice([anywhere, anywhere, range(length), range(self.n - length, self.n)])
        bias = rng.choice([0, 0.5, 0.5, 1]) if self.negations else 1
        return self.shape.of((i, int(rng.random() < bias)) for i in variables)

    def extremes(self, rng: Random) -> Sequence[Concept]:
        """A longest concept, with the first and the last variable if it can, and the shortest."""
        variables = sorted({0, self.n - 1} if self.longest > 1 else {self.n - 1})[: self.longest]
        variables += rng.sample(range(1, self.n - 1), self.longest - len(variables))
        return [self.shape.of((i, 1) for i in sorted(variables)), self.shape()]

    def _cross_section(self, rng: Random) -> Iterator[Concept]:
        """The extremes, each literal by itself, and then random concepts."""
        yield from self.extremes(rng)
        yield from map(self.shape, literal_sets(self.n, range(1, 2), negations=self.negations))
        yield from super()._cross_section(rng)

    def widths(self) -> tuple[int, int]:
        return self.longest, self.longest

    def label_cost(self, target: Gate) -> float:
        return len(target.parts) / 25

    def frame(self, target: Gate, label: int, rng: Random) -> Mapping[int, int] | None:
        """Bits for the target's variables: the fewest true literals for 1, the most for 0."""
        counts = range(len(target.pairs) + 1)
        fitting = (c for c in (counts if label else counts[::-1]) if target.label(c) == label)
        if (count := next(fitting, None)) is None:
            return None
        true = set(rng.sample(target.pairs, count))
        return {i: bit if (i, bit) in true else 1 - bit for i, bit in target.pairs}

    def parse(self, name: str) -> Concept | None:
        if name == str(empty := self.shape()):
            return empty
        gate = self.shape(operands(found, self.shape)) if (found := parse(name)) else None
        return self.shape.of(sorted(gate.pairs)) if gate and gate.is_flat else None


class Monomials(Formulas):
    """The conjunctions of literals on n bits. "false" comes first, and then the shortest."""

    shape, negations = And, True

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = 3**self.n + 1

    def widths(self) -> tuple[int, int]:
        return 1, self.n

    def __iter__(self) -> Iterator[Concept]:
        yield FALSE
        yield from super().__iter__()

    def representatives(self, groups: Sequence[Sequence[int]] = ()) -> Iterator[Gate]:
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

    shape = Xor

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.size = 2**self.n


class Disjunctions(Formulas):
    """The monotone disjunctions of at most k of n bits, shortest first, from the empty one."""

    shape = Or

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
    """The concepts "false" and x1, ..., xk. On independent bits Occam's bound is tight for them."""

    def __init__(self, k: int) -> None:
        super().__init__(whole("k", k, 1, MAX_BITS), 1)
        self.arguments = {"k": self.n}
