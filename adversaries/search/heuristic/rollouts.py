"""Playing a run out to its end, one well-chosen round at a time."""

from collections.abc import Sequence
from itertools import cycle

from adversaries.core.moves import Move
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy

PATIENCE = 12
"""Rounds in a row without a mistake, after which a rollout ends."""
USUAL, LONGEST = 1000, 100_000
"""The most rounds in a rollout: as a rule, and while it keeps raising its one quantity."""


def roll_out(playout: Playout, policy: Policy, most: float | None = None) -> None:
    """Extend the run with the policy's moves, for at most `most` rounds or until gains stop."""
    arena = playout.arena
    start, most, quiet = len(playout.played), most or policy.longest, 0

    def is_long_enough() -> bool:
        rounds, objective = len(playout.played) - start, arena.objective
        if most or rounds < USUAL or objective.function:
            return rounds >= (most or USUAL)
        return rounds >= LONGEST or not playout.is_rising or playout.merit >= 2 * objective.enough

    while playout.is_open and quiet < PATIENCE and not is_long_enough():
        setting_up = arena.rng.random() < policy.set_up
        if not setting_up and (move := policy.best_move(playout)) is not None:
            quiet = 0 if _play_gains(playout, move) else quiet + 1
        elif (move := playout.any_move()) is None:
            return
        else:
            taught = playout.play(move)
            quiet += 1 if taught or setting_up else 5
    playout.is_at_its_limit = not most and is_long_enough()


def drill(playout: Playout) -> None:
    """Repeat the sparsest positive and the densest negative instance until both are learnt."""
    settled = 0
    for label in cycle((1, 0)):
        poles = playout.poles(label)
        settled += 1
        while poles and playout.is_open and len(playout.played) < 1000:
            before = playout.merit
            playout.play(playout.like(poles[1 - label]))
            if not playout.merit > before:
                break
            settled = 1
        if settled >= 2:
            return


def go_round(playout: Playout, block: Sequence[Move]) -> None:
    """Play the block again and again, until a pass costs the learner nothing."""
    before, longest = None, len(playout.played) + 5000
    while (loss := playout.loss) != before and len(playout.played) < longest:
        before = loss
        for planned in block:
            if playout.is_open and (move := playout.like(planned)) is not None:
                playout.play(move)
    playout.is_at_its_limit = loss != before


def sweep_corners(playout: Playout) -> None:
    """Repeat each extreme round while it causes a mistake, until none of them does."""
    corners, before = playout.corners(), None
    playout.arena.budget.charge(len(corners) * playout.cost)
    while playout.merit != before:
        before = playout.merit
        for corner in corners:
            while playout.is_open and (move := playout.like(corner)) and playout.hurts(move):
                if not _play_gains(playout, move):
                    break


def _play_gains(playout: Playout, move: Move) -> bool:
    """Play the move. False if, in maximising a count, it changed neither that nor the learner."""
    before = playout.merit
    return playout.play(move) or playout.merit > before or not playout.arena.counts
