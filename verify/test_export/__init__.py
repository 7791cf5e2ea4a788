"""Writing a failure of a user's learner as the body of a test that stands alone."""

from __future__ import annotations

import textwrap

from adversaries import Sample, StatisticalOracle, Teacher
from adversaries.rounds.game import PredictionGame
from learners import Adapter
from learners.safety.faults import Crash, LearnerFault
from verify.claims.problem import Problem
from verify.results.result import Result
from verify.test_export.dialogues import with_a_teacher
from verify.test_export.distributions import on_a_sample, with_an_oracle
from verify.test_export.rounds import online
from verify.test_export.writer import Unwritable, Writer

SCRIPTS = {
    PredictionGame: online,
    Sample: on_a_sample,
    StatisticalOracle: with_an_oracle,
    Teacher: with_a_teacher,
}
"""For each kind of game, the lines of a test from a run and the link that it breaks, if any."""


def standalone_test(
    setup: Problem, result: Result, fault: LearnerFault | None = None
) -> str | None:
    """The indented body; or a comment that says why there is none; None for a built-in learner."""
    run = result.witness if fault else result.smallest
    script = next((s for kind, s in SCRIPTS.items() if isinstance(setup.game, kind)), None)
    if not isinstance(setup.learner, Adapter) or not run or not script:
        return None
    if fault and not isinstance(fault, Crash):
        return "# one run cannot show this error"
    writer = Writer(setup, setup.learner)
    link = next((link for link in setup.links if link.text == result.relation), None)
    try:
        lines = list(script(writer, run, link))
    except (Unwritable, LearnerFault) as reason:
        return f"# {reason}"
    return textwrap.indent("\n".join([*writer.preamble, *lines]), "    ") + "\n"
