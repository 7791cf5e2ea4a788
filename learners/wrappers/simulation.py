"""Answering statistical queries from one sample, which may be noisy (Aslam and Decatur, 1995)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from learners.adapters.adapter import in_role
from learners.arguments import Declared, Ratio, within
from learners.protocols import Array, Examples, Fitter, Query, StatisticalLearner
from learners.safety.guard import checked_tolerance, is_true

MAX_GUESSES = 100_000


class Simulated(Declared, Fitter):
    """Runs a statistical-query learner on a sample. By default it is told the true noise rate.

    With `noise` it assumes that rate; 0 gives raw frequencies. With `noise_at_most` it runs
    the learner for a grid of guesses, and the last fifth of the sample picks among the outputs.
    """

    takes_recipes = True
    reads_counts = True
    usual_tolerance = Fraction(1, 2), Fraction(1, 40)

    def __init__(
        self, learner: Any, *, noise: Ratio | None = None, noise_at_most: Ratio | None = None
    ) -> None:
        if noise is not None and noise_at_most is not None:
            raise ValueError("give `noise` or `noise_at_most`, not both")
        learner = in_role(learner, StatisticalLearner)
        self.learner: StatisticalLearner = learner
        self.domain, self.is_foreign = learner.domain, learner.is_foreign
        self.noise = None if noise is None else within("noise", noise, "[0, 1/2)")
        self.noise_at_most = None
        if noise_at_most is not None:
            self.noise_at_most = within("noise_at_most", noise_at_most, "[0, 1/2)")
        super().__init__(learner=learner, noise=self.noise, noise_at_most=self.noise_at_most)

    @property
    def symbols(self) -> dict[str, Any]:
        return {**self.arguments, "guesses": self.noise_at_most is not None}

    def parts(self, size: int) -> Sequence[int]:
        return [size] if self.noise_at_most is None else [size - size // 5, size // 5]

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Simulated:
        """This learner with its tolerance measured, which sets the number of guesses."""
        if self.noise_at_most is None or self.learner.tolerance or not runs:
            return self
        tried = copy(self)
        tried.usual_tolerance = self._finest_tolerance(tuple(dict.fromkeys(x for x, _ in runs[0])))
        return tried

    def trial_cost(self, points: int) -> float:
        if queries := len(self.learner.screen):
            one_run = (queries + points) / 400 + queries * points / 20_000
        else:
            one_run = 16 * (3 + points / 10)  # a guess of 16 queries
        if self.noise_at_most is None:
            return one_run
        tolerance = self.learner.tolerance or self.usual_tolerance
        return one_run * len(_guesses(self.noise_at_most, *tolerance))

    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        index, sizes = {x: i for i, x in enumerate(xs)}, self.parts(len(sample))
        counts = np.zeros((len(sizes), 1, len(xs), 2), int)
        for i, (x, y) in enumerate(sample):
            counts[int(i >= sizes[0]), 0, index[x], y] += 1
        outputs: Array = self.fit_counts(list(counts), xs, noise)[0]
        return outputs

    def fit_counts(self, parts: Sequence[Array], xs: Sequence[Any], noise: Fraction) -> Array:
        if self.noise_at_most is None:
            rate = noise if self.noise is None else self.noise
            return self._outputs(parts[0], tuple(xs), [rate])
        training, held_out = parts
        tolerance = self.learner.tolerance or self._finest_tolerance(tuple(xs))
        guesses = _guesses(self.noise_at_most, *tolerance)
        outputs = self._outputs(training, tuple(xs), guesses)
        wrong = np.where(outputs, held_out[:, None, :, 0], held_out[:, None, :, 1]).sum(axis=2)
        best = outputs[np.arange(len(outputs)), wrong.argmin(axis=1)]
        is_tied = wrong == wrong.min(axis=1, keepdims=True)
        return np.where(is_tied[:, :, None], outputs, best[:, None])

    def _outputs(self, counts: Array, xs: tuple[Any, ...], rates: Sequence[Fraction]) -> Array:
        """For each trial and each assumed rate, the labels that the hypothesis gives to xs."""
        if not (self.learner.screen and self.learner.tolerance):
            learned = (self.learner.learn(_Oracle(c, xs, r)) for c in counts for r in rates)
            labels = np.array([list(map(hypothesis, xs)) for hypothesis in learned], bool)
            return labels.reshape(len(counts), len(rates), -1)
        truth = _screen_table(self.learner, xs)
        flat = counts.reshape(len(counts), -1).astype(float)
        seen = (flat @ truth.reshape(len(truth), -1).T)[:, None]
        flipped = (flat @ truth[:, :, ::-1].reshape(len(truth), -1).T)[:, None]
        (mu, theta), size = self.learner.tolerance, max(int(counts[0].sum()), 1)

        def excess(seen: Any, flipped: Any, rate: Any, cut: Any) -> Any:
            """Negative if `_Oracle` would answer None. It is that test, without the divisions."""
            return (1 - rate) * seen - rate * flipped - cut * (1 - 2 * rate)

        cut = (1 - mu) * theta * size
        rough = excess(seen, flipped, np.array(rates, float)[:, None], float(cut))
        negligible = rough < 0
        for t, r, q in np.argwhere(abs(rough) < 1e-12 * size):  # near-ties, in fractions
            exact = excess(int(seen[t, 0, q]), int(flipped[t, 0, q]), rates[r], cut)
            negligible[t, r, q] = exact < 0
        return self.learner.screened(negligible, xs)

    def _finest_tolerance(self, xs: tuple[Any, ...]) -> tuple[Fraction, Fraction]:
        """The finest tolerance that the learner asks for in a trial run."""
        self.learner.learn(oracle := _Oracle(np.ones((len(xs), 2), int), xs, Fraction(0)))
        return min(oracle.tolerances, key=_step, default=(Fraction(1, 2), Fraction(1)))


class _Oracle:
    """Answers queries from a sample's counts, corrected for label noise at the assumed rate."""

    def __init__(self, counts: Array, xs: tuple[Any, ...], rate: Fraction) -> None:
        self.cells = [(x, y, int(c[y])) for x, c in zip(xs, counts, strict=True) for y in (0, 1)]
        self.size, self.rate = max(int(counts.sum()), 1), rate
        self.tolerances: list[tuple[Fraction, Fraction]] = []

    def __call__(self, query: Query, mu: Ratio, theta: Ratio) -> float | None:
        mu, theta = checked_tolerance(mu, theta, len(self.tolerances))
        self.tolerances.append((mu, theta))
        seen = sum(count for x, y, count in self.cells if count and is_true(query(x, y)))
        flipped = sum(count for x, y, count in self.cells if count and query(x, 1 - y))
        mean = ((1 - self.rate) * seen - self.rate * flipped) / ((1 - 2 * self.rate) * self.size)
        return None if mean < (1 - mu) * theta else float(mean)


@lru_cache(maxsize=8)
def _screen_table(learner: StatisticalLearner, xs: tuple[Any, ...]) -> Array:
    return np.array([[(q(x, 0), q(x, 1)) for x in xs] for q in learner.screen], float)


def _step(tolerance: tuple[Fraction, Fraction]) -> Fraction:
    """The additive error that a query of this tolerance allows, and so the spacing of guesses."""
    mu, theta = tolerance
    return mu * theta * (1 - mu) / (1 + mu)


@lru_cache(maxsize=8)
def _guesses(highest: Fraction, mu: Fraction, theta: Fraction) -> list[Fraction]:
    """Rates from 0 to the highest, evenly spaced in rate/(1 - 2 rate), which scales the bias."""
    span = highest / (1 - 2 * highest)
    if (steps := math.ceil(span / _step((mu, theta)))) > MAX_GUESSES:
        raise ValueError(f"this needs {steps:,} guesses at the rate; the limit is {MAX_GUESSES:,}")
    return [(u := span * i / max(steps, 1)) / (1 + 2 * u) for i in range(steps + 1)]
