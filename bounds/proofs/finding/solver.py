"""Asking z3 whether clauses have a real solution, within a budget."""

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

import z3

from bounds.proofs.trusted.checker import Clause
from bounds.proofs.trusted.polynomials import Polynomial

QUICK_WORK = 200_000
MAX_SECONDS = 3
"""The time for one try. It matters only where z3 fails to count its work."""
# Several short tries, each with the clauses in a new order, do better than one long one.
TRIES = (("smt", 20), ("qfnra-nlsat", 10)) * 4 + (("smt", 2), ("qfnra-nlsat", 2))


class OutOfTime(Exception):
    pass


class SolverAnswer(NamedTuple):
    """Both fields are None if z3 gave up."""

    core: list[Clause] | None = None
    """Some of the clauses, which contradict each other."""
    solution: dict[str, Fraction] | None = None
    """Values that meet the clauses, some perhaps rounded."""


class Solver:
    def __init__(self, rng: Random, effort: float, deadline: float) -> None:
        self.rng, self.effort, self.deadline = rng, effort, deadline
        self.context = z3.Context()
        self.symbols: dict[str, str] = {}
        self.formula = cache(self._formula)

    @property
    def seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return min(left, MAX_SECONDS * max(1, self.effort))

    def solve(
        self, clauses: Sequence[Clause], work: float, tries: int = len(TRIES)
    ) -> SolverAnswer:
        """A core or a solution. `work` is the budget in z3's units, which the tries share."""
        named = [f"(assert (! {self.formula(c)} :named c{i}))" for i, c in enumerate(clauses)]
        names = sorted(names_in(clauses))
        declared = "".join(f"(declare-const {self.symbols[name]} Real)" for name in names)
        for tactic, share in TRIES[:tries]:
            solver = z3.Then("simplify", "solve-eqs", tactic, ctx=self.context).solver()
            solver.set(rlimit=min(1 + int(work * self.effort / share), 2**31), unsat_core=True)
            solver.set(timeout=1 + int(1000 * self.seconds_left))
            solver.from_string("(set-option :produce-unsat-cores true)" + declared + "".join(named))
            if (answer := solver.check()) == z3.unsat:
                places = sorted(int(x.decl().name()[1:]) for x in solver.unsat_core())
                return SolverAnswer(core=[clauses[i] for i in places])
            if answer == z3.sat:
                model = solver.model()
                found = {symbol.name(): symbol for symbol in model.decls()}
                values = {x: found.get(self.symbols[x]) for x in names}
                return SolverAnswer(solution={x: _fraction(model, v) for x, v in values.items()})
            self.rng.shuffle(named)
        return SolverAnswer()

    def quick_core(self, clauses: Sequence[Clause]) -> list[Clause] | None:
        """Some of the clauses that contradict each other, if a quick try finds any."""
        return self.solve(clauses, QUICK_WORK, tries=2).core

    def minimal_core(self, clauses: Sequence[Clause]) -> list[Clause]:
        """Drop clauses, the largest first, for as long as z3 finds the rest contradictory."""
        core = self.quick_core(clauses) or list(dict.fromkeys(clauses))
        waiting = [sorted(core, key=size_of, reverse=True)]
        while waiting:
            part = list(filter(core.__contains__, waiting.pop()))
            if part and (smaller := self.quick_core([c for c in core if c not in part])):
                core = smaller
            elif len(part) > 1:
                halves = [part[: len(part) // 2], part[len(part) // 2 :]]
                waiting += reversed(halves if len(core) > 10 else [[clause] for clause in part])
        return core

    def _formula(self, clause: Clause) -> str:
        literals = (f"({relation.replace('==', '=')} {self._sum(p)} 0)" for p, relation in clause)
        return f"(or false {' '.join(literals)})"

    def _sum(self, p: Polynomial) -> str:
        terms = []
        for monomial, c in p.primitive.terms.items():
            symbols = [self.symbols.setdefault(x, f"v{len(self.symbols)}") for x in monomial]
            terms.append(f"(* {c if c > 0 else f'(- {-c})'} {' '.join(symbols)})")
        return f"(+ 0 {' '.join(terms)})"


def names_in(clauses: Sequence[Clause]) -> set[str]:
    return {name for clause in clauses for p, _ in clause for name in p.names}


def size_of(clause: Clause) -> int:
    return len(clause) * sum(1 + len(monomial) ** 2 for p, _ in clause for monomial in p.terms)


def _fraction(model: z3.ModelRef, symbol: z3.FuncDeclRef | None) -> Fraction:
    if symbol is None:
        return Fraction(0)
    value = model[symbol]
    return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_fraction())
