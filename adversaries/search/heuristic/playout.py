"""A run being played by a randomised search, and the best one so far."""

from __future__ import annotations

import math
from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

import numpy as np

from adversaries.core.match import Duel
from adversaries.core.moves import Move, Moves, Run
from adversaries.core.objective import Budget, Objective, Score


@dataclass(frozen=True)
class Record:
    score: Score
    view: Duel[Any]
    run: Run
    method: str
    style: Any = None
    was_cut_short: bool = False


class Hunt:
    """What the randomised searches share: one budget, one generator and one record."""

    def __init__(self, match: Duel[Any], objective: Objective, budget: Budget, rng: Random) -> None:
        self.objective, self.budget, self.rng = objective, budget, rng
        self.views = match.roaming_views()
        self.record = Record(objective.score(match, match.start()), match, Run(), "empty run")
        self.positions = 0
        self.cost_to_score = match.cost_to_measure * objective.is_measured
        self.turns = count()
        self.match = match
        self.openings = iter(match.moves(match.start()).all() if match.openings else ())
        self.ample = max(1000, 2 * (objective.aim or math.inf))
        """A count past which a longer run would only make the report longer."""
        self.counts = objective.is_a_count(match)

    @cached_property
    def noise(self) -> np.random.Generator:
        return np.random.default_rng(self.rng.getrandbits(64))

    def opened(self, opening: Move | None = None) -> Trail:
        """A new run. Unless told how, half of the time it opens as the best one does."""
        if opening is None and self.record.run.moves and self.rng.random() < 0.5:
            return self.resumed(self.record.view.openings)
        trail = Trail(self, self.match if opening else self.rng.choice(self.views))
        for _ in range(trail.view.openings):
            trail.play(opening or trail.moves.draw(self.rng))
        return trail

    def resumed(self, moves: int) -> Trail:
        """A run that has begun with so many moves of the best one."""
        trail = Trail(self, self.record.view)
        for move in self.record.run.moves[:moves]:
            trail.play(move)
        return trail

    def offer(self, trail: Trail, style: Any, method: str) -> None:
        """Equal scores replace the record too, so that it drifts, but keep the finder's name."""
        if trail.score >= self.record.score and trail.best_length:
            improved = trail.score > self.record.score
            if improved or trail.best_length <= len(self.record.run.moves):
                is_cut = not self.budget.left and len(trail.played) - trail.best_length < 2
                is_cut = is_cut and improved and trail.repeat_from is None
                method = method if improved else self.record.method
                self.record = Record(
                    trail.score, trail.view, trail.best_run(), method, style, is_cut
                )


class Trail:
    def __init__(self, hunt: Hunt, view: Duel[Any]) -> None:
        self.hunt, self.view = hunt, view
        self.position = view.start()
        self.cost = view.cost
        self.played: list[Move] = []
        self.score = hunt.objective.score(view, self.position)
        self.best_length = 0
        self.repeat_from: int | None = None
        self.wear: Any = None
        """For each coordinate, how often it took part in a round that taught the learner."""
        self._moves: Moves | None = None
        self._branched_at = -1
        self.dry_spell = 0
        """For how many mistakes in a row the preferred label has offered none."""
        self._seen: dict[Hashable, int] = {}

    @property
    def moves(self) -> Moves:
        self._moves = self._moves or self.view.moves(self.position)
        return self._moves

    @property
    def is_open(self) -> bool:
        ended = self.repeat_from is not None or len(self.played) == self.view.horizon
        ended = ended or (self.hunt.counts and self.score >= self.hunt.ample)
        return not ended and self.hunt.budget.left > 0 and not self.view.is_over(self.position)

    def fork(self) -> Trail:
        """The same run, to be played on apart from this one."""
        twin = copy(self)
        twin.played, twin._seen = list(self.played), dict(self._seen)
        return twin

    def any_move(self) -> Move | None:
        """A neighbour of an earlier example, an extreme instance or a random one."""
        rng, kind = self.hunt.rng, self.hunt.rng.random()
        self.hunt.budget.spent += 1 + self.cost / 3
        if kind < 0.4 and self.played:
            earlier = rng.choice(self.played if kind < 0.2 else self.played[-2:])
            move = self.moves.like(earlier) if rng.random() < 0.3 else self.moves.near(earlier, rng)
            if move is not None:
                return move
        return self.moves.extreme(rng) if kind > 0.7 else self.moves.draw(rng)

    def hurts(self, move: Move) -> bool:
        self._charge_for_a_look()
        return self.view.hurts(self.position, move)

    def foresee(self, move: Move) -> Any:
        self._charge_for_a_look()
        self.hunt.budget.spent += 1.5 + self.hunt.cost_to_score
        return self.view.foresee(self.position, move)

    def _charge_for_a_look(self) -> None:
        if self._branched_at != len(self.played):
            self._branched_at = len(self.played)
            self.hunt.budget.spent += self.view.cost_to_branch(self.position)
        self.hunt.budget.spent += self.cost * 0.7 + 0.5

    def play(self, move: Move) -> bool:
        """Make the move, and say whether it taught the learner anything."""
        hunt, view = self.hunt, self.view
        after = view.play(self.position, move)
        hunt.budget.spent += 1.5 * self.cost + (1 if hunt.counts or view.is_graded else 5)
        hunt.budget.spent += hunt.cost_to_score
        hunt.positions += 1
        taught = view.teaches(self.position, after)
        if (footprint := self.moves.footprint(move)) is not None:
            self.wear = (0 if self.wear is None else self.wear) + footprint * int(taught)
        self.position, self._moves = after, None
        self.played.append(move)
        self.cost = view.cost_at(after)
        score = hunt.objective.score(view, after)
        if score > self.score:
            self.score, self.best_length = score, len(self.played)
            self._look_for_loop(score)
        return taught

    def _look_for_loop(self, score: Score) -> None:
        """Early positions are all remembered; later ones ever more rarely, as in Brent's method."""
        if not self.hunt.counts or self.view.horizon is not None:
            return
        identity = self.view.identity(self.position)
        if identity in self._seen:
            self.repeat_from, self.score = self._seen[identity], math.inf
        elif len(self._seen) < 200 or score.bit_count() == 1:
            self._seen[identity] = len(self.played)

    def best_run(self) -> Run:
        return Run(tuple(self.played[: self.best_length]), self.repeat_from)
