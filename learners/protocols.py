"""The roles Predictor, Fitter, StatisticalLearner and Asker. The fifth, Actor, is in `actors`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from learners.arguments import Ratio
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.domains import Space
from learners.voting import WeightedVote

State = TypeVar("State", bound=Hashable)
Array: TypeAlias = np.typing.NDArray[Any]
Examples: TypeAlias = Sequence[tuple[Any, Any]]
Query: TypeAlias = Callable[[Any, int], Any]
Oracle: TypeAlias = Callable[[Query, Ratio, Ratio], float | None]
"""A statistical oracle, which takes a query, mu and theta.

It returns the chance that query(x, label) is true, to within a factor 1 ± mu; or None, which is
allowed only if that chance is below theta.
"""
PredictionKind: TypeAlias = Literal["label", "number", "mixture", "action"]
Member: TypeAlias = Callable[[Any], int]
Equivalent: TypeAlias = Callable[[Any], Any]
"""An equivalence oracle: given a hypothesis, it returns a counterexample or None."""


MAX_ORDERED_SIZE = 1_000_000
"""The largest sample that may be shown to a learner one example at a time."""


class Branching(Enum):
    """How a search returns a user's learner to an earlier state, and which states it merges."""

    COPIED = auto()
    """By copying. States with equal content are merged. For the randomised searches."""
    TABLED = auto()
    """Mostly by replay, with every answer cached. For the exhaustive search."""
    REPLAYED = auto()
    """By replay on a fresh learner. States have fingerprints, to compare with a search's."""
    PLAIN = auto()
    """By replay, and no states are merged. This defines the learner's true behaviour."""


class Past(NamedTuple):
    """A history, as its last round and a link to those before. That round may be unfinished."""

    earlier: Past | None
    x: Any
    prediction: Any = None
    y: Any = None


class ShortCuts(NamedTuple):
    """The steps of an exhaustive search that no fresh learner played, each with its history.

    A step is removed once it has been played again.
    """

    merges: dict[Hashable, Past]
    """For each state that several steps reach, one step that was merged into it."""
    copied: dict[Hashable, Past]
    """The steps that were played by a copy of the learner."""
    further: dict[Hashable, Past]
    """Every step that was merged into a state that the search had already reached."""
    ends: Callable[[Hashable], tuple[Hashable, Hashable]]
    """The state that a step leaves, and the one that it leads to."""
    by_key: bool
    """True if states were told apart by the user's `key`, and not by all their content."""


class Learner:
    domain: Space | None = None
    """The instances that the learner accepts; None if it does not say."""
    quantities: tuple[str, ...] = ()
    """Numbers read off an online learner's state, which claims may mention."""
    counts: tuple[str, ...] = ()
    """Those of them that start at 0, and to which a round adds 0 or 1 as the state decides."""
    largest_sample: int | None = None
    cost: float = 1
    """Budget steps for one call, beyond what the size of an instance costs."""
    notes: tuple[str, ...] = ()
    """What `verified` assumes of this learner."""
    remarks: tuple[str, ...] = ()
    """What every report on this learner should mention."""
    is_foreign = False
    """True if the learner runs users' or third-party code."""

    def require_domain(self, domain: Space | None, of: object) -> None:
        if self.domain and domain and not self.domain.includes(domain):
            raise ValueError(f"{self!r} takes {self.domain}, but {of!r} is on {domain}")

    # These concern users' code, and do nothing in a learner that holds none.

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Any:
        """This learner, ready for a search once any users' code in it has played these trial runs.

        With `real`, predictions and outcomes are numbers and not labels.
        """
        return self

    def doubt(self) -> str | None:
        """The reason why a newly made user's learner differs from the first one, or None."""
        return None

    @property
    def may_draw(self) -> bool:
        """Whether its runs repeat perhaps only because it draws from a fixed seed."""
        return False

    def branched(self, how: Branching) -> Any:
        """This learner, with any user's online learner in it set to branch in this way."""
        return self


class Mixture(NamedTuple):
    """A randomised prediction: the chance of each value or, if there are none, of each expert."""

    chances: tuple[Any, ...]
    values: tuple[Any, ...] | None = None


class Predictor(Learner, ABC, Generic[State]):
    """An online learner, as pure steps over immutable state."""

    largest_sample: int | None = MAX_ORDERED_SIZE

    output: PredictionKind = "label"
    """What `predict` returns. Only with "label" must y be 0 or 1."""

    branches_by_replay = False

    # Capabilities, which let searches take short cuts.
    version_space_of: ConceptClass | None = None
    """If set, the learner's state is the version space of this class."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def predict(self, state: State, x: Any) -> Any:
        """The prediction on x. It draws nothing: a randomised learner returns a `Mixture`."""

    @abstractmethod
    def update(self, state: State, x: Any, y: Any) -> State: ...

    def update_in_passing(self, state: State, x: Any, y: Any) -> State:
        """`update`, for a state that a search does not mean to come back to. It may be quicker."""
        return self.update(state, x, y)

    def peek(self, state: State, x: Any) -> Any:
        """`predict`, for steering a search: it may be quicker, at the risk of being wrong."""
        return self.predict(state, x)

    def conclude(self, state: State, x: Any) -> int:
        """The label of x under the final hypothesis, after a run through a sample."""
        label: int = self.predict(state, x)
        return label

    def conclusions(self, state: State, xs: Sequence[Any]) -> list[int]:
        return [self.conclude(state, x) for x in xs]

    def measure(self, state: State, quantity: str) -> int | Fraction | float:
        value: int | Fraction | float = getattr(self, quantity)(state)
        return value

    def knowledge(self, state: State) -> dict[str, Any]:
        """What a report shows of the state: numbers, and vectors as lists of floats."""
        return {name: self.measure(state, name) for name in self.quantities}

    def grounds(self, state: State, x: Any) -> dict[str, Any]:
        """The numbers that decide the prediction on x, for a report."""
        return {}

    def weighted_vote(self) -> WeightedVote | None:
        """The learner as a `WeightedVote`, if it is one. That allows the compiled search."""
        return None

    def fingerprint(self, state: State) -> object:
        """A value that is equal after the same rounds, however the learner was branched."""
        return state

    def short_cuts(self) -> Sequence[ShortCuts]:
        """The `ShortCuts` of each user's learner in it, if `Branching.TABLED`. May raise Misled."""
        return ()


class Exchangeable(Predictor[State]):
    """A learner that behaves the same if the coordinates of state and instance are permuted."""

    @abstractmethod
    def coordinates(self, state: State) -> tuple[Sequence[Hashable], Hashable]:
        """The whole state, as a part for each coordinate and a shared part."""


class Fitter(Learner, ABC):
    """A learner from a sample. Hypotheses are given by their labels on the instances xs."""

    # Capabilities.
    minimises_over: ConceptClass | None = None
    """If set, the learner may output any concept of this class with the fewest disagreements."""
    reads_counts = False
    """True if the learner ignores the order within each of its `parts`, and has `fit_counts`."""
    label_cost: float | None = None
    """If set, the budget steps for an instance that is not in the sample, and is only labelled."""

    @abstractmethod
    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        """The labels of xs, a row for each hypothesis that it may output. The adversary picks."""

    def with_membership(self, target: Concept) -> Fitter:
        """The learner with an oracle for the target's labels, if it has a use for one."""
        return self

    def parts(self, size: int) -> Sequence[int]:
        return [size]

    def fit_counts(self, parts: Sequence[Array], xs: Sequence[Any], noise: Fraction) -> Array:
        """`fit_sample` for many trials, from counts by trial, instance and label."""
        raise NotImplementedError

    def trial_cost(self, points: int) -> float:
        """Budget steps for one trial on this many distinct instances."""
        return self.cost + points / 10


class StatisticalLearner(Learner, ABC):
    """A learner from statistical queries."""

    tolerance: tuple[Fraction, Fraction] | None = None
    """The mu and theta of all its queries, if the learner declares them."""
    screen: Sequence[Query] = ()
    """All its queries, if they are fixed and only which answers are 0 or None matters to it.

    Such a learner implements `screened`.
    """

    @abstractmethod
    def learn(self, oracle: Oracle) -> Concept: ...

    def screened(self, negligible: Array, xs: Sequence[Any]) -> Array:
        """`learn` for many trials: the labels of xs, given which queries got 0 or None in each."""
        raise NotImplementedError


class Asker(Learner, ABC):
    """A learner from membership and equivalence queries, which calls the oracles itself."""

    @abstractmethod
    def learn(self, member: Member, equivalent: Equivalent) -> Any:
        """Ask the oracles, and return the final hypothesis."""
