"""Finding the table in a grid: its title, its header and its columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from learners.data.dataset import is_missing
from learners.sheets.files import Line
from learners.sheets.grids import Grid
from learners.sheets.numerals import is_number

LINES = "--lines can leave out what stands around the table"
_NO_HEADER = "if that is an example, give --no-header"
_RULE = re.compile(r"[-=_:+`| ]*(---|===|___|```)[-=_:+`| ]*(csv)?")


@dataclass
class Sheet:
    path: Path
    grid: Grid
    columns: dict[str, Sequence[str]]
    numbers: Sequence[int]
    """The line of each row."""
    has_header: bool
    notes: list[str]
    marks: set[str] = field(default_factory=set)
    """The decimal marks that some column can only be read with."""

    def place(self, name: str, cell: str) -> str:
        return f"line {self.numbers[self.columns[name].index(cell)]}"

    def error(self, name: str, cell: str, cause: str) -> ValueError:
        return ValueError(f"{self.path}, {self.place(name, cell)}: {cause}")


def lay_out(path: Path, grid: Grid, header: bool | None, known: Collection[str] = ()) -> Sheet:
    """`known` are names that a header would hold. Raises ValueError, naming the line."""
    sheet = Sheet(path, grid, {}, [], True, [])
    lines = _table_lines(sheet)
    sheet.numbers = [number for number, _ in lines]
    columns = list(zip(*(cells for _, cells in lines), strict=True))
    if grid.names is not None:
        sheet.columns = dict(zip(grid.names, columns, strict=True))
        return sheet
    if len(columns := list(filter(any, columns))) < 2:
        raise ValueError(f"{path} has only one column; if it should have more, give --separator")
    if header is None and (header := _has_header(columns, known)) is None:
        where = f"{path}, line {sheet.numbers[0]}"
        raise ValueError(f"{where} may be a header or an example; say --header or --no-header")
    if header:
        return _with_header(sheet, columns)
    sheet.columns = {f"column {i}": column for i, column in enumerate(columns, start=1)}
    sheet.has_header = False
    return sheet


def _table_lines(sheet: Sheet) -> list[Line]:
    """Without titles and ruled lines, and all of one width."""
    lines, sheet.grid.lines = sheet.grid.lines, []
    if ruled := {number for number, cells in lines if _RULE.fullmatch(" ".join(cells[:9]))}:
        sheet.notes.append(f"line {min(ruled)} is only a rule, and any such line is left out")
        lines = [line for line in lines if line[0] not in ruled]
    if not lines:
        raise ValueError(f"{sheet.path} holds no examples")
    width = Counter(len(cells) for _, cells in lines[-1000:][::-1]).most_common(1)[0][0]
    filled = max(sum(map(bool, cells[:width])) for _, cells in lines[:1000])
    while sheet.grid.names is None and lines[1:] and _is_title(lines, width, filled):
        number, cells = lines.pop(0)
        sheet.notes.append(
            f"line {number} is a title, and is left out: {' '.join(cells).strip()[:60]}"
        )
    names = {cells[0] for _, cells in lines[1:]} if len(lines[0][1]) == width - 1 else ()
    if len(names) == len(lines) - 1 > 1:  # as R writes it
        lines[0][1].insert(0, "")
    for number, cells in lines:
        if len(cells) != width:
            _fit(cells, width, f"{sheet.path}, line {number}", lines)
    return lines


def _is_title(lines: Sequence[Line], width: int, filled: int) -> bool:
    """A comment; or a line that fills few cells, unless they are values of their columns."""
    (number, cells), (next_number, _) = lines[:2]
    used = [(i, cell) for i, cell in enumerate(cells) if cell]
    if len(cells) != width and (next_number > number + 1 or cells[0].startswith(("#", "%"))):
        return not _recurs(used, lines[1:200])
    if next_number > number + 1 and len(lines) > 3 and lines[2][0] == next_number + 1:
        below = [cells for _, cells in lines[1:2000] if len(cells) == width]
        like, unlike, _ = _votes(list(zip(*below, strict=True)))
        if not like and unlike >= width:  # after a blank line comes what is plainly a header
            return True
    is_sparse = len(used) < filled and len(used) <= max(1, filled // 2)
    ends_early = len(cells) < width or not cells[-1]
    return is_sparse and ends_early and not _recurs(used, lines[1:200])


def _recurs(used: Sequence[tuple[int, str]], below: Sequence[Line]) -> bool:
    def fits(i: int, cell: str) -> bool:
        column = [cells[i] for _, cells in below if i < len(cells)]
        return cell in column[1:] or (is_number(cell) and any(map(is_number, column)))

    return all(fits(i, cell) for i, cell in used)


def _fit(cells: list[str], width: int, where: str, lines: Sequence[Line]) -> None:
    """Only empty cells at the end of a line may differ from the other lines."""
    if len(cells) > width and not any(cells[width:]):
        del cells[width:]
    elif len(cells) < width and not any(any(row[len(cells) :]) for _, row in lines[:50]):
        cells += [""] * (width - len(cells))
    else:
        count = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
        raise ValueError(f"{where}: {count}, where most lines have {width}; {LINES}")


def _votes(columns: Sequence[Sequence[str]]) -> tuple[int, int, int]:
    """Of the first cells: those like the rest of their columns; those unlike; like words."""
    (first, *rows), like, unlike, words = islice(zip(*columns, strict=True), 2000), 0, 0, 0
    if 10 * rows.count(first) <= len(rows):  # joined files repeat their header
        rows = [row for row in rows if row != first]
    for i, top in enumerate(first):
        rest = [row[i] for row in rows if not is_missing(row[i])]
        is_numeric = bool(rest) and sum(map(is_number, rest[:50])) > 0.8 * len(rest[:50])
        if top in rest or (is_numeric and is_number(top)) or top == "?":
            like, words = like + 1, words + (not is_number(top))
        elif top and (is_numeric or len(set(rest)) < len(rest)):
            unlike += 2 if is_numeric or 4 * len(set(rest)) <= len(rest) else 1
    return like, unlike, words


def _has_header(columns: Sequence[Sequence[str]], known: Collection[str]) -> bool | None:
    """None if it cannot be told."""
    first = [column[0] for column in columns]
    counting = [str(i) for i in range(len(first))]
    is_numbered = first == ["", *counting[:-1]] or (len(first) > 3 and first == counting)
    if is_numbered or 2 * len(set(known).intersection(first)) > len(known):
        return True
    like, unlike, words = _votes(columns)
    if not like or unlike > 2 * like:
        return True
    if unlike > 1 and not words:  # names that are numbers, such as years, beside one that is not
        names = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 10]
        return True if len(names) >= like > 1 and names == sorted(set(names)) else None
    return False if like > unlike else None


def _with_header(sheet: Sheet, columns: Sequence[Sequence[str]]) -> Sheet:
    line, *sheet.numbers = sheet.numbers
    if not sheet.numbers:
        raise ValueError(f"{sheet.path} holds a header and no examples")
    for i, column in enumerate(columns, start=1):
        name, cells = " ".join(column[0].split()), column[1:]
        if name in ("", "Unnamed: 0") and i == 1 and len(set(cells)) == len(cells):
            sheet.notes.append("the first column has no name and names the rows, so it is left out")
        elif (name := name or f"column {i}") in sheet.columns:
            raise ValueError(
                f"{sheet.path}, line {line}: two columns are named `{name}`; {_NO_HEADER}"
            )
        else:
            sheet.columns[name] = cells
    if all(column[0] in column[1:] for column in columns):
        first, *rows = zip(*columns, strict=True)
        if first in rows:
            where = f"{sheet.path}, line {sheet.numbers[rows.index(first)]}"
            raise ValueError(f"{where}: it repeats the header of line {line}; {_NO_HEADER}")
    return sheet
