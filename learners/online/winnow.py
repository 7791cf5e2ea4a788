"""Winnow and Winnow2 (Littlestone, 1988)."""

from fractions import Fraction
from operator import mul

from learners.arguments import Ratio, whole, within
from learners.concepts.domains import MAX_BITS, Bits
from learners.online.weights import WeightedLearner, Weights
from learners.voting import WeightedVote


class Winnow(WeightedLearner):
    """Predicts 1 when the active weights sum to strictly more than theta.

    A false negative multiplies the active weights by alpha; a false positive sets them to 0.
    """

    def __init__(self, n: int, alpha: Ratio, theta: Ratio) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        self.alpha = within("alpha", alpha, "(1, inf)")
        self.theta = within("theta", theta, "(0, inf)")
        super().__init__(n=self.n, alpha=self.alpha, theta=self.theta)
        self.domain = Bits(self.n)

    @property
    def demotion(self) -> Fraction:
        return Fraction(0)

    def predict(self, w: Weights, x: tuple[int, ...]) -> int:
        return int(w.dot(x) > self.theta)

    def update(self, w: Weights, x: tuple[int, ...], y: int) -> Weights:
        if self.predict(w, x) == y:
            return w
        return w.scaled(x, self.alpha if y else self.demotion)

    def weighted_vote(self) -> WeightedVote:
        def reweigh(w: Fraction, on: int, y: int, mistaken: bool) -> Fraction:
            return w * (self.alpha if y else self.demotion) if on and mistaken else w

        return WeightedVote(weights=[1] * self.n, vote=mul, threshold=self.theta, reweigh=reweigh)


class Winnow2(Winnow):
    """Winnow, but a false positive divides the active weights by alpha."""

    @property
    def demotion(self) -> Fraction:
        return 1 / self.alpha
