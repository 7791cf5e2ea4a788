"""Finding products of literals that add up to zero, by linear programming."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from scipy.optimize import linprog
from scipy.sparse import coo_matrix
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from bounds.proofs.finding.solver import Solver
from bounds.proofs.trusted.checker import SignLiteral
from bounds.proofs.trusted.polynomials import Monomial, Polynomial, Rational

MAX_FACTORS = 10
MAX_PIVOTS, LINEAR_WORK = 20_000, 2_000_000
LARGE = 10**8
"""From this size of coefficient on, floats are too coarse, and z3 solves the linear program."""
POSITIVE: Monomial = ("",)
"""The key of an extra row of the program, which adds up the weights of the positive products."""

Coefficients = dict[Monomial, Any]


class Product(NamedTuple):
    """The product of the literals at these indices and of these unknowns, multiplied out."""

    literals: tuple[int, ...]
    polynomial: Polynomial
    names: Monomial = ()


def layers(
    literals: Sequence[SignLiteral], slack: int, most_terms: float
) -> Iterator[list[Product]]:
    """All products of at most one inequality, then of two, and so on.

    No unknown gets a power more than `slack` above its highest in the literals.
    """
    names = sorted({name for p, _ in literals for name in p.names})
    degrees = [[max(m.count(name) for m in [(), *p.terms]) for name in names] for p, _ in literals]
    factors = [i for i, x in enumerate(literals) if x.relation != "=="]
    products = [Product((), Polynomial.of(1))]
    layer = [(products[0], [max(column) + slack for column in zip(*degrees, strict=True)])]
    for _ in range(MAX_FACTORS):
        wanted = [
            (old, i, left)
            for old, room in layer
            for i in factors
            if i >= max(old.literals, default=0)
            and min(left := [a - b for a, b in zip(room, degrees[i], strict=True)], default=0) >= 0
        ]
        sizes = (len(old.polynomial.terms) * len(literals[i][0].terms) for old, i, _ in wanted)
        if sum(sizes) > most_terms or (not wanted and len(products) > 1):
            return
        layer = [
            (Product((*old.literals, i), old.polynomial * literals[i].polynomial), left)
            for old, i, left in wanted
        ]
        products += [product for product, _ in layer]
        yield products


def zero_sum(
    literals: Sequence[SignLiteral], products: Sequence[Product], solver: Solver
) -> list[tuple[int, Product]] | None:
    """Whole weights for some of the products, and for multiples of equations, that give 0."""
    columns = [*products, *_multiples_of_equations(literals, products)]
    vectors = [dict(column.polynomial.terms) for column in columns]
    for vector, product in zip(vectors, products, strict=False):
        if all(literals[i].relation == ">" for i in product.literals):
            vector[POSITIVE] = 1
    if all(-LARGE < c < LARGE for p, _ in literals for c in p.terms.values()):
        weights = _by_floats(vectors, len(products), solver.seconds_left)
    else:
        weights = _by_z3(vectors, len(products), solver)
    if not weights or any(weight < 0 and j < len(products) for j, weight in weights.items()):
        return None
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    return [(int(weight * scale), columns[j]) for j, weight in weights.items() if weight]


def _multiples_of_equations(
    literals: Sequence[SignLiteral], products: Sequence[Product]
) -> list[Product]:
    """Each equation, times the monomials that let one of its terms cancel another product's."""
    equations = {i: p for i, (p, relation) in enumerate(literals) if relation == "=="}
    multiples = {(i, Monomial()): Product((i,), p) for i, p in equations.items()}
    met = [*products, *multiples.values()]
    for _ in range(3 if equations else 0):
        known = len(multiples)
        for monomial in dict.fromkeys(m for product in met for m in product.polynomial.terms):
            for i, p in equations.items():
                for term in p.terms:
                    rest = _without(monomial, term) if term else None
                    if rest is not None and (i, rest) not in multiples:
                        multiples[i, rest] = Product((i,), p * Polynomial([(rest, 1)]), rest)
        met = list(multiples.values())[known:]
        if len(multiples) > 5000:
            break
    return list(multiples.values())


def _without(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    if divisor[0] not in monomial or Counter(divisor) - Counter(monomial):
        return None
    return tuple((Counter(monomial) - Counter(divisor)).elements())


# `_by_z3` and `_by_floats` solve the same linear program. The weighted sum of the vectors must be 1
# in the row POSITIVE and 0 in all others, and the first `signed` weights must be 0 or more.


def _by_z3(
    vectors: Sequence[Coefficients], signed: int, solver: Solver
) -> dict[int, Fraction] | None:
    rows: dict[Monomial, list[tuple[Monomial, Rational]]] = {POSITIVE: [((), -1)]}
    for j, vector in enumerate(vectors):
        for monomial, c in vector.items():
            rows.setdefault(monomial, []).append(((str(j),), c))
    literals = [SignLiteral(Polynomial(terms), "==") for terms in rows.values()]
    literals += [SignLiteral(Polynomial.of(str(j)), ">=") for j in range(signed)]
    solution = solver.solve(list(zip(literals)), LINEAR_WORK, tries=1).solution
    return {int(j): weight for j, weight in solution.items()} if solution else None


def _by_floats(
    vectors: Sequence[Coefficients], signed: int, seconds: float
) -> dict[int, Fraction] | None:
    """The columns are chosen in floats, and their weights are then solved for exactly."""
    rows: dict[Monomial, int] = {POSITIVE: 0}
    sizes = [max(map(abs, vector.values()), default=1) for vector in vectors]
    cells = [
        (c / sizes[j], rows.setdefault(monomial, len(rows)), j)
        for j, vector in enumerate(vectors)
        for monomial, c in vector.items()
    ]
    values, *places = zip(*cells, strict=True)
    free = len(vectors) - signed
    found = linprog(
        [1] * signed + [0] * free,
        A_eq=coo_matrix((values, places), (len(rows), len(vectors))),
        b_eq=[1] + [0] * (len(rows) - 1),
        bounds=[(0, None)] * signed + [(None, None)] * free,
        method="highs-ds",
        options={"maxiter": MAX_PIVOTS, "time_limit": seconds, "presolve": False},
    )
    chosen = [] if found.status else [j for j, x in enumerate(found.x) if abs(x) > 1e-13]
    return _exactly({j: vectors[j] for j in chosen}) if chosen else None


def _exactly(vectors: Mapping[int, Coefficients]) -> dict[int, Fraction] | None:
    places = list(vectors)
    columns: list[Coefficients] = [*vectors.values(), {POSITIVE: 1}]
    rows = dict.fromkeys(monomial for column in columns for monomial in column)
    entries = [[QQ(column.get(monomial, 0)) for column in columns] for monomial in rows]
    reduced, pivots = DomainMatrix(entries, (len(rows), len(columns)), QQ).to_sparse().rref()
    if len(places) in pivots:
        return None
    return {places[j]: Fraction(str(reduced[i, len(places)].element)) for i, j in enumerate(pivots)}
