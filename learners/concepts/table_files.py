"""Reading a table of labels from a CSV file, as spreadsheets and data frames save it."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from learners.sheets.files import Line, delimited_lines, read_text

_LABELS = {"0": "0", "false": "0", "1": "1", "true": "1"}
_NAME_HEADINGS = ("", "id", "index", "name", "concept")


def read_rows(path: Path) -> list[str]:
    """The rows of labels. Titles, a header, a column of names and empty cells around are left out.

    Whatever else is not a label is an error that names its line.
    """
    lines = _lines(path)
    header: list[str] = []
    while lines and _is_heading(lines[0][1], lines[1:]):
        header = lines.pop(0)[1]
    if not lines:
        raise ValueError(f"{path} holds no row of labels 0 and 1")
    if len(header) > len(lines[0][1]) > 1:
        raise ValueError(f"{path}, line {lines[0][0]}: there is no label under `{header[-1]}`")
    if _has_names(header, lines):
        lines = [(number, cells[1:] or cells) for number, cells in lines]
    rows = []
    for number, cells in lines:
        labels = [_labels(cell, packed=len(cells) == 1) for cell in cells]
        if "" in labels:
            cell = cells[labels.index("")]
            raise ValueError(f"{path}, line {number}: expected a label 0 or 1, found {cell!r}")
        rows.append("".join(labels))
        if len(rows[-1]) != len(rows[0]):
            raise ValueError(
                f"{path}, line {number}: {len(rows[-1])} labels, but line {lines[0][0]} has "
                f"{len(rows[0])}. A spreadsheet drops leading zeros unless each label has a cell"
            )
    return rows


def _lines(path: Path) -> list[Line]:
    """The non-empty lines by number, without the columns that are empty throughout."""
    text = unicodedata.normalize("NFKC", read_text(path))
    last = text.strip().rpartition("\n")[2]
    separator = next((s for s in "\t;|, " if s in last), ",")
    lines = delimited_lines(path, text, separator)
    used = sorted({i for _, cells in lines for i, cell in enumerate(cells) if cell})
    lines = [(n, [cells[i] for i in used if i < len(cells)]) for n, cells in lines]
    for _, cells in lines:
        while not cells[-1]:
            cells.pop()
    return lines


def _labels(cell: str, *, packed: bool) -> str:
    """The label in a cell, or the labels if it stands alone; empty if it holds anything else."""
    cell = re.sub(r"""^'|^="|"$|([.,]0+)?(e\+?0+)?$""", "", cell.lower())
    return _LABELS.get(cell) or (cell if packed and re.fullmatch("[01]+", cell) else "")


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _is_heading(cells: list[str], below: list[Line]) -> bool:
    """A heading has no label in it, or numbers the points. A row with one typo is not one."""
    if cells[0].lower() in _NAME_HEADINGS and _counts_up(cells[1:]):
        return True
    if any(_counts_up(part) and "2" in part for part in (cells, cells[1:])):
        return True
    if len(cells) == 1 and below and sum(map(cells[0].count, "01")) > len(cells[0]) / 2:
        return False
    return not any(_labels(cell, packed=len(cells) <= 2) for cell in cells)


def _has_names(header: list[str], lines: list[Line]) -> bool:
    first = [cells[0] for _, cells in lines]
    if len(lines[0][1]) == 1:
        return False
    if len(header) == len(lines[0][1]) and not header[0]:
        return True
    if header and _counts_up(first) and ("2" in first or header[0].lower() in _NAME_HEADINGS):
        return True
    return not any(_labels(cell, packed=False) for cell in first)
