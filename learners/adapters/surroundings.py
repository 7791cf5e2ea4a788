"""State that a learner keeps outside its object, where no fingerprint of the object shows it."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CodeType
from typing import Any

from learners.safety.guard import probed
from learners.safety.ownership import is_users_code
from learners.safety.snapshots import freeze, is_inner_function


class Surroundings:
    """The globals, class attributes and default arguments that a learner's own code can reach."""

    def __init__(self, learner: Any, skip: Callable[[Any], bool] = lambda value: False) -> None:
        self._skip = skip
        self._code: list[Any] = [type(learner)]
        probed("inspection", None, _snapshot, learner, self._code)
        self._in_the_object = list(filter(is_inner_function, self._code))
        self.functions: set[Any] = set()
        """The user's functions that the learner can reach."""
        self.data: dict[int, Any] = {}
        """The values that those functions and their classes could last read, by their `id`."""
        self._at_first = probed("inspection", None, self._snapshots)

    def changed(self) -> str | None:
        """The name of a value that has changed since the learner was made, or None."""
        now = probed("inspection", None, self._snapshots)
        return next((name for name in now if now[name] != self._at_first.get(name)), None)

    def left_changed(self) -> str | None:
        """A message if an earlier learner has left something changed. Call it after making one."""
        return (name := self.changed()) and f"it leaves {name} changed for the next learner"

    def _snapshots(self) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        waiting, seen = list(self._code), set()
        self.data.clear()
        for code in waiting:
            is_code = inspect.isclass(code) or inspect.isfunction(code)
            if not is_code or code in seen or not is_users_code(code):
                continue
            seen.add(code)
            for name, value in self._data_of(code):
                value = getattr(value, "__func__", getattr(value, "fget", value))
                value = inspect.unwrap(value) if inspect.ismethoddescriptor(value) else value
                if inspect.isclass(value) or inspect.isfunction(value):
                    waiting.append(value)
                elif (
                    not inspect.isroutine(value)
                    and not name.endswith("__`")
                    and not self._skip(value)
                ):
                    self.data[id(value)] = value
                    found[name] = found.get(name, b"") + _snapshot(value, waiting)
        self.functions.update(filter(inspect.isfunction, seen))
        return found

    def _data_of(self, code: Any) -> Iterator[tuple[str, Any]]:
        if inspect.isclass(code):
            for name, value in list(vars(code).items()):
                yield f"the class attribute `{code.__name__}.{name}`", value
            yield from (("", base) for base in code.__bases__)
            return
        if code not in self._in_the_object:  # else the learner's fingerprint covers these
            defaults = code.__defaults__, code.__kwdefaults__
            yield f"a default argument of `{code.__qualname__}()`", defaults
            yield f"an attribute of `{code.__qualname__}()`", vars(code)
            for name, value in inspect.getclosurevars(code).nonlocals.items():
                yield f"the enclosing variable `{name}`", value
        yield from _globals_named_in(code)


def _globals_named_in(function: Any) -> Iterator[tuple[str, Any]]:
    """The globals that the function names, in its own module and in other modules of the user's."""
    names, scopes = sorted(_names(function.__code__)), [function.__globals__]
    for scope in scopes:
        for name in filter(scope.__contains__, names):
            if not inspect.ismodule(value := scope[name]):
                yield f"the global `{name}`", value
            elif is_users_code(value) and all(vars(value) is not known for known in scopes):
                scopes.append(vars(value))


def with_inner_code(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for inner in filter(inspect.iscode, code.co_consts):
        yield from with_inner_code(inner)


def _names(code: CodeType) -> set[str]:
    parts = (x for inner in with_inner_code(code) for x in (*inner.co_names, *inner.co_consts))
    return {x for x in parts if isinstance(x, str)}


def _snapshot(value: Any, code: list[Any]) -> bytes:
    """The value's fingerprint. The classes and functions that it holds are added to `code`."""
    with suppress(Exception):
        return freeze(list(value.items()) if isinstance(value, Mapping) else value, code.append)
    return repr(value).encode() if isinstance(value, Iterator) else b""
