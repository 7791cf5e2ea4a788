"""A proved upper limit on a programme's value, from a solver's multipliers, in exact arithmetic.

This is weak duality. Take the sum of the constraints' products, weighted by multipliers of 0 or
more, and subtract the regret. The result is M·Gram for a symmetric matrix M. If M is positive
semidefinite then M·Gram >= 0, so the regret is at most the weighted sum of the constraints' limits.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from adversaries.search.ceiling.programme import InnerProduct, Programme
from learners.protocols import Array

RAISES = 12
"""How many tries are made to get M positive definite, by raising the multipliers of the basis."""


def proved_limit(programme: Programme, proposed: Sequence[float]) -> Fraction | None:
    """An upper limit on the programme's value; None if these multipliers prove none."""
    if not all(map(math.isfinite, proposed)):
        return None
    multipliers = [Fraction(round(max(0.0, m) * 2**40), 2**40) for m in proposed]
    weighted = list(zip(multipliers, programme.constraints, strict=True))
    products = [p._replace(factor=m * p.factor) for m, each in weighted for p in each.products]
    products += [p._replace(factor=-p.factor) for p in programme.regret]
    matrix, unit = _matrix(products, programme.vectors)
    limit = Fraction(sum([m * each.limit for m, each in weighted]))
    limit += programme.error * sum(abs(Fraction(product.factor)) for product in products)
    size = len(matrix)
    shortfall = max(0, -np.linalg.eigvalsh((matrix / unit).astype(float))[0])
    for attempt in range(RAISES):
        raised = math.ceil(Fraction(1.01 * shortfall + 1e-11 * 4**attempt) * unit)
        if is_positive_definite(matrix + raised * np.identity(size, int).astype(object)):
            return limit + Fraction(raised * size, unit)
    return None


def _matrix(products: Iterable[InnerProduct], vectors: Array) -> tuple[Array, int]:
    """The symmetric matrix of the sum of the products, as whole numbers over a denominator."""
    factors = np.zeros((len(vectors), len(vectors)), int).astype(object)
    for factor, a, b in products:
        factors[a, b] += Fraction(factor, 2)
        factors[b, a] += Fraction(factor, 2)
    (factors, their_unit), (vectors, unit) = _whole(factors), _whole(vectors)
    return vectors.T @ factors @ vectors, their_unit * unit**2


def _whole(fractions: Array) -> tuple[Array, int]:
    unit = math.lcm(2**20, *(x.denominator for x in fractions.flat))
    return np.array([[int(x * unit) for x in row] for row in fractions], object), unit


def is_positive_definite(matrix: Array) -> bool:
    """Whether every pivot of a symmetric matrix of ints is above 0, by Bareiss's elimination."""
    earlier = 1
    while len(matrix):
        if (pivot := matrix[0, 0]) <= 0:
            return False
        matrix = (pivot * matrix[1:, 1:] - np.outer(matrix[1:, 0], matrix[0, 1:])) // earlier
        earlier = pivot
    return True
