"""Tests that put a learner in a setting with a distribution."""

from __future__ import annotations

import pprint
import textwrap
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from adversaries import Sample
from bounds.formulas.relations import Link
from learners.adapters import dialects
from learners.adapters.batch import ForeignFitter
from learners.roles import on_samples
from verify.test_export.rounds import feed
from verify.test_export.writer import Unwritable, Writer, literal


def _distribution(run: Mapping[str, Any]) -> Iterator[str]:
    if "distribution" not in run:
        raise Unwritable("the failure came before a distribution was settled on")
    rows = [(literal(r["x"]), r["y"], r["mass"]) for r in run["distribution"]]
    yield f"rows = {pprint.pformat(rows, width=90)}  # x, label, mass"
    yield "rows = [(x, y, Fraction(mass)) for x, y, mass in rows]"


def on_a_sample(writer: Writer, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
    game = writer.setup.game
    assert isinstance(game, Sample)
    yield from _distribution(run)
    test, low, noise = run["test"], run["failure"]["low"], float(Fraction(run["noise"]))
    yield f"rng, failures, trials = random.Random(0), 0, {test['trials']}"
    yield "for _ in range(trials):"
    body = [
        f"drawn = rng.choices(rows, [float(row[2]) for row in rows], k={test['size']})",
        f"sample = [(x, y ^ (rng.random() < {noise})) for x, y, _ in drawn]",
        f"learner, played = {writer.source(writer.adapter.recipe)}, []",
        *_fit(writer),
        "error = sum(mass for (_, y, mass), guess in zip(rows, guesses) if guess != labels[y])",
        f"failures += error > {game.eps!r}",
    ]
    yield textwrap.indent("\n".join(body), "    ")
    yield f"# It fails with a chance of {low:.3g} or more. Chance alone seldom adds 4 sigma."
    yield "sigma = math.sqrt(failures * (1 - failures / trials))"
    yield "failure = max(0, failures - 4 * sigma) / trials"
    is_direct = link and {writer.variable(name) for name in link.names} == {"failure"}
    yield writer.assertion(link) if link and is_direct else f"assert failure <= {game.delta!r}"


def _fit(writer: Writer) -> Iterator[str]:
    if (fitter := on_samples(writer.adapter)) is writer.adapter:
        yield from feed(writer, "sample")
        dialect = writer.adapter.dialect()
        yield f"guesses = [{writer.call(dialect, dialect.predict)} for x, _, _ in rows]"
    elif isinstance(fitter, ForeignFitter):
        yield f"labels = {writer.source(fitter.dialect.labels)}"
        arguments = [fitter.method, fitter.dialect.predict, fitter.dialect.inputs]
        settings = ", ".join([*map(writer.source, arguments), str(fitter.estimator)])
        xs = "[row[0] for row in rows]"
        function = writer.source(dialects.fit_and_predict)
        yield f"guesses = {function}(learner, sample, {xs}, labels, {settings})"
    else:
        raise Unwritable("a simulated oracle is part of this package")


def with_an_oracle(writer: Writer, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
    yield from _distribution(run)
    yield f"answers, asked = {[query['answer'] for query in run['queries']]}, []"
    yield textwrap.dedent("""\
        def oracle(query, mu, theta):
            p = sum(mass for x, y, mass in rows if query(x, y))
            a = answers[len(asked)] if len(asked) < len(answers) else p
            asked.append(query)
            is_legal = p < theta if a is None else abs(a - p) <= mu * p * (1 + 1e-9)
            return a if is_legal else float(p)""")
    yield f"hypothesis = {writer.source(writer.adapter.recipe)}.learn(oracle)"
    yield "error, queries = sum(mass for x, y, mass in rows if hypothesis(x) != y), len(asked)"
    if link:
        yield writer.assertion(link)
