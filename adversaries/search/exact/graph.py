"""The graph of a match's positions, explored breadth first."""

import math
from abc import ABC, abstractmethod
from array import array
from collections import deque
from collections.abc import Hashable, MutableSequence, Sequence
from itertools import islice
from typing import Any

import numpy as np

from adversaries.core.budget import EXACT, Budget
from adversaries.core.capabilities import SkipsIdleRounds, View
from adversaries.core.match import SequentialMatch
from adversaries.core.moves import Move, Run
from adversaries.core.objective import Finding, Objective
from adversaries.search.exact.paths import Paths
from learners.protocols import Array

MAX_MOVES = 10_000_000
SHORTEST_RUN_STEPS = 100_000


class Graph(ABC):
    """Positions, numbered as they are found. A move is known by its index in `moves.all()`."""

    gains: MutableSequence[Any]

    def __init__(
        self, match: SequentialMatch[Any], objective: Objective, view: View, keyed_by: Sequence[str]
    ) -> None:
        self.match, self.objective, self.keyed_by = match, objective, keyed_by
        self.view: SequentialMatch[Any] = view.match
        self.to_plain = view.to_plain
        start = self.view.start()
        self.nodes: dict[Hashable, int] = {self.view.key(start, keyed_by): 0}
        self.waiting = deque([(start, 0)])
        self.offsets, self.targets, self.indices = array("q", [0]), array("i"), array("i")
        self.expanded = self.most_waiting = 0
        self.spent = 0.0
        self.stuck = False
        self.method = "+".join(filter(None, ["exhaustive", view.name]))

    def expand(self, budget: Budget) -> None:
        """Play every move from the next waiting position; give up if there are too many."""
        view, (position, depth) = self.view, self.waiting[0]
        successors = []
        if depth != view.horizon:
            moves, cost = view.moves(position), view.cost(position).try_move
            can_skip = view.can_skip if isinstance(view, SkipsIdleRounds) else None
            if moves.count > budget.left / cost or moves.count > MAX_MOVES:
                self.stuck = True
                return
            for index, move in enumerate(moves.all()):
                after = view.play(position, move)
                budget.charge(cost)
                self.spent += cost
                if not (can_skip and can_skip(position, after, self.objective.reads)):
                    fresh = len(self.nodes)
                    node = self.nodes.setdefault(view.key(after, self.keyed_by), fresh)
                    if node == fresh:
                        self.waiting.append((after, depth + 1))
                        self.found(after)
                    successors.append((node, after, index))
                # The count was only a guess, and this one position may use up the budget.
                is_endless = index > 4 * moves.count and index * cost > budget.steps / 10
                if is_endless or budget.timed_out or (index % 256 == 255 and not budget.left):
                    self.stuck = True
                    return
        self.link(position, successors)
        self.offsets.append(len(self.targets))
        self.waiting.popleft()
        self.most_waiting = max(self.most_waiting, len(self.waiting))
        self.expanded += 1

    def found(self, position: Any) -> None:  # noqa: B027
        """Note the position of a new node."""

    @abstractmethod
    def weight(self, position: Any) -> Any:
        """The total that paths maximise. An edge's gain is the change in it."""

    def link(self, position: Any, successors: list[tuple[int, Any, int]]) -> None:
        """Add the heaviest edge to each successor, given as (node, position, move index)."""
        edges: dict[int, tuple[Any, int]] = {}
        for node, after, index in successors:
            weight = self.weight(after)
            if node not in edges or weight > edges[node][0]:
                edges[node] = weight, index
        before = self.weight(position)
        self.targets.extend(edges)
        self.gains.extend([weight - before for weight, _ in edges.values()])
        self.indices.extend([index for _, index in edges.values()])

    def edges(self) -> tuple[Array, Array]:
        """Where each node's edges begin, and the node that each edge leads to."""
        offsets = np.pad(self.offsets, (0, len(self.nodes) + 1 - len(self.offsets)), mode="edge")
        return offsets, np.array(self.targets)

    @abstractmethod
    def finding(self, stopped: str, budget: Budget) -> Finding: ...

    def endless(self, budget: Budget) -> Finding | None:
        """A run with an infinite score, if the part explored so far has one."""
        return None

    def follow(self, position: Any, indices: Sequence[int], moves: list[Move]) -> Any:
        for index in indices:
            moves.append(next(islice(self.view.moves(position).all(), index, None)))
            position = self.view.play(position, moves[-1])
        return position

    def run(self, edges: Sequence[int]) -> Run:
        moves: list[Move] = []
        self.follow(self.view.start(), [self.indices[edge] for edge in edges], moves)
        return self.to_plain(Run(tuple(moves)))


class CountedGraph(Graph):
    """A graph for a count, which is not in the key. The worst run is the heaviest path."""

    def __init__(self, match: SequentialMatch[Any], objective: Objective, view: View) -> None:
        super().__init__(match, objective, view, ())
        self.gains = array("b")

    def weight(self, position: Any) -> Any:
        return self.view.measure(position, self.objective.reads[0])

    def paths(self) -> Paths:
        return Paths(*self.edges(), np.array(self.gains), self.view.horizon)

    def endless(self, budget: Budget) -> Finding | None:
        if self.view.horizon is not None:
            return None
        finding = self.finding("not finished", budget)
        return finding if finding.exact else None

    def finding(self, stopped: str, budget: Budget) -> Finding:
        paths = self.paths()

        def shortest(score: int) -> Run | None:
            edges = paths.reaching(score, Budget(SHORTEST_RUN_STEPS))
            return None if edges is None else self.run(edges)

        if lasso := paths.settle(budget):
            run = self.looping([self.indices[e] for e in lasso[0]], lasso[1])
            return Finding(run, math.inf, self.method, len(self.nodes), EXACT, shortest)
        stopped = stopped or (EXACT if paths.finished else budget.reason)
        worst = shortest(heaviest := int(paths.best.max()))
        assert worst
        return Finding(worst, heaviest, self.method, len(self.nodes), stopped, shortest)

    def looping(self, indices: list[int], loop: int) -> Run:
        """The endless run. A loop up to symmetry is repeated until the same position recurs."""
        moves: list[Move] = []
        position = self.follow(self.view.start(), indices[:loop], moves)
        seen: dict[Hashable, int] = {}
        while (entry := seen.setdefault(self.match.key(position, ()), len(moves))) == len(moves):
            position = self.follow(position, indices[loop:], moves)
        return self.to_plain(Run(tuple(moves), entry))
