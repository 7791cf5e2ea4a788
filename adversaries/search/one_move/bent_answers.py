"""The worst statistical oracle: skew the answers, then move the mass by linear programming."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from adversaries.core.budget import Budget, Limits
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective, Score
from adversaries.failure.setting import Masses, Setting
from adversaries.games.samples.oracle import (
    Answer,
    Answered,
    AskedQuery,
    Exchange,
    OracleMatch,
    scripted,
)
from adversaries.search.one_move.distributions import Proposer

STEPS = 200_000
SLACK = 1e-4
"""The share of each tolerance that the linear program leaves unused, to allow for rounding."""
GRAIN = 10**9
Bend = Fraction | None
"""Where an answer lies in its tolerance, from -1 to 1. None answers as if labels were random."""


def _bend(rng: Random) -> Bend:
    anywhere = Fraction(rng.randint(-1000, 1000), 1000)
    return rng.choice([None, Fraction(-1), Fraction(0), Fraction(1), anywhere, anywhere])


@dataclass(frozen=True)
class AnswerPolicy:
    """How to answer: with a bend or, if it `hides`, with "too small" wherever that is legal."""

    bend: Bend
    hides: bool
    exceptions: tuple[tuple[int, Bend, bool], ...] = ()
    """The index, bend and `hides` of each query that is answered differently."""

    def answerer(self, masses: Masses) -> Callable[[int, AskedQuery], Answer]:
        special = {i: (bend, hides) for i, bend, hides in self.exceptions}

        def answer(i: int, query: AskedQuery) -> Answer:
            bend, hides = special.get(i, (self.bend, self.hides))
            if hides and query.allows(None):
                return None
            p, reach = query.chance, query.chance * query.mu
            # The query's chance under random labels tells the learner nothing about the target.
            either_label = query.holds[: len(masses.xs)].sum(1) @ masses.array
            coin = Fraction(int(either_label), 2 * masses.total)
            wanted = coin if bend is None else p + bend * reach
            value = float(min(max(wanted, p - reach), p + reach))
            return value if query.allows(value) else math.nextafter(value, float(p))

        return answer

    def varied(self, queries: int, rng: Random) -> AnswerPolicy:
        exception = rng.randrange(max(queries, 1)), _bend(rng), rng.random() < 0.5
        return replace(self, exceptions=(*self.exceptions[-40:], exception))


@dataclass(frozen=True)
class _Attempt:
    score: Score
    setting: Setting
    policy: AnswerPolicy
    answers: tuple[Answer, ...]
    method: str


def bent_answers(match: OracleMatch, objective: Objective, limits: Limits, rng: Random) -> Finding:
    search = _Search(match, objective, limits.budget(STEPS), rng)
    best, tried = search.fresh(), 1
    while search.budget.left:
        is_local = tried > len(search.targets) and rng.random() < 0.4
        found, tried = search.varied(best) if is_local else search.fresh(), tried + 1
        best = found if found.score > best.score else best
    run = Run((Answered(best.setting, best.answers),))
    return Finding(run, best.score, best.method, tried, search.budget.reason)


class _Search:
    def __init__(self, match: OracleMatch, objective: Objective, budget: Budget, rng: Random):
        self.match, self.objective, self.budget, self.rng = match, objective, budget, rng
        self.moves_mass = match.game.distribution is None
        _, theta = match.learner.tolerance or (None, Fraction(1, 20))
        self.proposer = Proposer(match.game, min(theta, Fraction(1, 2)), rng)
        # With a fixed distribution, start from the last targets, which a learner often tries last.
        targets = self.proposer.targets
        self.targets = targets(32) if self.moves_mass else targets(256)[::-1]
        self.sweep = self.proposer.sweep(self.targets, budget)

    def fresh(self) -> _Attempt:
        setting = next(self.sweep)
        if self.moves_mass and self.rng.random() < 0.4:  # one point makes most answers "too small"
            point = self.proposer.point(setting.target)
            setting = replace(setting, distribution=Masses((point,), (1,)))
        return self._attempt(setting, AnswerPolicy(_bend(self.rng), self.rng.random() < 0.8))

    def varied(self, best: _Attempt) -> _Attempt:
        setting = self.proposer.varied(best.setting) if self.rng.random() < 0.5 else best.setting
        return self._attempt(setting, best.policy.varied(len(best.answers), self.rng))

    def _attempt(self, setting: Setting, policy: AnswerPolicy) -> _Attempt:
        match, masses = self.match, setting.distribution
        assert isinstance(masses, Masses)
        xs = list(masses.xs)
        if self.moves_mass:
            around = self.proposer.neighbours(self.rng.choice(xs))
            xs = list(dict.fromkeys([*xs, *around, *self.proposer.some_instances(setting.target)]))
        exchange = match.run_learner(setting, policy.answerer(masses), xs[len(masses.xs) :])
        answers, score = tuple(exchange.answers), self.objective.score(match, exchange)
        self.budget.charge(20 + (len(answers) + 1) * (6 + len(xs) / 4))
        if self.moves_mass and "error" in self.objective.reads:
            self.budget.charge(200 + len(answers) * len(xs) / 10)
            if moved := _most_error(setting, exchange, xs):
                again = match.run_learner(moved, scripted(answers))
                better = self.objective.score(match, again)
                if tuple(again.answers) == answers and better > score:
                    return _Attempt(better, moved, policy, answers, "linear program")
        return _Attempt(score, setting, policy, answers, "bent answers")


def _most_error(setting: Setting, exchange: Exchange, xs: list[Any]) -> Setting | None:
    """The distribution on xs that keeps every answer legal and puts most mass on the errors."""
    from scipy.optimize import linprog  # slow to import

    if not exchange.wrong.any():
        return None
    truth = list(map(setting.target, xs))
    rows, ceilings = [np.zeros(len(xs))], [0.0]
    for query, answer in zip(exchange.queries, exchange.answers, strict=True):
        holds, mu = query.holds[np.arange(len(xs)), truth].astype(float), float(query.mu)
        if answer is None:
            rows += [holds / float(query.theta)]
            ceilings += [1 - SLACK]
        elif answer == 0:
            rows, ceilings = [*rows, holds * GRAIN], [*ceilings, 0]
        else:
            rows += [holds * (1 - mu) / answer, -holds * (1 + mu) / answer]
            ceilings += [1 - SLACK * mu, -1 - SLACK * mu]
    solved = linprog(-exchange.wrong.astype(float), rows, ceilings, [np.ones(len(xs))], [1])
    if not solved.success:
        return None
    weights = np.rint(solved.x * GRAIN).clip(0).astype(np.int64)
    weights[weights.argmax()] += GRAIN - weights.sum()
    return replace(setting, distribution=Masses.of(zip(xs, weights.tolist(), strict=True)))
