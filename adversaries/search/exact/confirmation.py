"""Comparing an exhaustive search of users' code with fresh learners, before it counts as exact."""

from dataclasses import replace
from random import Random
from typing import Any

from adversaries.core.budget import Budget, Limits
from adversaries.core.capabilities import CrossExaminable, VoteTable, playable_views
from adversaries.core.objective import Finding, Objective
from adversaries.search.exact.cross_examination import CrossExamination
from learners.safety.faults import Misled

STEPS = 25_000
"""The budget for each comparison: short runs, long runs, copied steps and further merges."""
DECLARED = 8
"""The factor on those budgets if a key or a vote is declared, since that may omit state."""
MERGE_STEPS = 3_000_000
"""The budget for playing a second way into each merged state. All of them must be played."""
TRIAL_STEPS = 300
"""The budget for a first, quick comparison of a declared vote with its learner."""
_WRONG_VOTE = "the learner does not predict as its weighted_vote declares"


def confirmed_on_the_learner(
    finding: Finding,
    tabled: CrossExaminable[Any],
    objective: Objective,
    limits: Limits,
    rng: Random,
) -> Finding:
    """The finding, with a note on what fresh learners confirmed. Raises Misled if they differ."""
    if finding.run.repeat_from is not None:  # the referee's run shows all that is claimed
        return finding
    model = _without_openings(tabled)
    exam = CrossExamination(model, model, objective.reads, rng, compares_states=True)
    taken = tabled.short_cuts()
    merged, by_key = sum(len(t.merges) for t in taken), any(t.by_key for t in taken)
    steps = STEPS * (DECLARED if by_key else 1)
    for short_cuts in taken:
        exam.cover(
            short_cuts.merges, short_cuts.ends, limits.budget(MERGE_STEPS / min(1, limits.effort))
        )
        exam.cover(short_cuts.copied, short_cuts.ends, _budget(limits, steps + limits.spent))
    unplayed = sum(len(t.copied) for t in taken)
    if any(t.merges for t in taken):
        return replace(finding, stopped=_budget(limits, 0).reason)
    if (depth := exam.every_short_run(budget := _budget(limits, steps))) is not None:
        for short_cuts in taken:
            exam.cover(short_cuts.further, short_cuts.ends, _budget(limits, steps), shuffled=True)
        exam.long_runs(budget := _budget(limits, steps))
    if budget.timed_out:
        return replace(finding, stopped=budget.reason)
    if depth is None:
        return replace(finding, compared="every run of the game was played by a fresh learner")
    each_step = f"all but {unplayed:,} of its steps" if unplayed else "each of its steps"
    holder = "the declared key" if by_key else "the learner's object"
    holder = holder if tabled.learner.is_foreign else "the game's position"
    return replace(
        finding,
        compared=f"the search agreed with fresh learners on {each_step}, on a second way into each "
        f"of {merged:,} merged states, and {_runs(exam, depth)}; for other runs it assumes that "
        f"{holder} holds all its state",
    )


def seems_to_vote_as_declared(match: VoteTable[Any]) -> bool:
    """True if a few runs match the declared vote. If not, a user's learner raises Misled."""
    try:
        _vote_beside_learner(match, Random(0)).long_runs(Budget(TRIAL_STEPS))
    except Misled:
        if match.is_foreign:
            raise Misled(_WRONG_VOTE) from None
        return False
    return True


def confirmed_for_the_vote(
    finding: Finding, match: VoteTable[Any], limits: Limits, rng: Random
) -> Finding:
    """The finding for a declared vote, once fresh learners agree with the vote. Raises Misled."""
    exam = _vote_beside_learner(match, rng)
    try:
        depth = exam.every_short_run(_budget(limits, STEPS * DECLARED))
        exam.long_runs(budget := _budget(limits, STEPS * DECLARED))
    except Misled:
        raise Misled(_WRONG_VOTE) from None
    if budget.timed_out:
        return replace(finding, stopped=budget.reason)
    return replace(
        finding,
        is_declared=True,
        compared=f"the declared vote agreed with fresh learners {_runs(exam, depth or 0)}, and no "
        "randomised search did better; for other runs it assumes that the declaration is true",
    )


def _vote_beside_learner(match: VoteTable[Any], rng: Random) -> CrossExamination:
    fresh = _without_openings(match)
    return CrossExamination(fresh.as_declared(), fresh, (), rng, compares_states=False)


def _without_openings(match: CrossExaminable[Any]) -> Any:
    """The view with the fewest runs that differ only in their opening."""
    return playable_views(match)[0].match


def _budget(limits: Limits, steps: float) -> Budget:
    """A budget for a comparison. An effort below 1 does not shrink it, so verdicts stay as sure."""
    return limits.budget(steps * limits.scrutiny / min(1, limits.effort))


def _runs(exam: CrossExamination, depth: int) -> str:
    some = f"on {exam.runs:,} runs of up to {exam.longest:,} rounds"
    return f"{some}, which include all of up to {depth:,}" if depth > 0 else some
