"""Comparing settings by how often a learner fails in them.

They are compared at a size small enough for failures to be seen.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from adversaries.core.budget import Budget
from adversaries.failure.experiment import Experiment
from adversaries.failure.setting import Masses, Setting
from adversaries.failure.sizes import largest_size, least_size, quick_chance
from adversaries.games.samples.sample import SampleMatch

VISIBLE = 0.03
"""The least failure chance at which sampling can compare settings."""
RACE_TRIALS = 4000
"""The most trials for one entrant of a race."""


@dataclass
class Candidate:
    setting: Setting
    experiment: Experiment
    method: str
    size: int = 0
    """The sample size at which its failure chance falls to the contest's `level`."""


class Standing(NamedTuple):
    """How hard the leading setting is: the size at which settings are compared, and its chance."""

    size: int
    chance: float

    def is_well_above(self, earlier: "Standing") -> bool:
        """Whether it is harder by more than sampling explains."""
        if self.size == earlier.size:
            return self.chance > 1.1 * earlier.chance + VISIBLE
        return self.size > 1.1 * earlier.size + 1


class Contest:
    """Keeps each setting that was the hardest so far, in order. The last is the **leader**.

    `claimed` is the sample size in the claim, and `threshold` the failure chance that would break
    it. With `sizing`, the quantity is the size needed, so sizes above `claimed` are tried too.
    """

    def __init__(
        self,
        match: SampleMatch,
        claimed: int | None,
        threshold: float,
        steps: float,
        rng: np.random.Generator,
        *,
        sizing: bool,
    ) -> None:
        self.match, self.claimed, self.threshold = match, claimed, threshold
        self.steps, self.rng, self.sizing = steps, rng, sizing
        self.level = min(max(threshold, VISIBLE), 0.9)
        self.leaders: list[Candidate] = []
        self.standing = Standing(1, -1.0)
        self.seen: set[Setting] = set()

    def enter(self, setting: Setting, method: str, budget: Budget) -> None:
        """Make the setting the leader if it is harder than the present one."""
        budget.charge(25)
        if setting in self.seen:
            return
        self.seen.add(setting)
        if isinstance(setting.distribution, Masses):  # to build it and its experiment
            budget.charge(1.25 * len(setting.distribution.xs))
        candidate = Candidate(setting, self.match.experiment(setting, budget), method)
        if not self.leaders or self._beats_the_leader(candidate):
            self._make_leader(candidate, self.standing.size)
        elif self.claimed and self.standing.size < self.claimed and len(self.seen) % 4 == 0:
            # It may be a setting in which more examples do harm.
            size = min(self.claimed, largest_size(candidate.experiment, self.steps / 100))
            high = 0.5 + self.level / 2
            if size > self.standing.size and self._chance(candidate, size, 60, 1 / 300)[0] > high:
                self._make_leader(candidate, size)

    def admit(self, candidate: Candidate, start: int) -> None:
        """Add the winner of a race to the leaders. The few trials of `enter` might reject it."""
        self._measure(candidate, start, 1 / 40)
        is_hardest = candidate.size >= self.leaders[-1].size
        self.leaders.insert(len(self.leaders) - (not is_hardest), candidate)

    def largest_size(self, experiment: Experiment) -> int:
        most = largest_size(experiment, self.steps / 10)
        return most if self.sizing else min(most, self.claimed or 0)

    @property
    def screening_size(self) -> int:
        """The size for a race: the claimed one, unless failures there would be too rare to see."""
        size, chance = self.standing
        if self.claimed is None or (self.level < 0.1 and chance > 0):
            return size
        return min(self.claimed, largest_size(self.leaders[-1].experiment, self.steps / 20))

    @property
    def is_decided(self) -> bool:
        """True if the leader nearly always fails at the claimed size, so none can be much worse."""
        return (
            not self.sizing and self.standing.size == self.claimed and self.standing.chance > 0.99
        )

    def _chance(
        self, candidate: Candidate, size: int, trials: float, share: float
    ) -> tuple[float, int]:
        return quick_chance(candidate.experiment, size, int(trials), self.steps * share, self.rng)

    def _beats_the_leader(self, candidate: Candidate) -> bool:
        """True if the candidate fails more often. A clearly easier one gets only a few trials."""
        size, to_beat = self.standing
        for failures, share in ((8, 1 / 1000), (50, 1 / 200), (300, 1 / 50)):
            chance, trials = self._chance(candidate, size, failures / self.level, share)
            if not trials:
                return chance > to_beat * (1 + 1e-9)
            spread = math.sqrt(max(to_beat, 0) * (1 - to_beat) / trials)
            if chance <= to_beat - spread or (not chance and failures > 8):
                return False
        return chance > to_beat + spread

    def _measure(self, candidate: Candidate, start: int, share: float) -> bool:
        """Set the candidate's `size`, and return whether its chances could be calculated.

        Each size that is tried gets this share of the steps.
        """
        most = self.largest_size(candidate.experiment)
        is_calculated = candidate.experiment.calculate(min(start, most), thorough=False) is not None
        level = (self.threshold or self.level) if is_calculated else self.level

        def fails(size: int) -> bool:
            return self._chance(candidate, size, 100 / self.level, share)[0] > level

        candidate.size = least_size(fails, start, most, 0 if is_calculated else 0.03)
        return is_calculated

    def _make_leader(self, candidate: Candidate, start: int) -> None:
        most = self.largest_size(candidate.experiment)
        is_calculated = self._measure(candidate, start, 1 / 250)
        if self.leaders and candidate.size < 0.9 * self.leaders[-1].size:
            return
        self.leaders.append(candidate)
        size = most if is_calculated and not self.sizing else min(most, max(candidate.size - 1, 1))
        self.standing = Standing(size, self._chance(candidate, size, 600 / self.level, 1 / 50)[0])


def race(
    entrants: Sequence[tuple[Experiment, int]],
    steps: float,
    rng: np.random.Generator,
    *,
    persists: bool = True,
) -> list[tuple[int, float]]:
    """The entrants' indices and failure chances at their sizes, likeliest to fail first.

    Each round drops the easier half, so most trials go to those that may win. Unless the race
    `persists`, it ends after a first round in which nothing fails.
    """
    calculated = [experiment.calculate(size, thorough=False) for experiment, size in entrants]
    chances = [float(chance.value) if chance else 0.0 for chance in calculated]
    trials, failures = [0] * len(entrants), [0] * len(entrants)
    order, running = list(range(len(entrants))), len(entrants)
    while True:
        rounds_left = max(1, (running - 1).bit_length())
        steps -= (for_this_round := steps / min(rounds_left, 3))
        for i in (i for i in order[:running] if not calculated[i] and trials[i] < RACE_TRIALS):
            experiment, size = entrants[i]
            affordable = math.ceil(for_this_round / running / experiment.trial_cost(size))
            more = min(max(affordable, 1), RACE_TRIALS - trials[i])
            failures[i] += experiment.failures(size, more, rng)
            trials[i] += more
            chances[i] = failures[i] / trials[i]
        order[:running] = sorted(order[:running], key=lambda i: -chances[i])
        if rounds_left == 1 or not (persists or any(failures)):
            return [(i, chances[i]) for i in order]
        running = (running + 1) // 2
