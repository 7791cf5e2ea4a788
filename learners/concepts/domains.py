"""The sets that instances come from."""

from __future__ import annotations

import math
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import product
from random import Random
from typing import Any

from learners.concepts.instances import spelling, strict_key

MAX_BITS = 100_000
MAX_DIMENSION = 2048
MAX_NEIGHBOURS = 256
NUDGE = 2**-20
"""A step between real coordinates that is too small to matter, unless it crosses an edge."""
Vector = tuple[float, ...]


class SavedAlike(ValueError):
    """A saved instance cannot be restored, because several instances of the domain print alike."""


class Space(ABC):
    """A set of instances."""

    @abstractmethod
    def __contains__(self, x: object) -> bool: ...

    def includes(self, other: Space) -> bool:
        return self == other

    def restore(self, saved: Any) -> Any:
        """The instance that a report saved with `to_json`."""
        return tuple(saved) if isinstance(saved, list) else saved


@dataclass(frozen=True)
class Vectors(Space):
    """Tuples of n real numbers; with `unit`, each in [0, 1]."""

    n: int
    unit: bool = False

    def __contains__(self, x: object) -> bool:
        if type(x) is not tuple or len(x) != self.n or not {int, float}.issuperset(map(type, x)):
            return False
        return math.isfinite(sum(x)) and (not self.unit or 0 <= min(x) <= max(x) <= 1)

    def includes(self, other: Space) -> bool:
        if isinstance(other, Vectors):
            return other.n == self.n and other.unit >= self.unit
        return other == Bits(self.n)

    def __str__(self) -> str:
        return f"{self.n} number{'s' if self.n != 1 else ''}" + (" in [0, 1]" if self.unit else "")


class Domain(Space):
    """A finite, ordered set of instances. It may be far too large to list."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def __getitem__(self, index: int) -> Any: ...

    @abstractmethod
    def index(self, x: Any) -> int: ...

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.size))

    def draw(self, rng: Random) -> Any:
        return self[rng.randrange(self.size)]

    def neighbours(self, x: Any, rng: Random) -> list[Any]:
        """The instances one small step away; a random few of them, if they are many."""
        index = self.index(x)
        return [self[i] for i in (index - 1, index + 1) if 0 <= i < self.size]


@dataclass(frozen=True)
class Points(Domain):
    n: int

    @property
    def size(self) -> int:
        return self.n

    def __getitem__(self, index: int) -> int:
        return index

    def index(self, x: int) -> int:
        return x

    def __contains__(self, x: object) -> bool:
        return type(x) is int and 0 <= x < self.n

    def __str__(self) -> str:
        return f"the points 0..{self.n - 1}"


@dataclass(frozen=True)
class Bits(Domain):
    """Tuples of n bits in lexicographic order."""

    n: int

    @property
    def size(self) -> int:
        return 1 << self.n

    def __getitem__(self, index: int) -> tuple[int, ...]:
        return tuple(map(int, f"{index:0{self.n}b}"))

    def index(self, x: tuple[int, ...]) -> int:
        return int("".join(map(str, x)), 2)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return product((0, 1), repeat=self.n)

    def neighbours(self, x: tuple[int, ...], rng: Random) -> list[Any]:
        return [flipped(x, i) for i in rng.sample(range(self.n), min(self.n, MAX_NEIGHBOURS))]

    def __contains__(self, x: object) -> bool:
        return type(x) is tuple and len(x) == self.n and {0, 1}.issuperset(x)

    def __str__(self) -> str:
        return f"{self.n} bit{'s' if self.n != 1 else ''}"


def one_hot(n: int, i: int) -> tuple[int, ...]:
    return (0,) * i + (1,) + (0,) * (n - 1 - i)


def flipped(x: tuple[int, ...], i: int) -> tuple[int, ...]:
    return *x[:i], 1 - x[i], *x[i + 1 :]


@dataclass(frozen=True)
class Words(Domain):
    """Tuples of the letters 0, 1, ..., shortest first. Without `longest` the set is infinite."""

    letters: int
    longest: int | None = None

    @property
    def size(self) -> int:
        assert self.longest is not None
        lengths = self.longest + 1
        return lengths if self.letters == 1 else (self.letters**lengths - 1) // (self.letters - 1)

    def __getitem__(self, index: int) -> tuple[int, ...]:
        backwards = []
        while index:
            index, letter = divmod(index - 1, self.letters)
            backwards.append(letter)
        return tuple(backwards[::-1])

    def index(self, x: tuple[int, ...]) -> int:
        return reduce(lambda index, letter: index * self.letters + letter + 1, x, 0)

    def draw(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.choices(range(self.letters), k=rng.randint(0, self.longest or 0)))

    def __contains__(self, x: object) -> bool:
        if type(x) is not tuple or (self.longest is not None and len(x) > self.longest):
            return False
        is_whole = {int, bool}.issuperset(map(type, x))
        return is_whole and (not x or 0 <= min(x) <= max(x) < self.letters)

    def includes(self, other: Space) -> bool:
        return isinstance(other, Words) and self in (other, Words(other.letters))

    def __str__(self) -> str:
        return f"the words over the letters 0..{self.letters - 1}"


@dataclass(frozen=True)
class UnitCube(Vectors, Domain):
    """The points of [0, 1]^n that floats can hold, indexed by the floats' bit patterns."""

    unit: bool = True

    @property
    def size(self) -> int:
        return int(_FLOATS**self.n)

    def __getitem__(self, index: int) -> tuple[float, ...]:
        patterns = [index // _FLOATS**place % _FLOATS for place in reversed(range(self.n))]
        return struct.unpack(f"{self.n}d", struct.pack(f"{self.n}q", *patterns))

    def index(self, x: tuple[float, ...]) -> int:
        patterns = struct.unpack(f"{self.n}q", struct.pack(f"{self.n}d", *map(abs, x)))
        return int(reduce(lambda index, pattern: index * _FLOATS + pattern, patterns))

    def draw(self, rng: Random) -> tuple[float, ...]:
        return tuple(rng.random() for _ in range(self.n))

    def neighbours(self, x: Vector, rng: Random) -> list[Any]:
        steps = product(range(self.n), (-2 * NUDGE, 2 * NUDGE))
        moved = [(*x[:i], x[i] + step, *x[i + 1 :]) for i, step in steps]
        return [point for point in moved if point in self]


_FLOATS = struct.unpack("q", struct.pack("d", 1))[0] + 1


@dataclass(frozen=True)
class Listed(Domain):
    """Any hashable instances, in the order given."""

    instances: tuple[Any, ...]
    _keys: tuple[Any, ...] = field(init=False, repr=False, hash=False)
    """Compared for equality, so that the domain of 1 and 2 differs from that of 1.0 and 2.0."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "_keys", tuple(map(strict_key, self.instances)))

    @property
    def size(self) -> int:
        return len(self.instances)

    @cached_property
    def _indices(self) -> dict[Any, int]:
        return {x: i for i, x in enumerate(self.instances)}

    def __getitem__(self, index: int) -> Any:
        return self.instances[index]

    def index(self, x: Any) -> int:
        return self._indices[x]

    def __contains__(self, x: object) -> bool:
        return x in self._indices

    def restore(self, saved: Any) -> Any:
        alike = [x for x in self.instances if to_json(x) == saved]
        if len(alike) > 1:
            raise SavedAlike(f"several instances print as {saved}; give their class a __repr__")
        return alike[0] if alike else None

    def __str__(self) -> str:
        first = ", ".join(f"{x!r:.20}" for x in self.instances[:3])
        return f"{self.size} listed instances ({first}{', ...' if self.size > 3 else ''})"


def to_json(x: Any) -> Any:
    """An instance as reports hold it."""
    x = x.as_data() if hasattr(x, "as_data") else x
    if isinstance(x, tuple | list):
        return [part if type(part) is int else to_json(part) for part in x]
    is_json = x is None or type(x) in (int, str, bool) or (type(x) is float and math.isfinite(x))
    return x if is_json else spelling(x)
