"""A run being played by a randomised search, and the best one so far."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from copy import copy
from functools import cached_property
from itertools import count
from random import Random
from typing import Any, NamedTuple

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.capabilities import Lookahead, View, playable_views
from adversaries.core.moves import (
    Bisectable,
    HasCoordinates,
    HasCorners,
    Move,
    Moves,
    Neighbours,
    Run,
)
from adversaries.core.objective import Objective, Score
from adversaries.search.best import Best


def corners_of(moves: Moves, rng: Random) -> Sequence[Move]:
    return moves.corners(rng) if isinstance(moves, HasCorners) else ()


class Record(NamedTuple):
    """A run, and how it was played."""

    view: View
    run: Run
    policy: Any = None
    was_cut_short: bool = False


class Portfolio:
    """What the randomised searches share: one budget, one generator and the best run so far."""

    def __init__(
        self, match: Lookahead[Any], objective: Objective, budget: Budget, rng: Random
    ) -> None:
        self.match, self.objective, self.budget, self.rng = match, objective, budget, rng
        self.views, self.cost = playable_views(match), match.cost().play
        at_start = objective.score(match, match.start())
        self.best = Best(Record(View(match), Run()), at_start, "empty run")
        self.positions = 0
        self.cost_to_score = match.cost().measure if objective.is_measured else 0
        self.turns = count()
        self.openings = iter(match.moves(match.start()).all() if match.openings else ())
        self.ample = max(1000, 2 * (objective.aim or math.inf))
        """The count at which a run stops, since more rounds would only lengthen the report."""
        self.counts = objective.is_a_count(match)

    @cached_property
    def numpy_rng(self) -> np.random.Generator:
        return np.random.default_rng(self.rng.getrandbits(64))

    @property
    def best_moves(self) -> tuple[Move, ...]:
        return self.best.item.run.moves

    def opened(self, opening: Move | None = None) -> Playout:
        """A new run with this opening or, by default, the best run's or a random one."""
        if opening is None and self.best_moves and self.rng.random() < 0.5:
            return self.reopened()
        playout = Playout(self, None if opening else self.rng.choice(self.views))
        for _ in range(playout.match.openings):
            playout.play(opening or playout.moves.draw(self.rng))
        return playout

    def reopened(self) -> Playout:
        """A new run with the best run's opening."""
        return self.resumed(self.best.item.view.match.openings)

    def resumed(self, moves: int) -> Playout:
        """A run that has begun with so many moves of the best one."""
        playout = Playout(self, self.best.item.view)
        for move in self.best_moves[:moves]:
            playout.play(move)
        return playout

    def offer(self, playout: Playout, policy: Any, method: str) -> None:
        if (length := playout.best_length) and (score := playout.score) >= self.best.score:
            was_growing = len(playout.played) - length < 2 and playout.repeat_from is None
            is_cut = was_growing and not self.budget.left and score > self.best.score
            run = Run(tuple(playout.played[:length]), playout.repeat_from)
            record = Record(playout.view, run, policy, is_cut)
            self.best.offer(record, score, method, wins_a_tie=length <= len(self.best_moves))


class Playout:
    """One run. Searches play and look ahead only through it, and it charges the budget for that."""

    def __init__(self, portfolio: Portfolio, view: View | None = None) -> None:
        self.portfolio, self.view = portfolio, view or View(portfolio.match)
        self.match: Lookahead[Any] = self.view.match
        self.position = self.match.start()
        self.cost = self.match.cost().play
        self.played: list[Move] = []
        self.score = portfolio.objective.score(self.match, self.position)
        self.best_length = 0
        self.repeat_from: int | None = None
        self.wear: Any = None
        """For each coordinate, how often it took part in a round that taught the learner."""
        self._moves: Moves | None = None
        self._branched_at = -1
        self.label_misses = 0
        """How many mistakes in a row have had the label that the policy does not prefer."""
        self._seen: dict[Hashable, int] = {}

    @property
    def moves(self) -> Moves:
        self._moves = self._moves or self.match.moves(self.position)
        return self._moves

    @property
    def is_open(self) -> bool:
        ended = self.repeat_from is not None or len(self.played) == self.match.horizon
        ended = ended or (self.portfolio.counts and self.score >= self.portfolio.ample)
        return not ended and self.portfolio.budget.left > 0 and self.moves.count > 0

    def fork(self) -> Playout:
        """The same run, to be played on apart from this one."""
        twin = copy(self)
        twin.played, twin._seen = list(self.played), dict(self._seen)
        return twin

    def any_move(self) -> Move | None:
        """A neighbour of an earlier example, an extreme instance or a random one."""
        rng, kind = self.portfolio.rng, self.portfolio.rng.random()
        self.portfolio.budget.charge(1 + self.cost / 3)
        if kind < 0.4 and self.played:
            earlier = rng.choice(self.played if kind < 0.2 else self.played[-2:])
            move = self.like(earlier) if rng.random() < 0.3 else self.near(earlier)
            if move is not None:
                return move
        if kind > 0.7 and isinstance(self.moves, Neighbours):
            return self.moves.extreme(rng)
        return self.moves.draw(rng)

    # What the moves can offer, or nothing if they lack the capability.

    def like(self, move: Move) -> Move | None:
        return moves.like(move) if isinstance(moves := self.moves, Neighbours) else None

    def near(self, move: Move) -> Move | None:
        moves = self.moves
        return moves.near(move, self.portfolio.rng) if isinstance(moves, Neighbours) else None

    def opposite(self, move: Move) -> Move:
        """The move with the other label, or the move itself if there is none."""
        return (isinstance(moves := self.moves, Neighbours) and moves.opposite(move)) or move

    def corners(self) -> Sequence[Move]:
        return corners_of(self.moves, self.portfolio.rng)

    def poles(self, label: int) -> tuple[Move, Move] | None:
        moves = self.moves
        return moves.poles(label, self.portfolio.rng) if isinstance(moves, Bisectable) else None

    def footprint(self, move: Move) -> Any:
        return moves.footprint(move) if isinstance(moves := self.moves, HasCoordinates) else None

    # Playing.

    def hurts(self, move: Move) -> bool:
        self._charge_for_a_look()
        return self.match.hurts(self.position, move)

    def foresee(self, move: Move) -> Any:
        self._charge_for_a_look()
        self.portfolio.budget.charge(1.5 + self.portfolio.cost_to_score)
        return self.match.foresee(self.position, move)

    def _charge_for_a_look(self) -> None:
        if self._branched_at != len(self.played):
            self._branched_at = len(self.played)
            self.portfolio.budget.charge(self.match.cost(self.position).branch)
        self.portfolio.budget.charge(self.cost * 0.7 + 0.5)

    def play(self, move: Move) -> bool:
        """Make the move, and say whether it taught the learner anything."""
        portfolio, match = self.portfolio, self.match
        after = match.play(self.position, move)
        scoring = 1 if portfolio.counts or not match.counts_mistakes else 5
        portfolio.budget.charge(1.5 * self.cost + scoring)
        portfolio.budget.charge(portfolio.cost_to_score)
        portfolio.positions += 1
        taught = match.teaches(self.position, after)
        if (footprint := self.footprint(move)) is not None:
            self.wear = (0 if self.wear is None else self.wear) + footprint * int(taught)
        self.position, self._moves = after, None
        self.played.append(move)
        self.cost = match.cost(after).play
        score = portfolio.objective.score(match, after)
        if score > self.score:
            self.score, self.best_length = score, len(self.played)
            self._look_for_loop(score)
        return taught

    def _look_for_loop(self, score: Score) -> None:
        """End the run if its position recurs. Late ones are rarely kept, as in Brent's method."""
        if not self.portfolio.counts or self.match.horizon is not None:
            return
        identity = self.match.key(self.position, ())
        if identity in self._seen:
            self.repeat_from, self.score = self._seen[identity], math.inf
        elif len(self._seen) < 200 or score.bit_count() == 1:
            self._seen[identity] = len(self.played)
