"""A game as its solvers see it: positions, and the splits that the adversary may choose."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from adversaries.core.moves import Round
from adversaries.games.labels.experts import Experts
from adversaries.games.labels.online import Online, TargetLast
from adversaries.rounds.rules import RulesState

MAX_INSTANCES = 4096
MAX_WORK = 30_000_000
"""The errors of single concepts or experts that a solver may work out: some twenty seconds."""
WORK_LIMIT = "some twenty seconds of work"

Split = Mapping[int, RulesState]
"""An instance, as the position after each of its legal labels."""


class GameTooLarge(ValueError):
    def __init__(self, game: object, limit: str = WORK_LIMIT) -> None:
        super().__init__(f"{game!r} is too large to solve exactly; the limit is {limit}")


class Board:
    """The game's own rules. Instances on which all concepts agree with another count once."""

    def __init__(self, game: Online | Experts) -> None:
        self.game, self.work = game, 0.0
        self.rules: Any = game.rules()
        if isinstance(game, Online) and not game.best:
            self.rules = TargetLast(game.C)
        self.start = self.rules.start()
        self.measures_regret = game.best == (math.inf if isinstance(game, Online) else None)
        self.allowance: int = getattr(self.rules, "allowance", 0)
        self.usable = self.allowance if game.rounds is None else min(self.allowance, game.rounds)
        if isinstance(game, Online):
            game.C.require_listable(with_labels=True)
            if game.C.domain.size > MAX_INSTANCES:
                raise GameTooLarge(game, f"{MAX_INSTANCES:,} instances")
            self._instances = list({game.C.column(x): x for x in game.C.domain}.values())

    def instances(self, position: RulesState) -> Iterable[Any]:
        return self._instances

    def split(self, position: RulesState, x: Any) -> Split:
        if isinstance(self.rules, TargetLast):
            self.charge(max(30, position.bit_length() / 50) if isinstance(position, int) else 30)
        else:
            self.charge(30 + len(position))
        labels = self.rules.labels(position, x)
        return {y: self.rules.after(position, Round(x, y)) for y in labels}

    def splits(self, position: RulesState) -> Iterator[Split]:
        return (self.split(position, x) for x in self.instances(position))

    def charge(self, work: float) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise GameTooLarge(self.game)

    def allow_a_little_more(self) -> None:
        self.work = 0.9 * MAX_WORK

    def reduced(self, position: RulesState, rounds: float) -> RulesState:
        """A position of the same value, less the best loss if regret is measured."""
        if not self.measures_regret:
            return position
        # Whoever is as far behind as there are rounds left cannot get ahead.
        least = min(position)
        return tuple([min(errors - least, rounds) for errors in position])

    def best_loss(self, position: RulesState) -> int:
        return int(min(position)) if self.measures_regret else 0

    def lives(self, position: RulesState) -> list[int]:
        """How many concepts or experts may still err 0 times, once, and so on.

        More errors than the game has rounds are of no use, and count as that many.
        """
        if isinstance(self.rules, TargetLast):
            return [self.rules.C.count(position)]
        lives = [0] * (self.usable + 1)
        for errors, size in Counter[int](position).items():
            if errors <= self.allowance:
                lives[min(self.allowance - errors, self.usable)] += size
        return lives


class ExpertsBoard(Board):
    """Experts with equal errors are alike, and so are the two labels."""

    def instances(self, position: RulesState) -> Iterator[tuple[int, ...]]:
        sizes = list(Counter(position).values())
        choices = [range(size + 1) for size in sizes]
        choices[0] = range(sizes[0] // 2 + 1)
        if not self.measures_regret and position[-1] > self.allowance:  # those are out
            choices[-1] = range(1)
        for counts in product(*choices):
            groups = zip(counts, sizes, strict=True)
            yield tuple([int(i < k) for k, size in groups for i in range(size)])

    def reduced(self, position: RulesState, rounds: float) -> RulesState:
        return tuple(sorted(super().reduced(position, rounds)))


def board_of(game: object) -> Board:
    """Raises ValueError unless the game is exactly `Online` or `Experts`."""
    if type(game) is Online:
        return Board(game)
    if type(game) is Experts:
        return ExpertsBoard(game)
    raise ValueError(f"{game!r} is not a game Online(...) or Experts(...)")
