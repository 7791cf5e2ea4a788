"""A weighted vote and symmetric rules, seen one coordinate at a time."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from adversaries.core.moves import Move
from adversaries.rounds.rules import Promise, Rules
from learners.protocols import Predictor
from learners.safety.guard import probed
from learners.voting import WeightedVote

GAINS = {"mistakes": (1, 1), "false_positives": (1, 0), "false_negatives": (0, 1)}
"""What a mistake adds to each count, by label."""


class Voter(Predictor[tuple[Hashable, ...]]):
    """A declared vote as a learner, to be compared with the learner that declares it."""

    def __init__(self, vote: WeightedVote) -> None:
        self.vote, self.cost = vote, 1 + len(vote.weights) / 10

    def start(self) -> tuple[Hashable, ...]:
        return tuple(self.vote.weights)

    def predict(self, weights: tuple[Hashable, ...], x: tuple[int, ...]) -> int:
        return probed("the declared vote", None, self.vote.prediction, weights, x)

    def update(
        self, weights: tuple[Hashable, ...], x: tuple[int, ...], y: int
    ) -> tuple[Hashable, ...]:
        return probed("the declared vote", None, self.vote.reweighed, weights, x, y)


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
