"""One learner's questions to a teacher, who counts them and checks how they end."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import wraps
from random import Random
from typing import Any, NamedTuple, Protocol

from adversaries.games.queries.counterexamples import Counterexamples, counterexamples
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.domains import Words, to_json
from learners.concepts.instances import frozen, to_look_up
from learners.protocols import Asker
from learners.safety.faults import Crash, LearnerFault, Stop

MAX_HYPOTHESES = 20_000
MAX_CALLS = 5_000_000
MAX_LETTERS = 50_000_000
"""The most letters in all distinct membership queries. A longer dialogue is cut off."""
MAX_SHOWN = 1000
"""The most membership queries in a report. A replay needs only the counterexamples."""


class AllowedQueries(Protocol):
    """Which queries a teacher answers."""

    C: ConceptClass
    membership: bool
    equivalence: bool

    def admits(self, hypothesis: Any) -> bool:
        """Whether a hypothesis is of a permitted form."""


class Membership(NamedTuple):
    x: Any
    answer: int


class Equivalence(NamedTuple):
    hypothesis: Any
    counterexample: Any


def _oracle(answer: Callable[[Dialogue, Any], Any]) -> Callable[[Dialogue, Any], Any]:
    """Wrap an oracle so that a fault ends the dialogue, even if the learner catches it."""

    @wraps(answer)
    def guarded(self: Dialogue, question: Any) -> Any:
        if self.is_cut or self.problem:
            raise Stop
        try:
            self.calls += 1
            if self.calls > MAX_CALLS or self.hypotheses >= MAX_HYPOTHESES:
                raise LearnerFault(
                    f"the learner had not finished after {self.hypotheses:,} equivalence queries "
                    f"and {self.calls - 1 - self.hypotheses:,} membership queries, repeats included"
                )
            return answer(self, question)
        except LearnerFault as problem:
            self.problem = problem
            raise Stop from None

    return guarded


class Dialogue:
    def __init__(
        self,
        allowed: AllowedQueries,
        target: Concept,
        choose: Callable[[int, Counterexamples], Any],
        cut_off: tuple[str, int] | None,
    ) -> None:
        self.allowed, self.target, self.choose, self.cut_off = allowed, target, choose, cut_off
        domain = allowed.C.domain
        self.askable = Words(domain.letters) if isinstance(domain, Words) else domain
        self.queries: list[Membership | Equivalence] = []
        self.answers: dict[Any, int] = {}
        self.counterexamples: list[Any] = []
        self.hypotheses = self.calls = self.letters = 0
        self.is_cut, self.accepted, self.steps = False, False, 5.0
        self.problem: LearnerFault | None = None

    def count(self, quantity: str) -> int:
        kinds = {"equivalence_queries": self.hypotheses, "membership_queries": len(self.answers)}
        return sum(kinds.values()) if quantity == "queries" else kinds[quantity]

    def until(self, hypotheses: int) -> list[Any]:
        """The queries up to so many hypotheses: each instance, and None for each hypothesis."""
        seen: list[Any] = []
        for query in self.queries:
            if not hypotheses:
                break
            hypotheses -= isinstance(query, Equivalence)
            seen.append(query.x if isinstance(query, Membership) else None)
        return seen

    def _note(self, query: Membership | Equivalence) -> None:
        self.queries.append(query)
        is_enough = self.cut_off and self.count(self.cut_off[0]) >= self.cut_off[1]
        if is_enough or self.letters > MAX_LETTERS:
            self.is_cut = True
            raise Stop

    @_oracle
    def member(self, asked: Any) -> int:
        if not self.allowed.membership:
            raise LearnerFault("the learner asked a membership query, which this teacher forbids")
        try:
            is_known = (x := to_look_up(asked)) in self.answers
            x = x if is_known or x in self.askable else frozen(asked)
            is_askable = is_known or x in self.askable
        except (ValueError, TypeError):
            is_askable = False
        if not is_askable:
            raise LearnerFault(f"it asked about {asked!r:.80}, which is not in {self.askable}")
        if not is_known:
            self.answers[x] = self.target(x)
            self.letters += (length := len(x) if type(x) is tuple else 0)
            self.steps += 0.5 + length / 40
            self._note(Membership(x, self.answers[x]))
        return self.answers[x]

    @_oracle
    def equivalent(self, hypothesis: Any) -> Any:
        if not self.allowed.equivalence:
            raise LearnerFault("the learner asked an equivalence query, which this teacher forbids")
        options = self._compared(hypothesis)
        self.hypotheses += 1
        if options:
            self.counterexamples.append(x := self.choose(len(self.counterexamples), options))
        else:
            x, self.accepted = None, True
        self.steps += options.cost
        self._note(Equivalence(hypothesis, x))
        return x

    def _compared(self, hypothesis: Any) -> Counterexamples:
        options = counterexamples(self.allowed.C, self.target, hypothesis)
        if not self.allowed.admits(hypothesis):
            raise LearnerFault(f"the hypothesis {_name(hypothesis)} is not in {self.allowed.C!r}")
        return options

    def hold_with(self, learner: Asker) -> None:
        """Run the learner on this dialogue's oracles. A LearnerFault holds the queries so far."""
        try:
            final = learner.learn(self.member, self.equivalent)
            if not (self.is_cut or self.problem or (final is None and self.accepted)):
                self._require_the_target(final)
        except Stop:
            pass
        except LearnerFault as problem:
            self.problem = self.problem or (None if self.is_cut else problem)
        self.steps += self.calls * 0.15 + self.hypotheses * learner.cost
        if self.problem:
            raise self.shown_in(self.problem)

    def _require_the_target(self, final: Any) -> None:
        if final is None:
            raise Crash(
                "learn returned nothing, and no hypothesis was answered yes; "
                "a counterexample may be 0 or (), so test it with `is None`"
            )
        options = self._compared(final)
        self.steps += options.cost
        if options:
            x = options.pick(0, None, Random(0))
            raise LearnerFault(f"the final hypothesis {_name(final)} is wrong about {x}")

    def shown_in(self, fault: LearnerFault) -> LearnerFault:
        fault.witness = self.described()
        return fault

    def described(self) -> dict[str, Any]:
        shown, asked = list[dict[str, Any]](), 0
        for query in self.queries:
            if isinstance(query, Equivalence):
                hypothesis, x = query
                shown.append({"hypothesis": _name(hypothesis), "counterexample": to_json(x)})
            elif (asked := asked + 1) <= MAX_SHOWN:
                shown.append({"x": to_json(query.x), "y": query.answer})
        counts = {name: self.count(name) for name in ("equivalence_queries", "membership_queries")}
        return {"target": str(self.target), "dialogue": shown, **counts}


def _name(hypothesis: Any) -> str:
    """A hypothesis as text. A user's is "<function>", since its text may vary between runs."""
    is_ours = type(hypothesis).__module__.startswith("learners.concepts")
    text = str(hypothesis) if is_ours else "<function>"
    return text if len(text) <= 200 else f"{text[:199]}…"


def counterexamples_in(witness: Mapping[str, Any]) -> list[Any]:
    replies = (query.get("counterexample") for query in witness["dialogue"])
    return [x for x in replies if x is not None]
