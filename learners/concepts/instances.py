"""Making users' instances hashable. They may be lists, arrays or NumPy numbers.

Built-in learners compute with plain Python data. Users' code gets what the user gave, since `2 * x`
or `x >= 0.7` means something else for an array or a float32 than for its plain form.
"""

import re
from copy import deepcopy
from operator import is_
from typing import Any

import numpy as np

_ADDRESS = re.compile(r" at 0x\w+")


class Converted:
    """A plain tuple, number or string that keeps, as `given`, the user's value that it replaces."""

    given: Any

    def as_data(self) -> Any:
        return frozen(self.given)


class _Tuple(Converted, tuple[Any, ...]): ...


class _Int(Converted, int): ...


class _Float(Converted, float): ...


class _Text(Converted, str): ...


_CONVERTED = {tuple: _Tuple, int: _Int, bool: _Int, float: _Float, str: _Text}


def converted(x: Any) -> Any:
    """x as plain data, from which `as_given` gets it back."""
    if (plain := frozen(x)) is x or type(plain) not in _CONVERTED:
        return _hashable(x)
    form = _CONVERTED[type(plain)](plain)
    form.given = deepcopy(x)
    return form


def as_given(x: Any) -> Any:
    """The user's own form of x. A converted value is copied, so that users' code may alter it."""
    return deepcopy(x.given) if isinstance(x, Converted) else x


def frozen(x: Any) -> Any:
    """Lists and arrays as tuples, and NumPy's numbers as Python's. Anything else is x itself."""
    x = x.tolist() if hasattr(x, "tolist") else x
    if isinstance(x, list) or type(x) is tuple:
        parts = tuple(map(frozen, x))
        return x if type(x) is tuple and all(map(is_, parts, x)) else parts
    return _hashable(x)


def to_look_up(x: Any) -> Any:
    """A dictionary key for an instance from users' code. It equals `frozen(x)`, but is quicker."""
    try:
        hash(x)
    except TypeError:
        return frozen(x)
    return frozen(x) if hasattr(x, "tolist") else x


def _hashable(x: Any) -> Any:
    try:
        hash(x)
    except TypeError:
        raise ValueError(f"the instance {x!r} can be altered; use a tuple in its place") from None
    return x


def is_coarse(x: Any) -> bool:
    """Whether x is, or holds, a NumPy float of fewer than 64 bits."""
    x = x.given if isinstance(x, Converted) else x
    if isinstance(x, list | tuple):
        return any(type(part) is not float and is_coarse(part) for part in x)
    return isinstance(x, np.ndarray | np.floating) and x.dtype in (np.float32, np.float16)


def strict_key(x: Any) -> Any:
    """A key that tells 1 from 1.0 and True, and 0.0 from -0.0, since a learner can tell them."""
    if type(x) is int or (type(x) is tuple and set(map(type, x)) <= {int}):
        return x  # the usual case, in which the key takes no extra memory
    if isinstance(x, Converted):
        return strict_key(x.given)
    if hasattr(x, "tolist"):
        return type(x), str(getattr(x, "dtype", "")), strict_key(x.tolist())
    if isinstance(x, tuple | list | frozenset):
        return type(x), (frozenset if isinstance(x, frozenset) else tuple)(map(strict_key, x))
    return (float if type(x) is float else x), spelling(x)  # a NaN does not equal itself


def spelling(x: Any) -> str:
    """The `repr` without memory addresses, so that an instance and its copy are spelt alike."""
    return _ADDRESS.sub("", repr(x))
