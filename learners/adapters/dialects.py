"""How to talk to a learner: its method names, and the form of its inputs and labels."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from learners.concepts.instances import as_given
from learners.protocols import Mixture, PredictionKind
from learners.safety.faults import Crash, LearnerFault
from learners.safety.guard import read_number

Method = str | Callable[..., Any]


def features(x: Any) -> Sequence[Any]:
    return x if isinstance(x, tuple) else (x,)


# Each makes a new object, so a learner that alters its input alters nothing of the game's.
# Exported tests copy the source of this module's functions, so they use only each other and NumPy.


def as_it_is(x: Any) -> Any:
    return x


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
    """The learner's labels for xs, after this sample.

    If `fit` returns a model that is not one of the learner's attributes, that model predicts.
    Any learner may refuse an empty sample, and a strict estimator one that has a single label.
    It is then taken to predict that label, or the negative one if the sample is empty.
    """

    def rows(instances: Any) -> Any:
        if form is as_row:
            return np.array(instances, float).reshape(len(instances), np.size(xs[0]))
        return list(map(form, instances))

    try:
        ys = np.array([labels[y] for _, y in sample])
        model = call(learner, fit, rows([x for x, _ in sample]), ys)
        is_akin = isinstance(model, type(learner)) or isinstance(learner, type(model))
        is_a_part = any(part is model for part in getattr(learner, "__dict__", {}).values())
        if hasattr(learner, str(predict)) and hasattr(model, str(predict)):
            if not (is_akin or is_a_part):
                raise TypeError("both the learner and what fit returns can predict; return self")
            is_a_model = not is_a_part
        else:
            is_a_model = is_akin or hasattr(model, str(predict))
        return call(model if is_a_model else learner, predict, rows(xs))
    except Exception as refusal:
        seen = {y for _, y in sample}
        if len(seen) > strict or (seen and not isinstance(refusal, ValueError)):
            raise
        return [labels[max(seen, default=0)]] * len(xs)


def updated(learner: Any, returned: Any) -> Any:
    """The learner after a call of its update, which may return the next one in its place."""
    return returned if type(returned) is type(learner) else learner


@dataclass(frozen=True)
class Dialect:
    predict: Method = "predict"
    update: Method = "update"
    inputs: Callable[[Any], Any] = as_it_is
    labels: tuple[Any, Any] = (0, 1)
    cost: float = 2
    """Budget steps for a call; fixed, so that results do not depend on the machine."""

    real: bool = False
    """True if predictions and outcomes are numbers, so that `labels` is not used."""
    randomised: bool = False
    """True if `predict` returns a distribution."""

    asking = "predict"
    """What messages call the first method."""
    unrepeatable = (
        "the learner is not deterministic: a fresh one, shown the same rounds, predicted "
        "otherwise. Keep no state in a global or a class attribute. If it is randomised, give it a "
        "method predict_distribution(x) that returns {prediction: chance}, or a chance for each "
        "expert, and draw nothing in update; its expected loss is then computed. "
        "Or give it a seeded generator of its own"
    )

    @property
    def output(self) -> PredictionKind:
        return "mixture" if self.randomised else "number" if self.real else "label"

    def source(self, x: Any) -> Any:
        """What `inputs` is applied to. The named forms are made from plain data."""
        return x if self.inputs in INPUTS.values() else as_given(x)

    def ask(self, learner: Any, x: Any) -> Any:
        answer = call(learner, self.predict, self.inputs(self.source(x)))
        return self.read_mixture(answer) if self.randomised else self.read(answer)

    def example(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.inputs(self.source(x)), y if self.real else self.labels[y]

    def tell(self, learner: Any, x: Any, y: Any) -> Any:
        """The learner after it has been shown the outcome."""
        return updated(learner, call(learner, self.update, *self.example(x, y)))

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
        if ((total := sum(chances)) != 1 and abs(total - 1) > 1e-5) or min(chances) < 0:
            raise LearnerFault(f"the chances {answer!r:.80} must be 0 or more and sum to 1")
        return Mixture(tuple(chances if total == 1 else [c / total for c in chances]), values)

    def read(self, answer: Any) -> Any:
        if type(answer) in (int, bool) and not self.real and answer in self.labels:
            return self.labels.index(answer)
        if isinstance(answer, np.ndarray | list) and np.size(answer) == 1:
            answer = np.ravel(answer)[0]
        if self.real:
            number: Any = read_number("the prediction", answer)
            if abs(number) > sys.float_info.max:
                raise Crash("the prediction is too large for a float")
            return number
        if not isinstance(answer, np.ndarray) and answer in self.labels:
            return self.labels.index(answer)
        hint = "; for ±1 labels use Adapter(..., labels=[-1, 1])" if np.all(answer == -1) else ""
        expected = " or ".join(map(repr, self.labels))
        raise Crash(f"predict returned {answer!r:.80}, which is not {expected}{hint}")

    def missing(self, specimen: Any) -> list[str]:
        methods = (self.predict, self.update)
        return [m for m in methods if isinstance(m, str) and not hasattr(specimen, m)]


def call(learner: Any, method: Method, *arguments: Any) -> Any:
    if isinstance(method, str):
        return getattr(learner, method)(*arguments)
    return method(learner, *arguments)


def _sklearn_predict(estimator: Any, row: Any, unfitted: Any) -> Any:
    """The estimator's prediction; or `unfitted`, if it fails because it has not been fitted."""
    try:
        return estimator.predict(row)
    except Exception as problem:
        is_new = not any(name.endswith("_") for name in getattr(estimator, "__dict__", ()))
        lacks_a_fit = isinstance(problem, AttributeError) and (problem.name or "").endswith("_")
        says_so = "notfitted" in repr(problem).lower().replace(" ", "")
        if says_so or (is_new and lacks_a_fit):
            return unfitted
        raise


def _sklearn_update(estimator: Any, row: Any, y: Any, **classes: Any) -> Any:
    return estimator.partial_fit(row, [y], **classes)


def _river_predict(model: Any, features: Any, unfitted: Any) -> Any:
    answer = model.predict_one(features)
    return unfitted if answer is None else answer  # some have no answer before their first example


def recognise(specimen: Any, **chosen: Any) -> Dialect:
    """The dialect that the learner's methods suggest, overridden by the user's own choices."""
    dialect, is_real = Dialect(), chosen.get("real")
    if "update" not in chosen and not hasattr(specimen, "update"):
        if hasattr(specimen, "partial_fit"):
            labels = chosen.get("labels", (0, 1))
            predict = partial(_sklearn_predict, unfitted=0 if is_real else labels[0])
            update = partial(_sklearn_update, **({} if is_real else {"classes": list(labels)}))
            dialect = Dialect(predict, update, as_row, cost=110)
        elif hasattr(specimen, "learn_one"):
            labels = chosen.get("labels", (False, True))
            predict = partial(_river_predict, unfitted=0 if is_real else labels[0])
            dialect = Dialect(predict, "learn_one", as_dict, labels, cost=8)
    if "predict" not in chosen and hasattr(specimen, "predict_distribution"):
        cost = dialect.cost + 2  # for reading the chances and summing the loss
        dialect = replace(dialect, predict="predict_distribution", randomised=True, cost=cost)
    return replace(dialect, **chosen)
