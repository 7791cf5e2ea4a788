"""From files and options to the examples, with an account of how they were read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bounds.syntax import suggestion
from learners.data.columns import typed
from learners.data.dataset import MAX_CLASSES, Dataset, is_missing
from learners.protocols import Array
from learners.sheets.grids import read_grid
from learners.sheets.layout import LINES, Sheet, lay_out
from learners.sheets.numerals import NOT_AVAILABLE, is_number


@dataclass(frozen=True)
class Reading:
    target: str = "last"
    header: bool | None = None
    categorical: Sequence[str] = ()
    ignore: Sequence[str] = ()
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    lines: range | None = None


@dataclass(frozen=True)
class Tests:
    numbers: Array
    labels: Array
    """-1 for a class that no training example has."""


class Source:
    """A training file. Raises ValueError."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.reading = reading
        is_by_place = reading.target in ("first", "last") or reading.target.isdigit()
        grid = read_grid(path, reading.separator, reading.sheet, reading.lines)
        sheet = lay_out(path, grid, reading.header, [] if is_by_place else [reading.target])
        self.names, self.has_header = list(sheet.columns), sheet.has_header
        self.separator = grid.separator
        self.target = self._column(reading.target)
        ignored = set(map(self._column, self._listed(reading.ignore))) - {self.target}
        self.used = [name for name in self.names if name not in ignored]
        wanted = self._listed(reading.categorical)
        is_all = wanted == ["all"] and "all" not in self.names
        self.categorical = {self.target, *(self.names if is_all else map(self._column, wanted))}
        self.columns = self._typed(sheet, None)
        X = {name: column for name, column in self.columns.items() if name != self.target}
        y = self.columns[self.target]
        if (classes := len(set(y.tolist()))) > MAX_CLASSES:
            raise ValueError(
                f"{path}: the target `{self.target}` has {classes:,} classes, and the limit is "
                f"{MAX_CLASSES}; name another column with --target"
            )
        data = Dataset.of(X, y, self.categorical & X.keys())
        self.data = replace(data, target=replace(data.target, name=self.target))
        self.account, self.marks = _account(sheet), sheet.marks
        self.account["notes"] += self._lone_classes(sheet)
        self.account["notes"] += [f"`{name}` is left out, as asked" for name in sorted(ignored)]
        self.account["notes"] += self._warnings()

    def _lone_classes(self, sheet: Sheet) -> Iterator[str]:
        """A first or last row with a class of its own may be a title or a total."""
        data, counts = self.data, np.bincount(self.data.labels)
        for row in {0, len(data) - 1} if len(data) > len(counts) + 1 else ():
            if counts[label := data.labels[row]] == 1:
                yield (
                    f"only line {sheet.numbers[row]} has the class `{data.target.spelt(label)}`; "
                    f"if that is no example, {LINES}"
                )

    def _listed(self, words: Sequence[str]) -> list[str]:
        return [
            x.strip() for word in words for x in ([word] if word in self.names else word.split(","))
        ]

    def _column(self, word: str) -> str:
        """By name, by number from 1, or `first` or `last`."""
        by_place = {"first": self.names[0], "last": self.names[-1]}
        by_place |= {str(i): name for i, name in enumerate(self.names, start=1)}
        if word not in self.names and word not in by_place:
            raise ValueError(f"there is no column `{word}`. {suggestion(word, self.names)}")
        return word if word in self.names and word not in ("first", "last") else by_place[word]

    def _typed(self, sheet: Sheet, like: dict[str, Array] | None) -> dict[str, Array]:
        sheet.columns = {name: sheet.columns[name] for name in self.used}
        classes = dict.fromkeys(sheet.columns[self.target])
        words = [cell for cell in classes if not is_number(cell)]
        is_numeric = len(words) < len(classes) and all(w.lower() in NOT_AVAILABLE for w in words)
        for cell in words if is_numeric else filter(is_missing, words):
            cause = f"the target `{self.target}` has no value"
            is_outermost = sheet.columns[self.target].index(cell) in (0, len(sheet.numbers) - 1)
            raise sheet.error(self.target, cell, cause + f"; {LINES}" * is_outermost)
        return typed(sheet, self.categorical, self.reading.decimal, like)

    def _warnings(self) -> list[str]:
        data, notes = self.data, []
        for attribute in (*data.attributes, data.target):
            if not attribute.is_numeric and len(attribute.values) > max(10, 0.9 * len(data)):
                advice = (
                    "is --target right?" if attribute is data.target else "--ignore leaves it out"
                )
                notes.append(
                    f"`{attribute.name}` differs in nearly every row, like an identifier; {advice}"
                )
        few = [a for a in data.attributes if a.is_numeric and 2 < len(a.values) <= 10]
        if codes := [a.name for a in few if not np.any(a.values % 1)]:
            names = ", ".join(f"`{name}`" for name in codes[:3]) + ", …" * (len(codes) > 3)
            notes.append(f"if the whole numbers in {names} are only codes, give --categorical")
        return notes

    def tests(self, path: Path) -> tuple[Tests, dict[str, Any]]:
        """A file with the same columns: by name if both have a header, and otherwise by place."""
        grid = read_grid(path, self.reading.separator, self.reading.sheet)
        known = self.names if self.has_header else []
        is_named = any(set(known).intersection(cells) for _, cells in grid.lines[:20])
        is_bare = not is_named and (len(grid.lines) < 20 or self.reading.header is False)
        sheet = lay_out(path, grid, False if is_bare else None, known)
        sheet.marks.update(self.marks if grid.separator == self.separator else ())
        if not (self.has_header and sheet.has_header):
            if len(sheet.columns) != len(self.names):
                raise ValueError(
                    f"{path} has {len(sheet.columns)} columns, and not {len(self.names)}"
                )
            sheet.columns = dict(zip(self.names, sheet.columns.values(), strict=True))
        if lacking := [name for name in self.used if name not in sheet.columns]:
            raise ValueError(f"{path} has no column `{lacking[0]}`")
        columns, data = self._typed(sheet, self.columns), self.data
        numbers = [attribute.numbers(columns[attribute.name]) for attribute in data.attributes]
        labels = data.target.codes(columns[self.target])
        pairs = [*zip(data.attributes, numbers, strict=True), (data.target, labels)]
        for attribute, codes in pairs:
            if not attribute.is_numeric and (new := np.flatnonzero(codes < 0)).size:
                cell, line = sheet.columns[attribute.name][new[0]], sheet.numbers[new[0]]
                sheet.notes.append(
                    f"`{attribute.name}` has values that the training file lacks, in {len(new):,} "
                    f"of its rows; the first is `{cell}` on line {line}"
                )
        return Tests(np.array(numbers).reshape(len(numbers), len(labels)), labels), _account(sheet)


def _account(sheet: Sheet) -> dict[str, Any]:
    return {
        "file": str(sheet.path),
        "form": sheet.grid.form,
        "header": sheet.has_header,
        "rows": len(sheet.numbers),
        "notes": sheet.notes,
    }
