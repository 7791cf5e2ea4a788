"""The best test of one attribute, at many nodes at once.

Entropies are kept as totals in bits, n H = n lg n - sum of c lg c, which add up over parts.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from learners.data.dataset import Attribute
from learners.protocols import Array

TIE = 1e-12
"""Scores that differ by less are equal but for rounding."""


class AtNodes(NamedTuple):
    """The examples at the nodes that are being split. Those nodes are numbered from 0."""

    nodes: Array
    labels: Array
    weights: Array | None
    counts: Array
    """The number of examples, by node and class."""


class BestTests(NamedTuple):
    """The best test of one attribute at each node."""

    gain: Array
    """The information gain; minus infinity where the attribute is constant."""
    split_info: Array
    below: Array
    above: Array
    """The codes on either side of a numeric attribute's threshold."""

    @property
    def ratio(self) -> Array:
        return np.asarray(self.gain / np.maximum(self.split_info, 1e-300))


def xlgx(counts: Array) -> Array:
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))


def tally(keys: Array, weights: Array | None, limit: int) -> tuple[Array, Array]:
    """The distinct keys, which are below the limit, and the weight of each."""
    if limit <= 4 * len(keys):
        totals = np.bincount(keys, weights, limit)
        return (distinct := np.flatnonzero(totals)), totals[distinct]
    if weights is None:
        return np.unique(keys, return_counts=True)
    distinct, inverse = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(inverse, weights)


def run_starts(keys: Array) -> Array:
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))


def best_tests(attribute: Attribute, codes: Array, at: AtNodes) -> BestTests:
    """The best test at each node. A cell is a (node, value, class); a group is a (node, value)."""
    (nodes, classes), values = at.counts.shape, len(attribute.values) + 1
    keys = (at.nodes * values + codes) * classes + at.labels
    cells, counts = tally(keys, at.weights, nodes * values * classes)
    groups = cells // classes
    starts = run_starts(groups)
    node, code = np.divmod(groups[starts], values)
    firsts, sizes = run_starts(node), at.counts.sum(axis=1)
    if attribute.is_numeric:
        labels = cells - groups * classes
        by_class = (np.add.reduceat(counts * (labels == y), starts) for y in range(classes))
        parts, mixed, cut = _best_cuts(by_class, node, firsts, code == values - 1, at.counts)
    else:
        parts = np.add.reduceat(xlgx(np.add.reduceat(counts, starts)), firsts)
        mixed, cut = parts - np.add.reduceat(xlgx(counts), starts[firsts]), firsts
    gain = (xlgx(sizes) - xlgx(at.counts).sum(axis=1) - mixed) / sizes
    is_constant = np.diff(firsts, append=len(node)) == 1
    return BestTests(
        np.where(is_constant, -np.inf, np.where(gain < TIE, 0, gain)),
        np.where(is_constant, 1, (xlgx(sizes) - parts) / sizes),
        code[cut],
        code[np.minimum(cut + 1, len(code) - 1)],
    )


def _best_cuts(
    by_class: Iterable[Array], node: Array, firsts: Array, is_missing: Array, totals: Array
) -> tuple[Array, Array, Array]:
    """The best threshold at each node, and the first of them on a tie.

    Cutting after a group gives three parts: below, above and missing. The results are the sum of
    n lg n over the parts' sizes, the parts' total entropy, and the group that the cut follows.
    """
    missing_at = np.flatnonzero(is_missing)
    pure = np.zeros(len(node))
    sums = [np.zeros(len(node)) for _ in range(3 if missing_at.size else 2)]
    for counts, total in zip(by_class, totals.T, strict=True):
        running = np.cumsum(counts)
        below = running - (running[firsts] - counts[firsts])[node]
        sides = [below, total[node] - below]
        if missing_at.size:
            sides.append(np.bincount(node[missing_at], counts[missing_at], len(firsts))[node])
            sides[1] = sides[1] - sides[2]
        for side, size in zip(sides, sums, strict=True):
            pure += xlgx(side)
            size += side
    parts = sum(map(xlgx, sums), np.zeros(len(node)))
    mixed = parts - pure
    mixed[firsts[1:] - 1] = mixed[-1] = np.inf  # nothing lies beyond a node's last group
    least = np.minimum.reduceat(mixed, firsts) + TIE * totals.sum(axis=1)
    best = np.flatnonzero(mixed <= least[node])
    cut = best[run_starts(node[best])]
    return parts[cut], mixed[cut], cut
