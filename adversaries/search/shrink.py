"""Making a run short while it keeps a score."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import partial
from itertools import chain, cycle, islice, takewhile
from typing import Any

from adversaries.core.budget import Budget
from adversaries.core.capabilities import Lookahead, ShowsActions, Simplifiable
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.moves import IllegalMove, Move, Run
from adversaries.core.objective import Finding, Objective, Score
from adversaries.core.repeats import repeats

STEPS = 100_000
MAX_MOVES = 5_000
MAX_SIMPLIFIED = 30
STOPS = 64
"""How many positions along a run are kept, so that a changed run need not start over."""

MoveList = tuple[Move, ...]


def shortest_run(
    match: Match[Any],
    objective: Objective,
    finding: Finding,
    score: Score,
    deadline: float = math.inf,
) -> Run:
    """The shortest run found with at least this score; a loop if unrolling would be too long."""
    if not isinstance(match, SequentialMatch):
        return (finding.shortest and finding.shortest(score)) or finding.run
    run = finding.run
    if run.repeat_from is not None:
        if score > MAX_MOVES:
            return run
        run = Run(tuple(islice(chain(run.moves, cycle(run.moves[run.repeat_from :])), MAX_MOVES)))
    known = finding.shortest and finding.shortest(score)
    if known and finding.exact and finding.run.repeat_from is None:
        return known
    shrinker = _Shrinker(match, objective, score, Budget(STEPS, deadline))
    if not any(shrinker.tries(0, start.moves) for start in (known, run) if start):
        return finding.run
    shrinker.budget.steps += shrinker.budget.spent
    if isinstance(match, ShowsActions) and isinstance(match, Simplifiable):
        shrinker.use_fewer_kinds(match)
    shrinker.cut_off()
    shrinker.repeat_less()
    shrinker.drop_stretches()
    shrinker.simplify()
    return Run(shrinker.moves)


class _Shrinker:
    def __init__(
        self, match: SequentialMatch[Any], objective: Objective, goal: Score, budget: Budget
    ) -> None:
        self.match, self.objective, self.goal = match, objective, goal
        self.budget, self.cost = budget, match.cost()
        self.moves: MoveList = ()
        self.stops = {0: match.start()}

    def tries(self, kept: int, ending: MoveList) -> bool:
        """Try the first `kept` moves and then this ending. Keep the run if it reaches the goal."""
        if not self.budget.left:
            return False
        match, moves = self.match, self.moves[:kept] + ending
        stops = {at: position for at, position in self.stops.items() if at <= kept}
        position, spacing = stops[at := max(stops)], 1 + len(moves) // STOPS
        is_quick = not self.cost.measure  # then the score is read in every round
        try:
            while at < len(moves) and not (is_quick and self._reaches(position)):
                if self.budget.timed_out:
                    return False
                is_a_stop = (at := at + 1) % spacing == 0 or at == len(moves)
                if is_a_stop or not isinstance(match, Lookahead):
                    position = stops[at] = match.play(position, moves[at - 1])
                else:
                    position = match.pass_through(position, moves[at - 1])
                self.budget.charge(self.cost.play)
        except IllegalMove:
            return False
        if is_reached := self._reaches(position):
            self.moves, self.stops = moves[:at], stops
        return is_reached

    def _reaches(self, position: Any) -> bool:
        self.budget.charge(0 if self.objective.is_a_count(self.match) else 3 + self.cost.measure)
        return bool(self.objective.score(self.match, position) >= self.goal)

    def use_fewer_kinds(self, match: Simplifiable[Any]) -> None:
        """Round all the moves, and then replace rare moves by commoner or simpler ones."""
        self.budget.steps += STEPS
        kinds, until = list(dict.fromkeys(self.moves)), self.budget.spent + STEPS
        for rounded in zip(*map(match.simpler, kinds), strict=False):
            if self._tries_with(dict(zip(kinds, rounded, strict=True))):
                break
        for kind, _ in reversed(Counter(self.moves).most_common()):
            if self.budget.spent > until or self.budget.timed_out:
                return
            counts = Counter(self.moves)
            self.budget.charge(len(self.moves) / 20)
            commoner = [other for other, k in counts.most_common(3) if k > counts[kind]]
            for other in [*commoner, *match.simpler(kind)] if counts[kind] else ():
                if other == kind or self._tries_with({kind: other}):
                    break

    def _tries_with(self, changes: Mapping[Move, Move]) -> bool:
        return self.tries(0, tuple([changes.get(move, move) for move in self.moves]))

    def cut_off(self) -> None:
        """Bisect for the shortest beginning of the run that reaches the goal."""
        bisect_left(range(len(self.moves)), True, key=partial(self.tries, ending=()))

    def repeat_less(self) -> None:
        """Bisect on how often each block must repeat, from the last block to the first."""
        for repeat in reversed(list(repeats(self.moves))):
            if repeat.times > 1 and repeat.end <= len(self.moves):
                cuts = range(repeat.start, repeat.end, repeat.length)
                bisect_left(cuts, True, key=partial(self.tries, ending=self.moves[repeat.end :]))

    def drop_stretches(self) -> None:
        """Delta debugging: drop ever smaller stretches of moves."""
        stretch = len(self.moves) // 2
        while stretch and self.budget.left:
            at = len(self.moves) - stretch
            while at >= 0 and self.budget.left:
                self.tries(at, self.moves[at + stretch :])
                at = min(at, len(self.moves)) - stretch
            stretch //= 2

    def simplify(self) -> None:
        if isinstance(self.match, Simplifiable):
            for at in takewhile(lambda at: at < len(self.moves), range(MAX_SIMPLIFIED)):
                for move in self.match.simpler(self.moves[at]):
                    if self.tries(at, (move, *self.moves[at + 1 :])):
                        break
