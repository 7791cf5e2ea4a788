"""The cap on what one search may add to its process."""

from __future__ import annotations

import psutil

from adversaries.core.objective import Budget

CAP = 1_500_000_000
REASON = f"memory cap of {CAP / 1e9:g} GB reached"
_STEPS_BETWEEN_LOOKS = 20_000


class Memory:
    def __init__(self) -> None:
        self.at_start: int | None = None
        self.next_look: float = _STEPS_BETWEEN_LOOKS

    def is_over_cap(self, budget: Budget) -> bool:
        if budget.spent < self.next_look:
            return False
        self.next_look = budget.spent + _STEPS_BETWEEN_LOOKS
        used = int(psutil.Process().memory_info().rss)
        self.at_start = self.at_start or used
        return used - self.at_start > CAP
