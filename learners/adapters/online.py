"""A learner that changes in place, as pure steps: branched by copying, or else by replay."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from learners.adapters.dialects import Dialect
from learners.adapters.recipe import Recipe
from learners.faults import Hang, LearnerFault, Past, fault, oldest_first
from learners.guard import WATCH, guarded, probed, read_number
from learners.protocols import Predictor
from learners.snapshots import freeze, thaw
from learners.voting import WeightedVote

T = TypeVar("T")

UNDERSTUDIES = 8


@dataclass(frozen=True)
class Subject:
    """What is known of a foreign online learner."""

    make: Recipe
    dialect: Dialect
    key: Callable[[Any], Any] | None
    quantities: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class State:
    identity: Hashable
    past: Past | None = field(compare=False)
    content: bytes = field(default=b"", compare=False)


class Foreign(Predictor[State]):
    """Every round is a `predict` and then an `update`, on an object that nothing else touches."""

    is_foreign = True

    def __init__(self, subject: Subject) -> None:
        self.subject, self.dialect = subject, subject.dialect
        self.quantities, self.cost = subject.quantities, subject.dialect.cost
        self.output = subject.dialect.output
        self._asked: tuple[State, Past, Any] | None = None
        self._scratch: tuple[State, Any] | None = None
        self._minds_peeking = False

    def revive(self, state: State) -> Any:
        """An object in this state, which the caller may change."""
        raise NotImplementedError

    def capture(self, learner: Any, past: Past | None) -> State:
        raise NotImplementedError

    def start(self) -> State:
        return self.capture(guarded("the constructor", None, self.subject.make), None)

    def predict(self, state: State, x: Any) -> Any:
        if self._asked and self._asked[0] is state and self._asked[1].x is x:
            return self._asked[1].prediction
        learner = self.revive(state)
        prediction = guarded("predict", Past(state.past, x), self.dialect.ask, learner, x)
        self._asked = state, Past(state.past, x, prediction), learner
        return prediction

    def peek(self, state: State, x: Any) -> Any:
        """Ask one spare object many times, unless the learner insists on an update in between."""
        if not self._minds_peeking:
            if not self._scratch or self._scratch[0] is not state:
                self._scratch = state, self.spare(state)
            try:
                return guarded(
                    "predict", Past(state.past, x), self.dialect.ask, self._scratch[1], x
                )
            except LearnerFault as problem:
                if isinstance(problem, Hang) or WATCH.fatal:
                    raise
                self._minds_peeking = True
        return self.predict(state, x)

    def spare(self, state: State) -> Any:
        return self.revive(state)

    def update(self, state: State, x: Any, y: Any) -> State:
        self.predict(state, x)
        assert self._asked
        (_, asked, learner), self._asked = self._asked, None
        past = Past(state.past, x, asked.prediction, y)
        guarded("update", past, self.dialect.tell, learner, x, y)
        return self.capture(learner, past)

    def inspect(self, state: State, doing: str, look: Callable[[Any], T]) -> T:
        return probed(doing, state.past, look, self.revive(state))

    def measure(self, state: State, quantity: str) -> int | Fraction | float:
        def read(learner: Any) -> Fraction | float:
            value = getattr(learner, quantity)
            return read_number(quantity, value() if callable(value) else value)

        return self.inspect(state, quantity, read)

    def understudies(self) -> Sequence[Predictor[Any]]:
        return [Replayed(self.subject) for _ in range(UNDERSTUDIES)]

    def keyed(self, learner: Any, past: Past | None) -> Hashable | None:
        key = self.subject.key
        return key and probed("the key", past, lambda: freeze(key(learner)))


class Copied(Foreign):
    """States are snapshots, equal when their content is, or their key if one is declared."""

    def __init__(self, subject: Subject, declared_vote: WeightedVote | None = None) -> None:
        super().__init__(subject)
        self.declared_vote = declared_vote
        holder = "its declared key" if subject.key else "the learner's object"
        as_declared = ", and votes as it declares" * (declared_vote is not None)
        self.notes = (f"assumes that {holder} holds all its state{as_declared}",)

    def weighted_vote(self) -> WeightedVote | None:
        return self.declared_vote

    def revive(self, state: State) -> Any:
        return probed("copying the learner", state.past, thaw, state.content)

    def capture(self, learner: Any, past: Past | None) -> State:
        content = probed("copying the learner", past, freeze, learner)
        return State(self.keyed(learner, past) or content, past, content)


class Replayed(Foreign):
    """States are histories. One live object follows a run; going back starts a new one."""

    branches_by_replay = True

    def __init__(self, subject: Subject, because: str = "") -> None:
        super().__init__(subject)
        if subject.key:
            self.notes = ("assumes that its declared key holds all its state",)
        else:
            self.remarks = (f"{because}, so it was branched by replay and no states were merged",)
        self._live: tuple[State, Any] | None = None

    def revive(self, state: State) -> Any:
        live, self._live = self._live, None
        if live and live[0] is state:
            return live[1]
        return self.spare(state)

    def spare(self, state: State) -> Any:
        learner = guarded("the constructor", None, self.subject.make)
        for past in oldest_first(state.past):
            if guarded("predict", past, self.dialect.ask, learner, past.x) != past.prediction:
                raise fault(UNREPEATABLE, past)
            guarded("update", past, self.dialect.tell, learner, past.x, past.y)
        return learner

    def capture(self, learner: Any, past: Past | None) -> State:
        state = State(self.keyed(learner, past) or object(), past)
        self._live = state, learner
        return state

    def inspect(self, state: State, doing: str, look: Callable[[Any], T]) -> T:
        self._live = state, self.revive(state)
        return probed(doing, state.past, look, self._live[1])


UNREPEATABLE = (
    "the learner is not deterministic: a fresh one, shown the same rounds, predicted otherwise. "
    "Keep no state in a global or a class attribute. If it is randomised, give it a method "
    "predict_distribution(x) that returns {prediction: chance}, or a chance for each expert, and "
    "draw nothing in update; its expected loss is then computed. "
    "Or give it a seeded generator of its own"
)
