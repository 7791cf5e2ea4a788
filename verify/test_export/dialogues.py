"""Tests that answer a learner's membership and equivalence queries."""

from __future__ import annotations

import pprint
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from adversaries import Teacher
from adversaries.games.queries.dialogue import MAX_HYPOTHESES, counterexamples_in
from bounds.formulas.relations import Link
from learners.concepts.domains import Words
from verify.test_export.writer import Unwritable, Writer, literal

MAX_INSTANCES = 4096


def with_a_teacher(writer: Writer, run: Mapping[str, Any], link: Link | None) -> Iterator[str]:
    """The teacher prefers the run's counterexamples, and has others for a mended learner."""
    game = writer.setup.game
    assert isinstance(game, Teacher)
    if isinstance(domain := game.C.domain, Words):
        raise Unwritable("a learner of automata needs this package for its hypotheses")
    if domain.size > MAX_INSTANCES:
        raise Unwritable("the target is too large to write out")
    target = game.C.find(run["target"])
    given = list(map(literal, counterexamples_in(run)))
    rows = [(literal(x), target(x)) for x in domain]
    yield f"target = dict({pprint.pformat(rows, width=90, compact=True)})"
    yield f"given, asked, hypotheses = {pprint.pformat(given, width=90, compact=True)}, set(), []"
    yield textwrap.dedent(f"""\
        def member(x):
            x = x if not hasattr(x, "__len__") or isinstance(x, str) else tuple(x)
            asked.add(x)
            return target[x]
        def equivalent(h):
            hypotheses.append(h)
            assert len(hypotheses) < {MAX_HYPOTHESES}, "the learner does not finish"
            preferred = given[len(hypotheses) - 1 : len(hypotheses)]
            return next((x for x in [*preferred, *target] if h(x) != target[x]), None)""")
    yield f"final = {writer.source(writer.adapter.recipe)}.learn(member, equivalent)"
    yield "assert all((final or hypotheses[-1])(x) == y for x, y in target.items())"
    yield "equivalence_queries, membership_queries = len(hypotheses), len(asked)"
    yield "queries = equivalence_queries + membership_queries"
    if link:
        yield writer.assertion(link)
