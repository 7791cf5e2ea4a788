"""Rules in which the learner gives chances over arms, and is shown the feedback of one."""

from abc import abstractmethod
from collections.abc import Sequence
from operator import mul
from typing import Any

from adversaries.rounds.actions import ActionRules
from learners.concepts.domains import Vector
from learners.safety.faults import Crash

LEEWAY = 1e-9
"""How far an action may be outside its set, in units of the set's size."""


def require_length(action: Vector, n: int) -> None:
    if len(action) != n:
        raise Crash(f"the action has {len(action)} numbers, and the game takes {n}")


def checked_chances(chances: Vector, n: int) -> Vector:
    """The chances, with any rounding taken out. Raises Crash if they are not chances."""
    require_length(chances, n)
    total, least = sum(chances), min(chances)
    if total == 1 and least >= 0:
        return chances
    if not (abs(total - 1) <= LEEWAY and least >= -LEEWAY):
        raise Crash(
            f"the chances {list(chances)!r:.200} sum to {float(total)}. They must be 0 or more and "
            "sum to 1 within 1e-9, which takes 64-bit floats"
        )
    if least < 0:
        total = sum(chances := tuple([max(p, 0.0) for p in chances]))
    return tuple([p / total for p in chances])


class ArmRules(ActionRules):
    """The rules of a bandit game.

    An `ActionMatch` on them charges the expected loss, and shows the learner the whole move.
    `OnePlay` and `DrawTree` turn that move into the feedback of one arm.
    """

    arms: int

    @abstractmethod
    def losses(self, y: Any) -> Sequence[Any]:
        """Each arm's expected loss under the move."""

    @abstractmethod
    def outcomes(self, arm: int, y: Any) -> Sequence[tuple[Any, Any]]:
        """The one or two feedbacks that the arm can give, as pairs (chance, feedback)."""

    def checked(self, action: Vector) -> Vector:
        return checked_chances(action, self.arms)

    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        parts = list(map(mul, action, self.losses(y)))
        return sum(parts), float(sum(map(abs, parts)))
