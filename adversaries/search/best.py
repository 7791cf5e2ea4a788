"""The best thing that a search has found so far."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from adversaries.core.objective import Score

T = TypeVar("T")


@dataclass
class Best(Generic[T]):
    item: T
    score: Score
    method: str
    """The search that first reached this score."""

    def offer(self, item: T, score: Score, method: str, *, wins_a_tie: bool = False) -> bool:
        """Keep the item if it scores higher, and return whether it does. It may also win a tie."""
        if is_better := bool(score > self.score):
            self.score, self.method = score, method
        if is_better or (wins_a_tie and score == self.score):
            self.item = item
        return is_better


@dataclass
class Progress:
    """The last time at which a number rose by more than 0.2%, and its level then."""

    level: float
    at: float = 0

    def note(self, value: float, now: float) -> None:
        if value > self.level + abs(self.level) / 500:
            self.level, self.at = value, now
