"""Choosing a round in a game of losses: the best of a few, judged by looking one round ahead."""

from __future__ import annotations

import math
from dataclasses import dataclass
from random import Random

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy


@dataclass(frozen=True)
class GreedyPolicy(Policy):
    choices: int = 0
    """How many random rounds to weigh."""
    corners: bool = True
    """Whether to weigh the game's most extreme rounds too."""
    loss_weight: float = 0
    """The weight of the learner's loss beside the score. A round that costs both may pay later."""
    set_up: float = 0
    longest: int = 30

    @classmethod
    def draw(cls, rng: Random) -> GreedyPolicy:
        return cls(
            choices=rng.choice([1, 2, 2, 6]),
            corners=rng.random() < 0.6,
            loss_weight=rng.choice([0, 0, 0, 0.1, 1, 10]),
            set_up=rng.choice([0, 0, 0, 0, 0.1]),
            longest=rng.choice([1, 3, 10, 30, 30, 100, 100, 400, 2000]),
        )

    def best_move(self, playout: Playout) -> Move | None:
        worth, move = self.most_harmful(playout)
        return move if worth > playout.now.score + self.loss_weight * playout.loss else None

    def most_harmful(self, playout: Playout) -> tuple[float, Move | None]:
        """The worth of the best candidate move, and that move, even if it gains nothing."""
        candidates = [*playout.corners()] if self.corners else []
        for _ in range(self.choices or (0 if candidates else 2)):
            if (move := playout.any_move()) is not None:
                candidates += [move, playout.like(playout.opposite(move))]

        def worth(move: Move) -> float:
            estimate, after = playout.foresee(move)
            return estimate.score + self.loss_weight * playout.match.loss(after)

        weighed = [(worth(move), move) for move in dict.fromkeys(candidates) if move is not None]
        return max(weighed, key=lambda pair: pair[0], default=(-math.inf, None))
