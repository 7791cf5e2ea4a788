"""Finding the mistake that teaches least: one that lies on the learner's decision boundary."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from adversaries.core.moves import Bisectable, Move, Path
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy
from learners.protocols import Array


@dataclass(frozen=True)
class BoundaryPolicy(Policy):
    """Picks a mistake, and moves it along a path towards a harmless move with the same label."""

    label: int | None
    """The label to force mistakes on for as long as possible."""
    usage: tuple[float, float] = (0, 0)
    """For each label, whether often used coordinates change first (below 0) or last (above 0)."""
    from_outside: tuple[bool, bool] = (False, False)
    """For each label: whether to come to the boundary from the side without a mistake."""
    skips: int = 6
    """How many times to skip changes that would cross the boundary, and go on along the path.

    With real vectors, 0 leaves a mistake where it was found.
    """
    choices: int = 1
    """How many mistakes to compare, for the one that leaves the adversary the most room."""
    set_up: float = 0

    @classmethod
    def draw(cls, rng: Random) -> BoundaryPolicy:
        usage = (0, 0, 0, 0, -0.3, 0.3, -10, 10)
        return cls(
            label=rng.choice([0, 1, None]),
            usage=(rng.choice(usage), rng.choice(usage)),
            from_outside=(rng.random() < 0.3, rng.random() < 0.2),
            skips=rng.choice([0, 6, 6, 24]),
            choices=rng.choice([1, 1, 1, 3, 8]),
            set_up=rng.choice([0, 0, 0, 0, 0.1, 0.5]),
        )

    def best_move(self, playout: Playout) -> Move | None:
        found = list(islice(_mistakes(playout, self), self.choices))
        if len(found) <= 1:
            return found[0] if found else None
        playout.arena.budget.charge(len(found) * playout.cost / 2)
        return max(found, key=lambda move: playout.match.room(playout.position, move))


def _mistakes(playout: Playout, policy: BoundaryPolicy) -> Iterator[Move]:
    """Moves that cause a mistake: first from each label's poles, then from random tries."""
    rng = playout.arena.rng
    first = rng.getrandbits(1) if policy.label is None else policy.label
    # On a small budget, try less often before concluding that no mistake is left.
    most = max(1, min(16, int(playout.affordable / 500)))
    # If the preferred label has not given a mistake for a while, try it only once at first.
    tries = most if playout.label_misses < 3 or playout.label_misses % 32 == 0 else 1
    in_turn = [first] * tries + [1 - first] * most + [first] * (most - tries)
    labels = [first, 1 - first] * most if policy.label is None else in_turn
    for label in labels if isinstance(playout.moves, Bisectable) else ():
        playout.arena.budget.charge(playout.cost / 2)
        if (move := find_mistake(playout, label, policy)) is not None:
            playout.label_misses = 0 if label == first else playout.label_misses + 1
            yield move
    for _ in range(most * 3 // 2):
        if (move := playout.any_move()) is not None and playout.hurts(move):
            yield to_the_boundary(playout, move, policy)


def find_mistake(playout: Playout, label: int, policy: BoundaryPolicy) -> Move | None:
    """A mistake with this label, moved as close to the decision boundary as it will go."""
    hurting: list[Move] = []
    harmless: list[Move] = []
    for move in playout.poles(label) or ():
        (hurting if playout.hurts(move) else harmless).append(move)
    if not hurting:
        return None
    return to_the_boundary(playout, playout.arena.rng.choice(hurting), policy, *harmless)


def to_the_boundary(
    playout: Playout, move: Move, policy: BoundaryPolicy, harmless: Move | None = None
) -> Move:
    """A mistake close to the decision boundary, on a path between this one and a harmless move."""
    if not policy.skips and playout.moves.count == math.inf:
        return move
    harmless = harmless or _harmless_like(playout, move)
    if harmless is None or not isinstance(playout.moves, Bisectable):
        return move
    outside = policy.from_outside[move[1]]
    ends = (harmless, move) if outside else (move, harmless)
    path = playout.moves.between(*ends, _priority(playout, move, policy))

    def stays(move: Move) -> bool:
        """Whether the move is on the same side of the boundary as the path's start."""
        return playout.hurts(move) != outside

    # Where the last mistake was close to a harmless move, this one probably is too.
    if playout.boundary_distance**3 < path.length:
        reach = min(_gallop(path, stays), path.length - 1) if outside else _gallop_back(path, stays)
        crossed = reach + 1
    else:
        # Where the budget buys few rounds, many rough mistakes are worth more than a few fine ones.
        halvings = max(3, int(playout.affordable / 60))
        reach, crossed = bisect_path(path, stays, 0, path.length, halvings)
    playout.boundary_distance = reach + 1 if outside else path.length - crossed + 1
    if crossed > reach + 1:
        return path[crossed if outside else reach]
    near, across = _last_crossing(path, reach, stays, policy.skips)
    return across if outside else near


def _harmless_like(playout: Playout, move: Move) -> Move | None:
    """A move with the same label that is no mistake. Recent examples are tried first."""
    earlier = map(playout.like, playout.played[:-9:-1])
    candidates = [m for m in earlier if m is not None and m[1] == move[1]][:3]
    candidates += playout.poles(move[1]) or ()
    return next((m for m in candidates if not playout.hurts(m)), None)


def _priority(playout: Playout, move: Move, policy: BoundaryPolicy) -> Array | None:
    """The order in which a path changes coordinates: random, but biased by their usage."""
    if (footprint := playout.footprint(move)) is None:
        return None
    jitter = playout.arena.numpy_rng.random(len(footprint))
    return jitter if playout.usage is None else jitter + policy.usage[move[1]] * playout.usage


def _last_crossing(
    path: Path, reach: int, stays: Callable[[Move], bool], skips: int
) -> tuple[Move, Move]:
    """The furthest move that stays on the path's first side, and the last one seen to cross.

    From the boundary at `reach`, step over the changes that would cross it, and go on.
    """
    crossing, skipped = (path, reach + 1), 1
    for _ in range(skips):
        if (rest := path.skipping(reach, skipped)) is None or not rest.length:
            break
        path, reach = rest, _gallop(rest, stays)
        if reach < path.length:
            crossing = path, reach + 1
        skipped = 1 if reach else min(2 * skipped, max(1, path.length // 4))
    return path[reach], crossing[0][crossing[1]]


def _gallop(path: Path, stays: Callable[[Move], bool]) -> int:
    """The last index that stays, in few steps if it is near the start."""
    reach, step = 0, 1
    while reach + step <= path.length and stays(path[reach + step]):
        reach, step = reach + step, 2 * step
    return bisect_path(path, stays, reach, min(reach + step, path.length + 1))[0]


def _gallop_back(path: Path, stays: Callable[[Move], bool]) -> int:
    """The last index that stays, in few steps if it is near the end, which does not stay."""
    crossed, step = path.length, 1
    while crossed - step > 0 and not stays(path[crossed - step]):
        crossed, step = crossed - step, 2 * step
    return bisect_path(path, stays, max(0, crossed - step), crossed)[0]


def bisect_path(
    path: Path, stays: Callable[[Move], bool], low: int, high: int, halvings: float = math.inf
) -> tuple[int, int]:
    """An index that stays and a later one that does not, adjacent unless the halvings run out."""
    while high - low > 1 and (halvings := halvings - 1) >= 0:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if stays(path[middle]) else (low, middle)
    return low, high
