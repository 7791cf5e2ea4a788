"""Everything that one point needs, built and checked before any search starts."""

import inspect
from collections.abc import Collection
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

from adversaries.core.match import Game, Match
from adversaries.core.moves import Run
from adversaries.core.quantities import Enclosure
from adversaries.core.referee import referee
from adversaries.own_games import as_game
from bounds import THEOREMS
from bounds.formulas.evaluation import is_number
from bounds.formulas.relations import Link, is_met, links
from bounds.formulas.tokens import canonical
from learners.adapters.adapter import as_learner
from learners.adapters.recipe import Recipe
from learners.arguments import Declared
from learners.protocols import Learner, Predictor
from learners.roles import adapt, in_some_role
from learners.wrappers.shadowed import Shadowed
from verify.claims.claim import conditions_of, located, name_of
from verify.claims.conversions import constant_node, for_built_in, for_foreign, show
from verify.claims.points import Point
from verify.claims.registry import CALLABLES
from verify.claims.relation_checks import require_a_constant_to_fit, vetted, without_order
from verify.claims.rule import rule_learner
from verify.claims.theorem_symbols import bind


def seated(learner: Any, game: Game) -> Match[Any]:
    """The match between the learner and the game. A user's learner first plays trial runs."""
    runs = game.trial_runs() if as_learner(learner).is_foreign else ()
    return game.seat(adapt(learner, game.roles, runs, real=game.is_real))


class Problem:
    """The learner, the game and the relation of one point. Raises BadInput.

    With `dry`, slow functions such as ldim are checked but not computed.
    """

    def __init__(self, point: Point, *, dry: bool = False) -> None:
        self.point, self.claim, self.scope = point, point.claim, point.scope()
        self.learner: Learner | None = None
        self.game: Game | None = None
        self.links: list[Link] = []
        self.asymptotic = False
        """True if no one point decides the claim: it has O(...), or only measures."""
        self._match: Match[Any] | None = None
        fit = self.claim.fit
        self.fitted = canonical(fit) if fit and fit not in point.settings else ""
        """The constant to fit, an unknown of the relation; empty once it has a value."""
        if self.fitted:
            self.scope.values[self.fitted] = point.read(self.fitted)
        self.theorem = theorem = THEOREMS[self.claim.theorem] if self.claim.theorem else None
        relation = self._relation()
        self.unmet = self._first_unmet(conditions_of(self.claim))
        """The text of the first condition that does not hold at this point, if any."""
        if self.unmet:
            return
        if self.claim.against is not None:
            self._build_players()
        if CALLABLES.intersection(self.scope.quantities):  # a quantity hides a function's name
            relation = self._relation()
        if theorem:
            with self.at(f"theorem {theorem.name}"):
                bind(theorem, self.scope, self.learner, self.game)
            self.unmet = self._first_unmet(filter(self.is_fixed, theorem.conditions))
        if not self.unmet:
            self.scope.postpones_slow_functions = dry
            self._fold(relation)

    @property
    def is_foreign(self) -> bool:
        return any(player and player.is_foreign for player in (self.learner, self.game))

    def seated(self) -> Match[Any]:
        assert self.learner and self.game
        if not self._match:
            with self.at("learner"):  # only its trial runs may show that it does not suit the game
                self._match = seated(self.learner, self.game)
        return self._match

    def link(self, text: str) -> Link | None:
        return next((link for link in self.links if link.text == text), None)

    def refereed(self, run: Run, names: Collection[str]) -> tuple[Any, dict[str, Enclosure]]:
        """The run's witness, and the value on it of each name, such as "worst(mistakes)"."""
        quantity = {name: self.scope.quantity_of(name) for name in sorted(names)}
        transcript = referee(self.seated(), run, sorted(set(quantity.values())))
        return transcript.witness, {name: transcript.measured[q] for name, q in quantity.items()}

    def at(self, part: str) -> AbstractContextManager[None]:
        fixed = {k: v.text for k, v in self.point.settings.items() if len(v.text) < 40}
        where = ", ".join(f"{name}={text}" for name, text in fixed.items())
        return located(self.claim, part + (f" (at {where})" if where else ""))

    def _relation(self) -> list[Link]:
        if self.claim.measure is not None:
            with self.at("measure"):
                measured = self.point.read(self.claim.measure, self.scope.quantities)
            self.asymptotic = True
            return [Link(measured, "<=", constant_node(Fraction(1)), self.claim.measure)]
        with self.at("claim"):
            stated = self.theorem.text if self.theorem else self.claim.claim
            relation = links(self.point.read(stated, self.scope.quantities))
            relation, self.asymptotic = without_order(relation)
            if self.asymptotic and self.fitted:
                raise ValueError("O(...) has a constant of its own, so it cannot go with `fit`")
        return relation

    def _first_unmet(self, conditions: Any) -> str | None:
        with self.at("assume"):
            nodes = [self.point.read(condition) for condition in conditions]
            return next((node.text for node in nodes if not is_met(node, self.scope)), None)

    def is_fixed(self, condition: Any) -> bool:
        """False if a symbol of the condition depends on the run, as with let m = "best_loss"."""
        return all(self.scope.named(s.name).kind == "constant" for s in condition.free_symbols)

    def _build_players(self) -> None:
        with self.at("against"):
            self.declared_game = self._player(self.claim.against)
            self.game = as_game(self.scope.made(self.declared_game))
        with self.at("rule" if self.claim.rule else "learner"):
            rule = self.claim.rule and rule_learner(self.point, self.game)
            learner = rule or self._player(self.claim.learner)
            if is_number(learner):
                raise ValueError(f"{show(learner)} is a number, not a learner")
            self.learner = as_learner(learner)
        if self.claim.like is not None:
            with self.at("like"):
                if self.game.roles != (Predictor,):
                    raise ValueError(f"it compares online learners, which {self.game!r} has not")
                self.learner = Shadowed(self.learner, as_learner(self._player(self.claim.like)))
        with self.at("learner"):
            recipe = getattr(self.learner, "recipe", None)
            if recipe and recipe.needs_a_seed and not self.game.has_arms:
                raise ValueError(f"{recipe!r} needs `seed`, which only a bandit game gives")
            offered = self.game.quantities(in_some_role(self.learner, self.game.roles))
        # A user's quantity called `n` or `margin` must not replace a theorem's symbol.
        theorem = self.theorem
        reserved = theorem.symbols - set(map(str, theorem.of_the_learner)) if theorem else ()
        self.scope.quantities = {
            name: kind
            for name, kind in offered.items()
            if name not in reserved or not (kind.is_the_learners or name in self.game.own_names)
        }

    def _player(self, declared: Any) -> Any:
        """The declared learner or game. A class or function gets the parameters that it names."""
        value = self.scope.value(self.point.read(declared))
        if not (inspect.isclass(value) or inspect.isroutine(value)):
            return value
        built_in = inspect.isclass(value) and issubclass(value, Declared)
        named = {}
        for name, parameter in inspect.signature(value).parameters.items():
            if canonical(name) in self.scope.definitions:
                argument = self.scope.value(self.scope.named(canonical(name)))
                named[name] = for_built_in(argument) if built_in else for_foreign(argument)
            elif (
                parameter.default is parameter.empty
                and "VAR" not in parameter.kind.name
                and name != "seed"
            ):
                raise ValueError(f"{name_of(value)} needs `{name}`; give it in `for` or `let`")
        return value(**named) if built_in else Recipe(value, (), named, name_of(value))

    def _fold(self, relation: list[Link]) -> None:
        for name in self.scope.definitions:
            with self.at(f"`{name}`"):
                self.scope.named(name)
        with self.at("claim" if self.claim.measure is None else "measure"):
            folded = [link.fold(self.scope) for link in relation]
            if self.fitted:
                require_a_constant_to_fit(folded, self.scope, self.fitted)
            self.links = vetted(folded, self.scope, asymptotic=self.asymptotic)
