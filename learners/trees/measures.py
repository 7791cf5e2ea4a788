"""Exact numbers about trees, for claims."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from learners.arguments import require_unaltered, whole
from learners.concepts.domains import Bits
from learners.concepts.expressions import Literal, everything
from learners.data.information import as_data
from learners.data.small import Data
from learners.protocols import Array
from learners.trees.learner import TreeLearner
from learners.trees.tree import LEAF, Tree

MAX_CELLS = 2_000_000


def _checked(learner: object) -> TreeLearner:
    if not isinstance(learner, TreeLearner):
        raise ValueError(f"{learner!r} is not ID3(...) or SmallestTree()")
    require_unaltered(learner)
    return learner


def _tree(learner: TreeLearner, D: Data) -> Tree:
    return _checked(learner).grow(as_data(D).dataset())


def leaves(learner: TreeLearner, D: Data) -> int:
    """The number of non-empty leaves in the tree that the learner grows on D."""
    return _tree(learner, D).leaves if as_data(D).rows else 0


def training_errors(learner: TreeLearner, D: Data) -> int:
    """The number of examples in D that the learner's tree on D gets wrong."""
    if not as_data(D).rows:
        return 0
    tree = _tree(learner, D)
    return D.size - int(tree.counts[tree.tested == LEAF].max(axis=1).sum())


def _require_few(samples: int, D: Data) -> None:
    if samples * D.size > MAX_CELLS:
        raise ValueError(
            f"every sample is listed, and samples times rows is limited to {MAX_CELLS:,}"
        )


def expected_error(learner: TreeLearner, D: Data, size: int) -> Fraction:
    """The expected error on D, after training on `size` examples drawn from D with replacement."""
    data, size = as_data(D).dataset(), whole("size", size, 0, 100)
    _require_few(math.comb(D.size + size - 1, size), D)
    draws = list(map(Counter, combinations_with_replacement(range(D.size), size)))
    samples = np.array([[draw[row] for row in range(D.size)] for draw in draws])
    errors = np.sum(_checked(learner).labels_after(data, samples) != data.labels, axis=1)
    orders = [math.factorial(size) // math.prod(map(math.factorial, d.values())) for d in draws]
    return Fraction(sum(map(int.__mul__, orders, errors.tolist())), D.size ** (size + 1))


def split_chance(learner: TreeLearner, D: Data) -> Fraction:
    """The chance that the learner's tree has a test, if D's classes are replaced by fair coins."""
    _require_few(count := 2 ** as_data(D).size, D)
    both = Data((x, y) for x, _ in D.rows for y in (0, 1)).dataset()
    rows = np.array(list(product((0, 1), repeat=D.size))) + 2 * np.arange(D.size)
    roots = np.repeat(np.arange(count), D.size)
    forest = _checked(learner).grow(both.taking(rows.ravel()), None, roots)
    return Fraction(int(np.sum(forest.tested[:count] != LEAF)), count)


def count_trees(n: int) -> int:
    """The number of decision trees on n bits that test no bit twice on a path."""
    count = 2
    for bits in range(1, whole("n", n, 0, 16) + 1):
        count = 2 + bits * count**2
    return count


def shortest_formula(D: Data) -> int:
    """The fewest literals in a formula of and, or and not, for a truth table of up to 4 bits."""
    labels = dict(as_data(D).rows)
    is_whole = 1 <= D.width <= 4 and D.size == len(labels) and labels.keys() == set(Bits(D.width))
    if not is_whole or not set(labels.values()) <= {0, 1}:
        raise ValueError(
            "the data set must have each instance of 1 to 4 bits once, with the class 0 or 1"
        )
    table = sum(labels[x] << i for i, x in enumerate(Bits(D.width)))
    return next(length for length in range(17) if table in _tables_of_length(D.width, length))


@cache
def _tables_of_length(n: int, length: int) -> Array:
    """The truth tables whose shortest formula has exactly `length` literals."""
    if length <= 1:
        literals = [Literal(i, bit).table(n) for i in range(n) for bit in (0, 1)]
        return np.array(literals if length else [0, everything(n)])
    found = np.zeros(everything(n) + 1, bool)
    for left in range(1, length // 2 + 1):
        for table in _tables_of_length(n, left):
            found[table & _tables_of_length(n, length - left)] = True
    found |= found[::-1]  # an or is a negated and of negations, which are as long
    for shorter in range(length):
        found[_tables_of_length(n, shorter)] = False
    return np.flatnonzero(found)
