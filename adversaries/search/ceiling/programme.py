"""A semidefinite programme whose value bounds the regret of every run (Drori and Teboulle, 2014).

The game is scaled so that the ball's radius and G are 1. In round t the learner forms a combination
y_t of earlier points and gradients, and projects it to the point x_t = y_t - n_t. So every vector
of a run is a fixed combination of the **basis**: the gradients, the comparator u and the normals
n_t, each scaled to a length of at most 1. The regret and the constraints are sums of inner products
of such vectors, and so are linear in the Gram matrix of the basis.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from learners.actors import Combination
from learners.protocols import Array

PRECISION = Fraction(1, 10**13)
"""The relative error allowed for a learning rate or a size that is given as a float."""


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
    """Maximise the regret over all Gram matrices that meet the constraints."""

    vectors: Array
    """Each vector's coefficients, as fractions. The first rows are the basis itself."""
    regret: Sequence[InnerProduct]
    constraints: Sequence[Constraint]
    """The first of them say that each vector of the basis has a length of at most 1."""
    error: Fraction
    """The most by which rounding in the learning rates can change an inner product."""


def programme(combinations: Sequence[Combination], strong: float) -> Programme:
    """The programme for runs of len(combinations) + 1 rounds. The first point is 0."""
    rounds = len(combinations) + 1
    gradients, normals, u = range(rounds), range(rounds, 2 * rounds - 1), 2 * rounds - 1
    basis = np.identity(2 * rounds, int).astype(object)
    points, errors = [0 * basis[0]], [Fraction(0)]
    for normal, combination in zip(normals, combinations, strict=True):
        of_points, of_gradients = (list(map(Fraction, part)) for part in combination)
        terms = zip([*of_points, *of_gradients], [*points, *basis[: len(points)]], strict=True)
        # The ball holds 0, so |n_t| <= |y_t|, which is at most the sum of |coefficient|.
        reach = sum(map(abs, [*of_points, *of_gradients]))
        longest = Fraction(float(reach * (1 + 2 * PRECISION)))
        points.append(sum(c * vector for c, vector in terms if c) - longest * basis[normal])
        inherited = sum(abs(c) * error for c, error in zip(of_points, errors, strict=True))
        errors.append(inherited + reach * PRECISION)
    xs = range(len(basis), len(basis) + rounds)
    constraints = [Constraint([InnerProduct(1, z, z)], 1) for z in (*range(len(basis)), *xs[1:])]
    constraints += [  # n_t points out of the ball at x_t
        Constraint([InnerProduct(1, normal, z), InnerProduct(-1, normal, x)], 0)
        for normal, x in zip(normals, xs[1:], strict=True)
        for z in (u, *xs)
        if z != x
    ]
    regret, curvature = [], Fraction(strong)
    for g, x in zip(gradients, xs, strict=True):
        regret += [InnerProduct(1, g, x), InnerProduct(-1, g, u)]
        regret += [
            InnerProduct(-curvature / 2, u, u),
            InnerProduct(curvature, u, x),
            InnerProduct(-curvature / 2, x, x),
        ]
    error = max(errors)
    return Programme(
        np.array([*basis, *points]), regret, constraints, 2 * error + error**2 + 2 * PRECISION
    )
