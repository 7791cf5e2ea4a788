"""Judging a point: search for the worst run of each link, and compare its sides exactly."""

import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from adversaries.core.budget import EXACT, Limits
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective
from adversaries.core.referee import Transcript
from adversaries.rounds.scoring import CHARGES
from bounds.exact.reals import Number
from bounds.formulas.printing import exact_text, to_plain
from bounds.formulas.relations import Link
from learners.protocols import Branching
from learners.safety.faults import Misled
from learners.safety.randomness import Draws, watching_draws
from verify.claims.points import Point
from verify.claims.problem import Problem
from verify.formatting import rounded_up
from verify.judging.premises import Premises
from verify.judging.relation_status import (
    BROKEN,
    DOUBTFUL,
    HOLDS,
    Measured,
    breaking_objective,
    first_breaking,
    gap,
    relation_status,
    sides,
    tightness,
    where_it_breaks,
)
from verify.judging.worst_case import UNREPEATABLE, CheckedRun, WorstCaseFinder
from verify.results.result import Result, Verdict, skipped, to_data

TOO_CLOSE = "the two sides are too close to tell apart, so rounding would have had to decide"
VACUOUS = "the bound is vacuous: no learner could break it in this game"

PointJudge = Callable[[Point, Limits], Result]
"""Judges a point whose parameters all have values. A search over parameters calls it on each."""


def judged(problem: Problem, limits: Limits, rng: Random) -> Result:
    """The point's result. If a short cut with users' code proves wrong, the search starts over."""
    if problem.unmet:
        return skipped(problem.unmet)
    if not (problem.game and problem.learner):
        links = [_calculated(problem, link) for link in problem.links]
        return _of_the_chain(links, problem, [])
    with watching_draws() if problem.is_foreign else nullcontext() as draws:
        match = problem.seated()
        try:
            return Judge(problem, match, limits, rng, draws).result()
        except Misled as cause:
            if not match.is_foreign:
                raise
            judge = Judge(problem, match.branched(Branching.PLAIN), limits, rng, draws)
            judge.notes.append(f"{cause}, so it was branched by replay and no states were merged")
        return judge.result()


def _calculated(problem: Problem, link: Link) -> Result:
    """The result of a link that mentions no quantity, and so needs no search."""
    if problem.asymptotic:
        return replace(_compared(link, {}, DOUBTFUL), asymptotic=True, notes=())
    return _compared(link, {}, relation_status(link, {}))


def _of_the_chain(links: list[Result], problem: Problem, notes: list[str]) -> Result:
    """One result for a chain of links: that of the first refuted link, or else of the last."""
    shown = next((r for r in links if r.verdict is Verdict.REFUTED), None)
    if shown is None:
        is_verified = all(link.verdict is Verdict.VERIFIED for link in links)
        shown = replace(links[-1], verdict=Verdict.VERIFIED if is_verified else Verdict.UNREFUTED)
    notes = [*_notes_of(links), *problem.scope.notes, *notes]
    return replace(shown, links=links if links[1:] else (), notes=list(dict.fromkeys(notes)))


def _notes_of(links: list[Result]) -> Iterator[str]:
    """The links' notes. One that is not true of them all names its link."""
    for link in links:
        for note in link.notes:
            is_shared = all(note in other.notes for other in links)
            yield note if is_shared else f"in `{link.relation}`, {note}"


class Judge:
    """Judges each link of one point on one match."""

    def __init__(
        self, problem: Problem, match: Match[Any], limits: Limits, rng: Random, draws: Draws | None
    ) -> None:
        suprema = set(problem.scope.suprema)
        searches = len(suprema) + sum(bool(link.names - suprema) for link in problem.links)
        self.problem, self.match = problem, match
        self.finder = WorstCaseFinder(match, max(1, searches), limits, rng, draws)
        self.notes = [*match.learner.remarks, *self._name_clashes()]

    def result(self) -> Result:
        theorem = self.problem.theorem
        premises = Premises(theorem, self.problem, self.match) if theorem else None
        if premises and premises.unmet:
            return skipped(premises.unmet.text)
        links = [self._repeatable(self._link(link)) for link in self.problem.links]
        result = _of_the_chain(links, self.problem, self.notes)
        if result.verdict is Verdict.VERIFIED:
            return replace(result, notes=[*result.notes, *self.match.learner.notes])
        if premises and result.verdict is Verdict.REFUTED and result.witness:
            return premises.qualified(result, self.finder.deadline)
        return result

    def _repeatable(self, result: Result) -> Result:
        """The result, but not `verified` if users' code is random or remembers earlier runs."""
        is_at_stake = result.verdict is Verdict.VERIFIED and not self.match.allows_draws
        is_at_stake |= result.stopped == UNREPEATABLE and result.verdict is not Verdict.VERIFIED
        if not (is_at_stake and result.witness and (cause := self.finder.doubt())):
            return result
        verdict = Verdict.UNREFUTED if result.verdict is Verdict.VERIFIED else result.verdict
        return replace(result, verdict=verdict, notes=[f"this cannot be verified, since {cause}"])

    def _name_clashes(self) -> Iterator[str]:
        """Notes on the learner's own quantities that are named like those of games."""
        assert self.problem.learner
        scope = self.problem.scope
        names = {scope.quantity_of(name) for link in self.problem.links for name in link.names}
        for name in sorted(names.intersection(self.problem.learner.quantities)):
            if not self.match.quantities[name].is_the_learners:
                yield f"`{name}` is the game's; the learner's own `{name}` was not read"
            elif name in (*CHARGES, "best_loss", "regret"):
                yield f"`{name}` is the learner's own number; this game does not measure it"

    def _link(self, link: Link) -> Result:
        if not link.names:
            return _calculated(self.problem, link)
        if self.problem.asymptotic:
            return self._about_growth(link)
        if link.names <= set(self.problem.scope.suprema):
            return self._about_suprema(link)
        name = min(link.names)
        quantity = self.match.quantities[name]
        # The strain is 1 if the link gets harder as the quantity rises, and -1 if it gets easier.
        # Such a link is defined on all runs if it is defined at both ends.
        strain = link.strain(name) if len(link.names) == 1 else None
        if strain == 1 and link.is_defined({name: _exact(quantity.least)}):
            return self._about_the_greatest(link, name)
        objective = breaking_objective(link)
        is_hardest_at_0 = strain == -1 and quantity.counts
        if is_hardest_at_0 and link.is_defined({name: _exact(self.finder.rounds)}):
            # A count never falls, so this link is hardest at the start.
            checked = self.finder.refereed(objective, Finding(Run(), None, "empty run", 1, EXACT))
        else:
            checked = self.finder.maximise(objective)
        result = _compared(link, checked.measured, relation_status(link, checked.measured), checked)
        return self._with_smallest(self._with_tightest(result, link, checked), link, checked)

    def _greatest(self, link: Link, name: str) -> CheckedRun:
        """Maximise a quantity, aiming at the least value that breaks the link if there is one."""
        quantity = self.problem.scope.quantity_of(name)
        aim = self._aim(link, name)
        # One search serves all links on the quantity, so it must go far enough for each of them.
        enough = max(
            aim if other is link and aim is not None else self._enough(other, its_name)
            for other in self.problem.links
            for its_name in other.names
            if self.problem.scope.quantity_of(its_name) == quantity
        )
        return self.finder.maximise(Objective((quantity,), aim=aim, enough=enough))

    def _aim(self, link: Link, name: str) -> float | None:
        """The least value of the name that breaks the link; None if no such value is known."""
        if link.names != {name} or link.strain(name) != 1 or self.problem.asymptotic:
            return None
        kind = self.match.quantities[self.problem.scope.quantity_of(name)]
        whole = first_breaking(link, name)
        return whole if kind.counts or kind.is_a_size else where_it_breaks(link, name, whole)

    def _enough(self, link: Link, name: str) -> float:
        """A value of the name at which its side has passed the other, so the search can stop."""
        aims = (self._aim(replace(link, relation=relation), name) for relation in ("<=", ">="))
        return next((aim for aim in aims if aim is not None), math.inf)

    def _about_growth(self, link: Link) -> Result:
        """Measure a link with O(...). No one point can decide it, as its constant is unknown."""
        checked = self._greatest(link, min(link.names))
        measured = _renamed(link, checked.measured)
        return replace(_compared(link, measured, DOUBTFUL, checked), asymptotic=True, notes=())

    def _about_suprema(self, link: Link) -> Result:
        """Judge a link on worst(...). Unless a search is exact, it gives only a lower limit."""
        checked_runs = {name: self._greatest(link, name) for name in sorted(link.names)}
        enclosures = {}
        for name, checked in checked_runs.items():
            (attained,) = checked.measured.values()
            is_sampled = attained.sampled and not self.match.allows_draws
            open_ended = attained._replace(high=math.inf, rounded=False, sampled=is_sampled)
            enclosures[name] = attained if checked.finding.exact else open_ended
        shown = min(checked_runs.values(), key=lambda checked: checked.finding.exact)
        status = relation_status(link, enclosures)
        result = _compared(link, enclosures, status, shown, covers_all=True)
        result = self._under_a_ceiling(result, link, shown)
        return result if shown.objective.aim is None else self._with_smallest(result, link, shown)

    def _about_the_greatest(self, link: Link, name: str) -> Result:
        """Judge a link that gets harder as one quantity rises, at its greatest value."""
        checked = self._greatest(link, name)
        outcome, aim = relation_status(link, checked.measured), checked.objective.aim
        result = _compared(link, checked.measured, outcome, checked)
        if outcome == BROKEN and checked.finding.run.repeat_from is not None and aim is None:
            # Only the limit breaks the link; however often the loop is played, no run does.
            note = f"{name} is unbounded; to claim that it is bounded, write worst({name})"
            return replace(result, verdict=Verdict.UNREFUTED, exact=False, notes=[note])
        result = self._under_a_ceiling(result, link, checked)
        if outcome == HOLDS and self._is_vacuous(link, checked):
            return replace(result, notes=[*result.notes, VACUOUS])
        return self._with_smallest(result, link, checked)

    def _under_a_ceiling(self, result: Result, link: Link, checked: CheckedRun) -> Result:
        """The result, decided if possible by a proved upper limit on the link's one quantity."""
        if result.verdict is not Verdict.UNREFUTED or len(link.names) > 1:
            return result
        ((quantity, attained),) = checked.measured.items()
        if (limit := self.finder.ceiling(quantity)) is None:
            return result
        assert limit >= attained.low, "a run passed its ceiling"
        truth = link.holds_over({min(link.names): (attained.low, limit)})
        verdict = {True: Verdict.VERIFIED, False: Verdict.REFUTED, None: result.verdict}[truth]
        shown = math.nextafter(limit, math.inf)
        note = f"it is proved that no run has more {quantity} than {rounded_up(limit, 7):f}"
        notes = [note, *(result.notes if truth is None else ())]
        return replace(result, verdict=verdict, ceiling=shown, notes=notes)

    def _is_vacuous(self, link: Link, checked: CheckedRun) -> bool:
        (name,), aim, match = link.names, checked.objective.aim, self.match
        if checked.objective.is_a_count(match):
            return aim is None or aim > self.finder.rounds
        most = match.quantities[name].most
        return most < math.inf and bool(link.holds({name: Fraction(most)}))

    def _with_tightest(self, result: Result, link: Link, checked: CheckedRun) -> Result:
        """The result with the run of the greatest worst/bound, if that is not its witness."""
        finding = checked.finding
        if finding.tightest is None or finding.tightest.run == finding.run:
            return result
        run = self.finder.refereed(checked.objective, replace(finding, run=finding.tightest.run))
        if (ratio := tightness(link, run.measured) or 0) <= (result.tightness or 0):
            return result
        return replace(result, tightness=ratio, tightest=_with_its_sides(link, run.transcript))

    def _with_smallest(self, result: Result, link: Link, checked: CheckedRun) -> Result:
        """The result; if it is a refutation, with the shortest run found that breaks the link."""
        if result.verdict is not Verdict.REFUTED:
            return result
        match, objective, name = self.match, checked.objective, min(link.names)
        if objective.is_a_count(match):
            run = self.finder.shortest(checked, objective, objective.aim)
        elif name in self.problem.scope.suprema or not isinstance(match, SequentialMatch):
            run = self.finder.shortest(checked, objective, checked.finding.score)
        else:
            breaking = objective if objective.function else breaking_objective(link)
            run = self.finder.shortest(checked, breaking, (BROKEN, -math.inf))
        if name not in self.problem.scope.suprema and relation_status(link, run.measured) != BROKEN:
            run = checked.transcript
        result = replace(result, smallest=_with_its_sides(link, run))
        if run.witness.get("rounds") != [] or link.strain(name) == 1:
            return result
        hint = f"`{name}` speaks of every run, the empty one too. For the worst case, write"
        return replace(result, notes=[*result.notes, f"{hint} worst({name})"])


def _exact(limit: float) -> Number:
    return limit if math.isinf(limit) else Fraction(limit)


def _with_its_sides(link: Link, run: Transcript) -> dict[str, Any]:
    worst, bound = map(to_plain, sides(link, _renamed(link, run.measured)))
    return {**to_data(run.witness), "worst": worst, "bound": bound}


def _renamed(link: Link, measured: Measured) -> Measured:
    """The measurements under the link's own names, which may be `worst(q)` for q."""
    return dict(zip(sorted(link.names), measured.values(), strict=True))


def _compared(
    link: Link,
    measured: Measured,
    outcome: int,
    checked: CheckedRun | None = None,
    *,
    covers_all: bool = False,
) -> Result:
    """A link's result. With `covers_all`, the measured limits hold for all runs, found or not."""
    worst, bound = sides(link, measured)
    exact = checked is None or checked.finding.exact
    is_certain = (exact or covers_all) and not any(x.sampled for x in measured.values())
    room = gap(link, measured)
    is_close = any(x.computed and abs(room) <= 4 * (x.value - x.low) for x in measured.values())
    is_too_close = outcome == DOUBTFUL and (exact or is_close)
    compared = checked.finding.compared if checked else ""
    verdicts = {BROKEN: Verdict.REFUTED, HOLDS: Verdict.VERIFIED if is_certain else None}
    return Result(
        verdict=verdicts.get(outcome) or Verdict.UNREFUTED,
        relation=link.text,
        worst=to_plain(worst),
        exact=exact,
        bound=to_plain(bound),
        bound_exact=exact_text(bound),
        gap=room,
        tightness=tightness(link, measured),
        method=checked.finding.method if checked else "calculation",
        states=checked.finding.states if checked else 0,
        stopped=checked.finding.stopped if checked else "",
        witness=to_data(checked.transcript.witness) if checked else None,
        notes=list(filter(None, [compared, TOO_CLOSE if is_too_close else ""])),
    )
