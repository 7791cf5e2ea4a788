"""Learners that are shown only the loss of the arm that they pull."""

import math

from learners.actors import Pull, PureActor
from learners.arguments import Declared, Ratio, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, one_hot
from learners.regret.descent import softmin

Estimates = tuple[Vector, Vector]
"""Each arm's estimated total loss, and each arm's chance to be pulled next."""
Tally = tuple[tuple[int, ...], Vector]
"""How often each arm was pulled, and its total loss in those rounds."""


def _plus(values: Vector, at: int, amount: float) -> Vector:
    return *values[:at], values[at] + amount, *values[at + 1 :]


class Exp3(Declared, PureActor[Estimates]):
    """Exponential weights on importance-weighted losses. It explores uniformly at rate gamma."""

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
    """Pulls each arm once, and then the first that minimises mean loss - sqrt(c ln(t)/pulls)."""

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
        c_ln_t = self.c * math.log(sum(pulls))
        lower = [total / k - math.sqrt(c_ln_t / k) for total, k in zip(totals, pulls, strict=True)]
        return one_hot(self.n, lower.index(min(lower)))

    def update(self, state: Tally, pull: Pull) -> Tally:
        (pulls, totals), (arm, loss) = state, pull
        return (*pulls[:arm], pulls[arm] + 1, *pulls[arm + 1 :]), _plus(totals, arm, loss)
