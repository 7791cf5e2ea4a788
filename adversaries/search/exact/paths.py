"""Heaviest paths from node 0 of a graph, shortest first, and the loops that make them endless."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adversaries.core.budget import Budget
from learners.protocols import Array


class Layer(NamedTuple):
    """The heaviest paths of one length: each one's last node, weight, last edge and parent path."""

    nodes: Array
    weights: Array
    edges: Array
    parents: Array


def heaviest_of_each(groups: Array, weights: Array, best: Array) -> Array:
    """The index of each group's greatest weight, if it beats `best[group]`; that is then raised."""
    better = np.flatnonzero(weights > best[groups])
    groups, weights = groups[better], weights[better]
    np.maximum.at(best, groups, weights)
    tied = np.flatnonzero(weights == best[groups])
    return np.asarray(better[tied[np.unique(groups[tied], return_index=True)[1]]], np.int32)


class Paths:
    """Bellman-Ford, a layer at a time. Node v's edges are offsets[v] to offsets[v + 1].

    A path is dropped if a shorter one reaches its node with as much weight, unless
    `length_matters`. Weights are fractions if the gains are objects, and otherwise floats.
    """

    def __init__(
        self,
        offsets: Array,
        targets: Array,
        gains: Array,
        horizon: int | None,
        *,
        length_matters: bool = False,
    ) -> None:
        self.offsets, self.targets, self.gains, self.horizon = offsets, targets, gains, horizon
        self.length_matters, self.is_fractional = length_matters, gains.dtype == object
        self.best = np.full(len(offsets) - 1, -np.inf, object if self.is_fractional else float)
        self.best[0] = 0
        root = np.zeros(1, int)
        self.layers = [Layer(root, self.best[:1].copy(), root, root)]

    @property
    def finished(self) -> bool:
        return not len(self.layers[-1].nodes) or len(self.layers) - 1 == self.horizon

    def extend(self, budget: Budget) -> None:
        nodes, weights, _, _ = self.layers[-1]
        degrees = self.offsets[nodes + 1] - self.offsets[nodes]
        parents = np.repeat(np.arange(len(nodes), dtype=np.int32), degrees)
        edges = np.arange(len(parents)) + (self.offsets[nodes + 1] - np.cumsum(degrees))[parents]
        reached, totals = self.targets[edges], weights[parents] + self.gains[edges]
        if self.length_matters:
            self.best[reached] = -np.inf
        kept = heaviest_of_each(reached, totals, self.best)
        self.layers.append(Layer(reached[kept], totals[kept], edges[kept], parents[kept]))
        budget.charge(5 + len(edges) * self._cost_of_an_edge(weights) + len(kept) / 20)

    def _cost_of_an_edge(self, weights: Array) -> float:
        if not self.is_fractional:
            return 1 / 200
        bits: int = max(weight.denominator.bit_length() for weight in weights)
        return 0.4 + (bits / 2500) ** 2

    def lengths(self, budget: Budget) -> Iterator[int]:
        """Each length from 0 on, once its layer is there, until the paths or the budget end."""
        length = 0
        while length < len(self.layers):
            yield length
            length += 1
            if length == len(self.layers) and not self.finished and budget.left:
                self.extend(budget)

    def settle(self, budget: Budget) -> tuple[list[int], int] | None:
        """Extend all paths. If a loop adds weight, return a path's edges and the loop's start."""
        for length in self.lengths(budget):
            if self.horizon is None and length.bit_count() == 1 and not self.finished:
                # A path returns to a node only with more weight, so any repeat is such a loop.
                edges, seen = self.trace(length), {0: 0}
                for i, node in enumerate(self.targets[edges].tolist(), start=1):
                    if seen.setdefault(node, i) != i:
                        return edges[:i], seen[node]
        return None

    def reaching(self, weight: float, budget: Budget) -> list[int] | None:
        """The edges of a shortest path with at least this weight."""
        enough = (n for n in self.lengths(budget) if (self.layers[n].weights >= weight).any())
        return None if (length := next(enough, None)) is None else self.trace(length)

    def trace(self, length: int, end: int | None = None) -> list[int]:
        """The edges of the path to this end in its layer, by default to the heaviest."""
        end = int(self.layers[length].weights.argmax()) if end is None else end
        edges = []
        for layer in self.layers[length:0:-1]:
            edges.append(int(layer.edges[end]))
            end = layer.parents[end]
        return edges[::-1]
