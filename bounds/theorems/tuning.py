"""The choice of a bound's free parameters that makes it least."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from bounds.exact.reals import to_float
from bounds.formulas.evaluation import Scope
from bounds.formulas.relations import is_met
from bounds.formulas.syntax import FormulaError, Node


def minimise(
    bound: Node, conditions: Sequence[Node], names: Sequence[str], scope: Scope
) -> dict[str, Fraction]:
    """The four-digit values, from 0 to 10^7, that minimise the bound under the conditions.

    The search is nested. It scans the first name on a coarse grid and then refines the best value,
    and at every value it minimises over the other names in the same way.
    """

    def best(free: Sequence[str]) -> tuple[float, dict[str, Fraction]]:
        if not free:
            return _value_of_bound(bound, conditions, scope), {}

        @cache
        def at(index: int) -> tuple[float, dict[str, Fraction]]:
            scope.values[free[0]] = value = _four_digits(index)
            height, others = best(free[1:])
            return height, {free[0]: value, **others}

        step = _PER_DECADE // 3
        index = min([0, *range(1, 11 * _PER_DECADE + 2, step)], key=lambda i: at(i)[0])
        while step > 1:
            step = (step + 1) // 2
            index = min((index, max(index - step, 0), index + step), key=lambda i: at(i)[0])
        return at(index)

    height, values = best(names)
    if height == math.inf:
        raise FormulaError(f"no value of {', '.join(names)} meets the conditions")
    return values


_PER_DECADE = 9000


def _four_digits(index: int) -> Fraction:
    """The number at this index in 0, 0.0001000, 0.0001001, ..."""
    decade, digits = divmod(index - 1, _PER_DECADE)
    return (1000 + digits) * Fraction(10) ** (decade - 7) if index else Fraction(0)


def _value_of_bound(bound: Node, conditions: Sequence[Node], scope: Scope) -> float:
    try:
        allowed = all(is_met(condition, scope) for condition in conditions)
        return to_float(scope.number(bound)) if allowed else math.inf
    except FormulaError:
        return math.inf
