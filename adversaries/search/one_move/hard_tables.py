"""The worst moves for a bandit learner, which are fixed before it plays."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from adversaries.core.budget import Limits, part_way
from adversaries.core.moves import Move, Run
from adversaries.core.objective import Finding, Objective, Score, Tightest
from adversaries.core.quantities import Value, as_float
from adversaries.core.referee import positions_of
from adversaries.draws.match import MAX_PLAYS, FixedMoves, ObliviousMatch, SamplingPlan
from adversaries.draws.tree import DrawTree, TooManyDraws, TreeMatch
from adversaries.search.exact.exhaustive import exhaustive
from adversaries.search.heuristic.losses import loss_searches
from adversaries.search.one_move.race import Race
from adversaries.search.shrink import shortest_run
from learners.safety.faults import Crash, LearnerFault

RACING_STEPS = 650_000
MEASURING_STEPS, CONFIRMING_STEPS = 200_000, 1_000_000
"""The budget for the referee's plays: as a rule, and at most if they are to settle the claim."""
FEWEST_PLAYS, USUAL_PLAYS = 10, 2000
SEARCHED_NODES = 2000
"""The largest tree of draws on which the searches for games of losses can try enough runs."""
PROBED_ROUNDS = 1000


def hard_tables(
    match: ObliviousMatch, objective: Objective, limits: Limits, rng: Random
) -> Finding:
    searching = replace(limits, deadline=part_way(limits.deadline, 0.5))
    finding = match.calculated(
        lambda tree: exhaustive(TreeMatch(tree), objective, searching, rng), match.rounds
    )
    if not (finding and finding.exact):
        finding = _on_the_tree(match, objective, searching, rng)
    finding = finding or _by_racing(match, objective, searching, rng)

    def table(run: Run) -> Run:
        is_sampled = run.moves and not finding.exact
        unused = SamplingPlan(false_alarm=limits.false_alarm)
        plan = _sampling_plan(match, objective, run.moves, limits, rng) if is_sampled else unused
        return Run((FixedMoves(run.moves, plan),))

    def shortest(score: Score) -> Run | None:
        moves = match.calculated(lambda tree: _shrunk(tree, objective, finding), match.rounds)
        return None if moves is None else Run((FixedMoves(moves, worst.moves[0].plan),))

    worst, tightest = table(finding.run), finding.tightest
    if tightest:
        is_the_worst = tightest.run == finding.run
        tightest = Tightest(worst if is_the_worst else table(tightest.run), tightest.merit)
    return replace(finding, run=worst, shortest=shortest, tightest=tightest)


def _on_the_tree(
    match: ObliviousMatch, objective: Objective, limits: Limits, rng: Random
) -> Finding | None:
    """The worst run by the searches for games of losses; None if the tree is too large for them."""
    if match.stepwise is None:
        return None
    most = max(SEARCHED_NODES, 3 * match.rounds)
    try:
        tree_match = TreeMatch(tree := DrawTree(match.stepwise, match.rules, match.rounds, most))
        position = tree_match.start()
        for _ in range(min(match.rounds, PROBED_ROUNDS)):
            if (move := tree_match.moves(position).draw(rng)) is not None:
                position = tree_match.play(position, move)
        tree.max_nodes, tree.usual_width = 10 * most, position.state.nodes / (position.rounds + 1)
        return loss_searches(tree_match, objective, limits, rng)
    except Crash:
        raise
    except (TooManyDraws, LearnerFault):  # or the learner's steps did not repeat
        return None


def _by_racing(match: ObliviousMatch, objective: Objective, limits: Limits, rng: Random) -> Finding:
    race = Race(match, objective, budget := limits.budget(RACING_STEPS), rng)
    moves, at_start = race.winner(), objective.estimate(race.rules_only, race.rules_only.start())
    moves = () if objective.is_settled_by(at_start.score) else moves
    stopped = budget.why_stopped(is_rising=race.length < match.rounds)
    return Finding(Run(moves), 0, "race", len(race.known), stopped)


def _sampling_plan(
    match: ObliviousMatch, objective: Objective, moves: Sequence[Move], limits: Limits, rng: Random
) -> SamplingPlan:
    """The referee's plan: enough plays to settle the claim, if a pilot suggests that any can."""
    cost, began = 20 + match.cost_of_a_round * len(moves), time.monotonic()
    usual = max(FEWEST_PLAYS, min(int(MEASURING_STEPS * limits.effort / cost), USUAL_PLAYS))
    most = max(usual, min(int(CONFIRMING_STEPS * max(1, limits.effort) / cost), MAX_PLAYS))
    # Even at low effort the pilot must not be tiny, or its luck decides the number of plays.
    first, size = rng.getrandbits(48), 2 + max(usual // 8, most // 100)
    pilot = match.sampled([move.y for move in moves], range(first, first + size))[1]
    rules_only = match.without_a_learner()
    end = positions_of(rules_only, Run(tuple(moves)))[-1]

    def would_settle(plays: int) -> bool:
        errors = pilot._replace(losses=np.resize(pilot.losses, plays)).errors(limits.false_alarm)
        ends = (end._replace(loss=float(pilot.losses.mean()) + error) for error in errors)
        return all(objective.estimate(rules_only, at).score >= objective.enough for at in ends)

    plays = usual
    at_the_mean = objective.estimate(rules_only, end._replace(loss=pilot.losses.mean()))
    if at_the_mean.score >= objective.enough:
        # The new mean may fall short of the pilot's, so a quarter of the plays must be enough.
        while plays < most and not would_settle(plays // 4):
            plays = min(2 * plays, most)
    pace = (time.monotonic() - began) / len(pilot.losses)
    affordable = (limits.deadline - time.monotonic()) / 2 / max(pace, 1e-6)
    return SamplingPlan(
        int(max(2, min(plays, affordable))), rng.getrandbits(48), limits.false_alarm
    )


def _shrunk(tree: DrawTree, objective: Objective, finding: Finding) -> tuple[Move, ...]:
    """The shortest run found that settles the claim, by the objective's quick estimate."""
    tree_match = TreeMatch(tree)
    last = positions_of(tree_match, finding.run)[-1]
    tree.usual_width = last.state.nodes / (last.rounds + 1)

    def score(values: Mapping[str, Value]) -> float:
        return objective.estimate_of({q: as_float(x) for q, x in values.items()}).score

    quick = Objective(objective.reads, score)
    goal = objective.enough + 1e-6 * (abs(objective.enough) or 1)
    return shortest_run(tree_match, quick, replace(finding, shortest=None), goal).moves
