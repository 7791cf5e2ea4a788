"""For each kind of game, a test's lines: the saved run, a call of its player, an assertion."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import groupby
from pprint import pformat
from typing import Any

from adversaries.games.queries.dialogue import MAX_HYPOTHESES, counterexamples_in
from bounds.formulas.relations import Link
from learners.adapters import dialects
from learners.adapters.batch import ForeignFitter
from learners.concepts.domains import Words
from learners.roles import on_samples
from verify.test_export import players
from verify.test_export.writer import Unwritable, Writer, literal

MAX_INSTANCES = 4096
_FROM_THE_LOSSES = {
    "loss": "sum(losses)",
    "mistakes": "sum(losses)",
    "false_positives": "losses[0]",
    "false_negatives": "losses[1]",
    "rounds": "len(rounds)",
}
listed = partial(pformat, width=90, compact=True)
Witness = Mapping[str, Any]


def in_rounds(writer: Writer, game: Any, run: Witness, link: Link | None) -> Iterator[str]:
    """A test that replays the rounds. Without a link, it only checks that nothing crashes."""
    rounds = [(literal(x), y or 0) for x, y in game.rules().restore(run["rounds"])]
    stretches = [list(same) for _, same in groupby(rounds, key=repr)]  # 1 is not True
    yield f"stretches = {listed([(*same[0], len(same)) for same in stretches])}"
    yield "rounds = [(x, y) for x, y, times in stretches for _ in range(times)]"
    if (loop := run.get("repeat_from")) is not None:
        if float(run["bound"]) > 10**7:
            raise Unwritable("its loop would have to be played over ten million times")
        yield f"rounds += rounds[{loop}:] * {int(float(run['bound'])) + 1}"
    yield from _playing(writer, "rounds", game.is_real, game.rules().power)
    if link:
        names = sorted(writer.variables(link))
        yield from (writer.assignment(name, quantity(writer, name, run)) for name in names)
        yield writer.assertion(link)


def _playing(writer: Writer, rounds: str, is_real: bool = False, power: int = 1) -> Iterator[str]:
    dialect = writer.adapter.dialect(real=is_real)
    yield f"labels = {writer.source(None if is_real else dialect.labels)}"
    yield f"predict = lambda learner, x: {writer.call(dialect, dialect.predict)}"
    told = writer.call(dialect, dialect.update, ", y" if is_real else ", labels[y]")
    yield f"update = lambda learner, x, y: {told}"
    if dialect.output == "label":
        yield f"loss_of = lambda *round: {writer.source(players.mistake)}(labels, *round)"
    else:
        loss = f"{writer.source(players.expected_loss)}(labels, {power}, {dialect.randomised}"
        yield f"loss_of = lambda *round: {loss}, *round)"
    yield f"learner = {writer.source(writer.adapter.recipe)}"
    play = writer.source(players.play_rounds)
    yield f"learner, losses = {play}(learner, {rounds}, predict, update, loss_of)"


def quantity(writer: Writer, name: str, run: Witness) -> str:
    if writer.problem.scope.quantities[name].is_the_learners:
        return f"learner.{name}() if callable(learner.{name}) else learner.{name}"
    game: Any = writer.problem.game
    its_own = game.rules().quantities
    is_the_games = name in its_own or (name == "regret" and "loss" in its_own)
    if name in _FROM_THE_LOSSES and not is_the_games:
        return _FROM_THE_LOSSES[name]
    if not run["rounds"]:
        raise Unwritable("the claim fails before the learner has played")
    after = run["rounds"][-1].get("after", {})  # these depend on the rounds alone
    return repr(after[name]) if is_the_games else f"sum(losses) - {after['best_loss']}"


def with_a_teacher(writer: Writer, game: Any, run: Witness, link: Link | None) -> Iterator[str]:
    if isinstance(domain := game.C.domain, Words):
        raise Unwritable("a learner of automata needs this package for its hypotheses")
    if domain.size > MAX_INSTANCES:
        raise Unwritable("the target is too large to write out")
    target = game.C.find(run["target"])
    yield f"target = dict({listed([(literal(x), target(x)) for x in domain])})"
    yield f"given = {listed(list(map(literal, counterexamples_in(run))))}"
    yield f"learner = {writer.source(writer.adapter.recipe)}"
    held = f"{writer.source(players.hold_dialogue)}(learner, target, given, {MAX_HYPOTHESES})"
    yield f"equivalence_queries, membership_queries = {held}"
    yield "queries = equivalence_queries + membership_queries"
    if link:
        yield writer.assertion(link)


def with_an_oracle(writer: Writer, game: Any, run: Witness, link: Link | None) -> Iterator[str]:
    yield _distribution(game, run)
    yield f"answers = {listed([query['answer'] for query in run['queries']])}"
    yield f"learner = {writer.source(writer.adapter.recipe)}"
    yield f"error, queries = {writer.source(players.answer_queries)}(learner, rows, answers)"
    if link:
        yield writer.assertion(link)


def on_a_sample(writer: Writer, game: Any, run: Witness, link: Link | None) -> Iterator[str]:
    yield _distribution(game, run)
    fitter = on_samples(writer.adapter)
    dialect = fitter.dialect if isinstance(fitter, ForeignFitter) else writer.adapter.dialect()
    yield f"xs, labels = [x for x, _, _ in rows], {writer.source(dialect.labels)}"
    yield "def guesses(sample):"
    if fitter is writer.adapter:
        yield from (f"    {line}" for line in _playing(writer, "sample"))
        yield "    return [predict(learner, x) for x in xs]"
    elif isinstance(fitter, ForeignFitter):
        how = map(writer.source, [fitter.method, dialect.predict, dialect.inputs, fitter.estimator])
        fit, learner = writer.source(dialects.fit_and_predict), writer.source(fitter.recipe)
        yield f"    return {fit}({learner}, sample, xs, labels, {', '.join(how)})"
    else:
        raise Unwritable("a simulated oracle is part of this package")
    yield f"# It fails with a chance of {run['failure']['low']:.3g} or more."
    test = run["test"]["size"], run["test"]["trials"]
    allowed = game.eps + Fraction(run.get("best_error", 0))
    setting = f"{allowed!r}, {float(Fraction(run['noise']))}, {test}"
    yield f"failure = {writer.source(players.failure_chance)}(guesses, rows, labels, {setting})"
    is_direct = link and writer.variables(link) == {"failure"}
    yield writer.assertion(link) if link and is_direct else f"assert failure <= {game.delta!r}"


def _distribution(game: Any, run: Witness) -> str:
    if "distribution" not in run:
        raise Unwritable("the failure came before a distribution was settled on")
    restore = game.C.domain.restore
    rows = [(literal(restore(r["x"])), r["y"], r["mass"]) for r in run["distribution"]]
    return f"rows = {listed(rows)}  # x, label, mass"
