"""Making a run short while it keeps a score."""

from collections.abc import Iterable
from itertools import chain, cycle, islice
from typing import Any

from adversaries.core.budget import Budget
from adversaries.core.capabilities import Simplifiable
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import IllegalMove, Move, Run
from adversaries.core.objective import Finding, Objective, Score

STEPS = 100_000
MAX_MOVES = 5_000
MAX_SIMPLIFIED = 30


def shortest_run(match: Match[Any], objective: Objective, finding: Finding, score: Score) -> Run:
    """The shortest run found with at least this score; a loop if unrolling would be too long."""
    if not isinstance(match, SequentialMatch):
        return (finding.shortest and finding.shortest(score)) or finding.run
    budget, cost = Budget(STEPS), match.cost()

    def reaching(moves: Iterable[Move]) -> tuple[Move, ...] | None:
        position, played = match.start(), []
        budget.charge(cost.play + 3 * cost.measure)
        try:
            for move in moves:
                if not cost.measure and objective.score(match, position) >= score:
                    break
                position = match.play(position, move)
                played.append(move)
                budget.charge(cost.play)
        except IllegalMove:
            return None
        return tuple(played) if objective.score(match, position) >= score else None

    run = finding.run
    if run.repeat_from is not None:
        if score > MAX_MOVES:
            return run
        run = Run(tuple(islice(chain(run.moves, cycle(run.moves[run.repeat_from :])), MAX_MOVES)))
    known = finding.shortest and finding.shortest(score)
    if known and finding.exact and finding.run.repeat_from is None:
        return known
    candidates = [reaching(run.moves), known.moves if known else None]
    moves = min((c for c in candidates if c is not None), key=len, default=None)
    if moves is None:
        return finding.run
    # Delta debugging: drop ever smaller stretches of moves.
    stretch = len(moves) // 2
    while stretch and budget.left:
        at = len(moves) - stretch
        while at >= 0 and budget.left:
            shorter = reaching(moves[:at] + moves[at + stretch :])
            moves = moves if shorter is None else shorter
            at = min(at, len(moves)) - stretch
        stretch //= 2
    if not isinstance(match, Simplifiable):
        return Run(moves)
    for at in range(min(len(moves), MAX_SIMPLIFIED)):
        tries = ((*moves[:at], move, *moves[at + 1 :]) for move in match.simpler(moves[at]))
        simpler = (tried for tried in tries if budget.left and reaching(tried) == tried)
        moves = next(simpler, moves)
    return Run(moves)
