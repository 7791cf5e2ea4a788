"""A weighted vote and symmetric rules, seen one coordinate at a time."""

from collections.abc import Hashable
from fractions import Fraction
from functools import reduce
from typing import Any

from adversaries.core.capabilities import Ballot
from adversaries.core.moves import Move
from adversaries.rounds.rules import Symmetric
from learners.protocols import Predictor
from learners.safety.guard import probed
from learners.voting import WeightedVote

GAINS = {"mistakes": (1, 1), "false_positives": (1, 0), "false_negatives": (0, 1)}
"""What a mistake adds to each count, by label."""


VoteWeights = tuple[Hashable, ...]


class Voter(Predictor[VoteWeights]):
    """A declared vote as a learner, to be compared with the learner that declares it."""

    def __init__(self, vote: WeightedVote) -> None:
        self.vote, self.cost = vote, 1 + len(vote.weights) / 10

    def start(self) -> VoteWeights:
        return tuple(self.vote.weights)

    def predict(self, weights: VoteWeights, x: tuple[int, ...]) -> int:
        return probed("the declared vote", None, self.vote.prediction, weights, x)

    def update(self, weights: VoteWeights, x: tuple[int, ...], y: int) -> VoteWeights:
        return probed("the declared vote", None, self.vote.reweighed, weights, x, y)


def ballot(
    vote: WeightedVote,
    rules: Symmetric,
    opening: tuple[Move, ...],
    rounds: int | None,
    quantity: str,
) -> Ballot:
    """The vote's `Ballot` after this opening."""
    parts = rules.parts(state := reduce(rules.after, opening, rules.start()))
    assert parts

    def after(cell: Any, bit: int, y: int, erred: bool) -> Hashable:
        return vote.reweigh(cell[0], bit, y, erred), rules.part_after(cell[1], bit, y)

    def can_skip(cell: Any, bit: int, y: int) -> bool:
        return rules.rounds_only_restrict and vote.reweigh(cell[0], bit, y, False) == cell[0]

    return Ballot(
        opening,
        rounds,
        cells=list(zip(vote.weights, parts[0], strict=True)),
        threshold=Fraction(vote.threshold),
        tie=int(vote.tie),
        vote=lambda cell, bit: Fraction(vote.vote(cell[0], bit)),
        after=after,
        can_skip=can_skip,
        counts_towards_label=lambda cell, bit, y: rules.counts_towards_label(cell[1], bit, y),
        is_legal=lambda y, counting: rules.allows_label(state, y, counting),
        gain=lambda y, erred: GAINS[quantity][y] if erred else 0,
    )
