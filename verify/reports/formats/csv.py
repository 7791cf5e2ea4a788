"""The points as CSV, one a row."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

from verify.formatting import as_number, printable
from verify.results.result import Section

_FIELDS = (
    "verdict",
    "worst",
    "bound",
    "exact",
    "relation",
    "method",
    "states",
    "seconds",
    "message",
)


def is_a_report(text: str) -> bool:
    header = text.partition("\n")[0]
    return header.startswith("claim,") and header.endswith(",".join(_FIELDS))


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    """The CSV text. Fractions become decimals, since a spreadsheet takes 1/2 for a date."""
    results = [result for section in sections for result in section.results]
    names = list(dict.fromkeys(name for result in results for name in result.params))
    taken = {"claim", *_FIELDS}
    writer = csv.writer(file := io.StringIO(), lineterminator="\n")
    writer.writerow(["claim", *(_cell(f"for {n}" if n in taken else n) for n in names), *_FIELDS])
    for result in results:
        given = (result.params.get(name) for name in names)
        params = (x if type(x) is not str or as_number(x) is None else as_number(x) for x in given)
        writer.writerow(map(_cell, [result.claim, *params, *(getattr(result, f) for f in _FIELDS)]))
    # Without a byte-order mark, Excel reads UTF-8 as Windows text.
    return ("\ufeff" if not file.getvalue().isascii() else "") + file.getvalue()


def _cell(value: Any) -> Any:
    """The value, with an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, float) and math.isinf(value):
        value = str(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
