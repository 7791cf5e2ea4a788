"""Long runs of repeated blocks, which bring out overflow, underflow and forgetting."""

from __future__ import annotations

from itertools import cycle, islice

from adversaries.core.moves import Move
from adversaries.search.heuristic.boundary import Style, find_mistake
from adversaries.search.heuristic.habits import Habits
from adversaries.search.heuristic.playout import Trail
from adversaries.search.heuristic.rollouts import roll_out

# Just past what 8-bit and 16-bit numbers hold, and where halving and doubling floats give out.
LENGTHS = (4, 12, 30, 70, 160, 300, 600, 1100, 2300, 5000, 33_000, 66_000)


def play_blocks(trail: Trail, style: Habits, longest: float) -> None:
    """A few phases, each one block played over and over; then whatever mistakes that allows."""
    rng = trail.hunt.rng
    lengths = [length for length in LENGTHS if length <= longest] or LENGTHS[:1]
    block: list[Move] = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        if rng.random() < 0.5:
            roll_out(trail, style, most=rng.choice((1, 3, None, None)))
        block = _next_block(trail, block, style)
        # Longer phases are tried less often, so that every length gets a like share of the work.
        (length,) = rng.choices(lengths, [(length + 200) ** -0.7 for length in lengths])
        _repeat(trail, block, length)
    # A phase that made room for new mistakes may well do so again.
    for _ in range(max(1, min(int(longest / length / max(len(block), 1)), 50))):
        before = trail.score
        roll_out(trail, style)
        if not trail.score > before:
            break
        _repeat(trail, block, length)


def wait_it_out(trail: Trail, style: Style, kind: int, rounds: int) -> None:
    """When no mistake is left, repeat one of the four most extreme rounds until there is one."""
    label, end = divmod(kind % 4, 2)
    roll_out(trail, style)
    waited = since_a_mistake = 0
    while waited < rounds and trail.is_open:
        poles = trail.moves.poles(label, trail.hunt.rng)
        if (move := poles[end] if poles else trail.any_move()) is None:
            return
        if not trail.play(move):  # then repeating it would change nothing either
            return
        pause, before = 4 + since_a_mistake // 16, trail.score
        _repeat(trail, [move], pause)
        if trail.is_open and any(find_mistake(trail, y, style) for y in (0, 1)):
            roll_out(trail, style)
        waited += pause + 1
        since_a_mistake = 0 if trail.score > before else since_a_mistake + pause


def _repeat(trail: Trail, block: list[Move], times: int) -> None:
    for planned in islice(cycle(block), times * len(block)):
        if not trail.is_open or (move := trail.moves.like(planned)) is None:
            return
        if move != planned and trail.hunt.rng.random() < 0.5:  # the rules have had enough of it
            return
        trail.play(move)


def _next_block(trail: Trail, last: list[Move], style: Habits) -> list[Move]:
    """The last block with its labels switched; or a few moves, each perhaps with its opposite."""
    rng, moves = trail.hunt.rng, trail.moves
    if last and rng.random() < 0.4:
        return [moves.opposite(move) or move for move in last]
    block = []
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        move = style.best_move(trail) if rng.random() < 0.25 and trail.is_open else None
        if (move := move or trail.any_move()) is not None:
            block += [move, moves.opposite(move) or move] if rng.random() < 0.25 else [move]
    return block
