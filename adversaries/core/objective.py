"""What every search is given, and what it gives back."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from adversaries.core.match import Match
from adversaries.core.moves import Run
from adversaries.core.quantities import Value

# Why a search may end early.
SPENT = "budget spent"
TIMED_OUT = "timed out"
CUT_SHORT = "the worst run was still growing when its budget ran out; raise the effort"

Score: TypeAlias = Any
"""Anything ordered; higher is worse for the learner."""


@dataclass(frozen=True)
class Objective:
    """What to maximise. A search never learns the claim, so it cannot prune by it."""

    reads: tuple[str, ...]
    function: Callable[[Mapping[str, Value]], Score] | None = None
    """None to maximise the one quantity read."""
    aim: float | None = field(default=None, compare=False)
    """The size of that quantity at which things get interesting: how long or large to look."""
    rough: Callable[[Mapping[str, float]], float] | None = field(default=None, compare=False)
    """A quick stand-in for `function`, in floats."""
    is_measured: bool = True
    """False to score by the match's quick estimates."""

    def roughly(self, *, is_measured: bool) -> Objective:
        """The same in floats."""
        return _Rough(self.reads, self.function, self.aim, self.rough, is_measured)

    def score(self, match: Match[Any], position: Any) -> Score:
        if self.function is None:
            return match.measure(position, self.reads[0])
        return self.function({q: match.measure(position, q) for q in self.reads})

    def of(self, values: Mapping[str, Value]) -> Score:
        return self.function(values) if self.function else values[self.reads[0]]

    def is_a_count(self, match: Match[Any]) -> bool:
        return self.function is None and match.quantities[self.reads[0]].counts


@dataclass(frozen=True)
class _Rough(Objective):
    def score(self, match: Match[Any], position: Any) -> Score:
        if self.is_a_count(match):
            return super().score(match, position)
        estimate = partial(Match.estimate, match) if self.is_measured else match.estimate
        values = {q: estimate(position, q) for q in self.reads}
        score = self.rough(values) if self.rough else values[self.reads[0]]
        return float(f"{score:.11g}")  # a gain in the last digits is only rounding


@dataclass(frozen=True)
class Limits:
    effort: float = 1
    exhaustive: bool = False
    """The exhaustive search has no budget, only its memory cap."""
    deadline: float = math.inf
    """On the clock of time.monotonic."""
    false_alarm: float = 1e-9
    """The chance, at most, with which sampling may refute a true claim."""
    scrutiny: float = 1
    """Multiplies the budget for holding an exhaustive search to the learner, as effort does not."""
    granted: list[Budget] = field(default_factory=list)

    def budget(self, steps: float, share_of_time: float = 1) -> Budget:
        now = time.monotonic()
        self.granted.append(
            Budget(steps * self.effort, now + share_of_time * (self.deadline - now))
        )
        return self.granted[-1]

    def remainder(self, steps: float, at_least: float) -> Budget:
        """What the earlier searches have left of so many steps."""
        return self.budget(max(at_least, steps - self.spent / self.effort))

    @property
    def spent(self) -> float:
        return sum(budget.spent for budget in self.granted)


class Budget:
    """Steps, not seconds, so that results repeat. A step is about 10 microseconds of plain work."""

    def __init__(self, steps: float, deadline: float = math.inf) -> None:
        self.steps, self.spent, self.deadline = steps, 0.0, deadline

    @property
    def timed_out(self) -> bool:
        return self.deadline != math.inf and time.monotonic() > self.deadline

    @property
    def left(self) -> float:
        return 0 if self.timed_out else max(0, self.steps - self.spent)

    @property
    def reason(self) -> str:
        return TIMED_OUT if self.timed_out else SPENT


@dataclass(frozen=True)
class Finding:
    run: Run
    score: Score
    method: str
    states: int
    stopped: str = ""
    """Why the search ended early; empty if no run scores higher."""
    shortest: Callable[[Score], Run | None] | None = None
    """Gives the shortest known run with at least a score."""
    compared: str = ""
    """For users' code: a sentence that says what was compared with the learner itself."""
    is_declared: bool = False
    """It is exact only for what the learner declares, so other searches must try the learner."""

    @property
    def exact(self) -> bool:
        return not self.stopped
