"""Growing trees from the top, one level at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from learners.data.dataset import Dataset
from learners.protocols import Array
from learners.trees.splits import AtNodes
from learners.trees.tree import LEAF, NO_PARENT, UNKNOWN, WIDTH, Tree


class Choice(NamedTuple):
    """For each node: the attribute to test, or LEAF; and the codes around a threshold."""

    tested: Array
    below: Array
    above: Array


Chooser = Callable[[Array, AtNodes], Choice]
"""Chooses the tests, given the rows at the nodes that have mixed classes, and their `AtNodes`."""


def grow(
    data: Dataset, choose: Chooser, weights: Array | None = None, roots: Array | None = None
) -> Tree:
    """The tree that `choose` builds. For a forest, `roots` gives each example's tree."""
    classes, rows = len(data.target.values), np.arange(len(data))
    nodes = np.zeros(len(data), int) if roots is None else roots
    parent = np.full(nodes.max() + 1, NO_PARENT)
    branch, first, levels = np.zeros(len(parent), int), 0, []
    is_numeric = np.array([attribute.is_numeric for attribute in data.attributes], bool)
    missing = np.array([len(attribute.values) for attribute in data.attributes], int)
    while len(parent):
        labels, weight = data.labels[rows], None if weights is None else weights[rows]
        counts = np.bincount(nodes * classes + labels, weight, len(parent) * classes)
        counts = counts.reshape(-1, classes).astype(int)

        # A node with one class is a leaf. So is one that `choose` finds no test for.
        is_mixed = np.count_nonzero(counts, axis=1) > 1
        tested, below, above = np.full((3, len(parent)), LEAF)
        if (here := is_mixed[nodes]).any():
            numbers, weight = np.cumsum(is_mixed) - 1, None if weight is None else weight[here]
            at = AtNodes(numbers[nodes[here]], labels[here], weight, counts[is_mixed])
            tested[is_mixed], below[is_mixed], above[is_mixed] = choose(rows[here], at)
        levels.append((parent, branch, tested, _thresholds(data, tested, below, above), counts))

        # Each value that occurs gets a child.
        rows, nodes = (column[tested[nodes] != LEAF] for column in (rows, nodes))
        attribute = tested[nodes]
        code = data.codes[attribute, rows]
        side = np.where(code == missing[attribute], UNKNOWN, code > below[nodes])
        keys = nodes * WIDTH + np.where(is_numeric[attribute], side, code)
        children, nodes = np.unique(keys, return_inverse=True)
        parent, branch, first = first + children // WIDTH, children % WIDTH, first + len(parent)
    return Tree(data.attributes, data.target, *map(np.concatenate, zip(*levels, strict=True)))


def _thresholds(data: Dataset, tested: Array, below: Array, above: Array) -> Array:
    """Each node's threshold: a midpoint; inf to split off missing values; NaN for a category."""
    thresholds = np.full(len(tested), np.nan)
    for i in set(tested.tolist()) - {LEAF}:
        if (attribute := data.attributes[i]).is_numeric:
            here, last = tested == i, len(attribute.values) - 1
            low, high = (attribute.values[np.minimum(x[here], last)] * 1.0 for x in (below, above))
            with np.errstate(invalid="ignore"):
                middle = low / 2 + high / 2
            between = np.where(middle < high, middle, low)  # adjacent floats have no midpoint
            # Thresholds are printed in full, so prefer 0.4 to 0.39999999999999997.
            short = np.array([float(f"{x:.15g}") for x in between.tolist()])
            between = np.where((low <= short) & (short < high), short, between)
            thresholds[here] = np.where(above[here] > last, np.inf, between)
    return thresholds
