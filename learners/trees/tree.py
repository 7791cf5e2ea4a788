"""A decision tree as arrays, so that no depth needs recursion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from learners.data.dataset import Attribute, spelt
from learners.protocols import Array
from learners.sheets.cells import MISSING

LEAF = NO_PARENT = -1
BELOW, ABOVE, UNKNOWN = range(3)
"""The branches of a numeric test. A category's branches are its codes."""
WIDTH = 2**31
"""A branch is keyed by its parent times this, plus its own number."""


@dataclass(frozen=True, eq=False)
class Tree:
    """A decision tree, or a forest with one root for each sample that was fitted.

    Nodes are in order of depth, then of parent, then of branch. Every node holds an example.
    """

    attributes: Sequence[Attribute]
    target: Attribute
    parent: Array
    branch: Array
    tested: Array
    threshold: Array
    counts: Array
    """The number of training examples, by node and class."""

    @property
    def leaves(self) -> int:
        return int(np.sum(self.tested == LEAF))

    @cached_property
    def majority(self) -> Array:
        """Each node's most frequent class. A tie goes to the class that sorts first."""
        return np.asarray(self.counts.argmax(axis=1))

    @cached_property
    def levels(self) -> list[slice]:
        ends = [0, int(np.searchsorted(self.parent, 0))]
        while ends[-1] < len(self.parent):
            ends.append(int(np.searchsorted(self.parent, ends[-1])))
        return [slice(*pair) for pair in pairwise(ends)]

    def children(self, node: int) -> range:
        return range(*np.searchsorted(self.parent, [node, node + 1]))

    def reached(self, numbers: Array, roots: Array | None = None) -> Array:
        """The node where each example ends: a leaf, or a node with no branch for its value."""
        nodes = np.zeros(numbers.shape[1], int) if roots is None else roots.copy()
        keys = np.append(self.parent * WIDTH + self.branch, WIDTH**2)
        moving = np.flatnonzero(self.tested[nodes] != LEAF)
        while moving.size:
            at = nodes[moving]
            x, threshold = numbers[self.tested[at], moving], self.threshold[at]
            sides = np.where(np.isnan(x), UNKNOWN, x > threshold)
            wanted = at * WIDTH + np.where(np.isnan(threshold), x, sides).astype(int)
            child = np.searchsorted(keys, wanted)
            goes_on = keys[child] == wanted
            nodes[moving[goes_on]] = child[goes_on]
            moving = moving[goes_on & (self.tested[nodes[moving]] != LEAF)]
        return nodes

    def labels(self, numbers: Array, roots: Array | None = None) -> Array:
        return np.asarray(self.majority[self.reached(numbers, roots)])

    def pruned(self, level: float) -> Tree:
        """The tree after pruning, bottom up, each split that chi-square finds insignificant."""
        from scipy.special import chdtri  # slow to import

        tested = self.tested.copy()
        for nodes in self.levels[:0:-1]:
            parents, firsts, widths = np.unique(self.parent[nodes], True, return_counts=True)
            observed, above = self.counts[nodes], self.counts[self.parent[nodes]]
            expected = above * (observed.sum(axis=1) / above.sum(axis=1))[:, None]
            deviations = (observed - expected) ** 2 / np.where(above > 0, expected, 1)
            statistic = np.add.reduceat(deviations.sum(axis=1), firsts)
            freedom = (widths - 1) * (np.count_nonzero(self.counts[parents], axis=1) - 1)
            is_lowest = np.maximum.reduceat(tested[nodes], firsts) == LEAF
            tested[parents[is_lowest & (statistic < chdtri(freedom, level))]] = LEAF
        kept = (self.parent == NO_PARENT) | (tested[self.parent] != LEAF)
        parent = np.where(self.parent == NO_PARENT, NO_PARENT, np.cumsum(kept)[self.parent] - 1)
        columns = parent, self.branch, tested, self.threshold, self.counts
        return Tree(self.attributes, self.target, *(column[kept] for column in columns))

    # Printing.

    def answer(self, node: int) -> str:
        """The condition on the branch into this node, such as "= sun" or "<= 6"."""
        parent, branch = self.parent[node], self.branch[node]
        attribute, threshold = self.attributes[self.tested[parent]], self.threshold[parent]
        if not attribute.is_numeric:
            return f"= {attribute.spelt(branch)}"
        if branch == UNKNOWN or threshold == np.inf:
            return f"{'=' if branch == UNKNOWN else '!='} {MISSING}"
        return f"{'>' if branch == ABOVE else '<='} {spelt(threshold)}"

    def verdict(self, node: int) -> str:
        """The node's class and number of examples as text, with the classes' shares if mixed."""
        counts, label = self.counts[node], self.target.spelt(self.majority[node])
        present = sorted(np.flatnonzero(counts), key=lambda y: -counts[y])
        shares = ", ".join(
            f"{self.target.spelt(y)}: {counts[y] / counts.sum():.0%}" for y in present[:4]
        )
        return f"{label} ({int(counts.sum()):,}{f'; {shares}' if len(present) > 1 else ''})"

    def walk(self, deepest: float = np.inf) -> Iterator[tuple[int, int]]:
        """Each node and its depth, parents first."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            if depth < deepest:
                waiting += [(child, depth + 1) for child in self.children(node)[::-1]]

    def lines(self, deepest: float = np.inf) -> Iterator[str]:
        for node, depth in self.walk(deepest):
            end = ""
            if self.tested[node] == LEAF:
                end = self.verdict(node)
            elif depth == deepest:
                end = f"{self.verdict(node)} …"
            if depth:
                test = f"{self.attributes[self.tested[self.parent[node]]].name} {self.answer(node)}"
                indent = "|  " * (depth - 1) if depth <= 30 else f"[depth {depth}] "
                yield indent + test + (f": {end}" if end else "")
            elif end:
                yield end
