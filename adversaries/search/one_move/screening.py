"""Looking for a rare weakness among many targets and instances, with one sample for each.

Random samples take dozens of trials to tell two settings apart. A **probe** is one chosen sample:
it shows the learner every instance of a setting, the light ones just a few times. A sound learner
then labels them all correctly, so only the settings in which it errs are entered in the contest.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from adversaries.core.budget import Budget, in_turns
from adversaries.failure.experiment import ListedExperiment
from adversaries.failure.setting import Masses, Setting
from adversaries.search.one_move.contest import Contest
from adversaries.search.one_move.distributions import Proposer
from learners.concepts.base import Concept
from learners.concepts.domains import Bits

MAX_SCANNED = 1024
"""The largest domain in which every instance is probed."""
MAX_GROUP = 16
Probe = tuple[Concept, list[Any], list[Any]]
"""A target, light instances and heavy ones."""


class Screening:
    def __init__(self, contest: Contest, proposer: Proposer, budget: Budget) -> None:
        self.contest, self.proposer, self.budget = contest, proposer, budget
        self.game, self.rng = contest.match.game, proposer.rng
        self.C, self.domain = self.game.C, self.game.C.domain
        self.group = max(1, min(MAX_GROUP, int(1 / (2 * self.game.eps))))
        """How many light instances one probe tests. Together they have about half the mass."""
        self.sightings = 1
        """How often a probe shows each light instance."""

    def run(self, targets: list[Concept]) -> None:
        """Enter each setting that fails its probe, until the probes or the budget run out."""
        kinds = {
            self._at_edges(targets): 1.0,
            self._in_groups(targets): 0.3,
            self._at_errors(targets): 0.5,
        }
        for kind in in_turns(kinds, self.budget, least=1):
            if probe := next(kind, None):
                self._probe(*probe)
            else:
                del kinds[kind]  # so that it gets no more turns
            if not (kinds and self.budget.left) or self.contest.is_decided:
                return

    # The kinds of probe.

    def _at_edges(self, targets: list[Concept]) -> Iterator[Probe]:
        """For each target, light positives and heavy negatives at its edges, and the reverse."""
        for target in targets:
            negatives, positives = self._sides(target)
            yield target, positives, negatives
            yield target, negatives, positives

    def _in_groups(self, targets: list[Concept]) -> Iterator[Probe]:
        """For a few targets, the other instances, a group at a time."""
        for target in self.rng.sample(targets, min(len(targets), 4)):
            heavy = self.proposer.point(target)
            others = self._instances(heavy)
            for first in range(0, len(others), self.group):
                yield target, others[first : first + self.group], [heavy]

    def _at_errors(self, targets: list[Concept]) -> Iterator[Probe]:
        """For each target, the instances that the learner gets wrong once it knows the edges."""
        for target in targets:
            negatives, positives = self._sides(target)
            heavy = [*negatives, *positives]
            shown = dict.fromkeys(heavy, math.ceil(self._size / len(heavy)))
            wrong = self._errors(target, dict.fromkeys(self._instances(heavy[-1]), 0) | shown)
            yield target, self.rng.sample(wrong, min(len(wrong), self.group)), heavy

    def _sides(self, target: Concept) -> list[list[Any]]:
        """A few negative and a few positive instances at the target's edges."""
        xs = list(dict.fromkeys(self._edges(target) or [self.proposer.point(target)]))
        self.rng.shuffle(xs)
        self.budget.charge(5 + len(xs) / 4)
        return [[x for x in xs if target(x) == label][: self.group] for label in (0, 1)]

    def _edges(self, target: Concept) -> Sequence[Any]:
        domain, rng = self.domain, self.rng
        if edges := self.C.edges(target):
            return edges
        frames = [self.C.frame(target, label, rng) for label in (0, 1) * 3]
        if isinstance(domain, Bits) and (any(frames) or domain.size > MAX_SCANNED):
            # With the free bits all off or all on, one instance tests every one of them.
            self.budget.charge(5 + domain.n / 10)
            distinct = {tuple(f.items()): f for f in frames if f is not None}.values()
            coordinates = range(domain.n)
            return [tuple([f.get(i, bit) for i in coordinates]) for f in distinct for bit in (0, 1)]
        if domain.size > MAX_SCANNED:
            return [self.proposer.point(target) for _ in range(8)]
        self.budget.charge(domain.size / 20)
        labelled = pairwise((x, target(x)) for x in domain)
        return [x for (a, y), (b, z) in labelled if y != z for x in (a, b)]

    def _instances(self, centre: Any) -> list[Any]:
        """The whole domain or, if it is large, the neighbours of one instance; in random order."""
        is_small = self.domain.size <= MAX_SCANNED
        xs = list(self.domain) if is_small else self.proposer.neighbours(centre)
        self.budget.charge(len(xs) / 10)
        self.rng.shuffle(xs)
        return xs

    # Running a probe.

    @property
    def _size(self) -> int:
        """A sample size at which a light instance is usually seen more often than in a probe."""
        return min(self.contest.standing.size, math.ceil(2 * self.sightings / self.game.eps))

    def _probe(self, target: Concept, light: list[Any], heavy: list[Any]) -> None:
        if not light:
            return
        heavy = [x for x in heavy if x not in light] or [light[0]]
        often = max(self.sightings, (self._size - self.sightings * len(light)) // len(heavy))
        shown = dict.fromkeys(light, self.sightings) | dict.fromkeys(heavy, often)
        if self._errors(target, shown):
            masses = self.proposer.each_just_above(light, heavy)
            setting = Setting(target, masses, self.game.noise[1])
            self.contest.enter(setting, "screening", self.budget)
            # Show light instances more often from now on, or a slow learner would fail every probe.
            usual = math.ceil(self.game.eps * self.contest.standing.size)
            self.sightings = max(self.sightings, min(usual, math.ceil(1.3 * self.sightings)))

    def _errors(self, target: Concept, shown: dict[Any, int]) -> list[Any]:
        """Those of the instances that the learner gets wrong, having seen each so often."""
        setting = Setting(target, Masses(tuple(shown), (1,) * len(shown)), self.game.noise[0])
        experiment = self.contest.match.experiment(setting, self.budget)
        assert isinstance(experiment, ListedExperiment)
        flags = experiment.errors_after(np.array(list(shown.values())), self.contest.rng)
        return [x for x, is_wrong in zip(shown, flags.tolist(), strict=True) if is_wrong]
