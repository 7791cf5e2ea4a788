"""Whether a column holds numbers, and which of its cells stand for a missing one."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from learners.sheets.cells import is_gap
from learners.sheets.numerals import BARE, amount, is_currency

_MOST_GRADES = 5
"""Up to this many distinct whole numbers beside a word may be grades, as in 2, 4 and `more`."""
_GRADE = re.compile(r"\d-?")


class Survey(NamedTuple):
    """A column's distinct cells, divided into numbers, missing values and the rest."""

    digits: dict[str, str]
    """For each number in the column's unit, its digits."""
    unit: str
    gaps: list[str]
    """Cells that mean a missing number, if the column is one of numbers."""
    odd: list[str]
    """Every other cell."""


def survey(counts: Counter[str], known_gaps: Collection[str] = ()) -> Survey:
    """The survey of a column, given how often each cell that is not blank occurs."""
    digits = {cell: cell for cell in filter(BARE.fullmatch, counts)}
    amounts = {cell: amount(cell) for cell in counts if cell not in digits}
    units = Counter({"": sum(map(counts.__getitem__, digits))})
    for cell, found in amounts.items():
        if found:
            units[found.unit] += counts[cell]
    unit = max(units, key=lambda unit: (units[unit], is_currency(unit)))
    if not unit or is_currency(unit):  # often only some amounts show their currency
        unit = max(filter(is_currency, units), key=units.__getitem__, default="")
    else:
        amounts, digits = amounts | dict.fromkeys(digits), {}
    allowed = (unit, "") if is_currency(unit) else (unit,)
    digits |= {cell: x.digits for cell, x in amounts.items() if x and x.unit in allowed}
    if all(map(_GRADE.fullmatch, digits)):  # then `2-` is a school mark, and not minus 2
        digits = {cell: cell for cell in digits if cell.isdecimal()}
    gaps: list[str] = []
    odd: list[str] = []
    for cell in amounts:
        if cell not in digits:
            (gaps if is_gap(cell) or cell in known_gaps else odd).append(cell)
    if _is_one_word_for_missing(odd, counts, digits.values()):
        gaps, odd = gaps + odd, []
    return Survey(digits, unit, gaps, odd)


def _is_one_word_for_missing(odd: list[str], counts: Counter[str], digits: Collection[str]) -> bool:
    """Whether the only non-number is one recurring word, which then likely means "missing"."""
    if len(words := {cell.casefold() for cell in odd}) != 1:
        return False
    is_value = any(map(str.isdigit, odd[0])) or words.pop().lstrip("+-") in ("inf", "infinity", "∞")
    are_grades = len(digits) <= _MOST_GRADES and all(map(str.isdecimal, digits))
    return not is_value and not are_grades and sum(counts[cell] for cell in odd) > 1
