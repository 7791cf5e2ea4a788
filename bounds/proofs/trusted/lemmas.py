"""What the prover takes as known about logarithms. Each is a standard inequality."""

from fractions import Fraction
from functools import lru_cache

from bounds.proofs.trusted.checker import Clause, SignLiteral
from bounds.proofs.trusted.polynomials import Quotient, product

LOGARITHM_LEMMAS = ("the monotonicity of ln", "ln(r) <= r - 1", "second-order bounds on ln")


def positive(x: Quotient) -> SignLiteral:
    return SignLiteral(x.top.primitive, ">")


def not_negative(x: Quotient) -> SignLiteral:
    return SignLiteral(x.top.primitive, ">=")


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


def chord(power: Quotient, base: Quotient, exponent: Quotient) -> SignLiteral:
    """Convexity: power <= 1 + (base - 1) t, for power = base^t and an exponent t in [0, 1]."""
    return not_negative((base - 1) * exponent + 1 - power)


def hoeffding(q: Quotient, s: Quotient, log: Quotient) -> SignLiteral:
    """Hoeffding's lemma: log <= q s + s^2/8, for q in [0, 1] and log <= ln(1 - q + q exp(s))."""
    return not_negative(q * s + s * s * Fraction(1, 8) - log)
