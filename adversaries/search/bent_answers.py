"""The worst statistical oracle: bend the answers, then let a linear program move the mass."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from adversaries.chance.setting import Masses, Setting
from adversaries.games.oracle import Answer, Answered, Dialogue, OracleMatch, Question, scripted
from adversaries.protocols import Match, Run
from adversaries.search.distributions import Proposer
from adversaries.task import Finding, Limits, Objective, Score

STEPS = 200_000
SLACK = 1e-4
"""The linear program keeps this share of each tolerance in hand, for rounding its solution."""
GRAIN = 10**9
Bend = Fraction | None
"""From -1 to 1 across the tolerance; None to answer as if labels were coin flips."""


def _bend(rng: Random) -> Bend:
    anywhere = Fraction(rng.randint(-1000, 1000), 1000)
    return rng.choice([None, Fraction(-1), Fraction(0), Fraction(1), anywhere, anywhere])


@dataclass(frozen=True)
class Policy:
    """How to answer: "too small" wherever that is allowed, and otherwise with a bend."""

    bend: Bend
    hides: bool
    exceptions: tuple[tuple[int, Bend, bool], ...] = ()

    def answerer(self, masses: Masses) -> Any:
        special = {i: (bend, hides) for i, bend, hides in self.exceptions}

        def answer(i: int, question: Question) -> Answer:
            bend, hides = special.get(i, (self.bend, self.hides))
            if hides and question.allows(None):
                return None
            p, reach = question.chance, question.chance * question.mu
            # Coin flips tell the learner nothing of the target.
            coin = Fraction(
                int(question.holds[: len(masses.xs)].sum(1) @ masses.array), 2 * masses.total
            )
            wanted = coin if bend is None else p + bend * reach
            value = float(min(max(wanted, p - reach), p + reach))
            return value if question.allows(value) else math.nextafter(value, float(p))

        return answer

    def varied(self, queries: int, rng: Random) -> Policy:
        exception = rng.randrange(max(queries, 1)), _bend(rng), rng.random() < 0.5
        return replace(self, exceptions=(*self.exceptions[-40:], exception))


@dataclass(frozen=True)
class _Attempt:
    score: Score
    setting: Setting
    policy: Policy
    answers: tuple[Answer, ...]
    method: str


def bent_answers(
    match: Match[Any], objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    if not isinstance(match, OracleMatch):
        return None
    game, budget = match.game, limits.budget(STEPS)
    tolerance = match.learner.tolerance
    proposer = Proposer(
        game, min(tolerance[1], Fraction(1, 2)) if tolerance else Fraction(1, 20), rng
    )
    targets = proposer.targets(256 if game.distribution else 32)
    sweep = proposer.sweep(targets[::-1] if game.distribution else targets, budget)

    def attempt(setting: Setting, policy: Policy) -> _Attempt:
        masses = setting.distribution
        assert isinstance(masses, Masses)
        extra = []
        if not game.distribution:
            around = proposer.neighbours(rng.choice(masses.xs))
            extra = [
                x
                for x in dict.fromkeys([*around, *proposer.crowd(setting.target)])
                if x not in masses.fractions
            ]
        dialogue = match.converse(setting, policy.answerer(masses), extra)
        budget.spent += 20 + (len(dialogue.answers) + 1) * (6 + (len(masses.xs) + len(extra)) / 4)
        answers = tuple(dialogue.answers)
        found = _Attempt(objective.score(match, dialogue), setting, policy, answers, "bent answers")
        if game.distribution or "error" not in objective.reads:
            return found
        budget.spent += 200 + len(answers) * (len(masses.xs) + len(extra)) / 10
        if (moved := _most_error(setting, dialogue, [*masses.xs, *extra])) is None:
            return found
        again = match.converse(moved, scripted(answers))
        if (
            tuple(again.answers) != answers
            or (score := objective.score(match, again)) <= found.score
        ):
            return found
        return _Attempt(score, moved, policy, answers, "linear program")

    best, tried = None, 0
    while best is None or budget.left:
        if best and tried > len(targets) and rng.random() < 0.4:
            setting = proposer.varied(best.setting) if rng.random() < 0.5 else best.setting
            found = attempt(setting, best.policy.varied(len(best.answers), rng))
        else:
            setting = next(sweep)
            if (
                not game.distribution and rng.random() < 0.4
            ):  # a single point allows the most hiding
                setting = replace(
                    setting, distribution=Masses((proposer.point(setting.target),), (1,))
                )
            found = attempt(setting, Policy(_bend(rng), rng.random() < 0.8))
        tried += 1
        best = found if best is None or found.score > best.score else best
    run = Run((Answered(best.setting, best.answers),))
    return Finding(run, best.score, best.method, tried, budget.reason)


def _most_error(setting: Setting, dialogue: Dialogue, xs: list[Any]) -> Setting | None:
    """The distribution on xs that keeps every answer legal and puts most mass on the errors."""
    from scipy.optimize import linprog  # slow to import

    if not dialogue.wrong.any():
        return None
    truth = list(map(setting.target, xs))
    rows, ceilings = [np.zeros(len(xs))], [0.0]
    for question, answer in zip(dialogue.questions, dialogue.answers, strict=True):
        holds, mu = question.holds[np.arange(len(xs)), truth].astype(float), float(question.mu)
        if answer is None:
            rows += [holds / float(question.theta)]
            ceilings += [1 - SLACK]
        elif answer == 0:
            rows, ceilings = [*rows, holds * GRAIN], [*ceilings, 0]
        else:
            rows += [holds * (1 - mu) / answer, -holds * (1 + mu) / answer]
            ceilings += [1 - SLACK * mu, -1 - SLACK * mu]
    solved = linprog(-dialogue.wrong.astype(float), rows, ceilings, [np.ones(len(xs))], [1])
    if not solved.success:
        return None
    weights = np.rint(solved.x * GRAIN).clip(0).astype(np.int64)
    weights[weights.argmax()] += GRAIN - weights.sum()
    return replace(setting, distribution=Masses.of(zip(xs, weights.tolist(), strict=True)))
