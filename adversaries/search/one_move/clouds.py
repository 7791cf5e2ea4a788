"""Continuous distributions, each approximated by a **cloud** of many weighted points.

A learner's error on a cloud is still an exact sum. Clouds of few points are raced, and the winning
distribution is drawn again with more points.
"""

import math
from fractions import Fraction

import numpy as np

from adversaries.core.budget import Budget
from adversaries.failure.experiment import Experiment
from adversaries.failure.setting import Masses, Setting
from adversaries.failure.sizes import largest_size
from adversaries.search.one_move.contest import Candidate, Contest, race
from learners.concepts.base import Concept, Scatter

COARSE = 256
FINE = (2048, 1024, 512, COARSE)
MAX_DRAWN = 25_000
REFEREED_TRIALS = 2000
"""The trials that the referee should be able to afford on the final cloud."""
FEWEST_TRIALS = 450
"""If the budget pays for fewer, clouds cannot be told apart, and none is tried."""


def race_clouds(contest: Contest, targets: list[Concept], budget: Budget) -> None:
    """Race the class's continuous distributions, and make the hardest a finalist of the contest."""
    match, game, rng = contest.match, contest.match.game, contest.rng

    def candidate(target: Concept, scatter: Scatter, points: int) -> Candidate | None:
        budget.charge(50 + points / 2)
        if not (masses := cloud(scatter, points, game.eps, rng)).xs:
            return None
        setting = Setting(target, masses, game.noise[1])
        return Candidate(setting, match.experiment(setting, budget), "cloud")

    # The first target is tried with every distribution, and the others with the first two.
    kinds = [(targets[0], scatter) for scatter in game.C.scatters(targets[0])]
    kinds += [
        (target, scatter) for target in targets[1:] for scatter in game.C.scatters(target)[:2]
    ]
    entrants: list[tuple[tuple[Concept, Scatter], Experiment]] = []
    for kind in kinds:
        if found := candidate(*kind, COARSE):
            if found.experiment.trial_cost(math.ceil(1 / game.eps)) > contest.steps / FEWEST_TRIALS:
                return
            entrants.append((kind, found.experiment))
    if not entrants:
        return
    size = _telling_size(contest, [experiment for _, experiment in entrants], budget)
    winner, _ = race([(experiment, size) for _, experiment in entrants], budget.left, rng)[0]
    kind, coarse = entrants[winner]
    if not contest.sizing and (contest.claimed or 0) > largest_size(coarse, contest.steps):
        return  # the referee could not afford it at the claimed size
    # Where most of a trial's cost is the learner's own, more points add little to it.
    max_cost = max(contest.steps / REFEREED_TRIALS, 2 * coarse.trial_cost(size))
    max_cost = min(max_cost, contest.steps / FEWEST_TRIALS)
    for points in FINE:
        fine = candidate(*kind, points)
        if fine and (fine.experiment.trial_cost(size) <= max_cost or points == COARSE):
            contest.admit(fine, size)
            return


def _telling_size(contest: Contest, experiments: list[Experiment], budget: Budget) -> int:
    """A size at which even the hardest fails only about half the time, so that it stands out."""
    most = min(map(contest.largest_size, experiments))
    size = min(most, math.ceil(1 / contest.match.game.eps))
    for experiment in experiments:
        while size < most and budget.left > budget.steps / 2:
            if experiment.failures(size, 8, contest.rng) < 6:
                break
            size = min(most, math.ceil(1.3 * size))
    return size


def cloud(scatter: Scatter, points: int, eps: Fraction, rng: np.random.Generator) -> Masses:
    """A cloud of about so many points, which are densest near the target's edges.

    Hypotheses err near the edges. If the points there were few and heavy, a sample would rule out
    more of that error than it does under the continuous distribution.
    """
    single = points * 3 // 4
    lightest = min(max(points, math.ceil(single / (4 * eps))), MAX_DRAWN)
    # Draw so many points that some whole number of them has a mass just over eps.
    drawn = scatter(min(MAX_DRAWN, math.ceil(math.ceil(lightest * eps) / eps) - 1), rng)
    far = np.linspace(single, len(drawn), points - single, endpoint=False).astype(int)
    kept = np.unique([*range(single), *far]) if len(drawn) > points else np.arange(len(drawn))
    weights = np.diff(kept, append=len(drawn))  # a point stands for those up to the next
    xs = map(tuple, drawn[kept].round(9).tolist())
    return Masses.of(zip(xs, weights.tolist(), strict=True))
