"""Searching the intervals and families of a point for their worst member, with Hypothesis."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import hypothesis
from hypothesis import strategies as st

from adversaries.core.budget import TIMED_OUT, Limits
from learners.concepts.families import Family
from verify.claims.points import Interval, Point, SearchedSet
from verify.results.result import Result, Verdict

MAX_ENUMERATED = 65_536
FEW = 300
EXAMPLES = 400
STEPS = 600_000
ENUMERATION_STEPS = 20_000_000
TRIAL_STEPS = 3000
MEMBER_SCRUTINY = 1 / 20
MEMBER_EFFORT = 1 / 30
"""The share of the effort that a sampled member gets. The worst is searched again in full."""

Members = Mapping[str, Any]
_BADNESS = {Verdict.SKIPPED: 0, Verdict.ERROR: 2, Verdict.REFUTED: 3}


class _Failed(Exception):
    pass


class _OutOfBudget(BaseException):
    """Stops Hypothesis, which would catch an Exception and go on."""


def explore(
    point: Point,
    limits: Limits,
    judge: Callable[[Point, Limits], Result],
    rng: Random,
    *,
    foreign: bool,
) -> Result:
    """The result at the worst member. Small sets are enumerated, and large ones are sampled."""
    search = _MemberSearch(point, limits, judge)
    size = math.prod(min(getattr(s, "size", math.inf), 1e30) for s in point.spaces.values())
    is_quick = all(getattr(space, "is_quick", False) for space in point.spaces.values())
    if size > (MAX_ENUMERATED if is_quick else FEW):
        search.sample(rng)
    each = search.steps / max(search.members, 1) + (TRIAL_STEPS if foreign else 0)
    affordable = limits.exhaustive or size * each <= ENUMERATION_STEPS * limits.effort
    enumerated = size <= FEW or (size <= MAX_ENUMERATED and affordable and not search.failed)
    return search.summary(complete=enumerated and search.enumerate())


class _MemberSearch:
    def __init__(
        self, point: Point, limits: Limits, judge: Callable[[Point, Limits], Result]
    ) -> None:
        self.point, self.limits, self.judge = point, limits, judge
        self.worst: tuple[Members, Result] | None = None
        self.simplest: tuple[Members, Result] | None = None
        self.members = self.states = self.visits = 0
        self.steps = 0.0
        self.unsettled = False

    @property
    def failed(self) -> bool:
        return self.simplest is not None

    @property
    def false_alarm(self) -> float:
        """The next visit's chance of a false alarm. Visit k gets 1/(k (k + 1)) of the total."""
        return self.limits.false_alarm / ((self.visits + 1) * (self.visits + 2))

    def visit(self, members: Members, effort: float, *, exhaustive: bool = False) -> Result:
        deadline, effort = self.limits.deadline, self.limits.effort * effort
        limits = Limits(effort, exhaustive, deadline, self.false_alarm, MEMBER_SCRUTINY)
        result = self.judge(self.point.at(members), limits)
        self.members += 1
        self.visits += 1
        self.states += result.states
        self.steps += limits.spent + 300
        self.unsettled |= result.verdict is Verdict.UNREFUTED
        if self.worst is None or _badness(result) > _badness(self.worst[1]):
            self.worst = members, result
        fails = result.verdict in (Verdict.REFUTED, Verdict.ERROR)
        if fails and (self.simplest is None or _rank(members, result) < _rank(*self.simplest)):
            self.simplest = members, result
        return result

    def enumerate(self) -> bool:
        """Visit every member. False if time ran out, or a failure made the rest needless."""
        self.members, self.unsettled = 0, False
        for members in _every(self.point.spaces):
            if time.monotonic() > self.limits.deadline and self.worst:
                return False
            self.visit(members, 1, exhaustive=self.limits.exhaustive)
            if self.simplest and self.members > FEW:
                return False
        return True

    def sample(self, rng: Random) -> None:
        seen: dict[str, Result] = {}
        spaces = {name: _strategy(space) for name, space in self.point.spaces.items()}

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
                seen[key] = self.visit(members, MEMBER_EFFORT)
            hypothesis.target(max(-1e9, min(1e9, _gap(seen[key]))))
            if seen[key].verdict in (Verdict.REFUTED, Verdict.ERROR):
                raise _Failed

        with suppress(_Failed, _OutOfBudget):
            holds()

    def summary(self, *, complete: bool) -> Result:
        assert self.worst
        members, worst = self.worst
        if not complete and not worst.exact and worst.worst is not None:
            self.members -= 1
            self.visit(members, 1, exhaustive=self.limits.exhaustive)
            worst = self.worst[1]
        settled = complete and not self.unsettled
        if worst.verdict is Verdict.VERIFIED and not settled:
            worst = replace(worst, verdict=Verdict.UNREFUTED)
        if self.simplest and worst.verdict is Verdict.REFUTED:
            simplest = self.simplest[1]
            sides = {f: getattr(simplest, f) for f in ("params", "relation", "worst", "bound")}
            worst = replace(
                worst,
                test=simplest.test,
                smallest=simplest.smallest or {**(simplest.witness or {}), **sides},
            )
        elif self.simplest:
            worst = self.simplest[1]
        searched = ", ".join(f"{n} in {self.point.settings[n].text}" for n in self.point.spaces)
        count = f"all {self.members:,}" if complete else f"{self.members:,}"
        note = f"the worst of {count} members tried for {searched}"
        timed_out = time.monotonic() > self.limits.deadline and not complete
        return replace(
            worst,
            searched=list(self.point.spaces),
            exact=worst.exact and settled,
            states=self.states,
            stopped=TIMED_OUT if timed_out else worst.stopped,
            notes=[*worst.notes, note],
        )


def _gap(result: Result) -> float:
    gaps = [r.gap for r in (result, *result.links) if r.gap is not None]
    return max(gaps, default=-math.inf)


def _badness(result: Result) -> tuple[int, float, bool]:
    return _BADNESS.get(result.verdict, 1), _gap(result), result.exact


def _rank(members: Members, result: Result) -> tuple[Any, ...]:
    """A sort key for failures: refutations first, then simple members, then short runs."""
    sizes = [
        (m.denominator, abs(m)) if isinstance(m, Fraction) else (m.size, 0)
        for m in members.values()
    ]
    rounds = len((result.smallest or {}).get("rounds", ()))
    return result.verdict is Verdict.ERROR, sizes, rounds


def _every(spaces: Mapping[str, Any]) -> Iterator[Members]:
    if len(spaces) == 1:  # `product` would build every member first
        return ({name: member} for name, family in spaces.items() for member in family)
    return (dict(zip(spaces, members, strict=True)) for members in product(*spaces.values()))


def _strategy(space: SearchedSet) -> st.SearchStrategy[Any]:
    strategy: st.SearchStrategy[Any] = (
        space.strategy(st) if isinstance(space, Family) else _fractions(space)
    )
    return strategy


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
