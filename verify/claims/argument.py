"""Translating a claim with `forall` into the argument that the prover checks.

This file is trusted by the prover.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from adversaries.core.promises import Promise
from bounds import THEOREMS, Theorem
from bounds.exact.reals import Number
from bounds.formulas.printing import to_text
from bounds.formulas.relations import Link, links
from bounds.formulas.syntax import FormulaError, Node
from bounds.proofs.concrete import Concrete
from bounds.proofs.trusted.argument import Argument, Play, Promises, Rule
from learners.adapters.recipe import Recipe
from learners.update_rules import UpdateRule
from verify.claims.built_ins import OVER_CONCEPTS, Call, NoProof, call_of, promise_of, update_rule
from verify.claims.claim import COUNTS, RESERVED, RULE_KEYS, conditions_of, located
from verify.claims.conversions import constant_node, from_python, to_node
from verify.claims.points import Point
from verify.claims.ranges import Range, ranges_of
from verify.claims.registry import CALLABLES, ON_COORDINATES
from verify.claims.rule import folded_rule, rule_of
from verify.claims.symbolic import SymbolicScope, is_same, reading_only

Named = Mapping[str, Node]


@dataclass(frozen=True)
class Stated:
    """A claim's argument, with what is needed to evaluate it at a point and to report it."""

    argument: Argument
    sizes: Named
    """For each parameter of the argument that is the size of a class, that class."""
    concepts: Node | None
    """The concept class, if the learner keeps a weight for each of its concepts; else None."""
    wording: Mapping[str, Any]
    """The conditions, the rule, the promises and the invariants as text, for the report."""

    def values_at(self, member: Point) -> dict[str, Number] | None:
        """The parameters' values at a point within the ranges; None unless the conditions hold."""
        scope, argument = member.scope(), self.argument
        with suppress(ValueError, ArithmeticError):
            numbers = (name for name in argument.parameters if name not in self.sizes)
            values = {name: scope.number(scope.named(name)) for name in numbers}
            values |= {name: scope.size(scope.fold(C)) for name, C in self.sizes.items()}
            are_whole = all(getattr(values[x], "denominator", 0) == 1 for x in argument.wholes)
            if are_whole and all(map(Concrete(values).holds, argument.conditions)):
                return values
        return None


def stated(point: Point) -> Stated:
    """The argument for a point of a claim with `forall`. Raises BadInput and NoProof."""
    builder = _ArgumentBuilder(point)
    try:
        return builder.completed()
    except FormulaError as problem:
        cause = str(problem).partition("\n")[0].replace("the run", "`forall`")
        raise NoProof(f"the prover cannot read it: {cause}") from None


class _ArgumentBuilder:
    """Collects the parts of the argument for one point of a claim."""

    def __init__(self, point: Point) -> None:
        """Read the ranges, the rule and the invariants. A fault in these is bad input."""
        self.point, self.claim, self.ranges = point, point.claim, ranges_of(point)
        plain, reserved = point.scope(), RESERVED if self.claim.against is not None else ()
        self.scope = SymbolicScope(plain.definitions, plain.folder, reserved)
        self.conditions: list[Node] = []
        self.needs: list[Node] = []
        self.whole_arguments: list[Node] = []
        self.player_arguments: list[tuple[str, Node]] = []
        """The learner's and the game's arguments, which a theorem's symbols may stand for."""
        self.concepts: Node | None = None
        self.wording: dict[str, Any] = {"invariants": list(self.claim.invariants or ())}
        self.wording["conditions"] = []
        for each in self.ranges:
            with located(self.claim, f"forall {each.name}"):
                self._add_range(each)
        with located(self.claim, "rule"):
            self.own_rule = rule_of(point, self.scope) if self.claim.rule else None
        with located(self.claim, "invariants"):
            own = map(point.read_on_coordinates, self.wording["invariants"])
            self.invariants = [_invariant(node, self.scope) for node in own]

    def completed(self) -> Stated:
        """Read the rest: the game, the learner, the conditions and the relation."""
        play = self._play() if self.claim.against is not None else None
        for condition in conditions_of(self.claim):
            folded = self.scope.condition(self.point.read(condition))
            with located(self.claim, "assume"):
                self._assume(self._of_the_parameters(folded))
        if self.claim.theorem:
            relation = self._of_the_theorem(THEOREMS[self.claim.theorem])
        else:
            relation = _relation(self.point.read(self.claim.claim), self.scope)
        numbers, sizes = [x for x in self.ranges if x.node.kind != "call"], self.scope.sizes
        not_empty = [self._formula("size >= 1", {"size": _named(size)}) for size in sizes]
        argument = Argument(
            parameters=[*(x.symbol for x in numbers), *sizes],
            wholes=[*(x.symbol for x in numbers if x.node.kind == "range"), *sizes],
            conditions=[*not_empty, *self.conditions],
            needs=self.needs,
            whole_arguments=self.whole_arguments,
            claim=relation,
            play=play,
        )
        return Stated(argument, sizes, self.concepts, self.wording)

    def _formula(self, text: str, values: Named) -> Node:
        """Parse a term or condition of ours, not the user's, with `values` put for its names."""
        node, scope = _parsed(text), self.scope.with_only(values)
        return scope.condition(node) if node.kind == "chain" else scope.operand(node)

    def _assume(self, condition: Node) -> None:
        """Add a condition. The report shows it, unless it is a true statement about constants."""
        self.conditions.append(condition)
        if condition.names or not Concrete({}).holds(condition):
            self.wording["conditions"].append(condition.text)

    def _of_the_parameters(self, formula: Node) -> Node:
        """The formula itself. Raises ValueError if it reads anything that depends on the run."""
        return reading_only((), formula) if self._reads_the_run(formula) else formula

    def _add_range(self, each: Range) -> None:
        """Make a name of `forall` an unknown, and add the conditions that its range imposes."""
        ends = [self._of_the_parameters(self.scope.operand(end)) for end in each.node.children]
        self.scope.unknowns.add(each.symbol)
        member = _named(each.symbol)
        if each.node.kind == "call":
            self.scope.classes.add(each.symbol)
            self.conditions.append(self._formula("|C| <= 2^n", {"C": member, "n": ends[0]}))
            self.needs.append(self._formula("n >= 1", {"n": ends[0]}))
            self.whole_arguments += ends
            return
        opening, closing = each.node.value or "[]"
        relations = ">" if opening == "(" else ">=", "<" if closing == ")" else "<="
        for end, relation, endless in zip(ends, relations, ("-inf", "inf"), strict=True):
            if (end.kind, end.value) != ("constant", float(endless)):
                self.conditions.append(self._formula(f"a {relation} b", {"a": member, "b": end}))

    # The learner and the game.

    def _play(self) -> Play:
        game = call_of(self.point.read(self.claim.against), self.scope, "game")
        if self.own_rule:
            promise, game = promise_of(game, self.scope, over_concepts=False)
            rule, promises = self.own_rule, self._promises(promise, game)
            self.wording["rule"] = {key: str(x) for key, x in (self.claim.rule or {}).items()}
        else:
            learner = call_of(self.point.read(self.claim.learner), self.scope, "learner")
            declared = update_rule(learner, self.scope)
            over_concepts = declared.coordinates == OVER_CONCEPTS
            promise, game = promise_of(game, self.scope, over_concepts=over_concepts)
            promises = self._promises(promise, game)
            rule = self._rule(declared, learner, promises)
        has_experts = promises.comparator == "one-hot" and not self.concepts
        if not (has_experts if rule.chances else rule.predicts_labels == promises.y_is_a_bit):
            raise NoProof(f"this learner does not play {game.kind.__name__}")
        return Play(rule, promises, self.invariants)

    def _given_arguments(self, call: Call) -> Named:
        """The call's folded arguments that are not None. Adds them to `player_arguments`."""
        folded = {name: self.scope.fold(argument) for name, argument in call.arguments.items()}
        parts = [part.value for argument in folded.values() for part in argument.walk()]
        if any(isinstance(x, Recipe) or getattr(x, "is_foreign", False) for x in parts):
            raise NoProof("an argument is your own code")
        given = {name: x for name, x in folded.items() if (x.kind, x.value) != ("constant", None)}
        self.player_arguments += given.items()
        return given

    def _record_arguments(self, texts: Iterable[str], call: Call) -> None:
        """Record for the report the values of the call's arguments that these formulas read."""
        read = set().union(*(_parsed(text).names for text in texts)).difference(RESERVED)
        where = {x: node.text for x, node in call.arguments.items() if x in read - {node.text}}
        self.wording["where"] = self.wording.get("where", {}) | where

    def _promises(self, promise: Promise, game: Call) -> Promises:
        """The game's declared promise, with the claim's arguments put in."""
        values = self._given_arguments(game)
        left_out = game.arguments.keys() - values.keys()

        def applying(texts: Iterable[str]) -> list[Node]:
            return [self._formula(t, values) for t in texts if not _parsed(t).names & left_out]

        self.needs += applying(promise.needs)
        self.whole_arguments += applying(promise.wholes)
        self.concepts = values["C"] if promise.coordinates == OVER_CONCEPTS else None
        always, each_round = applying(promise.always), applying(promise.each_round)
        self.wording |= {"about": promise.about, "promises": [x.text for x in always + each_round]}
        self._record_arguments(self.wording["promises"], game)
        return Promises(
            self._formula(promise.coordinates, values),
            promise.comparator,
            promise.x_is_bits,
            promise.y_is_a_bit,
            always,
            each_round,
            self._formula(promise.u_loss, values) if promise.u_loss else None,
            promise.power,
        )

    def _rule(self, declared: UpdateRule, learner: Call, promises: Promises) -> Rule:
        """The learner's declared rule, with the claim's arguments put in.

        If the claim gives no invariants, the learner's own are adopted.
        """
        own = self._given_arguments(learner)
        if self.concepts and not is_same(own["C"], self.concepts):
            raise NoProof("the learner's class is not written as the game's is")
        both = {
            "learner_n": self._formula(declared.coordinates, own),
            "game_n": promises.coordinates,
        }
        self.needs += [self._formula(need, own) for need in declared.needs]
        self.needs.append(self._formula("learner_n == game_n", both))
        texts = self.wording["rule"] = {
            k: text for k in RULE_KEYS if (text := getattr(declared, k))
        }
        self._record_arguments(texts.values(), learner)
        if self.claim.invariants is None:
            scope = self.scope.with_only(dict(self.player_arguments))
            usable = [x for x in declared.invariants if _parsed(x).names <= scope.parameters()]
            self.invariants = [_invariant(_parsed(text), scope) for text in usable]
            self.wording["invariants"] = usable
            self._record_arguments(usable, Call(learner.kind, dict(self.player_arguments)))
        formulas = {key: _parsed(text) for key, text in texts.items()}
        return folded_rule(formulas, self.scope.with_only(own))

    # A named theorem.

    def _of_the_theorem(self, theorem: Theorem) -> list[Link]:
        """The theorem's relation in the claim's terms. Its conditions on parameters are assumed.

        A symbol may get a value from the claim, the learner and the game. That these are equal is
        left for the prover to show.
        """
        aliases = {symbol.name: name for symbol, name in theorem.same_as.items()}
        values = {
            x.name: constant_node(from_python(value)) for x, value in theorem.defaults.items()
        }
        for symbol in sorted(theorem.symbols):
            sources = [
                x for name, x in self.player_arguments if name in (symbol, aliases.get(symbol))
            ]
            if symbol in self.scope.parameters():
                own = self.scope.named(symbol)
                sources = [own] if self._reads_the_run(own) else [own, *sources]
            for other in sources:
                if not is_same(sources[0], other):
                    both = {symbol: sources[0], f"the_argument_{symbol}": other}
                    self.needs.append(self._formula(" == ".join(both), both))
                values[symbol] = sources[0]
        scope = self.scope.with_only(values)
        for condition in (scope.condition(_parsed(to_text(x))) for x in theorem.conditions):
            if not self._reads_the_run(condition):
                self._assume(condition)
        return _relation(_parsed(theorem.text), scope)

    def _reads_the_run(self, formula: Node) -> bool:
        return self.claim.against is not None and not formula.names.isdisjoint(RESERVED)


def _invariant(node: Node, scope: SymbolicScope) -> list[Link]:
    links(node)  # refuses `or`
    return links(reading_only(("w", "u", "u_loss", *COUNTS), scope.condition(node)))


def _relation(node: Node, scope: SymbolicScope) -> list[Link]:
    if any(part.kind == "call" and part.value in ("worst", "O") for part in node.walk()):
        raise NoProof("the prover reads neither worst(...) nor O(...)")
    return [link.fold(scope) for link in links(node)]


def _parsed(text: str) -> Node:
    return to_node(text, CALLABLES | ON_COORDINATES)


def _named(name: str) -> Node:
    return replace(constant_node(name), kind="name")
