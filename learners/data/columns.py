"""From a sheet's text to numbers and categories. Whatever is not taken as written gets a note."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from learners.data.dataset import is_missing
from learners.protocols import Array
from learners.sheets.layout import Sheet
from learners.sheets.numerals import NOT_AVAILABLE, is_code, is_number, number, readings

MARKS = {".": "point", ",": "comma"}


def typed(
    sheet: Sheet,
    categorical: Collection[str],
    decimal: str | None = None,
    like: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    """Each column as floats, or else as text. With `like`, as whichever those columns are."""
    typist = _Typist(sheet, decimal)
    columns = {
        name: typist.column(name, name in categorical, (like or {}).get(name))
        for name in sheet.columns
    }
    return {name: typist.settled(name, column) for name, column in columns.items()}


class _Typist:
    def __init__(self, sheet: Sheet, decimal: str | None) -> None:
        self.sheet, self.decimal = sheet, decimal

    def column(self, name: str, is_category: bool, like: Array | None) -> Any:
        """Its array; or its readings, if the other columns must say which decimal mark is meant."""
        cells, declared = self.sheet.columns[name], self.sheet.grid.declared_numeric.get(name)
        counts = Counter(cells)
        known = [cell for cell in counts if not is_missing(cell)]
        if declared is False if like is None else like.dtype == object:
            return self._text(name, counts)
        unavailable = [
            c for c in known if len(c) < 5 and c.lower() in NOT_AVAILABLE and not is_category
        ]
        numerals = [cell for cell in known if cell not in unavailable]
        found = {m: x for m, x in readings(numerals).items() if self.decimal in (None, m)}
        if not found or (like is None and known and not numerals):
            self._require_a_category(
                name, counts, numerals, is_category, must_be_numeric=like is not None
            )
            return self._text(name, counts)
        if like is None and (code := next(filter(is_code, numerals), None)):
            self.sheet.notes.append(
                f"`{name}` is read as categories, since {code} is too long for a number"
            )
            return self._text(name, counts)
        values = next(iter(found.values()))
        if is_category and like is None and len(set(values.values())) < len(values):
            self.sheet.notes.append(
                f"in `{name}`, equal numbers that are spelt otherwise are kept apart"
            )
            return self._text(name, counts)
        if len({"%" in cell for cell in numerals}) > 1:
            rare = min(numerals, key=lambda cell: ("%" in cell) == ("%" in numerals[0]))
            raise self.sheet.error(name, rare, f"`{name}` has numbers with and without a % sign")
        if unavailable:
            self.sheet.notes.append(f"in `{name}`, {' and '.join(unavailable)} is read as missing")
        if len(found) == 2 and found["."] != found[","]:
            return found
        self.sheet.marks.update(found if len(found) == 1 else ())
        return self._numbers(name, values)

    def settled(self, name: str, column: Any) -> Array:
        if not isinstance(column, dict):
            return np.asarray(column)
        cell = next(cell for cell in column["."] if column["."][cell] != column[","][cell])
        is_plain = "," not in "".join(column["."]) and self.sheet.grid.separator != ";"
        marks = self.sheet.marks or ({"."} if is_plain else set())
        if len(marks) != 1:
            raise self.sheet.error(
                name,
                cell,
                f"{cell} in `{name}` can be read in two ways; give --decimal point or comma",
            )
        return self._numbers(name, column[min(marks)])

    def _numbers(self, name: str, values: Mapping[str, float]) -> Array:
        cells = self.sheet.columns[name]
        return np.array([values.get(cell, np.nan) for cell in cells])

    def _require_a_category(
        self,
        name: str,
        counts: Counter[str],
        known: list[str],
        is_category: bool,
        *,
        must_be_numeric: bool,
    ) -> None:
        """A column of numbers with a slip in it must not become a column of categories."""
        numerals = [cell for cell in known if is_number(cell)]
        share = sum(counts[cell] for cell in numerals) / max(1, sum(counts[cell] for cell in known))
        odd = [cell for cell in known if not is_number(cell)]
        is_rare = sum(counts[cell] for cell in odd) <= 1 or share > 0.95
        if not must_be_numeric and (
            is_category or share <= 0.5 or not (is_rare or len(numerals) > 10)
        ):
            if numerals and not is_category and share > 0.5:
                self.sheet.notes.append(
                    f"`{name}` is read as categories, "
                    f"because of `{odd[0]}` on {self.sheet.place(name, odd[0])}"
                )
            return
        if not odd:
            mark = self.decimal or max(
                MARKS, key=lambda m: sum(number(c, m) is not None for c in known)
            )
            cell = next(cell for cell in known if number(cell, mark) is None)
            raise self.sheet.error(
                name, cell, f"`{name}` has a decimal {MARKS[mark]}, but this has {cell}"
            )
        advice = (
            ""
            if must_be_numeric
            else "; correct it, write ? if it is missing, or give --categorical"
        )
        raise self.sheet.error(
            name, odd[0], f"`{name}` holds numbers, but this has `{odd[0]}`{advice}"
        )

    def _text(self, name: str, counts: Counter[str]) -> Array:
        spellings: dict[str, str] = {}
        for cell, _ in counts.most_common():
            plain = " ".join(unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split())
            if (usual := spellings.setdefault(plain, cell)) != cell:
                where = self.sheet.place(name, cell)
                self.sheet.notes.append(
                    f"in `{name}`, `{cell}` on {where} is kept apart from `{usual}`"
                )
                break
        return np.array(self.sheet.columns[name], object)
