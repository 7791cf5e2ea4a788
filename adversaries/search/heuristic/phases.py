"""The worst run of each length on a ladder of lengths. Each run is planned as a few phases.

If the bound grows with the run, short runs are nearer to it than long ones, even when only a long
one can break it. So runs are compared only with others of their length.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random

from adversaries.core.budget import in_turns
from adversaries.core.moves import Move
from adversaries.search.heuristic.blocks import next_block
from adversaries.search.heuristic.greedy import GreedyPolicy
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.plans import (
    Phase,
    Phases,
    length_of,
    resized,
    rounds_of,
    stretched,
    tidied,
    with_a_stretch,
)

RATIO = 4
"""The ratio of each rung's length to that of the rung below."""
STOPS = 12
"""How many times a run is judged and saved along the way. Its variations start from these stops."""
GREEDY = (GreedyPolicy(),)
"""A block whose round is chosen when it is played."""


@dataclass(eq=False)
class Rung:
    """The best plan so far of one length."""

    length: int
    plan: Phases = field(default_factory=list)
    merit: float = -math.inf
    stops: list[Playout] = field(default_factory=list)
    """Copies of its run at several lengths. The first ends just after the opening."""


def phases(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    match, rng = portfolio.match, portfolio.rng
    if portfolio.counts and match.horizon is None:  # then a longer run is never the better one
        return
    rounds = math.inf if match.horizon is None else match.horizon - match.openings
    affordable = steps / (portfolio.cost + portfolio.cost_to_score / 4)
    longest = int(rounds if rounds <= affordable / 10 else affordable / 30)
    lengths = [longest // RATIO**down for down in range(12, -1, -1) if longest >= 3 * RATIO**down]
    ladder = list(map(Rung, lengths))
    for index in in_turns(dict(enumerate(map(math.sqrt, lengths))), portfolio.budget):
        rung, below, luck = ladder[index], ladder[max(0, index - 1)], rng.random()
        if not rung.plan or luck < 0.15:
            stops = [portfolio.opened()]
            plan = _new_plan(stops[0], rung.length)
        elif luck < 0.3 and below is not rung and below.plan:
            stops, plan = below.stops[:1], stretched(below.plan, rung.length, rng)
        else:
            plan = _varied(rung, rng)
            stops = _shared_stops(rung, plan)
        playout = _played(plan, stops)
        if playout.now.merit >= rung.merit:
            rung.plan, rung.merit, rung.stops = plan, playout.now.merit, stops
        playout.is_at_its_limit = rung is ladder[-1] and rung.merit > 1.002 * abs(below.merit)
        yield playout


def _played(plan: Phases, stops: list[Playout]) -> Playout:
    """The plan's run, played on from the last of these stops. Later stops are added to them."""
    playout, opened, planned = stops[-1].fork(), len(stops[0].played), rounds_of(plan)
    spacing = -(-len(planned) // STOPS)
    ends = {*accumulate(phase.rounds for phase in plan), *range(0, len(planned), spacing)}
    for end in sorted(end for end in ends if opened + end > len(playout.played)):
        while (at := len(playout.played) - opened) < end:
            if isinstance(policy := planned[at], GreedyPolicy):
                playout.rush([policy.most_harmful(playout)[1]] if playout.is_open else [])
            else:
                playout.rush(planned[at:end])
            if len(playout.played) == opened + at:
                return playout
        stops.append(playout.fork())
    return playout


def _shared_stops(rung: Rung, plan: Phases) -> list[Playout]:
    """The rung's stops that come before the first round in which this plan differs."""
    pairs = zip(rounds_of(rung.plan), rounds_of(plan), strict=True)
    shared = next((at for at, (old, new) in enumerate(pairs) if old != new), rung.length - 1)
    opened = len(rung.stops[0].played)
    return [stop for stop in rung.stops if len(stop.played) <= opened + shared]


# Making plans.


def _new_plan(playout: Playout, length: int) -> Phases:
    """A move alternating with its opposite and then an ending; or a move and then its opposite."""
    rng = playout.arena.rng
    if not playout.is_open or (move := _some_move(playout)) is None:
        return [Phase(GREEDY, length)]
    opposite = playout.opposite(move)
    if rng.random() < 0.25:
        lead = int(length * rng.uniform(0.15, 0.5))
        return tidied([Phase((move,), lead), Phase((opposite,), length - lead)])
    stall = max(0, length - round(math.sqrt(length) * 2 ** rng.uniform(-1, 1.5))) // 2 * 2
    ending = rng.choice([(move,), GREEDY])
    return tidied([Phase((move, opposite), stall), Phase(ending, length - stall)])


def _some_move(playout: Playout) -> Move | None:
    rng, corners = playout.arena.rng, playout.corners()
    if (luck := rng.random()) < 0.4:
        return GreedyPolicy(choices=0 if corners else 4).most_harmful(playout)[1]
    return rng.choice(corners) if corners and luck < 0.8 else playout.any_move()


def _varied(rung: Rung, rng: Random) -> Phases:
    """The rung's plan with a phase resized, dropped, given another block, or split by a new one."""
    plan, at, luck = rung.plan, rng.randrange(len(rung.plan)), rng.random()
    if len(plan) > 1 and luck < 0.5:
        return resized(plan, at, rng)
    block, rounds = plan[at]
    changed = rounds if luck < 0.7 else round(rounds ** rng.random())
    kept = rng.choice([0, rounds - changed, rounds - changed, rng.randint(0, rounds - changed)])
    new = Phase(_other_block(rung, length_of(plan[:at]) + kept, block), changed)
    return with_a_stretch(plan, at, kept, new)


def _other_block(rung: Rung, start: int, old: tuple[Move, ...]) -> tuple[Move, ...]:
    """A block to play from this round on: close to the old one, a new one, or greedy."""
    opened = len(rung.stops[0].played)
    playout = next(stop for stop in rung.stops[::-1] if len(stop.played) <= opened + start).fork()
    rng = playout.arena.rng
    if (luck := rng.random()) < 0.15 or not playout.is_open:
        return GREEDY
    if luck < 0.4 and old != GREEDY:
        at = rng.randrange(len(old))
        return *old[:at], playout.near(old[at]) or old[at], *old[at + 1 :]
    if luck < 0.75 and (move := _some_move(playout)) is not None:
        return rng.choice([(move,), (move, playout.opposite(move))])
    return tuple(next_block(playout, [] if old == GREEDY else list(old), GreedyPolicy())) or old
