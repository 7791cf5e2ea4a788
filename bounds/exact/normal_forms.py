"""Keeping irrational numbers small through a long calculation, by collecting like terms."""

from collections import Counter
from fractions import Fraction
from functools import reduce

from bounds.exact import arithmetic
from bounds.exact.reals import Finite, Number, Real

_Product = frozenset[tuple[Real, int]]
"""Atoms with their whole exponents. An atom, such as ln(2), is a part that is not expanded."""
_Sum = dict[_Product, Fraction]
"""The coefficient of each product."""


class NormalForms:
    """Multiplies numbers out and collects like terms. Equal results are one and the same object.

    >>> normal, e = NormalForms(), arithmetic.CONSTANTS["e"]
    >>> normal(arithmetic.divide(arithmetic.add(e, e), e))
    Fraction(2, 1)
    """

    def __init__(self) -> None:
        self._atoms: dict[tuple[object, ...], Real] = {}
        self._numbers: dict[frozenset[tuple[_Product, Fraction]], Finite] = {}
        self._forms: dict[Finite, _Sum] = {}

    def __call__(self, x: Number) -> Number:
        if not isinstance(x, Real):
            return x
        form = {product: c for product, c in self._form(x).items() if c}
        if (key := frozenset(form.items())) not in self._numbers:
            number = arithmetic.add(*(_term(product, c) for product, c in form.items()))
            assert not isinstance(number, float)
            self._numbers[key], self._forms[number] = number, form
        return self._numbers[key]

    def _form(self, x: Finite) -> _Sum:
        """x as a sum of products. A sum is multiplied out only up to its square."""
        if isinstance(x, Fraction):
            return {frozenset(): x} if x else {}
        if x in self._forms:
            return self._forms[x]
        if x.operation in ("add", "mul"):
            return reduce(_plus if x.operation == "add" else _times, map(self._form, x.operands))
        operands = tuple(map(self, x.operands))
        match x.operation, operands:
            case "pow", (Real() as base, Fraction(denominator=1) as k) if 1 <= k <= 2:
                return reduce(_times, [self._form(base)] * int(k))
            case "pow", (Real() as base, Fraction(denominator=1) as k) if (
                len(self._form(base)) == 1
            ):
                ((product, c),) = self._form(base).items()
                return {frozenset((atom, n * int(k)) for atom, n in product): c ** int(k)}
        atom = self._atoms.setdefault((x.operation, *operands), x)
        return {frozenset([(atom, 1)]): Fraction(1)}


def _term(product: _Product, c: Fraction) -> Number:
    powers = (atom if k == 1 else Real("pow", (atom, Fraction(k))) for atom, k in product)
    return arithmetic.multiply(c, *powers)


def _plus(a: _Sum, b: _Sum) -> _Sum:
    return a | {product: a.get(product, 0) + c for product, c in b.items()}


def _times(a: _Sum, b: _Sum) -> _Sum:
    total: _Sum = {}
    for ours, c in a.items():
        for theirs, d in b.items():
            powers = Counter(dict(ours))
            powers.update(dict(theirs))
            product = frozenset((atom, k) for atom, k in powers.items() if k)
            total[product] = total.get(product, 0) + c * d
    return total
