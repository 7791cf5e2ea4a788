"""Learning decision lists and juntas from a sample."""

import math
from functools import reduce
from itertools import combinations
from operator import or_

from learners.arguments import brief, whole
from learners.batch.distinct import DistinctFitter
from learners.concepts.base import Concept
from learners.concepts.domains import MAX_BITS, Bits
from learners.concepts.expressions import Instance
from learners.online.rules import MAX_TERMS, TermLearner


class GreedyDecisionList(TermLearner, DistinctFitter):
    """Rivest's greedy learner of k-decision lists from a sample.

    It keeps appending the first term that covers some remaining examples, all of one label. An
    instance that no rule covers is labelled 0.
    """

    def hypothesis(self, positives: list[Instance], negatives: list[Instance]) -> Concept:
        remaining = [list(map(self.true_terms, xs)) for xs in (negatives, positives)]
        rules = []
        while True:
            of_negatives, of_positives = (reduce(or_, terms, 0) for terms in remaining)
            if not (pure := of_negatives ^ of_positives):
                break
            first = pure & -pure
            rules.append((first, int(first & of_positives != 0)))
            remaining = [[terms for terms in group if not terms & first] for group in remaining]

        def decide(x: Instance) -> int:
            firing = self.true_terms(x)
            return next((label for term, label in rules if term & firing), 0)

        return decide


class FirstJunta(DistinctFitter):
    """Learns a k-junta: the truth table on the first k variables that fit the sample.

    An unseen row is labelled 0. If no k variables fit, it takes the first k with the fewest rows
    that have both labels, and labels those rows 1.
    """

    def __init__(self, n: int, k: int) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        self.k = whole("k", k, 0, min(self.n, 20))
        if (subsets := math.comb(self.n, self.k)) > MAX_TERMS:
            raise ValueError(f"there are {brief(subsets)} subsets; the limit is {MAX_TERMS:,}")
        super().__init__(n=self.n, k=self.k)
        self.domain, self.cost = Bits(self.n), 0.2 + subsets / 20

    def hypothesis(self, positives: list[Instance], negatives: list[Instance]) -> Concept:
        def rows(xs: list[Instance], variables: tuple[int, ...]) -> set[Instance]:
            return {tuple([x[i] for i in variables]) for x in xs}

        subsets = combinations(range(self.n), self.k)
        chosen = min(subsets, key=lambda s: len(rows(positives, s) & rows(negatives, s)))
        true_rows = rows(positives, chosen)
        return lambda x: int(rows([x], chosen) <= true_rows)
