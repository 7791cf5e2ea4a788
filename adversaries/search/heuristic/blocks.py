"""Long runs of repeated blocks, which bring out overflow, underflow and forgetting."""

from itertools import cycle, islice

from adversaries.core.moves import Move
from adversaries.search.heuristic.boundary import BoundaryPolicy, find_mistake
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.policy import Policy
from adversaries.search.heuristic.rollouts import roll_out

# Just past what 8-bit and 16-bit numbers hold, and where halving and doubling floats give out.
LENGTHS = (4, 12, 30, 70, 160, 300, 600, 1100, 2300, 5000, 33_000, 66_000)


def play_blocks(playout: Playout, policy: Policy, longest: float) -> None:
    """Play a few phases, each of one block repeated, and then any mistakes that this allows."""
    rng = playout.portfolio.rng
    lengths = [length for length in LENGTHS if length <= longest] or LENGTHS[:1]
    block: list[Move] = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        if rng.random() < 0.5:
            roll_out(playout, policy, most=rng.choice((1, 3, None, None)))
        block = _next_block(playout, block, policy)
        # Longer phases are tried less often, so that every length gets a like share of the work.
        (length,) = rng.choices(lengths, [(length + 200) ** -0.7 for length in lengths])
        _repeat(playout, block, length)
    # A phase that made room for new mistakes may well do so again.
    for _ in range(max(1, min(int(longest / length / max(len(block), 1)), 50))):
        before = playout.score
        roll_out(playout, policy)
        if not playout.score > before:
            break
        _repeat(playout, block, length)


def repeat_until_a_mistake(
    playout: Playout, policy: BoundaryPolicy, kind: int, rounds: int
) -> None:
    """When no mistake is left, repeat one of the four most extreme rounds until there is one."""
    label, end = divmod(kind % 4, 2)
    roll_out(playout, policy)
    waited = since_a_mistake = 0
    while waited < rounds and playout.is_open:
        poles = playout.poles(label)
        if (move := poles[end] if poles else playout.any_move()) is None:
            return
        if not playout.play(move):  # then repeating it would change nothing either
            return
        pause, before = 4 + since_a_mistake // 16, playout.score
        _repeat(playout, [move], pause)
        if playout.is_open and any(find_mistake(playout, y, policy) for y in (0, 1)):
            roll_out(playout, policy)
        waited += pause + 1
        since_a_mistake = 0 if playout.score > before else since_a_mistake + pause


def _repeat(playout: Playout, block: list[Move], times: int) -> None:
    for planned in islice(cycle(block), times * len(block)):
        if not playout.is_open or (move := playout.like(planned)) is None:
            return
        # Once the rules forbid the planned move, its substitutes are played only for a while.
        if move != planned and playout.portfolio.rng.random() < 0.5:
            return
        playout.play(move)


def _next_block(playout: Playout, last: list[Move], policy: Policy) -> list[Move]:
    """The last block with its labels switched; or a few moves, each perhaps with its opposite."""
    rng = playout.portfolio.rng
    if last and rng.random() < 0.4:
        return [playout.opposite(move) for move in last]
    block = []
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        move = policy.best_move(playout) if rng.random() < 0.25 and playout.is_open else None
        if (move := move or playout.any_move()) is not None:
            block += [move, playout.opposite(move)] if rng.random() < 0.25 else [move]
    return block
