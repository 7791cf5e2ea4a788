"""Exact numbers and sympy expressions as text. sympy is imported only for its expressions."""

import math
import re
import sys
from fractions import Fraction
from typing import Any

from mpmath import mpf, nstr

from bounds.exact.comparison import settle
from bounds.exact.reals import Finite, Number, Real, bit_length, enclose, to_float


def is_sympy(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("sympy"), "Basic", ()))


def to_text(expression: Any) -> str:
    """A sympy expression or relation in the formula language.

    >>> import sympy
    >>> n = sympy.Symbol("n")
    >>> to_text(sympy.ceiling(sympy.log(n)) <= n**2)
    'ceil(ln(n)) <= n^2'
    """
    from bounds.formulas.symbolic import as_text

    return as_text(expression)


def exact_text(x: Number) -> str:
    """A formula for x; or "~" and its leading digits, if that would run to thousands of digits."""
    x = settle(x)
    if isinstance(x, float):
        return str(x)
    if bit_length(x) > 10_000 or (isinstance(x, Real) and x.size > 200):
        return f"~{nstr(mpf(enclose(x, 256).mid._mpi_[0]), 15)}"
    return _spell(x, 0)


def _spell(x: Finite, binding: int) -> str:
    """x as text, bracketed if its precedence is below `binding`: 1 in a product, 2 in a power."""
    if isinstance(x, Fraction):
        text, strength = str(x), 0 if x < 0 else 1 if x.denominator > 1 else 3
    elif x.operation == "add":
        terms = [_spell(term, 0) for term in x.operands if term != 0]
        if len(terms) == 1:
            return _spell(x.operands[0], binding)
        text, strength = " + ".join(terms).replace("+ -", "- "), 0
    elif x.operation == "mul":
        below = [y.operands[0] for y in x.operands if isinstance(y, Real) and _is_reciprocal(y)]
        above = [y for y in x.operands if y != 1 and not _is_reciprocal(y)]
        # A fraction needs no brackets at the front, even if it is negative.
        factors = (_spell(y, 1 if i or isinstance(y, Real) else 0) for i, y in enumerate(above))
        numerator = re.sub(r"^-1\*", "-", "*".join(factors)) or "1"
        text = "/".join([numerator, *(_spell(y, 2) for y in below)])
        strength = 0 if text.startswith("-") else 1
    elif x.operation == "pow":
        text, strength = "^".join(_spell(y, 3) for y in x.operands), 2
    else:
        text, strength = x.operation + "".join(f"({_spell(y, 0)})" for y in x.operands), 3
    return f"({text})" if strength < binding else text


def _is_reciprocal(x: Finite) -> bool:
    return isinstance(x, Real) and x.operation == "pow" and x.operands[1] == -1


def to_plain(x: Number) -> int | float:
    """x for JSON or a table: an int if it is whole and within the floats' range, else a float."""
    x = settle(x)
    if isinstance(x, Fraction) and x.denominator == 1 and math.isfinite(to_float(x)):
        return x.numerator
    return to_float(x)
