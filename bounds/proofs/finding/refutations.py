"""Building a refutation of clauses that z3 has found to contradict each other."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from bounds.proofs.finding.cuts import eliminations, likely_roots
from bounds.proofs.finding.products import layers, zero_sum
from bounds.proofs.finding.solver import Solver, names_in
from bounds.proofs.trusted.checker import Clause, Refutation, SignLiteral
from bounds.proofs.trusted.polynomials import Polynomial

# Budgets at effort 1.
FEW_TERMS, MANY_TERMS = 1000, 40_000
"""The most terms in a layer of products: on the first try, and on the last."""
PROGRAMS = 300
ELIMINATIONS, TRIES = 40, 6
"""How many unknowns to cancel in all, and how many ways to try each time."""

Refuter = Callable[[list[Clause]], Refutation | None]
"""Refutes the clauses of a case, whose last one is the literal that the case adds."""


class RefutationBuilder:
    """Builds one refutation. In each method, `core` is a contradictory subset of `clauses`."""

    def __init__(self, solver: Solver, effort: float) -> None:
        self.solver, self.many_terms = solver, MANY_TERMS * effort
        self.programs, self.eliminations = PROGRAMS * effort, ELIMINATIONS * effort

    def refute(self, clauses: list[Clause], core: list[Clause]) -> Refutation | None:
        split = min((clause for clause in core if len(clause) != 1), key=len, default=None)
        if split is None:
            return (
                self._sum(clauses, core, [0, 1], FEW_TERMS)
                or self._by_elimination(clauses, core)
                or self._directly(clauses, core)
            )
        cases, rest = [], [clause for clause in core if clause != split]
        for literal in split:
            own_core = self.solver.minimal_core([(literal,), *rest])
            if (case := self.refute([*clauses, (literal,)], own_core)) is None:
                return None
            cases.append(case)
        return {"clause": clauses.index(split), "cases": cases}

    def _directly(self, clauses: list[Clause], core: list[Clause]) -> Refutation | None:
        roots = likely_roots([literal for (literal,) in core])
        with_squares = self._with_squares(clauses, core, roots) if roots else None
        return with_squares or self._sum(clauses, core, [0, 1, 2], self.many_terms)

    def _by_elimination(self, clauses: list[Clause], core: list[Clause]) -> Refutation | None:
        """Cancel an unknown between two literals, replace one by the result, and refute that."""
        for kept, replaced, p in islice(eliminations([literal for (literal,) in core]), TRIES):
            others = [clause for clause in core if clause != (replaced,)]
            signs = [c for c in others if names_in([c]) <= p.names and c != (kept,)]
            for derived in (SignLiteral(q, r) for r in (">", ">=") for q in (p, -p)):
                if (derived,) in clauses or self.eliminations <= 0:
                    continue
                cases = [derived.negation, (kept,), (replaced,), *signs], [(derived,), *others]
                if all(map(self.solver.quick_core, cases)):
                    self.eliminations -= 1
                    step, rest = map(self.solver.minimal_core, cases)
                    denied = partial(self._in_one_step, core=step)
                    return _cut(clauses, derived, denied, partial(self.refute, core=rest))
        return None

    def _in_one_step(self, clauses: list[Clause], core: list[Clause]) -> Refutation | None:
        return self._sum(clauses, core, [0], FEW_TERMS) or self._directly(clauses, core)

    def _with_squares(
        self, clauses: list[Clause], core: list[Clause], roots: Sequence[Polynomial]
    ) -> Refutation | None:
        """Split on the sign of each polynomial, so that its square is a product of literals."""
        if not roots:
            return self._sum(clauses, core, [0, 1], self.many_terms / 4)

        def case(more: list[Clause]) -> Refutation | None:
            return self._with_squares(more, [*core, more[-1]], roots[1:])

        return _cut(clauses, SignLiteral(roots[0], ">"), case, case)

    def _sum(
        self, clauses: list[Clause], core: list[Clause], slacks: Sequence[int], most_terms: float
    ) -> Refutation | None:
        units = list(dict.fromkeys([*core, *limits_for(core, clauses)]))
        literals, places = [literal for (literal,) in units], list(map(clauses.index, units))
        for products in (x for slack in slacks for x in layers(literals, slack, most_terms)):
            self.programs -= 1
            if self.programs < 0:
                break
            if found := zero_sum(literals, products, self.solver):
                terms = ([str(k), [places[i] for i in x.literals], list(x.names)] for k, x in found)
                return {"sum": list(terms)}
        return None


def limits_for(core: Sequence[Clause], clauses: Sequence[Clause]) -> list[Clause]:
    """The clauses on a single unknown of the core. Products may need one that z3 left out."""
    names = names_in(core)
    limits = (c for c in clauses if len(c) == 1 and len(c[0].polynomial.names) == 1)
    return [clause for clause in limits if clause[0].polynomial.names <= names]


def _cut(
    clauses: list[Clause], literal: SignLiteral, denied: Refuter, held: Refuter
) -> Refutation | None:
    """A refutation by two cases: `denied` refutes the literal's negation, `held` the literal."""
    if (without := denied([*clauses, literal.negation])) is None:
        return None
    if (with_it := held([*clauses, (literal,)])) is None:
        return None
    is_strict = literal.relation == ">"
    p = literal.polynomial if is_strict else -literal.polynomial
    cases = [with_it, without] if is_strict else [without, with_it]
    return {"sign": [[str(c), list(monomial)] for monomial, c in p.terms.items()], "cases": cases}
