"""Writing a failure of a user's learner as the body of a test that stands alone."""

from __future__ import annotations

import inspect
import math
import pickle
import pprint
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from adversaries import Sample, StatisticalOracle
from bounds.comparison import settle
from bounds.reals import to_float
from bounds.relations import Link
from bounds.syntax import Node
from learners import Adapter
from learners.adapters import dialects
from learners.adapters.batch import ForeignFitter
from learners.adapters.dialects import Dialect, Method
from learners.adapters.recipe import Recipe
from learners.concepts.base import ConceptClass
from learners.concepts.own import frozen, iterable
from learners.protocols import LearnerFault
from verify.results import Result, Verdict
from verify.setup import Setup

_PYTHON = {
    "neg": "(-{})", "div": "({} / {})", "pow": "({} ** {})", "ln": "math.log({})",
    "log": "math.log({}, {})", "binomial": "math.comb({}, {})", "abs": "abs({})",
}  # fmt: skip
_COUNTS = {
    "mistakes": "sum(prediction != y for prediction, y in played)",
    "false_positives": "sum(prediction > y for prediction, y in played)",
    "false_negatives": "sum(prediction < y for prediction, y in played)",
    "rounds": "len(played)",
}


class _Unwritable(Exception):
    pass


def standalone_test(setup: Setup, result: Result) -> str | None:
    """The indented body; or a comment that says why there is none; None for a built-in learner."""
    run = result.witness if result.verdict is Verdict.ERROR else result.smallest
    if not isinstance(setup.learner, Adapter) or not run:
        return None
    is_a_crash = result.traceback or " returned " in result.message
    if result.verdict is Verdict.ERROR and (not is_a_crash or "the game" in result.message[:20]):
        return "# one run cannot show this error"
    writer = _Writer(setup, setup.learner)
    link = next((link for link in setup.links if link.text == result.relation), None)
    try:
        if isinstance(setup.game, Sample):
            lines = list(writer.on_samples(setup.game, run, link))
        elif isinstance(setup.game, StatisticalOracle):
            lines = list(writer.with_an_oracle(run, link))
        else:
            lines = list(writer.online(run, link))
    except (_Unwritable, LearnerFault) as reason:
        return f"# {reason}"
    return textwrap.indent("\n".join([*writer.preamble, *lines]), "    ") + "\n"


class _Writer:
    def __init__(self, setup: Setup, adapter: Adapter) -> None:
        self.setup, self.adapter = setup, adapter
        self.preamble: dict[str, None] = {}

    def online(self, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
        """Without a link the run crashed, and getting through it is the test."""
        rounds = [(_literal(r["x"]), r["y"] or 0) for r in run["rounds"]]
        yield f"rounds = {pprint.pformat(rounds, width=90, compact=True)}"
        if (loop := run.get("repeat_from")) is not None:
            if float(run["bound"]) > 10**7:
                raise _Unwritable("its loop would have to be played over ten million times")
            yield f"rounds += rounds[{loop}:] * {int(float(run['bound'])) + 1}"
        yield f"learner, played = {self.source(self.adapter.recipe)}, []"
        yield from self._feed("rounds")
        for name in sorted(link.names if link else ()):
            yield f"{self._variable(name)} = {self._quantity(self._variable(name), run)}"
        yield self._assertion(link) if link else "assert len(played) == len(rounds)"

    def _feed(self, examples: str) -> Iterator[str]:
        dialect = self.adapter.dialect
        yield f"labels = {self.source(dialect.labels)}"
        yield f"for x, y in {examples}:"
        yield f"    prediction = {self._call(dialect, dialect.predict)}"
        yield "    assert prediction in labels, prediction"
        yield "    played.append((labels.index(prediction), y))"
        yield f"    {self._call(dialect, dialect.update, ', labels[y]')}"

    def _call(self, dialect: Dialect, method: Method, rest: str = "") -> str:
        x = (
            "x"
            if dialect.inputs is dialects.INPUTS["tuple"]
            else f"{self.source(dialect.inputs)}(x)"
        )
        if isinstance(method, str):
            return f"learner.{method}({x}{rest})"
        return f"{self.source(method)}(learner, {x}{rest})"

    def _quantity(self, name: str, run: Mapping[str, Any]) -> str:
        if name in _COUNTS:
            return _COUNTS[name]
        if name in self.adapter.quantities:
            return f"learner.{name}() if callable(learner.{name}) else learner.{name}"
        if not run["rounds"]:
            raise _Unwritable("the claim fails before the learner has played")
        return repr(run["rounds"][-1]["after"][name])

    def _distribution(self, run: Mapping[str, Any]) -> Iterator[str]:
        if "distribution" not in run:
            raise _Unwritable("the failure came before a distribution was settled on")
        rows = [(_literal(r["x"]), r["y"], r["mass"]) for r in run["distribution"]]
        yield f"rows = {pprint.pformat(rows, width=90)}  # x, label, mass"
        yield "rows = [(x, y, Fraction(mass)) for x, y, mass in rows]"

    def on_samples(self, game: Sample, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
        yield from self._distribution(run)
        test, low, noise = run["test"], run["failure"]["low"], float(Fraction(run["noise"]))
        yield f"rng, failures, trials = random.Random(0), 0, {test['trials']}"
        yield "for _ in range(trials):"
        body = [
            f"drawn = rng.choices(rows, [float(row[2]) for row in rows], k={test['size']})",
            f"sample = [(x, y ^ (rng.random() < {noise})) for x, y, _ in drawn]",
            f"learner, played = {self.source(self.adapter.recipe)}, []",
            *self._fit(),
            "error = sum(mass for (_, y, mass), guess in zip(rows, guesses) if guess != labels[y])",
            f"failures += error > {game.eps!r}",
        ]
        yield textwrap.indent("\n".join(body), "    ")
        yield f"# It fails with a chance of {low:.3g} or more. Chance alone seldom adds 4 sigma."
        yield "sigma = math.sqrt(failures * (1 - failures / trials))"
        yield "failure = max(0, failures - 4 * sigma) / trials"
        is_direct = link and {self._variable(name) for name in link.names} == {"failure"}
        yield self._assertion(link) if link and is_direct else f"assert failure <= {game.delta!r}"

    def _fit(self) -> Iterator[str]:
        if (fitter := self.adapter.batch()) is None:
            yield from self._feed("sample")
            dialect = self.adapter.dialect
            yield f"guesses = [{self._call(dialect, dialect.predict)} for x, _, _ in rows]"
        elif isinstance(fitter, ForeignFitter):
            yield f"labels = {self.source(fitter.dialect.labels)}"
            arguments = [fitter.method, fitter.dialect.predict, fitter.dialect.inputs]
            settings = ", ".join([*map(self.source, arguments), str(fitter.estimator)])
            xs = "[row[0] for row in rows]"
            function = self.source(dialects.fit_and_predict)
            yield f"guesses = {function}(learner, sample, {xs}, labels, {settings})"
        else:
            raise _Unwritable("a simulated oracle is part of this package")

    def with_an_oracle(self, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
        yield from self._distribution(run)
        yield f"answers, asked = {[query['answer'] for query in run['queries']]}, []"
        yield textwrap.dedent("""\
            def oracle(query, mu, theta):
                p = sum(mass for x, y, mass in rows if query(x, y))
                a = answers[len(asked)] if len(asked) < len(answers) else p
                asked.append(query)
                is_legal = p < theta if a is None else abs(a - p) <= mu * p * (1 + 1e-9)
                return a if is_legal else float(p)""")
        yield f"hypothesis = {self.source(self.adapter.recipe)}.learn(oracle)"
        yield "error, queries = sum(mass for x, y, mass in rows if hypothesis(x) != y), len(asked)"
        yield self._assertion(link) if link else "assert error <= 1"

    def _variable(self, name: str) -> str:
        return self.setup.scope.suprema.get(name, name)

    def _assertion(self, link: Link) -> str:
        return f"assert {self._formula(link.left)} {link.relation} {self._formula(link.right)}"

    def _formula(self, node: Node) -> str:
        if node.kind == "name":
            return self._variable(node.value)
        if node.kind == "constant":
            value = settle(node.value)
            if not isinstance(value, Fraction):
                return self.source(to_float(value))
            return repr(value) if value.denominator > 1 or value < 0 else str(value)
        parts = list(map(self._formula, node.children))
        if sign := {"add": " + ", "mul": " * "}.get(node.value):
            return f"({sign.join(parts)})"
        if node.value in _PYTHON:
            return _PYTHON[node.value].format(*parts)
        return "math." * (node.value not in ("min", "max")) + f"{node.value}({', '.join(parts)})"

    def source(self, value: Any) -> str:
        """A Python expression for the value."""
        if isinstance(value, Recipe) and value.specimen not in (None, value.maker):
            self.source(type(value.specimen))
            return f"importlib.import_module('pickle').loads({_pickled(value.specimen)!r})"
        if isinstance(value, Recipe) and value is not self.adapter.recipe and self._is_class(value):
            return self._concepts(self.setup.scope.made(value))
        if isinstance(value, Recipe):
            named = [f"{name}={self.source(x)}" for name, x in value.named.items()]
            arguments = ", ".join([*map(self.source, value.positional), *named])
            return f"{self.source(value.maker)}({arguments})"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.source, value))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, ConceptClass):
            return self._concepts(value)
        if inspect.isclass(value) or inspect.isroutine(value):
            return self._imported(value)
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        return repr(_literal(value))

    def _is_class(self, recipe: Recipe) -> bool:
        made = recipe()
        return iterable(made) is not made

    def _concepts(self, C: ConceptClass) -> str:
        if C.size * C.domain.size > 200_000:
            raise _Unwritable(f"{C!r} is too large to write out")
        self.preamble[
            f"class Concepts(list):\n    domain, size = {self.source(list(C.domain))}, {C.size}\n"
            "C = Concepts(\n    dict(zip(Concepts.domain, map(int, row))).get\n"
            f"    for row in {[C.row(c) for c in C]}\n)"
        ] = None
        return "C"

    def _imported(self, thing: Any) -> str:
        name, module = thing.__qualname__, sys.modules.get(thing.__module__)
        if module is dialects:
            source = inspect.getsource(thing)
            for helper in (dialects.features, dialects.call, dialects.as_row):
                if helper is not thing and re.search(rf"\b{helper.__name__}\b", source):
                    self._imported(helper)
            self.preamble.update(
                dict.fromkeys(["import numpy as np"] * ("np." in source) + [source])
            )
            return str(name)
        file = getattr(module, "__file__", None)
        if "<" in name or not file or thing.__module__.split(".")[0] in ("__main__", "learners"):
            raise _Unwritable(f"{name} cannot be imported; put it at the top level of a file")
        where = thing.__module__
        if not getattr(module, "__package__", None):
            where = Path(file).stem
        if "site-packages" not in file:
            root = Path(file).parents[where.count(".") + file.endswith("__init__.py")]
            self.preamble[f"sys.path.insert(0, {str(root)!r})"] = None
        return f"importlib.import_module({where!r}).{name}"


def _literal(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_literal, frozen(value)))
    if value is None or type(value) in (int, float, str, bool):
        return value
    raise _Unwritable(f"a {type(value).__name__} cannot be written out")


def _pickled(thing: Any) -> bytes:
    try:
        data = pickle.dumps(thing)
    except Exception:
        data = b"learners."
    if b"learners." in data:
        raise _Unwritable("the learner was given as an object; give its class instead")
    return data
