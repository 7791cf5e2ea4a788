"""Text files as editors and spreadsheets save them."""

import json
from pathlib import Path

MAX_BYTES = 50_000_000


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
