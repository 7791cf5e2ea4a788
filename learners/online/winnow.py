"""Winnow and Winnow2 (Littlestone, 1988)."""

from fractions import Fraction
from operator import mul

from learners.arguments import Ratio, whole, within
from learners.concepts.domains import MAX_BITS, Bits
from learners.online.weights import WeightedLearner, Weights
from learners.update_rules import UpdateRule
from learners.voting import WeightedVote


def _rule(demoted: str, lost: str) -> UpdateRule:
    """The update rule in which a false positive sets w to `demoted`, and so removes `lost`."""
    return UpdateRule(
        start="1",
        predict="sum(w x) > theta",
        update=f"if(prediction == y, w, if(y == 1, w alpha^x, {demoted}))",
        needs=("alpha > 1", "theta > 0"),
        invariants=(
            "u <= w <= alpha theta",
            "sum(u ln(w)) >= false_negatives ln(alpha)",
            f"sum(w) <= n + (alpha - 1) theta false_negatives - {lost} false_positives",
        ),
    )


class Winnow(WeightedLearner):
    """Predicts 1 when the active weights sum to strictly more than theta.

    A false negative multiplies the active weights by alpha; a false positive sets them to 0.
    """

    update_rules = (_rule("w (1 - x)", lost="theta"),)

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

    def grounds(self, w: Weights, x: tuple[int, ...]) -> dict[str, Fraction]:
        return {"score": w.dot(x), "threshold": self.theta}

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

    update_rules = (_rule("w/alpha^x", lost="(1 - 1/alpha) theta"),)

    @property
    def demotion(self) -> Fraction:
        return 1 / self.alpha
