"""Finding the table in a grid: below any title, with its header and its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from learners.sheets.cells import Grid, Line
from learners.sheets.files import Unclear
from learners.sheets.headers import Expected, has_header, header_evidence
from learners.sheets.numerals import is_number

LINES = "--lines can leave out what stands around the table"
_RULE = re.compile(r"[-=_:+`| ]*(---|===|___|```)[-=_:+`| ]*(csv)?")
_SAMPLE = 2000
"""How many rows are compared with the first, to tell whether that is a header."""


class Layout(NamedTuple):
    """A grid's table, without the columns that are empty."""

    titles: list[Line]
    header: Line | None
    numbers: list[int]
    """The line number of each row."""
    columns: list[Sequence[str]]


def lay_out(grid: Grid, expected: Expected, header: bool | None = None) -> Layout:
    """The table in a grid. Empties `grid.lines` to save memory. Raises ValueError with the line."""
    titles, lines = _titles_and_table(grid, expected)
    numbers = [number for number, _ in lines]
    columns: list[Sequence[str]] = list(zip(*(cells for _, cells in lines), strict=True))
    del lines  # a large table is not to be held twice
    if grid.declared_numeric:
        return Layout([], (0, list(grid.declared_numeric)), numbers, columns)
    columns = list(filter(any, columns))
    rows = list(zip(*(column[:_SAMPLE] for column in columns), strict=True))
    if header is None and (header := has_header(rows, expected)) is None:
        where = f"{grid.path}, line {numbers[0]}"
        raise Unclear(f"{where} may be a header or an example", "say --header or --no-header")
    if not header:
        return Layout(titles, None, numbers, columns)
    if len(numbers) == 1:
        raise ValueError(f"{grid.path} holds a header and no examples")
    return Layout(titles, (numbers[0], list(rows[0])), numbers[1:], [c[1:] for c in columns])


def _titles_and_table(grid: Grid, expected: Expected) -> tuple[list[Line], list[Line]]:
    """The title lines, and the table's lines at equal width. Lines such as `---` are dropped."""
    titles: list[Line] = []
    lines, grid.lines = grid.lines, []
    if ruled := {number for number, cells in lines if _RULE.fullmatch(" ".join(cells[:9]))}:
        grid.notes.append(f"line {min(ruled)} is a divider, and any such line is left out")
        lines = [line for line in lines if line[0] not in ruled]
    if not lines:
        raise ValueError(f"{grid.path} holds no examples")
    width = Counter(len(cells) for _, cells in lines[-1000:][::-1]).most_common(1)[0][0]
    filled = max(sum(map(bool, cells[:width])) for _, cells in lines[:1000])
    while lines[1:] and not grid.declared_numeric and _is_title(lines, width, filled, expected):
        titles.append(lines.pop(0))
        text = " ".join(titles[-1][1]).strip()[:60]
        grid.notes.append(f"line {titles[-1][0]} is a title, and is left out: {text}")
    if _header_skips_row_names(lines, width):
        lines[0][1].insert(0, "")
    for number, cells in lines:
        if len(cells) != width:
            _pad_or_trim(cells, width, f"{grid.path}, line {number}", lines)
    return titles, lines


def _header_skips_row_names(lines: Sequence[Line], width: int) -> bool:
    """Whether the first line is a header with no cell above the rows' names, as R writes it."""
    names = {cells[0] for _, cells in lines[1:]} if len(lines[0][1]) == width - 1 else set()
    return len(names) == len(lines) - 1 > 1 and names != {"0", "1"}


def _is_title(lines: Sequence[Line], width: int, filled: int, expected: Expected) -> bool:
    """Whether the first line is a title: a comment, or a few cells unlike their columns."""
    (number, cells), (next_number, next_cells) = lines[:2]
    used = [(i, cell) for i, cell in enumerate(cells) if cell]
    is_misfit = len(cells) != width and not _header_skips_row_names(lines, width)
    if expected.is_foreign(cells) and (is_misfit or expected.is_foreign(next_cells)):
        return True
    if len(cells) != width and (next_number > number + 1 or cells[0].startswith(("#", "%"))):
        return not _recurs(used, lines[1:200])
    if next_number > number + 1 and len(lines) > 3 and lines[2][0] == next_number + 1:
        below = [cells for _, cells in lines[1:_SAMPLE] if len(cells) == width]
        evidence = header_evidence(below or [[]])
        if not evidence.like and evidence.unlike >= width:  # a blank line, then a clear header
            return True
    is_sparse = len(used) < filled and len(used) <= max(1, filled // 2)
    ends_early = len(cells) < width or not cells[-1]
    return is_sparse and ends_early and not _recurs(used, lines[1:200])


def _recurs(used: Sequence[tuple[int, str]], below: Sequence[Line]) -> bool:
    """Whether each of these cells recurs in its column, or is a number above other numbers."""

    def fits(i: int, cell: str) -> bool:
        column = [cells[i] for _, cells in below if i < len(cells)]
        return cell in column[1:] or (is_number(cell) and any(map(is_number, column)))

    return all(fits(i, cell) for i, cell in used)


def _pad_or_trim(cells: list[str], width: int, where: str, lines: Sequence[Line]) -> None:
    """Bring a line to the table's width by adding or dropping empty cells at its end, or raise."""
    if len(cells) > width and not any(cells[width:]):
        del cells[width:]
    elif len(cells) < width and not any(any(row[len(cells) :]) for _, row in lines[:50]):
        cells += [""] * (width - len(cells))
    else:
        count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        raise Unclear(f"{where}: {count}, where most lines have {width}", LINES)
