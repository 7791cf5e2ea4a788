"""Converting values between Python, TOML and the formula language."""

import math
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from numbers import Real as RealNumber
from typing import Any

from bounds.exact.arithmetic import multiply
from bounds.exact.comparison import settle
from bounds.exact.reals import Real, to_float
from bounds.formulas.evaluation import Items, Scope, is_number
from bounds.formulas.parser import parse
from bounds.formulas.printing import exact_text, is_sympy, to_text
from bounds.formulas.syntax import FormulaError, Node, Place
from learners.arguments import Irrational, exact
from verify.claims.claim import name_of

_parse = lru_cache(maxsize=4096)(parse)
_SYMPY_CONSTANTS = {"pi": {"Pi"}, "inf": {"Infinity", "NegativeInfinity"}}


def to_node(value: Any, callables: Collection[str], defined: Collection[str] = ()) -> Node:
    """A declared value as a formula: text is parsed, and an object becomes a constant."""
    if is_sympy(value):
        if value.is_Boolean and not value.args:
            raise ValueError("sympy has already decided this relation; write it as text")
        for name, constant in _SYMPY_CONSTANTS.items():
            if name in defined and constant & {type(atom).__name__ for atom in value.atoms()}:
                raise FormulaError(
                    f"`{name}` is both sympy's constant and a parameter; rename that"
                )
        value = to_text(value)
    elif isinstance(value, Decimal | RealNumber) and not isinstance(value, Rational):
        if math.isnan(value):
            raise ValueError("nan is not a number")
        value = str(value).lower().replace("infinity", "inf").replace("e+", "e")
        defined = ()
    if isinstance(value, str):
        return _parse(value, frozenset(callables), frozenset(defined))
    if isinstance(value, list | tuple):
        items = tuple(to_node(item, callables, defined) for item in value)
        return Node("list", "[]", items, _nowhere(f"[{', '.join(item.text for item in items)}]"))
    return constant_node(from_python(value))


def constant_node(value: Any) -> Node:
    return Node("constant", value, (), _nowhere(str(show(value))))


def _nowhere(text: str) -> Place:
    """The place of a node that was not parsed from any source, and so is its own whole text."""
    return Place(text, 0, len(text))


def from_python(value: Any) -> Any:
    """The value with a number made exact. A float becomes the simple fraction it stands for."""
    if isinstance(value, Irrational):
        return value.source or Scope({}).number(_parse(value.text))
    if isinstance(value, Rational) or (isinstance(value, float) and math.isfinite(value)):
        return value if isinstance(value, bool) else exact("value", value)
    return value


def show(value: Any) -> int | str:
    """A parameter as reports hold it: an integer, or text that reads back as the value."""
    if isinstance(value, Fraction) and value.denominator == 1 and abs(value) < 10**300:
        return value.numerator
    if isinstance(value, Items):
        return value.brackets[0] + ", ".join(str(show(item)) for item in value) + value.brackets[1]
    return exact_text(value) if is_number(value) else name_of(value)


def for_built_in(value: Any) -> Any:
    """The value as an argument of a built-in, which gets exact numbers."""
    if isinstance(value, Items):
        items = Items(map(for_built_in, value))
        items.brackets = value.brackets
        return items
    value = settle(value) if isinstance(value, Real) else value
    if isinstance(value, Real):
        rounded, square = Irrational(to_float(value)), settle(multiply(value, value))
        rounded.text, rounded.source = exact_text(value), value
        rounded.square = square if isinstance(square, Fraction) else None
        return rounded
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def for_foreign(value: Any, written: str = "") -> Any:
    """The value as an argument of users' code, which gets plain ints and floats.

    A whole number becomes an int, unless it was `written` with a decimal point.
    """
    if isinstance(value, Items):
        return (tuple if value.brackets == "()" else list)(for_foreign(item) for item in value)
    if not is_number(value):
        return value
    value = settle(value)
    is_whole = isinstance(value, Fraction) and value.denominator == 1
    return int(value) if is_whole and "." not in written else to_float(value)
