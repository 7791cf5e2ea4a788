"""The value of every position, from the values of those that follow it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from adversaries.minimax.boards import Board
from adversaries.rounds.rules import RulesState

GameValue = int | Fraction


class Subgame(NamedTuple):
    position: RulesState
    rounds: float
    """The rounds that are left, which may be infinite."""


def chance_of_1(after: Mapping[int, GameValue], *, randomised: bool) -> GameValue:
    """The best prediction, given the value after each legal label. A tie predicts 1."""
    if len(after) == 1:
        return next(iter(after))
    if not randomised:
        return int(after[1] >= after[0])
    return min(Fraction(1), max(Fraction(0), Fraction(1 + after[1] - after[0], 2)))


class Recursion:
    """A solver that values every reachable subgame by backward induction."""

    def __init__(self, board: Board, *, randomised: bool) -> None:
        self.board, self.randomised = board, randomised
        self.known: dict[Subgame, GameValue] = {}

    def value(self, position: RulesState, rounds: float) -> GameValue:
        """The mistakes still to come; or for regret, those less the best loss at the end."""
        root, best_loss = self._subgame(position, rounds)
        # Games of a thousand rounds are too deep for Python's own stack.
        stack, splits = [root], dict[Subgame, list[dict[int, tuple[Subgame, int]]]]()
        while stack:
            if (subgame := stack[-1]) in self.known:
                stack.pop()
            elif subgame in splits:
                values = (self._split_value(subgame, split) for split in splits.pop(subgame))
                self.known[subgame] = max(values, default=0)
            else:
                splits[subgame] = [
                    {y: self._subgame(after, subgame.rounds - 1) for y, after in split.items()}
                    for split in (self.board.splits(subgame.position) if subgame.rounds else ())
                ]
                following = (after for split in splits[subgame] for after, _ in split.values())
                stack += [after for after in dict.fromkeys(following) if after != subgame]
        return self.known[root] - best_loss

    def _subgame(self, position: RulesState, rounds: float) -> tuple[Subgame, int]:
        """The subgame in its standard form, and the best loss that this form leaves out."""
        return Subgame(self.board.reduced(position, rounds), rounds), self.board.best_loss(position)

    def _split_value(self, subgame: Subgame, split: Mapping[int, tuple[Subgame, int]]) -> GameValue:
        """The value if the adversary plays this split, and the learner predicts as best it can."""
        after = {y: self.known[to] - best for y, (to, best) in split.items() if to != subgame}
        if len(after) < len(split):
            # One label leads back here. The learner must predict it, or it would err for ever.
            return max((1 + value for value in after.values()), default=0)
        chance = chance_of_1(after, randomised=self.randomised)
        return max(value + (1 - chance if y else chance) for y, value in after.items())
