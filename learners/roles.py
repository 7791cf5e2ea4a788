"""Fitting a learner to the roles that a game accepts."""

from collections.abc import Sequence
from typing import Any

from learners.adapters.adapter import Adapter, as_learner, in_role
from learners.protocols import Examples, Fitter, Learner, StatisticalLearner
from learners.wrappers.simulation import Simulated

Roles = Sequence[type[Learner]]


def in_some_role(learner: Any, roles: Roles) -> Learner:
    """The learner in the first of these roles that fits. Runs no users' code; raises ValueError."""
    refusals = []
    for role in roles:
        try:
            found: Learner = in_role(learner, role)
            return found
        except ValueError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def adapt(learner: Any, roles: Roles, trial_runs: Sequence[Examples], *, real: bool = False) -> Any:
    """The learner, ready to play a game. Any users' code in it plays the trial runs first."""
    learner = on_samples(learner) if Fitter in roles else in_some_role(learner, roles)
    return learner.tried_on(trial_runs, real=real)


def on_samples(learner: Any) -> Learner:
    """The learner for a game on samples. A statistical-query learner gets a simulated oracle."""
    chosen = as_learner(learner)
    chosen = chosen.on_samples() if isinstance(chosen, Adapter) else chosen
    return Simulated(chosen) if isinstance(chosen, StatisticalLearner) else chosen
