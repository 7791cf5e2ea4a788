"""The sample size that one setting needs."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from adversaries.failure.experiment import Experiment, estimated

MAX_SIZE = 10**12
BAR_TAIL = 0.025
_LOOK_AHEAD = 24


class Needed(NamedTuple):
    size: int
    is_calculated: bool
    low: int
    high: float
    """With `low`, an error bar: from the last size that clearly fails to the first that passes."""


def quick_chance(
    experiment: Experiment, size: int, trials: int, steps: float, rng: np.random.Generator
) -> tuple[float, int]:
    """The failure chance, quickly, and the number of trials behind it: 0 if it was calculated."""
    if calculated := experiment.calculate(size, thorough=False):
        return float(calculated.value), 0
    trials = affordable(experiment, size, trials, steps)
    return experiment.failures(size, trials, rng) / trials, trials


def affordable(experiment: Experiment, size: int, trials: float, steps: float) -> int:
    """How many of these trials the steps pay for, but at least 20 if so many are wanted."""
    return int(max(min(trials, 20), min(trials, steps / experiment.trial_cost(size))))


def largest_size(experiment: Experiment, steps: float) -> int:
    """The largest size at which these steps still buy a few dozen trials."""
    size = MAX_SIZE
    while size > 16 and experiment.trial_cost(size) > max(steps / 40, 2 * experiment.trial_cost(1)):
        size //= 2
    return size


def least_size(fails: Callable[[int], bool], start: int, most: int, precision: float = 0) -> int:
    """About the least size from which `fails` is false, looking up or down from `start`.

    Past `most` it gives up, with most + 1.
    """
    low, high = -1, min(max(start, 1), most)
    while fails(high):
        if high == most:
            return most + 1
        low, high = high, min(most, 2 * high if high < 64 * max(start, 64) else 16 * high)
    while high - low > max(1, precision * high):
        middle = (low + high) // 2
        low, high = (middle, high) if fails(middle) else (low, middle)
    return high


def needed_size(
    experiment: Experiment, delta: Fraction, start: int, steps: float, rng: np.random.Generator
) -> Needed:
    """The least size from which the failure chance stays within delta.

    If it is calculated, the size just below it certainly fails. The chance need not fall steadily,
    so the search goes on a little way past the first size that passes.
    """
    calculated: dict[int, bool] = {}
    too_small: list[Any] = [-1]
    enough: list[Any] = [math.inf]

    def fails(size: int) -> bool:
        if (chance := experiment.calculate(size, thorough=False)) is None:
            share, trials = quick_chance(experiment, size, int(2000 / delta), steps / 14, rng)
            likely = estimated(round(share * trials), trials, BAR_TAIL)
            if likely.low > delta:
                too_small.append(size)
            if likely.high <= delta:
                enough.append(size)
            return share > delta
        if chance.low <= delta < chance.high:
            chance = experiment.calculate(size, thorough=True) or chance
        calculated[size] = chance.low > delta or chance.high <= delta
        (too_small if chance.low > delta else enough).append(size)
        return chance.low > delta

    most = largest_size(experiment, steps)
    is_sampled = experiment.calculate(min(start, most), thorough=False) is None
    size = least_size(fails, start, most, 0.004 if is_sampled else 0)
    if not experiment.falls_steadily and calculated.get(size):
        for _ in range(50):
            ahead = range(size + _LOOK_AHEAD, size, -1)
            if (later := next((m for m in ahead if fails(m) and m in calculated), None)) is None:
                break
            size = later + 1
    is_calculated = calculated.get(size - 1, size == 0) and calculated.get(size, size > most)
    if size <= most and not is_calculated:  # try nearby sizes, to narrow the error bar
        for factor in (1.1, 1.4, 2.5):
            if not any(size <= m <= factor * size for m in enough):
                fails(min(most, math.ceil(factor * size)))
            if not any(size / factor <= m < size for m in too_small):
                fails(int(size / factor))
    low, high = max(m for m in too_small if m < size) + 1, min(m for m in enough if m >= size)
    return Needed(size, is_calculated, low, high)
