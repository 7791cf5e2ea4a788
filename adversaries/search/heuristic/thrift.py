"""Finding the mistake that costs the adversary least, where its moves draw on an allowance."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from adversaries.core.capabilities import Lookahead
from adversaries.core.moves import Move, Path, Priced
from adversaries.search.heuristic.boundary import BoundaryPolicy, bisect_path, find_mistake
from adversaries.search.heuristic.playout import Playout


@dataclass(frozen=True)
class ThriftyPolicy(BoundaryPolicy):
    """Takes a free mistake if it finds one, and else the cheapest, which is on the boundary."""

    detours: int = 2
    """How many other directions to try for a cheaper mistake."""
    overpay: float = 0
    """The chance of taking a costly mistake, which may mislead the learner into free ones."""

    @classmethod
    def draw(cls, rng: Random) -> ThriftyPolicy:
        return replace(
            cls(**vars(BoundaryPolicy.draw(rng))),
            detours=rng.choice([0, 2, 2, 8, 24]),
            overpay=rng.choice([0, 0, 0, 0, 0.05, 0.3, 1]),
        )

    def best_move(self, playout: Playout) -> Move | None:
        rng, moves = playout.arena.rng, playout.moves
        assert isinstance(moves, Priced)
        first = rng.getrandbits(1) if self.label is None else self.label
        for label in (first, 1 - first) * self.choices:
            playout.arena.budget.charge(playout.cost / 2)
            if (free := find_mistake(playout, label, self)) is not None:
                return free
        if rng.random() < self.overpay and (costly := _costly_mistake(playout, moves, first)):
            return costly
        bought = filter(None, (self._cheapest(playout, moves, y) for y in (first, 1 - first)))
        if self.label is None:
            return min(bought, key=moves.price, default=None) or super().best_move(playout)
        return next(bought, None) or super().best_move(playout)

    def _cheapest(self, playout: Playout, moves: Priced, label: int) -> Move | None:
        rng = playout.arena.rng
        if (descent := moves.descent(label, rng)) is None:
            return None
        best = _first_mistake(playout, descent)
        for _ in range(self.detours):
            if best is not None and not moves.price(best):
                break
            detour = moves.detour(best or descent[descent.length], rng)
            best = (detour and _first_mistake(playout, detour)) or best
        return best


def _first_mistake(playout: Playout, descent: Path) -> Move | None:
    """The cheapest mistake on a path of rising prices; None if the path does not end in one."""
    playout.arena.budget.charge(playout.cost)
    if not playout.hurts(descent[descent.length]):
        return None
    return descent[bisect_path(descent, lambda m: not playout.hurts(m), -1, descent.length)[1]]


def _costly_mistake(playout: Playout, moves: Priced, label: int) -> Move | None:
    rng = playout.arena.rng
    if rng.random() < 0.5 or (descent := moves.descent(label, rng)) is None:
        move = playout.any_move()
    else:
        move = descent[rng.choice([descent.length, rng.randint(0, descent.length)])]
    return move if move is not None and playout.hurts(move) else None


def policy_for(match: Lookahead[Any]) -> type[BoundaryPolicy]:
    """The kind of policy that suits the rounds of this match."""
    openings = match.moves(start := match.start())
    if not match.openings or openings.count < math.inf:
        return BoundaryPolicy
    rounds = match.moves(match.play(start, openings.draw(Random(0))))
    return ThriftyPolicy if isinstance(rounds, Priced) else BoundaryPolicy
