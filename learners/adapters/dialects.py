"""How to talk to a learner: its method names, and the form of its inputs and labels."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learners.faults import Crash, LearnerFault
from learners.guard import read_number
from learners.protocols import Mixture, Output

Method = str | Callable[..., Any]


def features(x: Any) -> Sequence[Any]:
    return x if isinstance(x, tuple) else (x,)


# Each makes a new object, so a learner that alters its input alters nothing of the game's.
# Exported tests copy the source of this module's functions, so they use only each other and NumPy.


def as_tuple(x: Any) -> Any:
    return x


def as_list(x: Any) -> Any:
    return list(features(x))


def as_array(x: Any) -> Any:
    return np.array(features(x), dtype=float)


def as_row(x: Any) -> Any:
    return np.array([features(x)], dtype=float)


def as_dict(x: Any) -> Any:
    return dict(enumerate(features(x)))


def as_signs(x: Any) -> Any:
    return tuple(2 * bit - 1 for bit in features(x))


INPUTS: dict[str, Callable[[Any], Any]] = {
    form.__name__.removeprefix("as_"): form
    for form in (as_tuple, as_list, as_array, as_row, as_dict, as_signs)
}


def fit_and_predict(
    learner: Any, sample: Any, xs: Any, labels: Any, fit: Any, predict: Any, form: Any, strict: bool
) -> Any:
    """A strict estimator refuses a sample with one label, so that label is predicted for it."""
    seen = {y for _, y in sample}
    if len(seen) <= strict:
        return [labels[max(seen, default=0)]] * len(xs)

    def rows(instances: Any) -> Any:
        if form is as_row:
            return np.array(instances, float).reshape(len(instances), -1)
        return list(map(form, instances))

    call(learner, fit, rows([x for x, _ in sample]), np.array([labels[y] for _, y in sample]))
    return call(learner, predict, rows(xs))


@dataclass(frozen=True)
class Dialect:
    predict: Method = "predict"
    update: Method = "update"
    inputs: Callable[[Any], Any] = as_tuple
    labels: tuple[Any, Any] = (0, 1)
    cost: float = 2
    """Budget steps for a call; fixed, so that results do not depend on the machine."""

    real: bool = False
    """Predictions and outcomes are numbers, and `labels` plays no part."""
    randomised: bool = False
    """`predict` gives a distribution."""

    @property
    def output(self) -> Output:
        return "mixture" if self.randomised else "number" if self.real else "label"

    def ask(self, learner: Any, x: Any) -> Any:
        answer = call(learner, self.predict, self.inputs(x))
        return self.read_mixture(answer) if self.randomised else self.read(answer)

    def tell(self, learner: Any, x: Any, y: Any) -> None:
        call(learner, self.update, self.inputs(x), y if self.real else self.labels[y])

    def read_mixture(self, answer: Any) -> Mixture:
        values = None
        if isinstance(answer, Mapping):
            values, answer = tuple(map(self.read, answer)), list(answer.values())
        if not isinstance(answer, list | tuple | np.ndarray):
            raise LearnerFault(
                f"the distribution is {answer!r:.60}; give a list with a chance for each expert, "
                "or a dict from each prediction to its chance"
            )
        chances: list[Any] = [read_number("a chance", chance) for chance in answer]
        if abs((total := sum(chances)) - 1) > 1e-5 or min(chances) < 0:
            raise LearnerFault(f"the chances {answer!r:.80} must be 0 or more and sum to 1")
        return Mixture(tuple(chance / total for chance in chances), values)

    def read(self, answer: Any) -> Any:
        if isinstance(answer, np.ndarray | list) and np.size(answer) == 1:
            answer = np.ravel(answer)[0]
        if self.real:
            number: Any = read_number("the prediction", answer)
            if abs(number) > sys.float_info.max:
                raise Crash("the prediction is too large for a float")
            return number
        if not isinstance(answer, np.ndarray) and answer in self.labels:
            return self.labels.index(answer)
        hint = "; for ±1 labels use Adapter(..., labels=[-1, 1])" * (np.all(answer == -1).item())
        expected = " or ".join(map(repr, self.labels))
        raise Crash(f"predict returned {answer!r:.80}, which is not {expected}{hint}")

    def missing(self, specimen: Any) -> list[str]:
        methods = (self.predict, self.update)
        return [m for m in methods if isinstance(m, str) and not hasattr(specimen, m)]


def call(learner: Any, method: Method, *arguments: Any) -> Any:
    if isinstance(method, str):
        return getattr(learner, method)(*arguments)
    return method(learner, *arguments)


def _sklearn_predict(estimator: Any, row: Any) -> Any:
    return estimator.predict(row) if hasattr(estimator, "classes_") else 0  # it raises if unfitted


def _sklearn_update(estimator: Any, row: Any, y: int) -> None:
    estimator.partial_fit(row, [y], classes=[0, 1])


def _sklearn_estimate(estimator: Any, row: Any) -> Any:
    return estimator.predict(row) if hasattr(estimator, "n_features_in_") else 0


def _sklearn_regress(estimator: Any, row: Any, y: float) -> None:
    estimator.partial_fit(row, [y])


def _river_predict(model: Any, features: Any) -> Any:
    answer = model.predict_one(features)
    return False if answer is None else answer  # some have no answer before their first example


SKLEARN = Dialect(_sklearn_predict, _sklearn_update, as_row, cost=110)
SKLEARN_REGRESSOR = replace(SKLEARN, predict=_sklearn_estimate, update=_sklearn_regress)
RIVER = Dialect(_river_predict, "learn_one", as_dict, (False, True), cost=8)


def recognise(specimen: Any, **overrides: Any) -> Dialect:
    """The dialect that the learner's methods suggest, with the user's own choices on top."""
    dialect = Dialect()
    if "update" not in overrides and not hasattr(specimen, "update"):
        if hasattr(specimen, "partial_fit"):
            dialect = SKLEARN_REGRESSOR if overrides.get("real") else SKLEARN
        elif hasattr(specimen, "learn_one"):
            dialect = RIVER
    if "predict" not in overrides and hasattr(specimen, "predict_distribution"):
        dialect = replace(dialect, predict="predict_distribution", randomised=True)
    return replace(dialect, **overrides)
