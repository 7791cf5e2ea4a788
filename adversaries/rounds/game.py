"""The base of every game of rounds. A subclass gives its arguments and its rules."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from adversaries.core.match import Game
from adversaries.core.moves import Move, Round
from adversaries.core.quantities import Quantity
from adversaries.rounds.predictions import PredictionMatch
from adversaries.rounds.rules import HasOpening, Rules
from adversaries.rounds.scoring import quantities_of
from adversaries.rounds.short_cuts import ReducibleMatch
from learners.arguments import Declared, whole
from learners.protocols import Examples, Learner, Predictor

MAX_ROUNDS = 1_000_000
TRIAL_ROUNDS = (4, 12, 30, 60)


class RoundGame(Declared, Game):
    fewest_rounds = 0

    def __init__(self, rounds: int | None, **arguments: Any) -> None:
        if rounds is not None:
            rounds = whole("rounds", rounds, self.fewest_rounds, MAX_ROUNDS)
        self.rounds = rounds
        super().__init__(**arguments, rounds=rounds)

    @abstractmethod
    def rules(self) -> Rules: ...

    @property
    def is_real(self) -> bool:  # type: ignore[override]
        return self.rules().is_real

    @property
    def symbols(self) -> dict[str, Any]:
        return {"T": self.rounds, **self.arguments}

    @property
    def unlimited(self) -> list[str]:
        """The limits, such as `rounds`, that were left out."""
        return [name for name, limit in self.arguments.items() if limit is None]

    def draw_rounds(self, rng: Random, most: int) -> list[Round]:
        """A random legal run, without its opening."""
        rules = self.rules()

        def moves() -> Iterator[Move]:
            state = rules.start()
            while (move := rules.moves(state).draw(rng)) is not None:
                yield move
                state = rules.after(state, move)

        skip = int(isinstance(rules, HasOpening))
        most = most if self.rounds is None else min(most, self.rounds)
        return list(islice(moves(), skip, skip + most))


class UserGame(RoundGame):
    """A game that a user's object describes. Its public attributes are the arguments."""

    is_foreign = True

    def __init__(self, theirs: Any) -> None:
        self.theirs = theirs
        public = getattr(theirs, "__dict__", {})
        named = {k: v for k, v in public.items() if not k.startswith("_") and k != "rounds"}
        super().__init__(getattr(theirs, "rounds", None))
        self.arguments.update(named)
        self.own_names = set(getattr(theirs, "quantities", ())) - {"loss", "best_loss", "regret"}

    def __repr__(self) -> str:
        return f"<{type(self.theirs).__name__} object>"


class PredictionGame(RoundGame):
    roles = (Predictor,)

    def facts(self, learner: Predictor[Any]) -> dict[str, bool]:
        facts = {"is_randomised": learner.output == "mixture"}
        if learner.is_foreign and learner.output == "number":
            return facts  # its loss may be that of its mean, or of one draw
        return {**facts, "loss_is_expected": learner.output != "label" or not learner.is_foreign}

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        rules = self.rules()
        if isinstance(learner, Predictor):
            learner.require_domain(rules.domain, self)
            if learner.output == ("label" if rules.is_real else "number"):
                has = "numbers" if rules.is_real else "the labels 0 and 1"
                raise ValueError(f"{learner!r} predicts a {learner.output}, but {self!r} has {has}")
        return quantities_of(rules, learner)

    def seat(self, learner: Predictor[Any]) -> PredictionMatch:
        self.quantities(learner)  # again, since trial runs have shown what the learner predicts
        kind = ReducibleMatch if learner.output == "label" else PredictionMatch
        return kind(self.rules(), learner, self.rounds)

    def trial_runs(self) -> Sequence[Examples]:
        rng = Random(0)
        return [self.draw_rounds(rng, size) for size in TRIAL_ROUNDS]
