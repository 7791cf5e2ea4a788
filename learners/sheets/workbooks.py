"""Excel workbooks."""

import io
import math
import warnings
from pathlib import Path
from typing import Any

from learners.sheets.cells import UNCALCULATED, Grid, Line
from learners.sheets.files import Unclear
from learners.sheets.numerals import Numeral


def read_workbook(path: Path, data: bytes, sheet: str | None) -> Grid:
    """The sheet of this name, or else the only visible one with a table. Raises ValueError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            book = _open(data, results=False)
            visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
            wanted = {sheet} & set(book.sheetnames) if sheet else visible
            pages = {title: lines for title in wanted if (lines := _lines(book[title], data))}
    except Exception as problem:
        raise ValueError(f"{path} cannot be read as a workbook: {problem}") from None
    tables = [title for title in pages if _is_table(pages[title])] or list(pages)
    if len(tables) != 1:
        choice = f"choose with --sheet from {', '.join(tables or book.sheetnames)}"
        raise Unclear(f"{path} needs one sheet with a table", choice)
    lines = pages[tables[0]]
    width = max(len(cells) for _, cells in lines)
    padded = [(number, cells + [""] * (width - len(cells))) for number, cells in lines]
    return Grid(path, padded, f"the sheet `{tables[0]}`")


def _open(data: bytes, *, results: bool) -> Any:
    """The workbook, with either its formulas or their stored results."""
    from openpyxl import load_workbook  # slow to import

    return load_workbook(io.BytesIO(data), read_only=True, data_only=results)


def _is_table(lines: list[Line]) -> bool:
    return sum(sum(map(bool, cells)) > 1 for _, cells in lines) > 1


def _rows(page: Any) -> Any:
    page.reset_dimensions()  # some writers state them wrongly
    return enumerate(page.iter_rows())


def _lines(page: Any, data: bytes) -> list[Line]:
    rows, formulas = [], set()
    for i, row in _rows(page):
        rows.append([_text(cell.value) for cell in row])
        formulas |= {(i, j) for j, cell in enumerate(row) if cell.data_type == "f"}
    if formulas:
        stored = _rows(_open(data, results=True)[page.title])
        results = {(i, j): c for i, row in stored for j, c in enumerate(row) if (i, j) in formulas}
        # A program that writes formulas without calculating them stores nothing, or zero for all.
        is_stale = all(cell.data_type == "n" and not cell.value for cell in results.values())
        for (i, j), cell in results.items():
            is_unknown = is_stale or (cell.value is None and cell.data_type != "str")
            rows[i][j] = UNCALCULATED if is_unknown else _text(cell.value)
    return [(number, cells) for number, cells in enumerate(rows, start=1) if any(cells)]


def _text(value: Any) -> str:
    if type(value) in (int, float) and math.isfinite(value):
        return Numeral(str(value).removesuffix(".0"))
    return "" if value is None else str(value).strip()
