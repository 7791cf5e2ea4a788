"""Learning from statistical queries, whose answers the adversary may bend."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from adversaries.core.match import OneMoveMatch
from adversaries.core.moves import IllegalMove, Run
from adversaries.core.quantities import Quantity
from adversaries.failure.setting import Masses, Setting, describe, too_wide
from adversaries.games.samples.base import DistributionGame
from learners.arguments import Ratio
from learners.concepts.base import ConceptClass
from learners.protocols import Array, Learner, Query, StatisticalLearner
from learners.safety.guard import checked_tolerance, is_true

Answer = float | None


class StatisticalOracle(DistributionGame):
    """Statistical queries. The adversary picks the target, the distribution and legal answers.

    Measures `error` and `queries`.
    """

    roles = (StatisticalLearner,)

    def __init__(
        self, C: ConceptClass, target: str | None = None, distribution: Any = None
    ) -> None:
        super().__init__(C, target, distribution)
        if not isinstance(self.distribution, Masses | None):
            too_wide(self.C.domain)

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        learner.require_domain(self.C.domain, self.C)
        return {
            "error": Quantity(lambda e: e.error),
            "queries": Quantity(lambda e: len(e.answers)),
        }

    def seat(self, learner: StatisticalLearner) -> OracleMatch:
        return OracleMatch(self, learner)


class AskedQuery(NamedTuple):
    holds: Array
    """Whether the query is true, by instance and label."""
    chance: Fraction
    mu: Fraction
    theta: Fraction

    def allows(self, answer: Answer) -> bool:
        if answer is None:
            return self.chance < self.theta
        return abs(Fraction(answer) - self.chance) <= self.mu * self.chance


def scripted(answers: Sequence[Answer]) -> Callable[[int, AskedQuery], Answer]:
    """An answering function that gives these answers where legal, and otherwise the truth."""
    return lambda i, q: answers[i] if i < len(answers) and q.allows(answers[i]) else float(q.chance)


@dataclass(frozen=True)
class Answered:
    setting: Setting
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class Exchange:
    """What a learner asked and was told, and where its hypothesis is wrong."""

    queries: list[AskedQuery]
    answers: list[Answer]
    wrong: Array
    error: Fraction


class OracleMatch(OneMoveMatch):
    game: StatisticalOracle
    learner: StatisticalLearner

    def run_learner(
        self,
        setting: Setting,
        answer: Callable[[int, AskedQuery], Answer],
        extra: Sequence[Any] = (),
    ) -> Exchange:
        """Run the learner. Queries and hypothesis are tabulated on the support, then on `extra`."""
        masses = setting.distribution
        assert isinstance(masses, Masses)
        xs, support = [*masses.xs, *extra], len(masses.xs)
        truth = np.array(list(map(setting.target, xs)))
        queries: list[AskedQuery] = []
        answers: list[Answer] = []

        def mass(flags: Array) -> Fraction:
            return Fraction(int(flags[:support] @ masses.array), masses.total)

        def oracle(query: Query, mu: Ratio, theta: Ratio) -> Answer:
            holds = np.array([(is_true(query(x, 0)), is_true(query(x, 1))) for x in xs])
            chance = mass(holds[np.arange(len(xs)), truth])
            queries.append(AskedQuery(holds, chance, *checked_tolerance(mu, theta, len(answers))))
            answers.append(answer(len(answers), queries[-1]))
            return answers[-1]

        wrong = np.array(list(map(self.learner.learn(oracle), xs))) != truth
        return Exchange(queries, answers, wrong, mass(wrong))

    def play(self, position: None, move: Answered) -> Exchange:
        self.game.require_legal(move.setting)

        # An exception would pass through the learner's code, so illegal answers are noted after.
        exchange = self.run_learner(move.setting, scripted(move.answers))
        if tuple(exchange.answers) != move.answers:
            raise IllegalMove("the answers do not fit the learner's queries and their tolerances")
        return exchange

    def record(self, run: Run, positions: Sequence[Any], reads: Collection[str]) -> dict[str, Any]:
        exchange: Exchange = positions[-1]
        witness = describe(run.moves[0].setting)
        for row, is_wrong in zip(witness["distribution"], exchange.wrong, strict=True):
            row["prediction"] = row["y"] ^ int(is_wrong)
        witness["queries"] = [
            {"chance": float(q.chance), "mu": float(q.mu), "theta": float(q.theta), "answer": given}
            for q, given in zip(exchange.queries, exchange.answers, strict=True)
        ]
        return witness

    def restore(self, witness: Mapping[str, Any]) -> Run:
        answers = tuple(query["answer"] for query in witness["queries"])
        return Run((Answered(self.game.restore_setting(witness), answers),))
