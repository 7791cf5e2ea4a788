"""Arithmetic on unknowns. What is not polynomial becomes a new unknown, with facts about it.

Nothing is divided by, and no logarithm is taken, until its sign has been proved.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations

from bounds.exact import arithmetic
from bounds.exact.reals import Number
from bounds.proofs.trusted.argument import Stuck
from bounds.proofs.trusted.cells import Cell, Reasons
from bounds.proofs.trusted.checker import Checker, SignLiteral
from bounds.proofs.trusted.facts import Facts, Lemmas
from bounds.proofs.trusted.lemmas import (
    LOGARITHM_LEMMAS,
    chord,
    not_negative,
    on_a_logarithm,
    positive,
)
from bounds.proofs.trusted.polynomials import Monomial, Polynomial, Quotient, factored, product

MAX_POWER = 16
MAX_NAME = 2000
MAX_LOGARITHMS = 40
ZERO, ONE = Quotient(0), Quotient(1)

WithLog = tuple[Quotient, Quotient]
"""A positive value, and its logarithm."""


class Unknowns:
    def __init__(self, checker: Checker) -> None:
        self.facts = Facts(checker, self._lemmas)
        self.signs: dict[Polynomial, int] = {}
        self.logs: dict[Quotient, Quotient] = {}
        """The logarithms that have been taken so far, by their argument."""
        self.log_of: dict[str, Polynomial] = {}
        """For each unknown that stands for ln(p), the positive polynomial p."""
        self.ratios: list[WithLog] = []
        """The values on which to try the lemmas first. None of them depends on a coordinate."""
        self.powers: set[str] = set()
        """The unknowns that are exponentials."""

    def _unknown(self, function: str, *operands: Quotient) -> Quotient:
        """The unknown for a function's value. It belongs to a cell if an operand does."""
        name = f"{function}({', '.join(map(str, operands))})"
        if len(name) > MAX_NAME:
            raise Stuck("a formula is too large when it is multiplied out")
        for cell in self.facts.cells:
            if any(operand.names & cell.own for operand in operands):
                cell.own.add(name)
        return Quotient(name)

    def enclosed(self, unknown: Quotient, number: Number) -> Quotient:
        """The unknown, with the facts that it lies within a millionth of this number."""
        below = arithmetic.floor(arithmetic.multiply(number, Fraction(10**6)))
        assert isinstance(below, Fraction)
        for gap in (unknown * 10**6 - below, -unknown * 10**6 + below + 1):
            self.facts.add((not_negative(gap),))
        return unknown

    # Signs and quotients.

    def _positive_factors(self, p: Polynomial) -> tuple[Fraction, list[Polynomial]]:
        """A number other than 0, and factors that are proved positive, whose product is p."""
        number, factors = factored(p)
        if number == 0:
            raise Stuck("it divides by 0, or takes the logarithm of 0")
        for factor in factors:
            if factor not in self.signs:
                self.signs[factor] = self._sign(factor)
        signs = [self.signs[factor] for factor in factors]
        return number * math.prod(signs), [f * s for f, s in zip(factors, signs, strict=True)]

    def _sign(self, factor: Polynomial) -> int:
        is_negative = (SignLiteral(-factor, ">"),) in self.facts.shared
        for sign in (-1,) if is_negative else (1, -1):
            if self.facts.establishes(SignLiteral(factor * sign, ">")):
                return sign
        raise Stuck(f"it needs the sign of {factor}, which may be 0 for all that is known")

    def inverse(self, x: Quotient) -> Quotient:
        number, factors = self._positive_factors(x.top)
        return Quotient(product(x.below, 1 / number), factors)

    def whole_power(self, base: Quotient, exponent: int) -> Quotient:
        if abs(exponent) > MAX_POWER:
            raise Stuck(f"the prover multiplies out no power above {MAX_POWER}")
        factor = base if exponent >= 0 else self.inverse(base)
        power = math.prod([factor] * abs(exponent), start=ONE)
        if exponent % 2 == 0 and len(power.top.terms) > 1:  # multiplied out, its sign is hidden
            self.facts.add((not_negative(power),))
        return power

    # Logarithms and exponentials.

    def ln(self, x: Quotient) -> Quotient:
        """The logarithm, as a sum over the positive factors of x."""
        if x not in self.logs:
            number, factors = self._positive_factors(x.top)
            if number < 0:
                raise Stuck(f"it takes the logarithm of {x}, which is negative")
            powers = Counter([*factors, *_small_factors(number.numerator)])
            powers.subtract([*x.below, *_small_factors(number.denominator)])
            self.logs[x] = sum((self._ln_of_a_factor(f) * k for f, k in powers.items()), ZERO)
        return self.logs[x]

    def _ln_of_a_factor(self, factor: Polynomial) -> Quotient:
        if (x := Quotient(factor)) not in self.logs:
            self.logs[x] = unknown = self._unknown("ln", x)
            self.log_of[str(unknown)] = factor
            if factor.constant is not None:
                self.enclosed(unknown, arithmetic.ln(factor.constant))
        return self.logs[x]

    def exp(self, x: Quotient) -> Quotient:
        """The exponential, as a product over groups of the terms of x.

        A term c ln(p) gives p^c. Other terms share a group if they differ only in their logarithms.
        """
        parts: dict[Monomial, list[tuple[Monomial, int | Fraction]]] = defaultdict(list)
        result = ONE
        for monomial, c in x.top.terms.items():
            term = Quotient(Polynomial([(monomial, c)]), x.below)
            ((names, times),) = term.top.terms.items()
            if len(names) == 1 and names[0] in self.log_of and not term.below:
                result *= self._rational_power(self.log_of[names[0]], Fraction(times))
            else:
                parts[tuple(n for n in monomial if n not in self.log_of)].append((monomial, c))
        quotients = (Quotient(Polynomial(terms), x.below) for terms in parts.values())
        return math.prod(map(self._exp_of_a_part, quotients), start=result)

    def _rational_power(self, factor: Polynomial, exponent: Fraction) -> Quotient:
        root = base = Quotient(factor)
        if (degree := exponent.denominator) > 1:
            root = self._positive(f"root{degree}", base, self.ln(base) * Fraction(1, degree))
            self.facts.add((SignLiteral((self.whole_power(root, degree) - base).top, "=="),))
        return self.whole_power(root, exponent.numerator)

    def _exp_of_a_part(self, x: Quotient) -> Quotient:
        cell = next((cell for cell in self.facts.cells if cell.own & x.names), None)
        # For a small whole k, exp(k x) becomes exp(x)^k, so that both use one unknown. That is not
        # done at a coordinate: k may be negative, and a sum cannot divide by a coordinate's value.
        times = x.top.content.numerator * (1 if next(iter(x.top.terms.values())) > 0 else -1)
        times = 1 if cell else times if abs(times) <= 4 else times // abs(times)
        x *= Fraction(1, times)
        power = self._positive("exp", x, x)
        if str(power) not in self.powers:
            self.powers.add(str(power))
            if x.constant is not None and abs(x.constant) < 100:
                self.enclosed(power, arithmetic.exp(x.constant))
            if cell:
                self._add_chord(power, x, cell)
        return self.whole_power(power, times)

    def _positive(self, function: str, operand: Quotient, log: Quotient) -> Quotient:
        """The unknown for a value that is positive, and has this logarithm."""
        unknown = self._unknown(function, operand)
        self.facts.add((positive(unknown),))
        self.logs[unknown] = log
        return unknown

    def _add_chord(self, power: Quotient, x: Quotient, cell: Cell) -> None:
        """Bound power = exp(x) by convexity, if x is a number times a coordinate's t in [0, 1]."""
        own = tuple(name for name in next(iter(x.top.terms)) if name in cell.own)
        share = Polynomial([(own, 1)])
        if (rest := x.top.divided_by(share)) is None:
            return
        rate, exponent = Quotient(rest, x.below), Quotient(share)
        limits = not_negative(exponent), not_negative(ONE - exponent)
        if not rate.names & cell.own and all(map(self.facts.establishes, limits)):
            self.facts.add((chord(power, self.exp(rate), exponent),), ["the convexity of exp"])

    def _lemmas(self, cell: Cell | None) -> Lemmas:
        """Lemmas on sums, on the suggested ratios, on each logarithm and on their differences."""
        usable = [
            (x, log) for x, log in self.logs.items() if self.facts.cell_of(x.names) in (None, cell)
        ][:MAX_LOGARITHMS]
        pairs = [(a * self.inverse(b), s - t) for (a, s), (b, t) in combinations(usable, 2)]
        first, plain, paired = _by_lemma(self.ratios), _by_lemma(usable), _by_lemma(pairs)
        cells = [cell for cell in self.facts.cells if not cell.is_single]
        squares = {c: Reasons(["Cauchy-Schwarz"]) for x in cells for c in x.cauchy_schwarz()}
        empty = {c: Reasons() for x in cells for c in x.zero_if_empty()}
        # The order affects only the search. A proof often turns on a rate's log, as ln(1 - eta).
        rates = _by_lemma(x for x in usable if len(x[0].names) == 1 and len(x[0].top.terms) > 1)
        order = [squares, *first[:2], *rates, plain[0], paired[0], plain[1], paired[1], empty]
        return [*order, first[2], plain[2], paired[2]]

    # Functions with corners and jumps.

    def sqrt(self, x: Quotient) -> Quotient:
        if not self.facts.establishes(not_negative(x)):
            raise Stuck(f"it takes the root of {x}, which may be negative for all that is known")
        try:
            return self.exp(self.ln(x) * Fraction(1, 2))
        except Stuck:  # x may be 0
            root = self._unknown("sqrt", x)
        self.facts.add((not_negative(root),))
        self.facts.add((SignLiteral((root * root - x).top, "=="),))
        return root

    def greatest(self, values: Iterable[Quotient]) -> Quotient:
        first, *others = values = sorted(set(values), key=str)
        if all((x - first).constant is not None for x in others):
            return max(values, key=lambda x: (x - first).constant or 0)
        top = self._unknown("max", *values)
        for x in values:
            self.facts.add((not_negative(top - x),))
        self.facts.add(tuple(not_negative(x - top) for x in values))
        return top

    def floor(self, x: Quotient) -> Quotient:
        if x.constant is not None:
            return Quotient(math.floor(x.constant))
        whole = self._unknown("floor", x)
        self.facts.wholes.add(str(whole))
        self.facts.add((not_negative(x - whole),))
        self.facts.add((positive(whole + 1 - x),))
        return whole


def _by_lemma(ratios: Iterable[WithLog]) -> Lemmas:
    """For each lemma on logarithms, its instances at these positive values."""
    instances = [on_a_logarithm(r, log) for r, log in ratios if r.names]
    return [
        {clause: Reasons([name]) for clauses in instances for clause in clauses[i]}
        for i, name in enumerate(LOGARITHM_LEMMAS)
    ]


def _small_factors(number: int) -> list[Polynomial]:
    """Factors of a whole number: its primes below 100, and what is left."""
    factors = []
    for divisor in range(2, 100):
        while number % divisor == 0:
            factors.append(divisor)
            number //= divisor
    return [Polynomial.of(factor) for factor in (*factors, number) if factor > 1]
