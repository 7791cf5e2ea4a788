"""The setting in which a learner most often fails on a random sample.

Settings are compared at a size small enough for failures to be seen. The winner is then frozen,
and only the referee's fresh samples count towards a verdict.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from random import Random
from statistics import NormalDist
from typing import Any

import numpy as np

from adversaries.core.budget import SPENT, Budget, Limits
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective
from adversaries.failure.confirmation import Test
from adversaries.failure.experiment import Experiment
from adversaries.failure.setting import IndependentBits, Setting, read_distribution
from adversaries.failure.sizes import MAX_SIZE, affordable, largest_size, least_size, quick_chance
from adversaries.games.samples.sample import Choice, SampleMatch
from adversaries.search.one_move.distributions import Proposer
from learners.concepts.boolean import FALSE
from learners.protocols import Branching

STEPS = 300_000
"""The search's budget. The referee gets as much for trials, and a third to find the size."""
CONFIRMING_TRIALS = 20_000
VISIBLE = 0.03
"""The least failure chance at which sampling can compare settings."""
FINALISTS = 4


def hard_samples(match: SampleMatch, objective: Objective, limits: Limits, rng: Random) -> Finding:
    search = _SettingSearch(match, objective, limits, rng)
    if (settings := search.every_setting()) and (finding := search.calculate_all(settings)):
        return finding
    if objective.function is not None:
        return search.try_unguided(settings)
    search.run(settings)
    return search.finding()


@dataclass
class _Candidate:
    setting: Setting
    experiment: Experiment
    method: str
    size: int = 0
    """The sample size at which its failure chance falls to the search's `level`."""


class _SettingSearch:
    def __init__(self, match: SampleMatch, objective: Objective, limits: Limits, rng: Random):
        self.match, self.game, self.objective, self.rng = match, match.game, objective, rng
        self.budget, self.false_alarm = limits.budget(STEPS, 0.5), limits.false_alarm
        self.steps = self.budget.steps
        self.numpy_rng = np.random.default_rng(rng.getrandbits(64))
        self.proposer = Proposer(self.game, self.game.eps, rng)
        self.sizing = "samples" in objective.reads
        aim = objective.aim
        if self.sizing:
            self.claimed = None if aim is None else max(0, int(aim) - 1)
            self.threshold = float(self.game.delta or 0)
        else:
            self.claimed, self.threshold = self.game.size, aim or 0
        self.level = min(max(self.threshold, VISIBLE), 0.9)
        self.leaders: list[_Candidate] = []
        self.size, self.chance, self.tried = 1, -1.0, 0
        """The size at which settings are compared, and the leader's failure chance there."""

    # Games with few settings.

    def every_setting(self) -> list[Setting]:
        game = self.game
        if game.distribution is None or game.noise[0] < game.noise[1]:
            return []
        is_large = game.C.most > 512 or isinstance(game.distribution, IndependentBits)
        if game.target is None and is_large:
            return []
        return [Setting(t, game.distribution, game.noise[0]) for t in self.proposer.targets(512)]

    def calculate_all(self, settings: list[Setting]) -> Finding | None:
        """The exact worst case, if every setting's measure can be calculated."""
        scored: list[tuple[Any, Choice]] = []
        for setting in settings:
            experiment = self.match.experiment(setting, self.budget)
            choice = self._choice(setting, self._size_to_test, 1)
            if not self.budget.left and scored:
                return None
            if self.sizing and not experiment.falls_steadily:
                return None
            if not experiment.calculate(choice.test.size, thorough=True):
                return None
            scored.append((self._score(choice), choice))
        score, choice = max(scored, key=lambda pair: pair[0])
        # Rounding may have ranked two settings wrongly, and the verdict must allow for both.
        if self.objective.function is None and any(other[1] > score[1] for other, _ in scored):
            return None
        return Finding(Run((choice,)), score, "calculation", len(settings))

    @property
    def _size_to_test(self) -> int:
        size = self.claimed if self.objective.function is None else self.game.size
        return min(size or 0, MAX_SIZE)

    def _score(self, choice: Choice) -> Any:
        score = self.objective.score(self.match, self.match.play(None, choice))
        return score if self.objective.function else (score.value, score.high)

    def try_unguided(self, settings: list[Setting]) -> Finding:
        """The best of up to 64 settings, for relations such as `failure >= 0.1`."""
        settings = settings or [s for s, _ in islice(self._proposals(), 64)]
        size, scored = self._size_to_test, []
        for setting in settings[:64]:
            experiment = self.match.experiment(setting, self.budget)
            trials = affordable(experiment, size, 2000, self.steps / 64)
            scored.append((self._score(self._choice(setting, size, trials)), setting))
        score, setting = max(scored, key=lambda entry: entry[0])
        choice = self._choice(setting, size, self._affordable_trials(setting, size, 200_000))
        return Finding(Run((choice,)), score, "sweep", len(scored), SPENT)

    # The search.

    def _proposals(self) -> Iterator[tuple[Setting, str]]:
        game, rng, (low, high) = self.game, self.rng, self.game.noise

        def rate() -> Fraction:
            return low + (high - low) * rng.choice([8] * 6 + [0, rng.randint(0, 8)]) / 8

        if isinstance(game.distribution, IndependentBits):
            yield Setting(FALSE, game.distribution, high), "sweep"
            while True:
                yield Setting(FALSE, game.distribution, rate()), "sweep"
        if game.distribution is None and game.has_rivals(self.match.learner):
            bits = IndependentBits(Fraction(self.proposer.just_above(1), self.proposer.total))
            yield Setting(FALSE, read_distribution(bits, game.C.domain), high), "independent bits"
        for setting in self.proposer.sweep(self.proposer.targets(32), self.budget):
            yield replace(setting, noise=rate()), "sweep"
            # The sweep gives way to local search as the budget goes.
            while self.leaders and rng.random() < min(0.8, self.budget.spent / self.steps - 0.25):
                yield self.proposer.varied(self.leaders[-1].setting), "local search"

    def run(self, settings: list[Setting]) -> None:
        seen: set[Setting] = set()
        method = "sweep" if settings[1:] else "fixed setting"
        for setting, found_by in [(s, method) for s in settings] or self._proposals():
            self.budget.charge(25)
            if self.leaders and not self.budget.left:
                break
            if setting not in seen:
                seen.add(setting)
                experiment = self.match.experiment(setting, self.budget)
                self._try(_Candidate(setting, experiment, found_by))

    def _chance(
        self, candidate: _Candidate, size: int, trials: float, share: float
    ) -> tuple[float, int]:
        steps = self.steps * share
        return quick_chance(candidate.experiment, size, int(trials), steps, self.numpy_rng)

    def _try(self, candidate: _Candidate) -> None:
        self.tried += 1
        if not self.leaders or self._beats_the_leader(candidate):
            self._make_leader(candidate, self.size)
        elif self.claimed and self.size < self.claimed and self.tried % 4 == 0:
            # It may be a setting in which more examples do harm.
            size = min(self.claimed, largest_size(candidate.experiment, self.steps / 100))
            high_chance = 0.5 + self.level / 2
            if size > self.size and self._chance(candidate, size, 60, 1 / 300)[0] > high_chance:
                self._make_leader(candidate, size)

    def _beats_the_leader(self, candidate: _Candidate) -> bool:
        """True if the candidate fails more often. A clearly easier one gets only a few trials."""
        for failures, share in ((8, 1 / 1000), (50, 1 / 200), (300, 1 / 50)):
            chance, trials = self._chance(candidate, self.size, failures / self.level, share)
            if not trials:
                return chance > self.chance * (1 + 1e-9)
            spread = math.sqrt(max(self.chance, 0) * (1 - self.chance) / trials)
            if chance <= self.chance - spread or (not chance and failures > 8):
                return False
        return chance > self.chance + spread

    def _make_leader(self, candidate: _Candidate, start: int) -> None:
        most = largest_size(candidate.experiment, self.steps / 10)
        if not self.sizing:
            most = min(most, self.claimed or 0)
        is_calculated = candidate.experiment.calculate(min(start, most), thorough=False) is not None
        level = (self.threshold or self.level) if is_calculated else self.level

        def fails(size: int) -> bool:
            return self._chance(candidate, size, 100 / self.level, 1 / 250)[0] > level

        candidate.size = least_size(fails, start, most, 0 if is_calculated else 0.03)
        if self.leaders and candidate.size < 0.9 * self.leaders[-1].size:
            return
        self.leaders.append(candidate)
        self.size = min(most, max(candidate.size - 1, 1))
        if is_calculated and not self.sizing:
            self.size = most
        self.chance = self._chance(candidate, self.size, 600 / self.level, 1 / 50)[0]

    # The run for the referee.

    def finding(self) -> Finding:
        """The run for the referee: the recent leader and covered size likeliest to fail."""
        pairs = [(e, size) for e in self.leaders[: -FINALISTS - 1 : -1] for size in self._sizes(e)]
        chances = [(self._chance(e, size, 4000, 0.3 / len(pairs))[0], e, size) for e, size in pairs]
        chance, candidate, size = max(chances, key=lambda entry: entry[0])
        if self.sizing and chance <= self.threshold:
            chance, candidate, size = chances[0]
        trials = self._affordable_trials(candidate.setting, size, self._trials(chance))
        choice = self._choice(candidate.setting, size, trials, max(candidate.size, 1))
        return Finding(
            Run((choice,)), candidate.size, candidate.method, self.tried, self.budget.reason
        )

    def _sizes(self, candidate: _Candidate) -> list[int]:
        if not self.sizing:
            return [self._size_to_test]
        most = largest_size(self._refereed(candidate.setting), self.steps)
        if (claimed := self.claimed) is None or claimed > most:
            return [min(candidate.size, most)]
        sizes = [*range(claimed, claimed + 6), *(int(claimed * f) for f in (1.1, 1.5, 2, 4, 16))]
        return [
            size for size in dict.fromkeys([*sizes, candidate.size - 1]) if claimed <= size <= most
        ]

    def _refereed(self, setting: Setting) -> Experiment:
        """The referee's experiment, in which no learner is a copy."""
        return self.match.branched(Branching.PLAIN).experiment(setting, Budget(0))

    def _affordable_trials(self, setting: Setting, size: int, trials: float) -> int:
        return affordable(self._refereed(setting), size, trials, self.steps)

    def _trials(self, chance: float) -> float:
        """How many trials would confirm that a failure chance this high is above the threshold."""
        if chance <= self.threshold:
            return CONFIRMING_TRIALS
        sigmas = 3 - NormalDist().inv_cdf(self.false_alarm)
        return max(CONFIRMING_TRIALS, sigmas**2 * chance / (chance - self.threshold) ** 2)

    def _choice(self, setting: Setting, size: int, trials: int, guess: int = 1) -> Choice:
        steps = max(1, int(self.steps / 3)) if self.sizing else 0
        seed = self.rng.getrandbits(52)
        return Choice(setting, Test(size, trials, seed, self.false_alarm, guess, steps))
