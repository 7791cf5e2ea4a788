"""Numbers as people write them in a column."""

from __future__ import annotations

import re
from collections.abc import Collection

_SPACES = " \u00a0\u202f'"
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d{1,3})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({mark: ".", **dict.fromkeys(other + _SPACES)})
    for mark, other in (".,", ",.")
}
_UNIT = re.compile(r"^([-+]?)[$€£]\s*|\s*[%$€£]$")
NOT_AVAILABLE = {"na", "n/a", "#n/a", "nan", "null", "-"}
"""In a column that otherwise holds numbers these can only be missing values."""


class Numeral(str):
    """A cell that its file holds as a number, so that no decimal mark is in question."""

    __slots__ = ()


def number(cell: str, mark: str) -> float | None:
    """With this decimal mark. There may be grouped thousands, a unit, or brackets for -."""
    if type(cell) is Numeral:
        return float(cell)
    if not _FORMS[mark].fullmatch(cell):
        cell = _UNIT.sub(r"\1", re.sub(r"^\((.+)\)$", r"-\1", cell.replace("−", "-")))
        if not _FORMS[mark].fullmatch(cell):
            return None
    return float(cell.translate(_PLAIN[mark]))


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def readings(cells: Collection[str]) -> dict[str, dict[str, float]]:
    """The cells' values under each decimal mark with which they are all numbers."""
    found = {}
    for mark in _FORMS:
        values = {}
        for cell in cells:
            if (value := number(cell, mark)) is None:
                break
            values[cell] = value
        else:
            found[mark] = values
    return found


def is_code(cell: str) -> bool:
    """A whole number with more digits than a float holds."""
    return len(cell) > 15 and cell.lstrip("+-").isdigit()
