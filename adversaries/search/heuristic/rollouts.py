"""Playing a run out to its end, one well-chosen round at a time."""

from itertools import cycle

from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy

PATIENCE = 12
"""Rounds in a row without a mistake, after which a rollout ends."""


def roll_out(playout: Playout, policy: Policy, most: float | None = None) -> None:
    portfolio = playout.portfolio
    most = most or policy.longest or max(1000, min(2 * (portfolio.objective.aim or 0), 100_000))
    longest, quiet = len(playout.played) + most, 0
    while playout.is_open and quiet < PATIENCE and len(playout.played) < longest:
        setting_up = portfolio.rng.random() < policy.set_up
        if not setting_up and (move := policy.best_move(playout)) is not None:
            playout.play(move)
            quiet = 0
        elif (move := playout.any_move()) is None:
            return
        else:
            taught = playout.play(move)
            quiet += 1 if taught or setting_up else 5


def drill(playout: Playout) -> None:
    """Play the emptiest positive and the fullest negative instance until both are learnt."""
    settled = 0
    for label in cycle((1, 0)):
        poles = playout.poles(label)
        settled += 1
        while poles and playout.is_open and len(playout.played) < 1000:
            before = playout.score
            playout.play(playout.like(poles[1 - label]))
            if not playout.score > before:
                break
            settled = 1
        if settled >= 2:
            return


def sweep_corners(playout: Playout) -> None:
    """Repeat each extreme round while it causes a mistake, until none of them does."""
    corners, before = playout.corners(), None
    playout.portfolio.budget.charge(len(corners) * playout.cost)
    while playout.score != before:
        before = playout.score
        for corner in corners:
            while playout.is_open and (move := playout.like(corner)) and playout.hurts(move):
                playout.play(move)
