"""Weighted Majority and its variants (Littlestone and Warmuth, 1994)."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress

from learners.arguments import Irrational, Ratio, one_of, whole, within
from learners.concepts.domains import MAX_BITS, Bits
from learners.online.weights import WeightedLearner, Weights
from learners.protocols import Mixture
from learners.update_rules import HEDGE, MAJORITY, SHRINK, UpdateRule
from learners.voting import WeightedVote


def _exact_beta(beta: Ratio, interval: str) -> Fraction:
    if isinstance(beta, Irrational):
        raise ValueError(
            f"beta={beta.text} is not a fraction, and this computes exactly; write a decimal such "
            f"as {beta:.6g}, or use Hedge, the randomised form, which takes any real beta"
        )
    return within("beta", beta, interval)


class _Voter(WeightedLearner):
    def predict(self, w: Weights, advice: tuple[int, ...]) -> int:
        return int(2 * sum(compress(w.numerators, advice)) >= sum(w.numerators))

    def grounds(self, w: Weights, advice: tuple[int, ...]) -> dict[str, Fraction]:
        return {"score": w.dot(advice), "threshold": w.total() / 2}


class WeightedMajority(_Voter):
    """Predicts by weighted vote, 1 on a tie, and multiplies the weights of wrong experts by beta.

    It updates in every round, or with update="mistakes" only after its own mistakes. The weights
    start at 1 unless they are given.
    """

    update_rules = tuple(
        UpdateRule(
            start="1",
            predict=MAJORITY,
            update=update,
            when={"update": [mode], "weights": [None]},
            needs=("0 <= beta < 1",),
            invariants=("w >= 0", "sum(u w) >= beta^u_loss", "sum(w) <= n ((1 + beta)/2)^mistakes"),
        )
        for mode, update in [("always", SHRINK), ("mistakes", f"if(prediction == y, w, {SHRINK})")]
    )

    def __init__(
        self, n: int, beta: Ratio, update: str = "always", *, weights: Sequence[Ratio] | None = None
    ) -> None:
        self.n, self.beta = whole("n", n, 1, MAX_BITS), _exact_beta(beta, "[0, 1)")
        self.always = one_of("update", update, "always", "mistakes") == "always"
        if weights is not None and (not isinstance(weights, Sequence) or len(weights) != self.n):
            raise ValueError(f"weights must be a list of n={self.n} numbers")
        self.weights = tuple(within("weight", w, "(0, inf)") for w in weights or ()) or None
        super().__init__(n=self.n, beta=self.beta, update=update, weights=self.weights)
        self.domain = Bits(self.n)

    def start(self) -> Weights:
        return Weights.of(self.weights or [1] * self.n)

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


class TunedWeightedMajority(WeightedMajority):
    """Weighted Majority with beta tuned for a best expert that errs at most m times."""

    def __init__(self, n: int, m: int, update: str = "always") -> None:
        n, m = whole("n", n, 2, MAX_BITS), whole("m", m, 1, 10**6)
        z = math.sqrt(math.log(n) / m)
        beta = 1 / (1 + 2 * z + z**2 / math.log(2))
        # The bound barely changes near its best beta, so a nearby fraction will do, and is exact.
        super().__init__(n, Fraction(beta).limit_denominator(1000 * math.isqrt(m)), update)
        self.arguments = {"n": n, "m": m, "update": update}

    @property
    def symbols(self) -> dict[str, object]:
        return {**self.arguments, "beta": self.beta}


class FlooredWeightedMajority(_Voter):
    """Weighted Majority that can follow a shifting best expert.

    After a mistake it multiplies a wrong expert's weight by beta, but only if that weight is above
    gamma times the mean.
    """

    def __init__(self, n: int, beta: Ratio, gamma: Ratio) -> None:
        self.beta, self.n = _exact_beta(beta, "(0, 1)"), whole("n", n, 1, MAX_BITS)
        self.gamma = within("gamma", gamma, "(0, 1)")
        super().__init__(n=self.n, beta=self.beta, gamma=self.gamma)
        self.domain, self.cost = Bits(self.n), 1.5

    def update(self, w: Weights, advice: tuple[int, ...], y: int) -> Weights:
        if self.predict(w, advice) == y:
            return w
        floor = math.floor(self.gamma * sum(w.numerators) / len(advice))
        pairs = zip(w.numerators, advice, strict=True)
        return w.scaled([vote != y and weight > floor for weight, vote in pairs], self.beta)


class RandomisedWeightedMajority(WeightedLearner):
    """Follows an expert drawn in proportion to its weight. Each error multiplies a weight by beta.

    This is Hedge on advice of 0 and 1, computed exactly.
    """

    output = "mixture"
    update_rules = (HEDGE,)

    def __init__(self, n: int, beta: Ratio) -> None:
        self.beta, self.n = _exact_beta(beta, "(0, 1)"), whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n, beta=self.beta)
        self.domain, self.cost = Bits(self.n), 3 + self.n / 2

    def predict(self, w: Weights, advice: tuple[int, ...]) -> Mixture:
        total = sum(w.numerators)
        return Mixture(tuple(Fraction(weight, total) for weight in w.numerators))

    def update(self, w: Weights, advice: tuple[int, ...], y: int) -> Weights:
        return w.scaled([vote != y for vote in advice], self.beta)
