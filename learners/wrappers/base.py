"""What every learner that holds other learners shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from learners.arguments import Declared
from learners.protocols import Branching, Examples, Learner, Predictor, ShortCuts, State
from learners.safety.faults import LearnerFault


class Wrapper(Declared, Learner, ABC):
    """A learner that holds others, and forwards to them the methods that concern users' code."""

    takes_recipes = True

    def __init__(self, members: Sequence[Any], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.members = members
        self.is_foreign = any(member.is_foreign for member in members)
        self.notes = tuple(note for member in members for note in member.notes)
        self.remarks = tuple(remark for member in members for remark in member.remarks)

    @abstractmethod
    def around(self, *members: Any) -> Wrapper:
        """The same wrapper around other members."""

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Wrapper:
        tried = [member.tried_on(runs) for member in self.members]
        if any(getattr(member, "output", "label") != "label" for member in tried):
            raise LearnerFault(f"a learner within {self!r} gives a distribution, not a label")
        return self.around(*tried)

    def branched(self, how: Branching) -> Wrapper:
        return self.around(*(member.branched(how) for member in self.members))

    def doubt(self) -> str | None:
        return next(filter(None, (member.doubt() for member in self.members)), None)


class OnlineWrapper(Wrapper, Predictor[State]):
    """An online learner that shows every round to each of the online learners that it holds."""

    def __init__(self, members: Sequence[Any], **arguments: Any) -> None:
        super().__init__(members, **arguments)
        self.cost = 1 + 1.5 * sum(member.cost for member in members)
        self.branches_by_replay = any(getattr(m, "branches_by_replay", 0) for m in members)

    def short_cuts(self) -> Sequence[ShortCuts]:
        return [taken for member in self.members for taken in member.short_cuts()]
