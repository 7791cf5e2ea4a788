"""Checking one point, as a worker does it."""

import math
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.minimax.boards import GameTooLarge
from bounds.formulas.syntax import FormulaError
from learners.safety.faults import LearnerFault
from verify.claims.claim import Claim, folder_of
from verify.claims.points import Pick, Point, point_at
from verify.claims.problem import Problem
from verify.errors import BadInput
from verify.judging.fitting import fitted
from verify.judging.trace import traced
from verify.judging.verdict import judged
from verify.results.result import Result, Verdict, error, for_the_report, to_data
from verify.running.settings import Settings
from verify.test_export import standalone_test


def checked(
    claim: Claim, *, choices: Sequence[Pick], settings: Settings, is_foreign: bool
) -> Result:
    """The result at the point that `choices` picks from the claim's `for`."""
    started, point = time.process_time(), point_at(claim, choices)
    deadline = time.monotonic() + (settings.timeout or math.inf)
    limits = Limits(settings.effort * float(claim.effort), claim.search == "exhaustive", deadline)

    def rng(point: Point) -> Random:
        return Random(repr((settings.seed, claim.name, point.params())))

    def judge(point: Point, limits: Limits) -> Result:
        result = _result_or_error(point, limits, rng(point))
        return for_the_report(result, claim.name, point.params(), folder_of(claim))

    if claim.forall:
        from verify.judging.proof import for_all  # z3 is slow to import

        result = for_all(point, limits, judge, rng(point))
        result = for_the_report(
            result, claim.name, {**result.params, **point.params()}, folder_of(claim)
        )
    elif claim.fit:
        result = replace(fitted(point, limits, judge), claim=claim.name)
    elif point.spaces:
        from verify.judging.parameter_search import explore  # Hypothesis is slow to import

        result = explore(point, limits, judge, rng(point), foreign=is_foreign)
    else:
        result = judge(point, limits)
    if claim.measure is not None:
        unbounded: dict[str, Any] = dict.fromkeys(("bound", "bound_exact", "gap", "tightness"))
        result = replace(result, **unbounded, tightest=None, asymptotic=False)
    return replace(result, seconds=round(time.process_time() - started, 4))


def _result_or_error(point: Point, limits: Limits, rng: Random) -> Result:
    try:
        return _with_its_test(Problem(point), limits, rng)
    except (BadInput, LearnerFault, GameTooLarge) as cause:
        return error(str(cause))
    except MemoryError:
        return error("the point ran out of memory")
    except Exception as cause:
        return error(f"the check itself failed: {cause!r}", traceback.format_exc())


def _with_its_test(problem: Problem, limits: Limits, rng: Random) -> Result:
    try:
        result = judged(problem, limits, rng)
    except LearnerFault as fault:
        witness = fault.witness or {"rounds": list(fault.rounds), "repeat_from": None}
        result = error(str(fault), fault.traceback, to_data(witness))
        return replace(result, test=standalone_test(problem, result, fault))
    except FormulaError as cause:
        return error(f"on some run, perhaps the empty one, {cause}")
    calls = problem.scope.evidence.items() if result.verdict is Verdict.REFUTED else ()
    evidence = [to_data({"of": text, **show()}) for text, show in calls] or ()
    result = traced(result, problem, limits.deadline)
    return replace(result, test=standalone_test(problem, result), evidence=evidence)
