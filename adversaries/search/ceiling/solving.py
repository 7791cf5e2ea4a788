"""The ceiling of a match: a proved limit on its regret. The numerical solver is not trusted."""

import math
import time
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from adversaries.core.match import Match
from adversaries.games.regret.convex import ConvexRules
from adversaries.search.ceiling.certificate import proved_limit
from adversaries.search.ceiling.programme import PRECISION, InnerProduct, Programme, programme
from learners.actors import Combination, ProjectsCombinations
from learners.concepts.convex_sets import Ball

MAX_ROUNDS = 20


def ceiling(match: Match[Any], quantity: str, deadline: float = math.inf) -> Fraction | None:
    """A proved limit on the quantity in every run of the match; None if there is none."""
    rules, actor = getattr(match, "rules", None), getattr(match.learner, "actor", None)
    if not (isinstance(rules, ConvexRules) and isinstance(actor, ProjectsCombinations)):
        return None
    rounds, K, G = match.horizon or 0, rules.K, rules.G
    if quantity != "regret" or rounds > MAX_ROUNDS or actor.K != K or not isinstance(K, Ball):
        return None
    combinations = [
        Combination(of_points, tuple(c * G / K.reach for c in of_gradients))
        for of_points, of_gradients in map(actor.combination, range(1, rounds))
    ]
    limits = [Fraction(0)]
    # Zero gradients pad a short run at no cost, except with `strong`; then each length is solved.
    for length in range(1, rounds + 1) if rules.strong else [rounds]:
        problem = programme(combinations[: length - 1], rules.strong * K.reach / G)
        is_late = time.monotonic() > deadline
        if is_late or (limit := proved_limit(problem, multipliers(problem, deadline))) is None:
            return None
        limits.append(min(limit, Fraction(2 * length)))  # no round adds more than the diameter
    return max(limits) * Fraction(G) * Fraction(K.reach) * (1 + PRECISION)


def multipliers(problem: Programme, deadline: float = math.inf) -> Sequence[float]:
    """Clarabel's solution of the dual programme: a multiplier for each constraint."""
    import clarabel  # with SciPy, slow to import
    from scipy import sparse

    vectors = problem.vectors.astype(float)
    size, count = vectors.shape[1], len(problem.constraints)
    rows, columns = np.tril_indices(size)
    weights = np.where(rows == columns, 1, math.sqrt(2))

    def triangle(products: Sequence[InnerProduct]) -> Any:
        matrix = sum(float(factor) * np.outer(vectors[a], vectors[b]) for factor, a, b in products)
        return (matrix + np.transpose(matrix))[rows, columns] * weights / 2

    constraints = np.array([triangle(each.products) for each in problem.constraints]).T
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.time_limit = deadline - time.monotonic()
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        np.array([each.limit for each in problem.constraints], float),
        sparse.csc_matrix(-np.vstack([np.identity(count), constraints])),
        np.concatenate([np.zeros(count), -triangle(problem.regret)]),
        [clarabel.NonnegativeConeT(count), clarabel.PSDTriangleConeT(size)],
        settings,
    )
    return list(solver.solve().x)
