"""A weighted vote and symmetric rules, seen one coordinate at a time."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from adversaries.games.rules import Promise, Rules
from adversaries.moves import Move
from learners.voting import WeightedVote

GAINS = {"mistakes": (1, 1), "false_positives": (1, 0), "false_negatives": (0, 1)}
"""What a mistake adds to each count, by label."""


class Ballot:
    """Each coordinate is a cell, its weight and its role, which votes and changes by itself."""

    def __init__(
        self,
        voter: WeightedVote,
        rules: Rules,
        opening: tuple[Move, ...],
        rounds: int | None,
        quantity: str,
    ) -> None:
        self.voter, self.rules, self.gains = voter, rules, GAINS[quantity]
        self.opening, self.rounds = opening, rounds
        self.promise: Promise = rules.start()
        for move in opening:
            self.promise = rules.after(self.promise, move)
        roles = rules.roles(self.promise)
        assert roles
        self.cells = list(zip(voter.weights, roles[0], strict=True))
        self.threshold, self.tie = Fraction(voter.threshold), int(voter.tie)

    def vote(self, cell: Any, bit: int) -> Fraction:
        return Fraction(self.voter.vote(cell[0], bit))

    def after(self, cell: Any, bit: int, y: int, erred: bool) -> Hashable:
        return self.voter.reweigh(cell[0], bit, y, erred), self.rules.role_after(cell[1], bit, y)

    def is_idle(self, cell: Any, bit: int, y: int) -> bool:
        """Whether a correct round would merely tie the adversary's hands in this cell."""
        return self.rules.only_narrows and self.voter.reweigh(cell[0], bit, y, False) == cell[0]

    def mark(self, cell: Any, bit: int, y: int) -> int:
        """0 or 1. Whether a round is legal depends only on its label and its total of marks."""
        return self.rules.mark(cell[1], bit, y)

    def is_legal(self, y: int, marks: int) -> bool:
        return self.rules.allows_marks(self.promise, y, marks)

    def gain(self, y: int, erred: bool) -> int:
        return self.gains[y] * erred
