"""Declaring that a learner is a threshold over weights, each of which changes on its own."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True, kw_only=True)
class WeightedVote:
    """A learner declared as a weighted vote. Return it from `weighted_vote()` for a faster search.

    The learner predicts 1 if the sum of vote(weight, bit) is above `threshold`, and `tie` if they
    are equal. Then each weight becomes reweigh(weight, bit, y, mistaken).
    """

    weights: Sequence[Hashable]
    vote: Callable[[Any, int], Any]
    threshold: Any
    reweigh: Callable[[Any, int, int, bool], Hashable]
    tie: int = 0

    def prediction(self, weights: Sequence[Hashable], x: Sequence[int]) -> int:
        votes = [self.vote(w, bit) for w, bit in zip(weights, x, strict=True)]
        total = sum(vote if type(vote) is int else Fraction(vote) for vote in votes)
        return self.tie if total == self.threshold else int(total > self.threshold)

    def reweighed(
        self, weights: Sequence[Hashable], x: Sequence[int], y: int
    ) -> tuple[Hashable, ...]:
        is_mistaken, pairs = self.prediction(weights, x) != y, zip(weights, x, strict=True)
        return tuple([self.reweigh(w, bit, y, is_mistaken) for w, bit in pairs])
