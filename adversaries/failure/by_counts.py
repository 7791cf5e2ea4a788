"""Experiments on learners that ignore order. A trial draws only a count for each example."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.quantities import Enclosure
from adversaries.failure.experiment import MAX_BATCH_CELLS, ListedExperiment, rounded
from adversaries.failure.setting import Setting
from learners.protocols import Array, Fitter

FEW_INSTANCES = 32
"""Up to so many instances, trials share their fits, so their cost does not depend on the size."""


class CountExperiment(ListedExperiment):
    fit_cost: float
    """Budget steps to judge one trial."""

    def parts(self, size: int) -> Sequence[int]:
        """The sizes of the parts into which the learner splits a sample."""
        return [size]

    @abstractmethod
    def fails(self, parts: Sequence[Array]) -> Array:
        """Whether each trial fails, given each part's counts by trial, instance and label."""

    def trial_cost(self, size: int) -> float:
        return self.fit_cost + len(self.parts(size)) * len(self.possible) / 120

    @property
    def batch(self) -> int:
        return max(1, int(min(5000, MAX_BATCH_CELLS / len(self.xs), 20_000 / self.fit_cost)))

    def spread(self, counts: Array) -> Array:
        """Counts of the `possible` examples, rearranged by trial, instance and label."""
        cells = np.zeros((len(counts), 2 * len(self.xs)), np.int64)
        cells[:, self.possible] = counts
        return cells.reshape(len(counts), -1, 2)

    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int:
        chances, failures = self.cell_floats[self.possible], 0
        for done in range(0, trials, self.batch):
            batch = min(self.batch, trials - done)
            parts = [self.spread(rng.multinomial(n, chances, batch)) for n in self.parts(size)]
            failures += int(self.fails(parts).sum())
        self.budget.charge(8 + trials * self.trial_cost(size))
        return failures

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        """The chance as a sum over every vector of counts; None if there are too many."""
        from scipy.special import gammaln  # slow to import

        cells = len(self.possible)
        if len(self.parts(size)) > 1 or min(size, cells - 1) > 30 or size > 10_000:
            return None
        vectors = math.comb(size + cells - 1, cells - 1)
        if vectors > (100_000 if thorough else 100) / (self.fit_cost + cells / 50):
            return None
        self.budget.charge(10 + vectors * (self.fit_cost + cells / 50))
        counts = _compositions(size, cells)
        batches = np.array_split(counts, math.ceil(vectors / self.batch))
        counts = counts[np.concatenate([self.fails([self.spread(b)]) for b in batches])]
        if thorough and len(counts) * size <= 300_000:
            return Enclosure.of(sum(map(self._exact_chance, counts.tolist()), Fraction(0)))
        logs = counts @ np.log(self.cell_floats[self.possible]) - gammaln(counts + 1).sum(axis=1)
        return rounded(np.exp(logs + gammaln(size + 1)).sum())

    def _exact_chance(self, counts: list[int]) -> Fraction:
        orders = math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
        pairs = zip(self.possible, counts, strict=True)
        return math.prod((self.cell_chances[c] ** n for c, n in pairs if n), start=Fraction(orders))


def _compositions(total: int, parts: int) -> Array:
    """Every way to write the total as so many whole numbers, by stars and bars."""
    slots = total + parts - 1
    bars = np.fromiter(chain.from_iterable(combinations(range(slots), parts - 1)), np.int64)
    bars = bars.reshape(math.comb(slots, parts - 1), parts - 1)
    return np.diff(bars, prepend=-1, append=slots) - 1


class CountingFitter(CountExperiment):
    learner: Fitter

    def __init__(self, learner: Fitter, setting: Setting, eps: Fraction, budget: Budget) -> None:
        super().__init__(learner, setting, eps, budget)
        self.fit_cost = learner.trial_cost(len(self.xs))

    def parts(self, size: int) -> Sequence[int]:
        return self.learner.parts(size)

    def trial_cost(self, size: int) -> float:
        seen, label_cost = max(size, FEW_INSTANCES), self.learner.label_cost
        if label_cost is None or seen >= len(self.xs):
            return super().trial_cost(size)
        fitting = self.learner.trial_cost(seen) + label_cost * (len(self.xs) - seen)
        return super().trial_cost(size) - self.fit_cost + fitting

    def errors_after(self, sightings: Array, rng: np.random.Generator) -> Array:
        size = int(sightings.sum())
        self.budget.charge(50 + self.trial_cost(size))
        counts = sightings[None, :, None] * (self.truth[:, None] == (False, True))
        parts = [np.ceil(counts * (n / size)).astype(np.int64) for n in self.parts(size)]
        outputs = self.learner.fit_counts(parts, self.xs, self.noise)[0]
        return np.asarray((outputs != self.truth).any(axis=0))

    def fails(self, parts: Sequence[Array]) -> Array:
        outputs = self.learner.fit_counts(parts, self.xs, self.noise)
        return np.asarray(self.is_bad(outputs).any(axis=1))

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        # Other people's learners may be randomised, which only sampling allows for.
        return None if self.learner.is_foreign else super().calculate(size, thorough=thorough)
