"""From a point to its verdict: pose each link to the searches, and compare exactly."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from random import Random

from adversaries.moves import Run
from adversaries.protocols import Duel
from adversaries.task import Finding, Limits, Objective
from bounds.printing import exact_text, to_plain
from bounds.relations import Link
from verify.arena import Arena, Bout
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
VACUOUS = "the bound is vacuous: no learner could break it in this game"


class Judge:
    def __init__(self, setup: Setup, limits: Limits, rng: Random) -> None:
        self.setup, self.arena = setup, Arena(setup, limits, rng)

    def result(self) -> Result:
        if self.setup.unmet:
            return Result(verdict=Verdict.SKIPPED, message=f"needs {self.setup.unmet}")
        links = [self._link(link) for link in self.setup.links]
        shown = next((r for r in links if r.verdict is Verdict.REFUTED), None)
        if shown is None:
            is_verified = all(link.verdict is Verdict.VERIFIED for link in links)
            shown = replace(
                links[-1], verdict=Verdict.VERIFIED if is_verified else Verdict.UNREFUTED
            )
        notes = [*(note for link in links for note in link.notes), *self._caveats(shown.verdict)]
        return replace(shown, links=links if links[1:] else (), notes=list(dict.fromkeys(notes)))

    def _caveats(self, verdict: Verdict) -> list[str]:
        notes, theorem = list(self.setup.scope.notes), self.setup.theorem
        if theorem and theorem.unchecked and verdict is Verdict.REFUTED:
            notes.append(f"the theorem also assumes that {theorem.unchecked}, which is not checked")
        if self.setup.game:
            learner = self.arena.match.learner
            notes += learner.remarks + learner.notes * (verdict is Verdict.VERIFIED)
        return notes

    def _link(self, link: Link) -> Result:
        if self.setup.asymptotic:
            return self._about_growth(link)
        if not link.names:
            return _compared(link, {}, standing(link, {}))
        if link.names <= set(self.setup.scope.suprema):
            return self._about_suprema(link)
        name = min(link.names)
        strain = link.strain(name) if len(link.names) == 1 else None
        if strain == 1:
            return self._about_the_greatest(link, name)
        objective = breaking_objective(link)
        if strain == -1 and self.arena.match.quantities[name].counts:
            # A count never falls, so this link is hardest at the start.
            bout = self.arena.refereed(objective, Finding(Run(), None, "empty run", 1))
        else:
            bout = self.arena.maximise(objective)
        result = _compared(link, bout.measured, standing(link, bout.measured), bout)
        return self._with_smallest(result, link, bout)

    def _greatest(self, link: Link, name: str) -> Bout:
        """Maximise a quantity, aiming at the least value that breaks the link if there is one."""
        quantity = self.setup.scope.suprema.get(name, name)
        kind, aim = self.arena.match.quantities[quantity], None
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
            return replace(result, notes=[VACUOUS])
        return self._with_smallest(result, link, bout)

    def _is_out_of_reach(self, link: Link, bout: Bout) -> bool:
        (name,), aim, match = link.names, bout.objective.aim, self.arena.match
        if bout.objective.is_a_count(match):
            return aim is None or aim > self.arena.rounds
        most = match.quantities[name].most
        return most < math.inf and bool(link.holds({name: Fraction(most)}))

    def _with_smallest(self, result: Result, link: Link, bout: Bout) -> Result:
        if result.verdict is not Verdict.REFUTED:
            return result
        match, objective, name = self.arena.match, bout.objective, min(link.names)
        if objective.is_a_count(match):
            run = self.arena.shortest(bout, objective, objective.aim)
        elif name in self.setup.scope.suprema or not isinstance(match, Duel):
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


def _renamed(link: Link, measured: Measured) -> Measured:
    """The measurements under the link's own names, which may be `worst(q)` for q."""
    return dict(zip(sorted(link.names), measured.values(), strict=True))


def _compared(
    link: Link,
    measured: Measured,
    outcome: int,
    bout: Bout | None = None,
    *,
    covers_all: bool = False,
) -> Result:
    """With `covers_all`, the enclosures already allow for runs that no search has found."""
    worst, bound = sides(link, measured)
    exact = bout is None or bout.finding.exact
    is_certain = (exact or covers_all) and not any(x.sampled for x in measured.values())
    room = gap(link, measured)
    is_close = any(x.computed and abs(room) <= 4 * (x.value - x.low) for x in measured.values())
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
        notes=[TOO_CLOSE] * (outcome == DOUBTFUL and (exact or is_close)),
    )
