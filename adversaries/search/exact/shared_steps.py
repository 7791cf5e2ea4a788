"""Exhaustive search that asks the learner each question once, however many targets lead there."""

from array import array
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.capabilities import Factors, View
from adversaries.core.match import SequentialMatch
from adversaries.core.objective import Objective
from adversaries.search.exact.graph import CountedGraph
from adversaries.search.exact.paths import Paths
from learners.concepts.bit_sets import unpacked


class FactoredGraph(CountedGraph):
    """A graph of the learner's states, each with the bit set of the openings that can reach it.

    The match's own graph, a node for each opening and state, is then put together with NumPy.
    """

    def __init__(self, match: SequentialMatch[Any], objective: Objective, factors: Factors) -> None:
        super().__init__(match, objective, View(factors.free))
        self.view, self.factors, self.method = match, factors, "exhaustive+table"
        self.reach, self.successors = [(1 << factors.openings) - 1], [dict[int, int]()]
        self.waiting.append(((self.waiting.pop()[0], 0, self.reach[0]), 1))
        self.table = array("i")
        """Source, move, target and gain of each round that changes the learner or gains."""

    def expand(self, budget: Budget) -> None:
        """Play the next waiting position's moves, for the openings that newly reach it."""
        (position, node, openings), depth = self.waiting.popleft()
        self.expanded += 1
        if depth == self.view.horizon:
            return
        before, known = budget.spent, self.successors[node]
        for move, allowing in enumerate(self.factors.allowing):
            if carried := openings & allowing:
                played = None if move in known else self._ask(position, node, move, budget)
                if new := carried & ~self.reach[after := known[move]]:
                    self.reach[after] |= new
                    played = played or self._play(position, move, budget)
                    self.waiting.append(((played, after, new), depth + 1))
        budget.charge(len(self.factors.allowing) / 40)
        self.spent += budget.spent - before

    def _play(self, position: Any, move: int, budget: Budget) -> Any:
        free = self.factors.free
        budget.charge(free.cost(position).try_move)
        return free.play(position, self.factors.moves[move][1])

    def _ask(self, position: Any, node: int, move: int, budget: Budget) -> Any:
        free, played = self.factors.free, self._play(position, move, budget)
        after = self.nodes.setdefault(free.key(played, ()), len(self.nodes))
        if after == len(self.reach):
            self.reach.append(0)
            self.successors.append({})
        gain = self.objective.score(free, played) - self.objective.score(free, position)
        if gain or after != node:
            self.table.extend((node, move, after, gain))
        self.successors[node][move] = after
        return played

    def paths(self) -> Paths:
        count = self.factors.openings
        reach, allowed = unpacked(self.reach, count), unpacked(self.factors.allowing, count)
        numbers = np.cumsum(reach.T, dtype=np.int32).reshape(count, -1)  # node 0 is the start
        table = np.array(self.table).reshape(-1, 4)
        source, move, target, gain = table[np.argsort(table[:, 0], kind="stable")].T
        index = np.array([index for index, _ in self.factors.moves], np.int32)[move]
        zeros = np.zeros(count, np.int32)
        parts: list[tuple[Any, ...]] = [(zeros, numbers[:, 0], zeros, np.arange(count))]
        for c in range(count):
            used = np.flatnonzero(reach[source, c] & allowed[move, c] & reach[target, c])
            ends = numbers[c, source[used]], numbers[c, target[used]]
            parts.append((*ends, gain[used], index[used]))
        sources, targets, gains, indices = map(np.concatenate, zip(*parts, strict=True))
        self.indices = array("i", indices.astype(np.intc).tobytes())
        offsets = np.searchsorted(sources, np.arange(numbers.max() + 2))
        return Paths(offsets, targets, gains, self.view.horizon)
