"""Exhaustive search for any objective, keeping only the runs that no other run dominates."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from adversaries.core.budget import EXACT, Budget
from adversaries.core.capabilities import View
from adversaries.core.match import SequentialMatch
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective, Score, Tightest
from adversaries.core.quantities import Enclosure, Value, as_float
from adversaries.search.exact.graph import SHORTEST_RUN_STEPS, Graph
from adversaries.search.exact.paths import Paths, heaviest_of_each

SCORING_STEPS = 25
"""The cost of scoring one run exactly."""
UNFINISHED_STEPS = 30_000
"""The budget for reading a graph that is not complete, and so can only refute."""
LONGEST = 5000
"""The longest run in an endless game, unless the graph has more nodes than that."""
RATIO_STEPS = 100_000
"""The budget for finding the run with the greatest worst/bound."""


class PathEnd(NamedTuple):
    """A run, given by its length and its index in that layer of `Paths`."""

    length: int
    entry: int
    reading: int
    """The index of its reading, which is the values of the quantities in the key."""


class ScoredGraph(Graph):
    """A graph for any objective. The quantities read are in the key, with two exceptions.

    The number of rounds is a path's length. One sum in which the score is monotone, such as regret,
    is a path's weight: of two runs that differ only in that sum, the heavier dominates. If the
    score is linear in several sums, as in loss - 2 best_loss, the weight is that combination.
    """

    def __init__(self, match: SequentialMatch[Any], objective: Objective, view: View) -> None:
        quantities, reads, slopes = view.match.quantities, objective.reads, objective.slopes
        sums = [q for q in reads if quantities[q].total and objective.trend(q)]
        self.summed = max(sums, key=objective.trend, default="")
        factors: dict[str, Any] = {self.summed: 1} if sums else {}
        if self.summed in slopes:
            factors = {q: slopes[q] / slopes[self.summed] for q in sums if q in slopes}
        self.trend = objective.trend(self.summed)
        self.terms = [(quantities[q].total, _plain(self.trend * f)) for q, f in factors.items()]
        self.negative_terms = [
            (total, -f) for total, f in self.terms if f < 0 and len(self.terms) > 1
        ]
        """The terms that are subtracted from the others, as best_loss is from loss."""
        self.clock = next((q for q in reads if quantities[q].is_the_clock), "")
        keyed_by = [q for q in reads if q not in (*factors, self.clock)]
        super().__init__(match, objective, view, keyed_by)
        self.gains, self.allowances, self.reading_of = [], array("d"), array("i")
        self.numbers: dict[tuple[Value, ...], int] = {}
        self.found(self.waiting[0][0])

    def found(self, position: Any) -> None:
        values = tuple([self.view.measure(position, q) for q in self.keyed_by])
        self.reading_of.append(self.numbers.setdefault(values, len(self.numbers)))

    def weight(self, position: Any) -> Any:
        return sum([factor * total(position) for total, factor in self.terms])

    def allowance(self, position: Any) -> Any:
        """The size of the negative terms: how much of the loss the bound allows for them."""
        return sum([factor * total(position) for total, factor in self.negative_terms])

    def link(self, position: Any, successors: list[tuple[int, Any, int]]) -> None:
        """Keep edges apart that differ in allowance, since the lighter may have a greater ratio."""
        alike, before = defaultdict(list), self.allowance(position)
        for successor in successors:
            alike[self.allowance(successor[1]) - before].append(successor)
        for allowance, group in alike.items():
            super().link(position, group)
            self.allowances.extend([allowance] * (len(self.targets) - len(self.allowances)))

    def finding(self, stopped: str, budget: Budget) -> Finding:
        if stopped:
            budget = Budget(min(budget.steps, UNFINISHED_STEPS), budget.deadline)
        runs = _Runs(self, self.gains)
        ends = list(runs.ends(budget))
        is_complete = runs.are_all_seen
        candidates = runs.heaviest(ends)
        estimates = {end: self.objective.estimate_of(runs.floats(end)) for end in candidates}
        scores: dict[PathEnd, Score] = {}
        for end in sorted(candidates, key=lambda end: -estimates[end].score):
            if scores and not budget.left:
                is_complete = False
                break
            scores[end] = runs.score(end, budget)
        worst = max(
            sorted(scores), key=lambda end: scores[end] if stopped else _at_most(scores[end])
        )
        tightest = runs.tightest([max(candidates, key=lambda end: estimates[end].merit)], budget)

        def shortest(score: Score) -> Run | None:
            budget = Budget(SHORTEST_RUN_STEPS)
            enough = (end for end in ends if budget.left and runs.score(end, budget) >= score)
            return (end := next(enough, None)) and runs.run(end)

        return Finding(
            runs.run(worst),
            self.objective.score(self.view, runs.position(worst, budget)),
            self.method,
            len(self.nodes),
            stopped or (EXACT if is_complete else budget.reason),
            shortest,
            tightest=tightest if stopped else self._tightened(tightest),
        )

    def _tightened(self, best: Tightest) -> Tightest:
        """The run with the greatest worst/bound, by Dinkelbach's method.

        A run beats the ratio r if its worst - r bound is above 0, so a heaviest path finds one.
        """
        budget = Budget(RATIO_STEPS)
        while self.negative_terms and budget.left:
            forgiven = (1 - min(max(best.merit, 0), 1e6)) * np.array(self.allowances)
            runs = _Runs(self, (np.array(self.gains, float) + forgiven).tolist())
            found = runs.tightest(runs.heaviest(runs.ends(budget)), budget)
            if not found.merit > best.merit:
                break
            best = found
        return best


def _at_most(score: Score) -> Score:
    """A key that ranks scores by their upper limits, since no run may exceed an exact result."""
    return (score.high, score.value) if isinstance(score, Enclosure) else (score, score)


def _plain(number: Fraction) -> Fraction | int:
    """The number as an integer if it is one, since those are much quicker."""
    return number.numerator if number.denominator == 1 else number


class _Runs:
    """The paths of a `ScoredGraph`, as runs with quantities and scores."""

    def __init__(self, graph: ScoredGraph, edge_gains: Sequence[Any]) -> None:
        self.graph, self.readings, view = graph, list(graph.numbers), graph.view
        kinds = set(map(type, edge_gains))
        self.is_exact = kinds <= {int, Fraction}
        gains = np.array(edge_gains, object if self.is_exact and Fraction in kinds else float)
        self.paths = Paths(*graph.edges(), gains, view.horizon, length_matters=bool(graph.clock))
        self.longest = view.horizon or max(LONGEST, len(graph.nodes))
        self.are_all_seen = False
        self.positions = {(0, 0): view.start()}

    def ends(self, budget: Budget) -> Iterator[PathEnd]:
        """Each run that is heavier than all earlier ones with its reading, shortest first."""
        reading_of, paths = np.array(self.graph.reading_of), self.paths
        best = np.full(len(self.readings), -np.inf, paths.best.dtype)
        for length in paths.lengths(budget):
            if length > self.longest:
                return
            readings = reading_of[paths.layers[length].nodes]
            if self.graph.clock:
                best[readings] = -np.inf
            entries = heaviest_of_each(readings, paths.layers[length].weights, best)
            budget.charge(3 + len(entries))
            yield from (PathEnd(length, entry, readings[entry]) for entry in entries.tolist())
        self.are_all_seen = paths.finished

    def heaviest(self, ends: Iterable[PathEnd]) -> list[PathEnd]:
        """Of the ends that differ only in weight, the last."""
        return list({(end.reading, self.graph.clock and end.length): end for end in ends}.values())

    def tightest(self, ends: Sequence[PathEnd], budget: Budget) -> Tightest:
        """The run with the greatest merit, among as many of these as the budget allows."""
        estimate, view = self.graph.objective.estimate, self.graph.view
        affordable = (end for end in ends if end is ends[0] or budget.left)
        merits = {end: estimate(view, self.position(end, budget)).merit for end in affordable}
        best = max(merits, key=merits.__getitem__)
        return Tightest(self.run(best), merits[best])

    def values(self, end: PathEnd) -> dict[str, Value]:
        """Quantities that give the run's score. The whole weight is put into one of its sums."""
        graph, weight = self.graph, self.paths.layers[end.length].weights[end.entry]
        values = dict(zip(graph.keyed_by, self.readings[end.reading], strict=True))
        values[graph.clock] = max(0, end.length - graph.view.openings)
        values[graph.summed] = Fraction(weight) * graph.trend
        return {q: values.get(q, 0) for q in graph.objective.reads}

    def floats(self, end: PathEnd) -> dict[str, float]:
        return {q: as_float(value) for q, value in self.values(end).items()}

    def score(self, end: PathEnd, budget: Budget) -> Score:
        """The run's score. A sum of floats is measured by the match, which knows its rounding."""
        budget.charge(SCORING_STEPS)
        objective = self.graph.objective
        if self.is_exact and objective.function:
            return objective.of(self.values(end))
        return objective.score(self.graph.view, self.position(end, budget))

    def position(self, end: PathEnd, budget: Budget) -> Any:
        graph, layers = self.graph, self.paths.layers
        place, unplayed = (end.length, end.entry), []
        while place not in self.positions:
            unplayed.append(place)
            place = place[0] - 1, int(layers[place[0]].parents[place[1]])
        position = self.positions[place]
        for length, entry in reversed(unplayed):
            index = graph.indices[layers[length].edges[entry]]
            position = self.positions[length, entry] = graph.follow(position, [index], [])
        cost = graph.view.cost()
        budget.charge(len(unplayed) * 2 * cost.play + cost.measure)
        return position

    def run(self, end: PathEnd) -> Run:
        return self.graph.run(self.paths.trace(end.length, end.entry))
