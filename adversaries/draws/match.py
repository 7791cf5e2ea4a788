"""A bandit learner against an adversary that fixes all its moves before play."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.match import OneMoveMatch
from adversaries.core.moves import Move, Run
from adversaries.core.quantities import Enclosure, Quantity, Value
from adversaries.core.referee import positions_of
from adversaries.draws.arms import ArmRules
from adversaries.draws.plays import OnePlay, limits_of_the_mean
from adversaries.draws.recorded_steps import RecordedSteps
from adversaries.draws.tree import DrawTree, TooManyDraws
from adversaries.rounds.actions import ActionMatch
from adversaries.rounds.scoring import ActionPosition
from learners.actors import Actor, ActorSetup
from learners.arguments import whole, within
from learners.concepts.domains import Vector
from learners.protocols import Array, Branching, Predictor
from learners.safety.faults import Crash, LearnerFault
from learners.safety.randomness import watching_draws

T = TypeVar("T")
CONFIRMING_STEPS = 3_000_000
"""The budget for comparing a calculation on users' code with fresh learners."""
MAX_PLAYS = 10_000_000


class SamplingPlan(NamedTuple):
    """How the expected loss is sampled, if it cannot be calculated. It is fixed before any play."""

    plays: int = 100
    seed: int = 0
    false_alarm: float = 1e-9


class FixedMoves(NamedTuple):
    """A table: the adversary's move for every round, all chosen before play."""

    moves: tuple[Move, ...] = ()
    plan: SamplingPlan = SamplingPlan()


class Plays(NamedTuple):
    """A sample of independent plays: the total loss of each, and the range of possible totals."""

    losses: Array
    least: float
    most: float
    each_round: Array
    """The mean loss in each round."""

    def errors(self, false_alarm: float) -> tuple[float, float]:
        """Confidence limits on the expected loss, as offsets from the sample's mean."""
        low, high = limits_of_the_mean(self.losses, self.least, self.most, false_alarm)
        mean = float(self.losses.mean())
        return min(0, low - mean), max(0, high - mean)


class PlayedTable(NamedTuple):
    """The position of an `ObliviousMatch` after a table has been played."""

    table: FixedMoves
    mean_match: ActionMatch
    """The match in which the learner's mean chances are played as fixed actions."""
    positions: Sequence[ActionPosition]
    plays: Plays | None = None
    """None if the chances were calculated."""


class FixedActions(Predictor[int]):
    """A learner that plays a given list of actions, whatever its feedback."""

    output = "action"

    def __init__(self, actions: Sequence[Vector]) -> None:
        self.actions = actions

    def start(self) -> int:
        return 0

    def predict(self, played: int, x: None) -> Vector:
        return tuple(self.actions[played])

    def update(self, played: int, x: None, y: Any) -> int:
        return played + 1


class ObliviousMatch(OneMoveMatch):
    """A match whose one move is a table, and whose loss is the learner's expected loss.

    The expectation is calculated on the tree of draws where possible, and otherwise sampled.
    """

    repeats_exactly, allows_draws = False, True
    learner: Actor

    def __init__(self, rules: ArmRules, learner: Actor, rounds: int, setup: ActorSetup) -> None:
        self.rules, self.learner, self.rounds, self.setup = rules, learner, rounds, setup
        self.stepwise = learner.stepwise(setup)
        """The learner as a deterministic `Predictor` of chances; None if it draws for itself."""
        self.quantities = {
            name: Quantity(partial(_measured, name), least=quantity.least)
            for name, quantity in self.of_actions([]).quantities.items()
        }

    @property
    def is_foreign(self) -> bool:
        return self.learner.is_foreign or self.of_actions([]).is_foreign

    def branched(self, how: Branching) -> Self:
        return self  # `calculated` decides how users' code is branched

    def of_actions(self, actions: Sequence[Vector]) -> ActionMatch:
        return ActionMatch(self.rules, FixedActions(actions), self.rounds)

    def on_average(self, witness: Mapping[str, Any]) -> ActionMatch:
        """The match with a witness's mean chances in the learner's place."""
        return self.of_actions([played["prediction"] for played in witness["rounds"]])

    def without_a_learner(self) -> ActionMatch:
        """A match that always pulls the first arm, for work that needs only the rules."""
        return self.of_actions([(1, *[0] * (self.rules.arms - 1))] * self.rounds)

    @cached_property
    def cost_of_a_round(self) -> float:
        """The budget steps for one round of one play."""
        return 0.3 + self.rules.arms / 40 + self.learner.for_one_play(self.setup, 0).cost

    def one_play(self, seed: int) -> OnePlay:
        return OnePlay(self.learner.for_one_play(self.setup, seed), self.rules, seed)

    def start(self) -> PlayedTable:
        return self._played(FixedMoves(), [])

    def play(self, position: PlayedTable, table: FixedMoves) -> PlayedTable:
        positions_of(self.without_a_learner(), Run(table.moves))  # which refuses illegal moves
        if not table.moves:
            return self.start()
        ys, (count, seed, _) = [move.y for move in table.moves], table.plan
        if (actions := self.calculated(partial(_mean_chances, ys), len(ys))) is not None:
            return self._played(table, actions)
        chances, plays = self.sampled(ys, range(seed, seed + count))
        return self._played(table, chances.tolist())._replace(plays=plays)

    def _played(self, table: FixedMoves, actions: Sequence[Vector]) -> PlayedTable:
        mean_match = self.of_actions(actions)
        return PlayedTable(table, mean_match, positions_of(mean_match, Run(table.moves)))

    def calculated(self, work: Callable[[DrawTree], T], rounds: int) -> T | None:
        """The result of `work` on the tree of draws; None if the tree is too large or unconfirmed.

        A user's learner is tried with merged states first, and without them if that fails.
        """
        if self.stepwise is None:
            return None
        with suppress(TooManyDraws):
            if not self.learner.is_foreign:
                return work(DrawTree(self.stepwise, self.rules, rounds))
            for steps in (self.stepwise, self.stepwise.branched(Branching.PLAIN)):
                try:
                    return self._confirmed(work, RecordedSteps(steps), rounds)
                except Crash:
                    raise
                except LearnerFault:  # a merge was wrong, or the learner draws after all
                    continue
        return None

    def _confirmed(
        self, work: Callable[[DrawTree], T], recorded: RecordedSteps, rounds: int
    ) -> T | None:
        """The result of `work`, if the learner drew nothing and fresh learners repeat its steps."""
        # A learner that cannot be copied is replayed for each node, so fewer nodes are allowed.
        tree = DrawTree(recorded, self.rules, rounds)
        tree.max_nodes /= rounds if recorded.learner.branches_by_replay else 1
        with watching_draws() as draws:
            tree.predict(tree.start(), None)
            if tree.named_an_arm:
                return None
            result = work(tree)
            budget = Budget(CONFIRMING_STEPS)
            is_sure = not tree.named_an_arm and recorded.is_confirmed(rounds, budget)
            return result if is_sure and not (draws.cause or recorded.learner.doubt()) else None

    def sampled(self, ys: Sequence[Any], seeds: Collection[int]) -> tuple[Array, Plays]:
        """The mean chances in each round, and the total losses, of one play for each seed."""
        shape = len(ys), self.rules.arms
        table = np.array(list(map(self.rules.losses, ys)), float).reshape(shape)
        chances, losses = np.zeros(shape), []
        for seed in seeds:
            actions = np.array(self.one_play(seed).run(ys), float).reshape(shape)
            chances += actions
            losses.append((actions * table).sum())
        chances /= len(seeds)
        least, most = float(table.min(axis=1).sum()), float(table.max(axis=1).sum())
        return chances, Plays(np.array(losses), least, most, (chances * table).sum(axis=1))

    def repeats(self, table: FixedMoves) -> bool:
        """Whether sampling the table twice with the same seeds gives the same losses."""
        ys, (count, seed, _) = [move.y for move in table.moves], table.plan
        first, second = (self.sampled(ys, range(seed, seed + count))[1].losses for _ in range(2))
        return np.array_equal(first, second)

    def record(self, run: Run, played_tables: Sequence[PlayedTable], reads: Collection[str]) -> Any:
        table, mean_match, positions, plays = played = played_tables[-1]
        witness = mean_match.record(Run(table.moves), positions, reads)
        if plays is None:
            return witness
        name = "regret" if "regret" in reads else "loss"
        value, (below, above) = mean_match.estimate(positions[-1], name), plays.errors(0.05)
        low, _, high = Enclosure.of(_measured(name, played))[:3]
        return witness | {
            "test": table.plan._asdict(),
            "error_bar": {"low": value + below, "value": value, "high": value + above},
            "summary": f"the mean {name} of {table.plan.plays:,} fresh plays is {value:.5g}, "
            f"so its expectation is in about [{float(low):.4g}, {float(high):.4g}]",
        }

    def restore(self, witness: Mapping[str, Any]) -> Run:
        plays, seed, false_alarm = SamplingPlan(**witness.get("test", {}))
        within("false_alarm", false_alarm, "(0, 1e-9]")
        plan = SamplingPlan(whole("plays", plays, 1, MAX_PLAYS), whole("seed", seed), false_alarm)
        return Run((FixedMoves(tuple(self.rules.restore(witness["rounds"])), plan),))


def _mean_chances(ys: Sequence[Any], tree: DrawTree) -> list[Vector]:
    layer, actions = tree.start(), []
    for y in ys:
        actions.append(tree.predict(layer, None))
        before, layer = layer, tree.update(layer, None, y)
        before.latest = None  # so that only one layer is in memory
    return actions


def _measured(name: str, played: PlayedTable) -> Value:
    value = played.mean_match.measure(played.positions[-1], name)
    if played.plays is None or name not in ("loss", "regret"):
        return value
    low, mean, high = Enclosure.of(value)[:3]
    below, above = map(Fraction, played.plays.errors(played.table.plan.false_alarm))
    return Enclosure(low + below, mean, high + above, sampled=True)
