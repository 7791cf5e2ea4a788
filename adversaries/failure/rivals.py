"""The chance that a rival, which is a wrong concept, fits a noisy sample as well as the target."""

import math
from fractions import Fraction

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.quantities import Enclosure
from adversaries.failure.experiment import MAX_EXACT_BITS, Experiment, rounded
from learners.protocols import Array


def one_rival(
    size: int, error: Fraction, noise: Fraction, budget: Budget, *, thorough: bool
) -> Enclosure | None:
    """The chance that at least half of the examples on which one rival errs are flipped."""
    if thorough and size <= 200 and (error * noise).denominator < 2**64:
        ties_or_wins = (
            _binomial(size, j, error)
            * sum(_binomial(j, f, noise) for f in range(-(-j // 2), j + 1))
            for j in range(size + 1)
        )
        return Enclosure.of(sum(ties_or_wins, Fraction(0)))
    from scipy.stats import binom  # slow to import

    j = _likely(size, float(error), 39 if thorough else 8)
    if len(j) > (3_000_000 if thorough else 3000):
        return None
    budget.charge(25 + len(j) / 10)
    chance = binom.pmf(j, size, float(error)) @ binom.sf((j - 1) // 2, j, float(noise))
    return rounded(chance, 1e-300 if thorough else 1e-12, _roundings(size, error))


def _roundings(size: int, error: Fraction) -> float:
    """A count of roundings: one for each example, and more if 1 - error loses digits."""
    return size / float(1 - error) if error < 1 else size


def _binomial(n: int, k: int, p: Fraction) -> Fraction:
    return math.comb(n, k) * p**k * (1 - p) ** (n - k)


def _likely(n: int, p: float, sigmas: float) -> Array:
    """The counts that hold all but 2 exp(-sigmas^2/2) of a binomial, by Bernstein's inequality."""
    reach = sigmas * math.sqrt(n * p * (1 - p)) + sigmas**2 / 3
    return np.arange(max(0, int(n * p - reach)), min(n, int(n * p + reach) + 1) + 1)


class Rivals(Experiment):
    """Rivals that err independently of each other, each on a share `error` of the instances."""

    def __init__(self, count: int, error: Fraction, noise: Fraction, budget: Budget) -> None:
        super().__init__(budget)
        self.count, self.error, self.noise = count, error, noise
        self.falls_steadily = not noise or not count

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        self.budget.charge(5)
        if not self.count:
            return Enclosure.of(0)
        bits = size * self.count * self.error.denominator.bit_length()
        if not self.noise and thorough and bits <= MAX_EXACT_BITS:
            return Enclosure.of(1 - (1 - (1 - self.error) ** size) ** self.count)
        from scipy.stats import binom  # slow to import

        error, noise = float(self.error), float(self.noise)
        flips = _likely(size, noise, 9) if noise else np.zeros(1, int)
        low, high = (_likely(int(f), error, 9) for f in (flips[0], flips[-1]))
        hits = np.arange(low[0], high[-1] + 1)[:, None] if noise else np.zeros((1, 1), int)
        if flips.size * hits.size > (5_000_000 if thorough else 20_000):
            return None
        self.budget.charge(30 + flips.size * hits.size / 20)
        # Given the flips, a rival ties or wins if it hits as many flipped examples as clean ones.
        one = (binom.pmf(hits, flips, error) * binom.cdf(hits, size - flips, error)).sum(axis=0)
        with np.errstate(divide="ignore"):
            some = -np.expm1(self.count * np.log1p(-np.minimum(one, 1)))
        chance = binom.pmf(flips, size, noise) @ some
        left_out = self.count * 1e-16 if noise else 1e-300
        return rounded(chance, left_out, _roundings(size, self.error))

    def trial_cost(self, size: int) -> float:
        return self.count / 60 + 0.02

    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int:
        self.budget.charge(8 + trials * self.trial_cost(size))
        failures, batch = 0, max(1, 1_000_000 // max(self.count, 1))
        for done in range(0, trials, batch):
            flips = rng.binomial(size, float(self.noise), (min(batch, trials - done), 1))
            shape = len(flips), self.count
            gained = rng.binomial(flips, float(self.error), shape)
            lost = rng.binomial(size - flips, float(self.error), shape)
            failures += int((gained >= lost).any(axis=1).sum())
        return failures
