"""The instances that a hyperplane allows: for each label, a cap of the ball.

A point of a cap has a height along the cap's axis, and a part `across` it whose length is its
width.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from operator import add
from random import Random
from typing import Any

from adversaries.core.moves import Bisectable, EndlessMoves, Neighbours, Path, Round
from adversaries.games.labels.hyperplanes import Hyperplane, InstanceLimits, Separated
from adversaries.rounds.vector_moves import TINY, axis, direction, dot, norm, scaled
from learners.concepts.domains import Vector

INSET = 1e-13
"""How far inside its limits a computed point is put, so that rounding leaves it legal."""


class Caps(EndlessMoves, Neighbours, Bisectable):
    def __init__(self, limits: InstanceLimits, state: Separated) -> None:
        self.limits, self.plane, self.drift, self.n = limits, state.plane, state.drift, limits.n
        self.reach, self.margin = limits.reach * (1 - INSET), limits.margin

    def allows(self, x: Vector, y: int) -> bool:
        return self.limits.fits(self.plane, x, y)

    @cached_property
    def _axes(self) -> tuple[Vector, Vector]:
        length = norm(self.plane.u)
        up = scaled(self.plane.u, 1 / length) if length else axis(self.n, 0)
        return scaled(up, -1), up

    def rim(self, y: int) -> float:
        """The least height at which an instance with label y has the margin."""
        plane, limits = self.plane, self.limits
        needed = self.margin * plane.length - (plane.b if y else -plane.b)
        if not (length := norm(plane.u)):
            return -self.reach if needed <= 0 else math.inf
        return max(-self.reach, (needed + INSET * limits.radius * plane.length) / length)

    def split(self, x: Sequence[float], y: int) -> tuple[float, Vector]:
        """The instance's height in the cap of label y, and its part across the axis."""
        height = dot(up := self._axes[y], x)
        return height, tuple([x_i - height * up_i for x_i, up_i in zip(x, up, strict=True)])

    def point(self, y: int, height: float, across: Vector, width: float) -> Round | None:
        """The round of label y nearest to this height and width; None if its cap is empty."""
        up = self._axes[y]
        height = min(max(height, self.rim(y)), self.reach)
        width = min(width, math.sqrt(max(0, self.reach**2 - height**2)))
        if (length := norm(across)) < 1e-6 * min(1, self.reach):  # mere rounding
            length = math.inf
        pairs, factor = zip(up, across, strict=True), width / (length or math.inf)
        x = tuple([height * up_i + factor * across_i + 0.0 for up_i, across_i in pairs])
        stretch = (1 if y else -1) * self.limits.reach / (norm(self.plane.u) or 1)
        tries = (x, scaled(up, self.reach), scaled(self.plane.u, stretch))
        return next((Round(x, y) for x in tries if self.allows(x, y)), None)

    def at(self, x: Vector, y: int) -> Round | None:
        """The instance with whichever label it may have, or else the nearest that may have y."""
        for label in (y, 1 - y):
            if self.allows(x, label):
                return Round(x, label)
        for label in (y, 1 - y):
            height, across = self.split(x, label)
            if move := self.point(label, height, across, norm(across)):
                return move
        return None

    def like(self, move: Any) -> Round | None:
        return self.at(*move) if type(move) is Round else None

    def opposite(self, move: Any) -> Round | None:
        return Round(scaled(move.x, -1), 1 - move.y) if type(move) is Round else None

    def near(self, move: Any, rng: Random) -> Round | None:
        if type(move) is not Round:
            return None
        spread = self.reach * 10 ** rng.uniform(-3, 0) / math.sqrt(self.n)
        return self.at(tuple([rng.gauss(x_i, spread) for x_i in move.x]), move.y)

    def corners(self, rng: Random) -> Sequence[Round]:
        """The origin, then the ends of the axes."""
        reach = self.limits.reach
        reach = reach if reach**2 <= self.limits.squared_reach else self.reach
        ends = [axis(self.n, i, sign * reach + 0.0) for i in range(self.n) for sign in (1, -1)]
        if not any(self.allows(x, y) for x in ends[:2] for y in (0, 1)):
            ends = [scaled(x, 1 - INSET) for x in ends]
        xs = [(0.0,) * self.n, *ends]
        return [Round(x, y) for x in xs for y in (0, 1) if self.allows(x, y)]

    def extreme(self, rng: Random) -> Round | None:
        length = rng.choice([1, 1, 0, rng.choice(TINY)]) * self.limits.reach
        return self.at(scaled(direction(self.n, 2, rng), length), rng.getrandbits(1))

    def draw(self, rng: Random) -> Round | None:
        length = rng.choice([1, rng.random(), rng.random()]) * self.reach
        return self.at(scaled(direction(self.n, 2, rng), length), rng.getrandbits(1))

    def poles(self, label: int, rng: Random) -> tuple[Round, Round] | None:
        """Two rounds on the rim: one opposite to the drift, and one 120 degrees from that."""
        shown = self.split(scaled(self.drift, (1 if label else -1) / self.limits.radius), label)[1]
        aside, width = self.split(self.random(rng), label)[1], math.inf
        if norm(shown) <= 1e-6:
            shown = self.split(self.random(rng), label)[1]
            width = rng.choice([1, 1, 1 / 2, rng.random()]) * self.reach
        shown = unit(shown)
        aside = unit(_sum(aside, scaled(shown, -dot(aside, shown)))) if self.n > 2 else shown
        against = self.point(label, -math.inf, scaled(shown, -1), width)
        along = self.point(label, -math.inf, _sum(shown, scaled(aside, math.sqrt(3))), width)
        return (against, along) if against and along else None

    def random(self, rng: Random) -> Vector:
        return tuple([rng.gauss(0, 1) for _ in range(self.n)])

    def between(self, a: Round, b: Round, priority: Any) -> Path:
        return _Arc(self, a, b)


def unit(x: Vector) -> Vector:
    return scaled(x, 1 / length if (length := norm(x)) > 1e-9 else 0)


def _sum(a: Vector, b: Vector) -> Vector:
    return tuple(map(add, a, b))


class _Arc(Path):
    """A path on which height and width change evenly, so that it can follow the rim."""

    length = 2**20

    def __init__(self, caps: Caps, a: Round, b: Round) -> None:
        self.caps, self.ends = caps, (a, b)
        first, last = caps.split(*a), caps.split(b.x, a.y)
        self.heights, self.acrosses = (first[0], last[0]), (first[1], last[1])
        self.widths = tuple(map(norm, self.acrosses))

    def __getitem__(self, changes: int) -> Round:
        if changes in (0, self.length):
            return self.ends[bool(changes)]
        share = changes / self.length
        height, width = (a + share * (b - a) for a, b in (self.heights, self.widths))
        across = tuple([a + share * (b - a) for a, b in zip(*self.acrosses, strict=True)])
        width = width if self.caps.n > 2 else norm(across)  # in the plane the rim is two points
        return self.caps.point(self.ends[0].y, height, across, width) or self.ends[0]


class Hyperplanes(EndlessMoves):
    def __init__(self, limits: InstanceLimits) -> None:
        self.limits = limits
        # The tilts towards the intercept at which some instance still has the margin.
        self._best_tilt = math.atan2(1, limits.reach)
        self._spread = math.acos(min(1, limits.margin / limits.radius))

    def corners(self, rng: Random) -> Sequence[Hyperplane]:
        """Diagonal planes, and some across the first axis that leave a label little or no room."""
        limits, n = self.limits, self.limits.n
        axes = min(n, math.floor(limits.squared_reach / limits.squared_margin))
        planes = [((1.0,) * axes + (0.0,) * (n - axes), 0.0), (axis(n, 0), 0.0)] if axes else []
        planes += [((1.0,) * n, 0.0)] if 0 < axes < n else []
        if limits.intercept:
            planes += [((0.0,) * n, 1.0), (axis(n, 0, limits.reach), 1.0)]
            if (tilt := (1 - 1e-9) * (self._spread - self._best_tilt)) > 0:
                planes += [(axis(n, 0, math.cos(tilt)), -math.sin(tilt))]
        planes = planes or [(axis(n, 0), 0.0)]
        return [Hyperplane(scaled(u, sign), sign * b + 0.0) for u, b in planes for sign in (-1, 1)]

    def draw(self, rng: Random) -> Hyperplane:
        limits = self.limits
        if rng.random() < 0.3 or limits.margin >= limits.radius:
            return rng.choice(self.corners(rng))
        u = direction(limits.n, 2, rng)
        if not limits.intercept:
            return Hyperplane(u)
        best, spread = self._best_tilt, self._spread
        tilt = rng.uniform(max(0, best - spread), min(math.pi / 2, best + spread))
        if best < spread and rng.random() < 0.6:  # then both labels may be possible
            tilt = rng.choice([0, rng.uniform(0, spread - best)])
        return Hyperplane(scaled(u, math.cos(tilt)), rng.choice((-1, 1)) * math.sin(tilt) + 0.0)
