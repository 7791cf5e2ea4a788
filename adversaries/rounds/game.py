"""Prediction with feedback: the learner sees x, predicts, and only then sees the outcome."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from adversaries.core.match import Game
from adversaries.core.moves import Move
from adversaries.core.quantities import Quantity
from adversaries.rounds.losses import CHARGES, LossMatch
from adversaries.rounds.match import COUNTERS, LEARNERS_OWN, REGRET, RoundMatch
from adversaries.rounds.mistakes import MistakeMatch
from adversaries.rounds.rules import Round, Rules
from learners.arguments import Declared, whole
from learners.protocols import Learner, Predictor

MAX_ROUNDS = 1_000_000


class PredictionGame(Declared, Game):
    """Outcomes are the labels 0 and 1."""

    is_real = False

    def __init__(self, rounds: int | None, **arguments: Any) -> None:
        self.rounds = None if rounds is None else whole("rounds", rounds, 0, MAX_ROUNDS)
        super().__init__(**arguments, rounds=self.rounds)

    @property
    def symbols(self) -> dict[str, Any]:
        return {"T": self.rounds, **self.arguments}

    @property
    def unlimited(self) -> list[str]:
        """The limits, such as `rounds`, that were left out."""
        return [name for name, limit in self.arguments.items() if limit is None]

    def facts(self, learner: Predictor[Any]) -> dict[str, bool]:
        """What a theorem may need to know of a seated learner. What cannot be told is left out."""
        facts = {"is_randomised": learner.output == "mixture"}
        if learner.is_foreign and learner.output == "number":
            return facts  # its loss may be that of its mean, or of one draw
        return {**facts, "loss_is_expected": learner.output != "label" or not learner.is_foreign}

    @abstractmethod
    def rules(self) -> Rules: ...

    def other_rules(self) -> Sequence[Rules]:
        """Rules with the same runs, which may be easier to search."""
        return ()

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        rules = self.rules()
        learner.check_online()
        if isinstance(learner, Predictor):
            self._require_fit(learner, rules)
        own = dict.fromkeys(learner.quantities, LEARNERS_OWN)
        regret = {"regret": REGRET} if "best_loss" in rules.quantities else {}
        if self.is_real or getattr(learner, "output", None) == "mixture":
            names = ["loss"] if self.is_real else CHARGES
            expected = dict.fromkeys(names, Quantity("expected over the learner's own draws"))
            return {**own, **regret, **rules.quantities, "rounds": COUNTERS["rounds"], **expected}
        return {**own, "loss": COUNTERS["mistakes"], **regret, **rules.quantities, **COUNTERS}

    def _require_fit(self, learner: Predictor[Any], rules: Rules) -> None:
        learner.require_domain(rules.domain, self)
        if learner.output == ("label" if self.is_real else "number"):
            wanted = "numbers" if self.is_real else "the labels 0 and 1"
            raise ValueError(f"{learner!r} predicts a {learner.output}, but {self!r} has {wanted}")

    def seat(self, learner: Learner) -> RoundMatch:
        rng, sizes = Random(0), (4, 12, 30, 60) * learner.is_foreign
        seated = learner.tried_on(
            [self.draw_rounds(rng, size) for size in sizes], real=self.is_real
        )
        return (MistakeMatch if seated.output == "label" else LossMatch)(self, self.rules(), seated)

    def draw_rounds(self, rng: Random, most: int) -> list[Round]:
        """A random legal run."""
        rules = self.rules()

        def moves() -> Iterator[Move]:
            promise = rules.start()
            while (move := rules.moves(promise).draw(rng)) is not None:
                yield move
                promise = rules.after(promise, move)

        most = most if self.rounds is None else min(most, self.rounds)
        return list(islice(moves(), rules.openings, rules.openings + most))


class LossGame(PredictionGame):
    """Outcomes are real numbers."""

    is_real = True

    def __init__(self, rounds: int | None, **arguments: Any) -> None:
        super().__init__(None if rounds is None else whole("rounds", rounds, 1), **arguments)
