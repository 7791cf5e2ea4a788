"""The data around a learner's object in which it could keep state unseen."""

from __future__ import annotations

import inspect
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from learners.snapshots import freeze


def surroundings(learner: Any) -> dict[str, bytes]:
    """Snapshots of class attributes, module globals, closures and default arguments, by name."""
    found = {"the global generator of `random`": freeze(random.getstate())}
    for name, value in _candidates(type(learner)):
        if not name.endswith("__`") and not callable(value) and not inspect.ismodule(value):
            with suppress(Exception):  # what cannot be pickled cannot be watched
                found[name] = freeze(value)
    return found


def _candidates(kind: type) -> Iterator[tuple[str, Any]]:
    for base in kind.__mro__[:-1]:
        module = vars(sys.modules[base.__module__]) if base.__module__ in sys.modules else {}
        for name, member in vars(base).items():
            yield f"the class attribute `{name}`", member
            if inspect.isfunction(member):
                module = member.__globals__ if member.__module__ == base.__module__ else module
                cells = inspect.getclosurevars(member).nonlocals
                yield from ((f"the enclosing variable `{n}`", x) for n, x in cells.items())
                yield f"a default argument of `{name}()`", member.__defaults__
        used = {n for f in module.values() for n in _names(f, base.__module__)} | _names(
            base, base.__module__
        )
        yield from ((f"the global `{name}`", module[name]) for name in sorted(used & module.keys()))


def _names(thing: Any, module: str) -> set[str]:
    """The global names that a function, or the methods of a class, mention."""
    if not (inspect.isclass(thing) or inspect.isfunction(thing)) or thing.__module__ != module:
        return set()
    functions = vars(thing).values() if inspect.isclass(thing) else [thing]
    codes = [f.__code__ for f in functions if inspect.isfunction(f)]
    for code in codes:
        codes.extend(filter(inspect.iscode, code.co_consts))
    return {name for code in codes for name in code.co_names}
