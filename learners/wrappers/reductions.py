"""Reductions between online learning, equivalence queries and random examples."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count, islice
from typing import Any, Self

import numpy as np

from learners.adapters.adapter import as_classifier, in_role
from learners.arguments import Ratio, within
from learners.concepts.base import Concept
from learners.protocols import Array, Asker, Equivalent, Examples, Fitter, Member, Predictor
from learners.safety.faults import LearnerFault, Stop
from learners.safety.guard import MAX_QUERIES, guarded, label_of
from learners.wrappers.base import Wrapper


class _Reduction(Wrapper):
    def __init__(self, learner: Any, **others: Any) -> None:
        super().__init__([learner], learner=learner, **others)
        self.inner, self.domain, self.cost = learner, learner.domain, learner.cost

    def around(self, *members: Any) -> Self:
        return type(self)(**{**self.arguments, "learner": members[0]})


class ByEquivalence(_Reduction, Asker):
    """Turns an online learner into one from equivalence queries, updating it on counterexamples."""

    def __init__(self, learner: Any) -> None:
        super().__init__(as_classifier(learner))

    def learn(self, member: Member, equivalent: Equivalent) -> Concept:
        learner, state = self.inner, self.inner.start()
        while (x := equivalent(hypothesis := partial(learner.predict, state))) is not None:
            state = learner.update(state, x, 1 - hypothesis(x))
        return hypothesis


def _label(hypothesis: Any, x: Any) -> int:
    return guarded("the hypothesis", None, label_of, hypothesis, x)


def _refuse(x: Any) -> int:
    raise LearnerFault("the learner asked a membership query, and there is no one to answer it")


def _last_hypothesis(learner: Asker, member: Member, equivalent: Equivalent) -> Any:
    """The learner's final hypothesis, or the one it had submitted when `equivalent` raised Stop."""
    submitted: list[Any] = []
    stopped, final = False, None

    def watched(hypothesis: Any) -> Any:
        nonlocal stopped
        if not stopped:
            submitted.append(hypothesis)
        if len(submitted) > MAX_QUERIES:
            raise LearnerFault(f"the learner asked more than {MAX_QUERIES:,} queries")
        try:
            return equivalent(hypothesis)
        except Stop:
            stopped = True
            raise

    with suppress(Stop):
        final = learner.learn(member, watched)
    if final is None and not submitted:
        raise LearnerFault("learn returned None, and submitted no hypothesis")
    return submitted[-1] if stopped or final is None else final


class ByPrediction(_Reduction, Predictor[tuple[Any, ...]]):
    """Turns a learner from equivalence queries into an online one; mistakes are counterexamples."""

    def __init__(self, learner: Any) -> None:
        super().__init__(in_role(learner, Asker))
        self.cost = 10 * self.cost
        self._hypothesis = lru_cache(maxsize=256)(self._replayed)

    def __reduce__(self) -> tuple[Any, ...]:
        return ByPrediction, (self.inner,)

    def _replayed(self, counterexamples: tuple[Any, ...]) -> Any:
        replies = iter(counterexamples)

        def equivalent(hypothesis: Any) -> Any:
            for x in replies:
                return x
            raise Stop

        return _last_hypothesis(self.inner, _refuse, equivalent)

    def start(self) -> tuple[Any, ...]:
        return ()

    def predict(self, counterexamples: tuple[Any, ...], x: Any) -> int:
        return _label(self._hypothesis(counterexamples), x)

    def update(self, counterexamples: tuple[Any, ...], x: Any, y: int) -> tuple[Any, ...]:
        return counterexamples if self.predict(counterexamples, x) == y else (*counterexamples, x)


class BySampling(_Reduction, Fitter):
    """Turns a query learner into a PAC learner, by testing each hypothesis on fresh examples.

    The i-th hypothesis is tested on (ln(1/delta) + i ln 2)/eps examples. If the sample runs out,
    the hypothesis under test is the output.
    """

    def __init__(self, learner: Any, eps: Ratio, delta: Ratio) -> None:
        self.eps, self.delta = within("eps", eps, "(0, 1)"), within("delta", delta, "(0, 1)")
        super().__init__(in_role(learner, Asker), eps=self.eps, delta=self.delta)
        self.member: Member = _refuse
        self.cost = 20 * self.cost

    def with_membership(self, target: Concept) -> BySampling:
        fitter = self.around(self.inner)
        fitter.member = target
        return fitter

    def trial_cost(self, points: int) -> float:
        return self.cost + points * 2

    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        unused, asked = iter(sample), count(1)

        def equivalent(hypothesis: Any) -> Any:
            needed = math.ceil((next(asked) * math.log(2) - math.log(self.delta)) / self.eps)
            fresh = list(islice(unused, needed))
            for x, y in dict.fromkeys(fresh):
                if _label(hypothesis, x) != y:
                    return x
            if len(fresh) < needed:
                raise Stop
            return None

        hypothesis = _last_hypothesis(self.inner, self.member, equivalent)
        return np.array([[_label(hypothesis, x) for x in xs]])
