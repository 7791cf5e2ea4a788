"""Turning a sheet's text into numbers and categories, with a note for each guess or change."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np

from learners.data.numeric import Survey, survey
from learners.protocols import Array
from learners.sheets.cells import BLANKS, MISSING, failure
from learners.sheets.numerals import MARKS, is_currency, is_word_unit, number, readings
from learners.sheets.sheet import Sheet

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—", "''\"\"----")


@dataclass
class Column:
    """A column's floats or texts, with the conventions that a test file must share."""

    values: Array
    unit: str = ""
    gaps: Collection[str] = ()
    spellings: dict[str, str] = field(default_factory=dict)

    @property
    def is_text(self) -> bool:
        return bool(self.values.dtype == object)


@dataclass
class Typist:
    """Decides what each column of a sheet holds, and reads it. Raises ValueError."""

    sheet: Sheet
    categorical: Collection[str]
    missing: Collection[str] = ()
    decimal: str | None = None
    marks: set[str] = field(default_factory=set)
    """The decimal marks that unambiguous columns use. The ambiguous columns follow them."""

    def columns(self, like: Mapping[str, Column]) -> dict[str, Column]:
        """All the columns. One that is also in `like` is read as the same type."""
        found = {name: self._column(name, like.get(name)) for name in self.sheet.columns}
        return {
            name: column if isinstance(column, Column) else self._with_guessed_mark(name, column)
            for name, column in found.items()
        }

    def _column(self, name: str, like: Column | None) -> Column | Survey:
        """The column; or its survey, if its decimal mark must be inferred from other columns."""
        counts = self._counts(name)
        if like.is_text if like else self.sheet.grid.declared_numeric.get(name) is False:
            return self._text(name, counts, like)
        found = survey(counts, like.gaps if like else ())
        is_free_category = name in self.categorical and not like
        if not like and not self._holds_numbers(name, counts, found):
            return self._text(name, counts)
        if like:
            self._require_like(name, found, like)
        options = {m: x for m, x in readings(found.digits).items() if self.decimal in (None, m)}
        is_ambiguous = len(options) == 2 and options["."] != options[","]
        if is_free_category and (not options or is_ambiguous):
            return self._text(name, counts)
        if not options:
            raise self._mixed_marks(name, found)
        values = next(iter(options.values()))
        if is_free_category and len(set(values.values())) < len(values):
            self.sheet.note(f"in `{name}`, equal numbers with different spellings are kept apart")
            return self._text(name, counts)
        self.marks.update(options if len(options) == 1 else ())
        return found if is_ambiguous else self._numbers(name, found, values)

    def _counts(self, name: str) -> Counter[str]:
        """How often each value occurs. Errors and the user's words for missing are not values."""
        counts = Counter(self.sheet.columns[name])
        is_declared = name in self.sheet.grid.declared_numeric
        errors = [cell for cell in counts if cell[:1] == "#" and failure(cell) and not is_declared]
        for cell in errors:
            where = self.sheet.place(name, cell)
            self.sheet.note(f"in `{name}`, {failure(cell)} is read as missing, first on {where}")
        codes = {number(word, ".") for word in self.missing} - {None}  # -999 is -999.0 too
        coded = [cell for cell in counts if number(cell, ".") in codes] if codes else []
        for cell in (*BLANKS, *self.missing, *errors, *coded):
            del counts[cell]
        return counts

    def _holds_numbers(self, name: str, counts: Counter[str], found: Survey) -> bool:
        """Whether the column is numeric. Raises if it looks like numbers with a typo."""
        digits, unit, gaps, odd = found
        if not digits or name in self.sheet.grid.declared_numeric:
            return bool(digits) or not counts
        if name in self.categorical and (unit or gaps or odd):
            return False
        numbers, others = (sum(counts[cell] for cell in cells) for cells in (digits, odd))
        if odd and numbers > others and (len(digits) > 1 or not unit):
            is_rare = others == 1 or numbers > 19 * others
            if len(digits) > 10 or (is_rare and not is_word_unit(unit)):  # allows 1 day, 2 days
                advice = "correct it, or give --missing or --categorical"
                cause = _not_a_number(name, unit, odd[0])
                raise self.sheet.error(name, odd[0], f"{cause}; {advice}")
            where = self.sheet.place(name, odd[0])
            self.sheet.note(f"`{name}` is read as categories, because of `{odd[0]}` on {where}")
        code = next((x for x in digits if len(x) > 15 and x.lstrip("+-").isdigit()), None)
        if code and not odd:
            self.sheet.note(f"`{name}` is read as categories, since {code} is too long a number")
        return not odd and not code

    def _require_like(self, name: str, found: Survey, like: Column) -> None:
        is_rescaled = found.unit != like.unit and not is_currency(found.unit + like.unit)
        if odd := found.odd or (list(found.digits) if is_rescaled else []):
            raise self.sheet.error(name, odd[0], _not_a_number(name, like.unit, odd[0]))

    def _mixed_marks(self, name: str, found: Survey) -> ValueError:
        misfits = {m: [c for c, x in found.digits.items() if number(x, m) is None] for m in MARKS}
        mark = self.decimal or min(MARKS, key=lambda mark: len(misfits[mark]))
        cell = misfits[mark][0]
        cause = f"`{name}` has a decimal {MARKS[mark]}, but this has {cell}"
        return self.sheet.error(name, cell, cause)

    def _with_guessed_mark(self, name: str, found: Survey) -> Column:
        """A column of numbers such as 1,250, whose mark could be decimal or group thousands."""
        options = readings(found.digits)
        cell = next(cell for cell in found.digits if options["."][cell] != options[","][cell])
        marks, separator = self.marks, self.sheet.grid.separator
        if not marks and (mark := _likely_mark(found, separator)):
            marks = {mark}
            if (separator, mark) != (",", "."):
                guess = f"`{name}` is taken to have a decimal {MARKS[mark]}"
                self.sheet.note(f"{guess}, which {cell} leaves open; --decimal settles that")
        if len(marks) != 1:
            cause = f"{cell} in `{name}` can be read in two ways; give --decimal point or comma"
            raise self.sheet.error(name, cell, cause)
        return self._numbers(name, found, options[min(marks)])

    def _numbers(self, name: str, found: Survey, values: Mapping[str, float]) -> Column:
        if found.gaps:
            words = " or ".join(f"`{cell}`" for cell in found.gaps)
            self.sheet.note(f"in `{name}`, {words} is read as missing")
        if is_word_unit(found.unit):
            self.sheet.note(f"`{name}` is read as numbers with the unit `{found.unit}`")
        numbers = [values.get(cell, np.nan) for cell in self.sheet.columns[name]]
        return Column(np.array(numbers), found.unit, found.gaps)

    def _text(self, name: str, counts: Counter[str], like: Column | None = None) -> Column:
        """A column of categories. Cells that differ only in typography, such as quotes, are one."""
        spellings, values = dict(like.spellings if like else {}), {}
        is_declared = name in self.sheet.grid.declared_numeric
        for cell, _ in counts.most_common():
            plain = cell if cell.isascii() else normalize("NFKC", cell).translate(_TYPOGRAPHY)
            plain = cell if is_declared else " ".join(plain.split())
            values[cell] = spellings.setdefault(plain, cell)
        lookalikes: dict[str, str] = {}
        for cell in spellings.values():
            plain = cell.casefold().rstrip(".")
            if (usual := lookalikes.setdefault(plain, cell)) != cell and cell in counts:
                where = self.sheet.place(name, cell)
                self.sheet.note(f"in `{name}`, `{cell}` on {where} is kept apart from `{usual}`")
                break
        cells = [values.get(cell, MISSING) for cell in self.sheet.columns[name]]
        return Column(np.array(cells, object), spellings=spellings)


def _not_a_number(name: str, unit: str, cell: str) -> str:
    return f"`{name}` holds numbers{f' in {unit}' if unit else ''}, but this has `{cell}`"


def _likely_mark(found: Survey, separator: str) -> str:
    """The likely decimal mark of numbers such as 1.250 or 1,250; empty if it cannot be told."""
    marked = [text for text in found.digits.values() if "." in text or "," in text]
    has_commas, has_whole = "," in "".join(marked), len(marked) < len(found.digits)
    ends_in_zero = [text.endswith("0") for text in marked]
    # A program pads all of a column to three decimals or none, so 850 and 1.200 suggest groups.
    suggests_groups = has_whole or all(ends_in_zero)
    may_be_cents = not has_commas and (separator == "," or not any(ends_in_zero))
    if suggests_groups and is_currency(found.unit) and not may_be_cents:
        return "." if has_commas else ","
    if separator == ",":  # those who write decimal commas separate cells otherwise
        return "." if has_commas or not (has_whole and any(ends_in_zero)) else ""
    return "" if has_commas or suggests_groups or separator == ";" else "."
