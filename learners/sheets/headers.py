"""Telling a header from an example."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from learners.sheets.cells import BLANKS, MISSING, is_gap, is_placeholder
from learners.sheets.numerals import amount, is_number

Rows = Sequence[Sequence[str]]

_ANSWERS = ("yes", "no", "true", "false")


class Expected(NamedTuple):
    """What the caller knows of a table before it is read."""

    names: Collection[str] = ()
    """Column names that the header should hold."""
    is_example: Callable[[Sequence[str]], bool] | None = None

    def named_in(self, cells: Sequence[str]) -> int:
        return len(set(map(folded, self.names)) & set(map(folded, cells)))

    def is_foreign(self, cells: Sequence[str]) -> bool:
        """Whether a line is known to be neither the expected header nor an example."""
        return bool(self.is_example and not self.is_example(cells) and not self.named_in(cells))


class HeaderEvidence(NamedTuple):
    """How the cells of a first row compare with the columns below them."""

    recurring: int
    """The number of cells that occur again in their column."""
    numbers: int
    """The number of numeric cells above numeric columns."""
    unlike: int
    """The number of cells that are unlike their column. A clear case counts twice."""
    heads_numbers: bool
    """Whether a word stands above numbers."""

    @property
    def like(self) -> int:
        return self.recurring + self.numbers


def folded(name: str) -> str:
    """A column's name in lower case, without spaces, underscores, points or hyphens."""
    return re.sub(r"[\s_.-]", "", name.casefold()) or name


def is_word(cell: str) -> bool:
    """Whether a cell could be a name. A number, `NA`, `yes` or one Latin letter is a value."""
    is_letter = len(cell) == 1 and cell.isascii()
    return not (is_letter or is_number(cell) or is_placeholder(cell) or cell.lower() in _ANSWERS)


def header_evidence(rows: Rows) -> HeaderEvidence:
    first, *below = rows
    if 10 * below.count(first) <= len(below):  # joined files repeat their header
        below = [row for row in below if row != first]
    recurring, numbers, unlike, heads_numbers = 0, 0, 0, False
    for i, top in enumerate(first):
        rest = [row[i] for row in below if row[i] not in BLANKS]
        sample = [cell for cell in rest[:100] if not is_gap(cell)]
        units = [found.unit for found in map(amount, sample) if found]
        is_numeric, own = len(units) > 0.8 * len(sample), amount(top)
        if own and (is_number(top) or own.unit in units) and (is_numeric or top in rest):
            numbers += 1
        elif top in rest or top == MISSING:
            recurring += 1
        elif is_numeric and not is_gap(top):
            unlike, heads_numbers = unlike + 2, True
        elif top and not is_numeric and len(set(rest)) < len(rest):
            unlike += 2 if 4 * len(set(rest)) <= len(rest) else 1
    return HeaderEvidence(recurring, numbers, unlike, heads_numbers)


def has_header(rows: Rows, expected: Expected) -> bool | None:
    """Whether the first of these rows names the columns. None if that cannot be told."""
    first = list(rows[0])
    if 2 * expected.named_in(first) > len(expected.names):
        return True
    if expected.is_example:
        return not expected.is_example(first)
    counting = [str(i) for i in range(len(first))]
    if first == ["", *counting[:-1]] or (len(first) > 3 and first == counting):
        return True
    evidence = header_evidence(rows)
    if not evidence.like or evidence.unlike > 2 * evidence.like:
        return True
    if evidence.unlike > 1 and not evidence.recurring:  # names such as years, beside a word
        names = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 10]
        return True if len(names) >= evidence.like > 1 and names == sorted(set(names)) else None
    are_names = all(map(is_word, first)) and len(set(first)) == len(first)
    words_above_numbers = evidence.heads_numbers and not evidence.numbers
    if words_above_numbers and (are_names or evidence.unlike > evidence.like):
        return True
    if are_names and (evidence.unlike or _is_named_after_values(rows)):
        return None
    return False if evidence.like > evidence.unlike else None


def _is_named_after_values(rows: Rows) -> bool:
    """Whether many columns may be named after a value, like `smoker` over smoker, non-smoker."""
    others = [set(column) - {column[0], *BLANKS} for column in zip(*rows, strict=True)]
    unrelated = [sum(top not in x for x in xs) for top, xs in zip(rows[0], others, strict=True)]
    return 3 * sum(count <= 1 for count in unrelated) >= len(unrelated)
