"""Other people's learners from samples and from statistical queries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from learners.adapters.dialects import INPUTS, Dialect, Method, call
from learners.adapters.recipe import Recipe
from learners.batch.simulation import Simulated
from learners.concepts.base import Concept
from learners.concepts.domains import to_json
from learners.guard import guarded
from learners.protocols import Array, Examples, Fitter, LearnerFault, Oracle, QueryLearner


class ForeignFitter(Fitter):
    """`fit(X, y)` and then `predict(X)`, on a fresh object and with one row for each instance."""

    is_foreign = True

    def __init__(self, make: Recipe, fit: Method, dialect: Dialect, *, estimator: bool) -> None:
        self.make, self.method, self.dialect, self.estimator = make, fit, dialect, estimator
        self.cost = 150 if estimator else 10

    def fit(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        seen = {y for _, y in sample}
        if not seen or (self.estimator and len(seen) == 1):  # most estimators refuse such samples
            return np.full((1, len(xs)), max(seen, default=0))
        learner = guarded("the constructor", None, self.make)
        rows = self._rows([x for x, _ in sample])
        labels = np.array([self.dialect.labels[y] for _, y in sample])
        try:
            guarded("fit", None, call, learner, self.method, rows, labels)
            return np.array([guarded("predict", None, self._predict, learner, xs)])
        except LearnerFault as problem:
            problem.rounds = [{"x": to_json(x), "prediction": None, "y": y} for x, y in sample]
            raise

    def _rows(self, xs: Sequence[Any]) -> Any:
        if self.dialect.inputs is INPUTS["row"]:
            return np.array(xs, float).reshape(len(xs), -1)
        return list(map(self.dialect.inputs, xs))

    def _predict(self, learner: Any, xs: Sequence[Any]) -> list[int]:
        answers = call(learner, self.dialect.predict, self._rows(xs))
        if np.ndim(answers) == 0 or len(answers) != len(xs):
            raise LearnerFault(f"predict returned {answers!r:.60}, not a label for each row")
        return list(map(self.dialect.read, answers))


class ForeignQueryLearner(QueryLearner):
    is_foreign = True

    def __init__(self, make: Recipe, dialect: Dialect) -> None:
        self.make, self.dialect = make, dialect

    def __repr__(self) -> str:
        return repr(self.make)

    @property
    def arguments(self) -> dict[str, Any]:
        return self.make.arguments

    def learn(self, oracle: Oracle) -> Concept:
        learner = guarded("the constructor", None, self.make)
        hypothesis = guarded("learn", None, call, learner, "learn", oracle)
        if not callable(hypothesis):
            raise LearnerFault(f"learn returned {hypothesis!r:.60}, not a function of x")
        return partial(guarded, "the hypothesis", None, partial(self._label, hypothesis))

    def on_samples(self) -> Fitter:
        return Simulated(self)

    def _label(self, hypothesis: Callable[[Any], Any], x: Any) -> int:
        return self.dialect.read(hypothesis(x))
