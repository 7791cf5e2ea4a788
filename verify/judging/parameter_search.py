"""Searching the intervals and families of a point for their worst member, with Hypothesis."""

import math
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, NamedTuple

import hypothesis
from hypothesis import strategies as st

from adversaries.core.budget import TIMED_OUT, Limits
from learners.concepts.families import Family
from learners.concepts.symmetries import Symmetry
from verify.claims.points import Interval, Point, SearchedSet
from verify.claims.symmetry import symmetry_of
from verify.judging.verdict import PointJudge
from verify.results.result import Result, Verdict

MAX_ENUMERATED = 65_536
FEW = 300
"""A set with at most this many members is always enumerated."""
EXAMPLES = 400
STEPS = 600_000
ENUMERATION_STEPS = 20_000_000
TRIAL_STEPS = 3000
MEMBER_SCRUTINY = 1 / 20
MEMBER_EFFORT = 1 / 30
"""The share of the effort that a sampled member gets. The worst is searched again in full."""

Members = Mapping[str, Any]
Orbit = Iterable[Members]
"""Members that the claim cannot tell apart."""
_RENAMED = {
    Symmetry.POINTS: "its points permuted",
    Symmetry.LABELS: "the labels of some points swapped",
    Symmetry.ALL: "its points permuted or the labels of some swapped",
}


class _Visit(NamedTuple):
    """A member's result, and whether it is certain enough to stand for the member's whole orbit."""

    result: Result
    is_certain: bool


class _Failed(Exception):
    pass


class _OutOfBudget(BaseException):
    """Stops Hypothesis, which would catch an Exception and go on."""


def explore(
    point: Point, limits: Limits, judge: PointJudge, rng: Random, *, foreign: bool
) -> Result:
    """The result at the worst member. Small sets are enumerated, and large ones are sampled.

    Members that the claim cannot tell apart count as one.
    """
    search = _MemberSearch(point, limits, judge)
    size = visits = _size(point.spaces)
    orbits, few = _orbits(point.spaces, search.symmetry), FEW
    if size <= MAX_ENUMERATED and search.symmetry:
        visits = len(orbits := list(orbits))
        if point.claim.against is None:  # with no game to search, all cost less than sampling
            few = visits
    is_quick = all(getattr(space, "is_quick", False) for space in point.spaces.values())
    if visits > (MAX_ENUMERATED if is_quick else few):
        search.sample(rng)
    each = search.steps / max(search.members, 1) + (TRIAL_STEPS if foreign else 0)
    cost = each * (visits if search.are_all_certain else size)
    affordable = limits.exhaustive or cost <= ENUMERATION_STEPS * limits.effort
    enumerated = visits <= few or (size <= MAX_ENUMERATED and affordable and not search.failed)
    return search.summary(complete=enumerated and search.enumerate(orbits, few))


class _MemberSearch:
    """Judges members one at a time, and keeps the worst and the simplest that fails."""

    def __init__(self, point: Point, limits: Limits, judge: PointJudge) -> None:
        self.point, self.limits, self.judge = point, limits, judge
        self.worst: tuple[Members, Result] | None = None
        self.simplest: tuple[Members, Result] | None = None
        self.tightest: dict[str, Result] = {}
        """For each relation, its result at the member where it is tightest."""
        self.members = self.states = self.visits = 0
        self.steps = 0.0
        self.unsettled = False
        self.are_all_certain = True
        self.symmetry = symmetry_of(point)

    @property
    def failed(self) -> bool:
        return self.simplest is not None

    @property
    def false_alarm(self) -> float:
        """The next visit's chance of a false alarm. Visit k gets 1/(k (k + 1)) of the total."""
        return self.limits.false_alarm / ((self.visits + 1) * (self.visits + 2))

    def visit(self, members: Members, *, in_full: bool) -> _Visit:
        effort = self.limits.effort * (1 if in_full else MEMBER_EFFORT)
        exhaustive = in_full and self.limits.exhaustive
        limits = Limits(effort, exhaustive, self.limits.deadline, self.false_alarm, MEMBER_SCRUTINY)
        result = self.judge(self.point.at(members), limits)
        self.members += 1
        self.visits += 1
        self.states += result.states
        self.steps += limits.spent + 300
        is_certain = _is_certain(result, has_searched=bool(limits.granted))
        self.are_all_certain &= is_certain
        self.unsettled |= result.verdict is Verdict.UNREFUTED
        if self.worst is None or _badness(result) > _badness(self.worst[1]):
            self.worst = members, result
        for link in (result, *result.links) if result.verdict is not Verdict.SKIPPED else ():
            known = self.tightest.get(link.relation)
            if known is None or link.severity > known.severity:
                self.tightest[link.relation] = replace(link, params=result.params)
        if result.fails and (
            self.simplest is None or _rank(members, result) < _rank(*self.simplest)
        ):
            self.simplest = members, result
        return _Visit(result, is_certain)

    def enumerate(self, orbits: Iterable[Orbit], few: int) -> bool:
        """Cover every member. False if time ran out, or one failed and `few` have been tried."""
        self.members, self.unsettled = 0, False
        for orbit in orbits:
            for members in orbit:
                if time.monotonic() > self.limits.deadline and self.worst:
                    return False
                visit = self.visit(members, in_full=True)
                if self.simplest and self.members > few:
                    return False
                if visit.is_certain:  # so it holds for the rest of the orbit
                    break
        return True

    def sample(self, rng: Random) -> None:
        seen: dict[str, Result] = {}
        spaces = {
            name: space.strategy(st) if isinstance(space, Family) else _fractions(space)
            for name, space in self.point.spaces.items()
        }

        @hypothesis.seed(rng.getrandbits(64))
        @hypothesis.settings(
            max_examples=max(10, round(EXAMPLES * self.limits.effort)),
            phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
            database=None,
            deadline=None,
            derandomize=False,
            report_multiple_bugs=False,
        )
        @hypothesis.given(st.fixed_dictionaries(spaces))
        def holds(members: Members) -> None:
            if (key := repr(members)) not in seen:
                allowed = STEPS * self.limits.effort * (2 if self.failed else 1)
                if self.worst and (self.steps > allowed or time.monotonic() > self.limits.deadline):
                    raise _OutOfBudget
                seen[key] = self.visit(members, in_full=False).result
            hypothesis.target(max(-1e9, min(1e9, _gap(seen[key]))))
            if seen[key].fails:
                raise _Failed

        with suppress(_Failed, _OutOfBudget):
            holds()

    def summary(self, *, complete: bool) -> Result:
        assert self.worst
        members, worst = self.worst
        if not complete and not worst.exact and worst.worst is not None:
            self.members -= 1
            self.visit(members, in_full=True)
            worst = self.worst[1]
        settled = complete and not self.unsettled
        worst = worst if settled else worst.unverified()
        if self.simplest and worst.verdict is Verdict.REFUTED:
            simplest = self.simplest[1]
            smallest = _at_its_point(simplest.smallest, simplest)
            worst = replace(
                worst, test=simplest.test, smallest=smallest, evidence=simplest.evidence
            )
        elif self.simplest:
            worst = self.simplest[1]
        timed_out = time.monotonic() > self.limits.deadline and not complete
        return replace(
            self._with_tightest(worst),
            searched=list(self.point.spaces),
            exact=worst.exact and settled,
            states=self.states,
            stopped=TIMED_OUT if timed_out else worst.stopped,
            notes=[*worst.notes, self._coverage(complete=complete)],
        )

    def _with_tightest(self, result: Result) -> Result:
        """The result and its links, each with the tightness of its tightest member."""
        result = replace(result, links=tuple(map(self._with_tightest, result.links)))
        tightest = self.tightest.get(result.relation, result)
        if tightest.severity <= result.severity:
            return result
        run = _at_its_point(tightest.tightest, tightest)
        return replace(result, tightness=tightest.tightness, tightest=run)

    def _coverage(self, *, complete: bool) -> str:
        searched = ", ".join(f"{n} in {self.point.settings[n].text}" for n in self.point.spaces)
        if not complete:
            return f"the worst of {self.members:,} members tried for {searched}"
        if self.members == (size := _size(self.point.spaces)):
            return f"the worst of all {size:,} members tried for {searched}"
        return (
            f"the worst of all {size:,} members for {searched}: {self.members:,} were tried, and "
            f"each other is one of those with {_RENAMED[self.symmetry]}, "
            "which makes no difference to this claim"
        )


def _at_its_point(run: Mapping[str, Any] | None, result: Result) -> dict[str, Any]:
    """The run, or else the result's witness, with the parameters and sides that a replay needs."""
    sides = {f: getattr(result, f) for f in ("params", "relation", "worst", "bound")}
    return {**sides, **(run or result.witness or {})}


def _is_certain(result: Result, *, has_searched: bool) -> bool:
    """Whether the result is independent of which runs a search happened to find."""
    if result.verdict is Verdict.SKIPPED:
        return not has_searched  # a theorem's premise may have failed on the run that was found
    return all(link.exact for link in (result, *result.links))


def _gap(result: Result) -> float:
    gaps = [r.gap for r in (result, *result.links) if r.gap is not None]
    return max(gaps, default=-math.inf)


def _badness(result: Result) -> tuple[int, float, bool]:
    return result.gravity, _gap(result), result.exact


def _rank(members: Members, result: Result) -> tuple[Any, ...]:
    """A sort key for failures: refutations first, then simple members, then short runs."""
    sizes = [
        (m.denominator, abs(m)) if isinstance(m, Fraction) else (m.size, 0)
        for m in members.values()
    ]
    rounds = len((result.smallest or {}).get("rounds", ()))
    return result.verdict is Verdict.ERROR, sizes, rounds


def _size(spaces: Mapping[str, SearchedSet]) -> float:
    return math.prod(min(getattr(space, "size", math.inf), 1e30) for space in spaces.values())


def _orbits(spaces: Mapping[str, Any], symmetry: Symmetry) -> Iterable[Orbit]:
    if len(spaces) > 1:
        for members in product(*spaces.values()):
            yield [dict(zip(spaces, members, strict=True))]
        return
    ((name, family),) = spaces.items()
    for orbit in family.orbits(symmetry) if symmetry else zip(family):
        yield ({name: member} for member in orbit)


@st.composite
def _fractions(draw: st.DrawFn, interval: Interval) -> Fraction:
    """A strategy for simple fractions of the interval, and for numbers very close to its ends.

    Only integers below 100 are drawn. Into larger draws Hypothesis mixes constants from whatever
    modules are loaded, which would make a result depend on its neighbours.
    """
    closeness = draw(st.sampled_from([0, 0, 0, 0, 0, 0, 1, 2, 3, 6]))
    fineness, share = draw(st.integers(1, 40)), Fraction(draw(st.integers(0, 99)), 99)
    if closeness:
        margin = Fraction(1, 10**closeness)
        return interval.at(margin if share < Fraction(1, 2) else 1 - margin)
    near = interval.at(min(max(share, Fraction(1, 200)), Fraction(199, 200)))
    while (simple := near.limit_denominator(fineness)) not in interval:
        fineness *= 2
    return simple
