"""Exponential weights, gradient descent and FTRL. Their rate in round t is eta_t = eta/t^decay."""

import math
from collections.abc import Sequence
from operator import add

from learners.actors import Combination, ProjectsCombinations, PureActor
from learners.arguments import Declared, Ratio, real, whole
from learners.concepts.convex_sets import ConvexSet, convex_set
from learners.concepts.domains import MAX_DIMENSION, Vector

Counted = tuple[int, Vector]
"""The number of the next round, and a vector: the current point, or the total of the feedback."""


class Rate:
    """A learning rate that is first/t^decay in round t."""

    def __init__(self, name: str, first: Ratio, decay: Ratio) -> None:
        self.arguments = {name: real(name, first), "decay": real("decay", decay, "[0, 10]")}
        self.first, self.decay = float(first), float(decay)

    def __call__(self, t: int) -> float:
        return self.first / math.pow(t, self.decay)


def softmin(totals: Sequence[float], eta: float) -> Vector:
    """Chances in proportion to exp(-eta total)."""
    least = min(totals)
    weights = [math.exp(eta * (least - total)) for total in totals]
    whole_weight = sum(weights)
    return tuple([weight / whole_weight for weight in weights])


class EG(Declared, PureActor[Counted]):
    """Hedge on loss vectors: chances in proportion to exp(-eta_t (l_1 + ... + l_(t-1)))."""

    def __init__(self, n: int, eta: Ratio, decay: Ratio = 0) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        self.rate, self.cost = Rate("eta", eta, decay), 0.3 + self.n / 30
        super().__init__(n=self.n, **self.rate.arguments)

    def start(self) -> Counted:
        return 1, (0.0,) * self.n

    def act(self, state: Counted) -> Vector:
        t, totals = state
        return softmin(totals, self.rate(t))

    def update(self, state: Counted, losses: Vector) -> Counted:
        t, totals = state
        return t + 1, tuple(map(add, totals, losses))


class _OnASet(Declared, ProjectsCombinations[Counted]):
    def __init__(self, K: ConvexSet, eta: Ratio, decay: Ratio = 0) -> None:
        self.K, self.rate = convex_set(K), Rate("eta", eta, decay)
        self.n, self.cost = K.n, 0.3 + K.n / 30
        super().__init__(K=K, **self.rate.arguments)

    def step(self, x: Vector, g: Vector, t: int) -> Vector:
        eta = self.rate(t)
        return self.K.project([x_i - eta * g_i for x_i, g_i in zip(x, g, strict=True)])


class OGD(_OnASet):
    """Online gradient descent: x_(t+1) is the projection on K of x_t - eta_t g_t."""

    def start(self) -> Counted:
        return 1, self.K.centre

    def act(self, state: Counted) -> Vector:
        return state[1]

    def update(self, state: Counted, g: Vector) -> Counted:
        t, x = state
        return t + 1, self.step(x, g, t)

    def combination(self, t: int) -> Combination:
        earlier = (0.0,) * (t - 1)
        return Combination((*earlier, 1.0), (*earlier, -self.rate(t)))


class FTRL(_OnASet):
    """Follow the regularised leader: plays centre - eta_t (g_1 + ... + g_(t-1)), projected on K."""

    def start(self) -> Counted:
        return 1, (0.0,) * self.n

    def act(self, state: Counted) -> Vector:
        t, total = state
        return self.step(self.K.centre, total, t)

    def update(self, state: Counted, g: Vector) -> Counted:
        t, total = state
        return t + 1, tuple(map(add, total, g))

    def combination(self, t: int) -> Combination:
        return Combination((0.0,) * t, (-self.rate(t + 1),) * t)
