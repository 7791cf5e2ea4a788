"""Games in which the adversary gives each of n experts or arms a loss in [0, 1]."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, mul
from random import Random
from typing import Any, NamedTuple

from adversaries.core.moves import Circular, IllegalMove, Move, Moves, Repeated, Round
from adversaries.core.quantities import Quantity
from adversaries.draws.arms import ArmRules, checked_chances
from adversaries.games.regret.base import RegretGame
from adversaries.rounds.actions import ActionRules
from adversaries.rounds.vector_moves import RealMoves, axis, clipped
from learners.arguments import Ratio, real, spell, whole
from learners.concepts.domains import MAX_DIMENSION, Vector, Vectors


class _LossGame(RegretGame):
    n: int

    def __init__(self, n: int, rounds: int) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        super().__init__(rounds, n=self.n)


class LossVectors(_LossGame):
    """The learner gives chances p over n experts, is shown losses l in [0, 1], and loses p·l."""

    def rules(self) -> ActionRules:
        return LossRules(self.n)


class Bandit(_LossGame):
    """A table of losses in [0, 1], fixed before play. The learner sees only its arm's loss."""

    def rules(self) -> ActionRules:
        return TableRules(self.n)


class StochasticBandit(RegretGame):
    """A pull of arm i loses 1 with chance means[i]. The adversary picks the means, unless given."""

    n: int

    def __init__(self, n: int, rounds: int, means: Sequence[Ratio] | None = None) -> None:
        self.n = whole("n", n, 1, MAX_DIMENSION)
        if means is not None:
            if not hasattr(means, "__len__") or isinstance(means, str) or len(means) != self.n:
                raise ValueError(f"means={spell(means)} must be a list of n={self.n} chances")
            means = [real("means", mean, "[0, 1]") for mean in means]
        self.means = means
        super().__init__(rounds, n=self.n, means=means)

    def rules(self) -> ActionRules:
        return MeanRules(self.n, self.means and tuple(map(float, self.means)))


class LossRules(ActionRules):
    """The state is each expert's total loss."""

    words = "chances", "losses"
    domain: Vectors

    def __init__(self, n: int) -> None:
        self.n, self.domain = n, Vectors(n, unit=True)
        self.quantities = {"best_loss": Quantity(min)}

    def start(self) -> Any:
        return (0,) * self.n

    def moves(self, totals: Any) -> Moves:
        return LossMoves(totals)

    def after(self, totals: Any, move: Move) -> Any:
        if move.y not in self.domain:
            raise IllegalMove(f"{move.y} is not {self.domain}")
        return tuple(map(add, totals, move.y))

    def cost(self, totals: Any) -> float:
        return 0.9 + self.n / 30

    def checked(self, action: Vector) -> Vector:
        return checked_chances(action, self.n)

    def charge(self, action: Vector, y: Vector) -> tuple[float, float]:
        return (loss := sum(map(mul, action, y))), loss

    def best_action(self, totals: Any) -> int:
        return int(totals.index(min(totals)))


class TableRules(LossRules, ArmRules):
    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.arms = n

    def losses(self, y: Vector) -> Vector:
        return y

    def outcomes(self, arm: int, y: Vector) -> Sequence[tuple[Any, Any]]:
        return ((1, y[arm]),)


class Means(NamedTuple):
    """The state of `MeanRules`."""

    means: Vector | None
    """None until the first round has fixed them."""
    rounds: int = 0

    @property
    def gaps(self) -> list[float]:
        least = min(self.means or [0])
        return [mean - least for mean in self.means or () if mean > least]


class MeanRules(TableRules):
    """Rules in which the first move picks the arms' means, and every later move repeats it."""

    words = "chances", "means"

    def __init__(self, n: int, means: Any) -> None:
        super().__init__(n)
        self.given = means
        self.quantities = {
            "best_loss": Quantity(lambda at: at.rounds and at.rounds * min(at.means)),
            "gaps": Quantity(lambda at: sum(at.gaps)),
            "inverse_gaps": Quantity(lambda at: sum(1 / gap for gap in at.gaps)),
        }

    def start(self) -> Means:
        return Means(self.given)

    def moves(self, at: Means) -> Moves:
        return LossMoves((0,) * self.n) if at.means is None else Repeated([Round(None, at.means)])

    def after(self, at: Means, move: Move) -> Means:
        if move.y != at.means and (at.means or move.y not in self.domain):
            raise IllegalMove(f"the means cannot be {move.y}")
        return Means(move.y, at.rounds + 1)

    def outcomes(self, arm: int, y: Vector) -> Sequence[tuple[Any, Any]]:
        return ((y[arm], 1.0), (1 - y[arm], 0.0)) if 0 < y[arm] < 1 else ((1, y[arm]),)

    def best_action(self, at: Any) -> int:
        return super().best_action(at.means)


class LossMoves(RealMoves, Circular):
    def __init__(self, totals: Vector) -> None:
        self.totals, self.n = totals, len(totals)

    def numbers(self, move: Round) -> Sequence[float]:
        return tuple(move.y)

    def nearest(self, numbers: Sequence[float]) -> Round:
        return Round(None, tuple([clipped(float(x), 0.0, 1.0) + 0.0 for x in numbers]))

    def opposite(self, move: Round) -> Round:
        return self.nearest([1 - loss for loss in move.y])

    def scaled(self, move: Round, factor: float) -> Round:
        return self.nearest([loss * factor for loss in move.y])

    def at_angle(self, angle: float) -> Round:
        places = (angle + 0.1 + 2 * math.pi * i / self.n for i in range(self.n))
        return self.nearest([math.cos(place) > 0 for place in places])

    def corners(self, rng: Random) -> Sequence[Round]:
        """Rounds in which a few of the best experts lose 0 and the rest 1, and their opposites."""
        ranked = sorted(range(self.n), key=self.totals.__getitem__)
        leaders, moves = self.totals.count(self.totals[ranked[0]]), []
        for count in dict.fromkeys([1, leaders // 2 or 1, leaders, self.n // 2]):
            ahead = set(ranked[:count])
            moves.append(self.nearest([i not in ahead for i in range(self.n)]))
            moves.append(self.opposite(moves[-1]))
        return list(dict.fromkeys(moves))

    def extreme(self, rng: Random) -> Round:
        if (luck := rng.random()) < 0.3:
            return rng.choice(self.corners(rng))
        one = Round(None, axis(self.n, rng.randrange(self.n)))
        if luck < 0.7:
            return rng.choice([one, self.opposite(one)])
        return self.nearest([rng.getrandbits(1) for _ in range(self.n)])

    def draw(self, rng: Random) -> Round:
        """Scattered losses, or two levels of loss that may be close."""
        if rng.random() < 0.2:
            return self.nearest([rng.random() for _ in range(self.n)])
        gap = rng.choice([*[rng.randint(1, 10) / 10] * 2, 10 ** rng.uniform(-2, 0)])
        low = (1 - gap) * rng.choice([0, 0, 1, 1, 0.5, rng.random()])
        return self.nearest([low + gap * bit for bit in self.extreme(rng).y])
