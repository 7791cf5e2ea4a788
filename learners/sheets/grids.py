"""A file as rows of text, each with its line number: delimited text, a workbook or ARFF."""

from __future__ import annotations

import csv
import io
import math
import re
import unicodedata
import warnings
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from learners.data.dataset import MISSING
from learners.sheets.files import Line, delimited_lines, read_text
from learners.sheets.numerals import Numeral

MAX_BYTES = 1_000_000_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


@dataclass
class Grid:
    lines: list[Line]
    """Without the blank ones."""
    form: str
    separator: str = ""
    names: list[str] | None = None
    declared_numeric: dict[str, bool] = field(default_factory=dict)


def read_grid(
    path: Path, separator: str | None = None, sheet: str | None = None, lines: range | None = None
) -> Grid:
    """With `lines`, only those with these numbers."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path} is a kind of workbook that is not read; save it as xlsx or CSV")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        grid = _workbook(path, sheet)
    else:
        text = unicodedata.normalize("NFC", read_text(path, MAX_BYTES))
        text = text.replace("\ufeff", "").rstrip("\x1a")
        is_arff = re.search(r"^[ \t]*@attribute\s", text[:1_000_000], re.IGNORECASE | re.MULTILINE)
        if lines and not is_arff:  # before the separator is sought
            text = "\n".join(
                line * (n in lines) for n, line in enumerate(text.split("\n"), start=1)
            )
        grid = _arff(path, text) if is_arff else _delimited(path, text, separator)
    if lines:
        grid.lines = [line for line in grid.lines if line[0] in lines]
    return grid


def _delimited(path: Path, text: str, separator: str | None) -> Grid:
    if announced := re.match(r'"?sep=(.)"?\n', text):  # as Excel writes it
        separator, text = separator or announced[1], text[announced.end() - 1 :]
    separator = separator or _separator(text[:200_000])
    lines = delimited_lines(path, text, separator)
    return Grid(lines, f"text separated by {SEPARATORS.get(separator, repr(separator))}", separator)


def _separator(text: str) -> str:
    """The one that cuts the most lines into the same number of cells. Spaces come last."""
    lines = [line for line in islice(io.StringIO(text), 500) if line.strip()]

    def share(separator: str) -> float:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(1, len(lines))

    best = max("\t;|,", key=share)
    words = text[: text.rfind("\n")].split()
    has_decimal_commas = all(re.fullmatch(r"[^,]*|-?\d+,\d+", word) for word in words)
    if best == "," and has_decimal_commas and len(words) >= 2 * text.strip().count("\n") > 0:
        return " "
    return best if share(best) >= 0.4 or (share(best) and " " not in text) else " "


def _cell(value: Any) -> str:
    if type(value) in (int, float) and math.isfinite(value):
        return Numeral(str(value).removesuffix(".0"))
    return "" if value is None else str(value).strip()


def _workbook(path: Path, sheet: str | None) -> Grid:
    from openpyxl import load_workbook  # slow to import

    def lines(page: Any) -> list[Line]:
        page.reset_dimensions()  # some writers state them wrongly
        rows = enumerate(page.iter_rows(values_only=True), start=1)
        cells = ((number, list(map(_cell, row))) for number, row in rows)
        return [(number, row) for number, row in cells if any(row)]

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            book = load_workbook(file, read_only=True, data_only=True)
            pages = {p.title: lines(p) for p in book.worksheets if sheet in (None, p.title)}
    except OSError as problem:
        raise ValueError(f"cannot read {path}: {problem.strerror or problem}") from None
    except Exception as problem:
        raise ValueError(f"{path} cannot be read as a workbook: {problem}") from None
    if len(filled := [title for title in pages if pages[title]]) != 1:
        titles = ", ".join(filled or book.sheetnames)
        raise ValueError(f"{path} needs one sheet with a table; choose with --sheet from {titles}")
    width = max(len(cells) for _, cells in pages[filled[0]])
    padded = [(n, cells + [""] * (width - len(cells))) for n, cells in pages[filled[0]]]
    return Grid(padded, f"the sheet `{filled[0]}`")


def _arff(path: Path, text: str) -> Grid:
    import arff

    lines = [line.strip() for line in text.split("\n")]
    try:
        content = arff.loads("\n".join(lines))
    except (arff.ArffException, ValueError) as problem:
        raise ValueError(f"{path}: {problem}") from None
    start = next(i for i, line in enumerate(lines) if line.lower().startswith("@data")) + 1
    numbers = [i + 1 for i in range(start, len(lines)) if lines[i][:1] not in ("", "%")]
    rows = ([MISSING if x is None else _cell(x) for x in row] for row in content["data"])
    kinds = {name: kind in ("NUMERIC", "REAL", "INTEGER") for name, kind in content["attributes"]}
    return Grid(list(zip(numbers, rows, strict=True)), "ARFF", "", list(kinds), kinds)
