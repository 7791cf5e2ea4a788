"""Classes of DNF and CNF formulas."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from learners.arguments import whole
from learners.concepts.expressions import And, Expression, Gate, Literal, Or, operands
from learners.concepts.generated import (
    Expressions,
    count_literal_sets,
    literal_sets,
    random_literals,
)

MAX_PARTS = 10_000


class _NormalForms(Expressions):
    """DNFs or CNFs of at most `most_parts` terms or clauses, each of at most `widest` literals."""

    outer: type[Gate] = Or
    inner: type[Gate] = And

    def __init__(self, n: int, widest: Any, most_parts: Any, **limits: Any) -> None:
        checked = {k: x if x is None else whole(k, x, 0, MAX_PARTS) for k, x in limits.items()}
        super().__init__(n, **checked)
        self.widest = self.n if widest is None else min(self.n, int(widest))
        parts = self.count_parts()
        self.most_parts = parts if most_parts is None else int(most_parts)
        subsets = sum(math.comb(parts, j) for j in range(min(self.most_parts, parts, 30) + 1))
        self.limit_size(math.log2(subsets))

    def widths(self) -> tuple[int, int]:
        """The CNF and DNF widths. Converting to the other form takes one literal from each part."""
        multiplied = min(self.n, self.most_parts)
        return (multiplied, self.widest) if self.outer is Or else (self.widest, multiplied)

    def count_parts(self) -> int:
        return count_literal_sets(self.n, self.widest)

    def admits(self, part: Sequence[Literal]) -> bool:
        return len(part) <= self.widest

    def usage(self, parts: Sequence[Expression]) -> Hashable | None:
        """How much these parts use of a joint limit, such as a variable's reads; None if over."""
        return ()

    def fits(self, expression: Expression) -> bool:
        parts = operands(expression, self.outer)
        groups: list[Any] = [operands(part, self.inner) for part in parts]
        is_flat = all(isinstance(literal, Literal) for group in groups for literal in group)
        is_short = len(parts) <= self.most_parts and self.usage(parts) is not None
        return is_flat and is_short and all(map(self.admits, groups))

    def forms(self) -> Iterator[Expression]:
        """The formulas by size. One is extended only if its truth table or usage is new."""
        admitted = filter(self.admits, literal_sets(self.n, range(self.widest + 1)))
        pieces = [(part, part.table(self.n)) for part in map(self.inner, admitted)]
        waiting = [(self.outer(), self.outer().table(self.n))]
        seen: set[Hashable] = set()
        for formula, table in waiting:
            yield formula
            for part, own in pieces if len(formula.parts) < self.most_parts else ():
                joined = table | own if self.outer is Or else table & own
                parts = (*formula.parts, part)
                if joined != table and (joined, used := self.usage(parts)) not in seen:
                    seen.add((joined, used))
                    if used is not None:
                        waiting.append((self.outer(parts), joined))

    def random_part(self, width: int, rng: Random) -> list[Literal]:
        return random_literals(self.n, width, rng)

    def draw(self, rng: Random) -> Expression:
        most = self.most_parts if self.most_parts <= 200 else min(self.most_parts, 3 * self.n)
        count = rng.choice([most, most, most, rng.randint(0, most), rng.randint(0, min(most, 2))])
        usual, spread = rng.randint(min(1, self.widest), self.widest), rng.choice([0, 0, 1, 2])
        near_usual = (usual + rng.randint(-spread, spread) for _ in range(count))
        widths = (min(self.widest, max(1, width)) for width in near_usual)
        return self.outer(dict.fromkeys(self.inner(self.random_part(w, rng)) for w in widths))

    def extremes(self, rng: Random) -> Sequence[Expression]:
        return [self.outer(), self.draw(rng)]


class DNFs(_NormalForms):
    """Disjunctions of at most `terms` terms of at most k literals. Either limit may be left out."""

    def __init__(self, n: int, k: int | None = None, terms: int | None = None) -> None:
        super().__init__(n, k, terms, k=k, terms=terms)


class CNFs(_NormalForms):
    """Conjunctions of at most `clauses` clauses of at most k literals. Either may be left out."""

    outer, inner = And, Or

    def __init__(self, n: int, k: int | None = None, clauses: int | None = None) -> None:
        super().__init__(n, k, clauses, k=k, clauses=clauses)


class MonotoneDNFs(_NormalForms):
    """Disjunctions of at most `terms` terms without negations."""

    def __init__(self, n: int, terms: int) -> None:
        super().__init__(n, None, terms, terms=terms)

    def count_parts(self) -> int:
        return 1 << self.n

    def admits(self, part: Sequence[Literal]) -> bool:
        return all(literal.bit for literal in part)

    def random_part(self, width: int, rng: Random) -> list[Literal]:
        return [Literal(literal.index) for literal in random_literals(self.n, width, rng)]


class HornSentences(_NormalForms):
    """Conjunctions of at most `clauses` clauses, each with at most one positive literal."""

    outer, inner = And, Or

    def __init__(self, n: int, clauses: int) -> None:
        super().__init__(n, None, clauses, clauses=clauses)

    def count_parts(self) -> int:
        return (self.n + 2) << (self.n - 1)

    def admits(self, part: Sequence[Literal]) -> bool:
        return sum(literal.bit for literal in part) <= 1

    def random_part(self, width: int, rng: Random) -> list[Literal]:
        variables = [literal.index for literal in random_literals(self.n, width, rng)]
        head = rng.choice([*variables * 3, None])
        return [Literal(i, int(i == head)) for i in variables]


class ReadTwiceDNFs(_NormalForms):
    """DNF formulas in which each variable occurs at most twice."""

    def __init__(self, n: int) -> None:
        super().__init__(n, None, 2 * whole("n", n, 1))

    def usage(self, parts: Sequence[Expression]) -> Hashable | None:
        reads = Counter(literal.index for part in parts for literal in part.literals())
        return frozenset(reads.items()) if max(reads.values(), default=0) <= 2 else None

    def draw(self, rng: Random) -> Expression:
        terms: list[list[Literal]] = [[] for _ in range(rng.randint(2, self.n + 1))]
        opposed = rng.choice([0, 0.5, 1])
        for i in range(self.n):
            first = Literal(i, rng.getrandbits(1))
            pair = first, ~first if rng.random() < opposed else first
            chosen = rng.sample(terms, rng.choice([2, 2, 2, 1]))
            for term, literal in zip(chosen, pair, strict=False):
                term.append(literal)
        return Or(And(term) for term in terms if term)
