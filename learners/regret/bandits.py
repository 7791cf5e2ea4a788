"""Learners that are shown only the loss of the arm that they pull."""

import math

from learners.actors import Pull, PureActor
from learners.arguments import Declared, Ratio, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, one_hot
from learners.regret.descent import softmin

Estimates = tuple[Vector, Vector]
"""Each arm's estimated total loss, and the chances that follow from those."""
Tally = tuple[tuple[int, ...], Vector]
"""Each arm's pulls, and its total loss in them."""


def _plus(values: Vector, at: int, amount: float) -> Vector:
    return *values[:at], values[at] + amount, *values[at + 1 :]


class Exp3(Declared, PureActor[Estimates]):
    """Exponential weights on losses divided by the arm's chance, mixed with gamma of uniform."""

    is_bandit = True

    def __init__(self, n: int, eta: Ratio, gamma: Ratio = 0) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        super().__init__(n=self.n, eta=real("eta", eta), gamma=real("gamma", gamma, "[0, 1]"))
        self.eta, self.gamma, self.cost = float(eta), float(gamma), 0.3 + self.n / 30

    def start(self) -> Estimates:
        return self._with_chances((0.0,) * self.n)

    def act(self, state: Estimates) -> Vector:
        return state[1]

    def update(self, state: Estimates, pull: Pull) -> Estimates:
        (totals, chances), (arm, loss) = state, pull
        return self._with_chances(_plus(totals, arm, loss / chances[arm])) if loss else state

    def _with_chances(self, totals: Vector) -> Estimates:
        gamma, n = self.gamma, self.n
        return totals, tuple([(1 - gamma) * q + gamma / n for q in softmin(totals, self.eta)])


class UCB(Declared, PureActor[Tally]):
    """Pulls each arm once, and then the first with the least mean loss - sqrt(c ln(t)/pulls)."""

    is_bandit = True

    def __init__(self, n: int, c: Ratio = 2) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        super().__init__(n=self.n, c=real("c", c, "[0, 1e30]"))
        self.c, self.cost = float(c), 0.3 + self.n / 30

    def start(self) -> Tally:
        return (0,) * self.n, (0.0,) * self.n

    def act(self, state: Tally) -> tuple[int, ...]:
        pulls, totals = state
        if 0 in pulls:
            return one_hot(self.n, pulls.index(0))
        doubt = self.c * math.log(sum(pulls))
        hopes = [total / k - math.sqrt(doubt / k) for total, k in zip(totals, pulls, strict=True)]
        return one_hot(self.n, hopes.index(min(hopes)))

    def update(self, state: Tally, pull: Pull) -> Tally:
        (pulls, totals), (arm, loss) = state, pull
        return (*pulls[:arm], pulls[arm] + 1, *pulls[arm + 1 :]), _plus(totals, arm, loss)
