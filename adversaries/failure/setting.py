"""What the adversary fixes before any example is drawn."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from adversaries.core.moves import IllegalMove
from learners.arguments import Declared, Ratio, brief, within
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.domains import Bits, Domain, to_json
from learners.protocols import Array

MAX_SUPPORT = 4096


@dataclass(frozen=True)
class Masses:
    """A distribution as whole weights on the instances that have any, so that sums are exact."""

    xs: tuple[Any, ...]
    weights: tuple[int, ...]
    over: int = 0
    """What the weights are divided by, if that is not their sum."""

    @classmethod
    def of(cls, masses: Iterable[tuple[Any, int | Fraction]]) -> Masses:
        """The distribution that is proportional to the given masses."""
        positive = {x: mass for x, mass in masses if mass}
        scale = math.lcm(*(mass.denominator for mass in positive.values()))
        return cls(tuple(positive), tuple(int(mass * scale) for mass in positive.values()))

    @cached_property
    def total(self) -> int:
        return self.over or sum(self.weights)

    @cached_property
    def array(self) -> Array:
        return np.array(self.weights, np.int64 if self.total < 2**62 else object)

    @cached_property
    def fractions(self) -> dict[Any, Fraction]:
        return {x: Fraction(w, self.total) for x, w in zip(self.xs, self.weights, strict=True)}

    def exceeds(self, chosen: Array, eps: Fraction) -> Array:
        """For each row of flags, whether the instances flagged have a mass above eps."""
        return np.asarray(chosen @ self.array > eps.numerator * self.total // eps.denominator, bool)


class IndependentBits(Declared):
    """The distribution in which each bit is 1 with chance p, independently."""

    def __init__(self, p: Ratio) -> None:
        self.p = within("p", p, "[0, 1]")
        super().__init__(p=self.p)

    def listed(self, domain: Bits) -> Masses:
        return Masses.of(
            (x, self.p ** sum(x) * (1 - self.p) ** (domain.n - sum(x))) for x in domain
        )


Distribution = Masses | IndependentBits


@dataclass(frozen=True)
class Setting:
    """A target, a distribution over instances, and the noise on the labels."""

    target: Concept
    distribution: Distribution
    noise: Fraction = Fraction(0)
    flips: tuple[Fraction, ...] = ()
    """In agnostic learning, each instance's chance of a label that differs from the target's."""

    @cached_property
    def stakes(self) -> Masses:
        """For each instance, the error that a hypothesis adds by differing from the target there.

        That is the instance's mass, times 1 - 2 flip if the setting has `flips`.
        """
        masses = self.distribution
        assert isinstance(masses, Masses)
        if not self.flips:
            return masses
        scale = math.lcm(*(flip.denominator for flip in self.flips))
        pairs = zip(masses.weights, self.flips, strict=True)
        stakes = tuple(int(weight * (1 - 2 * flip) * scale) for weight, flip in pairs)
        return Masses(masses.xs, stakes, over=masses.total * scale)

    def around_its_best(self, C: ConceptClass) -> Setting:
        """The same distribution over examples, with a best concept of C as the target."""
        costs = costs_of(C, self.target, self.stakes.xs, self.stakes.array)
        if costs.min() >= 0:
            return self
        best, pairs = C.concepts[int(costs.argmin())], zip(self.stakes.xs, self.flips, strict=True)
        flips = tuple(flip if best(x) == self.target(x) else 1 - flip for x, flip in pairs)
        return replace(self, target=best, flips=flips)


def costs_of(C: ConceptClass, target: Concept, xs: Sequence[Any], stakes: Array) -> Array:
    """For each concept, the sum of the stakes of the instances where it differs from the target."""
    differs = np.array([C.labels(x) != target(x) for x in xs])
    return np.asarray(stakes @ differs)


def read_distribution(given: object, domain: Domain) -> Distribution:
    """A user's distribution: "uniform", masses in the domain's order or by instance, or bits."""
    if isinstance(given, str) and given == "uniform":
        if domain.size <= MAX_SUPPORT:
            return Masses.of((x, 1) for x in domain)
        given = IndependentBits(Fraction(1, 2)) if isinstance(domain, Bits) else too_wide(domain)
    if isinstance(given, IndependentBits):
        if not isinstance(domain, Bits):
            raise ValueError(f"distribution={given!r} needs bit vectors, not {domain}")
        return given.listed(domain) if domain.size <= MAX_SUPPORT else given
    if isinstance(given, Sequence | np.ndarray) and not isinstance(given, str):
        if len(given) != domain.size:
            raise ValueError(
                f"the distribution has {len(given)} masses, "
                f"but there are {brief(domain.size)} instances"
            )
        given = dict(zip(domain, given, strict=True))
    if not isinstance(given, Mapping):
        raise ValueError(f'distribution={given!r} must be a list of masses, or "uniform"')
    if strangers := [x for x in given if x not in domain]:
        raise ValueError(f"the distribution has {strangers[0]!r}, which is not in {domain}")
    masses = {x: within("a mass", mass, "[0, 1]") for x, mass in given.items()}
    if (total := sum(masses.values())) != 1:
        raise ValueError(f"the distribution sums to {brief(total)}, not 1")
    if sum(map(bool, masses.values())) > MAX_SUPPORT:
        too_wide(domain)
    return Masses.of(masses.items())


def too_wide(domain: Domain) -> NoReturn:
    raise ValueError(
        f"a distribution is limited to {MAX_SUPPORT:,} instances, and this one is on {domain}"
    )


def same_distribution(a: Distribution, b: Distribution) -> bool:
    return a.fractions == b.fractions if isinstance(a, Masses) and isinstance(b, Masses) else a == b


def describe(setting: Setting) -> dict[str, Any]:
    """Target and distribution as a report holds them. Masses are exact, so they are text."""
    target, distribution = setting.target, setting.distribution
    if isinstance(distribution, IndependentBits):
        return {"target": str(target), "independent_bits": _exactly(distribution.p)}
    masses = distribution.fractions.items()
    examples, best_error = [(x, target(x), mass) for x, mass in masses], {}
    if setting.flips:
        pairs = list(zip(examples, setting.flips, strict=True))
        best_error = {"best_error": _exactly(sum((e[2] * flip for e, flip in pairs), Fraction(0)))}
        both = (((x, y, mass * (1 - f)), (x, 1 - y, mass * f)) for (x, y, mass), f in pairs)
        examples = [example for two in both for example in two if example[2]]
    rows = [{"x": to_json(x), "y": y, "mass": _exactly(mass)} for x, y, mass in examples]
    return {"target": str(target), **best_error, "distribution": rows}


def _exactly(x: Fraction) -> str:
    return str(float(x)) if Fraction(str(float(x))) == x else str(x)


def restore_distribution(witness: Mapping[str, Any], domain: Domain) -> Distribution:
    try:
        if "independent_bits" in witness:
            return read_distribution(IndependentBits(Fraction(witness["independent_bits"])), domain)
        return read_distribution(_masses(witness["distribution"], domain), domain)
    except ValueError as problem:
        raise IllegalMove(str(problem)) from None


def restore_flips(witness: Mapping[str, Any], setting: Setting, domain: Domain) -> Setting:
    """The setting with the chances of a witness that lists examples of both labels."""
    assert isinstance(setting.distribution, Masses)
    rows = [r for r in witness["distribution"] if r["y"] != setting.target(domain.restore(r["x"]))]
    flipped, masses = _masses(rows, domain), setting.distribution.fractions.items()
    return replace(setting, flips=tuple(flipped.get(x, 0) / mass for x, mass in masses))


def _masses(rows: Iterable[Mapping[str, Any]], domain: Domain) -> dict[Any, Fraction]:
    masses: dict[Any, Fraction] = defaultdict(Fraction)
    for row in rows:
        masses[domain.restore(row["x"])] += Fraction(row["mass"])
    return masses
