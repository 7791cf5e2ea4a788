"""The setting in which a learner most often fails on a random sample.

The search only chooses the setting. The verdict rests on fresh samples that the referee draws.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, takewhile
from random import Random
from statistics import NormalDist
from typing import Any

import numpy as np

from adversaries.core.budget import EXACT, LATE, SPENT, Budget, Limits
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective
from adversaries.failure.confirmation import Test
from adversaries.failure.experiment import Experiment
from adversaries.failure.setting import IndependentBits, Masses, Setting, read_distribution
from adversaries.failure.sizes import MAX_SIZE, affordable, largest_size
from adversaries.games.samples.sample import SampleMatch, SampleMove
from adversaries.search.one_move.clouds import COARSE, race_clouds
from adversaries.search.one_move.contest import Candidate, Contest, race
from adversaries.search.one_move.distributions import Proposer
from adversaries.search.one_move.label_noise import LabelNoise
from adversaries.search.one_move.screening import Screening
from learners.concepts.base import Concept
from learners.concepts.boolean import FALSE
from learners.protocols import Branching

STEPS = 300_000
"""The search's budget. The referee gets as much for trials, and a third to find the size."""
SCREENING_STEPS = 200_000
CLOUD_STEPS = 150_000
CONFIRMING_TRIALS = 20_000
SWEPT_TARGETS = 32
FINALISTS = 4


def hard_samples(match: SampleMatch, objective: Objective, limits: Limits, rng: Random) -> Finding:
    search = _SettingSearch(match, objective, limits, rng)
    if (settings := search.every_setting()) and (finding := search.calculate_all(settings)):
        return finding
    if objective.function is not None:
        return search.try_unguided(settings)
    search.run(settings)
    return search.finding()


class _SettingSearch:
    def __init__(self, match: SampleMatch, objective: Objective, limits: Limits, rng: Random):
        self.match, self.game, self.objective, self.rng = match, match.game, objective, rng
        self.budget, self.false_alarm = limits.budget(STEPS, 0.5), limits.false_alarm
        self.limits, self.steps = limits, self.budget.steps
        numpy_rng = np.random.default_rng(rng.getrandbits(64))
        self.proposer = Proposer(self.game, self.game.eps, rng)
        self.sizing = "samples" in objective.reads
        aim = objective.aim
        if self.sizing:
            self.claimed = None if aim is None else max(0, int(aim) - 1)
            self.threshold = float(self.game.delta or 0)
        else:
            self.claimed, self.threshold = self.game.size, aim or 0
        self.contest = Contest(
            match, self.claimed, self.threshold, self.steps, numpy_rng, sizing=self.sizing
        )
        self.rising: Candidate | None = None
        """The leader, if it had only just become much harder when the budget ran out."""

    # Games with few settings.

    def every_setting(self) -> list[Setting]:
        game = self.game
        if game.distribution is None or game.noise[0] < game.noise[1] or game.agnostic:
            return []
        is_large = game.C.most > 512 or isinstance(game.distribution, IndependentBits)
        if game.target is None and is_large:
            return []
        return [Setting(t, game.distribution, game.noise[0]) for t in self.proposer.targets(512)]

    def calculate_all(self, settings: list[Setting]) -> Finding | None:
        """The exact worst case, if every setting's measure can be calculated."""
        scored: list[tuple[Any, SampleMove]] = []
        for setting in settings:
            experiment = self.match.experiment(setting, self.budget)
            move = self._move(setting, self._size_to_test, 1)
            if not self.budget.left and scored:
                return None
            if self.sizing and not experiment.falls_steadily:
                return None
            if not experiment.calculate(move.test.size, thorough=True):
                return None
            scored.append((self._score(move), move))
        score, move = max(scored, key=lambda pair: pair[0])
        # Rounding may have ranked two settings wrongly, and the verdict must allow for both.
        if self.objective.function is None and any(other[1] > score[1] for other, _ in scored):
            return None
        return Finding(Run((move,)), score, "calculation", len(settings), EXACT)

    @property
    def _size_to_test(self) -> int:
        size = self.claimed if self.objective.function is None else self.game.size
        return min(size or 0, MAX_SIZE)

    def _score(self, move: SampleMove) -> Any:
        score = self.objective.score(self.match, self.match.play(None, move))
        return score if self.objective.function else (score.value, score.high)

    def try_unguided(self, settings: list[Setting]) -> Finding:
        """The worst of up to 64 settings, for relations such as `failure >= 0.1`."""
        settings = settings or [s for s, _ in islice(self._proposals(), 64)]
        size, scored = self._size_to_test, []
        for setting in settings[:64]:
            experiment = self.match.experiment(setting, self.budget)
            trials = affordable(experiment, size, 2000, self.steps / 64)
            scored.append((self._score(self._move(setting, size, trials)), setting))
        score, setting = max(scored, key=lambda entry: entry[0])
        trials = affordable(self._refereed(setting), size, 200_000, self.steps)
        return Finding(
            Run((self._move(setting, size, trials),)), score, "sweep", len(scored), SPENT
        )

    # The search.

    def _proposals(self) -> Iterator[tuple[Setting, str]]:
        game, rng, (low, high) = self.game, self.rng, self.game.noise
        leaders = self.contest.leaders

        def rate() -> Fraction:
            return low + (high - low) * rng.choice([8] * 6 + [0, rng.randint(0, 8)]) / 8

        if isinstance(game.distribution, IndependentBits):
            yield Setting(FALSE, game.distribution, high), "sweep"
            while True:
                yield Setting(FALSE, game.distribution, rate()), "sweep"
        if game.distribution is None and game.has_rivals(self.match.learner):
            bits = IndependentBits(Fraction(self.proposer.just_above(1), self.proposer.total))
            yield Setting(FALSE, read_distribution(bits, game.C.domain), high), "independent bits"
        targets = self.proposer.targets(SWEPT_TARGETS)
        if game.agnostic:
            yield from self._agnostic_proposals(targets)
        for target in targets[:4] if high and game.distribution is None else ():
            for x in dict.fromkeys(self.proposer.point(target) for _ in range(2)):
                yield Setting(target, Masses((x,), (1,)), high), "sweep"  # noise alone can be hard
        for setting in self.proposer.sweep(targets, self.budget):
            yield replace(setting, noise=rate()), "sweep"
            # The sweep gives way to local search as the budget goes.
            while leaders and rng.random() < min(0.8, self.budget.spent / self.steps - 0.25):
                yield self.proposer.varied(leaders[-1].setting), "local search"

    def _agnostic_proposals(self, targets: list[Concept]) -> Iterator[tuple[Setting, str]]:
        noise, leaders = LabelNoise(self.proposer), self.contest.leaders
        clean = self.proposer.sweep(targets, self.budget)
        for setting in noise.sweep(targets):
            self.budget.charge(self.game.C.size / 50)
            yield next(clean) if self.rng.random() < 0.1 else setting, "sweep"
            while leaders and self.rng.random() < min(0.8, self.budget.spent / self.steps - 0.25):
                yield noise.varied(leaders[-1].setting), "local search"

    def run(self, settings: list[Setting]) -> None:
        """Compare these settings, if they are all that there are, or else search for hard ones."""
        game, contest = self.game, self.contest
        if settings:
            self._compare_targets(settings, self.budget)
            return
        self._compare(self._proposals(), self.budget)
        if contest.is_decided or game.agnostic or isinstance(game.distribution, IndependentBits):
            return
        targets = self.proposer.survey()
        if game.distribution is not None:
            settings = [Setting(target, game.distribution, game.noise[1]) for target in targets]
            self._compare_targets(settings, self.limits.budget(STEPS / 10, 0.3))
        elif game.C.scatters(targets[0]):
            race_clouds(contest, targets, self.limits.budget(CLOUD_STEPS, 0.3))
        elif max(len(targets), game.C.domain.size) > SWEPT_TARGETS:  # else the sweep met them all
            budget, before = self.limits.budget(SCREENING_STEPS, 0.3), contest.standing
            Screening(contest, self.proposer, budget).run(targets)
            if contest.standing.is_well_above(before):
                self._compare(self._variations(), self.limits.budget(STEPS / 4, 0.3))

    def _compare_targets(self, settings: list[Setting], budget: Budget) -> None:
        """Compare settings in full. If they are too many for that, a race ranks them first."""
        contest, method = self.contest, "sweep" if settings[1:] else "fixed setting"
        if len(settings) <= SWEPT_TARGETS:
            self._compare(((setting, method) for setting in settings), budget)
            return
        contest.enter(settings[0], method, budget)
        racing, size = self.limits.budget(SCREENING_STEPS, 0.3), contest.screening_size
        paid_for = takewhile(lambda _: racing.left > racing.steps / 2, settings[1:])
        entrants = [
            Candidate(s, self.match.experiment(s, racing), method)
            for s in chain(settings[:1], paid_for)
        ]
        ranking = race([(x.experiment, size) for x in entrants], racing.left, contest.rng)
        ranked = [*(settings[i] for i, _ in ranking), *settings[len(entrants) :]]
        self._compare(((setting, method) for setting in ranked), budget)
        contest.admit(entrants[ranking[0][0]], size)

    def _variations(self) -> Iterator[tuple[Setting, str]]:
        while not self.contest.is_decided:
            yield self.proposer.varied(self.contest.leaders[-1].setting), "local search"

    def _compare(self, proposals: Iterable[tuple[Setting, str]], budget: Budget) -> None:
        """Enter proposals while the budget lasts, and note if the leader was still rising late."""
        contest, earlier = self.contest, None
        self.rising = None
        for setting, method in proposals:
            if contest.leaders and not budget.left:
                if earlier and contest.standing.is_well_above(earlier) and not contest.is_decided:
                    self.rising = contest.leaders[-1]
                return
            if contest.leaders and budget.spent < LATE * budget.steps:
                earlier = contest.standing
            contest.enter(setting, method, budget)

    # The run for the referee.

    def finding(self) -> Finding:
        """The run for the referee: the pair of a recent leader and a size that fails most often."""
        finalists = self.contest.leaders[: -FINALISTS - 1 : -1]
        pairs = [(candidate, size) for candidate in finalists for size in self._sizes(candidate)]
        entrants = [(candidate.experiment, size) for candidate, size in pairs]
        winner, chance = race(entrants, 0.3 * self.steps, self.contest.rng, persists=False)[0]
        candidate, size = pairs[0 if self.sizing and chance <= self.threshold else winner]
        trials = self._confirming_trials(candidate, size, chance)
        move = self._move(candidate.setting, size, trials, max(candidate.size, 1))
        stopped = self.budget.why_stopped(is_rising=finalists[0] is self.rising)
        tried = len(self.contest.seen)
        return Finding(Run((move,)), candidate.size, candidate.method, tried, stopped)

    def _sizes(self, candidate: Candidate) -> list[int]:
        """The sample sizes at which a failure of this candidate would count against the claim."""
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

    def _confirming_trials(self, candidate: Candidate, size: int, chance: float) -> int:
        """The referee's trials: fewer if the claim is far from broken, more if it seems broken."""
        experiment = self._refereed(candidate.setting)
        if chance <= self.threshold:
            is_far = not chance and size > 2 * candidate.size
            return affordable(
                experiment, size, CONFIRMING_TRIALS, self.steps / (4 if is_far else 1)
            )
        sigmas = 3 - NormalDist().inv_cdf(self.false_alarm)
        needed = sigmas**2 * chance / (chance - self.threshold) ** 2
        usual = affordable(experiment, size, max(needed, CONFIRMING_TRIALS), self.steps)
        extended = affordable(experiment, size, needed, 3 * self.steps)
        # With far too few trials to confirm it, more of them would only cost time.
        return max(usual, extended) if extended > needed / 3 else usual

    def _move(self, setting: Setting, size: int, trials: int, guess: int = 1) -> SampleMove:
        # Trials on a cloud cost so much that a third of the steps could not find the size well.
        is_wide = isinstance(masses := setting.distribution, Masses) and len(masses.xs) > COARSE
        steps = max(1, int(self.steps / (1 if is_wide else 3))) if self.sizing else 0
        seed = self.rng.getrandbits(52)
        return SampleMove(setting, Test(size, trials, seed, self.false_alarm, guess, steps))
