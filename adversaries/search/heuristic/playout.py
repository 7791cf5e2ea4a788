"""A run being played by a randomised search."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.capabilities import Lookahead, View
from adversaries.core.moves import (
    Bisectable,
    HasCoordinates,
    HasCorners,
    IllegalMove,
    Move,
    Moves,
    Neighbours,
)
from adversaries.core.objective import Estimate, Objective
from adversaries.search.best import Progress

PASSING = 0.7
"""The share of a round's cost that remains if its position is neither kept nor judged."""
REPLAYS_OWED = 4
"""About how often a run must be played again, after the search, before it can be reported."""


def corners_of(moves: Moves, rng: Random) -> Sequence[Move]:
    return moves.corners(rng) if isinstance(moves, HasCorners) else ()


class Arena:
    """What the runs of one search share: the objective, the budget and the random generator."""

    def __init__(
        self,
        match: Lookahead[Any],
        objective: Objective,
        budget: Budget,
        rng: Random,
        *,
        is_careful: bool = False,
    ) -> None:
        self.match, self.objective, self.budget, self.rng = match, objective, budget, rng
        self.cost, self.positions = match.cost().play, 0
        self.counts, self.is_careful = objective.is_a_count(match), is_careful
        self.cost_to_score = 1 if self.counts else 2 + is_careful * match.cost().measure
        self.enough_mistakes = max(min(1000, 40_000 // self.cost), 2 * objective.enough)
        """The count at which a run stops, since more rounds would only lengthen the report."""
        self.latest: Any = None
        """The position that was reached last."""

    @cached_property
    def numpy_rng(self) -> np.random.Generator:
        return np.random.default_rng(self.rng.getrandbits(64))

    def estimate(self, match: Lookahead[Any], position: Any) -> Estimate:
        return self.objective.estimate(match, position, carefully=self.is_careful)


class Peak(NamedTuple):
    """The greatest value along a run, and the number of moves that first reached it."""

    value: float
    length: int


class Playout:
    """One run. Searches play and look ahead only through it, and it charges the budget for that."""

    def __init__(self, arena: Arena, view: View) -> None:
        self.arena, self.view = arena, view
        self.match: Lookahead[Any] = view.match
        self.position = self.match.start()
        self.cost = self.match.cost().play
        self.played: list[Move] = []
        self.now = arena.estimate(self.match, self.position)
        self.worst, self.best = Peak(self.now.score, 0), Peak(self.now.merit, 0)
        self.progress = Progress(self.now.merit)
        self.is_at_its_limit = False
        """True if a search ended it only because it could not afford a longer run."""
        self.repeat_from: int | None = None
        self.usage: Any = None
        """For each coordinate, how often it took part in a round that changed the learner."""
        self._moves: Moves | None = None
        self._branched_at = -1
        self.label_misses = 0
        """How many mistakes in a row have had the label that the policy does not prefer."""
        self.boundary_distance = math.inf
        """How many changes along its path lay between the last mistake and a harmless move."""
        self._seen: dict[Hashable, int] = {}

    @property
    def merit(self) -> float:
        return self.best.value

    @property
    def affordable(self) -> float:
        """How many rounds the whole budget buys."""
        return float(self.arena.budget.steps / self.cost)

    @property
    def loss(self) -> float:
        return self.match.loss(self.position)

    @property
    def was_cut_short(self) -> bool:
        """Whether its merit was still rising when the budget, and not the game, ended it."""
        if self.repeat_from is not None or len(self.played) == self.match.horizon:
            return False
        is_limited = self.is_at_its_limit or self._has_enough_mistakes or not self.arena.budget.left
        return is_limited and self.is_rising

    @property
    def is_rising(self) -> bool:
        """Whether its merit rose in the last tenth of its moves."""
        return self.progress.at >= 0.9 * len(self.played) - 1

    @property
    def _has_enough_mistakes(self) -> bool:
        return self.arena.counts and self.merit >= self.arena.enough_mistakes

    @property
    def moves(self) -> Moves:
        self._moves = self._moves or self.match.moves(self.position)
        return self._moves

    @property
    def is_open(self) -> bool:
        ended = self.repeat_from is not None or len(self.played) == self.match.horizon
        if ended or self._has_enough_mistakes or not self.arena.budget.left:
            return False
        return self.moves.count > 0 and self._has_time

    @property
    def steps_owed(self) -> float:
        """The work that it would take to report this run."""
        return float(REPLAYS_OWED * len(self.played) * self.cost)

    @property
    def _has_time(self) -> bool:
        return self.arena.budget.has_time_for(self.steps_owed)

    def fork(self) -> Playout:
        """The same run, to be played on apart from this one."""
        twin = copy(self)
        twin.played, twin._seen = list(self.played), dict(self._seen)
        twin.progress, twin._branched_at = copy(self.progress), -1
        self.arena.budget.charge(1 + len(self.played) / 1000)
        return twin

    def any_move(self) -> Move | None:
        """A neighbour of an earlier example, an extreme instance or a random one."""
        rng, kind = self.arena.rng, self.arena.rng.random()
        self.arena.budget.charge(1 + self.cost / 3)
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
        return moves.near(move, self.arena.rng) if isinstance(moves, Neighbours) else None

    def opposite(self, move: Move) -> Move:
        """The move with the other label, or the move itself if there is none."""
        return (isinstance(moves := self.moves, Neighbours) and moves.opposite(move)) or move

    def corners(self) -> Sequence[Move]:
        return corners_of(self.moves, self.arena.rng)

    def poles(self, label: int) -> tuple[Move, Move] | None:
        moves = self.moves
        return moves.poles(label, self.arena.rng) if isinstance(moves, Bisectable) else None

    def extremes(self) -> list[Move]:
        """A few of the most extreme rounds, those that involve the most coordinates first."""
        rng, corners = self.arena.rng, self.corners()
        found = [move for label in (1, 0) for move in self.poles(label) or ()]
        found += corners if len(corners) <= 8 else rng.sample(corners, 8)
        self.arena.budget.charge((len(found) + len(corners) / 8) * self.cost / 3)
        found = found or [move for _ in range(8) if (move := self.any_move()) is not None]
        return sorted(
            dict.fromkeys(found), key=lambda move: -np.count_nonzero(self.footprint(move))
        )

    def footprint(self, move: Move) -> Any:
        return moves.footprint(move) if isinstance(moves := self.moves, HasCoordinates) else None

    # Playing.

    def hurts(self, move: Move) -> bool:
        """Whether the move adds to the loss. Always false after the deadline, so searches end."""
        self._charge_for_a_look()
        return not self.arena.budget.timed_out and self.match.hurts(self.position, move)

    def foresee(self, move: Move) -> tuple[Estimate, Any]:
        """How the next position would be judged, and that position without the learner's update."""
        self._charge_for_a_look()
        self.arena.budget.charge(self.arena.cost_to_score - 0.5)
        after = self.match.foresee(self.position, move)
        return self.arena.estimate(self.match, after), after

    def _charge_for_a_look(self) -> None:
        if self._branched_at != len(self.played):
            self._branched_at = len(self.played)
            self.arena.budget.charge(self.match.cost(self.position).look)
            self._charge_for_returning()
        self.arena.budget.charge(self.cost * 0.7 + 0.5)

    def _charge_for_returning(self) -> None:
        """Charge for the way back to this position, if another run has been played since."""
        if self.arena.latest is not self.position:
            self.arena.latest = self.position
            self.arena.budget.charge(self.match.cost(self.position).branch)

    def play(self, move: Move) -> bool:
        """Make the move, and say whether it taught the learner anything."""
        self._charge_for_returning()
        after = self.match.play(self.position, move)
        self.arena.budget.charge(1.5 * self.cost + self.arena.cost_to_score)
        self.arena.positions += 1
        taught = self.match.teaches(self.position, after)
        if (footprint := self.footprint(move)) is not None:
            self.usage = (0 if self.usage is None else self.usage) + footprint * int(taught)
        self.played.append(move)
        self._arrive(after)
        return taught

    def rush(self, planned: Sequence[Move]) -> bool:
        """Play these moves quickly, judging only the last position. False if it could not play all.

        It stops at the first illegal move, and plays the closest legal one in its place.
        """
        arena, position, before = self.arena, self.position, len(self.played)
        room = min(arena.budget.left / self.cost + 1, (self.match.horizon or math.inf) - before)
        if not (self.is_open and planned):
            return False
        self._charge_for_returning()
        with suppress(IllegalMove):
            for move in planned[: int(min(room, len(planned))) - 1]:
                if not self._has_time:
                    break
                position = self.match.pass_through(position, move)
                self.played.append(move)
                arena.budget.charge(PASSING * self.cost)
        passed = len(self.played) - before
        arena.positions += passed
        self.position, arena.latest, self._moves = position, position, None
        if not self.moves.count or (last := self.like(planned[passed])) is None:
            self._arrive(position)
            return False
        self.play(last)
        return passed + 1 == len(planned) and last == planned[passed]

    def _arrive(self, position: Any) -> None:
        self.position, self._moves, length = position, None, len(self.played)
        self.cost, self.arena.latest = self.match.cost(position).play, position
        self.now = score, merit = self.arena.estimate(self.match, position)
        if score > self.worst.value:
            self.worst = Peak(score, length)
        if merit > self.best.value:
            self.best = Peak(merit, length)
            self.progress.note(merit, length)
            self._look_for_loop()

    def _look_for_loop(self) -> None:
        """End the run if its position recurs. Few late positions are kept, as in Brent's method."""
        if not self.arena.counts or self.match.horizon is not None:
            return
        identity = self.match.key(self.position, ())
        if identity in self._seen:
            self.repeat_from = self._seen[identity]
            self.worst = self.best = Peak(math.inf, len(self.played))
        elif len(self._seen) < min(200, 20_000 / self.cost) or int(self.merit).bit_count() == 1:
            self._seen[identity] = len(self.played)
