"""Finding the mistake that teaches least: one that lies on the learner's decision boundary."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, fields, replace
from random import Random

import numpy as np

from adversaries.protocols import Move, Path
from adversaries.search.trail import Trail


@dataclass(frozen=True)
class Style:
    """The habits of one adversary. Which ones suit a learner is found by trying."""

    label: int | None
    """The label to force mistakes on for as long as possible."""
    wear: tuple[float, float]
    """For each label: whether worn coordinates change first (below 0) or last (above 0)."""
    stretch: int
    """How many changes that would end the mistake to step over, in search of further ones."""
    choices: int
    """How many mistakes to compare, for the one that leaves the adversary the most room."""
    set_up: float
    """The chance of a round without a mistake, which may prepare later ones."""

    @classmethod
    def draw(cls, rng: Random) -> Style:
        wear = (0, 0, -0.3, 0.3, -10, 10)
        return cls(
            label=rng.choice([0, 1, None]),
            wear=(rng.choice(wear), rng.choice(wear)),
            stretch=rng.choice([0, 6, 24, 24]),
            choices=rng.choice([1, 1, 1, 3, 8]),
            set_up=rng.choice([0, 0, 0, 0, 0.1, 0.5]),
        )

    def varied(self, rng: Random) -> Style:
        name = rng.choice(fields(self)).name
        return replace(self, **{name: getattr(Style.draw(rng), name)})


def find_mistake(trail: Trail, label: int, style: Style) -> Move | None:
    """A move that hurts, pushed as close as it will go to one with the same label that does not."""
    hurting: list[Move] = []
    harmless: list[Move] = []
    for move in trail.moves.poles(label, trail.hunt.rng) or ():
        (hurting if trail.hurts(move) else harmless).append(move)
    if not hurting:
        return None
    return soften(trail, trail.hunt.rng.choice(hurting), style, *harmless)


def soften(trail: Trail, move: Move, style: Style, harmless: Move | None = None) -> Move:
    harmless = harmless or _harmless_like(trail, move)
    if harmless is None:
        return move
    path = trail.moves.between(move, harmless, _priority(trail, move, style))
    return move if path is None else _last_that_hurts(trail, path, style.stretch)


def _harmless_like(trail: Trail, move: Move) -> Move | None:
    """Earlier examples are the likeliest to be predicted well."""
    earlier = map(trail.moves.like, trail.played[:-9:-1])
    candidates = [m for m in earlier if m is not None and m[1] == move[1]][:3]
    candidates += trail.moves.poles(move[1], trail.hunt.rng) or ()
    return next((m for m in candidates if not trail.hurts(m)), None)


def _priority(trail: Trail, move: Move, style: Style) -> np.typing.NDArray[np.float64] | None:
    if (footprint := trail.moves.footprint(move)) is None:
        return None
    noise = trail.hunt.noise.random(len(footprint))
    return noise if trail.wear is None else noise + style.wear[move[1]] * trail.wear


def _last_that_hurts(trail: Trail, path: Path, stretch: int) -> Move:
    """Bisect to the boundary; then skip the change that would cross it, and go on."""
    reach = _bisect(trail, path, 0, path.length)
    for _ in range(stretch):
        if (rest := path.skipping(reach)) is None or not rest.length:
            break
        path, reach, step = rest, 0, 1
        while reach + step <= path.length and trail.hurts(path[reach + step]):
            reach, step = reach + step, 2 * step
        reach = _bisect(trail, path, reach, min(reach + step, path.length + 1))
    return path[reach]


def _bisect(trail: Trail, path: Path, hurts: int, harmless: int) -> int:
    inside = range(hurts + 1, harmless)
    return hurts + bisect_left(inside, True, key=lambda i: not trail.hurts(path[i]))
