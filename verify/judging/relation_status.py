"""Deciding a link, one comparison in a chain such as a <= b <= c, on measured quantities."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from adversaries.core.objective import Estimate, Objective
from adversaries.core.quantities import Enclosure, Value
from bounds.exact.arithmetic import MAX_BITS, ZERO, TooLarge, divide, subtract
from bounds.exact.comparison import sign
from bounds.exact.reals import Number, to_float
from bounds.formulas.evaluation import Scope, constant
from bounds.formulas.floats import roughly
from bounds.formulas.functions import OPERATIONS, ROUNDING
from bounds.formulas.relations import Link
from bounds.formulas.syntax import FormulaError, Node

Measured = Mapping[str, Enclosure]
HOLDS, DOUBTFUL, BROKEN = range(3)
HUGE = 1e300


def relation_status(link: Link, measured: Measured) -> int:
    """HOLDS, DOUBTFUL, or BROKEN if the link fails everywhere within the measured limits.

    Raises FormulaError if a side has no value at what was measured.
    """
    with suppress(FormulaError):
        return _status(link, measured)
    with suppress(FormulaError):
        return _status(_with_roots_of_zero(link, measured), measured)
    _values_of_sides(link, measured)
    return DOUBTFUL


def _with_roots_of_zero(link: Link, measured: Measured) -> Link:
    """The link with 0 under each root or logarithm whose argument is negative only by rounding."""
    ends = {n: {x.value, x.low, x.high} if x.rounded else {x.value} for n, x in measured.items()}
    corners = [Scope(dict(zip(ends, corner, strict=True))) for corner in product(*ends.values())]

    def clamped(node: Node) -> Node:
        parts = list(map(clamped, node.children))
        is_root = node.value == "pow" and getattr(parts[1].value, "denominator", 2) > 1
        if node.kind == "apply" and (is_root or node.value in ("sqrt", "ln", "log")):
            signs = {sign(corner.number(parts[0])) for corner in corners}
            if min(signs) < 0 <= max(signs):
                parts[0] = replace(node, value="max", children=(parts[0], constant(ZERO, node)))
        return replace(node, children=tuple(parts))

    return replace(link, left=clamped(link.left), right=clamped(link.right))


def _values_of_sides(link: Link, measured: Measured) -> tuple[Number, Number]:
    values = {name: x.value for name, x in measured.items()}
    with suppress(FormulaError):
        return link.sides(values)
    return _with_roots_of_zero(link, measured).sides(values)


def _status(link: Link, measured: Measured) -> int:
    truth = link.holds_over({name: (x.low, x.high) for name, x in measured.items()})
    if truth is None and any(x.rounded for x in measured.values()):
        return _status_despite_rounding(link, measured)
    return DOUBTFUL if truth is None else HOLDS if truth else BROKEN


def _status_despite_rounding(link: Link, measured: Measured) -> int:
    """The status of a link that is too close to decide, when some limits allow for rounding.

    A float that the game did not compute itself is taken at face value for a pass. The link is
    broken only if it fails throughout the limits.
    """
    ends = {name: (x.low, x.high) for name, x in measured.items()}
    reported = {n: (x.value, x.value) for n, x in measured.items() if x.rounded and not x.computed}
    is_smooth = not any(_jumps(side, ends) for side in (link.left, link.right))
    is_narrow = all(x.rounded or x.low == x.high for x in measured.values())
    if link.holds_over(ends | reported, monotone=is_smooth and is_narrow):
        return HOLDS
    breaks = is_smooth and is_narrow and link.holds_over(ends, monotone=True) is False
    return BROKEN if breaks else DOUBTFUL


def _jumps(node: Node, ends: Mapping[str, tuple[Number, Number]]) -> bool:
    """True if a floor or a ceiling in the formula takes different values at the ends."""
    if node.kind == "apply" and OPERATIONS[node.value].jumps:
        corners = (dict(zip(ends, corner, strict=True)) for corner in product(*ends.values()))
        if len({Scope(corner).number(node) for corner in corners}) > 1:
            return True
    return any(_jumps(child, ends) for child in node.children)


def sides(link: Link, measured: Measured) -> tuple[Number, Number]:
    """The values of the link's sides: the report's `worst`, then its `bound`."""
    left, right = _values_of_sides(link, measured)
    return (left, right) if _is_worst_on_the_left(link) else (right, left)


def _is_worst_on_the_left(link: Link) -> bool:
    """Whether the left side is the one that reports call `worst`, and the right the `bound`."""
    if not link.names:
        return link.relation[0] != ">"
    left, right = ((bool(side.names), side.kind == "name") for side in (link.left, link.right))
    return left >= right


def tightness(link: Link, measured: Measured) -> float | None:
    """worst/bound; None unless both are positive and the bound is finite."""
    worst, bound = sides(link, measured)
    if sign(worst) <= 0 or sign(bound) <= 0 or bound == math.inf:
        return None
    try:
        return to_float(divide(worst, bound))
    except TooLarge:  # the bound is so small that its reciprocal is too large
        return None


def gap(link: Link, measured: Measured) -> float:
    """How far the link is past breaking; negative while it holds with room to spare."""
    left, right = _values_of_sides(link, measured)
    return _towards_breaking(link, 0 if left == right else to_float(subtract(left, right)))


def _towards_breaking(link: Link, excess: float) -> float:
    return {"<": excess, ">": -excess, "=": abs(excess), "!": -abs(excess)}[link.relation[0]]


def breaking_objective(link: Link) -> Objective:
    """An objective for any link, which ranks runs by its status and then by its gap."""
    reads = tuple(sorted(link.names))

    @lru_cache(maxsize=100_000, typed=True)
    def score(*values: Value) -> tuple[int, float]:
        measured = dict(zip(reads, map(Enclosure.of, values), strict=True))
        return relation_status(link, measured), gap(link, measured)

    left, right = roughly(link.left), roughly(link.right)

    is_left = _is_worst_on_the_left(link)
    is_an_upper_bound = link.relation[0] == ("<" if is_left else ">")

    def estimate(values: Mapping[str, float]) -> Estimate:
        """The score is the gap, less a tolerance, so that a search does not chase rounding."""
        try:
            a, b = left(values), right(values)
        except OverflowError:
            return Estimate(-HUGE, -HUGE)
        except (ArithmeticError, ValueError):  # a side has no value, which the referee must see
            return Estimate(HUGE, HUGE)
        found = _towards_breaking(link, a - b) - 2e-9 * min(abs(a), abs(b))
        found = max(-HUGE, min(found, HUGE)) if not math.isnan(found) else -HUGE
        has_a_ratio = is_an_upper_bound and min(a, b) > ROUNDING and max(a, b) < math.inf
        return Estimate(found, (a / b if is_left else b / a) if has_a_ratio else found)

    trends = {name: link.strain_everywhere(name) for name in reads}
    slopes = {name: slope for name in reads if (slope := link.slope(name))}
    return Objective(
        reads, lambda values: score(*values.values()), None, estimate, trends, slopes, enough=0
    )


def first_breaking(link: Link, name: str) -> int | None:
    """The least whole value of the name that breaks a monotone link, or None."""

    def breaks(count: int | float) -> bool:
        return link.holds({name: count if count == math.inf else Fraction(count)}) is False

    try:
        if not breaks(math.inf):
            return None
        high = 1
        while not breaks(high):
            high = 2 * high if high < 2**61 else high**2
            if high.bit_length() > 2 * MAX_BITS:
                return None
        return bisect_left(range(high), True, key=breaks) if high < 2**62 else high
    except FormulaError:
        return None


def where_it_breaks(link: Link, name: str, whole: int | None) -> float | None:
    """About the least real value that breaks the link, given the least whole one."""
    if not whole or whole > 2**52:
        return whole
    low, high = Fraction(whole - 1), Fraction(whole)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if link.holds({name: middle}) is False else (middle, high)
    return float(high) if float(high) >= high else math.nextafter(float(high), math.inf)
