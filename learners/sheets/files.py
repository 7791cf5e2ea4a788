"""Text files as editors and spreadsheets save them."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path

MAX_BYTES = 50_000_000

Line = tuple[int, list[str]]
"""Its number and its cells."""


def read_text(path: Path, limit: int | None = MAX_BYTES) -> str:
    """UTF-8, UTF-16 or Windows text, with plain line ends. Raises ValueError with the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(limit and limit + 1)
    except OSError as problem:
        raise ValueError(f"cannot read {path}: {problem.strerror}") from None
    if limit and len(data) > limit:
        raise ValueError(f"{path} is above the limit of {limit // 10**6} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise ValueError(f"{path} is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def delimited_lines(path: Path, text: str, separator: str) -> list[Line]:
    """Without the blank ones. Raises ValueError, naming the line."""
    source: Iterable[str] = io.StringIO(text)
    if separator == " ":
        source = (line.replace("\t", " ").strip() + "\n" for line in source)
    reader, number, lines = csv.reader(source, delimiter=separator, skipinitialspace=True), 1, []
    try:
        for cells in reader:
            if reader.line_num > number and any("\n" in c and separator in c for c in cells):
                raise csv.Error("a quotation mark is not closed")
            if any(stripped := [cell.strip() for cell in cells]):
                lines.append((number, stripped))
            number = reader.line_num + 1
    except csv.Error as problem:
        raise ValueError(f"{path}, line {number}: {problem}") from None
    return lines
