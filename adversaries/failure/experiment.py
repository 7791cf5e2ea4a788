"""An experiment: one learner in one setting, whose failure chance is calculated or sampled."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.quantities import Enclosure
from adversaries.failure.setting import Masses, Setting
from learners.protocols import Array, Examples

RELATIVE_ERROR = Fraction(1, 10**9)
"""The relative error allowed for a sum of chances in floats: over 1,000 times the worst case."""
ERROR_OF_A_FACTOR = Fraction(1, 2**50)
"""The relative error allowed for each rounded factor, such as the m factors of (1 - p)^m."""
MAX_EXACT_BITS = 60_000
MAX_BATCH_CELLS = 2_000_000


def rounded(value: float, absolute_error: float = 1e-300, roundings: float = 0) -> Enclosure:
    """Limits on a chance that was calculated in floats, from `roundings` rounded factors."""
    number = Fraction(min(max(float(value), 0.0), 1.0))
    relative_error = RELATIVE_ERROR + Fraction(roundings) * ERROR_OF_A_FACTOR
    slack = number * relative_error + Fraction(absolute_error)
    return Enclosure(max(number - slack, Fraction(0)), number, min(number + slack, Fraction(1)))


def estimated(failures: int, trials: int, false_alarm: float) -> Enclosure:
    """Clopper-Pearson limits, each of which is wrong with at most this chance."""
    from scipy.special import betainccinv, betaincinv  # slow to import

    low = betaincinv(failures, trials - failures + 1, false_alarm) if failures else 0
    high = betainccinv(failures + 1, trials - failures, false_alarm) if failures < trials else 1
    limits = Fraction(float(low)), Fraction(failures, trials), Fraction(float(high))
    return Enclosure(*limits, sampled=True)


def chooser(chances: Array, rng: np.random.Generator) -> Callable[[int], Array]:
    """A function that draws indices as `rng.choice` would, but sums the chances only once."""
    ends = chances.cumsum()
    ends /= ends[-1]
    return lambda count: ends.searchsorted(rng.random(count), "right")


class Experiment(ABC):
    """Finds how often one learner fails in one setting, and charges the work to `budget`."""

    falls_steadily = False
    """True if the chance can be calculated at every size, and never rises with the size."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        """The chance, if it can be calculated: at once, or with `thorough` in a second or two."""
        return None

    @abstractmethod
    def trial_cost(self, size: int) -> float: ...

    @abstractmethod
    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int: ...


class ListedExperiment(Experiment):
    """An experiment on a listed distribution. Example (xs[i], y) is numbered as cell 2 i + y."""

    def __init__(self, learner: Any, setting: Setting, eps: Fraction, budget: Budget) -> None:
        super().__init__(budget)
        self.learner = learner
        assert isinstance(setting.distribution, Masses)
        self.masses, self.noise, self.eps = setting.distribution, setting.noise, eps
        self.xs, self.flips, self.stakes = self.masses.xs, setting.flips, setting.stakes
        self.truth = np.array(list(map(setting.target, self.xs)), bool)
        budget.charge(15 + len(self.xs) / 4)

    # The law of the examples is worked out on first use, since `errors_after` needs none.

    @cached_property
    def _cell_weights(self) -> list[int]:
        flips = self.flips or [self.noise] * len(self.xs)
        scale = math.lcm(*{flip.denominator for flip in flips})
        flipped = [flip.numerator * (scale // flip.denominator) for flip in flips]
        cells = zip(self.masses.weights, self.truth.tolist(), flipped, strict=True)
        return [w * (scale - k if y == label else k) for w, label, k in cells for y in (0, 1)]

    @cached_property
    def cell_chances(self) -> list[Fraction]:
        total = sum(self._cell_weights)
        return [Fraction(weight, total) for weight in self._cell_weights]

    @cached_property
    def cell_floats(self) -> Array:
        total = sum(self._cell_weights)
        return np.array([weight / total for weight in self._cell_weights])

    @cached_property
    def possible(self) -> Array:
        """The cells whose chance is above 0."""
        return np.flatnonzero(list(map(bool, self._cell_weights)))

    @abstractmethod
    def errors_after(self, sightings: Array, rng: np.random.Generator) -> Array:
        """Flags for the `xs` that the learner may get wrong, after seeing xs[i] sightings[i] times.

        The labels are true and the order is random. Such a sample can only steer a search.
        """

    def is_bad(self, labels: Array) -> Array:
        """For each hypothesis, as labels on `xs`, whether its excess error is above eps."""
        return self.stakes.exceeds(labels != self.truth, self.eps)

    def example(self, cell: int) -> tuple[Any, int]:
        return self.xs[cell // 2], cell % 2

    def samples(self, size: int, trials: int, rng: np.random.Generator) -> Iterator[Examples]:
        examples = [(x, y) for x in self.xs for y in (0, 1)]
        draw = chooser(self.cell_floats, rng)
        for _ in range(trials):
            yield [examples[cell] for cell in draw(size).tolist()]

    def shuffled(self, sightings: Array, rng: np.random.Generator) -> Examples:
        cells = np.repeat(2 * np.arange(len(self.xs)) + self.truth, sightings)
        return list(map(self.example, rng.permutation(cells).tolist()))
