"""The command `bound`: a theorem as a calculator."""

import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from bounds import THEOREMS, Theorem
from bounds.exact.reals import to_float
from bounds.formulas.printing import exact_text, to_plain
from bounds.formulas.relations import is_met, links
from bounds.formulas.syntax import Node, suggestion
from bounds.formulas.tokens import canonical
from bounds.theorems.tuning import minimise
from verify.claims.conversions import to_node
from verify.claims.namespace import ClaimScope
from verify.claims.registry import CALLABLES
from verify.errors import BadInput
from verify.formatting import number


def run(arguments: Namespace) -> int:
    if (theorem := THEOREMS.get(arguments.theorem)) is None:
        advice = suggestion(arguments.theorem, THEOREMS)
        raise BadInput(f"there is no theorem `{arguments.theorem}`. {advice}")
    try:
        with redirect_stdout(sys.stderr):  # a user's module may print
            lines = list(_lines(theorem, arguments.values, arguments.minimise))
    except ValueError as problem:
        raise BadInput(f"{theorem.name}: {problem}") from None
    print(*lines, sep="\n")
    return 0


def _lines(theorem: Theorem, settings: Sequence[str], chosen: Sequence[str]) -> Iterator[str]:
    yield f"{theorem.about}. {theorem.credit[0].upper()}{theorem.credit[1:]}."
    yield f"formula  {theorem.text}"
    yield f"LaTeX    {theorem.latex}"
    yield textwrap.fill(
        "; ".join(theorem.needs), 100, initial_indent="needs    ", subsequent_indent=" " * 9
    )
    if not settings and not chosen:
        return
    scope = ClaimScope(_definitions(theorem, settings), Path.cwd())
    bound = links(to_node(theorem.text, CALLABLES))[-1].right
    is_order = (bound.kind, bound.value) == ("call", "O")
    bound = bound.children[0] if is_order else bound
    free = (bound.names & theorem.symbols) - set(scope.definitions)
    for name in map(canonical, chosen):
        if name not in free:
            raise ValueError(f"cannot minimise over `{name}`. {suggestion(name, free)}")
    tunable = {*(symbol.name for symbol in theorem.tunable), *map(canonical, chosen)}
    if missing := sorted(free - tunable):
        raise ValueError(f"give a value for {', '.join(missing)}, as in {missing[0]}=2")
    conditions = [to_node(condition, CALLABLES) for condition in theorem.conditions]
    conditions = [c for c in conditions if c.names <= {*scope.definitions, *free}]
    for condition in conditions:
        if not condition.names & free and not is_met(condition, scope):
            raise ValueError(f"the theorem needs {condition.text}")
    if free:
        best = minimise(bound, conditions, sorted(free), scope)
        scope.values.update(best)
        yield "best     " + ", ".join(f"{name} = {to_float(x):g}" for name, x in best.items())
    value = scope.number(bound)
    brief, exact = number(to_plain(value)), exact_text(value)
    brief = "above 1e308" if brief == "inf" != exact else brief
    yield (
        f"value    {brief}"
        + (" times an unknown constant" if is_order else "")
        + (f"  (exactly {exact})" if exact != brief and not free else "")
    )


def _definitions(theorem: Theorem, settings: Sequence[str]) -> dict[str, Node]:
    definitions = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ValueError(f"expected NAME=VALUE, not `{setting}`")
        if (name := canonical(name.strip())) not in theorem.symbols:
            raise ValueError(f"it has no symbol `{name}`. {suggestion(name, theorem.symbols)}")
        if name in definitions:
            raise ValueError(f"`{name}` is given twice")
        definitions[name] = to_node(value, CALLABLES)
    return definitions
