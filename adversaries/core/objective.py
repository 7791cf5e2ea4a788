"""What every search is given, and what it gives back."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from adversaries.core.budget import EXACT
from adversaries.core.match import Match
from adversaries.core.moves import Run
from adversaries.core.quantities import Value

Score: TypeAlias = Any
"""Anything ordered; higher is worse for the learner."""


class Estimate(NamedTuple):
    """How bad a run is for the learner, in floats."""

    score: float
    merit: float
    """The run's worst/bound where both are positive, and otherwise its score.

    It is the better guide to long runs: if the bound grows, the shortest runs have the best score.
    """


@dataclass(frozen=True)
class Objective:
    """What to maximise. A search never learns the claim, so it cannot prune by it."""

    reads: tuple[str, ...]
    function: Callable[[Mapping[str, Value]], Score] | None = None
    """The score as a function of the quantities read; None to maximise the only one."""
    aim: float | None = field(default=None, compare=False)
    """The value that would break the claim. It only tells a search which run to look for."""
    rough: Callable[[Mapping[str, float]], Estimate] | None = field(default=None, compare=False)
    """A quick stand-in for `function`."""
    trends: Mapping[str, int] = field(default_factory=dict, compare=False)
    """1 for each quantity with which `function` never falls, and -1 if it never rises."""
    slopes: Mapping[str, Fraction] = field(default_factory=dict, compare=False)
    """Quantities that matter to `function` only through their sum with these coefficients."""
    enough: float = field(default=math.inf, compare=False)
    """The estimated score that would settle the claim: break it, or attain its lower bound."""

    def score(self, match: Match[Any], position: Any) -> Score:
        return self.of({q: match.measure(position, q) for q in self.reads})

    def of(self, values: Mapping[str, Value]) -> Score:
        return self.function(values) if self.function else values[self.reads[0]]

    def estimate(self, match: Match[Any], position: Any, *, carefully: bool = False) -> Estimate:
        """Judge a position in floats: by the match's quick estimates, unless `carefully`."""
        if self.is_a_count(match):
            count: Any = match.measure(position, self.reads[0])
            return Estimate(count, count)
        values = {q: match.estimate(position, q, carefully=carefully) for q in self.reads}
        score, merit = self.estimate_of(values)
        # A gain in the last digits is only rounding.
        return Estimate(float(f"{score:.11g}"), float(f"{merit:.11g}"))

    def estimate_of(self, values: Mapping[str, float]) -> Estimate:
        return self.rough(values) if self.rough else Estimate(*[values[self.reads[0]]] * 2)

    def is_settled_by(self, score: float) -> bool:
        """Whether an estimated score is `enough`. A score of 0 is only a tie, and never is."""
        return bool(score >= (self.enough or math.ulp(0)))

    def trend(self, quantity: str) -> int:
        """1 or -1 as in `trends`, or 0 if neither is known."""
        return self.trends.get(quantity, 0) if self.function else 1

    def is_a_count(self, match: Match[Any]) -> bool:
        return self.function is None and match.quantities[self.reads[0]].counts


class Tightest(NamedTuple):
    run: Run
    merit: float


@dataclass(frozen=True)
class Finding:
    """The worst run that a search found."""

    run: Run
    score: Score
    method: str
    states: int
    stopped: str
    """Why the search ended early; or EXACT if no run scores higher, which can verify a claim."""
    shortest: Callable[[Score], Run | None] | None = None
    """Gives the shortest known run with at least a score."""
    tightest: Tightest | None = None
    """The run with the greatest merit, which need not be the one with the highest score."""
    compared: str = ""
    """For users' code: a sentence that says what was compared with the learner itself."""
    is_declared: bool = False
    """True if it is exact only for the learner's declared vote, so other searches still run."""

    @property
    def exact(self) -> bool:
        return self.stopped == EXACT
