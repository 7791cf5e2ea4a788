"""The work on one point, as a worker does it."""

from __future__ import annotations

import math
import time
import traceback
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from adversaries.core.objective import Limits
from bounds.formulas.syntax import FormulaError
from learners.safety.faults import LearnerFault
from verify.claims.points import Point
from verify.claims.problem import Setup
from verify.errors import BadInput
from verify.judging.verdict import judged
from verify.results.result import Result, Verdict, to_data
from verify.test_export import standalone_test
from verify.usercode.freshness import importing


@dataclass(frozen=True)
class Task:
    point: Point
    seed: int
    effort: float
    timeout: float | None
    foreign: bool
    """It runs code that is not this project's."""
    apart: bool = False
    """Its references need new copies of the user's modules."""
    notes: tuple[str, ...] = ()

    def run(self) -> Result:
        with importing(apart=self.apart):
            return self._run()

    def _run(self) -> Result:
        started = time.process_time()
        limits = Limits(
            self.effort * float(self.point.claim.effort),
            self.point.claim.search == "exhaustive",
            time.monotonic() + (self.timeout or math.inf),
        )
        if self.point.spaces:
            from verify.judging.parameter_search import explore  # Hypothesis is slow to import

            result = explore(
                self.point, limits, self.judge, self.rng(self.point), foreign=self.foreign
            )
        else:
            result = self.judge(self.point, limits)
        seconds = round(time.process_time() - started, 4)
        return replace(result, seconds=seconds, notes=[*result.notes, *self.notes])

    def rng(self, point: Point) -> Random:
        return Random(repr((self.seed, point.claim.name, point.params())))

    def judge(self, point: Point, limits: Limits) -> Result:
        try:
            result = _judged(Setup(point), limits, self.rng(point))
        except (BadInput, LearnerFault) as problem:
            result = error(str(problem))
        except MemoryError:
            result = error("the point ran out of memory")
        except Exception as problem:
            result = error(f"the check itself failed: {problem!r}", traceback.format_exc())
        return labelled(result, point)


def _judged(setup: Setup, limits: Limits, rng: Random) -> Result:
    try:
        result = judged(setup, limits, rng)
    except LearnerFault as fault:
        witness = fault.witness or {"rounds": list(fault.rounds), "repeat_from": None}
        result = error(str(fault), fault.traceback, to_data(witness))
        return replace(result, test=standalone_test(setup, result, fault))
    except FormulaError as problem:
        return error(f"on some run, perhaps the empty one, {problem}")
    return replace(result, test=standalone_test(setup, result))


def error(message: str, trace: str = "", witness: dict[str, Any] | None = None) -> Result:
    return Result(verdict=Verdict.ERROR, message=message, traceback=trace, witness=witness)


def labelled(result: Result, point: Point) -> Result:
    params = point.params()
    smallest = result.smallest and {
        "params": params,
        "relation": result.relation,
        **result.smallest,
    }
    return replace(result, claim=point.claim.name, params=params, smallest=smallest)
