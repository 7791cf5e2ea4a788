"""Weighted Majority (Littlestone and Warmuth, 1994)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress

from learners.arguments import Ratio, one_of, whole, within
from learners.concepts.domains import MAX_BITS, Bits
from learners.online.weights import WeightedLearner, Weights
from learners.voting import WeightedVote


class WeightedMajority(WeightedLearner):
    """Follows the heavier side, a tie predicting 1, and multiplies wrong experts' weights by beta.

    It does so every round, or with update="mistakes" only after its own mistakes.
    The weights start at 1 unless they are given.
    """

    def __init__(
        self, n: int, beta: Ratio, update: str = "always", *, weights: Sequence[Ratio] | None = None
    ) -> None:
        self.n, self.beta = whole("n", n, 1, MAX_BITS), within("beta", beta, "[0, 1)")
        self.always = one_of("update", update, "always", "mistakes") == "always"
        if weights is not None and (not isinstance(weights, Sequence) or len(weights) != self.n):
            raise ValueError(f"weights must be a list of n={self.n} numbers")
        self.weights = tuple(within("weight", w, "(0, inf)") for w in weights or ()) or None
        super().__init__(n=self.n, beta=self.beta, update=update, weights=self.weights)
        self.domain = Bits(self.n)

    def start(self) -> Weights:
        return Weights.of(self.weights or [1] * self.n)

    def predict(self, w: Weights, advice: tuple[int, ...]) -> int:
        return int(2 * sum(compress(w.numerators, advice)) >= sum(w.numerators))

    def update(self, w: Weights, advice: tuple[int, ...], y: int) -> Weights:
        if not self.always and self.predict(w, advice) == y:
            return w
        return w.scaled([vote != y for vote in advice], self.beta)

    def weighted_vote(self) -> WeightedVote:
        def reweigh(w: Fraction, vote: int, y: int, mistaken: bool) -> Fraction:
            return w * self.beta if vote != y and (mistaken or self.always) else w

        return WeightedVote(
            weights=self.weights or [1] * self.n,
            vote=lambda w, vote: w if vote else -w,
            threshold=0,
            tie=1,
            reweigh=reweigh,
        )
