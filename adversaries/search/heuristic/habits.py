"""How one randomised adversary picks its rounds. Which habits suit a learner is found by trying."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import fields, replace
from random import Random
from typing import Any, Self

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Trail


class Habits(ABC):
    """Each kind is a frozen dataclass."""

    set_up: float
    """The chance of a blind round, which may prepare later ones."""
    longest: int | None = None
    """Of a rollout. By default it goes on while it gains."""

    @classmethod
    @abstractmethod
    def draw(cls, rng: Random) -> Self: ...

    @abstractmethod
    def best_move(self, trail: Trail) -> Move | None:
        """None if it finds no move that gains anything."""

    def varied(self: Any, rng: Random) -> Any:
        """With one habit drawn anew; of a pair, only one half."""
        name = rng.choice(fields(self)).name
        old, new = getattr(self, name), getattr(self.draw(rng), name)
        if isinstance(old, tuple):
            new = rng.choice([(old[0], new[1]), (new[0], old[1])])
        return replace(self, **{name: new})
