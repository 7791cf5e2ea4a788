"""The ranges of a claim's `forall`, and points within them at which to test the claim."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from bounds.exact import arithmetic
from bounds.exact.comparison import compare, settle
from bounds.exact.reals import Number, Real, to_float
from bounds.formulas.syntax import Node
from bounds.formulas.tokens import canonical
from learners.concepts.tables import Table
from verify.claims.claim import located
from verify.claims.namespace import ClaimScope
from verify.claims.points import Interval, Point

MAX_TRIED = 3000
MAX_CONCEPTS, MAX_DOMAIN = 64, 64
"""The largest class that is made for a small point."""
_STEPS = (0, 1, 2, 3, 7, 15, 99, 999, 10**6, 10**12)
"""How far from a range's finite end its sample members lie."""
_SHARES = [Fraction(x) for x in ("1/2", "3/4", "1/4", "9/10", "1/10", "0.999", "0.001")]
"""Where in an interval its sample members lie, as shares of the way along."""
_SHARES += [1 - Fraction(1, 10**9), Fraction(1, 10**9)]


@dataclass(frozen=True)
class Range:
    """One name of `forall`, as the user spelt it, and what it ranges over."""

    name: str
    node: Node
    """A "range" of whole numbers, a "list" that is a real interval, or a "call" of EveryClass."""

    @property
    def symbol(self) -> str:
        return canonical(self.name)

    def members(self, scope: ClaimScope) -> list[Any]:
        """A few members, the simplest first. Raises ValueError if an end has no value."""
        if self.node.kind == "call":
            classes = (self._class(size, scope) for size in (1, 2, 3, 4, 5, 8, 16))
            return [C for C in classes if C is not None]
        low, high = (settle(scope.number(end)) for end in self.node.children)
        if self.node.kind == "range":
            first, last = arithmetic.ceil(low), arithmetic.floor(high)
            near: Any = next((x for x in (first, last) if not isinstance(x, float)), Fraction(0))
            members = [near + sign * step for step in _STEPS for sign in (1, -1)] + [first, last]
        else:
            inner = Interval(_nearby_fraction(low), _nearby_fraction(high), "()")
            middle, *rest = map(inner.at, _SHARES) if inner.low < inner.high else [low]
            members = [middle, low, high, *rest]
        return [x for x in dict.fromkeys(members) if self.contains(x, scope)]

    def nearest(self, guess: Mapping[str, Fraction], scope: ClaimScope) -> list[Any]:
        """Simple members of the range that are close to the solver's `guess` for this name."""
        if self.node.kind == "call":
            C = self._class(math.ceil(guess.get(f"|{self.symbol}|", 1)), scope)
            return [] if C is None else [C]
        if (x := guess.get(self.symbol)) is None:
            return self.members(scope)[:1]
        if self.node.kind == "range":
            near = [Fraction(math.ceil(x)), Fraction(math.floor(x))]
        else:
            near = [x.limit_denominator(most) for most in (100, 10**15)]
        return [x for x in dict.fromkeys(near) if self.contains(x, scope)]

    def contains(self, x: Number, scope: ClaimScope) -> bool:
        low, high = map(scope.number, self.node.children)
        opening, closing = self.node.value or "[]"
        is_inside = compare(x, low) >= (opening == "(") and compare(high, x) >= (closing == ")")
        return is_inside and not isinstance(x, float)

    def _class(self, size: int, scope: ClaimScope) -> Table | None:
        """The class whose rows are 0 to size - 1 in binary; None if impossible or too large."""
        n = scope.number(self.node.children[0])
        if not (isinstance(n, Fraction) and n.denominator == 1 and 1 <= n <= MAX_DOMAIN):
            return None
        exists = 1 <= size <= min(MAX_CONCEPTS, 2 ** int(n))
        return Table([format(row, f"0{n}b") for row in range(size)]) if exists else None


def _nearby_fraction(x: Number) -> Fraction | float:
    return Fraction(to_float(x)).limit_denominator(1000) if isinstance(x, Real) else x


def ranges_of(point: Point) -> list[Range]:
    """The range of each name in the claim's `forall`. Raises BadInput."""
    ranges = []
    for name, given in point.claim.forall.items():
        with located(point.claim, f"forall {name}"):
            node = point.read(given) if isinstance(given, str) else None
            match node and (node.kind, node.value, len(node.children)):
                case ("range", _, 2) | ("list", _, 2) | ("call", "EveryClass", 1):
                    assert node
                case _:
                    raise ValueError(
                        'give whole numbers such as "1..inf", reals such as "(0, 1)", or '
                        '"EveryClass(n)". A single value or a list goes in `for`'
                    )
            ends = tuple(x.children[0] if x.kind == "keyword" else x for x in node.children)
            ranges.append(Range(str(name), replace(node, children=ends)))
    return ranges


def small_points(point: Point, ranges: Sequence[Range]) -> Iterator[Point]:
    """Points within the ranges, the simplest first.

    A point's rank is the sum of its values' indices in `Range.members`, and lower ranks come first.
    """

    def with_rank(point: Point, ranges: Sequence[Range], rank: int) -> Iterator[Point | None]:
        if not ranges:
            yield point
            return
        first, *rest = ranges
        for place, member in enumerate(_if_defined(Range.members, first, point)[: rank + 1]):
            if rest or place == rank:
                yield from with_rank(point.at({first.name: member}), rest, rank - place)
        yield None  # counts towards MAX_TRIED, so that the search ends even if the ranges are empty

    ranks = range(len(ranges) * (2 * len(_STEPS) + 2))
    tried = (found for rank in ranks for found in with_rank(point, ranges, rank))
    return filter(None, islice(tried, MAX_TRIED))


def points_near(
    guess: Mapping[str, Fraction], point: Point, ranges: Sequence[Range]
) -> Iterator[Point]:
    """Points within the ranges that are near the solver's values."""
    return _points(point, ranges, lambda each, scope: each.nearest(guess, scope))


def diagonal_points(point: Point, ranges: Sequence[Range]) -> Iterator[Point]:
    """Three points: with every name at its fourth member, at its third, and at its second."""

    def at(place: int) -> Iterator[Point]:
        return _points(point, ranges, lambda each, scope: each.members(scope)[:place][-1:])

    return chain(at(4), at(3), at(2))


def _points(
    point: Point, ranges: Sequence[Range], members: Callable[[Range, ClaimScope], list[Any]]
) -> Iterator[Point]:
    """Every combination of the chosen members. A range's ends may depend on the earlier names."""
    if not ranges:
        yield point
        return
    for member in _if_defined(members, ranges[0], point):
        yield from _points(point.at({ranges[0].name: member}), ranges[1:], members)


def _if_defined(
    members: Callable[[Range, ClaimScope], list[Any]], each: Range, point: Point
) -> list[Any]:
    """The chosen members of a range; none if one of its ends has no value at this point."""
    try:
        return members(each, point.scope())
    except (ValueError, ArithmeticError):
        return []


def plain_points(point: Point, ranges: Sequence[Range]) -> Iterator[Point]:
    """Points with small values of the right kind for each name, even if outside its range."""
    plain = {"range": "1..4", "list": "(0, 2]", "call": "EveryClass(2)"}
    return small_points(point, [Range(x.name, point.read(plain[x.node.kind])) for x in ranges])
