"""Snapshots: an object's content as bytes, to compare states and to make copies.

A snapshot may miss some state, so a search that uses them is compared with fresh learners.
"""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from learners.concepts.base import ConceptClass
from learners.safety.ownership import is_users_code

# Code and concept classes are not state. They are set aside, and the bytes only point to them,
# which also serves for classes that were defined in a notebook. What a function made inside
# another one has captured is state, though.
_CODE = (type, FunctionType, CodeType, ModuleType)
_set_aside: dict[int, Any] = {}
_concept_classes: dict[ConceptClass, ConceptClass] = {}


def _fetch(identity: int) -> Any:
    return _set_aside[identity]


def _pointer(thing: Any) -> int:
    _set_aside[id(thing)] = thing
    return id(thing)


def _function(code: CodeType, scope: int, closure: tuple[CellType, ...] | None) -> FunctionType:
    return FunctionType(code, _fetch(scope), closure=closure)


def _set_attributes(thing: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        object.__setattr__(thing, name, value)  # as it was, even if the class forbids changes


def is_inner_function(thing: Any) -> bool:
    return isinstance(thing, FunctionType) and "<" in thing.__code__.co_qualname


@cache
def _chooses_its_own_state(kind: type) -> bool:
    """Whether a user's class tells pickle what to keep, and so may leave something out."""
    hooks = (getattr(kind, name) for name in ("__getstate__", "__reduce__", "__reduce_ex__"))
    return any(isinstance(hook, FunctionType) and is_users_code(hook) for hook in hooks)


@cache
def _may_lose_attributes(kind: type) -> bool:
    """Whether it is a user's subclass of a type such as Counter, which pickles only its items."""
    hooks = "__reduce__", "__reduce_ex__"
    is_plain = all(getattr(kind, name) is getattr(object, name) for name in hooks)
    return not is_plain and not issubclass(kind, Enum) and is_users_code(kind)


class _AsItsBasePickles:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __reduce_ex__(self, protocol: Any) -> Any:
        make, *rest = self.thing.__reduce_ex__(protocol)
        return partial(make), *rest  # pickle would check some constructors against this class


def _with_attributes(thing: Any, state: Any) -> Any:
    for attributes in filter(None, state if isinstance(state, tuple) else [state]):
        _set_attributes(thing, attributes)
    return thing


class _Pickler(pickle.Pickler):
    on_code: Callable[[Any], object] | None = None

    def reducer_override(self, thing: Any) -> Any:
        if thing is _fetch:
            return NotImplemented
        if isinstance(thing, _CODE):
            if self.on_code:
                self.on_code(thing)
            if not (isinstance(thing, FunctionType) and is_inner_function(thing)):
                return _fetch, (_pointer(thing),)
            parts = thing.__code__, _pointer(thing.__globals__), thing.__closure__
            names = ("__defaults__", "__kwdefaults__", "__dict__")
            attributes = {name: getattr(thing, name) for name in names}
            return _function, parts, attributes, None, None, _set_attributes
        if type(thing) is CellType:
            content = {} if thing == CellType() else {"cell_contents": thing.cell_contents}
            return CellType, (), content, None, None, _set_attributes
        if ConceptClass in type(thing).__mro__:  # quicker than `isinstance` on an abstract class
            if id(thing) not in _set_aside:
                thing = _concept_classes.setdefault(thing, thing)
            return _fetch, (_pointer(thing),)
        kind: type = type(thing)
        if _chooses_its_own_state(kind):
            # A subclass of a type such as list holds more than its attributes.
            if any("__new__" in vars(base) for base in kind.__mro__[:-1]):
                raise pickle.PicklingError(f"{kind.__name__} chooses what a copy of it keeps")
            return object.__new__, (kind,), object.__getstate__(thing), None, None, _with_attributes
        # What pickles by its name, as a compiled function does, is code and has no attributes.
        if _may_lose_attributes(kind) and not isinstance(thing.__reduce_ex__(4), str):
            return _with_attributes, (_AsItsBasePickles(thing), object.__getstate__(thing))
        return NotImplemented


def freeze(thing: Any, on_code: Callable[[Any], object] | None = None) -> bytes:
    """The object's snapshot. `on_code` is called with each class, function and module in it."""
    pickler = _Pickler(buffer := io.BytesIO(), protocol=4)
    pickler.on_code = on_code
    pickler.dump(thing)
    return buffer.getvalue()


def parts_of(thing: Any) -> list[Any]:
    """The thing and all that it holds, up to the first part that cannot be pickled."""
    parts: list[Any] = []

    class Listing(_Pickler):
        def persistent_id(self, part: Any) -> None:
            parts.append(part)

    with suppress(Exception):
        Listing(io.BytesIO(), protocol=4).dump(thing)
    return parts


def thaw(snapshot: bytes) -> Any:
    """A copy of the object that was frozen."""
    return pickle.loads(snapshot)


class Content:
    """A snapshot that equals another if their objects hold the same values.

    The bytes alone can differ by the order within a set, or by which equal parts are one object.
    """

    def __init__(self, snapshot: bytes) -> None:
        self.snapshot = snapshot

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Content):
            return False
        return self.snapshot == other.snapshot or _values(self.snapshot) == _values(other.snapshot)


def by_value(thing: Any) -> bytes:
    """Bytes that are equal for things of equal types and values."""
    return _values(freeze(thing))


@lru_cache(maxsize=1024)
def _values(snapshot: bytes) -> bytes:
    try:
        return _ValuePickler.dumps(thaw(snapshot))
    except Exception:  # as when the object holds itself
        return snapshot


class _ValuePickler(_Pickler):
    @classmethod
    def dumps(cls, thing: Any) -> bytes:
        pickler = cls(buffer := io.BytesIO(), protocol=4)
        pickler.fast = True  # writes a part anew wherever it occurs
        pickler.dump(thing)
        return buffer.getvalue()

    def persistent_id(self, thing: Any) -> list[bytes] | None:
        return sorted(map(self.dumps, thing)) if type(thing) in (set, frozenset) else None
