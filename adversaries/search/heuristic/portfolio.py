"""The best runs that the randomised searches have found, and new runs that start from them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from adversaries.core.budget import EXACT, LATE
from adversaries.core.capabilities import View, playable_views
from adversaries.core.moves import Move, Run
from adversaries.core.objective import Finding, Tightest
from adversaries.core.referee import positions_of
from adversaries.search.best import Best, Progress
from adversaries.search.heuristic.playout import Arena, Playout


class Record(NamedTuple):
    """A saved run, with the view and the policy in which it was played."""

    view: View
    run: Run
    policy: Any = None
    was_cut_short: bool = False

    @property
    def plain_run(self) -> Run:
        return self.view.to_plain(self.run)


class Portfolio(Arena):
    """An arena that keeps the best runs so far."""

    def __init__(self, *arguments: Any, is_careful: bool = False) -> None:
        super().__init__(*arguments, is_careful=is_careful)
        match = self.match
        self.views = playable_views(match)
        at_start, empty = self.estimate(match, match.start()), Record(View(match), Run())
        self.worst = Best(empty, at_start.score, "empty run")
        """The run with the highest score, which is reported."""
        self.best = Best(empty, at_start.merit, "empty run")
        """The run with the greatest merit, which the searches build on."""
        self.progress = Progress(at_start.merit)
        self.policy: Any = None
        """The policy for the search whose turn it is."""

    @property
    def has_enough(self) -> bool:
        """Whether the worst run settles the claim."""
        return self.objective.is_settled_by(self.worst.score)

    @property
    def is_rising(self) -> bool:
        """Whether more budget would likely give a better run."""
        return self.best.item.was_cut_short or self.progress.at > LATE * self.budget.steps

    @property
    def best_moves(self) -> tuple[Move, ...]:
        return self.best.item.run.moves

    def started(self, moves: Iterable[Move] = (), view: View | None = None) -> Playout:
        """A new run that has begun with these moves."""
        playout = Playout(self, view or View(self.match))
        for move in moves:
            playout.play(move)
        return playout

    def opened(self, opening: Move | None = None) -> Playout:
        """A new run with this opening or, by default, the best run's or a random one."""
        if opening is None and self.best_moves and self.rng.random() < 0.5:
            return self.reopened()
        playout = self.started((), None if opening else self.rng.choice(self.views))
        for _ in range(playout.match.openings):
            playout.play(opening or playout.moves.draw(self.rng))
        return playout

    def reopened(self) -> Playout:
        """A new run with the best run's opening."""
        return self.resumed(self.best.item.view.match.openings)

    def resumed(self, moves: int) -> Playout:
        """A run that has begun with so many moves of the best one."""
        return self.started(self.best_moves[:moves], self.best.item.view)

    def offer(self, playout: Playout, method: str) -> None:
        """Keep the run, up to its peak, if it has the highest score or the greatest merit."""
        for best, peak in ((self.worst, playout.worst), (self.best, playout.best)):
            if peak.length and peak.value >= best.score:
                run = Run(tuple(playout.played[: peak.length]), playout.repeat_from)
                is_cut = (
                    playout.was_cut_short if peak.value > best.score else best.item.was_cut_short
                )
                record = Record(playout.view, run, self.policy, is_cut)
                is_shorter = peak.length <= len(best.item.run.moves)
                if best.offer(record, peak.value, method, wins_a_tie=is_shorter):
                    self.budget.keep_time_for(playout.steps_owed)
        self.progress.note(self.best.score, self.budget.spent)

    def finding(self, *, is_rising: bool) -> Finding:
        run, stopped = self.worst.item.plain_run, self.budget.why_stopped(is_rising=is_rising)
        if run.repeat_from is not None:
            return Finding(run, math.inf, self.worst.method, self.positions, EXACT)
        score: Any = self.worst.score
        if not self.counts:
            score = self.objective.score(self.match, positions_of(self.match, run)[-1])
        tightest = Tightest(self.best.item.plain_run, self.best.score)
        return Finding(run, score, self.worst.method, self.positions, stopped, tightest=tightest)
