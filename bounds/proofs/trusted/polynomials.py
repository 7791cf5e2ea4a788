"""Polynomials over the fractions in named unknowns, and quotients of them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

from bounds.proofs.trusted.argument import Stuck

MAX_TERMS = 20_000
"""The most terms that one multiplication may make, before like terms are collected."""
MAX_FACTORED = 200

Monomial = tuple[str, ...]
"""Names in sorted order, each as often as its power."""
Rational = int | Fraction


class Polynomial:
    """An immutable sum of terms.

    >>> x = Polynomial.of("x")
    >>> print((x + 1) * (x - 1))
    x^2 - 1
    """

    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        summed: dict[Monomial, Rational] = {}
        for monomial, coefficient in terms:
            summed[monomial] = summed.get(monomial, 0) + coefficient
        ordered = sorted(summed, key=lambda monomial: (-len(monomial), monomial))
        self.terms = {monomial: summed[monomial] for monomial in ordered if summed[monomial]}
        """The non-zero coefficients by monomial, from the leading one down."""

    @staticmethod
    def of(x: Polynomial | Rational | str) -> Polynomial:
        if isinstance(x, Polynomial):
            return x
        return Polynomial([((x,), 1) if isinstance(x, str) else ((), x)])

    def __add__(self, other: Polynomial | Rational) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __mul__(self, other: Polynomial | Rational) -> Polynomial:
        ours, theirs = self.terms.items(), Polynomial.of(other).terms.items()
        if len(ours) * len(theirs) > MAX_TERMS:
            raise Stuck("a formula is too large when it is multiplied out")
        return Polynomial((tuple(sorted(m + k)), c * d) for m, c in ours for k, d in theirs)

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | Rational) -> Polynomial:
        return self + -other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        def term(monomial: Monomial, coefficient: Rational) -> str:
            powers = [x if k == 1 else f"{x}^{k}" for x, k in Counter(monomial).items()]
            digits = [str(abs(coefficient))] if abs(coefficient) != 1 or not powers else []
            return f"{'-' if coefficient < 0 else '+'} {' '.join(digits + powers)}"

        return " ".join(term(*pair) for pair in self.terms.items()).removeprefix("+ ") or "0"

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for monomial in self.terms for name in monomial)

    @property
    def constant(self) -> Fraction | None:
        """Its value, if it has no unknowns."""
        return None if self.names else Fraction(self.terms.get((), 0))

    @property
    def content(self) -> Fraction:
        """The positive c such that the polynomial over c has coprime whole coefficients."""
        common = math.gcd(*(c.numerator for c in self.terms.values())) or 1
        return Fraction(common, math.lcm(*(c.denominator for c in self.terms.values())))

    @property
    def primitive(self) -> Polynomial:
        content = self.content
        return Polynomial((monomial, int(c / content)) for monomial, c in self.terms.items())

    def divided_by(self, divisor: Polynomial) -> Polynomial | None:
        """The quotient, if long division leaves no remainder."""
        quotient, remainder = Polynomial(), self
        lead, lead_coefficient = next(iter(divisor.terms.items()))
        while remainder.terms:
            monomial, coefficient = next(iter(remainder.terms.items()))
            if Counter(lead) - Counter(monomial):
                return None
            rest = tuple(sorted((Counter(monomial) - Counter(lead)).elements()))
            term = Polynomial([(rest, Fraction(coefficient) / lead_coefficient)])
            quotient, remainder = quotient + term, remainder - term * divisor
        return quotient


def product(factors: Iterable[Polynomial], scale: Rational = 1) -> Polynomial:
    return math.prod(factors, start=Polynomial.of(scale))


@lru_cache(maxsize=4096)
def factored(p: Polynomial) -> tuple[Fraction, tuple[Polynomial, ...]]:
    """A number and the factors whose product is p. sympy finds them, and they are checked here."""
    if p.constant is not None:
        return p.constant, ()
    if len(p.terms) > MAX_FACTORED:
        raise Stuck("a formula is too large when it is multiplied out")
    from sympy import ZZ, ring  # slow to import

    names = sorted(p.names)
    polynomials, *_ = ring([f"x{i}" for i in range(len(names))], ZZ)
    theirs = polynomials({tuple(map(m.count, names)): c for m, c in p.primitive.terms.items()})
    number, parts = theirs.factor_list()
    factors = []
    for part, times in parts:
        monomials = (Counter(dict(zip(names, powers, strict=True))).elements() for powers in part)
        terms = zip(map(tuple, monomials), map(int, part.values()), strict=True)
        factors += [Polynomial(terms)] * times
    scale = p.content * int(number)
    if product(factors, scale) != p:
        raise Stuck(f"sympy gave wrong factors for {p}")
    return scale, tuple(sorted(factors, key=str))


class Quotient:
    """A polynomial divided by the factors in `below`, which the caller must have proved positive.

    So a quotient has the sign of its `top`.
    """

    def __init__(self, top: Polynomial | Rational | str, below: Iterable[Polynomial] = ()) -> None:
        self.top, kept = Polynomial.of(top), []
        for factor in sorted(below, key=str):
            if (cancelled := self.top.divided_by(factor)) is None:
                kept.append(factor)
            else:
                self.top = cancelled
        self.below = tuple(kept)

    def __add__(self, other: Quotient | Rational) -> Quotient:
        other = other if isinstance(other, Quotient) else Quotient(other)
        common = Counter(self.below) | Counter(other.below)
        a, b = (x.top * product((common - Counter(x.below)).elements()) for x in (self, other))
        return Quotient(a + b, common.elements())

    def __mul__(self, other: Quotient | Rational) -> Quotient:
        other = other if isinstance(other, Quotient) else Quotient(other)
        return Quotient(self.top * other.top, self.below + other.below)

    def __neg__(self) -> Quotient:
        return self * -1

    def __sub__(self, other: Quotient | Rational) -> Quotient:
        return self + -other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotient) and (self.top, self.below) == (other.top, other.below)

    def __hash__(self) -> int:
        return hash((self.top, self.below))

    def __str__(self) -> str:
        top, *below = (f"({p})" if " " in p.text else p.text for p in (self.top, *self.below))
        return "/".join([top, *below]) if below else self.top.text

    @property
    def names(self) -> frozenset[str]:
        return self.top.names.union(*(factor.names for factor in self.below))

    @property
    def constant(self) -> Fraction | None:
        return None if self.below else self.top.constant
