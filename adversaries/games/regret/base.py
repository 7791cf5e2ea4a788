"""The base of every game of regret."""

from abc import abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any

from adversaries.core.match import Match
from adversaries.core.quantities import Quantity
from adversaries.draws.arms import ArmRules
from adversaries.draws.match import ObliviousMatch
from adversaries.draws.plays import OnePlay
from adversaries.rounds.actions import ActionMatch, ActionRules, OnlyFeedback, regret_quantities
from adversaries.rounds.game import TRIAL_ROUNDS, RoundGame
from learners.actors import Actor, ActorSetup
from learners.protocols import Examples, Learner, Predictor
from learners.safety.faults import oldest_first


class RegretGame(RoundGame):
    roles, fewest_rounds = (Actor,), 1
    rounds: int
    n: int | None = None
    """The length of an action. If it is set, a learner with another `n` is refused before play."""

    def __init__(self, rounds: int | None, **arguments: Any) -> None:
        if rounds is None:
            raise ValueError("a game of regret needs `rounds`")
        super().__init__(rounds, **arguments)

    @abstractmethod
    def rules(self) -> ActionRules: ...

    @property
    def has_arms(self) -> bool:  # type: ignore[override]
        return isinstance(self.rules(), ArmRules)

    def facts(self, learner: Any) -> dict[str, bool]:
        return {} if learner.may_draw else {"loss_is_expected": True}

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        rules, has_arms = self.rules(), self.has_arms
        if isinstance(learner, Actor):
            if learner.is_bandit not in (None, has_arms):
                kinds = "needs every loss or gradient", "is a bandit learner"
                shows = "only the feedback of one arm" if has_arms else "more than one arm's loss"
                raise ValueError(f"{learner!r} {kinds[not has_arms]}, but {self!r} shows {shows}")
            if None not in (learner.n, self.n) and learner.n != self.n:
                raise ValueError(f"{learner!r} has n={learner.n}, but {self!r} has n={self.n}")
        # A bandit learner's own quantities depend on its draws, so claims cannot mention them.
        return regret_quantities(rules, Learner() if has_arms else learner)

    def seat(self, learner: Actor) -> Match[Any]:
        rules = self.rules_for(learner)
        if isinstance(rules, ArmRules):
            return ObliviousMatch(rules, learner, self.rounds, self.setup(rules))
        steps = learner.stepwise(self.setup(rules))
        assert steps
        return ActionMatch(rules, steps, self.rounds)

    def without_its_rules(self, learner: Actor) -> ActionMatch:
        """A match whose moves are the feedback, to replay the rounds that led to a crash."""
        rules = self.rules()
        only_feedback = OnlyFeedback(rules, has_arms=self.has_arms)
        return ActionMatch(only_feedback, learner.for_one_play(self.setup(rules), 0), None)

    def rules_for(self, learner: Actor) -> ActionRules:
        """The rules as this learner is to meet them. A user's game converts its feedback."""
        return self.rules()

    def setup(self, rules: ActionRules) -> ActorSetup:
        """What an actor needs of the game: its arms, its check of actions, and trial runs."""

        def trial(learner: Predictor[Any], seed: int) -> Examples:
            """The feedback that the learner gets on a random run."""
            moves = self.draw_rounds(Random(seed), TRIAL_ROUNDS[seed % len(TRIAL_ROUNDS)])
            if isinstance(rules, ArmRules):
                learner = OnePlay(learner, rules, seed)
            match, pulls = ActionMatch(rules, learner, None), []
            position = match.start()
            for move in moves:
                position = match.play(position, move)
                pulls += [(None, position.state[1])] if isinstance(learner, OnePlay) else []
            return pulls or [(None, past.y) for past in oldest_first(position.past)]

        return ActorSetup(rules.arms if isinstance(rules, ArmRules) else None, rules.checked, trial)
