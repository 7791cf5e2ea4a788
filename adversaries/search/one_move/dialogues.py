"""Finding the dialogue in which a learner asks most, exhaustively or by randomised search."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from adversaries.core.budget import Budget, Limits
from adversaries.core.moves import Run
from adversaries.core.objective import Finding, Objective
from adversaries.core.quantities import Enclosure
from adversaries.core.referee import witness_of
from adversaries.games.queries.counterexamples import MAX_INSTANCES, Counterexamples
from adversaries.games.queries.dialogue import MAX_HYPOTHESES, Dialogue
from adversaries.games.queries.teacher import Deviation, Script, TeacherMatch
from adversaries.search.best import Best
from learners.concepts.base import Concept
from learners.protocols import Branching
from learners.safety.originals import RUNS_ON_ORIGINALS, hold_to_originals

EXHAUSTIVE_STEPS = 400_000
STEPS = 700_000
"""The budget, less what the exhaustive search has spent; at least half of it is left."""


class _Records:
    """The worst dialogue so far; and the shortest that reaches the objective's aim."""

    def __init__(self, match: TeacherMatch, objective: Objective) -> None:
        self.match, self.objective, self.held = match, objective, 0
        self.cut_off = None
        if objective.aim is not None and objective.aim < 2**60:  # a learner may never stop
            aim = math.ceil(objective.aim)
            self.cut_off = objective.reads[0], max(200, aim, min(2 * aim, MAX_HYPOTHESES))
        self.best: Best[Dialogue] | None = None
        self.shortest: Dialogue | None = None

    def offer(self, dialogue: Dialogue, budget: Budget, method: str) -> bool:
        """Charge for the dialogue and keep it if it is a record. True if it is the new worst."""
        budget.charge(dialogue.steps + (5 if self.objective.function else 0))
        self.held += 1
        score = self.objective.score(self.match, dialogue)
        rank = score if self.objective.function else Enclosure.of(score).low
        is_shorter = not self.shortest or len(dialogue.queries) < len(self.shortest.queries)
        if self.cut_off and rank >= (self.objective.aim or 0) and is_shorter:
            self.shortest = dialogue
        if not self.best:
            self.best = Best(dialogue, rank, method)
            return True
        return self.best.offer(dialogue, rank, method, wins_a_tie=method != "exhaustive")

    @property
    def worst(self) -> Dialogue | None:
        return self.best.item if self.best else None

    @property
    def is_settled(self) -> bool:
        """True if the worst dialogue was cut off, so that no other can show more."""
        return bool(self.worst and self.worst.is_cut)

    def run(self, dialogue: Dialogue) -> Run:
        cut_off = self.cut_off if dialogue.is_cut else None
        return Run((Script(dialogue.target, tuple(dialogue.counterexamples), cut_off),))

    def finding(self, stopped: str) -> Finding:
        assert self.best and self.worst
        stopped = "the learner was cut off before it finished" if self.is_settled else stopped
        score, brief = self.objective.score(self.match, self.worst), self.shortest or self.worst
        run = self.run(self.worst)
        return Finding(run, score, self.best.method, self.held, stopped, lambda _: self.run(brief))


def dialogues(match: TeacherMatch, objective: Objective, limits: Limits, rng: Random) -> Finding:
    # Only a learner that is never copied can exhaust the game.
    records = _Records(match.branched(Branching.PLAIN), objective)
    budget = limits.budget(math.inf if limits.exhaustive else EXHAUSTIVE_STEPS, 0.6)
    if _exhausted(records, budget):
        return records.finding("")
    records.match = match
    budget = limits.remainder(STEPS, at_least=STEPS / 2)
    _search_randomly(records, budget, rng)
    return records.finding(budget.reason)


def _exhausted(records: _Records, budget: Budget) -> bool:
    """Hold every dialogue of the game, if the budget allows. True if all were held."""
    C = records.match.game.C
    if C.most == math.inf or C.most > budget.left or C.domain.size > MAX_INSTANCES:
        return False
    for done, target in enumerate(C):
        for dialogue in _every_dialogue(records, target):
            records.offer(dialogue, budget, "exhaustive")
            if records.held <= RUNS_ON_ORIGINALS:
                hold_to_originals(partial(witness_of, records.match, records.run(dialogue), ()))
            is_hopeless = budget.spent > budget.steps / 4 and done * 200 < C.most
            if not budget.left or is_hopeless or records.is_settled:
                return False
    return True


def _every_dialogue(records: _Records, target: Concept) -> Iterator[Dialogue]:
    """Every dialogue with this target, depth first. Each replays the last up to a new choice."""
    path: list[tuple[int, Sequence[Any]]] = []

    def choose(number: int, options: Counterexamples) -> Any:
        if number == len(path):
            path.append((0, options.all()))
        index, listed = path[number]
        if listed[index] not in options:
            raise Deviation()
        return listed[index]

    last: Dialogue | None = None
    while True:
        shared = len(path)
        dialogue = records.match.hold(target, choose, records.cut_off)
        if last and dialogue.until(shared) != last.until(shared):
            raise dialogue.shown_in(Deviation())
        yield (last := dialogue)
        while path and path[-1][0] + 1 == len(path[-1][1]):
            path.pop()
        if not path:
            return
        path[-1] = path[-1][0] + 1, path[-1][1]


@dataclass(frozen=True)
class Preference:
    """Which counterexamples a teacher prefers, and how often it takes any other."""

    size: float | None
    label: int | None
    random_share: float = 0

    @classmethod
    def draw(cls, rng: Random) -> Preference:
        size = rng.choice([0, 0, 1, 1, None, rng.random()])
        return cls(size, rng.choice([0, 1, None]), rng.choice([0, 0, 0, 0.2]))


def _search_randomly(records: _Records, budget: Budget, rng: Random) -> None:
    """Try new targets, variations on the worst target, and new endings for the worst dialogue."""
    C = records.match.game.C
    extremes = [*C.extremes(rng), *(C.concepts[-1:] if C.most <= 5000 else ())]
    firsts = [(t, Preference(size, None)) for t in extremes for size in (0, 1)][::-1]
    best_preference = Preference.draw(rng)
    while not records.worst or (budget.left and not records.is_settled):
        kept, worst, luck = list[Any](), records.worst, rng.random()
        preference = best_preference if rng.random() < 0.5 else Preference.draw(rng)
        if firsts or not worst or luck < 0.3:
            method = "targets"
            target, preference = firsts.pop() if firsts else (C.draw(rng), preference)
        elif luck < 0.7:
            method, target = "local search", C.varied(worst.target, rng)
            kept = worst.counterexamples if rng.random() < 0.7 else []
        else:
            method, target = "nested rollouts", worst.target
            kept = worst.counterexamples[: rng.randint(0, len(worst.counterexamples))]
        budget.charge(15)
        if records.offer(_dialogue_with(records, target, kept, preference, rng), budget, method):
            best_preference = preference


def _dialogue_with(
    records: _Records, target: Concept, kept: list[Any], preference: Preference, rng: Random
) -> Dialogue:
    def choose(number: int, options: Counterexamples) -> Any:
        options.cost *= 2
        if number < len(kept) and kept[number] in options:
            return kept[number]
        if rng.random() < preference.random_share:
            return options.pick(None, None, rng)
        return options.pick(preference.size, preference.label, rng)

    return records.match.hold(target, choose, records.cut_off)
