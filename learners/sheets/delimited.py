"""Text whose cells are separated by one character, as in CSV."""

import csv
import re
from collections import Counter
from pathlib import Path
from statistics import median_low

from learners.sheets.cells import Grid, Line

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def read_delimited(path: Path, lines: list[str], separator: str | None) -> Grid:
    """The cells of these lines. The separator is detected unless given. Raises ValueError."""
    csv.field_size_limit(2**31 - 1)  # the file's size is limited already
    if announced := re.fullmatch(r'"?sep=(.)"?', lines[0]):  # as Excel writes it
        separator, lines[0] = separator or announced[1], ""
    separator = separator or _separator(lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    form = f"text separated by {SEPARATORS.get(separator, repr(separator))}"
    return Grid(path, _split(path, lines, separator), form, separator)


def _separator(lines: list[str]) -> str:
    """The character that cuts the most lines into equally many cells; a space as a last resort."""
    sample = [line for line in lines if line and not line.isspace()][:500] or [""]

    def share(separator: str) -> float:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in sample)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / len(sample)

    best, words = max("\t;|,，", key=share), [line.split() for line in sample]
    has_decimal_commas = all(re.fullmatch(r"[^,]*|-?\d+,\d+", w) for row in words for w in row)
    if best == "," and has_decimal_commas and median_low(map(len, words)) > 1:
        return " "
    return best if share(best) >= 0.4 or (share(best) and " " not in "".join(sample)) else " "


def _split(path: Path, lines: list[str], separator: str) -> list[Line]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number, width = 1, 1
    found: list[Line] = []
    for cells in reader:
        # A cell may span lines. If those are whole rows, a stray quotation mark has joined them.
        if reader.line_num > number and any("\n" in c and separator in c for c in cells):
            joined = list(filter(None, lines[number - 1 : reader.line_num]))[:2]
            if all(line.count(separator) >= width - 1 for line in joined):
                raise ValueError(f"{path}, line {number}: a quotation mark is not closed")
        if any(stripped := [cell.strip() for cell in cells]):
            found.append((number, stripped))
            width = len(cells)
        number = reader.line_num + 1
    return found
