"""Very long runs of one block, to reach an overflow, an underflow or a restart."""

from collections.abc import Iterator
from itertools import chain

from adversaries.core.budget import in_turns
from adversaries.core.moves import Move
from adversaries.search.heuristic.greedy import GreedyPolicy
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import roll_out

LANES = (1, 1, 0.3, 0.3, 0.3, 0.3)
"""The budget shares of the runs that are played side by side. The first two can outlast 16 bits."""
GROWTH = 1.41
"""The factor by which a run grows between two checks for new mistakes."""
SHORTEST = 64
RANDOM_TRIES = 8
"""How many random rounds such a check tries, besides the extreme ones."""
PROBE = 20
"""The most rounds played to exploit a mistake that a check has found."""
LONGEST_START = 2000
FADED = 0.6
"""The share of its first gain at which a repeated stretch is given up."""


def endurance(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    """Repeat the most extreme blocks for as long as they keep changing the learner."""
    start = _start(portfolio)
    blocks, shares = _blocks(start), dict(enumerate(LANES))
    runs = (_repeating(portfolio, start.fork(), block, steps) for block in blocks)
    lanes = [chain.from_iterable(runs) for _ in LANES]
    for lane in in_turns(shares, portfolio.budget):
        if (playout := next(lanes[lane], None)) is None:
            del shares[lane]
        else:
            yield playout


def _start(portfolio: Portfolio) -> Playout:
    """The run to extend: for a count, the best run if it is short; otherwise only an opening."""
    match, length = portfolio.match, len(portfolio.best_moves)
    is_short = length <= min(LONGEST_START, (match.horizon or 10**9) / 4)
    if not (length and portfolio.counts):
        return portfolio.opened()
    return portfolio.resumed(length) if is_short else portfolio.reopened()


def _blocks(start: Playout) -> Iterator[list[Move]]:
    if not (extremes := start.extremes() if start.is_open else []):
        return
    yield from ([move] for move in extremes[:2])
    yield extremes
    yield [extremes[0], start.opposite(extremes[0])]
    yield from ([move] for move in extremes[2:])
    for size in (1, 2, 3, 8) * 2:
        yield [move for _ in range(size) if (move := start.any_move()) is not None]


def _repeating(
    portfolio: Portfolio, playout: Playout, block: list[Move], steps: float
) -> Iterator[Playout]:
    """Repeat the block ever longer, and look each time for what the learner now gets wrong."""
    block, rounds = list(filter(None, map(playout.like, block))), 0
    opposite = list(map(playout.opposite, block))
    while block and playout.is_open:
        before, loss = playout.position, playout.loss
        more = int(max(SHORTEST, rounds * (GROWTH - 1)) / len(block) + 1)
        is_legal = playout.rush(block * more)
        rounds += more * len(block)
        yield playout
        if not (
            is_legal and (playout.loss > loss or playout.match.teaches(before, playout.position))
        ):
            return
        if opposite != block and rounds * playout.cost < steps / 20:
            yield _repeated_while_costly(playout.fork(), opposite * (rounds // len(block) // 2))
        if playout.is_open and not portfolio.counts:
            yield _most_harmful_repeated(playout.fork())
        if playout.is_open and _gets_something_wrong(playout):
            probe = playout.fork()
            roll_out(probe, portfolio.policy, PROBE)
            yield probe
            # A count keeps what it has gained, so the next fault adds to it.
            playout = probe if portfolio.counts else playout


def _gets_something_wrong(playout: Playout) -> bool:
    """Try a few ordinary rounds too, since a learner that forgot may still get extremes right."""
    ordinary = filter(None, (playout.any_move() for _ in range(RANDOM_TRIES)))
    return any(map(playout.hurts, chain(playout.extremes(), ordinary)))


def _most_harmful_repeated(playout: Playout) -> Playout:
    """Repeat the most harmful round, twice as often each time, until its gain fades.

    It may take as many rounds to recover the score lost in reaching a fault as it took to reach it.
    """
    move, start = GreedyPolicy().most_harmful(playout)[1], len(playout.played)
    times, first = 1, 0.0
    while move and times < 2 * start and playout.now.score <= playout.arena.objective.enough:
        before = playout.now.score
        if not playout.rush([move] * times) or playout.now.score - before <= FADED * first * times:
            break
        times, first = 2 * times, first or playout.now.score - before
    return playout


def _repeated_while_costly(playout: Playout, stretch: list[Move]) -> Playout:
    """Play the stretch for as long as it costs the learner about as much as at first."""
    before, first = playout.loss, 0.0
    for _ in range(12):
        if not playout.rush(stretch) or playout.loss - before <= FADED * first:
            break
        before, first = playout.loss, first or playout.loss - before
    return playout
