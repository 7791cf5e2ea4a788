"""How reports print numbers, parameters and users' text."""

import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any


def counted(n: int, one: str, many: str = "") -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def points(count: int) -> str:
    return counted(count, "point")


def first_few(items: Sequence[str], most: int, separator: str = " ") -> str:
    """The first `most` items, and a count of the rest."""
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest


def number(x: float, digits: int = 4) -> str:
    is_whole = abs(x) < 1e9 and x == int(x)
    if is_whole or 10 ** (digits - 1) <= abs(x) < 1e9:
        return f"{x:.0f}" if is_whole else f"{x:.1f}"
    return f"{x:.{digits}g}"


def point_text(params: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in params.items())


def at_point(params: Mapping[str, Any]) -> str:
    """Words such as " at n=8 k=2" to put in a sentence; empty if there are no parameters."""
    return f" at {point_text(params)}" if params else ""


def variables_of(target: str) -> list[int]:
    """The coordinates that a formula such as `x1 | x3` reads, counted from 0."""
    return sorted({int(digits) - 1 for digits in re.findall(r"\bx([1-9]\d{0,8})\b", target)})


def as_number(parameter: object) -> float | None:
    """A parameter such as 8 or "1/2" as a float; None for any other kind."""
    is_numeral = re.fullmatch(r"-?\d{1,300}(/[1-9]\d{0,299})?", str(parameter))
    return float(Fraction(str(parameter))) if is_numeral else None


def numbers_apart(a: float, b: float) -> tuple[str, str]:
    """Both numbers as short text, with more digits if that is needed to tell them apart."""
    digits = next((d for d in (4, 6, 9) if a == b or number(a, d) != number(b, d)), 4)
    return number(a, digits), number(b, digits)


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def rounded_up(limit: Fraction, digits: int) -> Decimal:
    """An upper limit to so many significant digits, rounded so that it still holds."""
    return Context(digits, ROUND_CEILING).divide(limit.numerator, limit.denominator).normalize()
