"""Learners from statistical queries. A user's own needs only a `learn` method like these."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

import numpy as np

from learners.arguments import Declared, Ratio, whole, within
from learners.concepts.base import Concept
from learners.concepts.boolean import Parities
from learners.concepts.domains import MAX_BITS, Bits
from learners.concepts.expressions import And
from learners.protocols import Array, Oracle, Query, StatisticalLearner


class _WithTolerance(Declared, StatisticalLearner):
    def __init__(self, n: int, theta: Ratio, mu: Ratio, **others: Any) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        self.theta, self.mu = within("theta", theta, "(0, inf)"), within("mu", mu, "(0, 1)")
        super().__init__(n=self.n, theta=self.theta, mu=self.mu, **others)
        self.domain, self.tolerance = Bits(self.n), (self.mu, self.theta)


@dataclass(frozen=True)
class _FalseOnAPositive:
    coordinate: int
    bit: int

    def __call__(self, x: tuple[int, ...], label: int) -> bool:
        return label == 1 and x[self.coordinate] != self.bit


class SQMonomials(_WithTolerance):
    """Learns a monomial by statistical queries: keeps the literals seldom false on positives."""

    def __init__(self, n: int, theta: Ratio, mu: Ratio = Fraction(1, 2)) -> None:
        super().__init__(n, theta, mu)
        self.literals = list(product(range(self.n), (1, 0)))
        self.screen: Sequence[Query] = [_FalseOnAPositive(*literal) for literal in self.literals]

    def learn(self, oracle: Oracle) -> Concept:
        answers = [oracle(query, self.mu, self.theta) for query in self.screen]
        pairs = zip(self.literals, answers, strict=True)
        return And.of(literal for literal, answer in pairs if answer in (0, None))

    def screened(self, negligible: Array, xs: Sequence[Any]) -> Array:
        coordinates, bits = np.array(self.literals).T
        falsified = np.array(xs)[:, coordinates] != bits
        kept = negligible.reshape(-1, len(self.literals)).astype(np.float32)
        labels: Array = kept @ falsified.T.astype(np.float32) == 0
        return labels.reshape(*negligible.shape[:-1], -1)


@dataclass(frozen=True)
class _Wrong:
    concept: Concept

    def __call__(self, x: tuple[int, ...], label: int) -> bool:
        return self.concept(x) != label


class SQParities(_WithTolerance):
    """Learns a parity by asking for the error of up to `tries` of them, until one is negligible.

    No learner does fundamentally better: a wrong parity's statistics say nothing of the right one.
    """

    def __init__(
        self, n: int, theta: Ratio, mu: Ratio = Fraction(1, 2), tries: int | None = None
    ) -> None:
        self.tries = None if tries is None else whole("tries", tries, 1, 2**16)
        super().__init__(n, theta, mu, tries=self.tries)
        if self.tries is None:
            whole("n", n, 1, 16)

    def learn(self, oracle: Oracle) -> Concept:
        for parity in islice(Parities(self.n), self.tries):
            if oracle(_Wrong(parity), self.mu, self.theta) in (0, None):
                break
        return parity
