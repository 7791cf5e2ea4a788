"""Checks on the arguments of learners, classes and games; each error names argument and value."""

import inspect
import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, TypeVar

Ratio = int | float | Fraction


class Irrational(float):
    """The float nearest to an irrational number, with the number's exact form."""

    text: str
    """The number as a formula."""
    source: Any = None
    """The number itself, if it came from `bounds`, which alone can compute with it."""
    square: Fraction | None = None
    """Its square, if that is known to be a fraction."""


def exact(name: str, value: object) -> Fraction:
    """The number as a fraction. A float means the simple one that it stands for: 0.1 is 1/10."""
    if isinstance(value, Irrational):
        raise ValueError(
            f"{name}={value.text} is not a fraction, and this computes exactly; "
            f"write a decimal such as {value:.6g}"
        )
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name}={value!r} is not a number")
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not math.isfinite(value):
        raise ValueError(f"{name}={value} is not finite")
    simple = Fraction(float(value)).limit_denominator(10**6)
    return simple if float(simple) == float(value) else Fraction(str(value))


def whole(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    number = exact(name, value)
    if number.denominator != 1 or number < least:
        raise ValueError(f"{name}={brief(number)} must be a whole number, {least} or more")
    if most is not None and number > most:
        raise ValueError(f"{name}={brief(number)} is above the limit of {most:,}")
    return number.numerator


def within(name: str, value: object, interval: str) -> Fraction:
    """The number as a fraction. It must lie in an interval written like "[0, 1)" or "(1, inf)"."""
    number = exact(name, value)
    low, high = (math.inf if "inf" in end else Fraction(end) for end in interval[1:-1].split(","))
    above = number >= low if interval[0] == "[" else number > low
    below = number <= high if interval[-1] == "]" else number < high
    if not (above and below):
        raise ValueError(f"{name}={brief(number)} is outside {interval}")
    return number


def real(name: str, value: object, interval: str = "[1e-30, 1e30]") -> Fraction | Irrational:
    """Like `within`, but also accepts an irrational number, for code that computes in floats."""
    if not isinstance(value, Irrational):
        return within(name, value, interval)
    within(name, float(value), interval)
    return value


def flag(name: str, value: object) -> bool:
    if value not in (0, 1):
        raise ValueError(f"{name}={value!r} must be true or false")
    return bool(value)


def one_of(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} must be one of {', '.join(map(repr, choices))}")
    return value


def brief(number: int | Fraction) -> str:
    """A number for a message: as the decimal it was likely typed as, and never a page long."""
    if isinstance(number, Integral) or number.denominator == 1:
        digits = int(abs(int(number)).bit_length() * math.log10(2))
        return str(number) if digits < 20 else f"about {'-' if number < 0 else ''}10^{digits}"
    if max(abs(number.numerator), number.denominator) > 10**300:
        return "a fraction of hundreds of digits"
    return str(float(number)) if Fraction(str(float(number))) == number else str(number)


class Declared:
    """A learner, class or game that a claim can name. It prints and compares by its arguments."""

    def __init__(self, **arguments: Any) -> None:
        self.arguments = arguments

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) and name in vars(self).get("arguments", ()):
            raise AttributeError(f"`{name}` cannot be changed; make a new {type(self).__name__}")
        super().__setattr__(name, value)

    @property
    def symbols(self) -> dict[str, Any]:
        """The values that a theorem may read from this object, by name."""
        return self.arguments

    def __repr__(self) -> str:
        given = (f"{name}={spell(x)}" for name, x in self.arguments.items() if x is not None)
        return f"{type(self).__name__}({', '.join(given)})"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Declared)
            and type(self) is type(other)
            and self.arguments == other.arguments
        )

    def __hash__(self) -> int:
        return hash(type(self))


def kind_of(thing: object) -> type:
    return thing if inspect.isclass(thing) else type(thing)


def require_unaltered(thing: object) -> None:
    """Refuse a built-in whose methods a user has overridden or added to. Searches ignore those."""
    kind = kind_of(thing)
    ours = [k for k in kind.__mro__ if _is_built_in(k)]
    if not ours or ours[0] is Declared or inspect.isabstract(ours[0]):
        return
    theirs = kind.__mro__[: kind.__mro__.index(ours[0])]
    added = [name for k in theirs for name, member in vars(k).items() if _is_method(member)]
    patched = (name for name in vars(thing) if inspect.isfunction(getattr(ours[0], name, None)))
    for name in [*added, *patched] if thing is not kind else added:
        if name not in _HARMLESS:
            raise ValueError(
                f"{kind.__name__} has its own `{name}`, but derives from the built-in "
                f"{ours[0].__name__}, whose methods are private. Write a class of your own"
            )


def _is_method(member: object) -> bool:
    return inspect.isroutine(member) or isinstance(member, property)


def _is_built_in(kind: type) -> bool:
    return issubclass(kind, Declared) and kind.__module__.startswith(("learners.", "adversaries."))


_HARMLESS = ("__init__", "__repr__", "__str__")


def spell(value: object) -> str:
    """A value as a claim file would write it."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, str):
        return f"'{value}'" if '"' in value else f'"{value}"'
    if isinstance(value, Irrational):
        return value.text
    return str(value) if isinstance(value, Fraction) else repr(value)


F = TypeVar("F", bound=Callable[..., Any])


def is_slow(
    vet: Callable[..., object], evidence: Callable[..., dict[str, Any]] | None = None
) -> Callable[[F], F]:
    """Mark a function as too slow to call before its point runs. `vet` checks its arguments.

    `evidence` takes the same arguments. It returns a witness of the value, such as a shattered set,
    for the report of a refutation.
    """

    def marked(function: F) -> F:
        function.vet, function.evidence = vet, evidence  # type: ignore[attr-defined]
        return function

    return marked
