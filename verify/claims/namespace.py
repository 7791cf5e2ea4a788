"""What the names in a claim mean at one point."""

import inspect
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from numbers import Rational, Real
from pathlib import Path
from typing import Any

from adversaries.core.quantities import Quantity
from bounds.exact.arithmetic import CONSTANTS
from bounds.formulas.evaluation import Scope, constant
from bounds.formulas.syntax import FormulaError, Node, Place
from bounds.formulas.tokens import canonical
from learners.adapters.recipe import Recipe
from learners.concepts.own import as_class, describes_a_class
from learners.sheets.files import UTF_8
from verify.claims.conversions import for_built_in, for_foreign, from_python
from verify.claims.registry import CALLABLES, EXPORTS, bind_call, usage
from verify.usercode.loader import resolve
from verify.usercode.reads import note_read

_WORDS = {"True": True, "False": False, "None": None, "true": True, "false": False}
_TEXTBOOK_NAMES = {
    "ERM": "FewestDisagreements", "EmpiricalRiskMinimisation": "FewestDisagreements",
    "EmpiricalRiskMinimization": "FewestDisagreements", "WM": "WeightedMajority",
    "RWM": "RandomisedWeightedMajority", "MWU": "Hedge", "MultiplicativeWeights": "Hedge",
    "ExponentialWeights": "Hedge", "EWA": "WeightedAverage", "FTL": "FollowTheLeader",
    "LMS": "GradientDescent", "WidrowHoff": "GradientDescent", "VCdim": "vc", "VCDim": "vc",
    "Conjunctions": "Monomials", "Rectangles": "Boxes",
}  # fmt: skip
MAX_CHAIN = 50
MAX_REPEATS, REPEAT_SECONDS = 20, 0.05
"""How often, and for how long, a user's function is called again to see that it agrees."""


class ClaimScope(Scope):
    """A claim's names, each evaluated on first use so that `for` and `let` can use each other."""

    def __init__(self, definitions: Mapping[str, Node], folder: Path) -> None:
        super().__init__({})
        self.definitions, self.folder = definitions, folder
        self.quantities: Mapping[str, Quantity] = {}
        self.suprema: dict[str, str] = {}
        """Maps each name such as "worst(mistakes)" that has been met to its quantity."""
        self.notes: list[str] = []
        self.evidence: dict[str, Callable[[], dict[str, Any]]] = {}
        """For each call such as vc(C), a function that gives its evidence: a shattered set, say."""
        self.postpones_slow_functions = False
        """If true, slow functions such as ldim have their arguments checked but are not run."""
        self._postponed: dict[str, Callable[[], Any]] = {}
        self._pending: list[str] = []
        self._made: dict[int, tuple[Recipe, Any]] = {}

    def quantity_of(self, name: str) -> str:
        """The quantity that a name is about: "mistakes" for both that and "worst(mistakes)"."""
        return self.suprema.get(name, name)

    def known_names(self) -> set[str]:
        return {*super().known_names(), *CALLABLES}

    def hint(self, name: str) -> str:
        if name in _TEXTBOOK_NAMES:
            return f"Here it is called `{_TEXTBOOK_NAMES[name]}`."
        if spelt := next((q for q in self.quantities if canonical(q) == name), None):
            return f"Claims read `{spelt}` as `{name}`, so give that name to your quantity."
        if name == "sum":
            return "Write sum(term, i, first, last); sum(term) is only for a rule and invariants."
        return super().hint(name)

    def parameters(self) -> set[str]:
        return {*self.values, *self.definitions, *self.quantities}

    def name(self, node: Node) -> Node:
        if (name := node.value) in self._postponed:
            return node
        if name in self.definitions and name not in self.values:
            if name in self._pending:
                raise node.error(f"`{node.text}` is defined in terms of itself")
            if len(self._pending) > MAX_CHAIN:
                raise node.error(f"names are limited to {MAX_CHAIN} levels of definition")
            self._pending.append(name)
            try:
                folded = self.fold(self.definitions[name])
            finally:
                self._pending.pop()
            self.values[name] = folded.value if folded.kind == "constant" else folded
        if name not in self.values:
            if name in self.quantities and name in CONSTANTS:
                raise node.error(
                    f"`{name}` is both a constant and a number of the learner or the game; rename "
                    "that, or write the constant out in `let`"
                )
            if name in self.quantities:
                return node
            if name in _WORDS:
                return constant(_WORDS[name], node)
            if name in CALLABLES:
                raise node.error(f"`{name}` needs its arguments, as in {usage(name)}")
        return super().name(node)

    def named(self, name: str) -> Node:
        return self.name(Node("name", name, (), Place(name, 0, len(name))))

    def value(self, node: Node) -> Any:
        """The value. A postponed function is run if this needs it, as the end of a sum does."""
        folded = self.fold(node)
        if folded.kind == "constant":
            return folded.value
        if not folded.names or folded.names - self._postponed.keys():
            return super().value(node)
        return Scope({x: from_python(self._postponed[x]()) for x in folded.names}).value(folded)

    def size(self, node: Node) -> Fraction:
        try:
            return Fraction(as_class(self.made(node.value)).size)
        except ValueError as problem:
            raise node.error(str(problem)) from None

    def call(self, node: Node) -> Node:
        if node.value == "worst":
            return self._worst(node)
        if node.value == "O":
            raise node.error("O(...) must be the whole of the larger side, as in mistakes <= O(n)")
        if node.kind == "call" and node.value not in EXPORTS:
            return super().call(node)
        try:
            return self._built_in(node) if node.kind == "call" else self._foreign(node)
        except FormulaError:
            raise
        except ValueError as problem:
            raise node.error(str(problem)) from None
        except (TypeError, ArithmeticError) as problem:
            raise node.error(f"these arguments do not fit: {problem}") from None

    def _worst(self, node: Node) -> Node:
        inner = self.fold(node.children[0]) if len(node.children) == 1 else node
        if inner.kind != "name" or inner.value not in self.quantities:
            raise node.error("`worst` takes one quantity of the game, as in worst(mistakes)")
        self.suprema[f"worst({inner.value})"] = inner.value
        return replace(node, kind="name", value=f"worst({inner.value})", children=())

    def arguments(
        self, node: Node, convert: Callable[[Node], Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The call's positional and named arguments, each passed through `convert`."""
        positional, named = [], {}
        for child in node.children:
            if child.kind == "keyword" and child.value in named:
                raise child.error(f"`{child.value}` is given twice")
            if child.kind == "keyword":
                named[child.value] = convert(child.children[0])
            elif named:
                raise child.error("arguments without a name go before the named ones")
            else:
                positional.append(convert(child))
        return tuple(positional), named

    def _built_in(self, node: Node) -> Node:
        """Evaluate a call of a built-in, which may have these attributes.

        `takes_recipes`: it gets users' code as a `Recipe`, not yet called. `reads_files`: its
        arguments that are paths. `vet`: it is slow, and this checks its arguments alone.
        """
        function = EXPORTS[node.value]
        takes_recipes = getattr(function, "takes_recipes", False)

        def convert(argument: Node) -> Any:
            value = self.value(argument)
            return for_built_in(value if takes_recipes else self.made(value))

        bound = bind_call(function, node, *self.arguments(node, convert))
        files = []
        for name in getattr(function, "reads_files", ()):
            if isinstance(text := bound.arguments.get(name), str):
                files.append((self.folder / Path(text).expanduser()).resolve())
                bound.arguments[name] = files[-1]
                note_read(files[-1])
        if vet := getattr(function, "vet", None):
            vet(*bound.args, **bound.kwargs)
            if self.postpones_slow_functions:
                self._postponed[node.text] = partial(function, *bound.args, **bound.kwargs)
                return replace(node, kind="name", value=node.text, children=())
        if evidence := getattr(function, "evidence", None):
            self.evidence[node.text] = partial(evidence, *bound.args, **bound.kwargs)
        made = from_python(function(*bound.args, **bound.kwargs))
        for file in files:
            name = file.name + ("" if made.encoding in (None, UTF_8) else f", in {made.encoding},")
            self.notes.append(f"{name} was read as {made.size:,} concepts on {made.domain}")
        return constant(made, node)

    def _foreign(self, node: Node) -> Node:
        """The user's object that a reference names; for a call, a `Recipe` that makes it later."""
        found = resolve(node.value, self.folder)
        if node.kind == "mention":
            return constant(from_python(found), node)
        if not callable(found):
            raise ValueError(f"{node.value} cannot be called")
        positional, named = self.arguments(node, lambda x: for_foreign(self.value(x), x.text))
        recipe = Recipe(found, positional, named, node.text)
        bind_call(found, node, positional, dict(recipe.seeded(0).named))  # a bandit game gives one
        return constant(recipe, node)

    def operand(self, node: Node) -> Node:
        """Fold a part that must be a number. A user's function in such a place is called now."""
        folded = node if node.kind == "list" else self.fold(node)
        if isinstance(recipe := folded.value, Recipe) and not inspect.isclass(recipe.maker):
            try:
                return constant(_exact_number(self.made(recipe), recipe), node)
            except ValueError as problem:
                raise node.error(str(problem)) from None
        is_checked = folded.kind not in ("constant", "list")
        return folded if is_checked else super().operand(replace(folded, place=node.place))

    def made(self, value: Any) -> Any:
        """The class or game that a user's recipe makes, built once. Other values are unchanged."""
        if isinstance(value, Recipe):
            if id(value) not in self._made:
                self._made[id(value)] = value, _make(value)
            return self._made[id(value)][1]
        return value


def _exact_number(value: Any, recipe: Recipe) -> Any:
    """A user's function's value as an exact number. Raises ValueError if rounded or random."""
    if not isinstance(value, Real):
        raise ValueError(f"{recipe!r} gives {value!r:.60}, which is not a number")
    number = from_python(value if isinstance(value, Rational) else float(value))
    number = Fraction(number) if isinstance(number, bool) else number
    if not isinstance(value, Rational) and not _is_simple(number):
        raise ValueError(f"{recipe!r} gives the rounded {value!r}; return an int or a Fraction")
    enough = time.process_time() + REPEAT_SECONDS
    for _ in range(MAX_REPEATS):
        if _make(recipe) != value:
            raise ValueError(f"{recipe!r} gives another number each time")
        if time.process_time() > enough:
            break
    return number


def _is_simple(number: Any) -> bool:
    """Whether it is a fraction that a rounded float is unlikely to equal by chance."""
    return isinstance(number, Fraction) and abs(number.numerator) * number.denominator <= 10**9


def _make(recipe: Recipe) -> Any:
    try:
        made = recipe()
        return as_class(made) if describes_a_class(made) else made
    except (Exception, SystemExit) as problem:
        raise ValueError(f"{recipe!r} raised {problem!r}") from None
