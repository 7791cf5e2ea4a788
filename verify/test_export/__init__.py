"""Writing a failure of a user's learner as the body of a test that stands alone."""

import textwrap
from collections.abc import Callable, Iterator

from adversaries.core.moves import IllegalMove
from learners import Adapter, Optimiser
from learners.actors import Actor
from learners.concepts.domains import SavedAlike
from learners.protocols import Asker, Fitter, Predictor, StatisticalLearner
from learners.safety.faults import Crash, LearnerFault
from verify.claims.problem import Problem
from verify.results.result import Result
from verify.test_export import regret, scripts
from verify.test_export.writer import Unwritable, Writer

SCRIPTS: dict[type, Callable[..., Iterator[str]]] = {
    Fitter: scripts.on_a_sample,
    Predictor: scripts.in_rounds,
    StatisticalLearner: scripts.with_an_oracle,
    Asker: scripts.with_a_teacher,
    Actor: regret.in_actions,
}
"""The script for each role. A game gets that of the first role that it accepts."""


def standalone_test(
    problem: Problem, result: Result, fault: LearnerFault | None = None
) -> str | None:
    """The test's indented body, a comment that says why there is none, or None for a built-in."""
    run = result.witness if fault else result.smallest
    roles = problem.game.roles if problem.game else ()
    script = next((script for role, script in SCRIPTS.items() if role in roles), None)
    if not isinstance(problem.learner, Adapter | Optimiser) or not run or not script:
        return None
    if fault and not isinstance(fault, Crash):
        return "# one run cannot show this error"
    writer = Writer(problem, problem.learner, str(fault or ""))
    try:
        lines = list(script(writer, problem.game, run, problem.link(result.relation)))
    except (Unwritable, LearnerFault, IllegalMove, SavedAlike) as reason:
        return f"# {reason}"
    return textwrap.indent("\n".join([*writer.preamble, *lines]), "    ") + "\n"
