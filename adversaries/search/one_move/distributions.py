"""Targets and distributions that tend to be hard, and small changes to them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product
from random import Random
from typing import Any

from adversaries.core.budget import Budget, in_turns
from adversaries.failure.setting import Masses, Setting
from adversaries.games.samples.base import DistributionGame
from learners.concepts.base import MAX_SURVEYED, Concept
from learners.concepts.domains import Bits, UnitCube
from learners.concepts.expressions import Gate

MAX_LISTED = 256


class Proposer:
    """Proposes settings. Masses are multiples of a unit of about `scale`/100,000."""

    def __init__(self, game: DistributionGame, scale: Fraction, rng: Random) -> None:
        self.game, self.scale, self.rng = game, scale, rng
        self.C, self.domain = game.C, game.C.domain
        self.total: int = 10 ** (5 - math.floor(math.log10(scale)))

    def targets(self, most: int) -> list[Concept]:
        """The targets to try: all if they are few, else one of each shape and some random ones."""
        if self.game.target is not None:
            return [self.game.target]
        if self.C.most <= most:
            return list(self.C)
        drawn = (self.C.draw(self.rng) for _ in range(most // 2))
        return list(dict.fromkeys([*islice(self.C.shapes(), most // 2), *drawn]))

    def survey(self) -> list[Concept]:
        """A much longer list of targets, for the methods that try each one cheaply."""
        if self.game.target is not None:
            return [self.game.target]
        return list(dict.fromkeys(islice(self.C.survey(self.rng), MAX_SURVEYED)))

    def point(self, target: Concept) -> Any:
        """An instance, often one at the target's edge or at a corner of the domain."""
        rng, domain = self.rng, self.domain
        x = rng.choice([domain.draw(rng), domain.draw(rng), domain[0], domain[domain.size - 1]])
        return self.C.near_an_edge(target, x, rng)

    def neighbours(self, x: Any) -> list[Any]:
        return self.domain.neighbours(x, self.rng)

    def some_instances(self, target: Concept) -> list[Any]:
        """The whole domain if it is small, else a part of it; in random order."""
        if self.domain.size <= MAX_LISTED:
            return self.rng.sample(list(self.domain), self.domain.size)
        count = self.rng.choice((6, 12, 24)) if isinstance(self.domain, UnitCube) else 64
        return list(dict.fromkeys(self.point(target) for _ in range(count)))

    def just_above(self, parts: int) -> int:
        """The least weight such that `parts` points of it have a mass above `scale`."""
        return self.scale.numerator * self.total // (self.scale.denominator * parts) + 1

    def uniform(self, target: Concept) -> Masses:
        return Masses.of((x, 1) for x in sorted(self.some_instances(target), key=self.domain.index))

    def heavy_and_light(self, target: Concept) -> Masses:
        """One heavy point, and light ones that a sample easily misses but that matter together."""
        rng, heavy = self.rng, self.point(target)
        match rng.randrange(5):
            case 0:
                light = self.neighbours(heavy)
            case 1:
                light = self._edge(target) or self.neighbours(heavy)
            case 2:
                label = rng.getrandbits(1)
                light = [x for x in self.some_instances(target) if target(x) == label]
            case 3:
                light = self.some_instances(target)[: rng.choice([1, 1, 2, 3, 5, 8])]
            case _:
                light = self.some_instances(target)
        light = [x for x in light if x != heavy][:64]
        parts = rng.choice([1, 1, 2, 2, 3, rng.randint(1, max(1, len(light)))])
        return self._around(heavy, light, parts)

    def star(self, target: Concept, parts: int) -> Masses:
        """A heavy point and its neighbours, any `parts` of which have just over `scale`."""
        heavy = self.point(target)
        return self._around(heavy, self.neighbours(heavy), parts)

    def _around(self, heavy: Any, light: list[Any], parts: int) -> Masses:
        weight = self.just_above(max(1, min(parts, len(light))))
        weights = dict.fromkeys(light[: self.total // weight], weight)
        return self._masses({**weights, heavy: self.total - sum(weights.values())})

    def each_just_above(self, light: list[Any], heavy: list[Any]) -> Masses:
        """Each light point has just over `scale`, and the heavy ones share the rest."""
        weight = self.just_above(1)
        share = max(1, (self.total - weight * len(light)) // len(heavy))
        return self._masses(dict.fromkeys(light, weight) | dict.fromkeys(heavy, share))

    def _edge(self, target: Concept) -> list[Any]:
        """Neighbouring instances with different labels."""
        if edges := self.C.edges(target):
            return [x for x in edges if self._across(target, x)]
        x = self.point(target)
        return [x, *self._across(target, x)]

    def _across(self, target: Concept, x: Any) -> list[Any]:
        return [other for other in self.neighbours(x) if target(other) != target(x)]

    def heavy_edge(self, target: Concept) -> Masses:
        """One light point, and the rest of the mass just across the target's edge from it."""
        x = self.point(target)
        across = self._across(target, x) or self.neighbours(x)[:1] or [x]
        if isinstance(target, Gate) and target.is_flat and target(x) and self.rng.random() < 0.5:
            relevant = dict(target.pairs)  # the one instance that differs in all of them
            across = [tuple(1 - bit if i in relevant else bit for i, bit in enumerate(x))]
        weight = self.rng.choice([self.just_above(1), self.just_above(1), self.total // 2])
        heavy = dict.fromkeys(across, (self.total - weight) // len(across))
        return self._masses({**heavy, x: weight})

    def varied(self, setting: Setting) -> Setting:
        """The setting with one small change to what the adversary may choose."""
        rng, masses = self.rng, setting.distribution
        if self.game.distribution or not isinstance(masses, Masses) or rng.random() < 0.1:
            return replace(setting, target=self.game.target or self.C.draw(rng))
        pairs = zip(masses.xs, masses.weights, strict=True)
        weights = {x: weight * self.total // masses.total for x, weight in pairs}
        heavy, some = max(weights, key=weights.__getitem__), rng.choice(masses.xs)
        new = rng.choice([*self.neighbours(some)[:1], self.point(setting.target)])
        light = [x for x in weights if x != heavy]
        match rng.randrange(7):
            case 0:
                weights[new] = weights.get(new, 0) + weights.pop(some)
            case 1:
                weights.setdefault(new, min(weights.values()) if light else self.just_above(1))
            case 2:
                weights[some] = self.just_above(rng.choice([1, 1, 2, 3, 4]))
            case 3:
                parts = self.just_above(1) / max(1, weights[some]) * math.exp(rng.gauss(0, 0.5))
                weights.update(dict.fromkeys(light, self.just_above(max(1, round(parts)))))
            case 4:
                weights[some] = 0
            case 5:
                factor = math.exp(rng.gauss(0, 0.3))
                weights.update({x: int(weights[x] * factor) for x in light})
            case _:
                weights[some] = int(weights[some] * math.exp(rng.gauss(0, 0.5)))
        return replace(setting, distribution=self._masses(weights))

    def _masses(self, weights: dict[Any, int]) -> Masses:
        """These weights as a distribution, with the heaviest adjusted to make up the total."""
        heavy = max(weights, key=weights.__getitem__)
        weights[heavy] = max(1, weights[heavy] + self.total - sum(weights.values()))
        return Masses.of(sorted(weights.items(), key=lambda pair: self.domain.index(pair[0])))

    def sweep(self, targets: list[Concept], budget: Budget) -> Iterator[Setting]:
        """Endless settings: each target in turn, with each shape of distribution.

        The shapes share the budget, so those that are quick to try are tried on more targets.
        """
        shares = {self.heavy_and_light: 1.0, self.heavy_edge: 0.6, self.uniform: 0.05}
        turns = {shape: cycle(targets) for shape in shares}
        if fixed := self.game.distribution:
            yield from (Setting(target, fixed) for target in cycle(targets))
        for target in targets[:8] * 3:
            yield Setting(target, self.heavy_edge(target))
        if isinstance(self.domain, Bits):  # the simplest targets, on stars of each size
            finenesses = [3**power for power in range(6) if 3**power <= self.domain.n]
            for target, parts in product(targets[:3], finenesses):
                if budget.spent < budget.steps / 2:
                    yield Setting(target, self.star(target, parts))
        for shape in in_turns(shares, budget, least=1):
            yield Setting(target := next(turns[shape]), shape(target))
