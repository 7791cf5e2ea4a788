"""A user's online learner, which changes in place, presented as steps over immutable states."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeVar

from learners.adapters.attributes import numeric_attributes
from learners.adapters.dialects import Dialect
from learners.adapters.recipe import Recipe
from learners.adapters.surroundings import Surroundings
from learners.concepts.instances import strict_key
from learners.protocols import Branching, Past, Predictor, ShortCuts
from learners.safety.faults import Crash, Hang, LearnerFault, Misled, fault, oldest_first
from learners.safety.guard import WATCH, guarded, probed, read_number
from learners.safety.snapshots import Content, freeze, thaw
from learners.voting import WeightedVote

T = TypeVar("T")

REPLAYED_ROUNDS = 12
"""The longest history that the exhaustive search replays. After longer ones it uses a copy."""


@dataclass(frozen=True)
class Subject:
    """A user's online learner: how to make and call it, and which short cuts it allows."""

    make: Recipe
    dialect: Dialect
    key: Callable[[Any], Any] | None = None
    quantities: tuple[str, ...] = ()
    may_copy: bool = False
    """Whether a search may branch from copies. Only set together with `may_merge`."""
    may_merge: bool = False
    """Whether objects with equal content, or with equal keys, may be taken for one state."""
    surroundings: Surroundings | None = None
    vote: WeightedVote | None = None
    remarks: tuple[str, ...] = ()
    may_draw: Callable[[], bool] = lambda: False


@dataclass(slots=True, unsafe_hash=True)
class ObjectState:
    identity: Hashable
    """The fingerprint; or, where nothing is merged, an object that equals no other."""
    past: Past | None = field(compare=False)
    rounds: int = field(compare=False)
    snapshot: bytes = field(compare=False)
    """Empty if none was made. Then only a replay comes back to this state."""


class Foreign(Predictor[ObjectState]):
    """A user's online learner as a `Predictor`. Each round calls `predict` and then `update`.

    One live object follows a run. Going back to an earlier state takes a copy, or a fresh learner
    that is shown the rounds again.
    """

    is_foreign = True

    def __init__(self, subject: Subject, copies_after: float = math.inf) -> None:
        self.subject, self.dialect = subject, subject.dialect
        self.quantities, self.cost = subject.quantities, subject.dialect.cost
        self.output, self.remarks = subject.dialect.output, subject.remarks
        self.copies_after = copies_after if subject.may_copy else math.inf
        self.branches_by_replay = self.copies_after == math.inf
        self._live: tuple[ObjectState, Any] | None = None
        self._asked: tuple[ObjectState, Past, Any] | None = None
        self._scratch: tuple[ObjectState, Any] | None = None
        self._needs_updates = False

    def branched(self, how: Branching) -> Foreign:
        if how is Branching.PLAIN:
            return Foreign(replace(self.subject, may_copy=False, may_merge=False, vote=None))
        if how is Branching.TABLED:
            return Tabled(self.subject, REPLAYED_ROUNDS)
        return Foreign(self.subject, -1 if how is Branching.COPIED else math.inf)

    @property
    def may_draw(self) -> bool:
        return self.subject.may_draw()

    def weighted_vote(self) -> WeightedVote | None:
        return self.subject.vote

    def fingerprint(self, state: ObjectState) -> Content | None:
        return Content(state.identity) if isinstance(state.identity, bytes) else None

    def latest_predictions(self) -> list[Any]:
        """The predictions in the run that was played last."""
        return [played.prediction for played in oldest_first(self._live and self._live[0].past)]

    def doubt(self) -> str | None:
        self._replayed(None)
        return self.subject.surroundings.left_changed() if self.subject.surroundings else None

    # Rounds.

    def start(self) -> ObjectState:
        return self._state_of(self._replayed(None), None, 0)

    def predict(self, state: ObjectState, x: Any) -> Any:
        if self._asked and self._asked[0] is state and self._asked[1].x is x:
            return self._asked[1].prediction
        learner, asked = self._object_in(state), Past(state.past, x)
        prediction = self._call(self.dialect.asking, asked, self.dialect.ask, learner, x)
        self._asked = state, Past(state.past, x, prediction), learner
        return prediction

    def update(self, state: ObjectState, x: Any, y: Any) -> ObjectState:
        return self._state_of(*self._taught(state, x, y), state.rounds + 1)

    def update_in_passing(self, state: ObjectState, x: Any, y: Any) -> ObjectState:
        learner, past = self._taught(state, x, y)
        self._live = ObjectState(object(), past, state.rounds + 1, b""), learner
        return self._live[0]

    def _taught(self, state: ObjectState, x: Any, y: Any) -> tuple[Any, Past]:
        Foreign.predict(self, state, x)
        assert self._asked
        (_, asked, learner), self._asked = self._asked, None
        past = Past(state.past, x, asked.prediction, y)
        return self._call("update", past, self.dialect.tell, learner, x, y), past

    def peek(self, state: ObjectState, x: Any) -> Any:
        """Predict on one reused object, unless the learner fails without an update in between.

        Otherwise a learner that cannot be copied would replay the whole run for each prediction.
        """
        if not self._needs_updates:
            if not self._scratch or self._scratch[0] is not state:
                self._scratch = state, self._new_object_in(state)
            asked = Past(state.past, x)
            try:
                return guarded(self.dialect.asking, asked, self.dialect.ask, self._scratch[1], x)
            except LearnerFault as problem:
                if isinstance(problem, Hang) or WATCH.fatal:
                    raise
                self._needs_updates = True
        return self.predict(state, x)

    def conclusions(self, state: ObjectState, xs: Sequence[Any]) -> list[int]:
        """The labels of xs, all from one object, as it would label a test set."""
        self._scratch = state, self._object_in(state)
        return [self.peek(state, x) for x in xs]

    def inspect(self, state: ObjectState, doing: str, look: Callable[[Any], T]) -> T:
        self._live = state, self._object_in(state)
        return probed(doing, state.past, look, self._live[1])

    def measure(self, state: ObjectState, quantity: str) -> int | Fraction | float:
        def read(learner: Any) -> Fraction | float:
            value = getattr(learner, quantity)
            return read_number(quantity, value() if callable(value) else value)

        return self.inspect(state, quantity, read)

    def knowledge(self, state: ObjectState) -> dict[str, Any]:
        known = self.inspect(state, "a look at its attributes", numeric_attributes)
        declared = {}
        for name in self.quantities:
            with suppress(LearnerFault):  # such as a property that is no number, or not yet one
                declared[name] = self.measure(state, name)
        return {**declared, **known, **declared}

    def _call(self, doing: str, past: Past, method: Callable[..., T], *arguments: Any) -> T:
        """Call the learner. A crash counts only if a fresh one also crashes after these rounds."""
        try:
            return guarded(doing, past, method, *arguments)
        except Crash as crash:
            if not self.subject.may_merge or isinstance(crash, Hang):
                raise
        learner = self._replayed(past if doing == "update" else past.earlier)
        if doing != "update":
            guarded(doing, past, method, learner, past.x)
        raise Misled("the learner crashed in the search, but not when played afresh")

    # From states to objects, and back.

    def _object_in(self, state: ObjectState) -> Any:
        """An object in this state, which the caller may change."""
        live, self._live = self._live, None
        if live and live[0] is state:
            return live[1]
        if live and state.past and state.past.earlier is live[0].past and self.branches_by_replay:
            return self._trained(live[1], [state.past])
        return self._new_object_in(state)

    def _new_object_in(self, state: ObjectState) -> Any:
        if state.rounds <= self.copies_after or not state.snapshot:
            return self._replayed(state.past)
        return _copying(state.past, thaw, state.snapshot)

    def _replayed(self, past: Past | None) -> Any:
        """A fresh learner, after these rounds."""
        self._live = self._asked = None  # learners may share state, which a new one resets
        return self._trained(self.subject.make.fresh(), oldest_first(past))

    def _trained(self, learner: Any, rounds: Iterable[Past]) -> Any:
        ask, tell = self.dialect.ask, self.dialect.tell
        for played in rounds:
            if guarded(self.dialect.asking, played, ask, learner, played.x) != played.prediction:
                if self.subject.may_merge:
                    raise Misled("a fresh learner predicted otherwise than the search had found")
                raise fault(self.dialect.unrepeatable, played)
            learner = guarded("update", played, tell, learner, played.x, played.y)
        return learner

    def _state_of(self, learner: Any, past: Past | None, rounds: int) -> ObjectState:
        subject, snapshot = self.subject, b""
        if not self.branches_by_replay or (subject.may_merge and not subject.key):
            snapshot = _copying(past, freeze, learner)
        identity: Hashable = snapshot if subject.may_merge else object()
        if subject.may_merge and (key := subject.key):
            identity = probed("the key", past, lambda: freeze(key(learner)))
        self._live = ObjectState(identity, past, rounds, snapshot), learner
        return self._live[0]


def _copying(past: Past | None, step: Callable[[Any], T], thing: Any) -> T:
    try:
        return probed("copying", past, step, thing)
    except LearnerFault as problem:
        raise Misled("the learner cannot be copied") from problem


class Tabled(Foreign):
    """A `Foreign` that caches every prediction and step, for the exhaustive search."""

    def __init__(self, subject: Subject, copies_after: float) -> None:
        super().__init__(subject, copies_after)
        self._start: ObjectState | None = None
        self._predictions: dict[tuple[Hashable, Any], Any] = {}
        self._steps: dict[tuple[Hashable, Any, Any], ObjectState] = {}
        self._measures: dict[tuple[Hashable, str], Any] = {}
        self._states: dict[ObjectState, ObjectState] = {}
        self._unchecked: Sequence[dict[Hashable, Past]] = ()

    def start(self) -> ObjectState:
        self._start = self._start or super().start()
        return self._start

    def predict(self, state: ObjectState, x: Any) -> Any:
        question = state.identity, strict_key(x)
        if (prediction := self._predictions.get(question)) is None:
            prediction = self._predictions[question] = super().predict(state, x)
        return prediction

    peek = predict

    def update(self, state: ObjectState, x: Any, y: Any) -> ObjectState:
        """The next state. It keeps the caller's own history, so only legal runs are replayed."""
        prediction = self.predict(state, x)
        if (known := self._steps.get(step := (state.identity, strict_key(x), y))) is None:
            known = self._steps[step] = super().update(state, x, y)
            assert known.past
            if known.past.prediction != prediction:
                if not self.subject.may_merge:
                    raise fault(self.dialect.unrepeatable, known.past)
                raise Misled("two states that were merged predicted differently")
            # Equal states share their memory.
            first = self._states.setdefault(known, known)
            known.identity, known.snapshot = first.identity, first.snapshot
            if known == state and self._live:  # the same object can answer the next question
                self._live = state, self._live[1]
            return known
        for steps in self._unchecked:
            steps.pop(step, None)
        past = Past(state.past, x, prediction, y)
        return ObjectState(known.identity, past, state.rounds + 1, known.snapshot)

    def measure(self, state: ObjectState, quantity: str) -> int | Fraction | float:
        if (question := (state.identity, quantity)) not in self._measures:
            self._measures[question] = super().measure(state, quantity)
        value: int | Fraction | float = self._measures[question]
        return value

    def _ends(self, step: Any) -> tuple[Hashable, Hashable]:
        return step[0], self._steps[step].identity

    def short_cuts(self) -> Sequence[ShortCuts]:
        subject = self.subject
        if subject.may_merge and subject.surroundings and (name := subject.surroundings.changed()):
            raise Misled(f"the learner changes {name}")
        taken = ShortCuts({}, {}, {}, self._ends, by_key=subject.may_merge and bool(subject.key))
        reached, second_ways = {self.start()}, dict[ObjectState, Hashable]()
        for step, after in self._steps.items():
            assert after.past
            if after.rounds > self.copies_after + 1:
                taken.copied[step] = after.past
            if after in reached:
                taken.further[step] = after.past
                # A step from another state tests a merge better than one that changes nothing.
                if step[0] != after.identity or after not in second_ways:
                    second_ways[after] = step
            reached.add(after)
        taken.merges.update({step: taken.further[step] for step in second_ways.values()})
        self._unchecked = taken[:3]
        return [taken]
