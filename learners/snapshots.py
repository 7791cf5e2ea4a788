"""An object's content as bytes: a copy to branch from, and a fingerprint to compare."""

from __future__ import annotations

import io
import pickle
from types import FunctionType, ModuleType
from typing import Any

from learners.concepts.base import ConceptClass
from learners.concepts.own import Tabulated

# Code and concept classes are not state. They are set aside, and the bytes only point to them,
# which also serves for lambdas and for classes that were defined in a notebook.
_SHARED = (type, FunctionType, ModuleType, ConceptClass, Tabulated)
_set_aside: dict[int, Any] = {}


def _fetch(identity: int) -> Any:
    return _set_aside[identity]


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if thing is _fetch or not isinstance(thing, _SHARED):
            return NotImplemented
        _set_aside[id(thing)] = thing
        return _fetch, (id(thing),)


def freeze(thing: Any) -> bytes:
    """Equal bytes mean equal content. Equal content may give other bytes, costing only time."""
    buffer = io.BytesIO()
    _Pickler(buffer, protocol=4).dump(thing)
    return buffer.getvalue()


thaw = pickle.loads
