"""Choosing a round in a game of losses: the best of a few, judged by looking one round ahead."""

from __future__ import annotations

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
        portfolio, match = playout.portfolio, playout.match
        candidates = [*playout.corners()] if self.corners else []
        for _ in range(self.choices or (0 if candidates else 2)):
            if (move := playout.any_move()) is not None:
                candidates += [move, playout.like(playout.opposite(move))]

        def worth(position: object) -> float:
            score: float = portfolio.objective.score(match, position)
            return score + self.loss_weight * match.estimate(position, "loss")

        moves = (move for move in dict.fromkeys(candidates) if move is not None)
        weighed = [(worth(playout.foresee(move)), move) for move in moves]
        gain, best = max(weighed, key=lambda pair: pair[0], default=(0, None))
        return best if best is not None and gain > worth(playout.position) else None
