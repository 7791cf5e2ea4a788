"""A user's own prediction game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from adversaries.games.prediction import PredictionGame
from adversaries.games.rules import Round, Rules
from adversaries.measures import Quantity, Value
from adversaries.moves import IllegalMove, ListedMoves, Move
from adversaries.protocols import Game
from learners.arguments import require_unaltered
from learners.concepts.domains import to_json
from learners.concepts.own import frozen
from learners.faults import LearnerFault
from learners.guard import probed, read_number
from learners.snapshots import freeze, thaw

MAX_MOVES = 1_000_000
_METHODS = ("start", "moves", "play")


def as_game(game: object) -> Game:
    """The game itself, or the one that its methods `start`, `moves` and `play` describe."""
    if isinstance(game, Game):
        require_unaltered(game)
        return game
    if not all(callable(getattr(game, method, None)) for method in _METHODS):
        raise ValueError(
            f"{game!r} is not a game: write one such as Online(C), or give an object with the "
            "methods start(), moves(position) and play(position, x, y)"
        )
    return OwnGame(game)


class OwnGame(PredictionGame):
    def __init__(self, theirs: Any) -> None:
        self.theirs = theirs
        public = getattr(theirs, "__dict__", {})
        named = {k: v for k, v in public.items() if not k.startswith("_") and k != "rounds"}
        super().__init__(getattr(theirs, "rounds", None))
        self.arguments.update(named)

    def __repr__(self) -> str:
        return f"<{type(self.theirs).__name__} object>"

    def rules(self) -> Rules:
        return OwnRules(self.theirs)


class OwnRules(Rules):
    """Positions are held as snapshots, so the game may use lists and change them in place."""

    cost = 2

    def __init__(self, theirs: Any) -> None:
        self.theirs = theirs
        names = getattr(theirs, "quantities", ())
        self.quantities = dict.fromkeys(names, Quantity("measured by the game"))
        self._cached_moves = lru_cache(maxsize=1024)(self._moves)
        self._pristine = _content(theirs)
        self._plays = 0

    def start(self) -> bytes:
        return probed("the game's start", None, lambda: freeze(self.theirs.start()))

    def moves(self, promise: bytes) -> ListedMoves:
        return self._cached_moves(promise)

    def _moves(self, promise: bytes) -> ListedMoves:
        return ListedMoves(probed("the game's moves", None, self._rounds, promise))

    def _rounds(self, promise: bytes) -> list[Round]:
        rounds = []
        for x, y in () if (moves := self.theirs.moves(thaw(promise))) is None else moves:
            if y not in (0, 1):
                raise LearnerFault(f"the game gave the label {y!r}; labels are 0 and 1")
            rounds.append(Round(frozen(x), int(y)))
            if len(rounds) > MAX_MOVES:
                raise LearnerFault(f"the game has more than {MAX_MOVES:,} moves in one position")
        return rounds

    def after(self, promise: bytes, move: Move) -> bytes:
        if self.moves(promise).like(move) is None:
            raise IllegalMove(f"the game does not allow {move} here")
        after = probed("the game's play", None, self.theirs.play, thaw(promise), *move)
        if after is None and thaw(promise) is not None:
            raise LearnerFault("the game's play returned None; it must return the next position")
        self._plays += 1
        if self._plays.bit_count() == 1 and _content(self.theirs) != self._pristine:
            raise LearnerFault("the game changed its own attributes; keep state in the position")
        return probed("copying the game's position", None, freeze, after)

    def measure(self, promise: bytes, quantity: str) -> Value:
        def read() -> Value:
            return read_number(quantity, getattr(self.theirs, quantity)(thaw(promise)))

        return probed(quantity, None, read)

    def restore_rounds(self, rounds: Sequence[Mapping[str, Any]]) -> list[Move]:
        promise, moves = self.start(), []
        for saved in rounds:
            wanted = saved["x"], saved["y"]
            legal = (m for m in self.moves(promise).all() if (to_json(m.x), m.y) == wanted)
            moves.append(next(legal, Round(*wanted)))
            promise = self.after(promise, moves[-1])
        return moves


def _content(game: Any) -> bytes | None:
    try:
        return freeze(vars(game))
    except Exception:  # then changes cannot be seen
        return None
