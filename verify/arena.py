"""One point's match: searched once for each objective, with every run refereed."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from adversaries.measures import Enclosure
from adversaries.protocols import Duel, Match
from adversaries.referee import Transcript, referee
from adversaries.search import find_worst
from adversaries.search.shrink import shortest_run
from adversaries.task import Finding, Limits, Objective, Score
from learners.faults import LearnerFault
from verify.setup import Setup


class Bout(NamedTuple):
    objective: Objective
    finding: Finding
    transcript: Transcript

    @property
    def measured(self) -> Mapping[str, Enclosure]:
        return self.transcript.measured


class Arena:
    """Time and the chance of a false alarm are shared out among the searches of the point."""

    def __init__(self, setup: Setup, limits: Limits, rng: Random) -> None:
        self.setup, self.rng = setup, rng
        suprema = set(setup.scope.suprema)
        bare = sum(bool(link.names - suprema) for link in setup.links)
        self._searches = max(1, len(suprema) + bare)
        self._limits = replace(limits, false_alarm=limits.false_alarm / self._searches)
        self._findings: dict[Objective, Finding] = {}

    @cached_property
    def match(self) -> Match[Any]:
        assert self.setup.game and self.setup.learner
        return self.setup.game.seat(self.setup.learner)

    @property
    def rounds(self) -> float:
        return math.inf if self.match.horizon is None else self.match.horizon - self.match.openings

    def maximise(self, objective: Objective) -> Bout:
        if objective not in self._findings:
            now, waiting = time.monotonic(), max(1, self._searches - len(self._findings))
            deadline = now + (self._limits.deadline - now) / waiting
            limits = replace(self._limits, deadline=deadline, granted=[])
            self._findings[objective] = find_worst(self.match, objective, limits, self.rng)
            self._limits.granted.extend(limits.granted)
        bout = self.refereed(objective, self._findings[objective])
        if (
            isinstance(self.match, Duel)
            and objective.of(bout.transcript.values) != bout.finding.score
        ):
            raise LearnerFault(
                "the referee does not confirm what the search measured: the learner is not "
                "deterministic, or is not what it declares",
                rounds=bout.transcript.witness.get("rounds", ()),
            )
        return bout

    def refereed(self, objective: Objective, finding: Finding) -> Bout:
        passes = int(min(objective.aim or 0, 10**9)) + 3
        return Bout(objective, finding, referee(self.match, finding.run, objective.reads, passes))

    def shortest(self, bout: Bout, objective: Objective, goal: Score) -> Transcript:
        """The shortest run found that reaches the goal, starting from the bout's run."""
        finding = bout.finding
        if objective is not bout.objective:  # its short cuts are for another objective's scores
            finding = replace(finding, shortest=None)
        run = shortest_run(self.match, objective, finding, goal)
        return referee(self.match, run, objective.reads)
