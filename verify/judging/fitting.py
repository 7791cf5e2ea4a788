"""`fit`: finding the least value of a constant at which no run found refutes the claim."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from adversaries.core.budget import Limits
from adversaries.core.quantities import Enclosure
from bounds.exact.arithmetic import ONE, ZERO, divide, negate, subtract
from bounds.exact.comparison import compare, settle, sign
from bounds.exact.normal_forms import NormalForms
from bounds.exact.reals import Number, to_float
from bounds.formulas.printing import exact_text, to_plain
from bounds.formulas.syntax import FormulaError
from bounds.formulas.tokens import canonical
from verify.claims.points import Point
from verify.claims.problem import Problem
from verify.formatting import rounded_up
from verify.judging.relation_status import sides, tightness
from verify.judging.trace import traced
from verify.judging.verdict import PointJudge
from verify.results.result import Result, Verdict, error

MAX_SEARCHES = 8
DIGITS = 9
"""The significant digits to which a constant is rounded up, if it cannot be given exactly."""
_FARTHEST = 10**30


class _Need(NamedTuple):
    """The least constant at which the claim holds on a run: inf if at none, and -inf if at all."""

    constant: Number
    run: Mapping[str, Any] | None = None
    measured: Mapping[str, Enclosure] = {}


def fitted(point: Point, limits: Limits, judge: PointJudge) -> Result:
    """The point's result at the least constant.

    It searches at a trial value, computes the least constant that covers the runs found so far, and
    searches again at that, until the value stays the same.
    """
    name = str(point.claim.fit)

    def search(constant: Number) -> Result:
        return judge(point.at({name: constant}), replace(limits, granted=[]))

    tried: Number = ONE
    need, fit, is_settled = _Need(-math.inf), None, True
    for _ in range(MAX_SEARCHES):
        result = search(tried)
        if result.worst is None or result.verdict is Verdict.SKIPPED:
            return replace(result, params=point.params())
        fit = fit or _Fit(Problem(point))
        try:
            need = _greatest([*fit.needs(result), need])
            if need.constant == -math.inf and sign(tried) == 0:
                # The worst run allows any constant, but a milder one may not. Try a very low one.
                far = search(Fraction(-_FARTHEST))
                need = _greatest(fit.needs(far)) if far.verdict is Verdict.REFUTED else need
                is_settled = far.verdict is Verdict.VERIFIED or need.constant != -math.inf
        except FormulaError as problem:
            return replace(error(f"`{name}` cannot be fitted: {problem}"), params=point.params())
        needed = ZERO if need.constant == -math.inf else need.constant
        if needed == math.inf or compare(needed, tried) == 0:
            break
        tried = needed
    if (
        need.run
        and compare(need.constant, tried) == 0
        and need.run not in (result.witness, result.tightest)
    ):
        result = _with_the_deciding_run(result, need, point.at({name: tried}), limits)
    is_exact = is_settled and result.exact and result.verdict is not Verdict.REFUTED
    is_an_upper_limit = bool(fit and fit.is_eased_by_worse_runs)
    record: dict[str, Any] = {
        "value": to_plain(need.constant),
        "value_exact": exact_text(need.constant),
    }
    record["exact"] = is_exact or (
        need.constant == math.inf and (result.exact or not is_an_upper_limit)
    )
    record["limit"] = "upper" if is_an_upper_limit else "lower"
    return replace(result, searched=[name], fitted=record)


def _greatest(needs: Iterable[_Need]) -> _Need:
    return max(needs, key=lambda need: to_float(need.constant))


def _with_the_deciding_run(result: Result, need: _Need, point: Point, limits: Limits) -> Result:
    """The result with `need.run` as its tightest run, for when the last search did not find it."""
    problem = Problem(point)
    worst, bound = map(to_plain, sides(problem.links[0], need.measured))
    run = {**(need.run or {}), "params": result.params, "worst": worst, "bound": bound}
    result = replace(result, tightest=run, tightness=tightness(problem.links[0], need.measured))
    return traced(result, problem, limits.deadline)


class _Fit:
    """Computes, for the runs of one point, the least constant at which each meets the claim."""

    def __init__(self, problem: Problem) -> None:
        self.problem, (self.link,) = problem, problem.links
        self.name = canonical(str(problem.claim.fit))
        self.names = self.link.names - {self.name}
        suprema = self.names & {*problem.scope.suprema}
        self.is_eased_by_worse_runs = any(self.link.strain(name) == -1 for name in suprema)
        """True for a lower bound on `worst(...)`: a worse run would need a smaller constant."""

    def needs(self, result: Result) -> Iterator[_Need]:
        for run in (result.witness, *filter(None, [result.tightest])):
            measured = self._measured(run)
            # A sampled mean may be off by chance, so use the ends of its confidence interval.
            ends = ((x.low, x.high) if x.sampled else [x.value] for x in measured.values())
            each = (self._least(dict(zip(measured, at, strict=True))) for at in product(*ends))
            least = (max if self.is_eased_by_worse_runs else min)(each, key=to_float)
            is_exact = all(x.low == x.high for x in measured.values())
            yield _Need(least if is_exact else _rounded_up(least), run, measured)

    def _measured(self, run: Mapping[str, Any] | None) -> dict[str, Enclosure]:
        if run is None:
            return {}
        return self.problem.refereed(self.problem.seated().restore(run), self.names)[1]

    def _least(self, values: Mapping[str, Number]) -> Number:
        """The least constant at which the link holds for these values of its quantities."""

        def slack(c: Number) -> Number:
            left, right = self.link.sides({**values, self.name: c})
            lesser, greater = (left, right) if self.link.relation == "<=" else (right, left)
            return subtract(greater, lesser)

        at_1, at_2 = slack(ONE), slack(Fraction(2))
        if isinstance(at_1, float) or isinstance(at_2, float):
            return math.inf if sign(at_2) < 0 else -math.inf
        if sign(slope := subtract(at_2, at_1)) < 0:
            raise FormulaError("the claim must get easier as it rises")
        if sign(slope) > 0 and self.link.is_linear_in(self.name):
            normal = NormalForms()  # so that like terms cancel, and the formula is short
            return settle(normal(divide(negate(slack(ZERO)), normal(slope))))
        return _by_bisection(lambda c: sign(slack(c)) >= 0)


def _by_bisection(holds: Callable[[Fraction], bool]) -> Number:
    """The least c at which `holds(c)` is defined and true, given that it is so for all larger c."""

    def is_enough(c: Fraction) -> bool:
        try:
            return holds(c)
        except FormulaError:
            return False

    steps = [Fraction(10) ** k for k in range(math.ceil(math.log10(_FARTHEST)))]
    high = next(filter(is_enough, steps), None)
    low = next((-step for step in (ZERO, *steps) if not is_enough(-step)), None)
    if high is None or low is None:
        return math.inf if high is None else -math.inf
    for _ in range(150):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    simple = high.limit_denominator(1000)
    return simple if low <= simple <= high and is_enough(simple) else _rounded_up(high)


def _rounded_up(c: Number) -> Number:
    if isinstance(c, float) or not to_float(c):
        return c
    return Fraction(rounded_up(c if isinstance(c, Fraction) else Fraction(to_float(c)), DIGITS))
