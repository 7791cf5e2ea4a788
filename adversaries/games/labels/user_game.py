"""A user's own prediction game."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

from adversaries.core.moves import IllegalMove, ListedMoves, Move, Round
from adversaries.core.quantities import Quantity, Value
from adversaries.rounds.game import PredictionGame, UserGame
from adversaries.rounds.rules import ForeignRules, Rules
from learners.concepts.instances import as_given, converted, strict_key
from learners.protocols import Branching, Past
from learners.safety.faults import LearnerFault, oldest_first
from learners.safety.guard import probed, read_number
from learners.safety.snapshots import freeze, thaw

MAX_MOVES = 1_000_000
_NUMBERS: Any = int, float, Fraction


class OwnGame(UserGame, PredictionGame):
    def rules(self) -> Rules:
        return OwnRules(self.theirs)


class OwnRounds(ListedMoves):
    """A user's rounds. The longest instances count as extreme, if they are numbers."""

    def __init__(self, rounds: Sequence[Round]) -> None:
        by_key = {(strict_key(move.x), move.y): move for move in rounds}
        self.members, self.listed = dict.fromkeys(by_key), list(by_key.values())
        self.count = len(self.listed)

    def leave_out(self, move: Round) -> bool:
        return (strict_key(move.x), move.y) not in self.members

    def opposite(self, move: Round) -> Round:
        return Round(move.x, 1 - move.y)

    def extreme(self, rng: Random) -> Round | None:
        return max(rng.choices(self.listed, k=16), key=_length) if self.listed else None


def _length(move: Round) -> float:
    numbers = move.x if isinstance(move.x, tuple) else (move.x,)
    return sum([abs(number) for number in numbers if isinstance(number, _NUMBERS)])


@dataclass(slots=True, unsafe_hash=True)
class Reached:
    """A position of a user's game, and the rounds that led to it."""

    identity: Hashable
    """The position's snapshot or, if nothing is merged, an object that equals no other."""
    past: Past | None = field(compare=False)
    moves: ListedMoves | None = field(default=None, compare=False)


class OwnRules(ForeignRules):
    """A user's rules. They may change a position in place, so each call gets a copy or a replay."""

    def __init__(self, theirs: Any, how: Branching = Branching.COPIED) -> None:
        self.theirs, self.how = theirs, how
        self.branches_by_replay = how in (Branching.REPLAYED, Branching.PLAIN)
        self.quantities = {
            name: Quantity(partial(self._measure, name), least=-math.inf)
            for name in getattr(theirs, "quantities", ())
        }
        self._moves_of_copies = lru_cache(maxsize=1024)(self._moves)
        self._live: tuple[Reached, Any] | None = None
        self._pristine = _content(theirs)
        self._plays = 0

    def branched(self, how: Branching) -> OwnRules:
        return OwnRules(self.theirs, self.how if self.how is Branching.PLAIN else how)

    def cost(self, reached: Reached | None) -> float:
        return 2

    def fingerprint(self, reached: Reached) -> object:
        return frozenset(self.moves(reached).members)

    def start(self) -> Reached:
        return self._reached(probed("the game's start", None, self.theirs.start), None)

    def moves(self, reached: Reached) -> ListedMoves:
        if not self.branches_by_replay:
            return self._moves_of_copies(reached)
        reached.moves = reached.moves or self._moves(reached)
        return reached.moves

    def _moves(self, reached: Reached) -> ListedMoves:
        return probed("the game's moves", None, self._rounds, self._position(reached))

    def _rounds(self, position: Any) -> OwnRounds:
        rounds = []
        for x, y in () if (moves := self.theirs.moves(position)) is None else moves:
            if y not in (0, 1):
                raise LearnerFault(f"the game gave the label {y!r}; labels are 0 and 1")
            rounds.append(Round(converted(x), int(y)))
            if len(rounds) > MAX_MOVES:
                raise LearnerFault(f"the game has more than {MAX_MOVES:,} moves in one position")
        return OwnRounds(rounds)

    def after(self, reached: Reached, move: Move) -> Reached:
        if self.moves(reached).leave_out(move):
            raise IllegalMove(f"the game does not allow {move} here")
        before = self._position(reached)
        after = self._played(before, move)
        if after is None and before is not None:
            raise LearnerFault("the game's play returned None; it must return the next position")
        self._plays += 1
        if self._plays.bit_count() == 1 and _content(self.theirs) != self._pristine:
            raise LearnerFault("the game changed its own attributes; keep state in the position")
        return self._reached(after, Past(reached.past, move.x, None, move.y))

    def _measure(self, quantity: str, reached: Reached) -> Value:
        value = probed(quantity, None, getattr(self.theirs, quantity), self._position(reached))
        return probed(quantity, None, read_number, quantity, value)

    def _reached(self, position: Any, past: Past | None) -> Reached:
        is_merged = self.how is not Branching.PLAIN
        identity = probed("copying a position", None, freeze, position) if is_merged else object()
        self._live = Reached(identity, past), position
        return self._live[0]

    def _position(self, reached: Reached) -> Any:
        if not self.branches_by_replay:
            assert isinstance(reached.identity, bytes)
            return probed("copying a position", None, thaw, reached.identity)
        (at, position), past = self._live or (None, None), reached.past
        if at is not reached:
            if not (is_next := at and past and past.earlier is at.past):
                position = probed("the game's start", None, self.theirs.start)
            for played in [past] if past and is_next else oldest_first(past):
                position = self._played(position, Round(played.x, played.y))
            self._live = reached, position
        return position

    def _played(self, position: Any, move: Round) -> Any:
        return probed("the game's play", None, self.theirs.play, position, as_given(move.x), move.y)


def _content(game: Any) -> bytes | None:
    try:
        return freeze(vars(game))
    except Exception:  # then changes cannot be seen
        return None
