"""The graph of a match's positions, explored breadth first."""

import math
from abc import ABC, abstractmethod
from array import array
from collections import deque
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.capabilities import SkipsIdleRounds, View
from adversaries.core.match import SequentialMatch
from adversaries.core.moves import Move, Run
from adversaries.core.objective import Finding, Objective, Score
from adversaries.search.exact.paths import Paths

MAX_MOVES = 10_000_000
SHORTEST_RUN_STEPS = 100_000


class Graph(ABC):
    """Positions, numbered as they are found. A move is known by its index in `moves.all()`."""

    def __init__(
        self, match: SequentialMatch[Any], objective: Objective, view: View, keyed_by: Sequence[str]
    ) -> None:
        self.match, self.objective, self.keyed_by = match, objective, keyed_by
        self.view: SequentialMatch[Any] = view.match
        self.to_plain = view.to_plain
        start = self.view.start()
        self.nodes: dict[Hashable, int] = {self.view.key(start, keyed_by): 0}
        self.waiting = deque([(start, 0)])
        self.expanded = 0
        self.spent = 0.0
        self.stuck = False
        self.method = "+".join(filter(None, ["exhaustive", view.name]))

    def expand(self, budget: Budget) -> None:
        """Play every move from the next waiting position; give up if there are too many."""
        view, (position, depth) = self.view, self.waiting[0]
        successors = []
        if depth != view.horizon:
            moves, cost = view.moves(position), sum(view.cost(position)[:2])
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
                        self.found(node, after, index, budget)
                    successors.append((node, after, index))
                if index % 256 == 255 and not budget.left:
                    self.stuck = True
                    return
        self.link(position, successors)
        self.waiting.popleft()
        self.expanded += 1

    def found(self, node: int, position: Any, index: int, budget: Budget) -> None:  # noqa: B027
        """Note a new node, reached from the one being expanded by the move with this index."""

    def link(self, position: Any, successors: list[tuple[int, Any, int]]) -> None:  # noqa: B027
        """Note the successors of the node being expanded, as (node, position, move index)."""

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

    def run(self, indices: Sequence[int]) -> Run:
        moves: list[Move] = []
        self.follow(self.view.start(), indices, moves)
        return self.to_plain(Run(tuple(moves)))


class ScoredGraph(Graph):
    """A graph for any objective. The quantities read are in the key, and each node has a score."""

    def __init__(self, match: SequentialMatch[Any], objective: Objective, view: View) -> None:
        super().__init__(match, objective, view, objective.reads)
        self.parents, self.indices = array("i", [0]), array("i", [0])
        self.records = [(objective.score(self.view, self.waiting[0][0]), 0)]
        self.cost_to_score = 3 + self.view.cost().measure

    def found(self, node: int, position: Any, index: int, budget: Budget) -> None:
        self.parents.append(self.expanded)
        self.indices.append(index)
        budget.charge(self.cost_to_score)
        if (score := self.objective.score(self.view, position)) > self.records[-1][0]:
            self.records.append((score, node))

    def shortest(self, score: Score) -> Run | None:
        node = next((node for record, node in self.records if record >= score), None)
        if node is None:
            return None
        indices = []
        while node:
            indices.append(self.indices[node])
            node = self.parents[node]
        return self.run(indices[::-1])

    def finding(self, stopped: str, budget: Budget) -> Finding:
        score = self.records[-1][0]
        run = self.shortest(score)
        assert run
        return Finding(run, score, self.method, len(self.nodes), stopped, self.shortest)


class CountedGraph(Graph):
    """A graph for a count, which is not in the key. The worst run is the heaviest path."""

    def __init__(self, match: SequentialMatch[Any], objective: Objective, view: View) -> None:
        super().__init__(match, objective, view, ())
        self.offsets = array("q", [0])
        self.targets, self.indices, self.gains = array("i"), array("i"), array("b")

    def link(self, position: Any, successors: list[tuple[int, Any, int]]) -> None:
        before = self.objective.score(self.view, position)
        edges: dict[int, tuple[int, int]] = {}
        for node, after, index in successors:
            gain = self.objective.score(self.view, after) - before
            if node not in edges or gain > edges[node][0]:
                edges[node] = gain, index
        self.targets.extend(edges)
        self.gains.extend([gain for gain, _ in edges.values()])
        self.indices.extend([index for _, index in edges.values()])
        self.offsets.append(len(self.targets))

    def paths(self) -> Paths:
        offsets = np.pad(self.offsets, (0, len(self.nodes) + 1 - len(self.offsets)), mode="edge")
        return Paths(offsets, np.array(self.targets), np.array(self.gains), self.view.horizon)

    def endless(self, budget: Budget) -> Finding | None:
        if self.view.horizon is not None:
            return None
        finding = self.finding("not finished", budget)
        return finding if finding.exact else None

    def finding(self, stopped: str, budget: Budget) -> Finding:
        paths = self.paths()

        def shortest(score: int) -> Run | None:
            edges = paths.reaching(score, Budget(SHORTEST_RUN_STEPS))
            return None if edges is None else self.run([self.indices[e] for e in edges])

        if lasso := paths.settle(budget):
            run = self.looping([self.indices[e] for e in lasso[0]], lasso[1])
            return Finding(run, math.inf, self.method, len(self.nodes), "", shortest)
        stopped = stopped or ("" if paths.finished else budget.reason)
        worst = shortest(paths.heaviest)
        assert worst
        return Finding(worst, paths.heaviest, self.method, len(self.nodes), stopped, shortest)

    def looping(self, indices: list[int], loop: int) -> Run:
        """The endless run. A loop up to symmetry is repeated until the very position recurs."""
        moves: list[Move] = []
        position = self.follow(self.view.start(), indices[:loop], moves)
        seen: dict[Hashable, int] = {}
        while (entry := seen.setdefault(self.match.key(position, ()), len(moves))) == len(moves):
            position = self.follow(position, indices[loop:], moves)
        return self.to_plain(Run(tuple(moves), entry))
