"""The exactly smallest tree, by dynamic programming over sets of examples."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from learners.data.dataset import Dataset
from learners.protocols import Array
from learners.trees.growing import Choice, grow
from learners.trees.learner import TreeLearner
from learners.trees.splits import AtNodes
from learners.trees.tree import LEAF, Tree

MAX_INSTANCES = 1024
MAX_STEPS = 3_000_000
Cut = tuple[int, int, int]
"""A test: its attribute, and the codes on either side of its threshold, as in `Choice`."""


class SmallestTree(TreeLearner):
    """Finds the tree with fewest training errors and then fewest leaves. For small data only."""

    cost = 10

    def __init__(self, *, categorical: str | Collection[str | int] = ()) -> None:
        super().__init__(categorical)

    def grow(self, data: Dataset, weights: Array | None = None, roots: Array | None = None) -> Tree:
        tree_of = np.zeros(len(data), int) if roots is None else roots
        weight = np.ones(len(data), int) if weights is None else weights
        solvers = [_Solver(data, rows, weight) for rows in _grouped(np.arange(len(data)), tree_of)]

        def choose(rows: Array, at: AtNodes) -> Choice:
            groups = _grouped(rows, at.nodes)
            return Choice(*np.array([solvers[tree_of[group[0]]].test(group) for group in groups]).T)

        return grow(data, choose, weights, roots)


def _grouped(rows: Array, groups: Array) -> list[Array]:
    return np.split(rows[np.argsort(groups, kind="stable")], np.cumsum(np.bincount(groups))[:-1])


class _Solver:
    """Finds the smallest tree for one sample. Sets of distinct instances are bit sets."""

    def __init__(self, data: Dataset, rows: Array, weights: Array) -> None:
        self.data, self.steps = data, 0
        votes: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for row in rows:
            votes[self._instance(row)][data.labels[row]] += weights[row]
            if len(votes) > MAX_INSTANCES:
                raise ValueError(f"the smallest tree is limited to {MAX_INSTANCES:,} distinct rows")
        self.bits = {x: 1 << i for i, x in enumerate(votes)}
        self.having: list[Counter[int]] = [Counter() for _ in data.attributes]
        self.best_for: Counter[int] = Counter()
        """For each class, the instances on which no other class is more frequent."""
        for x, bit in self.bits.items():
            most = max(votes[x].values())
            self.best_for.update({y: bit for y, n in votes[x].items() if n == most})
            for having, code in zip(self.having, x, strict=True):
                having[code] += bit
        self.solved: dict[int, tuple[int, Cut]] = {}

    def _instance(self, row: int) -> tuple[int, ...]:
        return tuple(self.data.codes[:, row].tolist())

    def test(self, rows: Array) -> Cut:
        wanted = sum({self.bits[self._instance(row)] for row in rows})
        waiting = [wanted]
        while waiting:
            if (subset := waiting[-1]) in self.solved:
                waiting.pop()
            elif any(not subset & ~instances for instances in self.best_for.values()):
                self.solved[subset] = 1, (LEAF, LEAF, LEAF)
            else:
                waiting += self._solve(subset)
        return self.solved[wanted][1]

    def _solve(self, subset: int) -> list[int]:
        """Solve the subset and return nothing; or return the parts that must be solved first."""
        splits = list(self._splits(subset))
        self.steps += len(splits) + sum(map(len, self.having)) // 2
        if self.steps > MAX_STEPS:
            raise ValueError("the smallest tree of this table is out of reach: that is NP-hard")
        if unsolved := [part for _, parts in splits for part in parts if part not in self.solved]:
            return unsolved
        sizes = ((sum(self.solved[part][0] for part in parts), test) for test, parts in splits)
        self.solved[subset] = min(sizes)
        return []

    def _splits(self, subset: int) -> Iterator[tuple[Cut, list[int]]]:
        for i, attribute in enumerate(self.data.attributes):
            having = self.having[i]
            parts = {code: part for code in sorted(having) if (part := having[code] & subset)}
            if not attribute.is_numeric and len(parts) > 1:
                yield (i, LEAF, LEAF), list(parts.values())
            below, missing = 0, parts.get(len(attribute.values), 0)
            for low, high in pairwise(parts) if attribute.is_numeric else ():
                below |= parts[low]
                yield (i, low, high), [p for p in (below, subset ^ below ^ missing, missing) if p]
