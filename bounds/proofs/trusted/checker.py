"""The checker, which decides every step of a proof by multiplying polynomials.

A refutation of a list of clauses is one of three things, as JSON:

- `{"clause": i, "cases": [...]}` has a refutation for each literal of clause i, in which that
  literal is appended to the list as a clause of its own.
- `{"sign": p, "cases": [...]}` does the same for the true clause "p > 0 or p <= 0".
- `{"sum": [[weight, clauses, names], ...]}` gives terms that add up to the zero polynomial,
  although none is negative and one is positive. A term is the product of its weight, the
  polynomials of its clauses, which have one literal each, and its names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from bounds.proofs.trusted.polynomials import Polynomial, product


class SignLiteral(NamedTuple):
    """A literal of a clause. It compares a polynomial with 0, by >, >= or ==."""

    polynomial: Polynomial
    relation: str

    @property
    def negation(self) -> Clause:
        p = self.polynomial
        if self.relation == "==":
            return SignLiteral(p, ">"), SignLiteral(-p, ">")
        return (SignLiteral(-p, ">=" if self.relation == ">" else ">"),)

    @property
    def truth(self) -> bool | None:
        """Whether it holds; None if it has unknowns."""
        if (value := self.polynomial.constant) is None:
            return None
        return {">": value > 0, ">=": value >= 0, "==": value == 0}[self.relation]


Clause = tuple[SignLiteral, ...]
"""Says that one of its literals holds. The empty clause is false."""
Refutation = Mapping[str, Any]


def refutes(refutation: Refutation, clauses: Sequence[Clause]) -> bool:
    """True only if no real numbers meet all the clauses."""
    if "sum" in refutation:
        return _adds_up_to_zero(refutation["sum"], clauses)
    if "sign" in refutation:
        p = Polynomial((tuple(sorted(names)), int(c)) for c, names in refutation["sign"])
        split: Clause = SignLiteral(p, ">"), SignLiteral(-p, ">=")
    else:
        split = clauses[refutation["clause"]]
    cases = zip(split, refutation["cases"], strict=True)
    return all(refutes(case, [*clauses, (literal,)]) for literal, case in cases)


def _adds_up_to_zero(terms: Iterable[Any], clauses: Sequence[Clause]) -> bool:
    total, has_a_positive_term = Polynomial(), False
    for weight, chosen, names in terms:
        literals = [literal for (literal,) in (clauses[i] for i in chosen)]
        relations = {literal.relation for literal in literals}
        # A term with an equation in it is 0, whatever else it has.
        if "==" not in relations and (int(weight) <= 0 or names):
            return False
        has_a_positive_term |= relations <= {">"}
        factors = [*(x.polynomial for x in literals), *map(Polynomial.of, names)]
        total += product(factors, int(weight))
    return has_a_positive_term and not total.terms


def text_of(clause: Clause) -> str:
    return " or ".join(f"{p} {relation} 0" for p, relation in clause) or "false"


@dataclass(frozen=True)
class Question:
    """Asks whether a goal follows: whether `denial`, its negation, contradicts what is known."""

    goal: Clause
    denial: Sequence[Clause]
    known: Sequence[Clause]
    derive_lemmas: Callable[[], Sequence[Sequence[Clause]]]
    is_main: bool
    """True for a step of the proof, and false for a side question such as a sign."""

    @cached_property
    def lemmas(self) -> Sequence[Sequence[Clause]]:
        """Further true clauses, in groups, from the most promising down."""
        return self.derive_lemmas()


Entry = Mapping[str, Any]
"""One answer: under "uses" the clauses as text, and under "refutation" their refutation."""
Certificate = dict[str, list[Entry]]
"""The answers for each goal, by its text. A goal may come up in several cases."""
AnswerSource = Callable[[Question], Iterable[Entry]]
"""Proposes answers, from a solver or a saved certificate. It is not trusted."""


class Checker:
    def __init__(self, source: AnswerSource) -> None:
        self.source = source
        self.certificate: Certificate = {}
        """Every answer that has been accepted."""

    def clauses_used(self, question: Question) -> list[Clause] | None:
        """The clauses from which the goal follows; None if no answer shows that it does."""
        goal = text_of(question.goal)
        earlier = self.certificate.get(goal, [])
        for entry in chain(earlier, self.source(question)):
            if (used := _accepted(entry, question)) is not None:
                self.certificate[goal] = earlier if entry in earlier else [*earlier, entry]
                return used
        return None


def _accepted(entry: Entry, question: Question) -> list[Clause] | None:
    """The answer's clauses, if all were just derived and the refutation of them holds."""
    derived = {text_of(clause): clause for clause in (*question.denial, *question.known)}
    try:
        if not derived.keys() >= set(entry["uses"]):
            derived |= {text_of(clause): clause for clause in chain(*question.lemmas)}
        used = [derived[text] for text in entry["uses"]]
        return used if refutes(entry["refutation"], used) else None
    except (LookupError, TypeError, ValueError):
        return None
