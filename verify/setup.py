"""Everything that one point needs, built and checked before any search starts."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from adversaries.games.own import OwnGame, as_game
from adversaries.protocols import Game
from bounds import THEOREMS, Theorem
from bounds.arithmetic import OPERATIONS
from bounds.comparison import compare
from bounds.evaluation import constant, is_number
from bounds.reals import to_float
from bounds.relations import Link, is_met, links
from bounds.syntax import Node
from bounds.tokens import canonical
from learners import Adapter
from learners.adapters.recipe import Recipe
from learners.arguments import Declared
from learners.protocols import Learner
from verify.claim import conditions_of, located, name_of
from verify.points import Point
from verify.values import for_built_in, for_foreign, from_python, show


class Setup:
    """Raises BadInput. With `dry`, slow functions are checked but not computed."""

    def __init__(self, point: Point, *, dry: bool = False) -> None:
        self.point, self.claim, self.scope = point, point.claim, point.scope()
        self.learner: Learner | None = None
        self.game: Game | None = None
        self.links: list[Link] = []
        self.theorem = theorem = THEOREMS[self.claim.theorem] if self.claim.theorem else None
        with self.at("claim"):
            relation = links(point.read(theorem.text if theorem else self.claim.claim))
            relation, self.asymptotic = _without_order(relation)
        self.unmet = self._first_unmet(conditions_of(self.claim))
        """The condition that does not hold here, if any."""
        if self.unmet:
            return
        if self.claim.learner is not None:
            self._build_players()
        if theorem:
            with self.at(f"theorem {theorem.name}"):
                self._bind(theorem)
            self.unmet = self._first_unmet(filter(self._is_fixed, theorem.conditions))
        if not self.unmet:
            self.scope.postpone_dimensions = dry
            self._fold(relation)

    @property
    def is_foreign(self) -> bool:
        return bool(self.learner and self.learner.is_foreign) or isinstance(self.game, OwnGame)

    def at(self, part: str) -> AbstractContextManager[None]:
        fixed = {k: v.text for k, v in self.point.settings.items() if len(v.text) < 40}
        where = ", ".join(f"{name}={text}" for name, text in fixed.items())
        return located(self.claim, part + f" (at {where})" * bool(where))

    def _first_unmet(self, conditions: Any) -> str | None:
        with self.at("assume"):
            nodes = [self.point.read(condition) for condition in conditions]
            return next((node.text for node in nodes if not is_met(node, self.scope)), None)

    def _is_fixed(self, condition: Any) -> bool:
        """False if `let` ties one of its symbols to the run, as in m = "best_loss"."""
        names = (self.point.read(symbol.name) for symbol in condition.free_symbols)
        return all(self.scope.fold(name).kind == "constant" for name in names)

    def _build_players(self) -> None:
        with self.at("against"):
            self.game = as_game(self.scope.made(self._player(self.claim.against)))
        with self.at("learner"):
            learner = self._player(self.claim.learner)
            if isinstance(learner, Declared | str) and not isinstance(learner, Learner):
                raise ValueError(f"{learner!r} is not a learner")
            if is_number(learner):
                raise ValueError(f"{show(learner)} is a number, not a learner")
            self.learner = learner if isinstance(learner, Learner) else Adapter(learner)
            self.scope.quantities = self.game.quantities(self.learner)

    def _player(self, declared: Any) -> Any:
        """A class or a function is called with the parameters that it names."""
        value = self.scope.value(self.point.read(declared))
        if not (inspect.isclass(value) or inspect.isroutine(value)):
            return value
        built_in = inspect.isclass(value) and issubclass(value, Declared)
        named = {}
        for name, parameter in inspect.signature(value).parameters.items():
            if canonical(name) in self.scope.definitions:
                argument = self.scope.value(self.point.read(name))
                named[name] = for_built_in(argument) if built_in else for_foreign(argument)
            elif parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
                raise ValueError(f"{name_of(value)} needs `{name}`; give it in `for` or `let`")
        return value(**named) if built_in else Recipe(value, (), named, name_of(value))

    def _bind(self, theorem: Theorem) -> None:
        """Give each symbol its one value, from `for`, `let` and the players' arguments."""
        offered = [*self._arguments("the learner", self.learner)]
        offered += self._arguments("the game", self.game)
        aliases = {symbol.name: name for symbol, name in theorem.same_as.items()}
        for symbol in sorted(theorem.symbols):
            sources = [(owner, value) for owner, name, value in offered if name == symbol]
            if symbol in self.scope.definitions:
                declared = self.scope.fold(self.point.read(symbol))
                if declared.kind != "constant":
                    continue
                sources.insert(0, ("`for` or `let`", declared.value))
            elif symbol in self.scope.quantities:
                continue
            if not sources:
                hint = f", equal to `{aliases[symbol]}`" if symbol in aliases else ""
                hint += ", or give a `learner` and a game `against` it" * (self.game is None)
                raise ValueError(f"`{symbol}` has no value: give it in `for` or `let`{hint}")
            sources += [
                (f"`{name}` of {owner}", value)
                for owner, name, value in offered
                if name == aliases.get(symbol)
            ]
            (origin, value), *others = sources
            for owner, other in others:
                if not self._agree(value, other):
                    raise ValueError(
                        f"`{symbol}` is {show(value)} in {origin}, but {show(other)} in {owner}"
                    )
            self.scope.values[symbol] = value

    def _arguments(self, owner: str, player: Any) -> Iterator[tuple[str, str, Any]]:
        arguments: Mapping[str, Any] = getattr(player, "symbols", getattr(player, "arguments", {}))
        for name, value in arguments.items():
            if value is not None:
                yield owner, canonical(name), from_python(value)
            if isinstance(value, Declared | Recipe | Learner):
                yield from self._arguments(f"{value!r:.60}", value)

    def _agree(self, a: Any, b: Any) -> bool:
        if is_number(a) and is_number(b):  # foreign code was handed the nearest float
            return to_float(a) == to_float(b) if self.is_foreign else compare(a, b) == 0
        return bool(self.scope.made(a) == self.scope.made(b))

    def _fold(self, relation: list[Link]) -> None:
        for name, definition in self.scope.definitions.items():
            with self.at(f"`{name}`"):
                self.scope.fold(Node("name", name, (), definition.place))
        with self.at("claim"):
            self.links = [self._rounded_up(link.fold(self.scope)) for link in relation]
            if self.asymptotic:
                self._check_order(self.links[0])
            for link in self.links:
                if link.names & set(self.scope.suprema) and link.names & set(self.scope.quantities):
                    raise ValueError(
                        f"`{link.text}` mixes worst(...), which is one number, "
                        "with a quantity that speaks of every run"
                    )
            measured = {*self.scope.suprema, *self.scope.quantities}
            if self.game and not any(link.names & measured for link in self.links):
                raise ValueError(
                    "it mentions nothing that the game measures, so the learner plays no part. "
                    f"Here that is: {', '.join(sorted(measured - set(self.scope.definitions)))}"
                )

    def _rounded_up(self, link: Link) -> Link:
        """`samples <= B` speaks of the sizes from ceil(B) on."""
        quantities = {name: self.scope.suprema.get(name, name) for name in link.names}
        measured = self.scope.quantities
        sizes = [name for name, q in quantities.items() if q in measured and measured[q].is_a_size]
        if not sizes:
            return link
        link = link.mirrored() if link.right.value == sizes[0] else link
        is_alone = link.left.value == sizes[0] and not link.right.names & {
            *measured,
            *self.scope.suprema,
        }
        if not is_alone or (sizes[0] in measured and link.relation[0] != "<"):
            raise ValueError(
                f"write `{quantities[sizes[0]]} <= B`, or compare worst({quantities[sizes[0]]}) "
                f"with a number, in place of `{link.text}`"
            )
        if sizes[0] not in measured or link.right.kind != "constant" or self.asymptotic:
            return link
        whole = OPERATIONS["ceil"](link.right.value)
        relation = link.relation if compare(whole, link.right.value) == 0 else "<="
        return replace(link, relation=relation, right=constant(whole, link.right))

    def _check_order(self, link: Link) -> None:
        measured = {*self.scope.quantities, *self.scope.suprema}
        names = link.left.names & measured
        if link.right.names & measured or len(names) > 1:
            raise ValueError("O(...) takes parameters, and bounds one quantity")
        if names and link.strain(min(names)) != 1:
            raise ValueError("what O(...) bounds must rise with its quantity")


def _without_order(relation: list[Link]) -> tuple[list[Link], bool]:
    """`a <= O(b)` as `a <= b`, and whether the claim had that form."""
    link = relation[0].mirrored() if relation[0].left.value == "O" else relation[0]
    order = link.right
    is_order = (order.kind, order.value, len(order.children)) == ("call", "O", 1)
    if len(relation) > 1 or not is_order or link.relation not in ("<=", "<", "=="):
        return relation, False
    return [replace(link, relation="<=", right=order.children[0])], True
