"""The syntax tree of a formula, and errors that point into its text."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Place:
    """A span of a formula's text."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    def to(self, other: Place) -> Place:
        return Place(self.source, self.start, other.end)

    def pointer(self) -> str:
        """Two lines: the source around this place, and carets under it."""
        first = max(0, self.start - 50)
        line = "".join(c if c.isprintable() else " " for c in self.source[first : first + 90])
        carets = "^" * max(1, min(self.end, first + 90) - self.start)
        return f"    {line}\n    {' ' * (self.start - first)}{carets}"


class FormulaError(ValueError):
    """A formula that cannot be read, or that has no value."""

    def __init__(self, problem: str, place: Place | None = None) -> None:
        super().__init__(f"{problem}\n{place.pointer()}" if place else problem)


@dataclass(frozen=True, eq=False)
class Node:
    """One piece of a formula. What `value` holds depends on `kind`:

    ===========  =================================  ==========================
    kind         value                              children
    ===========  =================================  ==========================
    constant     the number, text or object
    name         the name
    apply        a key of `functions.OPERATIONS`    operands
    call         a name such as ldim or Winnow      arguments
    reference    "file.py:Name" or "module:Name"    arguments
    mention      the same, not called
    keyword      the argument's name                its value
    group        "()"                               what is bracketed
    list         its two brackets, such as "(]"     items
    range                                           both ends
    chain        the relations between the sides    sides
    and, or                                         chains
    ===========  =================================  ==========================
    """

    kind: str
    value: Any
    children: tuple[Node, ...]
    place: Place

    @property
    def text(self) -> str:
        return self.place.text

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def names(self) -> frozenset[str]:
        own = {self.value} if self.kind == "name" else set()
        return frozenset(own.union(*(child.names for child in self.children)))

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def error(self, problem: str) -> FormulaError:
        return FormulaError(problem, self.place)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, or else all of them.

    >>> suggestion("winow", ["Winnow", "Halving"])
    'Did you mean `Winnow`?'
    """
    names = {name.lower(): name for name in sorted(known, reverse=True)}
    if nearest := difflib.get_close_matches(word.lower(), names, n=1):
        return f"Did you mean `{names[nearest[0]]}`?"
    return f"Known here: {', '.join(sorted(names.values())) or 'nothing'}."
