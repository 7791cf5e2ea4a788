"""Guessing useful case splits, each on the sign of a polynomial, if no sum of products is found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from bounds.proofs.trusted.checker import SignLiteral
from bounds.proofs.trusted.polynomials import MAX_FACTORED, Polynomial, factored, product

MAX_ROOTS = 3

Elimination = tuple[SignLiteral, SignLiteral, Polynomial]
"""A literal to keep, one to replace, and what is left of the two (up to its sign)."""


def eliminations(literals: Sequence[SignLiteral]) -> Iterator[Elimination]:
    """Each way to cancel an unknown in which two literals are linear, the rarest unknown first."""
    uses = Counter(name for p, _ in literals for name in p.names)
    found = []
    for kept, replaced in permutations(literals, 2):
        shared = kept.polynomial.names & replaced.polynomial.names
        for name in sorted(shared) if replaced.relation != "==" else ():
            ours, theirs = (_by_powers(x.polynomial, name) for x in (kept, replaced))
            if len(ours) == len(theirs) == 2:
                rest = ours[0] * theirs[1] - ours[1] * theirs[0]
                rank = uses[name], len(rest.terms), len(kept.polynomial.terms)
                found.append((rank, kept, replaced, rest))
    for _, kept, replaced, rest in sorted(found, key=lambda entry: entry[0]):
        if rest.names:
            yield kept, replaced, _without_signed_factors(rest, literals)


def _without_signed_factors(p: Polynomial, literals: Sequence[SignLiteral]) -> Polynomial:
    """p without the factors that the literals already show to be positive or negative."""
    signed = {q * sign for q, relation in literals if relation == ">" for sign in (1, -1)}
    rest = product(factor for factor in _factors(p) if factor not in signed)
    return rest if rest.names else p.primitive


def likely_roots(literals: Sequence[SignLiteral]) -> list[Polynomial]:
    """Polynomials q for which q^2 >= 0 may help, found by factoring and completing squares."""
    signed = {p * sign for p, _ in literals for sign in (1, -1)}
    linear = (p for p, _ in literals if all(len(monomial) < 2 for monomial in p.terms))
    limited = {name for p in linear if len(p.names) == 1 for name in p.names}
    largest = sorted((p for p, _ in literals), key=lambda p: -len(p.terms))
    parts = [c for p in largest for name in sorted(p.names) for c in _by_powers(p, name)[1:]]
    squared = (f for p in (*largest, *parts) for f, k in Counter(_factors(p)).items() if k > 1)
    completed = (root for p in largest[:1] for root in _completed(p, limited))
    roots = (x for x in dict.fromkeys([*squared, *completed]) if x not in signed)
    return [x for x in roots if len(x.terms) > 1 or not x.names <= limited][:MAX_ROOTS]


def _completed(p: Polynomial, limited: set[str]) -> Iterator[Polynomial]:
    """What is squared in completing p's squares. Unknowns with a linear limit are taken last."""
    for factor, times in Counter(_factors(p)).items():
        quadratic = [x for x in sorted(factor.names) if len(_by_powers(factor, x)) == 3]
        if times > 1:
            yield factor
        elif name := min(quadratic, key=limited.__contains__, default=None):
            c, b, a = _by_powers(factor, name)
            slope = a * Polynomial.of(name) * 2 + b
            yield from (root for root in _factors(slope) if name in root.names)
            yield from _completed(a * c * 4 - b * b, limited)


def _factors(p: Polynomial) -> Sequence[Polynomial]:
    return factored(p)[1] if len(p.terms) <= MAX_FACTORED else ()


def _by_powers(p: Polynomial, name: str) -> list[Polynomial]:
    """The coefficients of p as a polynomial in this unknown, from the power 0 up."""
    terms = [(m.count(name), tuple(x for x in m if x != name), c) for m, c in p.terms.items()]
    degree = max((power for power, _, _ in terms), default=0)
    return [Polynomial((m, c) for power, m, c in terms if power == k) for k in range(degree + 1)]
