"""From a point to its verdict: pose each link to the searches, and compare exactly."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective
from adversaries.rounds.scoring import CHARGES
from bounds import Theorem
from bounds.formulas.printing import exact_text, to_plain
from bounds.formulas.relations import Link
from learners.protocols import Branching
from learners.safety.faults import Misled
from learners.safety.randomness import Draws, watching_draws
from verify.claims.problem import Problem, seated
from verify.judging.premises import Premise, Premises
from verify.judging.relation_status import (
    BROKEN,
    DOUBTFUL,
    HOLDS,
    Measured,
    as_number,
    breaking_objective,
    first_breaking,
    gap,
    sides,
    standing,
    where_it_breaks,
)
from verify.judging.worst_case import UNREPEATABLE, CheckedRun, WorstCaseFinder
from verify.results.result import Result, Verdict, to_data

TOO_CLOSE = "the two sides are too close to tell apart, so rounding would have had to decide"
VACUOUS = "the bound is vacuous: no learner could break it in this game"


def judged(setup: Problem, limits: Limits, rng: Random) -> Result:
    """The point's result. If a short cut with users' code proves wrong, it starts over."""
    if setup.unmet:
        return _skipped(setup.unmet)
    if not (setup.game and setup.learner):
        return _of_the_chain([_without_a_game(setup, link) for link in setup.links], setup, [])
    with watching_draws() if setup.is_foreign else nullcontext() as draws:
        match = seated(setup.learner, setup.game)
        try:
            return Judge(setup, match, limits, rng, draws).result()
        except Misled as problem:
            if not match.is_foreign:
                raise
            judge = Judge(setup, match.branched(Branching.PLAIN), limits, rng, draws)
            judge.notes.append(f"{problem}, so it was branched by replay and no states were merged")
        return judge.result()


def _skipped(condition: str) -> Result:
    return Result(verdict=Verdict.SKIPPED, message=f"needs {condition}")


def _without_a_game(setup: Problem, link: Link) -> Result:
    if setup.asymptotic:
        return replace(_compared(link, {}, DOUBTFUL), asymptotic=True, notes=())
    return _compared(link, {}, standing(link, {}))


def _of_the_chain(links: list[Result], setup: Problem, notes: list[str]) -> Result:
    shown = next((r for r in links if r.verdict is Verdict.REFUTED), None)
    if shown is None:
        is_verified = all(link.verdict is Verdict.VERIFIED for link in links)
        shown = replace(links[-1], verdict=Verdict.VERIFIED if is_verified else Verdict.UNREFUTED)
    notes = [*(note for link in links for note in link.notes), *setup.scope.notes, *notes]
    return replace(shown, links=links if links[1:] else (), notes=list(dict.fromkeys(notes)))


class Judge:
    def __init__(
        self, setup: Problem, match: Match[Any], limits: Limits, rng: Random, draws: Draws | None
    ) -> None:
        suprema = set(setup.scope.suprema)
        searches = len(suprema) + sum(bool(link.names - suprema) for link in setup.links)
        self.setup, self.match = setup, match
        self.arena = WorstCaseFinder(match, max(1, searches), limits, rng, draws)
        self.notes = [*match.learner.remarks, *self._namesakes()]

    def result(self) -> Result:
        theorem = self.setup.theorem
        premises = Premises(theorem, self.setup, self.match) if theorem else None
        known = list(premises.before_any_run()) if premises else []
        if unmet := next((premise for premise in known if premise.holds is False), None):
            return _skipped(unmet.text)
        links = [self._repeatable(self._link(link)) for link in self.setup.links]
        result = _of_the_chain(links, self.setup, self.notes)
        if result.verdict is Verdict.VERIFIED:
            return replace(result, notes=[*result.notes, *self.match.learner.notes])
        if premises and result.verdict is Verdict.REFUTED and result.witness:
            return _if_covered(result, premises.theorem, [*premises.on(result.witness), *known])
        return result

    def _repeatable(self, result: Result) -> Result:
        """Nothing is verified of code that draws random numbers, or that remembers earlier runs."""
        is_at_stake = result.verdict is Verdict.VERIFIED or result.stopped == UNREPEATABLE
        if not (is_at_stake and result.witness and (cause := self.arena.doubt())):
            return result
        verdict = Verdict.UNREFUTED if result.verdict is Verdict.VERIFIED else result.verdict
        return replace(result, verdict=verdict, notes=[f"this cannot be verified, since {cause}"])

    def _namesakes(self) -> Iterator[str]:
        """Notes on the claim's quantities that the learner has, and that games measure too."""
        assert self.setup.learner
        suprema = self.setup.scope.suprema
        names = {suprema.get(name, name) for link in self.setup.links for name in link.names}
        for name in sorted(names.intersection(self.setup.learner.quantities)):
            if not self.match.quantities[name].is_the_learners:
                yield f"`{name}` is the game's; the learner's own `{name}` was not read"
            elif name in (*CHARGES, "best_loss", "regret"):
                yield f"`{name}` is the learner's own number; this game does not measure it"

    def _link(self, link: Link) -> Result:
        if self.setup.asymptotic:
            return self._about_growth(link)
        if not link.names:
            return _compared(link, {}, standing(link, {}))
        if link.names <= set(self.setup.scope.suprema):
            return self._about_suprema(link)
        name = min(link.names)
        quantity = self.match.quantities[name]
        # A link that moves one way has a value on all runs if it has one at both ends.
        strain = link.strain(name) if len(link.names) == 1 else None
        if strain == 1 and link.is_defined({name: as_number(quantity.least)}):
            return self._about_the_greatest(link, name)
        objective = breaking_objective(link)
        if (
            strain == -1
            and quantity.counts
            and link.is_defined({name: as_number(self.arena.rounds)})
        ):
            # A count never falls, so this link is hardest at the start.
            bout = self.arena.refereed(objective, Finding(Run(), None, "empty run", 1))
        else:
            bout = self.arena.maximise(objective)
        result = _compared(link, bout.measured, standing(link, bout.measured), bout)
        return self._with_smallest(result, link, bout)

    def _greatest(self, link: Link, name: str) -> CheckedRun:
        """Maximise a quantity, aiming at the least value that breaks the link if there is one."""
        quantity = self.setup.scope.suprema.get(name, name)
        kind, aim = self.match.quantities[quantity], None
        if link.names == {name} and link.strain(name) == 1 and not self.setup.asymptotic:
            whole = first_breaking(link, name)
            aim = whole if kind.counts or kind.is_a_size else where_it_breaks(link, name, whole)
        return self.arena.maximise(Objective((quantity,), aim=aim))

    def _about_growth(self, link: Link) -> Result:
        """Finite data settles nothing about an unknown constant; the points are only measured."""
        bout = self._greatest(link, min(link.names)) if link.names else None
        result = _compared(link, _renamed(link, bout.measured) if bout else {}, DOUBTFUL, bout)
        return replace(result, asymptotic=True, notes=())

    def _about_suprema(self, link: Link) -> Result:
        """Each supremum is at least what a run attains, and no more if the search was exact."""
        bouts = {name: self._greatest(link, name) for name in sorted(link.names)}
        enclosures = {}
        for name, bout in bouts.items():
            (attained,) = bout.measured.values()
            open_ended = attained._replace(high=math.inf, rounded=False)
            enclosures[name] = attained if bout.finding.exact else open_ended
        shown = min(bouts.values(), key=lambda bout: bout.finding.exact)
        result = _compared(link, enclosures, standing(link, enclosures), shown, covers_all=True)
        return result if shown.objective.aim is None else self._with_smallest(result, link, shown)

    def _about_the_greatest(self, link: Link, name: str) -> Result:
        """The link only gets harder as one quantity rises, so its greatest value decides."""
        bout = self._greatest(link, name)
        outcome, aim = standing(link, bout.measured), bout.objective.aim
        result = _compared(link, bout.measured, outcome, bout)
        if outcome == BROKEN and bout.finding.run.repeat_from is not None and aim is None:
            # Only the limit breaks the link; however often the loop is played, no run does.
            note = f"{name} is unbounded; to claim that it is bounded, write worst({name})"
            return replace(result, verdict=Verdict.UNREFUTED, exact=False, notes=[note])
        if outcome == HOLDS and self._is_out_of_reach(link, bout):
            return replace(result, notes=[*result.notes, VACUOUS])
        return self._with_smallest(result, link, bout)

    def _is_out_of_reach(self, link: Link, bout: CheckedRun) -> bool:
        (name,), aim, match = link.names, bout.objective.aim, self.match
        if bout.objective.is_a_count(match):
            return aim is None or aim > self.arena.rounds
        most = match.quantities[name].most
        return most < math.inf and bool(link.holds({name: Fraction(most)}))

    def _with_smallest(self, result: Result, link: Link, bout: CheckedRun) -> Result:
        if result.verdict is not Verdict.REFUTED:
            return result
        match, objective, name = self.match, bout.objective, min(link.names)
        if objective.is_a_count(match):
            run = self.arena.shortest(bout, objective, objective.aim)
        elif name in self.setup.scope.suprema or not isinstance(match, SequentialMatch):
            run = self.arena.shortest(bout, objective, bout.finding.score)
        else:
            breaking = objective if objective.function else breaking_objective(link)
            run = self.arena.shortest(bout, breaking, (BROKEN, -math.inf))
        if name not in self.setup.scope.suprema and standing(link, run.measured) != BROKEN:
            run = bout.transcript
        worst, bound = map(to_plain, sides(link, _renamed(link, run.measured)))
        result = replace(result, smallest={**to_data(run.witness), "worst": worst, "bound": bound})
        if run.witness.get("rounds") != [] or link.strain(name) == 1:
            return result
        hint = f"`{name}` speaks of every run, the empty one too. For the worst case, write"
        return replace(result, notes=[f"{hint} worst({name})"])


def _if_covered(refutation: Result, theorem: Theorem, premises: list[Premise]) -> Result:
    """A run past a theorem's bound refutes it only where all its premises are known to hold."""
    if unmet := next((premise for premise in premises if premise.holds is False), None):
        return _skipped(unmet.text)
    if doubt := next((premise for premise in premises if premise.holds is None), None):
        return replace(
            refutation,
            verdict=Verdict.SKIPPED,
            smallest=None,
            links=(),
            message=f"a run breaks the bound, but the theorem needs {doubt.text}, which cannot be "
            "checked here. To have the bound judged all the same, write it as `claim`",
        )
    note = f"this learner does not meet the theorem's bound, which is for: {theorem.about}"
    return replace(refutation, notes=[*refutation.notes, note])


def _renamed(link: Link, measured: Measured) -> Measured:
    """The measurements under the link's own names, which may be `worst(q)` for q."""
    return dict(zip(sorted(link.names), measured.values(), strict=True))


def _compared(
    link: Link,
    measured: Measured,
    outcome: int,
    bout: CheckedRun | None = None,
    *,
    covers_all: bool = False,
) -> Result:
    """With `covers_all`, the enclosures already allow for runs that no search has found."""
    worst, bound = sides(link, measured)
    exact = bout is None or bout.finding.exact
    is_certain = (exact or covers_all) and not any(x.sampled for x in measured.values())
    room = gap(link, measured)
    is_close = any(x.computed and abs(room) <= 4 * (x.value - x.low) for x in measured.values())
    is_too_close = outcome == DOUBTFUL and (exact or is_close)
    compared = bout.finding.compared if bout else ""
    verdicts = {BROKEN: Verdict.REFUTED, HOLDS: Verdict.VERIFIED if is_certain else None}
    return Result(
        verdict=verdicts.get(outcome) or Verdict.UNREFUTED,
        relation=link.text,
        worst=to_plain(worst),
        exact=exact,
        bound=to_plain(bound),
        bound_exact=exact_text(bound),
        gap=room,
        method=bout.finding.method if bout else "calculation",
        states=bout.finding.states if bout else 0,
        stopped=bout.finding.stopped if bout else "",
        witness=to_data(bout.transcript.witness) if bout else None,
        notes=list(filter(None, [compared, TOO_CLOSE if is_too_close else ""])),
    )
