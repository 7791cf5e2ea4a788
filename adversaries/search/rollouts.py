"""Playing a run out to its end, one well-chosen round at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from adversaries.protocols import Move
from adversaries.search.boundary import Style, find_mistake, soften
from adversaries.search.trail import Trail

PATIENCE = 12
"""Rounds in a row without a mistake, after which a rollout ends."""


def roll_out(trail: Trail, style: Style, most: int | None = None) -> None:
    hunt = trail.hunt
    longest = len(trail.played) + (most or max(1000, min(2 * (hunt.objective.aim or 0), 100_000)))
    quiet = 0
    while trail.is_open and quiet < PATIENCE and len(trail.played) < longest:
        setting_up = hunt.rng.random() < style.set_up
        if not setting_up and (move := best_mistake(trail, style)) is not None:
            trail.play(move)
            quiet = 0
        elif (move := any_move(trail)) is None:
            return
        else:
            taught = trail.play(move)
            quiet += 1 if taught or setting_up else 5


def best_mistake(trail: Trail, style: Style) -> Move | None:
    found = list(islice(_mistakes(trail, style), style.choices))
    if len(found) <= 1:
        return found[0] if found else None
    trail.hunt.budget.spent += len(found) * trail.view.cost / 2
    return max(found, key=lambda move: trail.view.room(trail.position, move))


def _mistakes(trail: Trail, style: Style) -> Iterator[Move]:
    """Moves that hurt: from the poles of each label in turn, then from blind tries."""
    rng = trail.hunt.rng
    first = rng.getrandbits(1) if style.label is None else style.label
    labels = [first, 1 - first] * 12 if style.label is None else [first] * 16 + [1 - first] * 16
    for label in labels:
        if (move := find_mistake(trail, label, style)) is not None:
            yield move
    for _ in range(24):
        if (move := any_move(trail)) is not None and trail.hurts(move):
            yield soften(trail, move, style)


def any_move(trail: Trail) -> Move | None:
    """A neighbour of an earlier example, an extreme instance or a random one."""
    rng, kind = trail.hunt.rng, trail.hunt.rng.random()
    trail.hunt.budget.spent += 1 + trail.view.cost / 3
    if kind < 0.4 and trail.played:
        earlier = rng.choice(trail.played if kind < 0.2 else trail.played[-2:])
        move = trail.moves.like(earlier) if rng.random() < 0.3 else trail.moves.near(earlier, rng)
        if move is not None:
            return move
    return trail.moves.extreme(rng) if kind > 0.7 else trail.moves.draw(rng)
