"""The referee's measurements of one setting, on samples that no search has seen."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import cached_property

import numpy as np

from adversaries.core.quantities import Enclosure
from adversaries.failure.experiment import Experiment, estimated
from adversaries.failure.sizes import BAR_TAIL, MAX_SIZE, Needed, largest_size, needed_size


@dataclass(frozen=True)
class Test:
    """How the referee measures a setting. All of it is fixed before any of its samples is drawn."""

    size: int
    trials: int
    seed: int
    false_alarm: float
    guess: int = 1
    """Where to start looking for the size that is needed."""
    steps: int = 0
    """The budget for finding that size."""


class Measurement:
    """The failure chance and sample size of one setting, each from an experiment of its own."""

    def __init__(
        self, experiment: Callable[[], Experiment], test: Test, delta: Fraction | None
    ) -> None:
        self._experiment, self.test, self.delta = experiment, test, delta

    @cached_property
    def calculated(self) -> Enclosure | None:
        return self._experiment().calculate(self.test.size, thorough=True)

    @cached_property
    def failure(self) -> Enclosure:
        if self.calculated:
            return self.calculated
        test, rng = self.test, np.random.default_rng([self.test.seed, 0])
        failures = self._experiment().failures(test.size, test.trials, rng)
        return estimated(failures, test.trials, test.false_alarm)

    @cached_property
    def _needed(self) -> Needed:
        assert self.delta
        test, rng = self.test, np.random.default_rng([self.test.seed, 1])
        return needed_size(self._experiment(), self.delta, test.guess, test.steps, rng)

    def error_bar(self, quantity: str) -> dict[str, float] | None:
        """The quantity's 95% interval, for a plot; None for a calculated value."""
        if quantity == "samples":
            low, value, high = self._needed.low, self.samples.value, self._needed.high
            is_estimate = not self._needed.is_calculated and value <= high
            return {"low": low, "value": float(value), "high": high} if is_estimate else None
        if self.calculated:
            return None
        bar = estimated(round(self.failure.value * self.test.trials), self.test.trials, BAR_TAIL)
        return {k: float(getattr(bar, k)) for k in ("low", "value", "high")}

    @cached_property
    def samples(self) -> Enclosure:
        """The size needed. Its lower limit comes only from sizes that are shown to fail."""
        assert self.delta
        test, experiment = self.test, self._experiment()
        needed, is_calculated, *_ = self._needed
        calculated = needed if is_calculated else 0
        low = max(calculated, test.size + 1 if self.failure.low > self.delta else 0)
        is_settled = is_calculated and experiment.falls_steadily and needed <= MAX_SIZE
        is_sampled = self.failure.sampled and low > calculated
        value = Fraction(max(needed, low))
        return Enclosure(Fraction(low), value, value if is_settled else np.inf, sampled=is_sampled)

    @property
    def outlasts_the_budget(self) -> bool:
        return self.samples.value > largest_size(self._experiment(), self.test.steps)

    @property
    def summary(self) -> str:
        (low, value, high), trials = map(float, self.failure[:3]), self.test.trials
        if not self.calculated:
            failed = f"it failed {round(value * trials):,} of {trials:,} trials"
            return f"{failed}, so its chance is in [{_outward(low, ROUND_FLOOR)}, {_outward(high)}]"
        if self.calculated.high == 0 or 0 < high <= 1.001 * low:
            return f"it fails with chance {value:.6g}"
        above = "above 0 and " if self.calculated.low > 0 == low else ""
        return f"it fails with chance {above}below {_outward(high or 1e-300)}"


def _outward(limit: float, rounding: str = ROUND_CEILING) -> str:
    """The limit to three digits, rounded outwards so that it still holds."""
    return f"{float(Context(3, rounding).create_decimal(repr(limit))):g}"
