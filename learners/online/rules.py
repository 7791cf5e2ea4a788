"""Online learners that keep a status for every short clause or term."""

from functools import lru_cache
from typing import Any

from learners.arguments import Declared, brief, whole
from learners.concepts.domains import Bits
from learners.concepts.expressions import Instance
from learners.concepts.generated import MAX_VARIABLES, count_literal_sets, literal_sets
from learners.protocols import Learner, Predictor

MAX_TERMS = 200_000


class TermLearner(Declared, Learner):
    """A learner over the terms of at most k literals, shortest first. Sets of them are bit sets."""

    def __init__(self, n: int, k: int) -> None:
        self.n = whole("n", n, 1, MAX_VARIABLES)
        self.k = whole("k", k, 1, self.n)
        count = count_literal_sets(self.n, self.k)
        if count > MAX_TERMS:
            raise ValueError(f"there are {brief(count)} terms; the limit is {MAX_TERMS:,}")
        super().__init__(n=self.n, k=self.k)
        self.domain, self.cost = Bits(self.n), 1 + self.n * (0.02 + count / 100_000)
        self.all_terms = (1 << count) - 1

    def true_terms(self, x: Instance) -> int:
        false = 0
        for bit, containing in zip(x, _containing(self.n, self.k), strict=True):
            false |= containing[1 - bit]
        return self.all_terms ^ false


@lru_cache(maxsize=4)
def _containing(n: int, k: int) -> list[list[int]]:
    """For each variable and bit, the terms with that literal."""
    flags = [[bytearray(count_literal_sets(n, k) // 8 + 1) for _ in (0, 1)] for _ in range(n)]
    for number, term in enumerate(literal_sets(n, range(k + 1))):
        for literal in term:
            flags[literal.index][literal.bit][number // 8] |= 1 << number % 8
    return [[int.from_bytes(row, "little") for row in pair] for pair in flags]


class TermElimination(TermLearner, Predictor[int]):
    """For k-DNF: keeps the terms of 1 to k literals that no negative example satisfies."""

    keeps = "terms"

    @property
    def symbols(self) -> dict[str, Any]:
        return {**self.arguments, "keeps": self.keeps}

    def start(self) -> int:
        return self.all_terms - 1

    def predict(self, kept: int, x: Instance) -> int:
        return int(kept & self.true_terms(x) != 0)

    def update(self, kept: int, x: Instance, y: int) -> int:
        return kept if y else kept & ~self.true_terms(x)


class ClauseElimination(TermElimination):
    """For k-CNF: keeps the clauses of 1 to k literals that no positive example falsifies."""

    keeps = "clauses"

    # A clause is the negation of a term, so this is the dual learner with the labels exchanged.
    def predict(self, kept: int, x: Instance) -> int:
        return 1 - super().predict(kept, x)

    def update(self, kept: int, x: Instance, y: int) -> int:
        return super().update(kept, x, 1 - y)


Levels = tuple[tuple[int, int], ...]
"""The rules on each level, as two bit sets of terms: those that predict 0, and those for 1."""


class LevelledDecisionList(TermLearner, Predictor[Levels]):
    """Learns a k-decision list online, by keeping every possible rule on one of several levels.

    The first level on which a rule fires predicts, and a conflict predicts 1. Every rule starts on
    the first level. A mistake moves that level's wrong rules down by one.
    """

    def start(self) -> Levels:
        return ((self.all_terms, self.all_terms),)

    def _first(self, levels: Levels, firing: int) -> int:
        return next(i for i, rules in enumerate(levels) if (rules[0] | rules[1]) & firing)

    def predict(self, levels: Levels, x: Instance) -> int:
        firing = self.true_terms(x)
        return int(levels[self._first(levels, firing)][1] & firing != 0)

    def update(self, levels: Levels, x: Instance, y: int) -> Levels:
        if self.predict(levels, x) == y:
            return levels
        firing, moved = self.true_terms(x), [*map(list, levels), [0, 0]]
        level = self._first(levels, firing)
        wrong = moved[level][1 - y] & firing
        moved[level][1 - y] ^= wrong
        moved[level + 1][1 - y] |= wrong
        return tuple((for_0, for_1) for for_0, for_1 in moved[: max(len(levels), level + 2)])
