"""A user's own class: concepts as functions, and a domain."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from learners.arguments import brief, require_unaltered
from learners.concepts.base import MAX_CONCEPTS, MAX_LABELS, Concept, ConceptClass
from learners.concepts.domains import Bits, Domain, Listed, Points
from learners.concepts.instances import as_given, converted, frozen, strict_key, to_look_up


@dataclass(frozen=True)
class Tabulated:
    """A concept that is stored as its label for each instance of the domain."""

    labels: bytes
    name: str = field(compare=False)
    domain: Domain = field(compare=False)

    def __call__(self, x: Any) -> int:
        return self.labels[self.domain.index(to_look_up(x))]

    def __str__(self) -> str:
        return self.name


class Concepts(ConceptClass):
    """Your own class: functions from a domain to 0 and 1. Those with equal labels count once.

    >>> len(Concepts([lambda x, d=d: x % d == 0 for d in (2, 3, 7, 8)], domain=range(1, 7)))
    3
    """

    def __init__(self, concepts: Iterable[Callable[[Any], Any]], domain: Iterable[Any]) -> None:
        instances = _instances(domain)
        self.domain = _domain(instances)
        most = min(MAX_CONCEPTS, MAX_LABELS // len(instances))
        # Each is tabulated as it comes, since a generator's functions may share its loop variable.
        functions = enumerate(islice(concepts, most + 1))
        tabulated = [self._tabulate(i, function, instances) for i, function in functions]
        if not 1 <= len(tabulated) <= most:
            raise ValueError(f"a class on this domain needs between 1 and {brief(most)} concepts")
        self.members = tuple(dict.fromkeys(tabulated))
        self.size = len(self.members)
        super().__init__(concepts=self.members, domain=self.domain)

    def _tabulate(self, i: int, function: Callable[[Any], Any], xs: Iterable[Any]) -> Tabulated:
        name = f"#{i} {getattr(function, '__name__', '')}".removesuffix("<lambda>").strip()
        labels = bytearray()
        for x in map(as_given, xs):
            try:
                label = function(x)
            except Exception as problem:
                raise ValueError(f"concept {name} raised {problem!r} on {x!r}") from problem
            if label not in (0, 1):
                raise ValueError(f"concept {name} gave {label!r} on {x!r}; labels are 0 and 1")
            labels.append(int(label))
        return Tabulated(bytes(labels), name, self.domain)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.members)

    def __repr__(self) -> str:
        return f"<{self.size} concepts on {self.domain}>"


def _instances(domain: Iterable[Any]) -> tuple[Any, ...]:
    listed = list(islice(domain, MAX_CONCEPTS + 1))
    if not 1 <= len(listed) <= MAX_CONCEPTS:
        raise ValueError(f"a domain needs between 1 and {MAX_CONCEPTS:,} instances")
    first: dict[Any, Any] = {}
    for x in map(converted, map(_without_lists, listed)):
        if (twin := first.setdefault(x, x)) is not x and strict_key(twin) != strict_key(x):
            raise ValueError(
                f"the domain has both {as_given(twin)!r} and {as_given(x)!r}, which Python takes "
                "for equal; leave one out, or put each in a tuple with a name of its own"
            )
    return tuple(first)


def _without_lists(x: Any) -> Any:
    return tuple(map(_without_lists, x)) if isinstance(x, list) or type(x) is tuple else x


def _domain(instances: tuple[Any, ...]) -> Domain:
    # Recognising the usual domains lets the built-in learners play on them.
    n, plain = len(instances), repr([frozen(as_given(x)) for x in instances])
    for usual in (Points(n), Bits(max(1, n.bit_length() - 1))):
        if usual.size == n and plain == repr(list(usual)):
            return usual
    return Listed(instances)


def describes_a_class(thing: object) -> bool:
    if isinstance(thing, ConceptClass):  # asking it for its concepts would list them
        return True
    return hasattr(thing, "concepts") and hasattr(thing, "domain")


def as_class(C: Any) -> ConceptClass:
    """C itself, or the class that its attributes `concepts` and `domain` describe."""
    if isinstance(C, ConceptClass):
        require_unaltered(C)
        return C
    if not describes_a_class(C):
        raise ValueError(
            f"{C!r} is not a concept class: write one such as Thresholds(8), or give an object "
            "with the attributes `concepts` (functions) and `domain` (instances)"
        )
    concepts, domain = (part() if callable(part) else part for part in (C.concepts, C.domain))
    return Concepts(concepts, domain)


def tabulable(C: Any) -> ConceptClass:
    """`as_class`, for a use that lists every label of every concept. Refuses too large a class."""
    listed = as_class(C)
    listed.require_listable(with_labels=True)
    return listed


class Iterated:
    """Wraps a user's class for their learner: the same attributes, and iteration over concepts."""

    def __init__(self, own: Any) -> None:
        self._own = own

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_own"), name)

    @cached_property
    def _functions(self) -> list[Concept]:
        return list(as_class(self._own))

    def __iter__(self) -> Iterator[Concept]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)


def iterable(value: Any) -> Any:
    needs_wrapping = not isinstance(value, Iterable) and describes_a_class(value)
    return Iterated(value) if needs_wrapping else value
