"""Answering the checker's questions: z3 picks the clauses, and `refutations` refutes them."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random

from bounds.proofs.finding.refutations import RefutationBuilder, limits_for
from bounds.proofs.finding.solver import Solver, SolverAnswer, names_in, size_of
from bounds.proofs.trusted.checker import Clause, Entry, Question, SignLiteral, text_of
from bounds.proofs.trusted.polynomials import Polynomial

# Budgets at effort 1. Work is in z3's units.
GOAL_WORK, SIDE_WORK = 1_500_000, 300_000
LEMMA_ROUNDS, LEMMAS_A_ROUND = 16, 12


class Finder:
    """An `AnswerSource` that searches for its answers. It raises OutOfTime at the deadline."""

    def __init__(self, rng: Random, effort: float = 1, deadline: float = math.inf) -> None:
        self.solver, self.effort = Solver(rng, effort, deadline), effort
        self.guess: Mapping[str, Fraction] = {}
        """The solver's counterexample to the last main goal. It may be spurious."""
        self.gave_up = False
        """True if the last main goal was neither proved nor found false within the budgets."""

    def __call__(self, question: Question) -> Iterator[Entry]:
        found, solution = self._answer(question)
        refutation = None
        if found:
            core = self.solver.minimal_core(found)
            clauses = list(dict.fromkeys([*core, *limits_for(core, question.known)]))
            refutation = RefutationBuilder(self.solver, self.effort).refute(clauses, core)
        if question.is_main:
            self.guess, self.gave_up = solution or {}, solution is None and not refutation
        if refutation:
            yield {"uses": [text_of(clause) for clause in clauses], "refutation": refutation}

    def _answer(self, question: Question) -> SolverAnswer:
        """Ask z3 whether the goal's negation contradicts the known clauses and the lemmas.

        A lemma is added only once a solution breaks it.
        """
        names = names_in(question.denial)
        near = [*question.denial, *(c for c in question.known if names_in([c]) <= names)]
        if core := self.solver.quick_core(near):
            return SolverAnswer(core)
        clauses = [*question.denial, *question.known]
        for _ in range(math.ceil(LEMMA_ROUNDS * max(1, self.effort))):
            answer = self.solver.solve(clauses, GOAL_WORK if question.is_main else SIDE_WORK)
            if (solution := answer.solution) is None:
                return answer
            unused = ((c for c in group if c not in clauses) for group in question.lemmas)
            broken = ([c for c in group if _breaks(solution, c)] for group in unused)
            if not (lemmas := next(filter(None, broken), None)):
                return answer
            clauses += sorted(lemmas, key=size_of)[:LEMMAS_A_ROUND]
        return SolverAnswer()


def _breaks(solution: Mapping[str, Fraction], clause: Clause) -> bool:
    def holds(p: Polynomial, relation: str) -> bool | None:
        terms = (c * math.prod(solution.get(x, 0) for x in m) for m, c in p.terms.items())
        return SignLiteral(Polynomial.of(sum(terms)), relation).truth

    return not any(holds(*literal) for literal in clause)
