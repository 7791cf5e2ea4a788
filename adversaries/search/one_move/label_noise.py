"""Hard distributions over labelled examples, for agnostic learning.

Each instance has a **bias** in [-1, 1] towards the target's label. An error on it costs its mass
times its bias. The biases are scaled so that some wrong hypothesis costs just over eps, since such
a hypothesis is the hardest to tell from the best.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from adversaries.failure.setting import Masses, Setting, costs_of
from adversaries.search.one_move.distributions import Proposer
from learners.concepts.base import Concept


class LabelNoise:
    def __init__(self, proposer: Proposer) -> None:
        self.proposer, self.rng, self.C = proposer, proposer.rng, proposer.C

    def sweep(self, targets: Sequence[Concept]) -> Iterator[Setting]:
        """Endless settings, on a few instances or on many, with equal biases or none at all."""
        proposer, rng = self.proposer, self.rng
        while True:
            target = rng.choice(targets)
            some = proposer.some_instances(target)[: rng.choice([1, 1, 2, 2, 3, 4, 8, 64])]
            masses = Masses.of((x, 1) for x in sorted(some, key=self.C.domain.index))
            if rng.random() < 0.3:
                masses = rng.choice([proposer.heavy_and_light, proposer.heavy_edge])(target)
            if isinstance(fixed := proposer.game.distribution, Masses):
                masses = fixed
            signs = rng.choice([[1], [1], [1, 0], [1, 1, -1]])
            yield self._scaled(target, masses, rng.choices(signs, k=len(masses.xs)))

    def varied(self, setting: Setting) -> Setting:
        """The setting with one small change to its masses, its target or its biases."""
        rng, old = self.rng, setting.distribution
        assert isinstance(old, Masses)
        bias = {x: float(1 - 2 * flip) for x, flip in zip(old.xs, setting.flips, strict=False)}
        if rng.random() < 0.5:
            setting = self.proposer.varied(setting)
        else:
            x = rng.choice(old.xs)
            bias[x] = bias.get(x, 1) * rng.choice([0, -1, 0.7, 1.4, 3])
        masses = setting.distribution
        assert isinstance(masses, Masses)
        usual = max(map(abs, bias.values()), default=1)
        return self._scaled(setting.target, masses, [bias.get(x, usual) for x in masses.xs])

    def _scaled(self, target: Concept, masses: Masses, biases: Sequence[float]) -> Setting:
        each = np.array(biases) * [weight / masses.total for weight in masses.weights]
        of_concepts = costs_of(self.C, target, masses.xs, each)
        of_instances = np.abs(each[each != 0])
        # A learner may also give a hypothesis that is not in the class.
        is_improper = self.rng.random() < 0.2
        costs = np.cumsum(of_instances) if is_improper else of_concepts - of_concepts.min()
        costs = np.unique(costs[costs > 1e-12]).tolist() or [1]
        cost = self.rng.choice([costs[0], costs[-1], self.rng.choice(costs)])
        scale, unit = float(self.proposer.scale) * (1 + 1e-4) / cost, self.proposer.total * 10
        scaled = (max(-1, min(1, bias * scale)) for bias in biases)
        flips = [Fraction(math.floor((1 - bias) * unit / 2), unit) for bias in scaled]
        return Setting(target, masses, flips=tuple(flips)).around_its_best(self.C)
