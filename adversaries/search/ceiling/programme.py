"""The semidefinite programme whose value no run's regret can pass (Drori and Teboulle, 2014).

The game is scaled so that r = G = 1. The learner's point x_t is y_t - n_t, where y_t is the
combination that it projects. Every vector of a run is then a fixed combination of the **basis**:
the gradients, the comparator u, and the n_t, each scaled to a length of at most 1. The regret and
the rules are sums of products of such vectors, and so are linear in the basis's Gram matrix.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from learners.actors import Combination
from learners.protocols import Array

PRECISION = Fraction(1, 10**13)
"""How far, relatively, a rate or a size that is given as a float may be from the true one."""


class InnerProduct(NamedTuple):
    """The factor times the inner product of two of the programme's `vectors`."""

    factor: Fraction | int
    a: int
    b: int


class Constraint(NamedTuple):
    """In every run, the sum of the products is at most the limit."""

    products: Sequence[InnerProduct]
    limit: int


class Programme(NamedTuple):
    vectors: Array
    """Each vector's coefficients, as fractions. The first rows are the basis itself."""
    regret: Sequence[InnerProduct]
    rules: Sequence[Constraint]
    """The first rules say that each vector of the basis has a length of at most 1."""
    error: Fraction
    """How far a product, with its factor of at most 1, may be from its value at the true rates."""


def programme(combinations: Sequence[Combination], strong: float) -> Programme:
    """The programme for runs of one round more than there are combinations."""
    rounds = len(combinations) + 1
    gradients, normals, u = range(rounds), range(rounds, 2 * rounds - 1), 2 * rounds - 1
    basis = np.identity(2 * rounds, int).astype(object)
    points, errors = [0 * basis[0]], [Fraction(0)]
    for normal, combination in zip(normals, combinations, strict=True):
        of_points, of_gradients = (list(map(Fraction, part)) for part in combination)
        terms = zip([*of_points, *of_gradients], [*points, *basis[: len(points)]], strict=True)
        # 0 is in the ball, so n_t is no longer than y_t, and that is no longer than this.
        reach = sum(map(abs, [*of_points, *of_gradients]))
        longest = Fraction(float(reach * (1 + 2 * PRECISION)))
        points.append(sum(c * vector for c, vector in terms if c) - longest * basis[normal])
        inherited = sum(abs(c) * error for c, error in zip(of_points, errors, strict=True))
        errors.append(inherited + reach * PRECISION)
    xs = range(len(basis), len(basis) + rounds)
    rules = [Constraint([InnerProduct(1, z, z)], 1) for z in (*range(len(basis)), *xs[1:])]
    rules += [  # n_t points out of the ball at x_t
        Constraint([InnerProduct(1, normal, z), InnerProduct(-1, normal, x)], 0)
        for normal, x in zip(normals, xs[1:], strict=True)
        for z in (u, *xs)
        if z != x
    ]
    regret, bend = [], Fraction(strong)
    for g, x in zip(gradients, xs, strict=True):
        regret += [InnerProduct(1, g, x), InnerProduct(-1, g, u)]
        regret += [
            InnerProduct(-bend / 2, u, u),
            InnerProduct(bend, u, x),
            InnerProduct(-bend / 2, x, x),
        ]
    error = max(errors)
    return Programme(
        np.array([*basis, *points]), regret, rules, 2 * error + error**2 + 2 * PRECISION
    )
