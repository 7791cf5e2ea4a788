"""Whether a theorem applies at a point: to its game, its class and its learner's arguments."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

from adversaries.core.match import Match
from adversaries.core.quantities import Enclosure
from adversaries.core.referee import referee
from bounds import Theorem
from bounds.exact.arithmetic import CONSTANTS
from bounds.formulas.evaluation import Scope
from bounds.formulas.printing import to_text
from bounds.formulas.relations import is_met
from bounds.formulas.syntax import Node
from learners.protocols import Branching
from verify.claims.conversions import from_python, to_node
from verify.claims.namespace import ClaimScope
from verify.claims.problem import Problem
from verify.claims.registry import CALLABLES, EXPORTS
from verify.claims.theorem_symbols import arguments_of
from verify.results.result import Result, Verdict, skipped


class Premise(NamedTuple):
    text: str
    """Completes the sentence "the theorem needs ..."."""
    holds: bool | None
    """True or False, or None if it cannot be checked."""


def _first(premises: list[Premise], *, holds: bool | None) -> Premise | None:
    return next((premise for premise in premises if premise.holds is holds), None)


class Premises:
    """A theorem's premises at one point. Those that mention quantities are checked on a run."""

    def __init__(self, theorem: Theorem, problem: Problem, match: Match[Any]) -> None:
        self.theorem, self.problem, self.match = theorem, problem, match
        facts = problem.game.facts(match.learner) if problem.game else {}
        self.values = {
            **{symbol: problem.scope.named(symbol) for symbol in theorem.symbols},
            **arguments_of(problem.learner, "learner_"),
            **arguments_of(problem.game, "game_"),
            **arguments_of(getattr(problem.game, "C", None), "class_"),
            **{name: from_python(int(fact)) for name, fact in facts.items()},
        }
        tied_to_the_run = (to_text(c) for c in theorem.conditions if not problem.is_fixed(c))
        stated = {**theorem.premises, **{text: text for text in tied_to_the_run}}
        self.conditions = {text: to_node(c, CALLABLES) for text, c in stated.items()}
        self.before_any_run = list(self._before_any_run())
        self.unmet = _first(self.before_any_run, holds=False)

    def qualified(self, refutation: Result, deadline: float) -> Result:
        """The refutation if all the premises are known to hold on its run, and else `skipped`."""
        premises = [*self._on(refutation.witness or {}, deadline), *self.before_any_run]
        if unmet := _first(premises, holds=False):
            return skipped(unmet.text)
        if doubt := _first(premises, holds=None):
            return replace(
                refutation,
                verdict=Verdict.SKIPPED,
                smallest=None,
                links=(),
                message=f"a run breaks the bound, but the theorem needs {doubt.text}, which cannot "
                "be checked here. To have the bound judged all the same, write it as `claim`",
            )
        if self.theorem.is_false:
            return refutation
        note = f"this learner does not meet the theorem's bound, which is for: {self.theorem.about}"
        return replace(refutation, notes=[*refutation.notes, note])

    def _before_any_run(self) -> Iterator[Premise]:
        yield self._game()
        if self.theorem.classes:
            yield self._class()
        for text, condition in self.conditions.items():
            if not self._quantities_in(condition):
                yield Premise(text, self._holds(condition, {}))
        if self.theorem.unchecked:
            yield Premise(self.theorem.unchecked, None)

    def _on(self, witness: Mapping[str, Any], deadline: float) -> Iterator[Premise]:
        """The premises that mention quantities, checked at the start and the end of this run."""
        for text, condition in self.conditions.items():
            if reads := self._quantities_in(condition):
                plain, run = self.match.branched(Branching.PLAIN), self.match.restore(witness)
                first = {q: plain.measure(plain.start(), q) for q in reads}
                last = referee(self.match, run, reads, deadline=deadline).values
                truths = [self._holds(condition, values) for values in (first, last)]
                yield Premise(text, None if None in truths else all(truths))

    def _game(self) -> Premise:
        names, game = self.theorem.games, self.problem.game
        variant, meant = game.variant if game else "", (name.rpartition(" ") for name in names)
        kinds = tuple(cast(type, EXPORTS[name]) for word, _, name in meant if word == variant)
        is_known = isinstance(game, kinds) or not (game and game.is_foreign)
        remark = f", and this one is {variant}" if variant else ""
        text = f"the game {' or '.join(names)}{remark}"
        return Premise(text, isinstance(game, kinds) if is_known else None)

    def _class(self) -> Premise:
        text, C = f"a class within {self.theorem.classes}", getattr(self.problem.game, "C", None)
        try:
            theirs = self._scope({}).value(to_node(self.theorem.classes, CALLABLES))
        except ValueError:
            return Premise(text, None)
        return Premise(text, C and theirs.includes(C))

    def _quantities_in(self, condition: Node) -> list[str]:
        """The quantities that the condition mentions, directly or through `let`."""
        meanings = {name: self.values.get(name) for name in condition.names}
        tied = (x.names for x in meanings.values() if isinstance(x, Node))
        names = {name for name, meaning in meanings.items() if meaning is None}.union(*tied)
        return sorted(names & self.problem.scope.quantities.keys())

    def _holds(self, condition: Node, measured: Mapping[str, Any]) -> bool | None:
        """True, False or None for unknown. A condition on an argument that is absent holds."""
        missing = condition.names - {*self.values, *measured, *CONSTANTS}
        if any(name.startswith(("learner_", "game_")) for name in missing):
            return True
        try:
            return is_met(condition, self._scope(measured))
        except ValueError:
            return None

    def _scope(self, measured: Mapping[str, Any]) -> ClaimScope:
        run = Scope({name: Enclosure.of(value).value for name, value in measured.items()})
        scope = ClaimScope({}, self.problem.scope.folder)
        for name, value in self.values.items():
            is_known = isinstance(value, Node) and value.names <= run.values.keys()
            scope.values[name] = run.value(value) if is_known else value
        scope.values.update(run.values)
        return scope
