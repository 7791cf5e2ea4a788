"""The points as CSV: a row for each, or for each link of its chain."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

from verify.formatting import as_number, point_text, printable
from verify.reports.columns import COLUMNS
from verify.results.result import Result, Section

_FIELDS = (
    "verdict", "worst", "bound", "exact", "relation", "method", "states", "seconds", "message",
    "tightness",
)  # fmt: skip


def is_a_report(text: str, columns: Sequence[str] = ()) -> bool:
    """True if the header is that of a report. Only the chosen `columns` may add parameters."""
    header = text.partition("\n")[0].split(",")
    has_the_fields = ",".join(_FIELDS[:-1]) in ",".join(header) and header[0] == "claim"
    is_chosen = set(header) <= {*COLUMNS, *columns} and not set(header).isdisjoint(COLUMNS)
    return has_the_fields or (len(header) > 1 and is_chosen)


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    """The CSV text. Fractions become decimals, since a spreadsheet takes 1/2 for a date."""
    results = [result for section in sections for result in section.results]
    names = list(dict.fromkeys(name for result in results for name in result.params))
    names = [f"for {name}" if name in ("claim", *_FIELDS) else name for name in names]
    usual = ["claim", *names, *_FIELDS, *(["fitted"] if any(r.fitted for r in results) else [])]
    header = next((s.columns for s in sections if s.columns), usual)
    writer = csv.writer(file := io.StringIO(), lineterminator="\n")
    writer.writerow(map(_cell, header))
    for section in sections:
        for result in section.results:
            rows = (_row(result, link, section.labelled) for link in result.links or [result])
            writer.writerows([_cell(row.get(name)) for name in header] for row in rows)
    # Without a byte-order mark, Excel reads UTF-8 as Windows text.
    return ("\ufeff" if not file.getvalue().isascii() else "") + file.getvalue()


def _row(result: Result, link: Result, labelled: Sequence[str]) -> dict[str, Any]:
    """The cells of one link of a point's chain, or of the point if it has no chain."""
    own = {name: getattr(link, name) for name in (*_FIELDS, "gap")}
    own |= {"claim": result.claim, "seconds": result.seconds, "message": result.short_message}
    params = {
        name: x if name in labelled or type(x) is not str or as_number(x) is None else as_number(x)
        for name, x in result.params.items()
    }
    further = {"point": point_text(result.place), "fitted": result.fitted_value}
    return {**further, **params, **{f"for {name}": x for name, x in params.items()}, **own}


def _cell(value: Any) -> Any:
    """The value, with an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, float) and math.isinf(value):
        value = str(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
