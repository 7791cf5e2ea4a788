"""The paragraphs and tables that show a proof, or the step at which one failed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.formatting import at_point
from verify.reports.blocks import Block, FormulaBlock, TableBlock
from verify.reports.formulas import formula
from verify.results.result import Result, Section

Proof = Mapping[str, Any]
_VALUES = {
    "run": "The invariant is false: a run of the rule breaks it.",
    "state": "The invariants are too weak: they allow a state from which this step fails.",
    "guess": "No small values were found that break it. The solver's guess may be spurious:",
    "undecided": "The solvers ran out of their budgets, and no small values break it. More effort "
    "or another seed may prove it.",
    "none": "No values were found that break it.",
}
"""What a failed step's values mean, for each kind that `judging.proof_record` gives."""


def ranges(section: Section) -> str:
    forall = section.declaration["forall"].items()
    return "for all " + ", ".join(f"{name} in {members}" for name, members in forall)


def blocks(result: Result, section: Section) -> Iterator[Block]:
    proof, at = result.proof or {}, at_point(result.fixed_params)
    if "cases" in proof:
        given = f" with {_listed(proof['conditions'])}" if proof["conditions"] else ""
        yield f"Proved{at} {ranges(section)}{given}."
        yield from _proof(proof, section)
    elif "step" in proof:
        yield from _failure(proof, at)


def _proof(proof: Proof, section: Section) -> Iterator[Block]:
    if "rule" not in proof:
        yield f"It follows from {_listed(['the conditions', *proof['bound_uses']])}."
        return
    where = [f"{name} = {value}" for name, value in proof["where"].items()]
    yield " ".join(
        [
            _learner(proof["rule"]),
            f"In the game, {proof['about']}.",
            *([f"It promises {'; '.join(proof['promises'])}."] if proof["promises"] else []),
            *([f"Here {_listed(where)}."] if where else []),
        ]
    )
    if proof["invariants"]:
        yield "The invariants hold at the start, when every count is 0:"
        for number, invariant in enumerate(proof["invariants"], start=1):
            yield FormulaBlock(f"({number})", formula(invariant, section))
        yield "They survive each kind of round:"
        yield _cases(proof["cases"])
    yield f"The claim follows from {_listed(proof['bound_uses'] or ['the conditions'])}."


def _learner(rule: Mapping[str, str]) -> str:
    if "chances" in rule:
        acts = f"follows each expert with a chance in proportion to {rule['chances']}"
    else:
        is_a_relation = not set("<=>≤≥").isdisjoint(rule["predict"])
        acts = f"predicts {'1 if ' if is_a_relation else ''}{rule['predict']}"
    return (
        f"Each weight w starts at {rule['start']}. The learner {acts}, and then w becomes "
        f"{rule['update']}."
    )


def _cases(cases: Sequence[Proof]) -> TableBlock:
    rows = [[_case(case) or "any", _new_weight(case["w"]), _uses(case["uses"])] for case in cases]
    if all(row[1] for row in rows):
        return TableBlock(("round", "w becomes", "why"), rows)
    return TableBlock(("round", "why"), [[case, why] for case, _, why in rows])


def _case(case: Proof) -> str:
    words = {"y": "y = {}", "prediction": "predicts {}", "expert": "x = {} at u"}
    return ", ".join(text.format(case[name]) for name, text in words.items() if name in case)


def _new_weight(by_bit: Mapping[str, str]) -> str:
    if len(set(by_bit.values())) == 1:
        return next(iter(by_bit.values()))
    return "; ".join(f"{w} if x = {bit}" for bit, w in by_bit.items() if w != "w")


def _uses(uses: Sequence[Sequence[str]]) -> str:
    """The facts that each invariant's step uses besides that invariant, or "arithmetic" if none."""
    others = {n: [x for x in why if x != f"({n})"] for n, why in enumerate(uses, start=1)}
    needs = [f"({number}) by {_listed(why)}" for number, why in others.items() if why]
    return "; ".join(needs) or "arithmetic"


def _failure(proof: Proof, at: str) -> Iterator[Block]:
    invariant = proof["invariant"] and f"the invariant `{proof['invariant']}`"
    case = f" with {_case(proof['case'])}" if proof["case"] else ""
    step = {
        "arguments": "that the arguments are defined and legal",
        "start": f"that {invariant} holds at the start" if invariant else "that w has a start",
        "round": f"that {invariant} survives a round{case}"
        if invariant
        else f"that the rule and the invariants are defined in a round{case}",
        "bound": "that the invariants imply the claim" if "rule" in proof else "the claim itself",
    }[proof["step"]]
    meaning = {
        ("arguments", "run"): "These values are within the ranges, and not legal:",
        ("bound", "run"): "The claim fails, or has no value, at these values:",
    }.get((proof["step"], proof["kind"]), _VALUES[proof["kind"]])
    is_plain = proof["reason"].endswith("was not shown") and proof["step"] != "arguments"
    reason = "" if is_plain else f": {proof['reason']}"
    yield f"Not proved{at}. The first step that fails is to show {step}{reason}. {meaning}"
    if values := proof["values"]:
        after = proof.get("after", {})
        header = ("name", "before the round", "after") if after else ("name", "value")
        rows = [[name, _value(x), _value(after.get(name, ""))] for name, x in values.items()]
        yield TableBlock(header, [row[: len(header)] for row in rows])


def _value(x: Any) -> str:
    return f"[{', '.join(map(str, x))}]" if isinstance(x, list) else str(x)


def _listed(items: Sequence[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
