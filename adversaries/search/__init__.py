"""Ways to find the worst run."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from adversaries.core.budget import Limits
from adversaries.core.capabilities import Lookahead
from adversaries.core.match import Match, SequentialMatch
from adversaries.core.objective import Finding, Objective
from adversaries.draws.match import ObliviousMatch
from adversaries.games.queries.teacher import TeacherMatch
from adversaries.games.samples.oracle import OracleMatch
from adversaries.games.samples.sample import SampleMatch
from adversaries.search.exact.exhaustive import exhaustive
from adversaries.search.heuristic.losses import loss_searches
from adversaries.search.heuristic.mistakes import mistake_searches
from adversaries.search.one_move.bent_answers import bent_answers
from adversaries.search.one_move.dialogues import dialogues
from adversaries.search.one_move.hard_samples import hard_samples
from adversaries.search.one_move.hard_tables import hard_tables
from learners.safety.faults import Misled

Search = Callable[[Any, Objective, Limits, Random], Finding | None]
SEARCHES: dict[Search, type] = {
    exhaustive: SequentialMatch,
    mistake_searches: Lookahead,
    loss_searches: Lookahead,
    dialogues: TeacherMatch,
    hard_samples: SampleMatch,
    bent_answers: OracleMatch,
    hard_tables: ObliviousMatch,
}
"""Each search, with the kind of match that it needs. It may decline by returning None."""


def find_worst(match: Match[Any], objective: Objective, limits: Limits, rng: Random) -> Finding:
    """Try the searches in order until one is exact, and give the worst run of them all."""
    findings = []
    for search, needs in SEARCHES.items():
        if isinstance(match, needs) and (finding := search(match, objective, limits, rng)):
            findings.append(finding)
            if finding.exact and not finding.is_declared:
                break
    if exact := next((finding for finding in findings if finding.exact), None):
        if not any(finding.score > exact.score for finding in findings):
            return exact
        if exact.is_declared:
            raise Misled("the learner does worse than its weighted_vote declares")
        raise Misled(f"the search `{exact.method}` called a run the worst, but another is worse")
    best = max(findings, key=lambda f: (f.score, -len(f.run.moves)))
    tightest = [finding.tightest for finding in findings if finding.tightest]
    reasons = dict.fromkeys(finding.stopped for finding in findings)
    return replace(
        best,
        method=best.method if best.run.moves else "empty run",
        states=sum(finding.states for finding in findings),
        stopped=" | ".join(reasons),
        shortest=next((finding.shortest for finding in findings if finding.shortest), None),
        tightest=max(tightest, key=lambda run: run.merit, default=None),
    )
