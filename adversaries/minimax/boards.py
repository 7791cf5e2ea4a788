"""A game as the solvers see it: positions, and how each instance splits a position by label."""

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
"""The limit on a solver's work, counted in updates of one concept's or expert's errors."""
WORK_LIMIT = "some twenty seconds of work"

Split = Mapping[int, RulesState]
"""For one instance, the position that follows each of its legal labels."""


class GameTooLarge(ValueError):
    def __init__(self, game: object, limit: str = WORK_LIMIT) -> None:
        super().__init__(f"{game!r} is too large to solve exactly; the limit is {limit}")


class Board:
    """A game's rules, with a count of the solver's work.

    A position is a version space, or the errors of each concept or expert. Of the instances that
    every concept labels alike, only one is kept.
    """

    def __init__(self, game: Online | Experts) -> None:
        self.game, self.work = game, 0.0
        self.rules: Any = game.rules()
        if isinstance(game, Online) and not game.best:
            self.rules = TargetLast(game.C)
        self.start = self.rules.start()
        self.measures_regret = game.best == (math.inf if isinstance(game, Online) else None)
        self.allowance: int = getattr(self.rules, "allowance", 0)
        self.usable = self.allowance if game.rounds is None else min(self.allowance, game.rounds)
        """The most errors that one concept can make: the allowance, or the rounds if fewer."""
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
        """Reset the count of work, so that a tenth of the limit is left."""
        self.work = 0.9 * MAX_WORK

    def reduced(self, position: RulesState, rounds: float) -> RulesState:
        """The position in a standard form. For regret, its value differs by the `best_loss`."""
        if not self.measures_regret:
            return position
        # An expert that trails by all the rounds left cannot overtake, so its gap is capped there.
        least = min(position)
        return tuple([min(errors - least, rounds) for errors in position])

    def best_loss(self, position: RulesState) -> int:
        return int(min(position)) if self.measures_regret else 0

    def histogram(self, position: RulesState) -> list[int]:
        """For k = 0, 1, ..., how many concepts or experts may err exactly k more times.

        k is capped at the game's rounds, since further errors could never be made.
        """
        if isinstance(self.rules, TargetLast):
            return [self.rules.C.count(position)]
        histogram = [0] * (self.usable + 1)
        for errors, size in Counter[int](position).items():
            if errors <= self.allowance:
                histogram[min(self.allowance - errors, self.usable)] += size
        return histogram


class ExpertsBoard(Board):
    """A board for `Experts`. It lists advice only up to swapping equal experts, or the labels."""

    def instances(self, position: RulesState) -> Iterator[tuple[int, ...]]:
        sizes = list(Counter(position).values())
        choices = [range(size + 1) for size in sizes]
        choices[0] = range(sizes[0] // 2 + 1)
        if not self.measures_regret and position[-1] > self.allowance:  # the last group is out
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
