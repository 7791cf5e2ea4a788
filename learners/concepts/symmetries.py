"""Symmetries of classes on points, and which functions, learners and games are invariant."""

from collections.abc import Callable, Collection, Mapping
from enum import Flag, auto
from typing import Any, NamedTuple, TypeVar


class Symmetry(Flag):
    """A group of renamings of a class on points. Any renaming may also reorder the concepts."""

    NONE = 0
    POINTS = auto()
    """Permuting the points."""
    LABELS = auto()
    """Swapping the labels 0 and 1 at any of the points."""
    ALL = POINTS | LABELS


class Invariance(NamedTuple):
    symmetry: Symmetry = Symmetry.NONE
    only_if: Mapping[str, Collection[Any]] = {}
    """For each argument that could break the symmetry, the values that do not."""


F = TypeVar("F", bound=Callable[..., Any])
_DECLARED: dict[object, Invariance] = {}
"""The declarations. They are not attributes, so that no subclass or wrapper can inherit one."""


def invariant_under(symmetry: Symmetry, **only_if: Collection[Any]) -> Callable[[F], F]:
    """Declare a function, learner, game or family invariant under renaming its concept class.

    - A function gives the same value for the renamed class, which is its first argument.
    - A learner or a game allows the renamed runs, and each of its quantities is the same on them.
    - A family holds the renamed classes too.
    """

    def declared(thing: F) -> F:
        _DECLARED[thing] = Invariance(symmetry, only_if)
        return thing

    return declared


def invariance_of(thing: object) -> Invariance:
    return _DECLARED.get(thing, Invariance())
