"""A table of text whose columns have names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from learners.sheets.cells import Grid
from learners.sheets.layout import Layout

_NO_HEADER = "if that is an example, give --no-header"


@dataclass
class Sheet:
    """Columns of cells by name, and the line number of each row."""

    grid: Grid
    columns: dict[str, Sequence[str]]
    numbers: Sequence[int]
    has_header: bool

    @classmethod
    def of(cls, grid: Grid, layout: Layout) -> Sheet:
        """The table under its header's names, or as `column 1`, `column 2`... Raises ValueError."""
        sheet = cls(grid, {}, layout.numbers, layout.header is not None)
        if len(layout.columns) < 2 and not grid.declared_numeric:
            raise ValueError(
                f"{grid.path} has only one column; if it should have more, give --separator"
            )
        line, header = layout.header or (0, [""] * len(layout.columns))
        if line and (copy := _repeated_header(header, layout)):
            raise grid.error(copy, f"it repeats the header of line {line}; {_NO_HEADER}")
        for i, (top, cells) in enumerate(zip(header, layout.columns, strict=True), start=1):
            name = (" ".join(top.split()) if line else top) or f"column {i}"
            if line and i == 1 and top in ("", "Unnamed: 0") and len(set(cells)) == len(cells):
                sheet.note("the first column has no name and names the rows, so it is left out")
            elif name in sheet.columns:
                raise grid.error(line, f"two columns are named `{name}`; {_NO_HEADER}")
            else:
                sheet.columns[name] = cells
        return sheet

    def note(self, text: str) -> None:
        self.grid.notes.append(text)

    def place(self, name: str, cell: str) -> str:
        return f"line {self.numbers[self.columns[name].index(cell)]}"

    def error(self, name: str, cell: str, cause: str) -> ValueError:
        return ValueError(f"{self.grid.path}, {self.place(name, cell)}: {cause}")


def _repeated_header(header: Sequence[str], layout: Layout) -> int | None:
    """The first line that repeats the header, as in joined files. None if it may be an example."""
    pairs = list(zip(header, layout.columns, strict=True))
    if not all(top in column for top, column in pairs):
        return None
    rows = zip(layout.numbers, zip(*layout.columns, strict=True), strict=True)
    copies = [number for number, row in rows if row == tuple(header)]
    are_values = any(column.count(top) > len(copies) for top, column in pairs)
    return copies[0] if not are_values and 0 < 4 * len(copies) <= len(layout.numbers) else None
