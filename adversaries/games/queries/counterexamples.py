"""The instances on which a hypothesis and a target differ, and how a teacher picks one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any

import numpy as np

from learners.concepts.automata import Automaton
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.bit_sets import unpacked
from learners.concepts.domains import Bits, Domain, Words
from learners.concepts.expressions import Expression
from learners.protocols import Array
from learners.safety.faults import LearnerFault
from learners.safety.guard import guarded, label_of

MAX_INSTANCES = 2**20


class Counterexamples(ABC):
    """The counterexamples to one hypothesis. The object is false if there are none."""

    cost: float
    """Budget steps that it took to find them."""

    @abstractmethod
    def __bool__(self) -> bool: ...

    @abstractmethod
    def __contains__(self, x: Any) -> bool: ...

    @abstractmethod
    def all(self) -> Sequence[Any]:
        """Every counterexample, in the domain's order. The domain must be small enough to list."""

    @abstractmethod
    def pick(self, size: float | None, label: int | None, rng: Random) -> Any:
        """One of about this `size`, from 0 (least) to 1 (greatest), with the label if possible."""


def counterexamples(C: ConceptClass, target: Concept, hypothesis: Any) -> Counterexamples:
    """The counterexamples to the hypothesis. Raises LearnerFault if it is not a hypothesis."""
    if isinstance(C.domain, Words):
        assert isinstance(target, Automaton)
        return _DifferingWords(C.domain, target, hypothesis)
    if not callable(hypothesis) or isinstance(hypothesis, Automaton):
        raise LearnerFault(f"the hypothesis {hypothesis!r:.60} is not a function on {C.domain}")
    return _DifferingRows(C.domain, target, hypothesis)


def labels(concept: Any, domain: Domain) -> Array:
    if isinstance(concept, Expression) and isinstance(domain, Bits):
        return np.asarray(unpacked([concept.table(domain.n)], domain.size)[0], np.uint8)
    each = map(partial(label_of, concept), domain)
    return guarded("the hypothesis", None, np.fromiter, each, np.uint8, domain.size)


_target_labels = lru_cache(maxsize=4)(labels)


class _DifferingRows(Counterexamples):
    def __init__(self, domain: Domain, target: Concept, hypothesis: Any) -> None:
        self.domain, self.truth = domain, _target_labels(target, domain)
        self.differs = labels(hypothesis, domain) != self.truth
        self.indices = np.flatnonzero(self.differs)
        self.cost = 2 + domain.size / 4
        if isinstance(hypothesis, Expression):
            self.cost = 2 + domain.size / 2000 + hypothesis.length * (0.15 + domain.size / 200_000)

    def __bool__(self) -> bool:
        return bool(len(self.indices))

    def __contains__(self, x: Any) -> bool:
        return x in self.domain and bool(self.differs[self.domain.index(x)])

    def all(self) -> Sequence[Any]:
        return _Indexed(self.domain, self.indices)

    def pick(self, size: float | None, label: int | None, rng: Random) -> Any:
        """A counterexample whose size is its number of ones or, for a point, its index."""
        pool = self.indices
        if label is not None and len(labelled := pool[self.truth[pool] == label]):
            pool = labelled
        if size is not None:
            sizes = np.bitwise_count(pool) if isinstance(self.domain, Bits) else pool
            pool = pool[sizes == np.sort(sizes)[round(size * (len(pool) - 1))]]
        return self.domain[int(rng.choice([pool[0], pool[-1], rng.choice(pool), rng.choice(pool)]))]


class _Indexed(Sequence[Any]):
    def __init__(self, domain: Domain, indices: Array) -> None:
        self.domain, self.indices = domain, indices

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, at: Any) -> Any:
        return self.domain[int(self.indices[at])]


class _DifferingWords(Counterexamples):
    """Counterexamples among the domain's words or, if all are longer, the first shortest one."""

    def __init__(self, domain: Words, target: Automaton, hypothesis: Any) -> None:
        if not isinstance(hypothesis, Automaton):
            raise LearnerFault(
                f"the hypothesis, of type {type(hypothesis).__name__}, is not a "
                "learners.Automaton; nothing else can be compared with the target on all words"
            )
        if len(hypothesis.transitions[0]) != domain.letters:
            raise LearnerFault(f"the hypothesis must have transitions for {domain.letters} letters")
        self.domain, self.target, self.hypothesis = domain, target, hypothesis
        self.shortest = target.difference(hypothesis)
        self.cost = 3 + (len(target.transitions) + len(hypothesis.transitions)) * domain.letters / 5

    def __bool__(self) -> bool:
        return self.shortest is not None

    def __contains__(self, x: Any) -> bool:
        is_allowed = x in self.domain or (x == self.shortest and x is not None)
        return is_allowed and self.target(x) != self.hypothesis(x)

    @cached_property
    def _listed(self) -> list[Any]:
        self.cost += self.domain.size / 6
        return [x for x in self.domain if self.target(x) != self.hypothesis(x)] or [self.shortest]

    def all(self) -> Sequence[Any]:
        return self._listed

    def pick(self, size: float | None, label: int | None, rng: Random) -> Any:
        """A random prefix, with the shortest suffix that makes it a counterexample."""
        assert self.domain.longest is not None
        length = round((rng.random() if size is None else size) * self.domain.longest)
        for _ in range(12):
            prefix = tuple(rng.choices(range(self.domain.letters), k=length))
            if (word := self.target.difference(self.hypothesis, prefix)) in self.domain:
                return word
            length = max(0, length - rng.randint(1, 1 + length // 3))
        return self.shortest
