"""Playing a saved report's witnesses and checking its proofs again, with no search or solver."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from adversaries.core.match import Match
from adversaries.draws.match import ObliviousMatch
from bounds.formulas.printing import to_plain
from bounds.formulas.relations import Link
from bounds.proofs.trusted.checker import Entry, Question, text_of
from bounds.proofs.trusted.steps import attempt, contradiction
from learners.safety.faults import LearnerFault
from verify.claims.argument import stated
from verify.claims.built_ins import NoProof
from verify.claims.claim import Claim, statement_of
from verify.claims.points import Point, saved_point
from verify.claims.problem import Problem
from verify.judging.relation_status import BROKEN, Measured, relation_status, sides
from verify.results.json_file import flaw
from verify.results.result import Result, Verdict, to_data


@dataclass(frozen=True)
class SavedRun:
    """A run of a report, with what the report says of it."""

    params: Mapping[str, Any]
    relation: str
    witness: Mapping[str, Any]
    reported: Mapping[str, Any]
    refutes: bool
    is_from_another_version: bool = False
    """If so, the same seed may not give the same samples."""

    def difference(self, claim: Claim) -> str:
        """How the replay differs from the report; empty if it does not. Raises BadInput."""
        problem = Problem(saved_point(claim, self.params))
        try:
            return self._played(problem)
        except LearnerFault as fault:
            return fault.on_replay or str(fault)
        except ValueError as fault:  # such as an illegal move
            return str(fault)
        except (KeyError, TypeError, IndexError) as fault:
            return f"the witness is malformed: {flaw(fault)}"

    def _played(self, problem: Problem) -> str:
        link = problem.link(self.relation)
        if link is None:
            return f"the claim has no link `{self.relation}` at this point"
        is_sampled = bool(link.names) and "test" in self.witness
        if not (is_sampled and self._is_unseeded(problem.seated())):
            difference = self._exactly(problem, link)
            if not (difference and is_sampled and self.is_from_another_version):
                return difference
        # The draws are not the report's. The learner may be luckier this time, so play on.
        return self._sampled(problem, link, 1) and self._sampled(problem, link, 8)

    def _is_unseeded(self, match: Match[Any]) -> bool:
        """Whether the learner draws without a seed, so that no replay can repeat its plays."""
        move = match.restore(self.witness).moves[0]
        return isinstance(match, ObliviousMatch) and not match.repeats(move)

    def _exactly(self, problem: Problem, link: Link) -> str:
        measured: Measured = {}
        if link.names:
            witness, measured = problem.refereed(problem.seated().restore(self.witness), link.names)
            if difference := _difference(self.witness, to_data(witness)):
                return difference
            if link.names <= set(problem.scope.suprema) and len(link.names) > 1:
                return ""  # one run cannot attain several suprema
        for side, now in zip(("worst", "bound"), map(to_plain, sides(link, measured)), strict=True):
            is_reported = side == "worst" or problem.claim.measure is None
            if is_reported and not math.isclose(now, float(self.reported[side]), rel_tol=1e-9):
                return f"it gives {side} = {now}, but the report says {self.reported[side]}"
        return self._verdict(problem, link, measured)

    def _sampled(self, problem: Problem, link: Link, times: int) -> str:
        """The difference with `times` as many draws. The means must agree within their errors."""
        test = self.witness["test"]
        more = {count: times * test[count] for count in ("plays", "trials") if count in test}
        run = problem.seated().restore({**self.witness, "test": test | more})
        _, measured = problem.refereed(run, link.names)
        ends = [  # twice as far as the limits, since both means are off
            {name: x._replace(value=2 * limit(x) - x.value) for name, x in measured.items()}
            for limit in map(attrgetter, ("low", "high"))
        ]
        low, high = sorted(to_plain(sides(link, end)[0]) for end in ends)
        if not low <= float(self.reported["worst"]) <= high:
            now = to_plain(sides(link, measured)[0])
            return f"it gives worst = {now}, but the report says {self.reported['worst']}"
        return self._verdict(problem, link, measured)

    def _verdict(self, problem: Problem, link: Link, measured: Measured) -> str:
        breaks = not problem.asymptotic and relation_status(link, measured) == BROKEN
        if self.refutes and not breaks:
            return "it does not break the claim"
        if breaks and self.reported.get("verdict") == Verdict.VERIFIED:
            return "it breaks the claim, which the report calls verified"
        return ""


@dataclass(frozen=True)
class SavedProof:
    """A verdict of a report that rests on a proof."""

    params: Mapping[str, Any]
    verdict: Verdict
    proof: Mapping[str, Any]
    statement: str

    def difference(self, claim: Claim) -> str:
        """Why the certificate does not prove the verdict; empty if it does. Raises BadInput."""
        if self.statement != statement_of(claim):
            return "the report shows another statement than that of its claim"
        try:
            return certificate_flaw(saved_point(claim, self.params), self.verdict, self.proof)
        except NoProof as why:
            return f"there can be no proof, since {why}"


def certificate_flaw(point: Point, verdict: Verdict, proof: Mapping[str, Any]) -> str:
    """Why the certificate does not prove the verdict; empty if it does.

    The steps are derived afresh, and the certificate answers in place of the solver.
    """
    statement, certificate = stated(point), proof.get("certificate")
    if not isinstance(certificate, dict) or not all(type(x) is list for x in certificate.values()):
        return "it has no certificate"

    def saved(question: Question) -> list[Entry]:
        entries: list[Entry] = certificate.get(text_of(question.goal), [])
        return entries

    if verdict is Verdict.SKIPPED:
        used = contradiction(statement.argument, saved)
        if used is None:
            return "its certificate does not show that the conditions contradict each other"
    else:
        member = proof.get("member")
        if (
            not isinstance(member, dict)
            or statement.values_at(saved_point(point.claim, member)) is None
        ):
            return "it names no values that meet the conditions"
        if forged := [key for key, x in statement.wording.items() if proof.get(key) != x]:
            return f"it shows other `{forged[0]}` than the claim has"
        tried = attempt(statement.argument, saved)
        if tried.failed:
            return f"its certificate does not prove the step `{tried.failed.name}`: {tried.why}"
        used = tried.certificate
    return "" if used == certificate else "its certificate holds an entry that proves nothing"


def _difference(saved: Mapping[str, Any], played: Mapping[str, Any]) -> str:
    pairs = zip(saved.get("rounds", ()), played.get("rounds", ()), strict=True)
    for number, (then, now) in enumerate(pairs, start=1):
        said = then["prediction"], now["prediction"]
        if not np.allclose(*said, rtol=1e-9, atol=1e-12):
            return f"in round {number} the learner now predicts {now['prediction']}"
    if saved.get("dialogue") != played.get("dialogue"):
        return "the learner now asks other queries"
    return ""


def saved_proofs(result: Result, claim: Claim, statement: str) -> Iterator[SavedProof]:
    if claim.forall and (
        result.verdict is Verdict.VERIFIED or "certificate" in (result.proof or ())
    ):
        yield SavedProof(result.fixed_params, result.verdict, result.proof or {}, statement)


def saved_runs(result: Result) -> Iterator[SavedRun]:
    """The result's worst run, those of its other links, the smallest and the tightest."""
    if result.verdict in (Verdict.SKIPPED, Verdict.ERROR) or result.worst is None:
        return
    others = (link for link in result.links if link.witness and link.witness != result.witness)
    for link in (result, *others):
        refutes = link.verdict is Verdict.REFUTED
        yield SavedRun(result.params, link.relation, link.witness or {}, vars(link), refutes)
    tightest = {link.relation: link.tightest for link in (*result.links, result)}
    for relation, run in ((result.relation, result.smallest), *tightest.items()):
        if run:
            params, relation = run.get("params", result.params), run.get("relation", relation)
            yield SavedRun(params, relation, run, run, refutes=run is result.smallest)
