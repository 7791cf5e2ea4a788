"""Exact learning from membership and equivalence queries."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from random import Random
from typing import Any

from adversaries.core.match import Game, OneMoveMatch
from adversaries.core.moves import IllegalMove, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from adversaries.games.queries.counterexamples import MAX_INSTANCES, Counterexamples, labels
from adversaries.games.queries.dialogue import Dialogue, counterexamples_in
from learners.arguments import Declared, brief, flag
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.domains import Words
from learners.concepts.own import as_class
from learners.protocols import Asker, Examples, Learner
from learners.safety.faults import LearnerFault


def _count(name: str, dialogue: Dialogue) -> Value:
    count = dialogue.count(name)
    return Enclosure(Fraction(count), Fraction(count), math.inf) if dialogue.is_cut else count


QUANTITIES = {
    name: Quantity(partial(_count, name))
    for name in ("equivalence_queries", "membership_queries", "queries")
}


class Teacher(Declared, Game):
    """Exact learning from queries. The adversary picks the target and each counterexample.

    `membership` and `equivalence` allow each kind of query. With `proper`, hypotheses must be in C.
    """

    roles = (Asker,)

    def __init__(
        self,
        C: ConceptClass,
        membership: bool = True,
        equivalence: bool = True,
        proper: bool = False,
    ) -> None:
        self.C, self.proper = as_class(C), flag("proper", proper)
        self.membership = flag("membership", membership)
        self.equivalence = flag("equivalence", equivalence)
        super().__init__(C=self.C, membership=membership, equivalence=equivalence, proper=proper)
        if not isinstance(self.C.domain, Words):
            if self.C.domain.size > MAX_INSTANCES:
                raise ValueError(
                    f"hypotheses are compared on every instance, and {self.C!r} has "
                    f"{brief(self.C.domain.size)}; the limit is {MAX_INSTANCES:,}"
                )
            if self.proper:
                self.C.require_listable(with_labels=True)

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        learner.require_domain(self.C.domain, self.C)
        if isinstance(self.C.domain, Words):
            return QUANTITIES
        distinct = replace(QUANTITIES["membership_queries"], most=self.C.domain.size)
        return {**QUANTITIES, "membership_queries": distinct}

    def seat(self, learner: Asker) -> TeacherMatch:
        return TeacherMatch(self, learner)

    def trial_runs(self) -> Sequence[Examples]:
        rng = Random(0)
        return [self.C.examples(size, rng) for size in (9, 40)]

    def admits(self, hypothesis: Any) -> bool:
        if not self.proper or isinstance(self.C.domain, Words):
            return not self.proper or hypothesis in self.C
        return labels(hypothesis, self.C.domain).tobytes() in self._rows

    @cached_property
    def _rows(self) -> set[bytes]:
        return {labels(c, self.C.domain).tobytes() for c in self.C}


@dataclass(frozen=True)
class Script:
    """The adversary's one move: all that it chooses in a dialogue."""

    target: Concept
    counterexamples: tuple[Any, ...]
    cut_off: tuple[str, int] | None = None
    """A quantity, and the value at which the learner is stopped."""


class Deviation(LearnerFault):
    """The learner asked other queries than before, although it got the same answers."""

    on_replay = "the learner now asks other queries"

    def __init__(self) -> None:
        super().__init__(
            "the learner is not deterministic: given the same answers, a fresh one asked "
            "other queries. Give it a seeded generator of its own, and keep no state in a global "
            "or a class attribute"
        )


class TeacherMatch(OneMoveMatch):
    """A match whose run is a whole dialogue. The learner cannot be paused, only run again."""

    game: Teacher
    learner: Asker

    def hold(
        self,
        target: Concept,
        choose: Callable[[int, Counterexamples], Any],
        cut_off: tuple[str, int] | None,
    ) -> Dialogue:
        dialogue = Dialogue(self.game, target, choose, cut_off)
        dialogue.hold_with(self.learner)
        return dialogue

    def play(self, position: None, script: Script) -> Dialogue:
        if script.target not in self.game.C:
            raise IllegalMove(f"the target must be a concept of {self.game.C!r}")
        if script.cut_off and script.cut_off[0] not in QUANTITIES:
            raise IllegalMove(f"a dialogue cannot be cut off by {script.cut_off[0]}")

        def scripted(number: int, options: Counterexamples) -> Any:
            given = script.counterexamples
            if number >= len(given) or given[number] not in options:
                raise Deviation()
            return given[number]

        dialogue = self.hold(script.target, scripted, script.cut_off)
        if len(dialogue.counterexamples) < len(script.counterexamples):
            raise dialogue.shown_in(Deviation())
        return dialogue

    def record(self, run: Run, positions: Sequence[Any], reads: Collection[str]) -> dict[str, Any]:
        script, dialogue = run.moves[0], positions[-1]
        cut = {"cut_off": list(script.cut_off or ()), "at_least": True} if dialogue.is_cut else {}
        return {**dialogue.described(), **cut}

    def restore(self, witness: Mapping[str, Any]) -> Run:
        C, cut_off = self.game.C, witness.get("cut_off")
        given = tuple(map(C.domain.restore, counterexamples_in(witness)))
        return Run((Script(C.find(witness["target"]), given, tuple(cut_off) if cut_off else None),))
