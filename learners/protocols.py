"""The four roles that a learner can have: Predictor, Fitter, StatisticalLearner and Asker."""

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
"""Given a query, mu and theta: the chance that query(x, label) is true, to within a factor
1 ± mu; or None, which is allowed only if that chance is below theta."""
Output: TypeAlias = Literal["label", "number", "mixture"]
Member: TypeAlias = Callable[[Any], int]
Equivalent: TypeAlias = Callable[[Any], Any]
"""Given a hypothesis: an instance that it gets wrong, or None."""


MAX_ORDERED_SIZE = 1_000_000
"""Of a sample that has to be shown one example at a time."""


class Branching(Enum):
    """How a user's learner is taken back to an earlier state, and which states count as one."""

    COPIED = auto()
    """From a copy; states with equal content are one. For the randomised searches."""
    TABLED = auto()
    """Mostly by replay, and each answer is kept. For the exhaustive search."""
    REPLAYED = auto()
    """By replay on a fresh learner. States have fingerprints, to compare with a search's."""
    PLAIN = auto()
    """By replay, and no state equals another. This is the definition of the learner."""


class Past(NamedTuple):
    """A round, linked to those before it. The last one may lack its prediction or label."""

    earlier: Past | None
    x: Any
    prediction: Any = None
    y: Any = None


class ShortCuts(NamedTuple):
    """The steps that an exhaustive search took on trust, each with a history that ends in it.

    A step is struck out when it is played again.
    """

    merges: dict[Hashable, Past]
    """For each state that several steps lead to, one from which the search did not go on."""
    copied: dict[Hashable, Past]
    """Those that a copy played."""
    further: dict[Hashable, Past]
    """All from which the search did not go on, because it knew the state that they lead to."""
    by_key: bool
    """States were told apart by the user's `key`, and not by all their content."""


class Learner:
    domain: Space | None = None
    """The instances it takes; None if it does not say."""
    quantities: tuple[str, ...] = ()
    """Numbers read off an online learner's state, which claims may mention."""
    largest_sample: int | None = None
    cost: float = 1
    """Budget steps for one call, beyond what the size of an instance costs."""
    notes: tuple[str, ...] = ()
    """What `verified` assumes of this learner."""
    remarks: tuple[str, ...] = ()
    """What any report about it should say."""
    is_foreign = False
    """It runs code that is not this project's."""

    def require_domain(self, domain: Space | None, of: object) -> None:
        if self.domain and domain and not self.domain.includes(domain):
            raise ValueError(f"{self!r} takes {self.domain}, but {of!r} is on {domain}")

    # These concern users' code, and do nothing in a learner that holds none.

    def tried_on(self, runs: Sequence[Examples], *, real: bool = False) -> Any:
        """Itself, once any foreign online learner in it has shown on these runs to be searchable.

        With `real`, predictions and outcomes are numbers and not labels.
        """
        return self

    def doubt(self) -> str | None:
        """Why a user's learner in it is no longer fresh when it is made anew; None if it is."""
        return None

    def branched(self, how: Branching) -> Any:
        """Itself, with any user's online learner in it branched in this way."""
        return self


class Mixture(NamedTuple):
    """A randomised prediction: the chance of each value or, without values, of each expert's."""

    chances: tuple[Any, ...]
    values: tuple[Any, ...] | None = None


class Predictor(Learner, ABC, Generic[State]):
    """An online learner, as pure steps over immutable state."""

    largest_sample: int | None = MAX_ORDERED_SIZE

    output: Output = "label"
    """What `predict` gives. Only a learner of labels insists that y is 0 or 1."""

    branches_by_replay = False

    # Capabilities, which let searches take short cuts.
    version_space_of: ConceptClass | None = None
    """The state is the set of this class's concepts that fit the rounds so far."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def predict(self, state: State, x: Any) -> Any: ...

    @abstractmethod
    def update(self, state: State, x: Any, y: Any) -> State: ...

    def peek(self, state: State, x: Any) -> Any:
        """`predict`, for steering a search: it may be quicker, at the risk of being wrong."""
        return self.predict(state, x)

    def conclude(self, state: State, x: Any) -> int:
        """The label that its final hypothesis gives, when it has been run on a sample."""
        label: int = self.predict(state, x)
        return label

    def conclusions(self, state: State, xs: Sequence[Any]) -> list[int]:
        return [self.conclude(state, x) for x in xs]

    def measure(self, state: State, quantity: str) -> int | Fraction | float:
        value: int | Fraction | float = getattr(self, quantity)(state)
        return value

    def weighted_vote(self) -> WeightedVote | None:
        """A capability: the same learner, as a threshold over weights that change one by one."""
        return None

    def fingerprint(self, state: State) -> object:
        """What two plays of the same rounds must agree on, whichever way each was branched."""
        return state

    def short_cuts(self) -> Sequence[ShortCuts]:
        """Those taken with each user's learner in it, if `Branching.TABLED`. May raise Misled."""
        return ()


class Exchangeable(Predictor[State]):
    """A capability: permuting the coordinates of state and instance together changes nothing."""

    @abstractmethod
    def coordinates(self, state: State) -> tuple[Sequence[Hashable], Hashable]:
        """The whole state, as a part for each coordinate and a shared part."""


class Fitter(Learner, ABC):
    """A learner from a sample. Hypotheses are given by their labels on the instances xs."""

    # Capabilities.
    minimises_over: ConceptClass | None = None
    """It may output any concept of this class that has the fewest disagreements."""
    reads_counts = False
    """It ignores the order within each of its `parts` of the sample, and has `fit_counts`."""

    @abstractmethod
    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        """A row for each hypothesis that it may output; the adversary picks among them."""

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
    """The mu and theta of all its queries, if it says."""
    screen: Sequence[Query] = ()
    """A capability: it asks just these, notes only which answers are 0 or None, has `screened`."""

    @abstractmethod
    def learn(self, oracle: Oracle) -> Concept: ...

    def screened(self, negligible: Array, xs: Sequence[Any]) -> Array:
        """`learn` for many trials: the labels of xs, from a row of flags for each trial."""
        raise NotImplementedError


class Asker(Learner, ABC):
    """A learner from membership and equivalence queries. It owns its loop."""

    @abstractmethod
    def learn(self, member: Member, equivalent: Equivalent) -> Any:
        """The final hypothesis."""
