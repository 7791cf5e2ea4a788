"""A user's own game of regret."""

from __future__ import annotations

import math
from collections.abc import Sequence
from copy import deepcopy
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from operator import add
from typing import Any, NamedTuple

from adversaries.core.moves import IllegalMove, ListedMoves, Move, Round
from adversaries.core.quantities import Quantity
from adversaries.draws.arms import ArmRules
from adversaries.games.regret.base import RegretGame
from adversaries.rounds.actions import ActionRules
from adversaries.rounds.game import UserGame
from adversaries.rounds.rules import ForeignRules
from adversaries.rounds.scoring import COARSENESS, MAX_LOSS
from learners.actors import Actor, Sealed, unsealed
from learners.arguments import whole
from learners.concepts.domains import MAX_DIMENSION, Vector
from learners.concepts.instances import as_given, converted, is_coarse
from learners.protocols import Branching
from learners.safety.faults import LearnerFault
from learners.safety.guard import probed, read_number, read_vector
from learners.safety.snapshots import by_value

MAX_MOVES = 100_000


class OwnRegretGame(UserGame, RegretGame):
    def __init__(self, theirs: Any) -> None:
        super().__init__(theirs)
        if (arms := getattr(theirs, "actions", None)) is not None:
            self.n = whole("actions", arms, 1, MAX_DIMENSION)
        elif not callable(getattr(theirs, "best_loss", None)):
            raise ValueError(f"{self!r} needs the method best_loss(past), or a number of `actions`")
        for name in getattr(theirs, "quantities", ()):
            if not callable(getattr(theirs, name, None)):
                raise ValueError(f"{self!r} lists `{name}` in `quantities`, but has no such method")

    def rules(self, *, shows_floats: bool = False) -> OwnActionRules:
        if self.n is None:
            return OwnActionRules(self.theirs, shows_floats)
        return OwnArmRules(self.theirs, shows_floats, self.n)

    def rules_for(self, learner: Actor) -> ActionRules:
        return self.rules(shows_floats=not learner.is_foreign)


class Played(NamedTuple):
    """The state of a user's game: its moves so far."""

    past: tuple[Any, ...] = ()
    totals: tuple[Any, ...] = ()
    """Each arm's loss so far."""


class OwnMoves(ListedMoves):
    def near(self, move: Move, rng: Any) -> Move | None:
        return self.draw(rng)

    def like(self, move: Move) -> Move | None:
        return move if move in self.members else next(iter(self.listed), None)


class OwnActionRules(ForeignRules, ActionRules):
    """Rules that call a user's methods. With `shows_floats`, feedback is converted to floats."""

    branches_by_replay = False

    def __init__(self, theirs: Any, shows_floats: bool) -> None:
        self.theirs, self.shows_floats = theirs, shows_floats
        names = ("best_loss", *getattr(theirs, "quantities", ()))
        self.quantities = {n: Quantity(partial(self._measure, n), least=-math.inf) for n in names}
        self._moves_after = lru_cache(maxsize=64)(self._moves)

    def branched(self, how: Branching) -> OwnActionRules:
        return self  # the user's methods keep no state

    def fingerprint(self, played: Played) -> object:
        return played

    def cost(self, played: Played | None) -> float:
        return 6 + (len(played.past) / 10 if played else 0)

    def _ask(self, method: str, read: Any, *arguments: Any) -> Any:
        """What a user's method returns, converted by `read`. A second call must give the same."""

        def answer() -> Any:
            return read(getattr(self.theirs, method)(*map(unsealed, arguments)))

        doing = f"the game's {method}"
        if (first := probed(doing, None, answer)) != probed(doing, None, answer):
            raise LearnerFault(f"{doing} gave two answers to one question; it must draw nothing")
        return first

    def start(self) -> Played:
        return Played()

    def moves(self, played: Played) -> OwnMoves:
        return self._moves_after(played.past)

    def _moves(self, past: tuple[Any, ...]) -> OwnMoves:
        if len(past) == self.theirs.rounds:
            return OwnMoves(())
        return OwnMoves(Round(None, move) for move in self._ask("moves", _listed, past))

    def after(self, played: Played, move: Move) -> Played:
        if self.moves(played).leave_out(move):
            raise IllegalMove(f"the game does not allow {move.y!r} here")
        return Played((*played.past, move.y))

    def _measure(self, name: str, played: Played) -> Any:
        if name == "best_loss" and not played.past:
            return 0
        return self._ask(name, partial(_number, name), played.past)

    def checked(self, action: Vector) -> Vector:
        return action  # the user's `loss` decides what it takes

    def charge(self, action: Any, y: Any) -> tuple[Any, float]:
        loss = self._ask("loss", partial(_number, "the loss"), as_given(action), y)
        return loss, float(abs(loss)) * (COARSENESS if is_coarse((action, loss)) else 1)

    def feedback(self, action: Any, y: Any) -> Any:
        read = partial(_gradient, len(action)) if self.shows_floats else _sealed
        return self._ask("feedback", read, as_given(action), y)

    def places(self, moves: Sequence[Move]) -> list[int]:
        """For each move of a run, its index in the list of moves that the game gave."""
        ys = tuple(move.y for move in moves)
        return [self._ask("moves", _listed, ys[:t]).index(y) for t, y in enumerate(ys)]


class OwnArmRules(ArmRules, OwnActionRules):
    """The rules of a user's bandit game, which is one that has a number of `actions`."""

    words = "chances", "move"

    def __init__(self, theirs: Any, shows_floats: bool, arms: int) -> None:
        super().__init__(theirs, shows_floats)
        self.arms, self.has_a_comparator = arms, hasattr(theirs, "best_loss")
        self._losses = lru_cache(maxsize=4096)(self._each_loss)
        self._outcomes = lru_cache(maxsize=4096)(self._outcome)

    def start(self) -> Played:
        return Played((), (0,) * self.arms)

    def after(self, played: Played, move: Move) -> Played:
        past = super().after(played, move).past
        return Played(past, tuple(map(add, played.totals, self.losses(move.y))))

    def _measure(self, name: str, played: Played) -> Any:
        is_ours = name == "best_loss" and not self.has_a_comparator
        return min(played.totals) if is_ours else super()._measure(name, played)

    def best_action(self, played: Played) -> int | None:
        return None if self.has_a_comparator else played.totals.index(min(played.totals))

    def charge(self, action: Vector, y: Any) -> tuple[Any, float]:
        loss, size = super().charge(action, y)
        return loss, size * (COARSENESS if is_coarse(self.losses(y)) else 1)

    def losses(self, y: Any) -> Sequence[Any]:
        return self._losses(y)

    def _each_loss(self, y: Any) -> Sequence[Any]:
        return [OwnActionRules.charge(self, arm, y)[0] for arm in range(self.arms)]

    def outcomes(self, arm: int, y: Any) -> Sequence[tuple[Any, Any]]:
        return self._outcomes(arm, y)

    def _outcome(self, arm: int, y: Any) -> Sequence[tuple[Any, Any]]:
        return ((1, self._ask("feedback", _loss if self.shows_floats else _sealed, arm, y)),)

    def feedback(self, action: Any, y: Any) -> Any:
        return y


def _sealed(value: Any) -> Any:
    """The value in a hashable form that users' code cannot alter, and that tells 1 from 1.0."""
    if value is None or type(value) in (int, str) or (type(value) is float and value % 1):
        return value
    if type(value) is tuple:
        return tuple(map(_sealed, value))
    return Sealed(deepcopy(value), by_value(value))


def _listed(moves: Any) -> list[Any]:
    if len(listed := list(islice(() if moves is None else moves, MAX_MOVES + 1))) > MAX_MOVES:
        raise LearnerFault(f"the game has more than {MAX_MOVES:,} moves in one position")
    return list(map(_sealed, listed))


def _number(name: str, value: Any) -> Any:
    number: Any = value if type(value) is int else read_number(name, value)
    if not isinstance(number, int | Fraction):
        number = converted(number) if is_coarse(number) else float(number)
    if abs(number) > MAX_LOSS:
        raise LearnerFault(f"{name} is above {MAX_LOSS:g} in size")
    return number


def _loss(feedback: Any) -> float:
    return float(_number("the feedback, which a built-in learner takes for a loss,", feedback))


def _gradient(n: int, feedback: Any) -> Vector:
    name = "the feedback, which a built-in learner takes for a gradient,"
    if len(gradient := read_vector(name, feedback)) != n:
        raise LearnerFault(f"{name} has {len(gradient)} numbers and not {n}")
    return tuple(map(float, gradient))
