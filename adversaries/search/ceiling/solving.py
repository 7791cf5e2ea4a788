"""The ceiling of a match. The solver only proposes multipliers."""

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
    # Zero gradients make a shorter run up to the full length, unless they cost the comparator.
    for length in range(1, rounds + 1) if rules.strong else [rounds]:
        stated = programme(combinations[: length - 1], rules.strong * K.reach / G)
        is_late = time.monotonic() > deadline
        if is_late or (limit := proved_limit(stated, multipliers(stated, deadline))) is None:
            return None
        limits.append(min(limit, Fraction(2 * length)))  # no round adds more than the diameter
    return max(limits) * Fraction(G) * Fraction(K.reach) * (1 + PRECISION)


def multipliers(stated: Programme, deadline: float = math.inf) -> Sequence[float]:
    """Multipliers of the rules that nearly prove the least limit."""
    import clarabel  # with SciPy, slow to import
    from scipy import sparse

    vectors = stated.vectors.astype(float)
    size, count = vectors.shape[1], len(stated.rules)
    rows, columns = np.tril_indices(size)
    weights = np.where(rows == columns, 1, math.sqrt(2))

    def triangle(products: Sequence[InnerProduct]) -> Any:
        matrix = sum(float(factor) * np.outer(vectors[a], vectors[b]) for factor, a, b in products)
        return (matrix + np.transpose(matrix))[rows, columns] * weights / 2

    rules = np.array([triangle(rule.products) for rule in stated.rules]).T
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.time_limit = deadline - time.monotonic()
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        np.array([rule.limit for rule in stated.rules], float),
        sparse.csc_matrix(-np.vstack([np.identity(count), rules])),
        np.concatenate([np.zeros(count), -triangle(stated.regret)]),
        [clarabel.NonnegativeConeT(count), clarabel.PSDTriangleConeT(size)],
        settings,
    )
    return list(solver.solve().x)
