"""Looking inside a learner and around it, without trusting its own account of its state."""

from __future__ import annotations

import inspect
import random
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from types import CodeType, MemberDescriptorType
from typing import Any

import numpy as np

from learners.snapshots import SHARED, freeze, is_inner_function, thaw

_PLAIN = (int, float, complex, str, bytes, type(None), np.generic)
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def _parts(thing: Any) -> dict[Any, Any]:
    """What an object holds, by name or position."""
    if is_inner_function(thing):
        return {"defaults": thing.__defaults__, **inspect.getclosurevars(thing).nonlocals}
    if isinstance(thing, (*SHARED, *_PLAIN)) or inspect.isroutine(thing):
        return {}
    parts: dict[Any, Any] = dict(getattr(thing, "__dict__", {}))
    for base in type(thing).__mro__:
        for name in vars(base) if "__slots__" in vars(base) else ():
            if isinstance(vars(base)[name], MemberDescriptorType) and hasattr(thing, name):
                parts[name] = getattr(thing, name)
    if isinstance(thing, list | tuple | deque | dict):
        parts.update(enumerate(thing.items() if isinstance(thing, dict) else thing))
    return parts


def _contents(root: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Everything reachable, breadth first, each with the names of its parts."""
    waiting, seen = deque([root]), {}
    while waiting:
        if isinstance(thing := waiting.popleft(), _PLAIN):
            yield thing, []
        elif id(thing) not in seen:
            seen[id(thing)], parts = thing, _parts(thing)
            names = sorted(parts, key=str)
            yield thing, names
            waiting.extend(parts[name] for name in names)


def copies_faithfully(learner: Any) -> bool:
    """False if copying fails, loses something (as `__getstate__` may) or parts two array views."""

    def outline(root: Any) -> list[Any]:
        return [(type(x), names, isinstance(x, _PLAIN) and repr(x)) for x, names in _contents(root)]

    arrays = [x for x, _ in _contents(learner) if isinstance(x, np.ndarray)]
    if any(np.may_share_memory(a, b) for a, b in combinations(arrays[:200], 2)):
        return False
    try:
        return outline(thaw(freeze(learner))) == outline(learner)
    except Exception:
        return False


def surroundings(learner: Any, *, with_numpy: bool) -> dict[str, bytes]:
    """Snapshots, by name, of the data outside the object that its code could keep state in."""
    found = {"the global generator of `random`": freeze(random.getstate())}
    if with_numpy:
        found["the global generator of `numpy.random`"] = freeze(np.random.get_state())
    code = [
        x if inspect.isclass(x) or inspect.isfunction(x) else type(x) for x, _ in _contents(learner)
    ]
    waiting, seen = list(dict.fromkeys(code)), set()
    own = {
        id(x) for x, _ in _contents(learner) if is_inner_function(x)
    }  # snapshots hold their data
    for owner in waiting:
        if owner in seen or not _is_users(owner):
            continue
        seen.add(owner)
        for name, value in (
            _class_data(owner)
            if inspect.isclass(owner)
            else _function_data(owner, id(owner) in own)
        ):
            value = getattr(value, "__func__", getattr(value, "fget", value))
            if inspect.isclass(value) or inspect.isfunction(value):
                waiting.append(value)
            elif not inspect.isroutine(value) and not name.endswith("__`"):
                found.setdefault(name, _snapshot(value))
    return found


def _snapshot(value: Any) -> bytes:
    with suppress(Exception):
        return freeze(list(value.items()) if isinstance(value, Mapping) else value)
    return b""  # what cannot be pickled cannot be watched


def _is_users(thing: Any) -> bool:
    module = thing if inspect.ismodule(thing) else sys.modules.get(thing.__module__)
    if (name := getattr(module, "__name__", "")) in sys.builtin_module_names:
        return False
    is_ours = name.startswith("learners.")
    return not is_ours and not (getattr(module, "__file__", None) or "").startswith(_LIBRARIES)


def _class_data(kind: type) -> Iterator[tuple[str, Any]]:
    for name, value in vars(kind).items():
        yield f"the class attribute `{kind.__name__}.{name}`", value
    yield from (("", base) for base in kind.__bases__)


def _function_data(function: Any, is_copied: bool) -> Iterator[tuple[str, Any]]:
    if not is_copied:
        yield f"a default argument of `{function.__qualname__}()`", function.__defaults__
        yield f"an attribute of `{function.__qualname__}()`", vars(function)
        for name, value in inspect.getclosurevars(function).nonlocals.items():
            yield f"the enclosing variable `{name}`", value
    names = sorted(_names(function.__code__))
    scopes = [function.__globals__]
    for scope in scopes:
        for name in filter(scope.__contains__, names):
            if not inspect.ismodule(value := scope[name]):
                yield f"the global `{name}`", value
            elif _is_users(value) and all(vars(value) is not known for known in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*map(_names, filter(inspect.iscode, code.co_consts)))
