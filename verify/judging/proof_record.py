"""A proof, or the step at which one failed, as the plain data of a result's `proof`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bounds.exact.reals import Number, to_float
from bounds.proofs.examples import FailingValues
from bounds.proofs.trusted.cells import Cell
from bounds.proofs.trusted.polynomials import Quotient
from bounds.proofs.trusted.steps import Attempt, Case, Step
from verify.claims.argument import Stated
from verify.claims.claim import COUNTS
from verify.claims.points import Point
from verify.formatting import number


def of_a_proof(statement: Stated, tried: Attempt, member: Point) -> dict[str, Any]:
    """The record of a proof. `member` meets the conditions, so the proof is not vacuous."""

    def uses(step: Step) -> list[str]:
        return sorted(filter(None, tried.proved[step]))

    invariants = range(len(statement.wording["invariants"]))
    cases = [
        {
            **_case(case),
            "w": _new_weights(weights),
            "uses": [uses(Step("round", case, i)) for i in invariants],
        }
        for case, weights in tried.new_weights.items()
    ]
    steps = {"cases": cases, "bound_uses": uses(Step("bound")), "member": member.params()}
    return {**statement.wording, **steps, "certificate": tried.certificate}


def _case(case: Case) -> dict[str, int]:
    return {name: bit for name, bit in case._asdict().items() if bit is not None}


def _new_weights(weights: Mapping[Cell, Quotient]) -> dict[str, str]:
    """The updated weight as text, keyed by the bit x or by "" for any x. Empty if one is long."""
    texts = {
        str(cell.bits["x"]).replace("None", ""): re.sub(r"\[[^]]*\]", "", str(weight))
        for cell, weight in weights.items()
    }
    is_plain = all(len(text) < 30 and not re.search(r"\w\(", text) for text in texts.values())
    return dict(sorted(texts.items())) if is_plain else {}


def of_a_failure(
    statement: Stated,
    tried: Attempt,
    example: FailingValues | None,
    guess: Mapping[str, Fraction],
    *,
    gave_up: bool,
) -> dict[str, Any]:
    """The record of a failed proof. With `gave_up`, the solvers ran out of their budgets."""
    step = tried.failed
    assert step
    argument, case = statement.argument, _case(step.case or Case())
    invariants = argument.play.invariants if argument.play else ()
    goals = [link for links in (argument.claim, *invariants) for link in links]
    read = {*argument.parameters, "w", "u"}.union(*(link.names for link in goals))
    if example:
        kind = "run" if example.is_reached else "state"
        shown = example.before or example.after
        values = {**shown.numbers, **shown.vectors}
        read |= {"x", "y", "prediction"} if example.before else set()
        case = {name: int(shown.numbers[name]) for name in case if name != "expert"}  # type: ignore[arg-type]
    else:
        kind = "undecided" if gave_up else "guess" if guess else "none"
        values = {"mistakes": guess["loss"], **guess} if "loss" in guess else dict(guess)
    record = {
        **statement.wording,
        "step": step.name,
        "invariant": None
        if step.invariant is None
        else statement.wording["invariants"][step.invariant],
        "case": case,
        "reason": re.sub(r"(?<=\w)\[\]", "", tried.why),
        "kind": kind,
        "values": _plain(values, read),
    }
    if example and example.before:
        after = {**example.after.numbers, **example.after.vectors}
        record["after"] = _plain(after, read & {"w", "u_loss", *COUNTS})
    return record


def _plain(values: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    return {
        name: list(map(_readable, x)) if isinstance(x, list) else _readable(x)
        for name, x in values.items()
        if name in names
    }


def _readable(x: Number) -> int | str:
    """A whole number, a simple fraction as text, or else the leading digits as text."""
    if (
        isinstance(x, Fraction)
        and abs(x) < 10**15
        and (x.denominator < 50 or abs(x.numerator) < 100)
    ):
        return x.numerator if x.denominator == 1 else str(x)
    return f"~{number(to_float(x), 6)}"
