"""Tests that play a run of a prediction game."""

from __future__ import annotations

import pprint
from collections.abc import Iterator, Mapping
from typing import Any

from adversaries.rounds.game import PredictionGame
from adversaries.rounds.scoring import RUINOUS
from bounds.formulas.relations import Link
from learners.adapters.dialects import Dialect
from verify.test_export.writer import Unwritable, Writer, literal

_COUNTS = {
    "mistakes": "sum(prediction != y for prediction, y in played)",
    "false_positives": "sum(prediction > y for prediction, y in played)",
    "false_negatives": "sum(prediction < y for prediction, y in played)",
    "rounds": "len(played)",
}


_LOSSES = {
    "loss": "sum(loss for loss, y in played) * (1 - 1e-9)",
    "mistakes": "sum(loss for loss, y in played) * (1 - 1e-9)",
    "false_positives": "sum(loss for loss, y in played if not y)",
    "false_negatives": "sum(loss for loss, y in played if y)",
    "rounds": "len(played)",
}
"""With the tolerance, so that a learner that attains a tight bound passes."""


def online(writer: Writer, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
    """Without a link the run crashed, and getting through it is the test."""
    rounds = [(literal(r["x"]), r["y"] or 0) for r in run["rounds"]]
    yield f"rounds = {pprint.pformat(rounds, width=90, compact=True)}"
    if (loop := run.get("repeat_from")) is not None:
        if float(run["bound"]) > 10**7:
            raise Unwritable("its loop would have to be played over ten million times")
        yield f"rounds += rounds[{loop}:] * {int(float(run['bound'])) + 1}"
    yield f"learner, played = {writer.source(writer.adapter.recipe)}, []"
    game = writer.setup.game
    assert isinstance(game, PredictionGame)
    dialect = writer.adapter.dialect(real=game.is_real)
    is_graded = dialect.output != "label"
    yield from _charge(writer, dialect, game.rules().power) if is_graded else feed(writer, "rounds")
    for name in sorted(map(writer.variable, link.names if link else ())):
        yield f"{name} = {_quantity(writer, name, run, _LOSSES if is_graded else _COUNTS)}"
    yield writer.assertion(link) if link else "assert len(played) == len(rounds)"


def feed(writer: Writer, examples: str) -> Iterator[str]:
    dialect = writer.adapter.dialect()
    yield f"labels = {writer.source(dialect.labels)}"
    yield f"for x, y in {examples}:"
    yield f"    prediction = {writer.call(dialect, dialect.predict)}"
    yield "    assert prediction in labels, prediction"
    yield "    played.append((labels.index(prediction), y))"
    yield f"    {writer.update(dialect, 'labels[y]')}"


def _charge(writer: Writer, dialect: Dialect, power: int) -> Iterator[str]:
    labels = writer.source(dialect.labels)
    number = "float(np.ravel(value)[0])" if dialect.real else f"{labels}.index(value)"
    writer.preamble["import numpy as np"] = None
    yield "for x, y in rounds:"
    yield f"    answer = {writer.call(dialect, dialect.predict)}"
    if not dialect.randomised:
        yield "    answer = {float(np.ravel(answer)[0]): 1}"
    yield "    if hasattr(answer, 'items'):"
    yield f"        chances = [({number}, p) for value, p in answer.items()]"
    yield "    else:"
    yield "        chances = list(zip(x, answer, strict=True))"
    yield f"    errors = [(min(abs(value - y), {RUINOUS}), p) for value, p in chances]"
    yield f"    played.append((sum(p * error**{power} for error, p in errors), y))"
    yield "    assert all(math.isfinite(value) for value, _ in chances), answer"
    yield f"    {writer.update(dialect, 'y' if dialect.real else f'{labels}[y]')}"


def _quantity(writer: Writer, name: str, run: Mapping[str, Any], sums: Mapping[str, str]) -> str:
    if name in sums:
        return sums[name]
    if name in writer.adapter.quantities:
        return f"learner.{name}() if callable(learner.{name}) else learner.{name}"
    if not run["rounds"]:
        raise Unwritable("the claim fails before the learner has played")
    after = run["rounds"][-1].get("after", {})
    if name in ("loss", "regret"):  # the comparator's loss depends on the rounds alone
        return f"{sums['mistakes']} - {after['best_loss'] if name == 'regret' else 0}"
    return repr(after[name])
