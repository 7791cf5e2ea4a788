"""Finding the one coordinate among thousands that a learner treats unlike the others.

A run along the decision boundary is played again with its coordinates permuted. If the learner
then answers otherwise, bisection finds the swap of two coordinates that makes the difference.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from adversaries.core.budget import in_turns
from adversaries.core.capabilities import Permutable
from adversaries.core.moves import Bisectable, Move
from adversaries.search.heuristic.boundary import BoundaryPolicy, bisect_path
from adversaries.search.heuristic.playout import Playout, corners_of
from adversaries.search.heuristic.portfolio import Portfolio
from adversaries.search.heuristic.rollouts import drill, roll_out

FEWEST = 16
"""With fewer coordinates than this, the other searches try them all."""
TESTS, ROTATIONS = 40, 12
"""How many trained learners are tested, and with how many permutations each."""

Order = list[int]


def odd_coordinate(portfolio: Portfolio, steps: float) -> Iterator[Playout]:
    if not isinstance(match := portfolio.match, Permutable):
        return
    opening = corners_of(match.moves(match.start()), portfolio.rng)[: match.openings]
    opened = portfolio.started(opening)
    if (n := len(parts := match.parts(opened.position))) < FEWEST:
        return
    roles = {part: i for i, part in enumerate(parts)}.values()
    tests = [_untrained(portfolio, match, opening, n), _trained(portfolio, match, opening, n)]
    shares, tried = {0: 1.0, 1: 1.0}, set[int]()
    for turn in in_turns(shares, portfolio.budget):
        if (suspects := next(tests[turn], None)) is None:
            del shares[turn]
        new = sorted(set(suspects or ()) - tried)
        tried.update(new)
        # Each suspect is swapped into each role in the opening. A cheap `drill` comes first. Then
        # rollouts change the suspect first or last, in each combination for the two labels.
        for usage, role, suspect in product((None, *product((1, -1), repeat=2)), roles, new):
            order = list(range(n))
            order[suspect], order[role] = role, suspect
            playout = portfolio.started(match.permuted(move, order) for move in opening)
            if usage:
                playout.usage = 10**6 * (np.arange(n) == suspect)
                roll_out(playout, BoundaryPolicy(1, (usage[0] / 10**5, usage[1] / 10**5), skips=0))
            else:
                drill(playout)
            yield playout
        yield opened


def _untrained(
    portfolio: Portfolio, match: Permutable[object], opening: Sequence[Move], n: int
) -> Iterator[Sequence[int]]:
    """Suspect coordinates, from every rotation of rounds shown to the untrained learner."""
    test = _Test(portfolio, match, portfolio.started(opening), pairs=1)
    shifts = portfolio.rng.sample(range(1, n), n - 1) if test.probes else []
    for at in range(0, len(shifts), ROTATIONS):
        yield test.suspects(shifts[at : at + ROTATIONS], n)


def _trained(
    portfolio: Portfolio, match: Permutable[object], opening: Sequence[Move], n: int
) -> Iterator[Sequence[int]]:
    """Suspect coordinates, from random rotations of runs with a few mistakes."""
    rng = portfolio.rng
    for _ in range(TESTS):
        playout = portfolio.started(opening)
        roll_out(playout, BoundaryPolicy(rng.choice((0, 1, None)), skips=0), rng.randint(1, 5))
        test = _Test(portfolio, match, playout, pairs=3)
        yield test.suspects(rng.choices(range(1, n), k=ROTATIONS), n)


class _Test:
    """A short run, and pairs of rounds on either side of the learner's boundary after it."""

    def __init__(
        self, portfolio: Portfolio, match: Permutable[object], run: Playout, pairs: int
    ) -> None:
        self.portfolio, self.match, self.run = portfolio, match, run
        probes = (move for _ in range(pairs) for move in _across_the_boundary(run))
        self.probes = [move for move in probes if len(set(move.x)) > 1]  # others do not permute
        self.expected = run.loss, list(map(run.hurts, self.probes))

    def differs(self, order: Order) -> bool:
        portfolio, run = self.portfolio, self.run
        if len(run.played) > self.match.openings:
            run = portfolio.started(self.match.permuted(move, order) for move in run.played)
        portfolio.budget.charge((len(run.played) + len(self.probes)) * run.cost / 5)
        probes = (self.match.permuted(move, order) for move in self.probes)
        return (run.loss, list(map(run.hurts, probes))) != self.expected

    def suspects(self, shifts: Sequence[int], n: int) -> Sequence[int]:
        """Two coordinates whose swap changes the answers; none if no rotation by a shift does."""
        rotations = ([*range(shift, n), *range(shift)] for shift in shifts)
        if (order := next(filter(self.differs, rotations), None)) is None:
            return ()
        swaps = bisect_left(range(len(order)), True, key=lambda k: self.differs(_towards(order, k)))
        before, after = _towards(order, swaps - 1), _towards(order, swaps)
        return [i for i in range(len(order)) if before[i] != after[i]]


def _towards(order: Order, swaps: int) -> Order:
    """The permutation that agrees with `order` on its first so many entries, by as many swaps."""
    current, place = list(range(len(order))), list(range(len(order)))
    for i in range(swaps):
        j = place[order[i]]
        current[i], current[j] = current[j], current[i]
        place[current[i]], place[current[j]] = i, j
    return current


def _across_the_boundary(run: Playout) -> tuple[Move, ...]:
    """Two rounds that differ in one random coordinate, of which just one is a mistake."""
    for label in run.arena.rng.sample((0, 1), 2):
        poles, moves = run.poles(label), run.moves
        if poles and isinstance(moves, Bisectable) and sum(map(run.hurts, poles)) == 1:
            mistake, harmless = sorted(poles, key=run.hurts, reverse=True)
            path = moves.between(mistake, harmless, run.arena.numpy_rng.random(len(mistake.x)))
            return tuple(path[at] for at in bisect_path(path, run.hurts, 0, path.length))
    return ()
