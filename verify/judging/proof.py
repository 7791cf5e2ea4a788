"""Judging a claim with `forall`: try to prove it, and then search a few of its points."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from random import Random
from typing import Any

from adversaries.core.budget import TIMED_OUT, Limits
from bounds.proofs.examples import MAX_COORDINATES, Parameters, failing_example, fails_at_once
from bounds.proofs.finding.finder import Finder
from bounds.proofs.finding.solver import OutOfTime
from bounds.proofs.trusted.steps import Attempt, attempt, contradiction
from verify.claims.argument import Stated, stated
from verify.claims.built_ins import NoProof
from verify.claims.points import Point
from verify.claims.problem import Problem
from verify.claims.ranges import diagonal_points, points_near, ranges_of, small_points
from verify.errors import BadInput
from verify.formatting import counted, point_text
from verify.judging import proof_record
from verify.judging.replay import certificate_flaw
from verify.judging.verdict import PointJudge
from verify.results.result import Result, Verdict

EFFORT = 1 / 10
"""The share of the effort that each searched point gets."""
CONTROLS, POINTS = 3, 24
"""How many points to search as a check on a proof, and how many when there is no proof."""
CALCULATED = 600
"""How many points to try when each needs only a calculation: with no game, or on the empty run."""


def for_all(point: Point, limits: Limits, judge: PointJudge, rng: Random) -> Result:
    """The result for all values in the ranges. Only a proof can make it `verified`."""
    quantified = _Quantified(point, limits, judge, rng)
    try:
        return quantified.result(stated(point))
    except NoProof as why:
        return quantified.searched((), f"no proof was tried, since {why}")
    except OutOfTime:
        return replace(quantified.searched((), "the proof ran out of time"), stopped=TIMED_OUT)


class _Quantified:
    """The proof attempt and the searches for one point of a claim with `forall`."""

    def __init__(self, point: Point, limits: Limits, judge: PointJudge, rng: Random) -> None:
        self.point, self.limits, self.judge, self.rng = point, limits, judge, rng
        self.ranges = ranges_of(point)
        self.most = CALCULATED if point.claim.against is None else POINTS

    def result(self, statement: Stated) -> Result:
        now, argument = time.monotonic(), statement.argument
        finder = Finder(self.rng, self.limits.effort, now + 0.75 * (self.limits.deadline - now))
        admissible = self._admissible(statement, small_points(self.point, self.ranges), POINTS)
        if not admissible:
            if certificate := contradiction(argument, finder):
                message = "the ranges and conditions contradict each other"
                proof = {"certificate": certificate}
                return Result(verdict=Verdict.SKIPPED, message=message, proof=proof)
            admissible = self._admissible(statement, self._near(finder.guess), 1)
        if not admissible:
            return self.searched((), "no values were found that meet the conditions")
        finder.guess, finder.gave_up = {}, False
        tried = attempt(argument, finder)
        if tried.failed:
            return self._after_a_failure(statement, tried, finder)
        proof = proof_record.of_a_proof(statement, tried, admissible[0][0])
        if flaw := certificate_flaw(self.point, Verdict.VERIFIED, proof):
            return self.searched((), f"a proof was found, but {flaw}")
        return self._after_a_proof(proof, [point for point, _ in admissible])

    def _near(self, guess: Mapping[str, Fraction]) -> Iterator[Point]:
        return islice(points_near(guess, self.point, self.ranges), 64 if guess else 0)

    def _admissible(
        self, statement: Stated, points: Iterable[Point], most: int
    ) -> list[tuple[Point, Parameters]]:
        """The first points that meet the conditions, with their values."""
        pairs = ((point, _parameters(statement, point)) for point in points)
        return list(islice(((point, values) for point, values in pairs if values), most))

    def _after_a_proof(self, proof: Mapping[str, Any], admissible: Iterable[Point]) -> Result:
        """`verified`, unless searching a few points refutes the claim, fails, or skips them all."""
        worst = self._worst(chain(diagonal_points(self.point, self.ranges), admissible), CONTROLS)
        if worst.verdict is Verdict.REFUTED:
            message = "the prover accepted a claim that this run refutes; please report this fault"
            return replace(worst, verdict=Verdict.ERROR, message=message, smallest=None)
        if worst.verdict is Verdict.ERROR:
            return worst
        if worst.verdict is Verdict.SKIPPED:
            note = f"the relation is proved, but at the points searched the theorem {worst.message}"
            return Result(verdict=Verdict.UNREFUTED, notes=[note])
        proved: dict[str, Any] = {"verdict": Verdict.VERIFIED, "method": "proof", "stopped": ""}
        links = tuple(replace(link, **proved) for link in worst.links)
        return replace(worst, **proved, links=links, proof=proof)

    def _after_a_failure(self, statement: Stated, tried: Attempt, finder: Finder) -> Result:
        """The result of a search that starts where the proof failed, with the failed step."""
        assert tried.failed
        guessed = self._admissible(statement, self._near(finder.guess), 1)
        more = self._admissible(statement, small_points(self.point, self.ranges), CALCULATED)
        known, argument = [*more[: self.most], *guessed], statement.argument
        example = failing_example(argument, tried.failed, [x for _, x in known], self.rng)
        at_once = (point for point, values in more if fails_at_once(argument, values))
        failing = [point for point, values in known if example and values is example.setting]
        result = self.searched([*islice(at_once, 1), *(point for point, _ in guessed), *failing])
        proof = proof_record.of_a_failure(
            statement, tried, example, finder.guess, gave_up=finder.gave_up
        )
        return replace(result, proof=proof)

    def searched(self, first: Sequence[Point], *notes: str) -> Result:
        """The worst result at the `first` points and then the simplest; never `verified`."""
        worst = self._worst(chain(first, small_points(self.point, self.ranges)), self.most)
        if worst.verdict is Verdict.SKIPPED:
            worst = Result(verdict=Verdict.UNREFUTED, notes=[f"the theorem {worst.message}"])
        return replace(worst, notes=[*notes, *worst.notes])

    def _worst(self, points: Iterable[Point], most: int) -> Result:
        """The gravest result at these points. The search ends at a refutation."""
        results: list[Result] = []
        for point in islice(filter(_is_playable, _distinct(points)), most):
            limits = replace(self.limits, effort=self.limits.effort * EFFORT, granted=[])
            limits = replace(limits, false_alarm=self.limits.false_alarm / most)
            results.append(self.judge(point, limits))
            if results[-1].verdict is Verdict.REFUTED or time.monotonic() > limits.deadline:
                break
        if not results:
            return Result(verdict=Verdict.UNREFUTED, notes=["no point could be searched"])
        worst = max(results, key=lambda r: (r.gravity, r.severity, r.gap or 0))
        if worst.verdict in (Verdict.VERIFIED, Verdict.UNREFUTED):
            tried = f"{counted(len(results), 'small point')} searched"
            note = f"the figures are those of {point_text(worst.params)}, the worst of {tried}"
            worst = replace(worst, notes=[note])
        names, states = [each.name for each in self.ranges], sum(r.states for r in results)
        return replace(worst.unverified(), searched=names, exact=False, states=states)


def _distinct(points: Iterable[Point]) -> Iterator[Point]:
    seen = set()
    for point in points:
        if (key := repr(point.params())) not in seen:
            seen.add(key)
            yield point


def _is_playable(point: Point) -> bool:
    """Whether the point meets the conditions, and its arguments are legal and within the limits."""
    try:
        return not Problem(point, dry=True).unmet
    except BadInput:
        return False


def _parameters(statement: Stated, point: Point) -> Parameters | None:
    """The point's parameters as the prover takes them; None unless they meet the conditions."""
    if (values := statement.values_at(point)) is None:
        return None
    C: Any = statement.concepts and point.scope().value(statement.concepts)
    is_small = C is not None and C.size <= MAX_COORDINATES
    return Parameters(values, [[c(x) for c in C] for x in islice(C.domain, 64)] if is_small else ())
