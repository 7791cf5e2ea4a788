"""Proving that a real number is exactly zero, which no interval can show."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import gcd

import sympy
from sympy.polys.polyerrors import BasePolynomialError

from bounds.exact.reals import Finite, Real, enclose

# Past these, computer algebra can run for hours; the comparison is left undecided instead.
MAX_OPERATIONS = 300
MAX_EXPONENT = 200


def is_provably_zero(x: Real) -> bool:
    """Whether x can be proved zero, by cancelling logarithms of pairwise coprime integers."""
    if x.size > MAX_OPERATIONS or x.bits > 50_000:
        return False
    integers = {n for q in _fractions(x) for n in (abs(q.numerator), q.denominator)}
    expression = _Rewriter(_coprime_base(integers)).value(x)
    if expression.is_Rational:
        return bool(expression == 0)
    if _expanded_terms(expression) > 5000:
        return False
    numerator = sympy.expand(sympy.numer(sympy.together(expression)))
    return bool(numerator == 0) or _is_algebraic_zero(numerator)


def _expanded_terms(x: sympy.Expr) -> int:
    """An overestimate of the number of terms that multiplying x out would give."""
    counts = [_expanded_terms(operand) for operand in x.args]
    if x.is_Add:
        return sum(counts)
    if x.is_Pow and x.exp.is_Rational:
        return int(counts[0] ** min(int(abs(x.exp)) or 1, 13))
    return int(sympy.prod(counts))


def _is_algebraic_zero(x: sympy.Expr) -> bool:
    roots = [power.exp.q for power in x.atoms(sympy.Pow) if power.exp.is_Rational]
    if x.free_symbols or x.has(sympy.log, sympy.exp, sympy.pi, sympy.E) or sympy.prod(roots) > 32:
        return False
    try:
        return bool(sympy.minimal_polynomial(x).is_Symbol)
    except (BasePolynomialError, NotImplementedError):
        return False


def _fractions(x: Finite) -> Iterator[Fraction]:
    if isinstance(x, Fraction):
        yield x
    else:
        for operand in x.operands:
            yield from _fractions(operand)


def _coprime_base(integers: Iterable[int]) -> list[int]:
    """Pairwise coprime numbers, found by gcds, such that each integer is a product of them."""
    base: list[int] = []
    waiting = sorted(integers, reverse=True)
    while waiting:
        if (n := waiting.pop()) <= 1:
            continue
        other = next((b for b in base if gcd(b, n) > 1), None)
        if other is None:
            base.append(n)
            continue
        base.remove(other)
        common = gcd(other, n)
        waiting += [common, *(m // common ** sympy.multiplicity(common, m) for m in (other, n))]
    return base


class _Rewriter:
    """Turns exact numbers into sympy's, with each logarithm of a fraction split over the base."""

    def __init__(self, base: list[int]) -> None:
        self.base = base

    def value(self, x: Finite) -> sympy.Expr:
        if isinstance(x, Fraction):
            return sympy.Rational(x.numerator, x.denominator)
        match x.operation, x.operands:
            case "add", terms:
                return sympy.Add(*map(self.value, terms))
            case "mul", factors:
                return sympy.Mul(*map(self.value, factors))
            case "ln", (argument,):
                return self.ln(argument)
            case "exp", (exponent,):
                return self.exp(self.value(exponent))
            case "pow", (base, Fraction() as exponent) if _is_small_power(x, exponent):
                return self.value(base) ** self.value(exponent)
            case "pow", (base, exponent):
                if _is_positive(base):
                    return self.exp(self.value(exponent) * self.ln(base))
                return sympy.Dummy()
            case _:
                return sympy.pi

    def ln(self, x: Finite) -> sympy.Expr:
        if isinstance(x, Fraction):
            return self.ln_of_integer(x.numerator) - self.ln_of_integer(x.denominator)
        match x.operation, x.operands:
            case "mul", factors if all(map(_is_positive, factors)):
                return sympy.Add(*map(self.ln, factors))
            case "pow", (base, exponent) if _is_positive(base):
                return self.value(exponent) * self.ln(base)
            case "exp", (exponent,):
                return self.value(exponent)
            case _:
                return sympy.log(self.value(x))

    def ln_of_integer(self, n: int) -> sympy.Expr:
        return sympy.Add(*(sympy.multiplicity(b, n) * sympy.log(b) for b in self.base))

    def exp(self, x: sympy.Expr) -> sympy.Expr:
        if _expanded_terms(x) > 500:
            return sympy.Dummy()
        x = sympy.expand(x, log=False)
        if any(abs(q) > 100_000 for q in x.atoms(sympy.Rational)):
            return sympy.Symbol(f"exp({sympy.srepr(x)})")  # sympy would compute the vast power
        return sympy.exp(x)


def _is_small_power(power: Real, exponent: Fraction) -> bool:
    small = abs(exponent.numerator) <= MAX_EXPONENT and exponent.denominator <= MAX_EXPONENT
    return small and (exponent.denominator == 1 or power.bits < 2000)


def _is_positive(x: Finite) -> bool:
    return bool(enclose(x, 256).a > 0)
