"""Doubling the length of a run by repeating one block, for as long as the block pays.

A block **pays** if the trend of its gains would settle the claim, as under linear regret. The other
searches compare many runs, so they can afford only some thousands of rounds. This one plays a few
runs once each, and so goes much further.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from adversaries.core.moves import Move
from adversaries.core.objective import Estimate
from adversaries.core.repeats import repeats
from adversaries.search.heuristic.greedy import GreedyPolicy
from adversaries.search.heuristic.playout import Playout
from adversaries.search.heuristic.portfolio import Portfolio

NAME = "doubling"
STEPS = 180_000
"""The budget, which is spent after the other searches. Most blocks are given up after a trial."""
TRIAL = 0.15
"""The greatest share of those steps for trying one block."""
LOOKS, SHORTEST = 4, 256
"""How many doublings show a block's trend, and the fewest rounds in its trial."""
GROWTH = 1 << (LOOKS - 1)
"""How many times longer a run gets in its trial."""
LONGEST = 600_000
"""The most rounds at any effort, since the referee keeps them all in memory."""
BLOCKS = 3
"""How many blocks are taken from the best run, and how many are made from extreme rounds."""
NEGLIGIBLE = 1e-3
CLOSING = 0.02
"""A falling score must be heading for a rise of at least this share of its present slope."""
STEP_BITS = 1500
"""Exact numbers of this many bits add one step to a round. The cost grows as the square."""


class _DoublingRun:
    """A run that doubles its length again and again, by repeating a block."""

    def __init__(
        self,
        playout: Playout,
        block: list[Move],
        trial: int = SHORTEST,
        ending: Sequence[Move] = (),
    ) -> None:
        """Play on to about `trial` rounds, which show whether the block pays."""
        self.playout, self.block = playout, block
        self.ending = ending
        """The moves that followed the block in the best run. They are tried after each doubling."""
        self.looks: list[tuple[int, Estimate]] = []
        """The run's length and its estimate, after each doubling."""
        self.first_bits = self._bits()
        """The length of its exact numbers at the start, which the cost of a round allows for."""
        goes_on = self._repeat(trial // GROWTH - self.rounds)
        while goes_on and len(self.looks) < LOOKS:
            goes_on = self.double()

    @property
    def rounds(self) -> int:
        return len(self.playout.played) - self.playout.match.openings

    def double(self) -> bool:
        """Play on, and say whether the run can go further."""
        playout, block = self.playout, self.block
        playout.arena.budget.charge(self.surcharge)
        room = (playout.match.horizon or math.inf) - len(playout.played) - len(self.ending)
        if len(block) <= room < self.rounds:  # stop once where the ending just fits
            return playout.rush(block * int(room // len(block)))
        return self._repeat(self.rounds)

    def _repeat(self, rounds: int) -> bool:
        if is_played := self.playout.rush(self.block * max(1, round(rounds / len(self.block)))):
            self.looks.append((self.rounds, self.playout.now))
        return is_played

    def ended(self) -> Playout:
        (playout := self.playout.fork()).rush(self.ending)
        return playout

    @property
    def is_at_the_horizon(self) -> bool:
        return len(self.playout.played) == self.playout.match.horizon

    @property
    def surcharge(self) -> float:
        """The extra steps for long exact numbers in the next doubling, which lengthens them."""
        return self.rounds * (1.5 * max(0, self._bits() - self.first_bits) / STEP_BITS) ** 2

    def _bits(self) -> int:
        return _most_bits(self.playout.match.key(self.playout.position, ()))

    @property
    def pays(self) -> bool:
        """Whether more of the block would settle the claim, if the run went on as it has so far."""
        if len(looks := self.looks[-LOOKS:]) < LOOKS:
            return False
        scores, merits = zip(*(estimate for _, estimate in looks), strict=True)
        *_, earlier, gain = (b - a for a, b in pairwise(merits))
        if gain <= NEGLIGIBLE * abs(merits[-1]):
            return False
        if gain >= earlier:
            return True
        # The merit may also creep up for ever under a true bound, so its gains are not enough.
        if scores[-1] > scores[-2]:
            return _limit(scores) >= self.playout.arena.objective.enough
        slopes = [(b.score - a.score) / (n - m) for (m, a), (n, b) in pairwise(looks)]
        return slopes[-1] > slopes[-2] * (1 - NEGLIGIBLE) and _limit(slopes) > -CLOSING * slopes[-1]


def _limit(rising: Sequence[float]) -> float:
    """Where the numbers end up if their steps go on shrinking by the same factor (Aitken).

    >>> _limit([0, 4, 6]), _limit([0, 1, 2])
    (8.0, inf)
    """
    earlier, step = rising[-2] - rising[-3], rising[-1] - rising[-2]
    return math.inf if step >= earlier else rising[-1] + step**2 / (earlier - step)


def follow_paying_blocks(portfolio: Portfolio, effort: float) -> bool:
    """Double blocks while they pay, and say whether the worst case is still rising at the end."""
    was_rising, budget = portfolio.is_rising, portfolio.budget
    if portfolio.has_enough or budget.timed_out:
        return was_rising
    budget.steps = budget.spent + STEPS * effort
    runs, steps = [], budget.left
    for run in _trial_runs(portfolio, int(TRIAL * steps / portfolio.cost)):
        runs.append(run)
        portfolio.offer(run.ended(), NAME)
        if budget.left < steps / 2:  # the rest is for the blocks that pay
            break
    runs.sort(key=lambda run: -run.playout.now.merit)
    are_cut_short = [_follow(portfolio, run) for run in runs]
    if portfolio.has_enough or any(run.pays and run.is_at_the_horizon for run in runs):
        return False
    # If a doubled block now leads, then it has been followed further than the others could go.
    return any(are_cut_short) or (was_rising and portfolio.best.method != NAME)


def _follow(portfolio: Portfolio, run: _DoublingRun) -> bool:
    """Double the block while it pays. True if it was the budget that ended this."""
    budget, playout = portfolio.budget, run.playout
    while run.pays and not portfolio.has_enough:
        if run.surcharge >= budget.left or 2 * run.rounds > LONGEST:
            return True
        is_affordable = run.surcharge + run.rounds * playout.cost <= budget.left
        goes_on = run.double()
        portfolio.offer(run.ended(), NAME)
        if not goes_on:
            return not is_affordable
    return False


def _most_bits(value: object) -> int:
    """The length of the longest exact number in a value, or in the tuples that it holds."""
    if isinstance(value, tuple):
        return max(map(_most_bits, value), default=0)
    if isinstance(value, int | Fraction):
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    return 0


def _trial_runs(portfolio: Portfolio, affordable: int) -> Iterator[_DoublingRun]:
    """A run for each block to try: the best run's longest blocks, and then simple ones.

    No trial takes more than about `affordable` rounds.
    """
    if affordable < SHORTEST:
        return
    moves = portfolio.best_moves
    opened = portfolio.reopened() if moves else portfolio.opened()
    found = [b for b in repeats(moves) if b.times > 1 and b.start * GROWTH <= affordable]
    for block in sorted(found, key=lambda block: block.start - block.end)[:BLOCKS]:
        (playout := opened.fork()).rush(moves[len(opened.played) : block.start])
        # The trial goes as far as the best run's block did, since it may have begun to pay late.
        trial = max(SHORTEST, min(block.end, affordable))
        ending = moves[block.end :] if len(moves) - block.end <= affordable else ()
        yield _DoublingRun(playout, list(moves[block.start :][: block.length]), trial, ending)
    if not opened.is_open:
        return
    # Where the bound grows, the best run may be too short to hold the block that pays in the end.
    harmful = GreedyPolicy(choices=8).most_harmful(opened)[1]
    for move in filter(None, dict.fromkeys([harmful, *opened.extremes()[:BLOCKS]])):
        yield _DoublingRun(opened.fork(), [move, opened.opposite(move)])
        yield _DoublingRun(opened.fork(), [move])
