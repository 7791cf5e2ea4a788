"""Examples with named attributes, as whole-number codes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from learners.protocols import Array
from learners.sheets.cells import BLANKS, MISSING

MAX_CLASSES = 256


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    values: Array
    """The sorted values. A code is an index into them; the code after the last means missing."""
    is_numeric: bool

    @classmethod
    def of(cls, name: str, column: Any, *, is_category: bool) -> tuple[Attribute, Array]:
        """The attribute that a column holds, and the column's codes."""
        is_category = is_category or str(getattr(column, "dtype", "")) == "category"
        cells = _cells(column)
        if cells.dtype != object:
            is_known = cells == cells
            values, known_codes = np.unique(cells[is_known], return_inverse=True)
            codes = np.full(len(cells), len(values), np.int32)
            codes[is_known] = known_codes
            return cls(name, values, not is_category and cells.dtype != bool), codes
        distinct = {cell for cell in set(cells.tolist()) if not is_missing(cell)}
        ordered = sorted(distinct, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))
        attribute = cls(name, np.fromiter(ordered, object, len(ordered)), is_numeric=False)
        return attribute, attribute.codes(cells)

    def codes(self, column: Any) -> Array:
        """The code of each cell; -1 for a value that the attribute does not have."""
        cells = _cells(column).tolist()
        known = {value: code for code, value in enumerate(self.values.tolist())}
        known |= {cell: len(self.values) for cell in set(cells) if is_missing(cell)}
        return np.array([known.get(cell, -1) for cell in cells], np.int32)

    def numbers(self, column: Any) -> Array:
        """The column as a tree tests it: numbers, with NaN for missing; or a category's codes."""
        if not self.is_numeric:
            codes, spellings = self.codes(column), set(map(spelt, self.values))
            for x in _cells(column)[codes < 0][:100].tolist():
                if spelt(x) in spellings:
                    raise ValueError(f"`{self.name}` has {x!r}, which was fitted as another type")
            return codes.astype(float)
        if (cells := _cells(column)).dtype == object:
            odd = next(x for x in cells if not isinstance(x, Real) and not is_missing(x))
            raise ValueError(f"`{self.name}` is numeric, but has the value {odd!r}")
        return cells.astype(float)

    def spelt(self, code: Any) -> str:
        return spelt(self.values[code]) if code < len(self.values) else MISSING


def spelt(value: Any) -> str:
    """The value as text. A float has as many digits as tell it from every other, and no more."""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell in BLANKS
    return cell is None or (cell == cell) is False or str(cell) in ("nan", "<NA>", "NaT")


def _cells(column: Any) -> Array:
    """The column as an array: of numbers or booleans if all its cells are, else of objects."""
    is_array = hasattr(column, "dtype")
    cells = np.asarray(column) if is_array else np.fromiter(column, object, len(column))
    if cells.dtype.kind in "biuf":
        return cells
    listed = cells.tolist()
    if all(not isinstance(x, bool) and (isinstance(x, Real) or is_missing(x)) for x in listed):
        kind = int if all(type(x) is int and abs(x) < 2**63 for x in listed) else float
        return np.array([np.nan if is_missing(x) else x for x in listed], kind)
    return cells.astype(object)


def has_names(X: Any) -> bool:
    return isinstance(X, Mapping) or hasattr(X, "columns")


def columns_of(X: Any) -> tuple[list[str] | None, list[Any]]:
    """The column names, or None, and the columns of a data frame, dict, array or list of rows."""
    if has_names(X):
        keys = list(getattr(X, "columns", X))
        if len(set(names := list(map(str, keys)))) < len(keys):
            raise ValueError("two columns have the same name")
        return names, [X[key] for key in keys]
    X = X.tolist() if np.ma.isMaskedArray(X) else X
    table = X if isinstance(X, np.ndarray) else np.array(X, object)
    if table.ndim != 2:
        raise ValueError("X must be a table with a row for each example, all of the same length")
    return None, list(table.T)


@dataclass(frozen=True, eq=False)
class Dataset:
    attributes: Sequence[Attribute]
    codes: Array
    """A row for each attribute, and a column for each example."""
    target: Attribute
    labels: Array

    @classmethod
    def of(cls, X: Any, y: Any, categorical: str | Collection[str | int] = ()) -> Dataset:
        names, columns = columns_of(X)
        names = names or [f"x{i + 1}" for i in range(len(columns))]
        categorical = names if categorical == "all" else categorical
        chosen = [str(x) if str(x) in names else x for x in categorical]
        y = np.asarray(y)[:, 0] if np.shape(y)[1:] == (1,) else y
        if unknown := [x for x in chosen if x not in names and x not in range(len(names))]:
            raise ValueError(f"`categorical` has {unknown[0]!r}, which is not a column")
        if np.ndim(y) != 1 or not len(y) or any(len(column) != len(y) for column in columns):
            raise ValueError("y must have one class for each row of X, and there must be some")
        target, labels = Attribute.of("class", y, is_category=True)
        if (unlabelled := np.flatnonzero(labels == len(target.values))).size:
            raise ValueError(f"example {unlabelled[0] + 1} has no class")
        if (classes := len(target.values)) > MAX_CLASSES:
            raise ValueError(f"there are {classes:,} classes; the limit is {MAX_CLASSES}")
        attributes, codes = [], np.empty((len(columns), len(labels)), np.int32)
        for i, (name, column) in enumerate(zip(names, columns, strict=True)):
            is_category = name in chosen or i in chosen
            attribute, codes[i] = Attribute.of(name, column, is_category=is_category)
            attributes.append(attribute)
        return cls(attributes, codes, target, labels)

    def __len__(self) -> int:
        return len(self.labels)

    def taking(self, rows: Array) -> Dataset:
        return replace(self, codes=self.codes[:, rows], labels=self.labels[rows])

    def numbers(self) -> Array:
        """The examples as `Attribute.numbers` gives them."""
        table = self.codes.astype(float)
        for i, attribute in enumerate(self.attributes):
            if attribute.is_numeric:
                table[i] = np.append(attribute.values.astype(float), np.nan)[self.codes[i]]
        return table
