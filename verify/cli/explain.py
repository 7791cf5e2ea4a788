"""The command `explain`: a saved run, played in this process so that it can be debugged."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from adversaries.core.match import Match
from adversaries.core.moves import Round
from adversaries.core.quantities import as_float
from adversaries.core.referee import witness_of
from adversaries.draws.match import ObliviousMatch
from adversaries.games.regret.base import RegretGame
from adversaries.rounds.actions import ActionMatch
from adversaries.rounds.match import RoundMatch
from adversaries.rounds.predictions import PredictionMatch
from bounds.formulas.syntax import suggestion
from learners.protocols import Branching
from learners.roles import adapt
from learners.safety.faults import LearnerFault, described
from verify.claims.claim import folder_of
from verify.claims.points import saved_point
from verify.claims.problem import Problem
from verify.cli.saved import Consent
from verify.errors import BadInput
from verify.formatting import at_point, first_few, number, point_text, printable, variables_of
from verify.judging.trace import after_the_opening, knowledge_at, moment
from verify.reports.claim_section import gravest
from verify.reports.columns import verdict_text
from verify.reports.formats.text import lay_out, paragraph
from verify.reports.witness import instance, run_lines, run_tables, value_text, vector
from verify.results.json_file import as_a_report, read_report
from verify.results.result import Result, Section, Verdict, to_data
from verify.usercode.loader import ignore_users_bytecode, load


def run(arguments: Namespace) -> int:
    files = [Path(word) for word in arguments.words if word.endswith(".toml")]
    names = [word for word in arguments.words if not word.endswith(".toml")]
    section, result = _chosen(read_report(arguments.report)[0], names, arguments.at)
    with as_a_report(arguments.report):
        consent = Consent(files, arguments)
        claim, saved = consent.claim_of(section), result.smallest or result.telling_run or {}
        params = saved.get("params", result.params)
        references = consent.references(claim, params)
    consent.require()
    said = verdict_text(result) + (f": {result.short_message}" if result.message else "")
    _say(f"{section.name}{at_point(params)}: {section.statement}", f"The report says: {said}.")
    try:
        ignore_users_bytecode()
        load(references, folder_of(claim))
        problem = Problem(saved_point(claim, params))
        with _hidden_from_the_user():
            match = _seated(problem, result).branched(Branching.PLAIN)
        # The run of a crash has no opening, and its last round may have no outcome.
        if result.verdict is Verdict.ERROR and isinstance(match, PredictionMatch):
            match = match.without_its_rules()
        with as_a_report(arguments.report):
            _play(match, saved, problem)
    except LearnerFault as fault:
        _say(f"The learner failed: {fault}")
        print(fault.traceback, end="")
        return 1
    return 0


def _chosen(
    sections: Sequence[Section], names: Sequence[str], at: Sequence[str]
) -> tuple[Section, Result]:
    """The point to explain: the gravest that has a run, among these claims and these values."""
    known = [section.name for section in sections]
    for name in set(names).difference(known):
        raise BadInput(f"the report has no claim `{name}`. {suggestion(name, known)}")
    wanted = dict(word.partition("=")[::2] for word in at)
    named = [(s, result) for s in sections if s.name in (names or known) for result in s.results]
    results = [r for _, r in named if all(str(r.params.get(k)) == x for k, x in wanted.items())]
    if not results:
        points = [point_text(result.params) for _, result in named]
        raise BadInput(f"no point has {' '.join(at)}. There are: {first_few(points, 5, '; ')}")
    if (chosen := gravest(results)) is None:
        why = next((f": {r.short_message}" for r in results if r.message), "")
        raise BadInput(f"none of the chosen points has a run to play{printable(why)}")
    return next((section, result) for section, result in named if result is chosen)


def _seated(problem: Problem, result: Result) -> Match[Any]:
    """The match. If the learner fails, its trial runs are skipped, so it fails in the saved run."""
    if result.verdict is not Verdict.ERROR:
        with suppress(LearnerFault):
            return problem.seated()
    assert problem.game
    game = problem.game
    learner = adapt(problem.learner, game.roles, [()], real=game.is_real)
    if result.verdict is Verdict.ERROR and isinstance(game, RegretGame):
        return game.without_its_rules(learner)
    return game.seat(learner)


@contextmanager
def _hidden_from_the_user() -> Iterator[None]:
    """Hide a learner's trial runs from the user's prints, breakpoints and debugger."""
    tracer, sink = sys.gettrace(), io.StringIO()
    sys.settrace(None)
    try:
        with redirect_stdout(sink), redirect_stderr(sink), patch("sys.breakpointhook"):
            yield
    finally:
        sys.settrace(tracer)


def _play(match: Match[Any], saved: Mapping[str, Any], problem: Problem) -> None:
    """Play the saved run and print it: round by round if it has rounds, and else as a whole."""
    reads = sorted({problem.scope.quantity_of(x) for link in problem.links for x in link.names})
    if isinstance(match, ObliviousMatch):
        _say("The report is about the mean over the learner's draws. This is one play.")
        match = ActionMatch(match.rules, match.one_play(0), match.rounds)
    if isinstance(match, RoundMatch):
        lines = list(run_lines(saved))
        _say(*(lines[:-1] if saved["rounds"] else lines))
        _play_rounds(match, saved, reads)
    else:
        played = to_data(witness_of(match, match.restore(saved), reads))
        print(*lay_out([" ".join(run_lines(played)), *run_tables(played)]), sep="\n")


def _play_rounds(match: RoundMatch[Any], saved: Mapping[str, Any], reads: Sequence[str]) -> None:
    rounds, focus = saved["rounds"], variables_of(saved.get("target", ""))
    is_a_prediction = isinstance(match, PredictionMatch)
    run = match.restore(saved)
    moves, position = run.moves[match.openings :], after_the_opening(match, run)
    _say(f"At the start: {_values_text(knowledge_at(match, position)) or 'a new learner'}")
    for count, (move, reported) in enumerate(zip(moves, rounds, strict=True), start=1):
        shown = f": x = {instance(reported['x'], focus)}" if is_a_prediction else ""
        print(f"\nRound {count}{shown}", flush=True)
        played = move._replace(y=move.y or 0) if is_a_prediction else move
        grounds, position, knowledge = moment(match, position, played)
        if is_a_prediction:
            line = _predicted(match, position.prediction, played, reported)
        else:
            line = _acted(match, position.prediction, reported)
        measured = {q: match.measure(position, q) for q in reads if q in match.quantities}
        print(paragraph(", ".join(filter(None, [_values_text(grounds), line]))))
        if afterwards := _values_text({**measured, **knowledge}):
            print(paragraph(afterwards))
    if (loop := saved.get("repeat_from")) is not None:
        _say("", f"From round {loop + 1} on, the run repeats for ever.")


def _predicted(match: Any, prediction: Any, move: Round, reported: Mapping[str, Any]) -> str:
    """The line for a round of a prediction game. `reported` is that round as the report has it."""
    said = float(described(move.x, prediction, None)["prediction"])
    line = f"predicts {number(said)}, and y = {number(move.y)}"
    line += ": a mistake" if match.counts_mistakes and said != move.y else ""
    if reported["prediction"] is not None and number(reported["prediction"]) != number(said):
        line += f". In the report it predicted {number(reported['prediction'])}"
    return line


def _acted(match: Any, action: Any, reported: Mapping[str, Any]) -> str:
    """The line for a round of a game of regret: the learner's action and the adversary's move."""
    texts = map(value_text, (to_data(action), reported["y"]))
    return ", ".join(
        f"{word} = {text}" for word, text in zip(match.rules.words, texts, strict=True)
    )


def _values_text(values: Mapping[str, Any]) -> str:
    shown = {
        k: vector(x, 16) if isinstance(x, list) else number(as_float(x)) for k, x in values.items()
    }
    return ", ".join(f"{name} = {text}" for name, text in shown.items())


def _say(*lines: str) -> None:
    for line in lines:
        print(paragraph(line, ""), flush=True)
