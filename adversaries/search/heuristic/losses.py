"""The randomised searches for games of losses. They steer by floats; the referee is exact."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice, product
from random import Random
from typing import Any

from adversaries.core.match import Duel, Match
from adversaries.core.moves import Move
from adversaries.core.objective import Finding, Limits, Objective
from adversaries.core.referee import positions_of
from adversaries.search.heuristic.blocks import play_blocks
from adversaries.search.heuristic.greedy import Greed
from adversaries.search.heuristic.playout import Hunt, Trail
from adversaries.search.heuristic.polish import polished
from adversaries.search.heuristic.rollouts import roll_out
from adversaries.search.heuristic.scheduler import nested_rollouts, take_turns

STEPS = 900_000
LONGEST_BLOCK = 2000


def greedy(hunt: Hunt, greed: Greed) -> Trail:
    roll_out(trail := hunt.opened(), greed)
    return trail


def repeated_blocks(hunt: Hunt, greed: Greed) -> Trail:
    trail = hunt.opened()
    longest = min(hunt.budget.steps / trail.cost / 40, hunt.match.horizon or 10**6)
    play_blocks(trail, greed, longest)
    return trail


def edits(hunt: Hunt, greed: Greed) -> Trail:
    """The best run with a stretch dropped or changed, or repeated for as long as that pays."""
    rng, opened = hunt.rng, hunt.match.openings
    if not (planned := list(hunt.record.run.moves[opened:])):
        return greedy(hunt, greed)
    start = rng.choice([0, *[rng.randrange(len(planned))] * 3])
    end = start + rng.choice([1, 2, 2, 4, rng.randint(1, len(planned))])
    trail = hunt.resumed(opened + start)
    moves, first, kind = trail.moves, planned[start], rng.randrange(5)
    if kind == 0:
        return _finished(trail, planned[end:], greed)
    if kind == 1:
        changed = moves.near(first, rng) or first
        return _finished(trail, [changed if m == first else m for m in planned[start:]], greed)
    block = planned[start:end]
    if kind > 2:  # a round and its opposite leave the game much as it was
        first = (kind == 3 and trail.any_move()) or first
        block = [first, moves.opposite(first) or first]
    room = min((hunt.match.horizon or 0) - opened - len(planned), LONGEST_BLOCK) // len(block)
    times = max(1, rng.choice([1, 1, room, room // 2]))
    best = _finished(trail, block * times + planned[start:], greed)
    while best.score > hunt.record.score and (times := 3 * times) * len(block) <= LONGEST_BLOCK:
        longer = _finished(hunt.resumed(opened + start), block * times + planned[start:], greed)
        if not longer.score > best.score:
            break
        best = longer
    return best


def _finished(trail: Trail, planned: list[Move], greed: Greed) -> Trail:
    for move in planned:
        if trail.is_open and (legal := trail.moves.like(move)) is not None:
            trail.play(legal)
    roll_out(trail, greed, min(greed.longest, 10))
    return trail


def stall_and_finish(hunt: Hunt, greed: Greed) -> Trail:
    """A round and its opposite by turns, and then ever longer greedy ends, while that pays."""
    trail, rng = hunt.opened(), hunt.rng
    is_blind = rng.random() < 0.4 and hunt.budget.spent > hunt.budget.steps / 2
    first = Greed().best_move(trail) if trail.is_open and not is_blind else None
    first = first or trail.any_move()
    affordable = int(hunt.budget.steps / trail.cost / 30)
    rounds = min(hunt.match.horizon or rng.choice((10, 40, 200)), affordable)
    rounds, forks = min(rounds, LONGEST_BLOCK) * (first is not None), [trail.fork()]
    for planned in islice(cycle([first, trail.moves.opposite(first) or first]), rounds):
        if trail.is_open and (move := trail.moves.like(planned)) is not None:
            trail.play(move)
            forks.append(trail.fork())
    best, given_up, declines = trail, 0, 0
    while given_up < len(forks) and declines < 3:
        roll_out(fork := forks[-1 - given_up], Greed(), 30 + 2 * given_up)
        best, declines = (fork, 0) if fork.score > best.score else (best, declines + 1)
        given_up += 2 * (1 + given_up // 6)
    return best


def optimised(hunt: Hunt, greed: Greed) -> Trail:
    """By turns the best run, and a new one of a few random rounds."""
    moves = hunt.record.run.moves
    if next(hunt.turns) % 3:
        trail = hunt.opened()
        for _ in range(hunt.rng.choice((1, 1, 2, 2, 3, 5))):
            corners = trail.moves.corners(hunt.rng) if hunt.rng.random() < 0.4 else ()
            move = hunt.rng.choice(corners) if corners else trail.any_move()
            if trail.is_open and move is not None:
                trail.play(move)
        moves = tuple(trail.played)
    return polished(hunt, moves, min(hunt.budget.steps / 25, 400 * len(moves) * hunt.match.cost))


SHARES: dict[Callable[[Hunt, Any], Trail], float] = {
    stall_and_finish: 0.15,
    greedy: 0.15,
    nested_rollouts: 0.1,
    repeated_blocks: 0.15,
    edits: 0.2,
    optimised: 0.25,
}


def graded(match: Match[Any], objective: Objective, limits: Limits, rng: Random) -> Finding | None:
    if not (isinstance(match, Duel) and match.is_graded):
        return None
    budget = limits.remainder(STEPS, at_least=STEPS / 3)
    hunt = Hunt(match, objective.roughly(is_measured=False), budget, rng)
    steps, budget.steps = budget.steps, budget.steps / 2
    finding = _hunted(hunt)
    # A quick estimate of the comparator's loss is too high, which flatters some objectives.
    careful, budget.steps = objective.roughly(is_measured=True), steps
    measured = careful.score(match, positions_of(match, finding.run)[-1])
    if measured < finding.score - 1e-6 * abs(finding.score) and not finding.exact:
        finding = _hunted(Hunt(match, careful, budget, rng))
    elif not finding.exact:
        hunt.record = replace(hunt.record, was_cut_short=False)
        finding = take_turns(hunt, SHARES, Greed)
    if finding.exact:
        return finding
    return replace(finding, score=objective.score(match, positions_of(match, finding.run)[-1]))


def _hunted(hunt: Hunt) -> Finding:
    match, budget, rng = hunt.match, hunt.budget, hunt.rng
    openings = match.moves(match.start()).corners(rng) if match.openings else [None]
    for greed, opening in product((Greed(), Greed(choices=1, longest=200)), openings):
        if budget.spent < 0.8 * budget.steps:
            roll_out(trail := hunt.opened(opening), greed)
            hunt.offer(trail, greed, "greedy" if greed.choices else "corners")
    for _ in range(3):  # many a tight bound is attained in one round
        briefest = hunt.record.run.moves[: match.openings + 1]
        hunt.offer(polished(hunt, briefest, budget.steps / 50), Greed(), "optimised")
    return take_turns(hunt, SHARES, Greed)
