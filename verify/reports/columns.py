"""The table of a claim's points, and the columns that `--columns` may choose."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from bounds.formulas.syntax import suggestion
from verify.errors import BadInput
from verify.formatting import number, numbers_apart, point_text
from verify.reports.blocks import TableBlock
from verify.results.result import Result, Section, Verdict

COLUMNS = (
    "claim", "point", "relation", "worst", "exact", "bound", "gap", "tightness", "fitted",
    "verdict", "method", "states", "seconds", "message",
)  # fmt: skip
NUMERIC = ("worst", "bound", "gap", "tightness", "fitted", "states", "seconds")


def require_known(columns: Sequence[str], sections: Iterable[Section]) -> None:
    """Raise BadInput unless each column is one of COLUMNS or a parameter of some claim."""
    keys = ("for", "forall")
    known = {*COLUMNS, *(x for s in sections for key in keys for x in s.declaration.get(key, ()))}
    for name in columns:
        if name not in known:
            raise BadInput(f"--columns: there is no column `{name}`. {suggestion(name, known)}")


def table_of(section: Section) -> TableBlock:
    """The table of a claim's points, with the chosen columns or else the usual ones."""
    middle = ["bound", "tightness"]
    middle = [] if "measure" in section.declaration else middle
    middle = ["bound", "fitted"] if "fit" in section.declaration else middle
    lower = ["lower"] if not section.columns and any(map(_lower_link, section.results)) else []
    usual = ("point", *lower, "worst", "exact", *middle, "verdict", "method", "states")
    header = section.columns or usual
    rows = [row for result in section.results for row in _rows(result, has_lower=bool(lower))]
    cells = [[row.get(name, "") for name in header] for row in rows]
    return TableBlock(header, cells, (*lower, *NUMERIC))


def _lower_link(result: Result) -> Result | None:
    """The first link of a chain such as `opt(G) <= worst(mistakes) <= B`; else None."""
    if len(result.links) != 2:
        return None
    first, last = (re.split(r"\s*<=?\s*", link.relation) for link in result.links)
    is_rising = len(first) == len(last) == 2 and first[1] == last[0]
    is_about_worst = is_rising and re.fullmatch(r"worst\(\w+\)", last[0])
    has_one_worst = result.links[0].worst == result.links[1].worst
    return result.links[0] if is_about_worst and has_one_worst else None


def verdict_text(result: Result) -> str:
    return "measured" if result.is_a_measurement else result.verdict


def ratio_text(result: Result | None) -> str:
    """The result's tightness, worst/bound, as text; empty if it has none."""
    value = result.tightness if result else None
    return "" if value is None else f"{value:.2f}" if value < 1e5 else f"{value:.2g}"


def _rows(result: Result, *, has_lower: bool) -> Iterator[dict[str, str]]:
    """A point's row, by column name, and for a chain a row for each link worth showing.

    With `has_lower`, a verified lower bound goes into the column `lower` instead.
    """
    proved = result.searched if result.proof and result.verdict is Verdict.VERIFIED else ()
    params = {**result.place, **dict.fromkeys(proved, "all")}
    shared = {"claim": result.claim, "point": point_text(params) or "-"}
    shared = {**{name: str(value) for name, value in params.items()}, **shared}
    own = {**shared, **_cells(result), "seconds": number(result.seconds, 2)}
    lower = _lower_link(result) if has_lower else None
    if lower and lower.verdict is Verdict.VERIFIED:
        yield {**own, "lower": _cells(lower).get("bound", "")}
        return
    yield own
    shown = [link for link in result.links if link.witness or link.verdict is not Verdict.VERIFIED]
    if any(link.relation != result.relation for link in shown):
        yield from ({**shared, **_cells(x), "point": f"… {x.relation}"} for x in shown)


def _cells(result: Result) -> dict[str, str]:
    cells = {
        "verdict": verdict_text(result),
        "relation": result.relation,
        "message": result.short_message,
    }
    if result.worst is None:
        return cells
    worst, bound = number(result.worst), ""
    if result.bound is not None:
        worst, bound = sides_text(result, result.worst, result.bound)
    return {
        **cells,
        "worst": f">= {worst}" if (result.witness or {}).get("at_least") else worst,
        "exact": "yes" if result.exact else "" if result.method == "proof" else "no",
        "bound": bound,
        "gap": "" if result.gap is None else number(result.gap),
        "tightness": ratio_text(result),
        "fitted": "" if result.fitted_value is None else number(result.fitted_value),
        "method": result.method,
        "states": f"{result.states:,}" if result.states else "",
    }


def sides_text(result: Result, worst: float, bound: float) -> tuple[str, str]:
    """Both sides as text. A finite number too large for a float is shown as "> 1e308"."""
    texts = numbers_apart(worst, bound)
    if bound != math.inf or result.bound_exact == "inf":
        return texts
    return "> 1e308" if worst == math.inf and not result.witness else texts[0], "> 1e308"
