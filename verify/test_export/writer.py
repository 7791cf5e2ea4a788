"""Learners, values and formulas as Python source that needs nothing of this package."""

import inspect
import math
import pickle
import re
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from bounds.exact.comparison import settle
from bounds.exact.reals import to_float
from bounds.formulas.functions import in_python
from bounds.formulas.relations import Link
from bounds.formulas.syntax import Node
from learners import RiverExperts
from learners.adapters import actors, dialects, optimisers
from learners.adapters.dialects import Dialect, Method
from learners.adapters.recipe import Recipe
from learners.concepts import convex_sets
from learners.concepts.base import ConceptClass
from learners.concepts.instances import as_given, frozen, spelling
from learners.concepts.own import iterable
from learners.safety.ownership import is_users_file
from verify.claims.problem import Problem
from verify.test_export import players
from verify.usercode.paths import relative

_COPIED = (actors, convex_sets, dialects, optimisers, players)
"""The modules whose functions are copied into a test."""


class Unwritable(Exception):
    """A failure cannot be exported. The message says why."""


class Writer:
    """Writes the expressions of one test, and collects in `preamble` the definitions they need."""

    def __init__(self, problem: Problem, adapter: Any, crash: str = "") -> None:
        self.problem, self.adapter, self.crash = problem, adapter, crash
        self.preamble: dict[str, None] = {}
        self._variables: dict[str, str] = {}

    def call(self, dialect: Dialect, method: Method, rest: str = "") -> str:
        return self.method(method, self.input(dialect, "x") + rest)

    def input(self, dialect: Dialect, name: str) -> str:
        is_plain = dialect.inputs in (dialects.as_it_is, dialects.as_tuple)
        return name if is_plain else f"{self.source(dialect.inputs)}({name})"

    def method(self, method: Method, arguments: str = "") -> str:
        if isinstance(method, str):
            return f"learner.{method}({arguments})"
        return f"{self.source(method)}(learner{arguments and ', '}{arguments})"

    def made(self, recipe: Recipe, *further: str) -> str:
        """The call that makes a learner, with some further arguments that are given as source."""
        if recipe.is_a_copy:
            self.source(type(recipe.specimen))
            return f"importlib.import_module('pickle').loads({_pickled(recipe.specimen)!r})"
        arguments = filter(None, [self._arguments(recipe.positional, recipe.named), *further])
        return f"{self.source(recipe.maker)}({', '.join(arguments)})"

    def variables(self, link: Link) -> set[str]:
        return set(map(self.problem.scope.quantity_of, link.names))

    def assignment(self, quantity: str, value: str) -> str:
        """A line that keeps the quantity under a name that nothing else in the test has."""
        self._variables[quantity] = f"final_{quantity}"
        return f"{self._variables[quantity]} = {value}"

    def assertion(self, link: Link) -> str:
        return f"assert {self._formula(link.left)} {link.relation} {self._formula(link.right)}"

    def _formula(self, node: Node) -> str:
        if node.kind == "name":
            quantity = self.problem.scope.quantity_of(node.value)
            return self._variables.get(quantity, quantity)
        if node.kind == "constant":
            value = settle(node.value)
            if not isinstance(value, Fraction):
                return self.source(to_float(value))
            return repr(value) if value.denominator > 1 or value < 0 else str(value)
        return in_python(node.value, list(map(self._formula, node.children)))

    def source(self, value: Any) -> str:
        """A Python expression for the value."""
        if isinstance(value, Recipe):
            is_an_argument = not value.is_a_copy and value is not self.adapter.recipe
            if is_an_argument and self._is_class(value):
                return self._concepts(self.problem.scope.made(value))
            return self.made(value)
        if isinstance(value, partial):
            self.preamble["from functools import partial"] = None
            return f"partial({self._arguments((value.func, *value.args), value.keywords)})"
        if isinstance(value, RiverExperts):
            methods = "predict_one=lambda x, i=i: x[i], learn_one=lambda x, y: None"
            self.preamble["from types import SimpleNamespace"] = None
            return f"[SimpleNamespace({methods}) for i in range({len(value)})]"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.source, value))
            comma = "," if len(value) == 1 else ""
            return f"[{items}]" if isinstance(value, list) else f"({items}{comma})"
        if isinstance(value, ConceptClass):
            return self._concepts(value)
        if inspect.isclass(value) or inspect.isroutine(value):
            return self._imported(value)
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        return repr(literal(value))

    def _arguments(self, positional: Iterable[Any], named: Mapping[str, Any]) -> str:
        keywords = [f"{name}={self.source(value)}" for name, value in named.items()]
        return ", ".join([*map(self.source, positional), *keywords])

    def _is_class(self, recipe: Recipe) -> bool:
        made = recipe()
        return iterable(made) is not made

    def _concepts(self, C: ConceptClass) -> str:
        if C.most > 200_000 / C.domain.size:
            raise Unwritable(f"{C!r} is too large to write out")
        self.preamble[
            f"class Concepts(list):\n    domain, size = {self.source(list(C.domain))}, {C.size}\n"
            "C = Concepts(\n    dict(zip(Concepts.domain, map(int, row))).get\n"
            f"    for row in {[C.row(c) for c in C]}\n)"
        ] = None
        return "C"

    def _imported(self, thing: Any) -> str:
        name, module = thing.__qualname__, sys.modules.get(thing.__module__)
        if module in _COPIED:
            source = inspect.getsource(thing)
            for helper in (dialects.features, dialects.call, dialects.as_row):
                if helper is not thing and re.search(rf"\b{helper.__name__}\b", source):
                    self._imported(helper)
            if "np." in source:
                self.preamble["import numpy as np"] = None
            self.preamble[source] = None
            return str(name)
        file = getattr(module, "__file__", None)
        if "<" in name or not file or thing.__module__.split(".")[0] in ("__main__", "learners"):
            raise Unwritable(f"{name} cannot be imported; put it at the top level of a file")
        where = thing.__module__
        if not getattr(module, "__package__", None):
            where = Path(file).stem
        if is_users_file(file):
            if where in sys.stdlib_module_names:
                raise Unwritable(f"{where}.py is named like a module of Python's own; rename it")
            root = Path(file).parents[where.count(".") + file.endswith("__init__.py")]
            self.preamble[f"look_in({relative(root, self.problem.scope.folder)!r})"] = None
        return f"importlib.import_module({where!r}).{name}"


def literal(value: Any) -> Any:
    if type(value) in (list, tuple):
        return tuple(map(literal, frozen(value)))
    if value is None or type(value) in (int, str, bool):
        return value
    if type(value) is float and math.isfinite(value):
        return value
    raise Unwritable(f"{spelling(as_given(value)):.80} cannot be written out".replace("\n", ""))


def _pickled(thing: Any) -> bytes:
    try:
        data = pickle.dumps(thing)
    except Exception:
        data = b"learners."
    if b"learners." in data:
        raise Unwritable("the learner was given as an object; give its class instead")
    return data
