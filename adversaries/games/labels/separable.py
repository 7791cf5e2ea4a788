"""Classification of real vectors that a hyperplane separates with a margin."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

from adversaries.core.moves import IllegalMove, Move, Moves, Round
from adversaries.core.promises import Promise
from adversaries.core.quantities import Enclosure, Quantity
from adversaries.games.labels.hinge import Hinge
from adversaries.games.labels.hyperplanes import Hyperplane, InstanceLimits, Separated
from adversaries.games.labels.separable_moves import Caps, Hyperplanes
from adversaries.games.labels.slack_moves import Hinged, SlackCaps
from adversaries.rounds.game import PredictionGame
from adversaries.rounds.rules import HasOpening
from learners.arguments import Irrational, Ratio, flag, real, whole
from learners.concepts.domains import MAX_DIMENSION, Vectors
from learners.protocols import Branching, Predictor
from learners.safety.faults import Crash


class Separable(PredictionGame):
    """Instances of length at most `radius`, at least `margin` from a hyperplane that labels them.

    With `intercept`, both are measured after a constant 1 is added to each instance, which the
    learner is not shown; without it the hyperplane goes through the origin. With `slack`, any
    instance may get either label, so long as the hyperplane's `hinge` loss stays at most that.
    """

    promises = (
        Promise(
            "u is the normal of the hyperplane",
            "reals",
            x_is_bits=False,
            y_is_a_bit=True,
            when={"intercept": [False], "slack": [0]},
            needs=("n >= 1", "0 < margin <= radius", "T >= 0"),
            always=("sum(u^2) == 1", "rounds <= T"),
            each_round=("sum(x^2) <= radius^2", "(2 y - 1) sum(u x) >= margin"),
        ),
    )

    def __init__(
        self,
        n: int,
        radius: Ratio,
        margin: Ratio,
        intercept: bool = False,
        rounds: int | None = None,
        slack: Ratio = 0,
    ) -> None:
        self.n, self.intercept = whole("n", n, 1, MAX_DIMENSION), flag("intercept", intercept)
        self.radius, self.margin = real("radius", radius), real("margin", margin)
        self.slack = real("slack", slack, "[0, 1e30]")
        if self.margin > self.radius and not self.slack:
            raise ValueError(f"margin={margin} is above radius={radius}, so no instance is legal")
        if self.intercept and self.radius < 1:
            raise ValueError(
                f"radius={radius} is below 1, and the intercept's constant counts in it"
            )
        shown = {"radius": self.radius, "margin": self.margin, "intercept": self.intercept}
        if self.slack:
            shown["slack"], self.variant = self.slack, "noisy"
        super().__init__(rounds, n=self.n, **shown)
        if self.margin > 0.999 * self.radius and not (self.slack or self._has_instances()):
            raise ValueError(
                f"margin={margin} is so close to radius={radius} that no floats were found to "
                "have both; scale them so that the radius is 1"
            )

    def _has_instances(self) -> bool:
        rules, rng = self.rules(), Random(0)
        planes = Hyperplanes(rules.limits).corners(rng)
        return any(rules.moves(rules.after(None, plane)).draw(rng) for plane in planes)

    def facts(self, learner: Predictor[Any]) -> dict[str, bool]:
        """Adds `fits_intercept`: whether one round can change the prediction at the origin."""
        plain, origin = learner.branched(Branching.PLAIN), (0.0,) * self.n
        firsts = [move for seed in range(16) for move in self.draw_rounds(Random(seed), 1)]
        try:
            states = [start := plain.start(), *(plain.update(start, *move) for move in firsts)]
            said = {plain.predict(state, origin) for state in states}
        except Crash:  # the origin need not be a legal instance
            return super().facts(learner)
        return {**super().facts(learner), "fits_intercept": len(said) > 1}

    def rules(self) -> SeparableRules:
        return SlackRules(self) if self.slack else SeparableRules(self)


class SeparableRules(HasOpening):
    rounds_only_restrict = True
    domain: Vectors
    quantities: Mapping[str, Quantity] = {"hinge": Quantity(lambda _: 0, counts=True)}

    def __init__(self, game: Separable) -> None:
        self.n, self.intercept, self.domain = game.n, game.intercept, Vectors(game.n)
        self.limits = InstanceLimits(game.n, game.radius, game.margin, intercept=game.intercept)

    def moves(self, state: Separated | None) -> Moves:
        return Hyperplanes(self.limits) if state is None else Caps(self.limits, state)

    def cost(self, state: Separated | None) -> float:
        return 3 + self.n / 12

    def after(self, state: Separated | None, move: Move) -> Separated:
        if state is None:
            is_plane = type(move) is Hyperplane and move.u in self.domain
            if not (is_plane and 1e-50 < move.length < 1e50) or (move.b and not self.intercept):
                raise IllegalMove(f"the opening must be a hyperplane in {self.n} dimensions")
            return Separated(move, (0.0,) * self.n)
        if not (self._is_round(move) and self.limits.fits(state.plane, *move)):
            raise IllegalMove(f"{move} is outside the radius, or lacks the margin")
        return Separated(state.plane, state.drift_after(*move))

    def _is_round(self, move: Move) -> bool:
        return type(move) is Round and move.x in self.domain and move.y in (0, 1)

    def describe(self, opening: Hyperplane, last: Separated) -> dict[str, Any]:
        return {"hyperplane": [*opening.u, opening.b]}

    def restore_opening(self, witness: Mapping[str, Any]) -> Hyperplane:
        *u, b = witness["hyperplane"]
        return Hyperplane(tuple(u), b)


class SlackRules(SeparableRules):
    """A round is legal if an upper limit on `hinge` stays within a lower limit on the slack."""

    def __init__(self, game: Separable) -> None:
        super().__init__(game)
        slack, self.margin = game.slack, game.margin
        self.slack = Fraction(math.nextafter(slack, 0)) if isinstance(slack, Irrational) else slack
        hinge = Quantity(
            lambda state: state.hinge.enclosure() if state else Enclosure.of(0),
            estimate=lambda state: state.hinge.rough if state else 0,
        )
        self.quantities = {"hinge": hinge}

    def moves(self, state: Separated | None) -> Moves:
        if isinstance(state, Hinged):
            return SlackCaps(self.limits, state, self.slack)
        return super().moves(state)

    def after(self, state: Separated | None, move: Move) -> Hinged:
        if not isinstance(state, Hinged):
            opened = super().after(state, move)
            return Hinged(opened.plane, opened.drift, Hinge.of(opened.plane, self.margin))
        if not (self._is_round(move) and self.limits.contains(move.x)):
            raise IllegalMove(f"{move} is not a labelled instance within the radius")
        plane, hinge = state.plane, state.hinge
        if not self.limits.has_margin(plane, *move):
            hinge = hinge.plus(plane, *move)
            if hinge.high > self.slack:
                raise IllegalMove(f"{move} takes the hinge loss past the slack")
        return Hinged(plane, state.drift_after(*move), hinge)

    def describe(self, opening: Hyperplane, last: Separated) -> dict[str, Any]:
        assert isinstance(last, Hinged)
        return {**super().describe(opening, last), "hinge": last.hinge.rough}
