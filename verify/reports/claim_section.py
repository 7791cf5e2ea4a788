"""The paragraphs and tables about one claim, which every readable format shares."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from adversaries.core.budget import CUT_SHORT, SPENT
from verify.formatting import at_point, counted, number, point_text, rounded_up
from verify.reports import evidence, proof
from verify.reports.blocks import Block, TableBlock, Verbatim
from verify.reports.columns import ratio_text, sides_text, table_of
from verify.reports.witness import MAX_ROWS, SHORTEST, WORST, run_lines, run_tables
from verify.results.growth import Growth
from verify.results.result import Result, Section, Verdict

MAX_PLACES = 8
MAX_ALIKE = 6
"""The most notes shown that differ only in their numbers."""
MAX_SHOWN = 2
"""The most proofs, refutations or errors shown for a claim. The JSON report has all."""


def long_preamble(section: Section) -> Iterator[str]:
    """The preamble, then the claim's own budget if it has one, and how tight its bound is."""
    yield from preamble(section)
    declared = section.declaration
    if declared.get("effort", 1) != 1 or "search" in declared:
        lifted = "; the exhaustive search has no budget" if "search" in declared else ""
        yield f"Its budgets are multiplied by {declared.get('effort', 1):g}{lifted}."
    if not section.fitted and (link := section.tightest_link):
        at = at_point((link.tightest or {}).get("params", link.params))
        of = f" of `{link.relation}`" if any(result.links for result in section.results) else ""
        found = "is" if link.exact and not link.tightest else "found is"
        bound = "what stands in O(...)" if link.asymptotic else "the bound"
        yield f"Tightness{of}: the worst case {found} {ratio_text(link)} times {bound}{at}."


def preamble(section: Section) -> Iterator[str]:
    declared = section.declaration
    if "learner" in declared:
        yield f"{declared['learner']} against {declared['against']}"
    if "rule" in declared:
        rule = "; ".join(f"{key}: {formula}" for key, formula in declared["rule"].items())
        yield f"The rule ({rule}) against {declared['against']}"
    if "like" in declared:
        yield f"beside {declared['like']}"
    if "forall" in declared:
        yield proof.ranges(section)
    if "let" in declared:
        yield "where " + ", ".join(f"{name} = {value}" for name, value in declared["let"].items())
    if "note" in declared:
        yield declared["note"]


def body(section: Section, most_rows: int = MAX_ROWS) -> Iterator[Block]:
    if section.results:
        yield table_of(section)
    yield from _remarks(section)
    if section.growth:
        yield from _growth(section.growth)
    if fitted := section.fitted:
        yield _fit(fitted)
    for verdict in (Verdict.VERIFIED, Verdict.UNREFUTED):
        attempts = [r for r in section.results if r.proof and r.verdict is verdict]
        for result in attempts[:MAX_SHOWN]:
            yield from proof.blocks(result, section)
    for verdict, what in ((Verdict.REFUTED, "refutation"), (Verdict.ERROR, "error")):
        failed = [result for result in section.results if result.verdict is verdict]
        shown = failed[: 1 if section.declaration.get("expect") == verdict else MAX_SHOWN]
        for result in shown:
            yield from explanation(result, most_rows)
        if left_out := len(failed) - len(shown):
            yield f"Left out here: {counted(left_out, f'more {what}')}. The JSON report has all."
    worst = gravest(section.results)
    is_plain = not (section.count(Verdict.REFUTED) or "forall" in section.declaration)
    if worst and is_plain and worst.verdict is not Verdict.ERROR:
        yield from _worst_run(worst, most_rows)


def gravest(results: Sequence[Result]) -> Result | None:
    """The point whose run to show: a refutation, else an error, else the nearest to its bound."""

    def gravity(r: Result) -> tuple[Any, ...]:
        if r.fails:
            return (r.gravity,)
        return (0, r.fitted_value) if r.fitted else (0, 0, r.severity, r.worst or 0)

    return max((r for r in results if r.witness), key=gravity, default=None)


def _worst_run(result: Result, most_rows: int) -> Iterator[Block]:
    """The worst or tightest run of a claim that passes, if its game has rounds."""
    if (run := result.telling_run or {}).get("rounds"):
        title = (
            f"The {'tightest' if run is result.tightest else 'worst'} run{at_point(result.place)}:"
        )
        yield " ".join(run_lines(run, title))
        yield from run_tables(run, most_rows if most_rows > MAX_ROWS else MAX_ROWS // 2)


def _fit(fitted: Mapping[str, Any]) -> str:
    name, value = fitted["name"], float(fitted["value"])
    at = at_point(fitted["point"])
    is_an_upper_limit = fitted.get("limit") == "upper"
    if value == -math.inf:
        return f"No run found needs any {name}."
    if value == math.inf:
        found = " for the runs found" if is_an_upper_limit and not fitted["exact"] else ""
        return f"No {name} is enough{at}{found}."
    if fitted["exact"]:
        kind = "This is exact: no run needs more."
    elif is_an_upper_limit:
        kind = "This is an upper limit: a worse run that was not found may need less."
    else:
        kind = "This is a lower limit: a run that was not found may need more."
    constant = _constant(value, fitted["value_exact"])
    return f"The least {name} is {constant}, which a run{at} needs. {kind}"


def _constant(value: float, formula: str) -> str:
    """The constant as its formula if that is short; else rounded up, so the claim still holds."""
    if len(formula) <= 40 and not re.search(r"\d{5}", formula):
        return formula if formula == number(value, 6) else f"{number(value, 6)} ({formula})"
    return f"{float(rounded_up(Fraction(repr(value)), 9)):.9g}"


def _remarks(section: Section) -> Iterator[str]:
    """Each remark once, with the points that it concerns unless that is all of them."""
    concerning: dict[str, list[str]] = {}
    for result in section.results:
        remarks = list(result.notes)
        if result.tightest and not result.fitted:
            other = "member" if result.method == "calculation" else "run"
            remarks.append(f"the tightness is that of another {other} than the worst case")
        if result.verdict is Verdict.SKIPPED:
            remarks.append(f"skipped: {result.message}")
        if "summary" in (result.witness or {}) and not result.asymptotic:
            remarks.append((result.witness or {})["summary"])
        unremarkable = [SPENT, *([CUT_SHORT] if result.verdict is Verdict.REFUTED else [])]
        reasons = [r for r in result.stopped.split(" | ") if r and r not in unremarkable]
        remarks += [f"a search stopped early: {reason}" for reason in reasons]
        for remark in remarks:
            concerning.setdefault(remark, []).append(point_text(result.params))
    kinds: Counter[str] = Counter()
    for remark, places in concerning.items():
        kinds[kind := re.sub(r"[\d,]+", "", remark)] += 1
        if kinds[kind] > MAX_ALIKE:
            continue
        where = "; ".join(places[:MAX_PLACES])
        where += f"; and {len(places) - MAX_PLACES:,} more" if len(places) > MAX_PLACES else ""
        yield f"Note{f' ({where})' if len(places) < len(section.results) else ''}: {remark}."
    if left_out := sum(max(0, count - MAX_ALIKE) for count in kinds.values()):
        yield f"Left out here: {counted(left_out, 'note')} like these, with other numbers."


def _growth(growth: Growth) -> Iterator[Block]:
    if growth.constant is None:
        if rows := [[e.parameter, f"{e.measured:z.2f}"] for e in growth.exponents]:
            yield TableBlock(("exponent of", "measured"), rows, ("measured",))
        return
    yield f"The least constant that covers these points is {number(growth.constant)}."
    rows = [
        [e.parameter, f"{e.measured:z.2f}", f"{e.claimed:z.2f}", "OUTGROWN" if e.outgrown else ""]
        for e in growth.exponents
    ]
    if rows:
        yield TableBlock(("exponent of", "measured", "claimed", ""), rows, ("measured", "claimed"))


def explanation(result: Result, most_rows: int) -> Iterator[Block]:
    """A refutation or an error, with the run that shows it."""
    run = result.smallest or result.witness or {}
    params = run.get("params", result.params)
    at = at_point(params)
    if result.verdict is Verdict.ERROR:
        yield f"Error{at}: {result.message.splitlines()[0]}"
        if details := "\n".join(result.message.splitlines()[1:]) or result.traceback:
            yield Verbatim(details.rstrip())
    else:
        sides = (float(run.get(side, getattr(result, side))) for side in ("worst", "bound"))
        worst, bound = sides_text(result, *sides)
        if worst == bound and run.get("bound", result.bound) == result.bound:
            exact = result.bound_exact or bound  # floats cannot show the difference
            bound = exact if len(exact) <= 60 else f"{bound}, compared exactly"
        link = f" `{result.relation}`" if result.links else ""
        at += " (the simplest member that fails)" if params != result.params else ""
        lines = [f"Refuted{link}{at}: {worst} against {bound}."]
        if (result.witness or {}).get("repeat_from") is not None:
            lines.append("The adversary can go on for ever.")
        yield " ".join([*lines, *run_lines(run, SHORTEST if run is result.smallest else WORST)])
    yield from run_tables(run, most_rows)
    for shown in result.evidence:
        yield from evidence.blocks(shown)
