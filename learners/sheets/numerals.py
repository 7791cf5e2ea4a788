"""Numbers as people write them: with grouped digits, a sign of any style, a currency or a unit."""

import calendar
import re
import string
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

MARKS = {".": "point", ",": "comma"}

_GROUPING = {".": ",", ",": "."}
_PAIRS = {".": r"(?:,\d\d)*", ",": ""}
"""The pattern of digits grouped in pairs, as in India's 1,20,000."""
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}{_PAIRS[mark]}(?:[{group} ']\d{{3}})+)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?"
    )
    for mark, group in _GROUPING.items()
}
"""For each decimal mark, the pattern of a number."""
BARE = re.compile("|".join(form.pattern for form in _FORMS.values()))
"""A number with nothing around it."""
_TYPOGRAPHY = str.maketrans("−–—’\u00a0\u2009\u202f，．－＋（）％", "---'   ,.-+()%")
_AMOUNT = re.compile(
    r"""(?P<open>[-+(]?)\ *(?P<before>[^\d\s().,+-]{1,4}\.?\ *)?(?P<inner>[-+(]?)\ *
    (?:(?P<digits>[.,]?\d(?:[\d.,'\ ]*\d)?(?:[eE][-+]?\d+)?)(?:[.,]-+)?|-+)
    (?P<close>\)|-(?!\w))?(?P<after>\ *(?:[^\d\s().,+-][^\d\s()+-]{0,11}))?(?P<end>\)?)""",
    re.VERBOSE,
)
_MONTHS = {*calendar.month_abbr, *calendar.month_name}
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}


class Numeral(str):
    """A cell that its file stores as a number, so that its decimal mark is known to be a point."""

    __slots__ = ()


class Amount(NamedTuple):
    """A number and its unit. `digits` keeps the sign, decimal mark and grouping."""

    digits: str
    unit: str = ""


def amount(cell: str) -> Amount | None:
    """The number in a cell, or None if it holds anything else, such as a code.

    >>> amount("$(1,551.00)"), amount("12 kg"), amount("Room 12")
    (Amount(digits='-1,551.00', unit='$'), Amount(digits='12', unit='kg'), None)
    """
    if BARE.fullmatch(cell):
        return Amount(cell)
    if not (found := _AMOUNT.fullmatch(cell.translate(_TYPOGRAPHY))):
        return None
    start, before, inner, digits, close, after, end = found.groups("")
    sign, unit = _SIGNS.get(start + inner + close + end), " ".join(f"{before} {after}".split())
    if not digits:  # accountants write a currency and a dash for zero
        return Amount("0", unit) if is_currency(unit) else None
    if sign is None or not BARE.fullmatch(digits):
        return None
    is_fit = (not before or _is_prefix(before, digits)) and (not after or _is_suffix(after))
    return Amount(sign + digits, unit) if is_fit else None


def _is_prefix(text: str, digits: str) -> bool:
    """Whether text before digits is a currency, as in `$5`, `kr 5`, `RM5.00`; not `Day 5`, `A5`."""
    letters = text.rstrip("./ ")
    is_abbreviation = len(letters) <= 2 and letters != text and letters.lower() not in ("no", "nr")
    has_cents = (len(letters) in (2, 3) or letters == "R") and re.search(r"[.,]\d\d", digits)
    return is_currency(text.strip()) or (letters.isalpha() and bool(is_abbreviation or has_cents))


def _is_suffix(text: str) -> bool:
    """Whether text after digits is a unit, and not part of a code or a date as in `3B`, `3 May`."""
    unit = text.strip()
    if (len(text) == 1 and text in string.ascii_letters) or unit in _MONTHS:
        return False
    return unit[0].isalpha() or unit[0] in "%‰°℃" or is_currency(unit)


@cache
def is_currency(unit: str) -> bool:
    """Whether this is a currency's sign, alone or with letters as in `R$`, or its ISO code."""
    if signs := [character for character in unit if not character.isalpha()]:
        return len(signs) == 1 and unicodedata.category(signs[0]) == "Sc"
    if not re.fullmatch("[A-Z]{3}", unit):
        return False
    from babel.core import get_global  # slow to import

    return unit in get_global("all_currencies")


def is_word_unit(unit: str) -> bool:
    """Whether this unit, unlike % or a currency, could as well be part of a category's name."""
    return unit not in ("", "%") and not is_currency(unit)


def is_number(cell: str) -> bool:
    """Whether the cell is a number whatever its column holds: a bare one, money or a percentage."""
    found = amount(cell)
    return found is not None and not is_word_unit(found.unit)


def number(digits: str, mark: str) -> float | None:
    """The value of an amount's digits with this decimal mark, or None if they do not allow it."""
    if type(digits) is Numeral:
        return float(digits)
    if not _FORMS[mark].fullmatch(digits):
        return None
    ungrouped = digits.replace(_GROUPING[mark], "").replace(" ", "").replace("'", "")
    return float(ungrouped.replace(mark, "."))


def readings(digits: Mapping[str, str]) -> dict[str, dict[str, float]]:
    """For each decimal mark that suits the digits of all these cells, the cells' values."""
    found = {}
    for mark in MARKS:
        values = {}
        for cell, text in digits.items():
            if (value := number(text, mark)) is None:
                break
            values[cell] = value
        else:
            found[mark] = values
    return found
