"""A policy is a rule for picking the adversary's next move. Its parameters are drawn at random."""

from abc import ABC, abstractmethod
from dataclasses import fields, replace
from random import Random
from typing import Any, Self

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Playout


class Policy(ABC):
    """The base of policies. Each subclass is a frozen dataclass of its parameters."""

    set_up: float
    """The chance of playing a random round, which may prepare later gains."""
    longest: int | None = None
    """The most rounds in a rollout. By default it goes on while it gains."""

    @classmethod
    @abstractmethod
    def draw(cls, rng: Random) -> Self: ...

    @abstractmethod
    def best_move(self, playout: Playout) -> Move | None:
        """The move that the policy picks, or None if it finds none that gains anything."""

    def varied(self: Any, rng: Random) -> Any:
        """A copy with one field drawn anew. If that field is a pair, only one half of it is."""
        name = rng.choice(fields(self)).name
        old, new = getattr(self, name), getattr(self.draw(rng), name)
        if isinstance(old, tuple):
            new = rng.choice([(old[0], new[1]), (new[0], old[1])])
        return replace(self, **{name: new})
