"""What every search is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from adversaries.core.match import Match
from adversaries.core.moves import Run
from adversaries.core.quantities import Value

Score: TypeAlias = Any
"""Anything ordered; higher is worse for the learner."""


@dataclass(frozen=True)
class Objective:
    """What to maximise. A search never learns the claim, so it cannot prune by it."""

    reads: tuple[str, ...]
    function: Callable[[Mapping[str, Value]], Score] | None = None
    """The score as a function of the quantities read; None to maximise the only one."""
    aim: float | None = field(default=None, compare=False)
    """The value that would break the claim. It only tells a search how long a run to look for."""
    rough: Callable[[Mapping[str, float]], float] | None = field(default=None, compare=False)
    """A quick stand-in for `function`, in floats."""
    is_measured: bool = True
    """True to score by exact measurements, and False by the match's quick estimates."""

    def roughly(self, *, is_measured: bool) -> Objective:
        """The same objective, scored in floats."""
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
        values = {q: match.estimate(position, q, carefully=self.is_measured) for q in self.reads}
        score = self.rough(values) if self.rough else values[self.reads[0]]
        return float(f"{score:.11g}")  # a gain in the last digits is only rounding


@dataclass(frozen=True)
class Finding:
    """The worst run that a search found."""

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
    """True if it is exact only for the learner's declared vote, so other searches still run."""

    @property
    def exact(self) -> bool:
        return not self.stopped
