"""From a point to its verdict: search, let the referee replay, and compare exactly."""

from __future__ import annotations

import math
import time
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from adversaries.protocols import Duel, Match, Run
from adversaries.referee import Transcript, referee
from adversaries.search import find_worst
from adversaries.search.shrink import shortest_run
from adversaries.task import Finding, Limits, Objective, Score
from bounds.printing import exact_text, to_plain
from bounds.relations import Link
from learners.protocols import LearnerFault
from verify.measuring import (
    BROKEN,
    DOUBTFUL,
    HOLDS,
    Measured,
    breaking_objective,
    first_breaking,
    gap,
    sides,
    standing,
    where_it_breaks,
)
from verify.results import Result, Verdict, to_data
from verify.setup import Setup

TOO_CLOSE = "the two sides are too close to tell apart, so rounding would have had to decide"


class Judge:
    def __init__(self, setup: Setup, limits: Limits, rng: Random) -> None:
        self.setup, self.rng = setup, rng
        suprema = set(setup.scope.suprema)
        self.searches = max(
            1, len(suprema) + sum(bool(link.names - suprema) for link in setup.links)
        )
        self.limits = replace(limits, false_alarm=limits.false_alarm / self.searches)
        self._findings: dict[Objective, Finding] = {}

    @cached_property
    def match(self) -> Match[Any]:
        assert self.setup.game and self.setup.learner
        return self.setup.game.seat(self.setup.learner)

    def result(self) -> Result:
        if self.setup.unmet:
            return Result(verdict=Verdict.SKIPPED, message=f"needs {self.setup.unmet}")
        if self.setup.asymptotic:
            return self._about_growth(self.setup.links[0])
        links = [self._link(link) for link in self.setup.links]
        shown = next((r for r in links if r.verdict is Verdict.REFUTED), links[-1])
        if shown.verdict is Verdict.VERIFIED:
            verdicts = {link.verdict for link in links}
            shown = replace(shown, verdict=min(verdicts, key=lambda v: v is Verdict.VERIFIED))
        notes = [note for link in links for note in link.notes]
        notes += self.setup.scope.notes
        theorem = self.setup.theorem
        if theorem and theorem.unchecked and shown.verdict is Verdict.REFUTED:
            notes.append(f"the theorem also assumes that {theorem.unchecked}, which is not checked")
        if self.setup.game:
            learner = self.match.learner
            notes += learner.remarks + learner.notes * (shown.verdict is Verdict.VERIFIED)
        return replace(shown, links=links if links[1:] else (), notes=list(dict.fromkeys(notes)))

    def _link(self, link: Link) -> Result:
        if not link.names:
            return _compared(link, {}, standing(link, {}), exact=True, method="calculation")
        if link.names <= set(self.setup.scope.suprema):
            return self._about_suprema(link)
        name = min(link.names)
        strain = link.strain(name) if len(link.names) == 1 else None
        if strain == 1:
            return self._about_the_greatest(link, name)
        if strain == -1 and self.match.quantities[name].counts:
            return self._about_the_empty_run(link, name)
        return self._about_every_run(link)

    def _about_growth(self, link: Link) -> Result:
        """Finite data settles nothing about an unknown constant; the points are only measured."""
        if not link.names:
            result = _compared(link, {}, DOUBTFUL, False, "calculation")
            return replace(result, asymptotic=True, exact=True)
        name = min(link.names)
        quantity = self.setup.scope.suprema.get(name, name)
        finding, transcript = self._maximise(Objective((quantity,)))
        measured = {name: transcript.measured[quantity]}
        result = _compared(link, measured, DOUBTFUL, False, finding.method)
        return replace(_searched(result, finding, transcript), asymptotic=True, exact=finding.exact)

    def _aim(self, link: Link, name: str) -> float | None:
        """The least value of a quantity that breaks a link which gets harder as it rises."""
        quantity = self.match.quantities[self.setup.scope.suprema.get(name, name)]
        whole = first_breaking(link, name)
        return (
            whole if quantity.counts or quantity.is_a_size else where_it_breaks(link, name, whole)
        )

    def _about_suprema(self, link: Link) -> Result:
        """Each supremum is at least what a run attains, and no more if the search was exact."""
        enclosures, searches = {}, {}
        for name in sorted(link.names):
            quantity = self.setup.scope.suprema[name]
            aim = self._aim(link, name) if link.names == {name} and link.strain(name) == 1 else None
            objective = Objective((quantity,), aim=aim)
            finding, transcript = self._maximise(objective)
            attained = transcript.measured[quantity]
            ceiling = attained if finding.exact else attained._replace(high=math.inf, rounded=False)
            enclosures[name], searches[name] = ceiling, (objective, finding, transcript)
        objective, finding, transcript = searches[name := min(link.names)]
        outcome = standing(link, enclosures)
        is_exact = all(f.exact for _, f, _ in searches.values())
        result = _compared(link, enclosures, outcome, is_exact, finding.method)
        result = _searched(result, finding, transcript)
        if outcome == BROKEN and objective.aim is not None:
            goal = objective.aim if objective.is_a_count(self.match) else finding.score
            return replace(result, smallest=self._smallest(link, objective, finding, goal, name))
        return result

    def _about_the_greatest(self, link: Link, name: str) -> Result:
        """The link only gets harder as one quantity rises, so its greatest value decides."""
        objective = Objective((name,), aim=(aim := self._aim(link, name)))
        finding, transcript = self._maximise(objective)
        outcome = standing(link, transcript.measured)
        notes = []
        if finding.run.repeat_from is not None and outcome == BROKEN and aim is None:
            finding = replace(finding, stopped="only the limit breaks the bound")
            outcome = DOUBTFUL  # however often the loop is played, no run breaks the link
            notes = [f"{name} is unbounded; to claim that it is bounded, write worst({name})"]
        is_count = objective.is_a_count(self.match)
        rounds = (
            math.inf if self.match.horizon is None else self.match.horizon - self.match.openings
        )
        if is_count and outcome == HOLDS and (aim is None or aim > rounds):
            notes = ["the bound is vacuous: no learner could break it in this game"]
        result = _compared(link, transcript.measured, outcome, finding.exact, finding.method)
        result = _searched(replace(result, notes=notes or result.notes), finding, transcript)
        if outcome != BROKEN:
            return result
        if not is_count and isinstance(self.match, Duel):
            return self._with_smallest(result, link, breaking_objective(link), finding)
        goal = aim if is_count and aim is not None else finding.score
        return replace(result, smallest=self._smallest(link, objective, finding, goal, name))

    def _about_the_empty_run(self, link: Link, name: str) -> Result:
        """A count never falls, so a link that gets easier as it rises is hardest at the start."""
        finding = Finding(Run(), 0, "empty run", 1)
        return self._judged_by(link, breaking_objective(link), finding)

    def _about_every_run(self, link: Link) -> Result:
        objective = breaking_objective(link)
        return self._judged_by(link, objective, self._maximise(objective)[0])

    def _judged_by(self, link: Link, objective: Objective, finding: Finding) -> Result:
        transcript = referee(self.match, finding.run, objective.reads)
        outcome = standing(link, transcript.measured)
        result = _compared(link, transcript.measured, outcome, finding.exact, finding.method)
        result = _searched(result, finding, transcript)
        return (
            self._with_smallest(result, link, objective, finding) if outcome == BROKEN else result
        )

    def _with_smallest(
        self, result: Result, link: Link, objective: Objective, finding: Finding
    ) -> Result:
        if objective not in self._findings:  # its shortcuts are for another objective's scores
            finding = replace(finding, shortest=None)
        smallest = self._smallest(link, objective, finding, (BROKEN, -math.inf))
        notes = list(result.notes)
        if smallest.get("rounds") == [] and link.strain(name := min(link.names)) != 1:
            notes.append(
                f"`{name}` speaks of every run, the empty one too. "
                f"For the worst case, write worst({name})"
            )
        return replace(result, smallest=smallest, notes=notes)

    def _maximise(self, objective: Objective) -> tuple[Finding, Transcript]:
        if objective not in self._findings:
            now, waiting = time.monotonic(), max(1, self.searches - len(self._findings))
            limits = replace(self.limits, deadline=now + (self.limits.deadline - now) / waiting)
            self._findings[objective] = find_worst(self.match, objective, limits, self.rng)
        finding = self._findings[objective]
        passes = int(min(objective.aim or 0, 10**9)) + 3
        transcript = referee(self.match, finding.run, objective.reads, passes)
        if objective.is_a_count(self.match):
            counted = transcript.measured[objective.reads[0]].value
            if counted != finding.score:
                raise LearnerFault(
                    f"the search counted {finding.score}, but the referee {counted}: the learner "
                    "is not deterministic, or lacks a symmetry that it declares",
                    rounds=transcript.witness.get("rounds", ()),
                )
        return finding, transcript

    def _smallest(
        self, link: Link, objective: Objective, finding: Finding, goal: Score, alias: str = ""
    ) -> dict[str, Any]:
        run = shortest_run(self.match, objective, finding, goal)
        transcript = referee(self.match, run, objective.reads)
        measured = transcript.measured
        worst, bound = sides(link, {alias: measured[objective.reads[0]]} if alias else measured)
        return {**to_data(transcript.witness), "worst": to_plain(worst), "bound": to_plain(bound)}


def _compared(link: Link, measured: Measured, outcome: int, exact: bool, method: str) -> Result:
    worst, bound = sides(link, measured)
    verified = outcome == HOLDS and (exact or _is_settled(measured))
    verdict = Verdict.VERIFIED if verified else Verdict.UNREFUTED
    return Result(
        verdict=Verdict.REFUTED if outcome == BROKEN else verdict,
        relation=link.text,
        worst=to_plain(worst),
        exact=exact,
        bound=to_plain(bound),
        bound_exact=exact_text(bound),
        gap=gap(link, measured),
        method=method,
        notes=[TOO_CLOSE] * (outcome == DOUBTFUL and exact),
    )


def _is_settled(measured: Measured) -> bool:
    """Enclosures of suprema already allow for every run that the search did not find."""
    return all(name.startswith("worst(") for name in measured)


def _searched(result: Result, finding: Finding, transcript: Transcript) -> Result:
    witness = to_data(transcript.witness)
    return replace(result, witness=witness, states=finding.states, stopped=finding.stopped)
