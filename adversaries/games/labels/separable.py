"""Classification of real vectors that a hyperplane separates with a margin."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

from adversaries.core.moves import EndlessMoves, IllegalMove, Move, Moves
from adversaries.games.labels.separable_moves import Caps
from adversaries.rounds.game import PredictionGame
from adversaries.rounds.rules import Round, Rules
from adversaries.rounds.vector_moves import axis, direction, dot, norm, scaled
from learners.arguments import Irrational, Ratio, flag, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, Vectors
from learners.protocols import Branching, Predictor
from learners.safety.faults import Crash


class Separable(PredictionGame):
    """Instances of length at most `radius`, at least `margin` from a hyperplane that labels them.

    With `intercept`, both are measured after a constant 1 is added to each instance, which the
    learner is not shown; without it the hyperplane goes through the origin.
    """

    def __init__(
        self,
        n: int,
        radius: Ratio,
        margin: Ratio,
        intercept: bool = False,
        rounds: int | None = None,
    ) -> None:
        self.n, self.intercept = whole("n", n, 1, MAX_DIMENSION), flag("intercept", intercept)
        self.radius, self.margin = real("radius", radius), real("margin", margin)
        if self.margin > self.radius:
            raise ValueError(f"margin={margin} is above radius={radius}, so no instance is legal")
        if self.intercept and self.radius < 1:
            raise ValueError(
                f"radius={radius} is below 1, and the intercept's constant counts in it"
            )
        limits = {"radius": self.radius, "margin": self.margin, "intercept": self.intercept}
        super().__init__(rounds, n=self.n, **limits)
        if self.margin > 0.999 * self.radius and not self._has_instances():
            raise ValueError(
                f"margin={margin} is so close to radius={radius} that no floats were found to "
                "have both; scale them so that the radius is 1"
            )

    def _has_instances(self) -> bool:
        rules, rng = self.rules(), Random(0)
        planes = rules.moves(None).corners(rng)
        return any(rules.moves(rules.after(None, plane)).draw(rng) for plane in planes)

    def facts(self, learner: Predictor[Any]) -> dict[str, bool]:
        """A learner fits an intercept if a first round can change what it says of the origin."""
        plain, origin = learner.branched(Branching.PLAIN), (0.0,) * self.n
        firsts = [move for seed in range(16) for move in self.draw_rounds(Random(seed), 1)]
        try:
            states = [start := plain.start(), *(plain.update(start, *move) for move in firsts)]
            said = {plain.predict(state, origin) for state in states}
        except Crash:  # the origin need not be a legal instance
            return super().facts(learner)
        return {**super().facts(learner), "fits_intercept": len(said) > 1}

    def rules(self) -> Rules:
        return SeparableRules(self)


def _squared(length: Fraction | Irrational, towards: float) -> Fraction:
    """The square; if that is no fraction, one just off it on the given side."""
    if isinstance(length, Irrational):
        return length.square or Fraction(math.nextafter(length, towards)) ** 2
    return length**2


def _exact_dot(a: Sequence[float], b: Sequence[float]) -> Fraction:
    pairs = zip(a, b, strict=True)
    return sum((Fraction(p) * Fraction(q) for p, q in pairs if p and q), Fraction(0))


@dataclass(frozen=True)
class Hyperplane:
    """The opening. Only the direction of (u, b) matters, so that a diagonal can be exact."""

    u: Vector
    b: float = 0.0

    @cached_property
    def length(self) -> float:
        return math.hypot(*self.u, self.b)

    @cached_property
    def squared_length(self) -> Fraction:
        return _exact_dot(self.u, self.u) + Fraction(self.b) ** 2


@dataclass(frozen=True)
class Separated:
    plane: Hyperplane
    drift: Vector = field(compare=False)
    """The positive instances so far minus the negative ones: a hint, and no part of the rules."""


class SeparableRules(Rules):
    """A mistake has no tolerance, so near a limit the rules are checked in exact arithmetic."""

    openings, only_narrows = 1, True
    domain: Vectors

    def __init__(self, game: Separable) -> None:
        self.n, self.intercept, self.domain = game.n, game.intercept, Vectors(game.n)
        self.squared_reach = max(Fraction(0), _squared(game.radius, 0) - game.intercept)
        self.squared_margin = _squared(game.margin, math.inf)
        self.reach, self.margin = math.sqrt(self.squared_reach), float(game.margin)
        """The greatest length of an instance as the learner sees it, and the margin."""
        self.radius, self.cost = float(game.radius), 3 + game.n / 12

    def moves(self, promise: Separated | None) -> Moves:
        return Hyperplanes(self) if promise is None else Caps(self, promise)

    def fits(self, plane: Hyperplane, x: Vector, y: int) -> bool:
        sign, length = 1 if y else -1, norm(x)
        if length > self.reach * (1 - 1e-14) and (
            length > self.reach * (1 + 1e-14) or _exact_dot(x, x) > self.squared_reach
        ):
            return False
        spare = sign * (dot(plane.u, x) + plane.b) / plane.length - self.margin
        if abs(spare) > 1e-14 * self.radius:
            return spare > 0
        score = sign * (_exact_dot(plane.u, x) + Fraction(plane.b))
        return score > 0 and score**2 >= self.squared_margin * plane.squared_length

    def after(self, promise: Separated | None, move: Move) -> Separated:
        if promise is None:
            is_plane = type(move) is Hyperplane and move.u in self.domain
            if not (is_plane and 1e-50 < move.length < 1e50) or (move.b and not self.intercept):
                raise IllegalMove(f"the opening must be a hyperplane in {self.n} dimensions")
            return Separated(move, (0.0,) * self.n)
        is_round = type(move) is Round and move.x in self.domain and move.y in (0, 1)
        if not (is_round and self.fits(promise.plane, *move)):
            raise IllegalMove(f"{move} is outside the radius, or lacks the margin")
        sign, pairs = 1 if move.y else -1, zip(promise.drift, move.x, strict=True)
        return Separated(promise.plane, tuple([total + sign * x for total, x in pairs]))

    def describe(self, opening: Hyperplane) -> dict[str, Any]:
        return {"hyperplane": [*opening.u, opening.b]}

    def restore_opening(self, witness: Mapping[str, Any]) -> Hyperplane:
        *u, b = witness["hyperplane"]
        return Hyperplane(tuple(u), b)


class Hyperplanes(EndlessMoves):
    def __init__(self, rules: SeparableRules) -> None:
        self.rules = rules

    def corners(self, rng: Random) -> Sequence[Hyperplane]:
        """Diagonals, first of as many axes as keep the margin; an axis; and one label for all."""
        rules, n = self.rules, self.rules.n
        axes = min(n, math.floor(rules.squared_reach / rules.squared_margin))
        planes = [((1.0,) * axes + (0.0,) * (n - axes), 0.0), (axis(n, 0), 0.0)] * bool(axes)
        planes += [((1.0,) * n, 0.0)] * (0 < axes < n)
        if rules.intercept:
            planes += [((0.0,) * n, 1.0), (axis(n, 0, rules.reach), 1.0)]
        return [Hyperplane(scaled(u, sign), sign * b + 0.0) for u, b in planes for sign in (-1, 1)]

    def draw(self, rng: Random) -> Hyperplane:
        rules = self.rules
        if rng.random() < 0.3 or rules.margin == rules.radius:
            return rng.choice(self.corners(rng))
        u = direction(rules.n, 2, rng)
        if not rules.intercept:
            return Hyperplane(u)
        # The tilts towards the intercept at which some instance still has the margin.
        best, spread = math.atan2(1, rules.reach), math.acos(rules.margin / rules.radius)
        tilt = rng.uniform(max(0, best - spread), min(math.pi / 2, best + spread))
        if best < spread and rng.random() < 0.6:  # then both labels may be possible
            tilt = rng.choice([0, rng.uniform(0, spread - best)])
        return Hyperplane(scaled(u, math.cos(tilt)), rng.choice((-1, 1)) * math.sin(tilt) + 0.0)
