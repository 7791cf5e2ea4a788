"""A file's cells as text, and the spellings of a missing value."""

import re
from dataclasses import dataclass, field
from pathlib import Path

MISSING = "?"
BLANKS = ("", MISSING)
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a workbook's formula that has no result."""

_ERROR = re.compile(r"#(N/[A-Z]|NV|[^\sa-z]+[!?])")
_PLACEHOLDER = re.compile(
    r"""[-–—−.…_*?/#\ ]+             # punctuation
    | [^\W\d]{1,2}[./]\ ?[^\W\d]\.?  # an abbreviation, as in n/a or k.A.
    | [<(\[][^\W\d]+[>)\]]           # a word in brackets, as in <NA> or (blank)
    | na | nan | null | \\N""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDS_FOR_NOTHING = ("none", "nil", "missing", "unknown")

Line = tuple[int, list[str]]
"""A line's number and its cells."""


@dataclass
class Grid:
    """A file as lines of cells, without the blank lines."""

    path: Path
    lines: list[Line]
    form: str
    """What kind of file it is, in words."""
    separator: str = ""
    encoding: str | None = None
    declared_numeric: dict[str, bool] = field(default_factory=dict)
    """For each column that the file declares by name, whether it holds numbers."""
    notes: list[str] = field(default_factory=list)

    def error(self, line: int, cause: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {cause}")


def failure(cell: str) -> str:
    """The spreadsheet error in this cell, in words; empty if there is none."""
    if cell == UNCALCULATED:
        return "a formula that was never calculated"
    return f"the error {cell}" if _ERROR.fullmatch(cell) else ""


def is_placeholder(cell: str) -> bool:
    """Whether this cell, in a column of numbers, can only mean a missing value.

    >>> [is_placeholder(cell) for cell in ("--", "NA", "k.A.", "n/d", "#NV", "more")]
    [True, True, True, True, True, False]
    """
    return cell in BLANKS or bool(_PLACEHOLDER.fullmatch(cell) or failure(cell))


def is_gap(cell: str) -> bool:
    """`is_placeholder`, or a word such as `None`, which among classes could be a real value."""
    return is_placeholder(cell) or cell.lower() in _WORDS_FOR_NOTHING
