"""An object's content as bytes: a copy to branch from, and a fingerprint to compare."""

from __future__ import annotations

import io
import pickle
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from learners.concepts.base import ConceptClass
from learners.concepts.own import Iterated, Tabulated

# Code and concept classes are not state. They are set aside, and the bytes only point to them,
# which also serves for classes that were defined in a notebook. What a function made inside
# another one has captured is state, though.
SHARED = (type, CodeType, ModuleType, ConceptClass, Iterated, Tabulated)
_set_aside: dict[int, Any] = {}


def _fetch(identity: int) -> Any:
    return _set_aside[identity]


def _pointer(thing: Any) -> int:
    _set_aside[id(thing)] = thing
    return id(thing)


def _function(code: CodeType, scope: int, closure: tuple[CellType, ...] | None) -> FunctionType:
    return FunctionType(code, _fetch(scope), closure=closure)


def _set_attributes(thing: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(thing, name, value)


def is_inner_function(thing: Any) -> bool:
    return isinstance(thing, FunctionType) and "<" in thing.__code__.co_qualname


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CellType):
            content = {} if thing == CellType() else {"cell_contents": thing.cell_contents}
            return CellType, (), content, None, None, _set_attributes
        if is_inner_function(thing):
            parts = thing.__code__, _pointer(thing.__globals__), thing.__closure__
            names = ("__defaults__", "__kwdefaults__", "__dict__")
            return (
                _function,
                parts,
                {n: getattr(thing, n) for n in names},
                None,
                None,
                _set_attributes,
            )
        if thing is not _fetch and isinstance(thing, (FunctionType, *SHARED)):
            return _fetch, (_pointer(thing),)
        return NotImplemented


def freeze(thing: Any) -> bytes:
    """Equal bytes mean equal content. Equal content may give other bytes, costing only time."""
    buffer = io.BytesIO()
    _Pickler(buffer, protocol=4).dump(thing)
    return buffer.getvalue()


thaw = pickle.loads
