"""A capability: the learner is a threshold over weights, each of which changes on its own."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any


@dataclass(frozen=True, kw_only=True)
class WeightedVote:
    """What a learner's method `weighted_vote()` returns, to get the compiled exhaustive search.

    The learner predicts 1 if the sum of vote(weight, bit) is above `threshold`, and `tie` if they
    are equal. Then each weight becomes reweigh(weight, bit, y, mistaken).
    """

    weights: Sequence[Hashable]
    vote: Callable[[Any, int], Any]
    threshold: Any
    reweigh: Callable[[Any, int, int, bool], Hashable]
    tie: int = 0

    def predictions(self, examples: Iterable[tuple[Sequence[int], int]]) -> Iterator[int]:
        weights = self.weights
        for x, y in examples:
            total = sum(Fraction(self.vote(w, bit)) for w, bit in zip(weights, x, strict=True))
            yield (
                prediction := self.tie if total == self.threshold else int(total > self.threshold)
            )
            pairs = zip(weights, x, strict=True)
            weights = [self.reweigh(w, bit, y, prediction != y) for w, bit in pairs]
