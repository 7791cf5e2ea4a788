"""Playing a run out to its end, one well-chosen round at a time."""

from __future__ import annotations

from itertools import cycle

from adversaries.search.heuristic.habits import Habits
from adversaries.search.heuristic.playout import Trail

PATIENCE = 12
"""Rounds in a row without a mistake, after which a rollout ends."""


def roll_out(trail: Trail, style: Habits, most: int | None = None) -> None:
    hunt, most = trail.hunt, most or style.longest
    longest = len(trail.played) + (most or max(1000, min(2 * (hunt.objective.aim or 0), 100_000)))
    quiet = 0
    while trail.is_open and quiet < PATIENCE and len(trail.played) < longest:
        setting_up = hunt.rng.random() < style.set_up
        if not setting_up and (move := style.best_move(trail)) is not None:
            trail.play(move)
            quiet = 0
        elif (move := trail.any_move()) is None:
            return
        else:
            taught = trail.play(move)
            quiet += 1 if taught or setting_up else 5


def drill(trail: Trail) -> None:
    """The barest positive and the fullest negative instance, until the learner has both right."""
    rng, settled = trail.hunt.rng, 0
    for label in cycle((1, 0)):
        poles = trail.moves.poles(label, rng)
        settled += 1
        while poles and trail.is_open and len(trail.played) < 1000:
            before = trail.score
            trail.play(trail.moves.like(poles[1 - label]))
            if not trail.score > before:
                break
            settled = 1
        if settled >= 2:
            return


def sweep_corners(trail: Trail) -> None:
    """Each corner for as long as it hurts, and round again until none does."""
    corners, before = trail.moves.corners(trail.hunt.rng), None
    trail.hunt.budget.spent += len(corners) * trail.cost
    while trail.score != before:
        before = trail.score
        for corner in corners:
            while trail.is_open and (move := trail.moves.like(corner)) and trail.hurts(move):
                trail.play(move)
