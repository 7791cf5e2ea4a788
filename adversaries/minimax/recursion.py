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
    def __init__(self, board: Board, *, randomised: bool) -> None:
        self.board, self.randomised = board, randomised
        self.known: dict[Subgame, GameValue] = {}

    def value(self, position: RulesState, rounds: float) -> GameValue:
        """The mistakes still to come; or the loss still to come, less the final best loss."""
        root, best_loss = self._node(position, rounds)
        # Games of a thousand rounds are too deep for Python's own stack.
        stack, splits = [root], dict[Subgame, list[dict[int, tuple[Subgame, int]]]]()
        while stack:
            if (node := stack[-1]) in self.known:
                stack.pop()
            elif node in splits:
                worths = (self._worth(node, split) for split in splits.pop(node))
                self.known[node] = max(worths, default=0)
            else:
                splits[node] = [
                    {y: self._node(after, node.rounds - 1) for y, after in split.items()}
                    for split in (self.board.splits(node.position) if node.rounds else ())
                ]
                following = (after for split in splits[node] for after, _ in split.values())
                stack += [after for after in dict.fromkeys(following) if after != node]
        return self.known[root] - best_loss

    def _node(self, position: RulesState, rounds: float) -> tuple[Subgame, int]:
        return Subgame(self.board.reduced(position, rounds), rounds), self.board.best_loss(position)

    def _worth(self, node: Subgame, split: Mapping[int, tuple[Subgame, int]]) -> GameValue:
        after = {y: self.known[to] - best for y, (to, best) in split.items() if to != node}
        if len(after) < len(split):
            # One label leads back here. The learner must predict it, or it would err for ever.
            return max((1 + value for value in after.values()), default=0)
        chance = chance_of_1(after, randomised=self.randomised)
        return max(value + (1 - chance if y else chance) for y, value in after.items())
