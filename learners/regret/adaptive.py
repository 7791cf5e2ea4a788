"""AdaGrad, Adam and AMSGrad, as their theorems state them: with no epsilon in the denominator."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from learners.actors import PureActor
from learners.arguments import Declared, Ratio, flag, real
from learners.concepts.convex_sets import ConvexSet, convex_set
from learners.concepts.domains import Vector
from learners.regret.descent import Rate


def _step(K: ConvexSet, x: Vector, rate: float, m: Vector, V: Iterable[float]) -> Vector:
    """The projection on K of x - rate m/sqrt(V). A coordinate where V is 0 takes no step."""
    triples = zip(x, m, V, strict=True)
    return K.project(
        [x_i - rate * m_i / math.sqrt(V_i) if V_i else x_i for x_i, m_i, V_i in triples]
    )


class AdaGrad(Declared, PureActor[tuple[Vector, Vector]]):
    """AdaGrad: x_(t+1) is the projection on K of x_t - eta g_t/sqrt(g_1^2 + ... + g_t^2).

    With `diagonal`, each coordinate has its own sum of squares. Without it, all share the sum of
    the squared norms. The projection is Euclidean.
    """

    def __init__(self, K: ConvexSet, eta: Ratio, diagonal: bool = True) -> None:
        self.K, self.diagonal = convex_set(K), flag("diagonal", diagonal)
        self.n, self.cost = K.n, 0.3 + K.n / 20
        super().__init__(K=K, eta=real("eta", eta), diagonal=self.diagonal)
        self.rate = float(eta)

    def start(self) -> tuple[Vector, Vector]:
        return self.K.centre, (0.0,) * self.n

    def act(self, state: tuple[Vector, Vector]) -> Vector:
        return state[0]

    def update(self, state: tuple[Vector, Vector], g: Vector) -> tuple[Vector, Vector]:
        x, S = state
        S = tuple([S_i + g_i * g_i for S_i, g_i in zip(S, g, strict=True)])
        return _step(self.K, x, self.rate, g, S if self.diagonal else [sum(S)] * self.n), S


class Moments(NamedTuple):
    t: int
    """The number of the next round."""
    x: Vector
    m: Vector
    """The moving average of the gradients."""
    v: Vector
    """The moving average of their squares."""
    V: Vector
    """v as the step m/sqrt(V) uses it: bias-corrected in Adam, the running maximum in AMSGrad."""


class _WithMoments(Declared, PureActor[Moments]):
    quantities = ("root_v",)

    def __init__(
        self, K: ConvexSet, alpha: Ratio, beta1: Ratio, beta2: Ratio, decay: Ratio, **more: Ratio
    ) -> None:
        self.K, self.rate = convex_set(K), Rate("alpha", alpha, decay)
        self.n, self.cost = K.n, 0.5 + K.n / 12
        betas = {"beta1": real("beta1", beta1, "[0, 1)"), "beta2": real("beta2", beta2, "[0, 1)")}
        super().__init__(K=K, alpha=real("alpha", alpha), **betas, **more, decay=decay)
        self.beta1, self.beta2 = float(beta1), float(beta2)
        if 1 in (self.beta1, self.beta2):
            raise ValueError("beta1 and beta2 must be below 1 as floats too")

    def start(self) -> Moments:
        zeros = (0.0,) * self.n
        return Moments(1, self.K.centre, zeros, zeros, zeros)

    def act(self, state: Moments) -> Vector:
        return state.x

    def root_v(self, state: Moments) -> float:
        return sum(map(math.sqrt, state.V))

    def averaged(self, state: Moments, g: Vector, b: float) -> tuple[Vector, Vector]:
        """The next m and v, given the gradient g and this round's momentum b."""
        c = self.beta2
        m = [b * m_i + (1 - b) * g_i for m_i, g_i in zip(state.m, g, strict=True)]
        v = [c * v_i + (1 - c) * g_i * g_i for v_i, g_i in zip(state.v, g, strict=True)]
        return tuple(m), tuple(v)


class Adam(_WithMoments):
    """Adam with a projection on K, the rate alpha/t^decay and the momentum beta1 lam^(t-1)."""

    def __init__(
        self,
        K: ConvexSet,
        alpha: Ratio,
        beta1: Ratio,
        beta2: Ratio,
        lam: Ratio = 1,
        decay: Ratio = 0.5,
    ) -> None:
        super().__init__(K, alpha, beta1, beta2, decay, lam=real("lam", lam, "[0, 1]"))
        self.lam = float(lam)

    def update(self, state: Moments, g: Vector) -> Moments:
        t = state.t
        m, v = self.averaged(state, g, self.beta1 * self.lam ** (t - 1))
        V = tuple([v_i / (1 - self.beta2**t) for v_i in v])
        x = _step(self.K, state.x, self.rate(t) / (1 - self.beta1**t), m, V)
        return Moments(t + 1, x, m, v, V)


class AMSGrad(_WithMoments):
    """Adam with the running maximum of the second moment v, and without bias correction."""

    def __init__(
        self, K: ConvexSet, alpha: Ratio, beta1: Ratio, beta2: Ratio, decay: Ratio = 0.5
    ) -> None:
        super().__init__(K, alpha, beta1, beta2, decay)

    def update(self, state: Moments, g: Vector) -> Moments:
        m, v = self.averaged(state, g, self.beta1)
        V = tuple(map(max, state.V, v))
        return Moments(state.t + 1, _step(self.K, state.x, self.rate(state.t), m, V), m, v, V)
