"""Ways to find the worst run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from adversaries.core.match import Match
from adversaries.core.objective import Finding, Limits, Objective
from adversaries.search.exact.exhaustive import exhaustive
from adversaries.search.heuristic.losses import graded
from adversaries.search.heuristic.mistakes import portfolio
from adversaries.search.one_move.bent_answers import bent_answers
from adversaries.search.one_move.dialogues import dialogues
from adversaries.search.one_move.hard_samples import hard_samples
from learners.safety.faults import Misled

Search = Callable[[Match[Any], Objective, Limits, Random], Finding | None]
SEARCHES: tuple[Search, ...] = (
    exhaustive,
    portfolio,
    graded,
    dialogues,
    hard_samples,
    bent_answers,
)
"""Tried in order until one is exact. Each returns None for a match that it does not suit."""


def find_worst(match: Match[Any], objective: Objective, limits: Limits, rng: Random) -> Finding:
    findings = []
    for search in SEARCHES:
        if finding := search(match, objective, limits, rng):
            findings.append(finding)
            if finding.exact and not finding.is_declared:
                break
    if exact := next((finding for finding in findings if finding.exact), None):
        if exact.is_declared and any(finding.score > exact.score for finding in findings):
            raise Misled("the learner does worse than its weighted_vote declares")
        return exact
    best = max(findings, key=lambda f: (f.score, -len(f.run.moves)))
    reasons = dict.fromkeys(finding.stopped for finding in findings)
    return replace(
        best,
        method=best.method if best.run.moves else "empty run",
        states=sum(finding.states for finding in findings),
        stopped=" | ".join(reasons),
        shortest=next((finding.shortest for finding in findings if finding.shortest), None),
    )
