"""Learners that minimise disagreements. They fail if some bad concept is among the minimisers."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.quantities import Enclosure
from adversaries.failure.by_counts import CountExperiment
from adversaries.failure.experiment import MAX_EXACT_BITS, rounded
from adversaries.failure.rivals import one_rival
from adversaries.failure.setting import Setting
from learners.protocols import Array, Fitter

MAX_GROUPS = 20


class Minimising(CountExperiment):
    def __init__(self, learner: Fitter, setting: Setting, eps: Fraction, budget: Budget) -> None:
        super().__init__(learner, setting, eps, budget)
        H = learner.minimises_over
        assert H is not None
        labels = np.array([H.labels(x) for x in self.xs]).T
        self.regions = _distinct_rows(labels != self.truth)
        """Each concept's region: the instances where it is wrong. Equal regions are listed once."""
        self.bad = self.stakes.exceeds(self.regions, eps)
        self.fit_cost = 0.01 + len(self.regions) * (len(self.xs) + 30) / 100_000
        budget.charge(10 + H.size * (len(self.xs) + 50) / 1500)
        self.has_target = not self.regions.any(axis=1).all()
        is_trivial = bool(self.bad.all() or not self.bad.any())
        self.falls_steadily = is_trivial or self._missing_regions is not None

    def fails(self, parts: Sequence[Array]) -> Array:
        # A concept's excess disagreements are the true minus the flipped labels where it is wrong.
        net = (parts[0][:, :, 1] - parts[0][:, :, 0]) * np.where(self.truth, 1, -1)
        exact_type = np.float32 if parts[0][0].sum() < 2**24 else np.float64
        net = net.astype(exact_type).T
        bad, good = (
            (self.regions[chosen].astype(exact_type) @ net).min(axis=0, initial=np.inf)
            for chosen in (self.bad, ~self.bad)
        )
        return np.asarray(bad <= good)

    def errors_after(self, sightings: Array, rng: np.random.Generator) -> Array:
        self.budget.charge(2 + self.regions.size / 5000)
        disagreements = self.regions @ sightings
        return np.asarray(self.regions[disagreements == disagreements.min()].any(axis=0))

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        if self.bad.all() or not self.bad.any():
            return Enclosure.of(int(self.bad.any()))
        if self._missing_regions is not None:
            return self._without_noise(size, thorough)
        if self.flips:  # the formulas below know only one rate of noise
            return super().calculate(size, thorough=thorough)
        if len(self.regions) == 2 and self.has_target:
            error = Fraction(int(self.regions[self.bad][0] @ self.masses.array), self.masses.total)
            return one_rival(size, error, self.noise, self.budget, thorough=thorough)
        return super().calculate(size, thorough=thorough) or self._by_net_counts(size, thorough)

    @cached_property
    def _missing_regions(self) -> dict[int, int] | None:
        """The failure chance without noise, as {w: c} in the sum of c (1 - w/total)^size.

        The learner fails if the sample misses all of some bad concept's region, and inclusion and
        exclusion gives the sum. None if there is noise, or the sum is too long.
        """
        is_noisy = self.noise or self.flips
        if is_noisy or not self.has_target or len(regions := self.regions[self.bad]) > 2000:
            return None
        overlap = regions.astype(np.float32) @ regions.T.astype(np.float32)
        is_minimal = (overlap == overlap.diagonal()).sum(axis=1) == 1  # no other lies inside it
        regions = regions[is_minimal]
        members, weights = self._groups(regions)
        if len(weights) > MAX_GROUPS:
            return None
        self.budget.charge(15 + len(weights) * (2 + 2 ** len(weights) / 1200) + overlap.size / 2000)
        covers = np.zeros(2 ** len(weights), np.int64)
        covers[members @ (1 << np.arange(len(weights)))] = 1
        unions = np.zeros(1, weights.dtype)
        for i in range(len(weights)):  # a set of groups covers a region if a subset does
            halves = covers.reshape(-1, 2, 1 << i)
            halves[:, 1] |= halves[:, 0]
            unions = np.concatenate([unions, unions + weights[i]])
        for i in range(len(weights)):  # Moebius inversion
            halves = covers.reshape(-1, 2, 1 << i)
            halves[:, 1] -= halves[:, 0]
        distinct, which = np.unique(unions[covers != 0], return_inverse=True)
        coefficients = np.bincount(which, covers[covers != 0]).astype(np.int64)
        return dict(zip(distinct.tolist(), coefficients.tolist(), strict=True))

    def _groups(self, regions: Array) -> tuple[Array, Array]:
        """Merge the instances that lie in the same regions, and drop those that lie in none."""
        weights: dict[bytes, int] = {}
        for column, weight in zip(regions.T, self.masses.weights, strict=True):
            if column.any():
                weights[column.tobytes()] = weights.get(column.tobytes(), 0) + weight
        members = np.frombuffer(b"".join(weights), bool).reshape(len(weights), len(regions)).T
        return members, np.array(list(weights.values()), self.masses.array.dtype)

    def _without_noise(self, size: int, thorough: bool) -> Enclosure:
        terms, total = self._missing_regions or {}, self.masses.total
        self.budget.charge(4 + len(terms) / 20)
        bits = size * total.bit_length()
        if thorough and bits <= MAX_EXACT_BITS and bits * len(terms) <= 100 * MAX_EXACT_BITS:
            missed = sum(c * (total - weight) ** size for weight, c in terms.items())
            return Enclosure.of(Fraction(missed, total**size))
        values = [c * _none_of(size, weight, total) for weight, c in terms.items()]
        return rounded(math.fsum(values), 1e-12 * math.fsum(map(abs, values)) + 1e-300)

    def _by_net_counts(self, size: int, thorough: bool) -> Enclosure | None:
        """The chance, from a Fourier transform of each group's true minus flipped labels."""
        members, weights = self._groups(self.regions)
        if not thorough or len(weights) > 5 or size > 10**5:
            return None
        shares, noise = [weight / self.masses.total for weight in weights], float(self.noise)
        windows = []
        for share in shares:  # by Bernstein's inequality, less than 1e-17 lies outside each
            mean, reach = size * share * (1 - 2 * noise), 9 * math.sqrt(size * share) + 55
            ends = max(-size if noise else 0, int(mean - reach)), min(size, int(mean + reach))
            windows.append(np.arange(ends[0], ends[1] + 1))
        if (cells := math.prod(map(len, windows))) > 10_000_000:
            return None
        self.budget.charge(cells / 40)
        one_example: Array = np.array(1 - sum(shares), complex)
        for share, window in zip(shares, windows, strict=True):
            turn = np.exp(-2j * np.pi * np.arange(len(window)) / len(window))
            one_example = one_example[..., None] + share * ((1 - noise) * turn + noise / turn)
        law = np.fft.ifftn(one_example**size).real[np.ix_(*(w % len(w) for w in windows))]
        nets = np.ix_(*(window.astype(np.int32) for window in windows))
        best = [np.full(law.shape, 2**30, np.int32) for _ in ("good", "bad")]
        for region, is_bad in zip(members, self.bad, strict=True):
            score = sum(net for net, inside in zip(nets, region, strict=True) if inside)
            np.minimum(best[int(is_bad)], score, out=best[int(is_bad)])
        return rounded(law[best[1] <= best[0]].sum(), 1e-11 + size * 1e-14)


def _none_of(size: int, weight: int, total: int) -> float:
    """(1 - weight/total)^size, without losing digits at either end."""
    if weight == total:
        return float(size == 0)
    rest = (total - weight) / total
    return math.exp(size * (math.log1p(-weight / total) if rest > 0.5 else math.log(rest)))


def _distinct_rows(flags: Array) -> Array:
    packed = np.ascontiguousarray(np.packbits(flags, axis=1))
    _, first = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)
    return flags[first]
