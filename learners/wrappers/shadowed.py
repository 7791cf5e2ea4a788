"""Running a learner beside the reference learner that a claim names in `like`, to compare them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from learners.adapters.adapter import in_role
from learners.protocols import Examples, Predictor
from learners.safety.faults import LearnerFault, described
from learners.wrappers.base import OnlineWrapper

T = TypeVar("T")

TOLERANCE = 1e-6
"""How far two predicted numbers may differ, as a share of their size, and still agree."""


@dataclass(frozen=True)
class Pair:
    """The states of the learner and of the reference."""

    own: Any
    reference: Any
    disagreements: int = field(default=0, compare=False)
    """Ignored in comparing states, or a growing count would keep a search from finishing."""


class Shadowed(OnlineWrapper[Pair]):
    """Plays as the learner does, and counts the rounds in which the reference disagrees."""

    counts = ("disagreements",)

    def __init__(self, learner: Any, reference: Any) -> None:
        self.learner, self.reference = (in_role(x, Predictor) for x in (learner, reference))
        super().__init__([self.learner, self.reference], learner=learner)
        self.quantities = (*self.learner.quantities, *self.counts)
        if isinstance(self.learner, Predictor):
            self.output = self.learner.output
        else:  # a user's learner, whose kind of output is known only after its trial runs
            self.output = getattr(self.reference, "output", "label")

    def require_domain(self, domain: Any, of: object) -> None:
        for member in self.members:
            member.require_domain(domain, of)

    def around(self, *members: Any) -> Shadowed:
        return Shadowed(*members)

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Shadowed:
        own = self.learner.tried_on(runs, real=real)
        return self.around(own, _as_reference(partial(self.reference.tried_on, real=real), runs))

    def start(self) -> Pair:
        return Pair(self.learner.start(), _as_reference(self.reference.start))

    def predict(self, pair: Pair, x: Any) -> Any:
        return self.learner.predict(pair.own, x)

    def peek(self, pair: Pair, x: Any) -> Any:
        return self.learner.peek(pair.own, x)

    def update(self, pair: Pair, x: Any, y: Any) -> Pair:
        ours = _mean(self.learner, pair.own, x)
        own = self.learner.update(pair.own, x, y)
        theirs = _as_reference(_mean, self.reference, pair.reference, x)
        reference = _as_reference(self.reference.update, pair.reference, x, y)
        agree = math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2 * 1000)
        return Pair(own, reference, pair.disagreements + (not agree))

    def measure(self, pair: Pair, quantity: str) -> int | Fraction | float:
        if quantity in self.counts:
            return pair.disagreements
        value: int | Fraction | float = self.learner.measure(pair.own, quantity)
        return value

    def knowledge(self, pair: Pair) -> dict[str, Any]:
        known, taken = self.learner.knowledge(pair.own), ("reference", *self.counts)
        return {f"self.{name}" if name in taken else name: x for name, x in known.items()}

    def grounds(self, pair: Pair, x: Any) -> dict[str, Any]:
        theirs = _as_reference(_mean, self.reference, pair.reference, x)
        return {**self.learner.grounds(pair.own, x), "reference": theirs}

    def fingerprint(self, pair: Pair) -> object:
        return self.learner.fingerprint(pair.own), self.reference.fingerprint(pair.reference)


def _as_reference(step: Callable[..., T], *arguments: Any) -> T:
    """Call a method of the reference. If it raises a fault, the message blames the reference."""
    try:
        return step(*arguments)
    except LearnerFault as fault:
        fault.args = (f"in the reference (`like`): {fault}",)
        raise


def _mean(learner: Predictor[Any], state: Any, x: Any) -> Any:
    """The prediction, or its mean if it is randomised."""
    prediction = learner.predict(state, x)
    return prediction if type(prediction) is int else described(x, prediction, None)["prediction"]
