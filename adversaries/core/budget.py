"""What a search may spend: steps, time and memory."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import psutil

T = TypeVar("T")
MEMORY_CAP = 700_000_000
LATE = 0.8
"""The share of a budget after which a gain shows that the worst case was still rising."""
_STEPS_BETWEEN_LOOKS = 20_000

EXACT = ""
"""In place of a reason to end early: the search has shown that no run is worse."""

# Why a search may end early.
SPENT = "budget spent"
TIMED_OUT = "timed out"
CUT_SHORT = "the worst run was still growing when its budget ran out; raise the effort"
OUT_OF_MEMORY = f"memory cap of {MEMORY_CAP / 1e9:g} GB reached"


def part_way(deadline: float, share: float) -> float:
    """The moment when this share of the time from now to the deadline has passed."""
    now = time.monotonic()
    return now + share * (deadline - now)


class Budget:
    """Work allowed and spent, in steps of about 10 microseconds. Steps are counted, not timed."""

    def __init__(self, steps: float, deadline: float = math.inf) -> None:
        self.steps, self.spent, self.deadline = steps, 0.0, deadline
        self._began, self._latest = time.monotonic(), deadline
        self._was_hurried = False

    def charge(self, steps: float) -> None:
        self.spent += steps

    @property
    def timed_out(self) -> bool:
        return self.deadline != math.inf and time.monotonic() > self.deadline

    @property
    def left(self) -> float:
        return 0 if self.timed_out else max(0, self.steps - self.spent)

    @property
    def reason(self) -> str:
        return TIMED_OUT if self.timed_out or self._was_hurried else SPENT

    def why_stopped(self, *, is_rising: bool) -> str:
        """The `reason`, or CUT_SHORT if the steps ran out while the worst case was rising."""
        return CUT_SHORT if is_rising and self.reason == SPENT else self.reason

    def keep_time_for(self, steps: float) -> None:
        """Bring the deadline forward, to leave time for so many steps after the search."""
        self.deadline = min(self.deadline, self._last_moment_for(steps))

    def has_time_for(self, steps: float) -> bool:
        """Whether so many steps would still fit into the time, if the search ended now."""
        if self.deadline == math.inf:
            return True
        has_time = time.monotonic() <= min(self.deadline, self._last_moment_for(steps))
        self._was_hurried |= not has_time
        return has_time

    def _last_moment_for(self, steps: float) -> float:
        # A user's code may take any time for a step, so the pace is measured.
        return self._latest - steps * (time.monotonic() - self._began) / max(self.spent, 1)


@dataclass(frozen=True)
class Limits:
    """What the searches for one objective may spend. Each search takes a `Budget` from it."""

    effort: float = 1
    exhaustive: bool = False
    """If true, only the memory cap and the deadline limit the exhaustive search."""
    deadline: float = math.inf
    """When to stop, on the clock of time.monotonic."""
    false_alarm: float = 1e-9
    """The chance, at most, with which sampling may refute a true claim."""
    scrutiny: float = 1
    """Multiplies the budget for comparing an exhaustive search with fresh learners."""
    granted: list[Budget] = field(default_factory=list)

    def budget(self, steps: float, share_of_time: float = 1) -> Budget:
        self.granted.append(Budget(steps * self.effort, part_way(self.deadline, share_of_time)))
        return self.granted[-1]

    def remainder(self, steps: float, at_least: float) -> Budget:
        """A budget of `steps` less what earlier searches have spent, but `at_least` so many."""
        return self.budget(max(at_least, steps - self.spent / self.effort))

    @property
    def spent(self) -> float:
        return sum(budget.spent for budget in self.granted)


def in_turns(shares: Mapping[T, float], budget: Budget, least: float = 0) -> Iterator[T]:
    """Keep yielding the key that has used least of its share. The caller deletes finished keys.

    A turn counts as what was charged to the budget during it, plus `least`.
    """
    spent = dict.fromkeys(shares, 0.0)
    while shares:
        chosen, before = min(shares, key=lambda way: spent[way] / shares[way]), budget.spent
        yield chosen
        spent[chosen] += least + budget.spent - before


class Memory:
    """Watches how much one search has added to its process."""

    def __init__(self) -> None:
        self.at_start: int | None = None
        self.next_look: float = _STEPS_BETWEEN_LOOKS

    def is_over_cap(self, budget: Budget) -> bool:
        if budget.spent < self.next_look:
            return False
        self.next_look = budget.spent + _STEPS_BETWEEN_LOOKS
        used = int(psutil.Process().memory_info().rss)
        self.at_start = self.at_start or used
        return used - self.at_start > MEMORY_CAP
