"""Expanding a claim's `for` into its points."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from bounds.exact.comparison import compare, floor, settle
from bounds.exact.reals import Number, Real
from bounds.formulas.evaluation import Scope, is_number
from bounds.formulas.syntax import FormulaError, Node
from bounds.formulas.tokens import canonical, is_function
from learners.concepts.families import Family
from verify.claims.claim import RESERVED, Claim, folder_of, located, name_of
from verify.claims.conversions import constant_node, show, to_node
from verify.claims.namespace import ClaimScope
from verify.claims.registry import CALLABLES, EXPORTS, ON_COORDINATES

MAX_POINTS = 100_000
MAX_NAMES = 200


@dataclass(frozen=True)
class Interval:
    low: Fraction | float
    high: Fraction | float
    brackets: str

    def __contains__(self, x: Fraction) -> bool:
        ends = {self.low: self.brackets[0] == "[", self.high: self.brackets[1] == "]"}
        return ends.get(x, self.low < x < self.high)

    def at(self, share: Fraction) -> Fraction:
        """The member at a `share` in (0, 1) of the way from low to high. An end may be infinite."""
        odds = share / (1 - share)
        if isinstance(self.low, float):
            return (odds if isinstance(self.high, float) else self.high) - 1 / odds
        return self.low + (odds if isinstance(self.high, float) else share * (self.high - self.low))

    def samples(self) -> list[Fraction]:
        """A few members, at and near both ends, to check that the whole interval is allowed."""
        ends = [end for end in (self.low, self.high) if isinstance(end, Fraction) and end in self]
        near_the_ends = [self.at(Fraction(k, 10**6)) for k in (1, 999_999)]
        return [self.at(Fraction(1, 2)), *ends, *near_the_ends]


SearchedSet = Interval | Family
Pick = tuple[int, Fraction | None]
"""One value of a name in `for`: its index in the list and, within a range, the number."""


@dataclass(frozen=True)
class Point:
    """A claim with one choice for each name in its `for`."""

    claim: Claim
    settings: Mapping[str, Node]
    """Each name of `for`, as the user spelt it, with its value or the set that it ranges over."""
    spaces: Mapping[str, SearchedSet]
    """The names that range over an interval or a family, which a search must explore."""
    choices: tuple[Pick, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    """What the report shows for a name of `for`, where that is not its value."""

    def scope(self) -> ClaimScope:
        definitions = {}
        for name, value in self.claim.let.items():
            with located(self.claim, f"let {name}"):
                definitions[canonical(str(name))] = self.read(value)
        for name, node in self.settings.items():
            if name not in self.spaces:
                definitions[canonical(name)] = node
        return ClaimScope(definitions, folder_of(self.claim))

    def read(self, value: Any, quantities: Collection[str] = ()) -> Node:
        """Parse a value of the claim. A parameter hides a built-in function of the same name."""
        taken = {canonical(name) for name in _names_of(self.claim)}
        return to_node(value, CALLABLES - taken - set(quantities), taken)

    def read_on_coordinates(self, value: Any) -> Node:
        """Parse a formula of the claim's `rule` or `invariants`."""
        taken = {canonical(name) for name in _names_of(self.claim)}
        return to_node(value, CALLABLES - taken | ON_COORDINATES, taken)

    def at(self, members: Mapping[str, Any]) -> Point:
        """The point with each searched interval or family replaced by the given member."""
        chosen = {name: constant_node(member) for name, member in members.items()}
        return replace(self, settings={**self.settings, **chosen}, spaces={})

    def params(self) -> dict[str, int | str]:
        scope = self.scope()
        scope.postpones_slow_functions = True
        settings = self.settings.items()
        return {k: self.labels.get(k) or self._shown(k, node, scope) for k, node in settings}

    def _shown(self, name: str, node: Node, scope: ClaimScope) -> int | str:
        is_object = node.kind in ("reference", "mention") or (
            node.kind == "call" and isinstance(EXPORTS.get(node.value), type)
        )
        if name in self.spaces or is_object:
            return node.text
        try:
            value = Scope.value(scope, node)  # which never runs a slow function
        except FormulaError:  # at a point that `assume` will skip
            return node.text
        return show(value) if is_number(value) or node.kind != "name" else node.text


def points_of(claim: Claim) -> list[Point]:
    with located(claim):
        _check_names(claim)
    points = [Point(claim, {}, {})]
    for key, given in claim.for_.items():
        with located(claim, f"for {key}"):
            if isinstance(given, list | tuple | range | Mapping) and not given:
                raise ValueError("the list is empty")
            for label in given if isinstance(given, Mapping) else ():
                if not (isinstance(label, str) and label.strip()):
                    advice = "to give a dict as one value, put it in a list"
                    raise ValueError(f"the label {label!r} must be some text; {advice}")
            extended = (new for point in points for new in _extended(point, str(key), given))
            points = list(islice(extended, MAX_POINTS + 1))
            _limit(len(points))
            if not points:
                raise ValueError(f"the range {given!r} is empty")
    return points


def point_at(claim: Claim, choices: Iterable[Pick]) -> Point:
    """The point of `points_of(claim)` that has these choices."""
    point = Point(claim, {}, {})
    for (key, given), choice in zip(claim.for_.items(), choices, strict=True):
        point = _with_choice(point, str(key), given, choice)
    return point


def declared_values(claim: Claim, params: Mapping[str, Any]) -> dict[str, Any]:
    """A report's parameters, with each label replaced by the value that it stands for."""
    tables = {name: given for name, given in claim.for_.items() if isinstance(given, Mapping)}
    return {name: tables.get(name, {}).get(x, x) for name, x in params.items()}


def saved_point(claim: Claim, params: Mapping[str, Any]) -> Point:
    """The point that has these parameters in a report. Raises BadInput."""
    bare = Point(claim, {}, {})
    with located(claim):
        values = declared_values(claim, params).items()
        return replace(bare, settings={name: bare.read(value) for name, value in values})


def _names_of(claim: Claim) -> list[str]:
    fitted = [] if claim.fit is None else [claim.fit]
    return list(map(str, (*claim.for_, *claim.forall, *claim.let, *fitted)))


def _check_names(claim: Claim) -> None:
    seen: dict[str, str] = {}
    has_coordinates = claim.rule or (claim.forall and claim.against is not None)
    for name in _names_of(claim):
        plain = canonical(name)
        if has_coordinates and plain in (*RESERVED, *ON_COORDINATES):
            raise ValueError(f"`{name}` has a meaning of its own in a `rule` or a proof; rename it")
        if not re.fullmatch(r"[A-Za-z_]\w*", plain, re.ASCII) or plain in ("and", "or"):
            raise ValueError(f"`{name}` cannot be a name: use letters, digits and _")
        if is_function(plain):
            raise ValueError(f"`{name}` is a function, so it cannot name a parameter")
        if plain in seen:
            raise ValueError(f"`{name}` is defined twice (also as `{seen[plain]}`)")
        seen[plain] = name
    if len(seen) > MAX_NAMES:
        raise ValueError(f"a claim is limited to {MAX_NAMES} names")


def _limit(count: int) -> None:
    if count > MAX_POINTS:
        raise ValueError(f"a claim is limited to {MAX_POINTS:,} points")


def _listed(given: Any) -> Sequence[Any]:
    if isinstance(given, Mapping):
        return list(given.values())
    return given if isinstance(given, list | tuple | range) else [given]


def _label(given: Any, place: int, node: Node) -> str | None:
    """The value's label in `for`; or `<Name 2>` to tell apart objects that print alike; or None."""
    if isinstance(given, Mapping):
        return str(list(given)[place])
    if node.kind != "constant" or not node.text.startswith("<"):
        return None
    alike = [i for i, other in enumerate(_listed(given)) if name_of(other) == node.text]
    return f"{node.text[:-1]} {alike.index(place) + 1}>" if len(alike) > 1 else None


def _extended(point: Point, name: str, given: Any) -> Iterator[Point]:
    """The point with one more name set, once for each value that `for` gives that name."""
    for place, node in enumerate(map(point.read, _listed(given))):
        numbers = _whole_numbers(node, _scope_for(node, point)) if node.kind == "range" else [None]
        yield from (_with_choice(point, name, given, (place, number)) for number in numbers)


def _with_choice(point: Point, name: str, given: Any, choice: Pick) -> Point:
    value = _listed(given)[choice[0]]
    node = point.read(value) if choice[1] is None else constant_node(choice[1])
    space = _space(node, point, written=isinstance(value, str))
    spaces = {**point.spaces, name: space} if space else point.spaces
    label = _label(given, choice[0], node)
    if label and (space or choice[1] is not None):
        raise ValueError(f"the label `{label}` needs one value, not a range, interval or family")
    labels = {**point.labels, name: label} if label else point.labels
    settings = {**point.settings, name: node}
    return Point(point.claim, settings, spaces, (*point.choices, choice), labels)


def _scope_for(node: Node, point: Point) -> ClaimScope:
    if searched := node.names & set(map(canonical, point.spaces)):
        raise node.error(f"this cannot depend on `{min(searched)}`, which is searched over")
    return point.scope()


def _whole_numbers(node: Node, scope: ClaimScope) -> Iterator[Fraction]:
    low, high = (scope.number(end) for end in node.children)
    if isinstance(low, float) or isinstance(high, float):
        raise node.error("a range needs finite ends")
    if compare(low, Fraction(floor(low))):
        raise node.error('a range starts at a whole number; "[a, b]" searches an interval')
    _limit(floor(high) - floor(low) + 1)
    return map(Fraction, range(floor(low), floor(high) + 1))


def _space(node: Node, point: Point, *, written: bool) -> SearchedSet | None:
    """The family or interval that a value stands for, or None. An interval is `written` as text."""
    called = EXPORTS.get(node.value) if node.kind == "call" else type(node.value)
    if isinstance(called, type) and issubclass(called, Family):
        family: Family = _scope_for(node, point).value(node)
        return family
    if node.kind != "list" or not written:
        return None
    if len(node.children) != 2:
        raise node.error("in quotes this is an interval, with two ends; a list needs no quotes")
    low, high = (_end(_scope_for(node, point).number(end), end) for end in node.children)
    if not low < high:
        raise node.error("an interval's first end must be below its second")
    return Interval(low, high, node.value)


def _end(value: Number, node: Node) -> Fraction | float:
    if isinstance(value := settle(value), Real):
        raise node.error("an interval's ends must be fractions or inf")
    return value
