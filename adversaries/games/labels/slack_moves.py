"""The instances that a hyperplane allows while some of its slack for hinge loss is left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from adversaries.core.moves import Path, Priced, Round
from adversaries.games.labels.hinge import Hinge
from adversaries.games.labels.hyperplanes import InstanceLimits, Separated
from adversaries.games.labels.separable_moves import Caps, unit
from adversaries.rounds.vector_moves import dot, norm, scaled
from learners.concepts.domains import Vector

STEP_BITS = 16
"""A step of a descent is about 2^-STEP_BITS of the margin."""


@dataclass(frozen=True)
class Hinged(Separated):
    hinge: Hinge


class SlackCaps(Caps, Priced):
    """Caps that reach as far past the margin as the remaining slack allows."""

    def __init__(self, limits: InstanceLimits, state: Hinged, slack: Fraction) -> None:
        super().__init__(limits, state)
        self.hinge, self.slack, self.free = state.hinge, slack, Caps(limits, state)
        self.left = float(slack - state.hinge.high)
        self.margin = limits.margin * (1 - self.left)

    def price(self, move: Round) -> float:
        plane, sign = self.plane, 1 if move.y else -1
        distance = sign * (dot(plane.u, move.x) + plane.b) / plane.length
        return max(0, 1 - distance / self.limits.margin)

    def allows(self, x: Vector, y: int) -> bool:
        limits, plane = self.limits, self.plane
        if not limits.contains(x):
            return False
        spare = self.left - self.price(Round(x, y))
        if abs(spare) > 1e-12 * (1 + limits.radius / limits.margin):
            return spare > 0
        return limits.has_margin(plane, x, y) or self.hinge.plus(plane, x, y).high <= self.slack

    def corners(self, rng: Random) -> Sequence[Round]:
        return sorted(super().corners(rng), key=self.price)

    def extreme(self, rng: Random) -> Round | None:
        return (rng.random() < 0.5 and self.free.extreme(rng)) or super().extreme(rng)

    def draw(self, rng: Random) -> Round | None:
        return (rng.random() < 0.5 and self.free.draw(rng)) or super().draw(rng)

    def poles(self, label: int, rng: Random) -> tuple[Round, Round] | None:
        return self.free.poles(label, rng)

    def descent(self, label: int, rng: Random) -> Path | None:
        """A path down the side of the ball that is opposite to the drift."""
        backwards = scaled(self.drift, (-1 if label else 1) / self.limits.radius)
        against = self.split(backwards, label)[1]
        across = against if norm(against) > 1e-6 else self.random(rng)
        return self._meridian(label, across, self.rim(label))

    def detour(self, move: Round, rng: Random) -> Path | None:
        height, across = self.split(*move)
        if self.n <= 2 or rng.random() < 0.2:
            return self._meridian(move.y, scaled(across, -1), height)
        spread = rng.choice([0.3, 1, 3]) / math.sqrt(self.n)
        turned = [rng.gauss(x_i, spread) for x_i in unit(across)]
        return self._meridian(move.y, turned, height)

    def _meridian(self, label: int, towards: Sequence[float], bottom: float) -> Path | None:
        across, top = unit(self.split(towards, label)[1]), min(self.free.rim(label), self.reach)
        first = self.point(label, top, across, math.inf)
        return first and _Meridian(self, first, across, top, min(top, bottom))


class _Meridian(Path):
    """A path down the ball's surface. Heights are multiples of a power of 2, so ties can be hit."""

    def __init__(
        self, caps: SlackCaps, first: Round, across: Vector, top: float, bottom: float
    ) -> None:
        self.caps, self.first, self.across, self.bottom = caps, first, across, bottom
        scale = max(min(caps.limits.margin, caps.limits.radius), 1e-9 * caps.limits.radius)
        self.step = 2.0 ** (math.floor(math.log2(scale)) - STEP_BITS)
        self.top = math.ceil(top / self.step)
        self.length = self.top - math.floor(bottom / self.step)

    def __getitem__(self, changes: int) -> Round:
        height = max(self.bottom, (self.top - changes) * self.step)
        move = changes and self.caps.point(self.first.y, height, self.across, math.inf)
        return move or self.first
