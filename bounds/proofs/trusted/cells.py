"""Sums over any number of coordinates.

The coordinates are split into cells by their bits of u and x. Within a cell, a term is one
polynomial in the cell's own unknowns. By linearity its sum is then a combination of the sums of
monomials, and each of those is one more unknown.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations

from bounds.proofs.trusted.argument import Stuck
from bounds.proofs.trusted.checker import Clause, SignLiteral
from bounds.proofs.trusted.polynomials import Monomial, Polynomial, Quotient

Reasons = frozenset[str]
"""What a clause follows from, in words for the reader. No proof depends on them."""


class Cell:
    """The coordinates at which each vector has the given bit. None stands for any real entry.

    The unknowns in `own` are values at an arbitrary coordinate of the cell, such as its weight.
    With `is_single` the cell has exactly one coordinate, so they are ordinary numbers.
    """

    def __init__(self, bits: Mapping[str, int | None], *, is_single: bool = False) -> None:
        self.bits, self.is_single = bits, is_single
        self.label = f"[{','.join(f'{name}={b}' for name, b in bits.items() if b is not None)}]"
        self.values = {
            name: Quotient(name + self.label if bit is None else bit) for name, bit in bits.items()
        }
        self.own = {name for value in self.values.values() for name in value.names}
        self.count = Polynomial.of(1 if is_single else f"count{self.label}")
        self.sums: dict[Monomial, Polynomial] = {(): self.count}
        self.facts: dict[Clause, Reasons] = {}
        """What holds at each coordinate of the cell. The cell may be empty."""

    def sum_of(self, term: Quotient) -> Quotient:
        if self.is_single:
            return term
        if any(factor.names & self.own for factor in term.below):
            raise Stuck("the prover cannot add up a term that divides by a coordinate")
        for monomial in map(self._own_part, term.top.terms):
            self.sums.setdefault(monomial, Polynomial.of(f"sum({Polynomial([(monomial, 1)])})"))
        return Quotient(self._sum(term.top), term.below)

    def _own_part(self, monomial: Monomial) -> Monomial:
        return tuple(name for name in monomial if name in self.own)

    def _sum(self, p: Polynomial) -> Polynomial:
        total = Polynomial()
        for monomial, coefficient in p.terms.items():
            shared = tuple(name for name in monomial if name not in self.own)
            total += Polynomial([(shared, coefficient)]) * self.sums[self._own_part(monomial)]
        return total

    def facts_on_sums(self, *, for_one_coordinate: bool) -> Iterator[tuple[Clause, Reasons]]:
        """The facts about coordinates, summed over the cell. Only sums already in use appear."""
        for (p, relation), why in self._signs():
            if all(self._own_part(monomial) in self.sums for monomial in p.terms):
                total = self._sum(p)
                yield (SignLiteral(total, "==" if relation == "==" else ">="),), why
                if relation == ">":
                    yield (SignLiteral(-self.count, ">="), SignLiteral(total, ">")), why
                if for_one_coordinate:  # no term is negative, so none is above the sum
                    yield (SignLiteral(total - p, ">="),), why
        yield from (((SignLiteral(self.sums[m + m], ">="),), Reasons()) for m in self._squared())

    def _squared(self) -> list[Monomial]:
        """The unknowns, and 1, whose squares have been summed."""
        return [m for m in ((), *zip(sorted(self.own))) if m + m in self.sums]

    def _signs(self) -> Iterator[tuple[SignLiteral, Reasons]]:
        """The facts that have one literal, and the products of two of them."""
        units = [(clause[0], why) for clause, why in self.facts.items() if len(clause) == 1]
        yield from units
        if any(len(monomial) > 1 for monomial in self.sums):
            for (a, why), (b, also) in combinations(units, 2):
                relation = ">" if a.relation == b.relation == ">" else ">="
                yield SignLiteral(a.polynomial * b.polynomial, relation), why | also

    def cauchy_schwarz(self) -> Iterator[Clause]:
        for a, b in combinations(self._squared(), 2):
            if (mixed := self.sums.get(a + b)) is not None:
                yield (SignLiteral(self.sums[a + a] * self.sums[b + b] - mixed * mixed, ">="),)

    def zero_if_empty(self) -> Iterator[Clause]:
        for total in self.sums.values():
            yield SignLiteral(self.count - 1, ">="), SignLiteral(total, "==")
