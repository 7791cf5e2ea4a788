"""Long runs of repeated blocks, which bring out overflow, underflow and forgetting."""

import math
from collections.abc import Iterator

from adversaries.core.moves import Move
from adversaries.core.repeats import repeats
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import roll_out

# Among these, 300 overflows 8 bits, and 1100 halvings or doublings take a float out of range.
LENGTHS = (4, 12, 30, 70, 160, 300, 600, 1100, 2300, 5000)
DOUBLED = 3
"""How many of a run's longest blocks are doubled, one at a time."""


def repeated_blocks(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """New runs of repeated blocks, and each new best run with one of its blocks doubled."""
    doubled = portfolio.best.score
    while True:
        if portfolio.best.score > doubled:
            doubled = portfolio.best.score
            yield from _doubled(portfolio)
        else:
            _play_blocks(playout := portfolio.opened(), portfolio.policy)
            yield playout


def _doubled(portfolio: Portfolio) -> Iterator[Playout]:
    moves, view = portfolio.best_moves, portfolio.best.item.view
    portfolio.budget.charge(len(moves) / 4)
    room = (view.match.horizon or math.inf) - len(moves)
    blocks = [b for b in repeats(moves) if b.times > 1 and b.end - b.start <= room]
    for block in sorted(blocks, key=lambda block: block.start - block.end)[:DOUBLED]:
        playout = portfolio.started(moves[: view.match.openings], view)
        playout.rush(moves[view.match.openings : block.end] + moves[block.start :])
        roll_out(playout, portfolio.policy)
        yield playout


def _play_blocks(playout: Playout, policy: Policy) -> None:
    """Play a few phases, each of one block repeated, and then any mistakes that this allows."""
    rng = playout.arena.rng
    longest = min(playout.affordable / 50, playout.match.horizon or math.inf)
    lengths = [length for length in LENGTHS if length <= longest] or LENGTHS[:1]
    block: list[Move] = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        if rng.random() < 0.5:
            roll_out(playout, policy, most=rng.choice((1, 3, None, None)))
        block = next_block(playout, block, policy)
        # Longer phases are tried less often, so that every length gets a like share of the work.
        (length,) = rng.choices(lengths, [(length + 200) ** -0.7 for length in lengths])
        _repeat(playout, block, length)
    # A phase that made room for new mistakes may well do so again.
    for _ in range(max(1, min(int(longest / length / max(len(block), 1)), 50))):
        before = playout.merit
        roll_out(playout, policy)
        if not playout.merit > before:
            break
        _repeat(playout, block, length)


def _repeat(playout: Playout, block: list[Move], times: int) -> None:
    """Repeat the block, and judge the run ever less often."""
    done = 0
    while block and done < times and playout.is_open:
        more = min(1 + done // 4, times - done)
        # Once the rules forbid a planned move, its substitutes are played only for a while.
        if not playout.rush(block * more) and playout.arena.rng.random() < 0.5:
            return
        done += more


def next_block(playout: Playout, last: list[Move], policy: Policy) -> list[Move]:
    """The last block with its labels switched; or a few moves, each perhaps with its opposite."""
    rng = playout.arena.rng
    if last and rng.random() < 0.4:
        return [playout.opposite(move) for move in last]
    block = []
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        move = policy.best_move(playout) if rng.random() < 0.25 and playout.is_open else None
        if (move := move or playout.any_move()) is not None:
            block += [move, playout.opposite(move)] if rng.random() < 0.25 else [move]
    return block
