"""A claim, as its author declared it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any

from bounds import THEOREMS
from bounds.formulas.printing import is_sympy, to_text
from bounds.formulas.syntax import suggestion
from learners.arguments import spell
from verify.errors import BadInput

KEYS = (
    "claim", "theorem", "measure", "fit", "learner", "rule", "like", "against", "for", "forall",
    "let", "assume", "invariants", "expect", "search", "effort", "note",
)  # fmt: skip
_INCOMPATIBLE = {
    "measure": ("fit", "forall", "expect"),
    "fit": ("theorem", "forall", "expect"),
    "like": ("forall",),
}
RULE_KEYS = ("start", "predict", "chances", "update")
COUNTS = ("mistakes", "false_positives", "false_negatives", "loss", "rounds")
RESERVED = ("w", "x", "y", "u", "prediction", "u_loss", "best_loss", "regret", *COUNTS)
"""The names that are reserved in a claim that has a `rule` or asks for a proof."""


@dataclass(frozen=True, eq=False)
class Claim:
    """A claim, with the keys of a claim file; `for` is spelt `for_`. Formulas are text or sympy.

    `learner` and `against` are text, objects, or functions of the parameters. Paths are relative to
    `folder`, which defaults to the folder of `file`, or else to the working folder.
    """

    claim: Any = None
    _: KW_ONLY
    theorem: str | None = None
    measure: str | None = None
    fit: str | None = None
    learner: Any = None
    like: Any = None
    rule: Mapping[str, Any] | None = None
    against: Any = None
    for_: Mapping[str, Any] = field(default_factory=dict)
    forall: Mapping[str, str] = field(default_factory=dict)
    let: Mapping[str, Any] = field(default_factory=dict)
    assume: Any = ()
    invariants: Sequence[str] | None = None
    expect: str | None = None
    search: str | None = None
    effort: float = 1
    note: str = ""
    name: str = "claim"
    file: Path | None = None
    folder: Path | None = None

    def __post_init__(self) -> None:
        with located(self):
            _check_shape(self)


def folder_of(claim: Claim) -> Path:
    if claim.folder:
        return Path(claim.folder).resolve()
    return Path(claim.file).resolve().parent if claim.file else Path.cwd()


def statement_of(claim: Claim) -> str:
    if claim.measure is not None:
        is_a_quantity = claim.against is not None and "worst" not in claim.measure
        return f"worst({claim.measure})" if is_a_quantity else claim.measure
    return THEOREMS[claim.theorem].text if claim.theorem else str(_plain(claim.claim))


def conditions_of(claim: Claim) -> list[Any]:
    return list(claim.assume) if isinstance(claim.assume, list | tuple) else [claim.assume]


@contextmanager
def located(claim: Claim, part: str = "") -> Iterator[None]:
    """Turn a ValueError into BadInput that names the file, the claim and this part of it."""
    try:
        yield
    except BadInput:
        raise
    except (ValueError, ArithmeticError, RecursionError) as problem:
        file = f"{claim.file}: " if claim.file else ""
        place = f"{file}[{claim.name}] {part}" if part else f"{file}[{claim.name}]"
        cause = "it is nested too deeply" if isinstance(problem, RecursionError) else problem
        raise BadInput(f"{place}: {cause}") from None


def _check_shape(claim: Claim) -> None:
    if sum(x is not None for x in (claim.claim, claim.theorem, claim.measure)) != 1:
        raise ValueError(
            "give either `claim` (a relation) or `theorem` (a name), and not both; "
            "or else `measure` (a quantity)"
        )
    for key, others in _INCOMPATIBLE.items():
        for other in others if getattr(claim, key) is not None else ():
            if getattr(claim, other):
                raise ValueError(f"`{key}` cannot go with `{other}`")
    for key in ("measure", "fit"):
        if not isinstance(getattr(claim, key), str | None):
            raise ValueError(f"`{key}` must be text in quotes")
    if claim.like is not None and claim.against is None:
        raise ValueError("`like` needs a learner to compare with, and a game")
    if claim.rule is not None:
        _check_rule(claim)
    elif (claim.learner is None) != (claim.against is None):
        raise ValueError("`learner` and `against` go together: give both or neither")
    if claim.invariants is not None:
        if not claim.forall or claim.against is None:
            raise ValueError(
                "`invariants` need a game, and `forall` for the values to prove them at"
            )
        is_a_list = isinstance(claim.invariants, list | tuple)
        if not (is_a_list and all(isinstance(x, str) for x in claim.invariants)):
            raise ValueError('`invariants` must be a list of relations, such as ["w >= 0"]')
    for key, choices in [
        ("theorem", THEOREMS),
        ("expect", ("verified", "refuted")),
        ("search", ("exhaustive",)),
    ]:
        value = getattr(claim, key)
        if value is not None and not (isinstance(value, str) and value in choices):
            # The nearest word to `unrefuted` would be its opposite, so short lists are given whole.
            listed = f"Give {' or '.join(choices)}."
            advice = suggestion(str(value), choices) if len(choices) > 2 else listed
            raise ValueError(f"{key} = {value!r} is not known. {advice}")
    for key, table in [("for", claim.for_), ("let", claim.let), ("forall", claim.forall)]:
        if not isinstance(table, Mapping):
            value = '"1..inf"' if key == "forall" else 8
            raise ValueError(f"`{key}` must be a table, such as {key} = {{ n = {value} }}")
    if not isinstance(claim.note, str):
        raise ValueError("`note` must be text")
    positive("effort", claim.effort)


def _check_rule(claim: Claim) -> None:
    if claim.learner is not None or claim.against is None:
        raise ValueError("`rule` takes the place of `learner`, and needs a game `against` it")
    if not isinstance(claim.rule, Mapping):
        raise ValueError('`rule` must be a table, such as { start = "1", predict = ..., ... }')
    for key in claim.rule:
        if key not in RULE_KEYS:
            raise ValueError(f"`rule` has no key `{key}`. {suggestion(str(key), RULE_KEYS)}")
    if set(RULE_KEYS) - set(claim.rule) not in ({"predict"}, {"chances"}):
        raise ValueError("`rule` needs `start`, `update`, and either `predict` or `chances`")


def positive(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ValueError(f"{name} = {value!r} must be a number")
    if not 0 < float(value) < math.inf:
        raise ValueError(f"{name} = {value} must be above 0 and finite")
    return float(value)


def declaration(claim: Claim) -> dict[str, Any]:
    """The claim as a claim file's table, in plain data."""
    table = {key: getattr(claim, key + ("_" if key == "for" else "")) for key in KEYS}
    table.update(assume=conditions_of(claim), effort=float(claim.effort))
    stated = {key: _plain(value) for key, value in table.items() if value not in (None, "", {}, [])}
    # With no invariants at all, a built-in learner's own are not tried.
    return stated if claim.invariants is None else {**stated, "invariants": list(claim.invariants)}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(item) for item in value]
    if is_sympy(value):
        return to_text(value)
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Decimal | Fraction | Real):
        return str(value)
    return name_of(value)


def name_of(thing: object) -> str:
    """An object's name in reports: a built-in as a claim file spells it, any other as <name>."""
    package = type(thing).__module__.partition(".")[0]
    if package in ("learners", "adversaries", "builtins") and not callable(thing):
        return spell(thing)
    return f"<{getattr(thing, '__name__', type(thing).__name__).strip('<>')}>"
