"""Finding the worst run of a match, once for each objective."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from adversaries.core.budget import TIMED_OUT, Limits, part_way
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import IllegalMove
from adversaries.core.objective import Finding, Objective, Score
from adversaries.core.quantities import Enclosure
from adversaries.core.referee import Transcript, referee
from adversaries.search import find_worst
from adversaries.search.ceiling.solving import ceiling
from adversaries.search.shrink import shortest_run
from learners.safety.faults import Misled
from learners.safety.randomness import Draws

UNREPEATABLE = "the same runs may go otherwise next time"
SEARCHING = 0.9
"""The share of an objective's time that its searches get. The rest is for shrinking their run."""
SHRINKING = 1 / 3
"""The share of the time left that shrinking gets, since its run must be played twice more."""


class CheckedRun(NamedTuple):
    """A search's finding, with the referee's replay of its run."""

    objective: Objective
    finding: Finding
    transcript: Transcript

    @property
    def measured(self) -> Mapping[str, Enclosure]:
        return self.transcript.measured


class WorstCaseFinder:
    """Searches one point, and has the referee replay each result.

    The point's time limit and its chance of a false alarm are divided among its `searches`.
    """

    def __init__(
        self, match: Match[Any], searches: int, limits: Limits, rng: Random, draws: Draws | None
    ) -> None:
        self.match, self.rng, self._searches, self._draws = match, rng, searches, draws
        self._limits = replace(limits, false_alarm=limits.false_alarm / searches)
        self._findings: dict[Objective, Finding] = {}
        self._ceilings: dict[str, Fraction | None] = {}
        self.deadline = limits.deadline
        """When the work on the latest objective must end, with its replays and its shrinking."""

    @property
    def rounds(self) -> float:
        return math.inf if self.match.horizon is None else self.match.horizon - self.match.openings

    def doubt(self) -> str | None:
        """Why users' code may not repeat its runs; None if there is no sign of that."""
        return (self._draws.cause or self.match.learner.doubt()) if self._draws else None

    def maximise(self, objective: Objective) -> CheckedRun:
        """The worst run, refereed. Raises Misled if a short cut with users' code was wrong."""
        if objective not in self._findings:
            waiting = max(1, self._searches - len(self._findings))
            self.deadline = part_way(self._limits.deadline, 1 / waiting)
            limits = replace(self._limits, deadline=part_way(self.deadline, SEARCHING), granted=[])
            self._findings[objective] = find_worst(self.match, objective, limits, self.rng)
            self._limits.granted.extend(limits.granted)
        checked = self.refereed(objective, self._findings[objective])
        is_confirmed = objective.of(checked.transcript.values) == checked.finding.score
        if isinstance(self.match, SequentialMatch) and not is_confirmed:
            raise Misled(
                "a fresh learner did not repeat the run that the search had found",
                rounds=checked.transcript.witness.get("rounds", ()),
            )
        return checked

    def ceiling(self, quantity: str) -> Fraction | None:
        """A proved upper limit on the quantity over all runs; None if there is none."""
        if quantity not in self._ceilings:
            self._ceilings[quantity] = ceiling(self.match, quantity, self._limits.deadline)
        return self._ceilings[quantity]

    def refereed(self, objective: Objective, finding: Finding) -> CheckedRun:
        passes = int(min(objective.aim or 0, 10**9)) + 3
        try:
            transcript = referee(self.match, finding.run, objective.reads, passes, self.deadline)
        except IllegalMove as problem:
            if self.match.is_foreign:
                raise Misled(f"played afresh, a run of the search fails: {problem}") from None
            raise
        if transcript.cut_to:
            score = objective.of(transcript.values)
            finding = Finding(transcript.cut_to, score, finding.method, finding.states, TIMED_OUT)
        if finding.exact and self.doubt():
            finding = replace(finding, stopped=UNREPEATABLE, compared="")
        return CheckedRun(objective, finding, transcript)

    def shortest(self, checked: CheckedRun, objective: Objective, goal: Score) -> Transcript:
        """The shortest run found that reaches the goal, by shrinking the checked run."""
        finding = checked.finding
        if objective is not checked.objective:  # `finding.shortest` takes the other's scores
            finding = replace(finding, shortest=None)
        deadline = part_way(self.deadline, SHRINKING)
        run = shortest_run(self.match, objective, finding, goal, deadline)
        if run == finding.run and objective.reads == checked.objective.reads:
            return checked.transcript
        shortest = self.refereed(objective, replace(finding, run=run)).transcript
        if isinstance(self.match, SequentialMatch) and objective.of(shortest.values) < goal:
            return checked.transcript
        return shortest
