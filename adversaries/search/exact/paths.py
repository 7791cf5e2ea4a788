"""Heaviest paths from node 0 of a graph, shortest first, and the loops that make them endless."""

from typing import NamedTuple

import numpy as np

from adversaries.core.budget import Budget
from learners.protocols import Array


class Layer(NamedTuple):
    """The nodes that paths of one length reach with more weight than any shorter path does."""

    nodes: Array
    weights: Array
    edges: Array
    parents: Array


class Paths:
    """Bellman-Ford, a layer at a time. Node v's edges are offsets[v] to offsets[v + 1]."""

    def __init__(self, offsets: Array, targets: Array, gains: Array, horizon: int | None) -> None:
        self.offsets, self.targets, self.gains, self.horizon = offsets, targets, gains, horizon
        self.best = np.full(len(offsets) - 1, -1)
        self.best[0] = 0
        root = np.zeros(1, int)
        self.layers = [Layer(root, root, root, root)]
        self.first_layer_with = [0]
        """For each weight, the length of the shortest path that has it."""

    @property
    def heaviest(self) -> int:
        return len(self.first_layer_with) - 1

    @property
    def finished(self) -> bool:
        return not len(self.layers[-1].nodes) or len(self.layers) - 1 == self.horizon

    def extend(self, budget: Budget) -> None:
        nodes, weights, _, _ = self.layers[-1]
        degrees = self.offsets[nodes + 1] - self.offsets[nodes]
        parents = np.repeat(np.arange(len(nodes)), degrees)
        edges = np.arange(len(parents)) + (self.offsets[nodes + 1] - np.cumsum(degrees))[parents]
        reached, totals = self.targets[edges], weights[parents] + self.gains[edges]
        better = np.flatnonzero(totals > self.best[reached])
        better = better[np.lexsort((-totals[better], reached[better]))]
        kept = better[np.diff(reached[better], prepend=-1) != 0]
        self.best[reached[kept]] = totals[kept]
        if totals[kept].max(initial=0) > self.heaviest:
            self.first_layer_with.append(len(self.layers))
        self.layers.append(Layer(reached[kept], totals[kept], edges[kept], parents[kept]))
        budget.charge(5 + len(edges) / 200)

    def settle(self, budget: Budget) -> tuple[list[int], int] | None:
        """Extend all paths. If a loop adds weight, return a path's edges and where it begins."""
        while not self.finished and budget.left:
            self.extend(budget)
            length = len(self.layers) - 1
            if self.horizon is None and length.bit_count() == 1 and not self.finished:
                # A path returns to a node only with more weight, so any repeat is such a loop.
                edges, seen = self._trace(length), {0: 0}
                for i, node in enumerate(self.targets[edges].tolist(), start=1):
                    if seen.setdefault(node, i) != i:
                        return edges[:i], seen[node]
        return None

    def reaching(self, weight: int, budget: Budget) -> list[int] | None:
        """The edges of a shortest path with this weight."""
        while self.heaviest < weight and not self.finished and budget.left:
            self.extend(budget)
        return self._trace(self.first_layer_with[weight]) if weight <= self.heaviest else None

    def _trace(self, length: int) -> list[int]:
        entry, edges = int(self.layers[length].weights.argmax()), []
        for layer in self.layers[length:0:-1]:
            edges.append(int(layer.edges[entry]))
            entry = layer.parents[entry]
        return edges[::-1]
