"""What the prover takes as known about logarithms. Each is a standard inequality."""

from fractions import Fraction
from functools import lru_cache

from bounds.proofs.trusted.checker import Clause, Sign
from bounds.proofs.trusted.polynomials import Quotient, product

LOGARITHM_LEMMAS = ("the monotonicity of ln", "ln(r) <= r - 1", "second-order bounds on ln")


def positive(x: Quotient) -> Sign:
    return Sign(x.top.primitive, ">")


def not_negative(x: Quotient) -> Sign:
    return Sign(x.top.primitive, ">=")


@lru_cache(maxsize=4096)
def on_a_logarithm(r: Quotient, log: Quotient) -> tuple[list[Clause], ...]:
    """True clauses for r > 0 and log = ln(r): a list for each name in LOGARITHM_LEMMAS."""
    top, bottom = Quotient(r.top), Quotient(product(r.below))
    signs, tangents, curves = list[Clause](), list[Clause](), list[Clause]()
    for a, b, ln in ((top, bottom, log), (bottom, top, -log)):  # ln is that of a/b
        signs += [(positive(a - b), not_negative(-ln)), (not_negative(a - b), positive(-ln))]
        tangents += [(not_negative(a - b - b * ln),)]
        # For r >= 1:  2 (r - 1)/(r + 1) <= ln(r) <= (r - 1/r)/2.
        gaps = (a + b) * ln - (a - b) * 2, a * a - b * b - a * b * ln * 2
        curves += [(positive(b - a), not_negative(gap)) for gap in gaps]
    return signs, tangents, curves


def chord(power: Quotient, base: Quotient, exponent: Quotient) -> Sign:
    """For power = base^exponent with the exponent in [0, 1]: it lies under its chord."""
    return not_negative((base - 1) * exponent + 1 - power)


def hoeffding(q: Quotient, s: Quotient, log: Quotient) -> Sign:
    """For q in [0, 1] and log <= ln(1 - q + q exp(s)): Hoeffding's lemma."""
    return not_negative(q * s + s * s * Fraction(1, 8) - log)
