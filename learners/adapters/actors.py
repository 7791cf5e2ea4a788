"""A user's learner for a game of regret, with `act` and `update`, or a policy of river."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np

from learners.actors import Actor, ActorSetup, OneArm, unsealed
from learners.adapters.dialects import Dialect, call
from learners.adapters.fixed_seeds import may_use_a_seed
from learners.adapters.online import Foreign, Subject
from learners.adapters.recipe import Recipe, Recreated
from learners.adapters.surroundings import Surroundings
from learners.adapters.trial import tried_out
from learners.arguments import require_unaltered
from learners.concepts.domains import one_hot
from learners.concepts.instances import converted, is_coarse
from learners.protocols import PredictionKind, Predictor
from learners.safety.faults import Crash, LearnerFault
from learners.safety.guard import read_vector
from learners.safety.randomness import holds_a_generator, seed_global_generators, watching_draws

TRIALS = 4


@dataclass(frozen=True, kw_only=True)
class Acts(Dialect):
    setup: ActorSetup

    asking = "act"
    unrepeatable = (
        "the learner is not deterministic: a fresh one, shown the same rounds, acted otherwise. "
        "Keep no state in a global or a class attribute. Only a bandit learner may draw for "
        "itself without a seed; any other gives its chances, or its mean point"
    )

    @property
    def output(self) -> PredictionKind:
        return "action"

    def ask(self, learner: Any, x: None) -> Any:
        given, arms = call(learner, self.predict), self.setup.arms
        answer = given.tolist() if hasattr(given, "tolist") else given
        if arms is not None and isinstance(answer, float):
            raise Crash(f"act returned {answer}; give an arm as an int, or a list of chances")
        if arms is None or not (type(answer) is int or isinstance(answer, Integral)):
            action = read_vector("the action", answer)
            # A user's game is to compute with a float32 as such.
            return self.setup.checked(converted(tuple(given)) if is_coarse(given) else action)
        if not 0 <= (arm := int(answer)) < arms:
            raise Crash(f"it pulls arm {arm}, but the arms are 0 to {arms - 1}")
        return OneArm(one_hot(arms, arm))

    def example(self, x: None, y: Any) -> Any:
        if self.setup.arms is not None:
            return y.arm, unsealed(y.feedback)
        return (unsealed(y) if self.inputs is Dialect.inputs else self.inputs(unsealed(y)),)


def river_pull(policy: Any, arms: int) -> Any:
    return policy.pull(list(range(arms)))


def river_update(policy: Any, arm: int, loss: float) -> Any:
    return policy.update(arm, 1 - loss)


class ForeignActor(Recreated, Actor):
    def __init__(
        self,
        recipe: Recipe,
        chosen: Mapping[str, Any],
        key: Callable[[Any], Any] | None = None,
        quantities: tuple[str, ...] = (),
    ) -> None:
        super().__init__(recipe)
        if chosen.keys() - {"predict", "update", "inputs"}:
            raise ValueError("`labels` and `distribution` have no meaning in a game of regret")
        self.chosen, self.key, self.quantities = chosen, key, quantities
        self._repeats_in: ActorSetup | None = None
        """The bandit game in which the learner's plays repeated, if they did."""

    @cached_property
    def _made(self) -> Any:
        made = self.recipe.seeded(0).fresh()
        try:
            require_unaltered(made)
        except ValueError as misfit:
            raise LearnerFault(str(misfit)) from None
        return made

    @property
    def may_draw(self) -> bool:
        return self._repeats_in is not None and self._may_use_a_seed(self._repeats_in)

    def _may_use_a_seed(self, setup: ActorSetup) -> bool:
        subject = Subject(self.recipe, self.dialect(setup))
        trial = partial(_actions, setup, subject, TRIALS - 1)
        return self.recipe.takes_a_seed or may_use_a_seed(self.recipe, trial)

    def dialect(self, setup: ActorSetup) -> Acts:
        arms, is_rivers = setup.arms, hasattr(self._made, "pull") and not hasattr(self._made, "act")
        dialect = Acts("act", cost=1 + (arms or 0) / 20, setup=setup)
        if is_rivers and arms is not None and "predict" not in self.chosen:
            dialect = Acts(partial(river_pull, arms=arms), river_update, cost=2, setup=setup)
        dialect = replace(dialect, **self.chosen)
        if missing := dialect.missing(self._made):
            raise LearnerFault(f"{self!r} has no method `{missing[0]}`, which this game needs")
        return dialect

    def stepwise(self, setup: ActorSetup) -> Predictor[Any] | None:
        if isinstance(self._made, Actor):
            return self._made.stepwise(setup)
        subject = Subject(self.recipe, self.dialect(setup), self.key, self.quantities)
        if setup.arms is not None and self._draws(setup):
            return None
        runs = [setup.trial(Foreign(subject), seed) for seed in range(TRIALS)]
        subject = replace(subject, may_draw=partial(self._may_use_a_seed, setup))
        return tried_out(subject, list(filter(None, runs)))

    def _draws(self, setup: ActorSetup) -> bool:
        """Whether a bandit learner draws for itself. Raises if its plays are not independent."""
        if self.recipe.is_a_copy and holds_a_generator(self._made):
            raise LearnerFault(
                "the object holds a random generator, so all its copies would draw alike; "
                "give its class, or a function that makes it, in its place"
            )
        with watching_draws() as draws:
            subject = Subject(self.recipe.seeded(0), self.dialect(setup))
            surroundings = Surroundings(learner := subject.make.fresh())
            but_generators = Surroundings(learner, skip=holds_a_generator)
            plays = [_actions(setup, subject, seed % TRIALS) for seed in range(2 * TRIALS)]
            repeats = plays[:TRIALS] == plays[TRIALS:]
            is_unsteady = bool(draws.cause) or not repeats
        self._repeats_in = setup if repeats and not self.recipe.takes_a_seed else None
        subject.make.fresh()
        if is_unsteady and (leak := but_generators.left_changed()):
            raise LearnerFault(f"its plays differ, and may not be independent, since {leak}")
        return is_unsteady or self.recipe.takes_a_seed or bool(surroundings.left_changed())

    def for_one_play(self, setup: ActorSetup, seed: int) -> Predictor[Any]:
        if isinstance(self._made, Actor):
            return self._made.for_one_play(setup, seed)
        if setup.arms is None:
            return Foreign(Subject(self.recipe, self.dialect(setup), quantities=self.quantities))
        rng = np.random.default_rng(seed)
        seed_global_generators(rng)
        return Foreign(Subject(self.recipe.seeded(int(rng.integers(2**31))), self.dialect(setup)))


def _actions(setup: ActorSetup, subject: Subject, seed: int) -> list[Any]:
    """What a fresh learner does in a trial."""
    learner = Foreign(subject)
    setup.trial(learner, seed)
    return learner.latest_predictions()
