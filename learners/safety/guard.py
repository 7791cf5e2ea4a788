"""Calling users' code, so that any failure becomes a fault with the rounds that led to it."""

import math
import traceback
from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeVar, cast

import numpy as np

from learners.arguments import within
from learners.protocols import Past
from learners.safety.faults import Crash, Hang, LearnerFault, Stop, fault
from learners.safety.ownership import is_our_file

T = TypeVar("T")


class Interruption(BaseException):
    """Raised inside a call that must stop. Its message follows the call's name, as in "predict"."""


class Watch:
    """The state of calls into users' code, for a watchdog to read."""

    def __init__(self) -> None:
        self.calls: Any = [0]
        """One counter, odd during a call. A worker may swap in memory that survives a crash."""
        self.fatal: tuple[int, str] | None = None
        """Which call killed an earlier attempt, and how. That call is reported and not rerun."""

    @property
    def is_in_a_call(self) -> bool:
        return bool(self.calls[0] % 2)


WATCH = Watch()


def guarded(doing: str, past: Past | None, function: Callable[..., T], *arguments: Any) -> T:
    """Call users' code as part of a run. An exception becomes a `Crash`, which a replay shows."""
    calls = WATCH.calls
    if calls[0] % 2:  # users' code that itself uses an adapter
        return function(*arguments)
    calls[0] += 1
    try:
        if WATCH.fatal and WATCH.fatal[0] == calls[0]:
            raise fault(f"{doing} {WATCH.fatal[1]}", past)
        return function(*arguments)
    except LearnerFault as known:
        raise known.after(past) from None
    except Stop:
        raise
    except BaseException as problem:
        raise _crash(doing, problem).after(past) from None
    finally:
        calls[0] += 1


def probed(doing: str, past: Past | None, function: Callable[..., T], *arguments: Any) -> T:
    """`guarded` for a call that a replay would not make, such as copying. It raises no `Crash`."""
    try:
        return guarded(doing, past, function, *arguments)
    except Crash as crash:
        raise LearnerFault(str(crash), crash.traceback, crash.rounds) from None


def label_of(hypothesis: Any, x: Any) -> int:
    try:
        label = hypothesis(x)
        if label in (0, 1):
            return int(label)
    except LearnerFault:
        raise
    except Exception as problem:
        raise _crash(f"on {x!r:.80} the hypothesis", problem) from None
    raise LearnerFault(f"on {x!r:.80} the hypothesis gave {label!r:.60}, which is not 0 or 1")


def read_number(name: str, value: object) -> Fraction | float:
    """A user's value as a finite number. A NumPy float keeps its type, and so its precision."""
    if type(value) is Fraction or (isinstance(value, float) and math.isfinite(value)):
        return value  # the usual cases, without the slow tests
    value = int(value) if isinstance(value, np.bool_) else value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real) or not math.isfinite(value):
        raise Crash(f"{name} is {value!r:.80}, which is not a finite number")
    return cast(float, value) if isinstance(value, np.floating) else float(value)


def read_vector(name: str, value: Any) -> tuple[Any, ...]:
    """A user's sequence of finite numbers, as a tuple of ints, fractions and floats."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if type(value) not in (list, tuple) and (
        isinstance(value, str) or not isinstance(value, Sequence)
    ):
        raise Crash(f"{name} is {value!r:.80}, which is not a sequence of numbers")
    if all(type(x) is float for x in value) and math.isfinite(sum(value)):
        return tuple(value)
    numbers = (x if type(x) is int else read_number(f"a number in {name}", x) for x in value)
    return tuple(x if isinstance(x, int | Fraction) else float(x) for x in numbers)


def _crash(doing: str, problem: BaseException) -> Crash:
    kind = Hang if isinstance(problem, Interruption) else Crash
    return kind(f"{doing} {_what_happened(problem)}", _their_frames(problem))


def _what_happened(problem: BaseException) -> str:
    if isinstance(problem, Interruption):
        return str(problem)
    if isinstance(problem, SystemExit):
        return f"exited with {problem.code!r}"
    if isinstance(problem, MemoryError):
        return "ran out of memory"
    return "raised " + traceback.format_exception_only(problem)[-1].strip()


def _their_frames(problem: BaseException) -> str:
    traceback.clear_frames(problem.__traceback__)
    frames = traceback.extract_tb(problem.__traceback__)
    if isinstance(problem, Interruption):
        frames.pop()  # the watchdog's own
    theirs = [frame for frame in frames if not is_our_file(frame.filename)]
    return "".join(traceback.format_list(theirs))


MAX_QUERIES = 100_000


def is_true(value: Any) -> bool:
    if value not in (0, 1):
        raise LearnerFault(f"a query gave {value!r:.60}; it must be true or false")
    return bool(value)


def checked_tolerance(mu: object, theta: object, asked: int) -> tuple[Fraction, Fraction]:
    """A statistical query's mu and theta as fractions. Raises if too many queries were asked."""
    if asked >= MAX_QUERIES:
        raise LearnerFault(f"the learner asked more than {MAX_QUERIES:,} queries")
    return within("mu", mu, "(0, 1)"), within("theta", theta, "(0, inf)")
