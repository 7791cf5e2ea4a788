"""From files and options to the examples, with an account of how they were read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bounds.formulas.syntax import suggestion
from learners.data.columns import Column, Typist
from learners.data.dataset import MAX_CLASSES, Dataset, spelt
from learners.protocols import Array
from learners.sheets.cells import BLANKS, failure, is_gap, is_placeholder
from learners.sheets.files import Unclear
from learners.sheets.grids import read_grid
from learners.sheets.headers import Expected, folded
from learners.sheets.layout import LINES, lay_out
from learners.sheets.numerals import amount, is_number
from learners.sheets.sheet import Sheet
from verify.tree_study.remarks import doubtful_columns, lone_classes

MAX_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Reading:
    """The options that say how to read a file."""

    target: str = "last"
    header: bool | None = None
    categorical: Sequence[str] = ()
    ignore: Sequence[str] = ()
    missing: Sequence[str] = ()
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    lines: range | None = None


@dataclass(frozen=True)
class TestSet:
    numbers: Array
    labels: Array
    """Each example's class, or -1 for a class that no training example has."""


class TrainingFile:
    """The examples of a training file. Raises ValueError if it cannot be read."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.reading = reading
        is_by_place = reading.target in ("first", "last") or reading.target.isdigit()
        sheet = _sheet(path, reading, Expected([] if is_by_place else [reading.target]))
        self.names, self.has_header = list(sheet.columns), sheet.has_header
        self.separator = sheet.grid.separator
        self.target = self._column(reading.target)
        ignored = set(map(self._column, self._listed(reading.ignore))) - {self.target}
        self.used = [name for name in self.names if name not in ignored]
        wanted = self._listed(reading.categorical)
        is_all = wanted == ["all"] and "all" not in self.names
        self.categorical = {self.target, *(self.names if is_all else map(self._column, wanted))}
        self.marks: set[str] = set()
        self.columns = self._typed(sheet, self.marks, like={})
        X = {name: column.values for name, column in self.columns.items()}
        y = X.pop(self.target)
        if (classes := len(set(y.tolist()))) > MAX_CLASSES:
            raise ValueError(
                f"{path}: the target `{self.target}` has {classes:,} classes, and the limit is "
                f"{MAX_CLASSES}; name another column with --target"
            )
        data = Dataset.of(X, y, self.categorical & X.keys())
        self.data = replace(data, target=replace(data.target, name=self.target))
        self.account = _account(sheet)
        self.account["notes"] += lone_classes(self.data, sheet.numbers)
        self.account["notes"] += [f"`{name}` is left out, as asked" for name in sorted(ignored)]
        self.account["notes"] += doubtful_columns(self.data)

    def _listed(self, words: Sequence[str]) -> list[str]:
        return [
            x.strip() for word in words for x in ([word] if word in self.names else word.split(","))
        ]

    def _column(self, word: str) -> str:
        """The name of the column given by name, by number from 1, or as `first` or `last`."""
        ends = {"first": self.names[0], "last": self.names[-1]}
        numbered = {str(i): name for i, name in enumerate(self.names, start=1)}
        if name := ends.get(word) or _matching_name(word, self.names) or numbered.get(word):
            return name
        raise ValueError(f"there is no column `{word}`. {suggestion(word, self.names)}")

    def _typed(self, sheet: Sheet, marks: set[str], like: dict[str, Column]) -> dict[str, Column]:
        sheet.columns = {name: sheet.columns[name] for name in self.used}
        self._require_classes(sheet)
        typist = Typist(sheet, self.categorical, self.reading.missing, self.reading.decimal, marks)
        return typist.columns(like)

    def _require_classes(self, sheet: Sheet) -> None:
        cells = sheet.columns[self.target]
        classes = dict.fromkeys(cells)
        words = [cell for cell in classes if not is_number(cell)]
        is_numeric = len(words) < len(classes) and all(map(is_placeholder, words))
        for cell in classes:
            is_gap = cell in (*BLANKS, *self.reading.missing) or (is_numeric and cell in words)
            if is_gap or failure(cell):
                cause = f"the target `{self.target}` has {failure(cell) or 'no value'}"
                is_outermost = cells.index(cell) in (0, len(cells) - 1)
                raise sheet.error(self.target, cell, f"{cause}; {LINES}" if is_outermost else cause)

    def test_set(self, path: Path) -> tuple[TestSet, dict[str, Any]]:
        """Read a test file. Columns are matched by name if both have a header, else by place."""
        expected = Expected(self.names if self.has_header else [], self._is_example)
        sheet = _sheet(path, replace(self.reading, header=None, lines=None), expected)
        sheet.columns = self._matched(sheet)
        marks = set(self.marks if sheet.grid.separator == self.separator else ())
        columns, data = self._typed(sheet, marks, self.columns), self.data
        numbers = [x.numbers(columns[x.name].values) for x in data.attributes]
        labels = data.target.codes(columns[self.target].values)
        pairs = [*zip(data.attributes, numbers, strict=True), (data.target, labels)]
        for attribute, codes in pairs:
            if not attribute.is_numeric and (new := np.flatnonzero(codes < 0)).size:
                cell, line = sheet.columns[attribute.name][new[0]], sheet.numbers[new[0]]
                sheet.note(
                    f"`{attribute.name}` has values that the training file lacks, in {len(new):,} "
                    f"of its rows; the first is `{cell}` on line {line}"
                )
        test_set = TestSet(np.array(numbers).reshape(len(numbers), len(labels)), labels)
        return test_set, _account(sheet)

    def _is_example(self, cells: Sequence[str]) -> bool:
        """True if a line looks like data: it has a known category, or enough numbers."""
        categories = (x for x in (*self.data.attributes, self.data.target) if not x.is_numeric)
        if any(not set(cells).isdisjoint(map(spelt, x.values)) for x in categories):
            return True
        numeric = sum(not column.is_text for column in self.columns.values())
        return 0 < numeric <= sum(bool(amount(cell)) or is_gap(cell) for cell in cells)

    def _matched(self, sheet: Sheet) -> dict[str, Sequence[str]]:
        """A test file's columns under the names of the training file."""
        path, columns = sheet.grid.path, sheet.columns
        if self.has_header and sheet.has_header:
            own = {name: _matching_name(name, columns) for name in self.used}
            if lacking := [name for name in self.used if not own[name]]:
                raise ValueError(f"{path} has no column `{lacking[0]}`")
            return {name: columns[own[name]] for name in self.used}
        if len(columns) != len(self.names):
            raise ValueError(f"{path} has {len(columns)} columns, and not {len(self.names)}")
        return dict(zip(self.names, columns.values(), strict=True))


def _matching_name(name: str, names: Collection[str]) -> str:
    """The name if listed, or the only one that differs just in case and spacing, or else ""."""
    alike = [name] if name in names else [x for x in names if folded(x) == folded(name)]
    return alike[0] if len(alike) == 1 else ""


def _sheet(path: Path, reading: Reading, expected: Expected) -> Sheet:
    try:
        grid = read_grid(
            path,
            MAX_BYTES,
            encoding=reading.encoding,
            separator=reading.separator,
            sheet=reading.sheet,
            only=reading.lines,
        )
        return Sheet.of(grid, lay_out(grid, expected, reading.header))
    except Unclear as problem:
        raise ValueError(f"{problem}; {problem.remedy}") from None


def _account(sheet: Sheet) -> dict[str, Any]:
    return {
        "file": str(sheet.grid.path),
        "form": sheet.grid.form,
        "encoding": sheet.grid.encoding,
        "header": sheet.has_header,
        "rows": len(sheet.numbers),
        "notes": sheet.grid.notes,
    }
