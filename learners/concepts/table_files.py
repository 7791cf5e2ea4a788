"""The labels of concepts, from a table in a file."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from learners.sheets.files import MAX_BYTES
from learners.sheets.grids import read_grid
from learners.sheets.headers import Expected, is_word
from learners.sheets.layout import Layout, lay_out

_LABELS = {"0": "0", "false": "0", "1": "1", "true": "1"}
_NAME_HEADINGS = ("", "id", "index", "name", "concept")


def read_rows(path: Path, encoding: str | None) -> tuple[list[str], str | None]:
    """The rows of labels, and the file's encoding. Titles, a header and words are left out.

    Whatever else is not a label is an error that names its line.
    """
    grid = read_grid(path, MAX_BYTES, encoding=encoding)
    layout = lay_out(grid, Expected(is_example=_is_concept))
    for number, cells in layout.titles:
        if _is_concept(cells):
            raise grid.error(number, "it has labels, but not as many as the others")
        is_header = not layout.header and number + 1 == layout.numbers[0]
        if is_header and len(cells) > len(layout.columns) > 1 and cells[-1]:
            raise grid.error(number + 1, f"there is no label under `{cells[-1]}`")
    columns = layout.columns[1:] if _has_names(layout) else layout.columns
    if layout.header:
        columns = [column for column in columns if not _is_prose(column)] or columns
    rows: list[str] = []
    for number, cells in zip(layout.numbers, map(list, zip(*columns, strict=True)), strict=True):
        labels = [_labels(cell, packed=len(cells) == 1) for cell in cells]
        if "" in labels:
            raise grid.error(number, f"expected a label 0 or 1, found {cells[labels.index('')]!r}")
        rows.append("".join(labels))
        if len(rows[-1]) != len(rows[0]):
            counts = f"{len(rows[-1])} labels, but line {layout.numbers[0]} has {len(rows[0])}"
            hint = "A spreadsheet drops leading zeros unless each label has a cell"
            raise grid.error(number, f"{counts}. {hint}")
    return rows, grid.encoding


def _labels(cell: str, *, packed: bool = False) -> str:
    """The label in a cell, or several such as "0110" if `packed`; empty for anything else."""
    cell = "".join(unicodedata.normalize("NFKC", cell).lower().split())
    cell = re.sub(r"""^'|^="|"$|([.,]0+)?(e\+?0+)?$""", "", cell)
    return _LABELS.get(cell) or (cell if packed and re.fullmatch("[01]+", cell) else "")


def _counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _is_concept(line: Sequence[str]) -> bool:
    """Whether a line holds labels, perhaps with a typo, and is not a header of point numbers."""
    cells = list(filter(None, line))
    if line[0].lower() in _NAME_HEADINGS and line[1:] and _counts_up(line[1:]):
        return False
    if any(_counts_up(part) and "2" in part for part in (cells, cells[1:])):
        return False
    if len(cells) == 1 and sum(map(cells[0].count, "01")) > len(cells[0]) / 2:
        return True
    return any(_labels(cell, packed=len(cells) <= 2) for cell in cells)


def _has_names(layout: Layout) -> bool:
    """Whether the first column names the concepts. Some names may look like labels: `false`, 1."""
    first, *others = layout.columns
    heading = layout.header[1][0].lower() if layout.header else None
    labels = [cell for cell in first if _labels(cell)]
    if not others or not labels or heading == "":
        return bool(others)
    if len(set(first)) < len(first):
        return False
    is_numbered = heading is not None and _counts_up(first) and "2" in first
    spellings = {_spelling(cell) for cell in others[0]}
    are_words = all(cell.isalpha() and _spelling(cell) not in spellings for cell in labels)
    return heading in _NAME_HEADINGS or is_numbered or are_words or len(first) - len(labels) > 1


def _is_prose(column: Sequence[str]) -> bool:
    """Whether a column holds only names or remarks: nothing that may be meant as a label."""
    cells = set(column) - {""}
    return bool(cells) and all(is_word(cell) and not _labels(cell, packed=True) for cell in cells)


def _spelling(cell: str) -> tuple[bool, bool, bool]:
    """The style of a label, which differs between `1`, `true`, `True` and `TRUE`."""
    return cell.isalpha(), cell.islower(), cell.isupper()
