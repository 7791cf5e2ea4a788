"""Learners that care only which examples occur in their sample, and not how often."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from learners.arguments import Declared
from learners.concepts.base import Concept
from learners.protocols import Array, Examples, Fitter


class DistinctFitter(Declared, Fitter):
    reads_counts = True

    @abstractmethod
    def hypothesis(self, positives: list[Any], negatives: list[Any]) -> Concept:
        """The hypothesis for sorted, distinct instances. Under noise some are in both lists."""

    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        positives, negatives = (sorted({x for x, y in sample if y == label}) for label in (1, 0))
        return np.array([list(map(self.hypothesis(positives, negatives), xs))])

    def fit_counts(self, parts: Sequence[Array], xs: Sequence[Any], noise: Fraction) -> Array:
        seen, trials = np.unique(parts[0] > 0, axis=0, return_inverse=True)
        samples = ([(xs[i], y) for i, y in np.argwhere(flags).tolist()] for flags in seen)
        return np.array([self.fit_sample(sample, xs, noise) for sample in samples])[trials.ravel()]

    def trial_cost(self, points: int) -> float:
        """Budget steps for a trial. On few instances many trials see the same set, fitted once."""
        return 0.2 + self.cost * points * min(1, 2.0 ** min(points, 30) / 500)
