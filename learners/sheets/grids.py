"""Any file with a table, as lines of cells: delimited text, a workbook or ARFF."""

import unicodedata
from collections.abc import Container
from pathlib import Path

from learners.sheets.arff import is_arff, read_arff
from learners.sheets.cells import Grid
from learners.sheets.delimited import read_delimited
from learners.sheets.files import read_bytes, text_and_encoding
from learners.sheets.workbooks import read_workbook


def read_grid(
    path: Path,
    limit: int,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    only: Container[int] | None = None,
) -> Grid:
    """The file's lines, or `only` those with these numbers. Raises ValueError."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path} is a kind of workbook that is not read; save it as xlsx or CSV")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        grid = read_workbook(path, read_bytes(path, limit), sheet)
    else:
        text, encoding = text_and_encoding(path, limit, encoding)
        lines = unicodedata.normalize("NFC", text).replace("\ufeff", "").rstrip("\x1a").split("\n")
        del text  # a large file is not to be held twice
        if is_arff(lines):
            grid = read_arff(path, lines)
        else:
            if only:  # before the separator is sought
                lines = [line if n in only else "" for n, line in enumerate(lines, start=1)]
            grid = read_delimited(path, lines, separator)
        grid.encoding = encoding
    if only:
        grid.lines = [line for line in grid.lines if line[0] in only]
    return grid
