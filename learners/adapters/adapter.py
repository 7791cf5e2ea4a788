"""The way in for a learner written by someone else."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from numbers import Real
from typing import Any, TypeVar, cast

from learners.adapters.askers import ForeignAsker
from learners.adapters.batch import ForeignFitter, ForeignQueryLearner
from learners.adapters.dialects import INPUTS, Dialect, Method, recognise
from learners.adapters.online import Foreign, Subject
from learners.adapters.recipe import Recipe, Recreated
from learners.adapters.trial import tried_out
from learners.arguments import Declared, kind_of, one_of, require_unaltered, spell
from learners.protocols import (
    MAX_ORDERED_SIZE,
    Asker,
    Examples,
    Fitter,
    Learner,
    Predictor,
    QueryLearner,
)
from learners.safety.faults import LearnerFault, fault

T = TypeVar("T")


class Adapter(Recreated):
    """Maps a learner's own method names, labels and input type to the game's.

    `inputs` is "tuple", "list", "array", "row", "dict", "signs" or a function. `key` names the
    attributes that make up the state, or computes it. `quantities` names attributes for claims.
    `distribution` names the method by which a randomised learner gives its chances.
    """

    largest_sample = MAX_ORDERED_SIZE

    def __init__(
        self,
        learner: Any,
        *,
        predict: Method | None = None,
        update: Method | None = None,
        fit: Method | None = None,
        distribution: Method | None = None,
        labels: Sequence[Any] | None = None,
        inputs: str | Callable[[Any], Any] | None = None,
        key: str | Sequence[str] | Callable[[Any], Any] | None = None,
        quantities: Sequence[str] = (),
    ) -> None:
        super().__init__(Recipe.of(learner))
        self._fit = fit
        if labels is not None:
            if not isinstance(labels, Sequence) or len(labels) != 2 or labels[0] == labels[1]:
                raise ValueError(f"labels={labels!r} must be the negative and the positive label")
            labels = tuple(labels)
        if inputs is not None and not callable(inputs):
            inputs = INPUTS[one_of("inputs", inputs, *INPUTS)]
        chosen = {"predict": predict, "update": update, "labels": labels, "inputs": inputs}
        self._chosen: dict[str, Any] = {
            name: value for name, value in chosen.items() if value is not None
        }
        if distribution is not None:
            self._chosen.update(predict=distribution, randomised=True)
        self._key_names = () if key is None or callable(key) else _names(key)
        self._key = key if key is None or callable(key) else partial(_attributes, self._key_names)
        self.quantities = (*_names(quantities), *_exposed(self.recipe.specimen))
        self._adapts = bool(self._chosen or fit or key or quantities)
        self._vetted(self.recipe.specimen)

    def _vetted(self, learner: T) -> T:
        """One of ours plays as it is, so nothing may be asked of it that would be ignored."""
        if self._adapts and issubclass(kind_of(learner), Learner):
            name = kind_of(learner).__name__
            raise ValueError(f"{name} is built in, so an Adapter cannot change how it plays")
        return _unaltered(learner)

    def check_online(self) -> None:
        if (specimen := self.recipe.specimen) is not None:
            missing = recognise(specimen, **self._chosen).missing(specimen)
            self._require(filter(self._lacks, missing))

    def _require(self, missing: Iterable[str]) -> None:
        for method in missing:
            raise ValueError(
                f"{self!r} has no method `{method}`. An online learner needs predict(x) and "
                'update(x, y); map other names with Adapter(..., predict="...", update="...")'
            )

    def statistical(self) -> QueryLearner:
        if self._lacks("learn"):
            raise ValueError(f"{self!r} has no method `learn`, which is given the oracle")
        return ForeignQueryLearner(self.recipe, Dialect(**self._chosen))

    def asker(self) -> Asker:
        if not self._lacks("learn") and _may_take(self.recipe.specimen, "learn", 2):
            return ForeignAsker(self.recipe)
        raise ValueError(
            f"{self!r} has no method learn(member, equivalent); "
            "an online learner can ask equivalence queries as ByEquivalence(...)"
        )

    def _lacks(self, method: Method) -> bool:
        """Whether that is plain without making one."""
        specimen = self.recipe.specimen
        if specimen is None or not isinstance(method, str) or hasattr(specimen, method):
            return False
        return not (inspect.isclass(specimen) and _may_gain(specimen, method))

    def check_batch(self) -> None:
        if self._fit and self._lacks(self._fit):
            raise ValueError(f"{self!r} has no method `{self._fit}`")
        if self._lacks("learn") and self._lacks(self._fit or "fit"):
            self.check_online()

    def on_samples(self) -> Learner:
        """Itself if it is an online learner, to be fed one example at a time."""
        if isinstance(made := self._made, Learner):
            return fitter if isinstance(fitter := made.on_samples(), Fitter) else self
        if self._fit or (hasattr(made, "fit") and "update" not in self._chosen):
            dialect = Dialect(**{"inputs": INPUTS["row"], **self._chosen})
            is_estimator = hasattr(made, "get_params")
            return ForeignFitter(self.recipe, self._fit or "fit", dialect, estimator=is_estimator)
        is_online = not recognise(made, **self._chosen).missing(made)
        return self.statistical().on_samples() if hasattr(made, "learn") and not is_online else self

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Predictor[Any]:
        if isinstance(self._made, Adapter | Predictor):
            return cast(Predictor[Any], self._made.tried_on(runs, real=real))
        dialect = recognise(self._made, real=real, **self._chosen)
        try:
            self._require(dialect.missing(self._made))
        except ValueError as misfit:
            raise fault(str(misfit), None) from None
        if self._key_names:
            _require_attributes(Foreign(Subject(self.recipe, dialect)), runs[0], self._key_names)
        return tried_out(Subject(self.recipe, dialect, self._key, self.quantities), runs)

    def dialect(self, *, real: bool = False) -> Dialect:
        specimen = self._made if self.recipe.specimen is None else self.recipe.specimen
        return recognise(specimen, real=real, **self._chosen)

    @cached_property
    def _made(self) -> Any:
        made = self.recipe.fresh()
        try:
            return self._vetted(made)
        except ValueError as misfit:
            raise LearnerFault(str(misfit)) from None


def as_learner(learner: Any) -> Learner:
    """One of ours as it is, and anyone else's in an adapter."""
    if isinstance(learner, Learner):
        return _unaltered(learner)
    if isinstance(learner, Declared | str | Real):
        raise ValueError(f"{spell(learner)} is not a learner")
    return Adapter(learner)


def as_classifier(learner: Any) -> Any:
    """A learner within another: a `Predictor` of labels, or an adapter that may hold one."""
    (learner := as_learner(learner)).check_online()
    if isinstance(learner, Predictor) and learner.output != "label":
        raise ValueError(f"{learner!r} is not an online learner of the labels 0 and 1")
    return learner


def _unaltered(learner: T) -> T:
    """An asker may be altered, since it is only ever run through its `learn`."""
    if not issubclass(kind_of(learner), Asker):
        require_unaltered(learner)
    return learner


def _may_take(specimen: Any, method: str, count: int) -> bool:
    """False if the method plainly cannot be called with so many arguments."""
    kind = kind_of(specimen)
    try:
        if inspect.isfunction(function := inspect.getattr_static(kind, method, None)):
            inspect.signature(function).bind(specimen, *range(count))
    except TypeError:
        return False
    return True


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    if isinstance(names, str):
        return (names,)
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"expected the names of attributes, in quotes, not {names!r}")
    return tuple(names)


def _attributes(names: tuple[str, ...], learner: Any) -> list[Any]:
    """An attribute may appear only with the first update, as scikit-learn's do."""
    return [getattr(learner, name, None) for name in names]


def _require_attributes(learner: Any, run: Examples, names: tuple[str, ...]) -> None:
    state = learner.start()
    for x, y in run:
        state = learner.update(state, x, y)
    learner.inspect(state, "the key", lambda trained: [getattr(trained, name) for name in names])


def _exposed(specimen: Any) -> tuple[str, ...]:
    """The names that a learner lists in `quantities`, and its public properties."""
    kind = kind_of(specimen)
    listed = getattr(specimen, "quantities", ())
    properties = inspect.getmembers_static(kind, lambda member: isinstance(member, property))
    return (
        *(_names(listed) if isinstance(listed, tuple | list) else ()),
        *(name for name, _ in properties if not name.startswith("_")),
    )


def _may_gain(kind: type, method: str) -> bool:
    """Whether objects of this class may have the method, although the class does not show it."""
    constructors = (getattr(base.__init__, "__code__", None) for base in kind.__mro__)  # type: ignore[misc]
    return hasattr(kind, "__getattr__") or any(c and method in c.co_names for c in constructors)
