"""Text files, in the encodings that editors and spreadsheets save."""

import codecs
import os
from pathlib import Path

from charset_normalizer import from_bytes

MAX_BYTES = 50_000_000
UTF_8 = "utf-8"

_RARITY = {
    **dict.fromkeys(["utf_8", "utf_16", "utf_32"], 0),
    "cp1252": 1,
    **dict.fromkeys(["cp1251", "cp932", "gb18030"], 4),
    **dict.fromkeys(["cp949", "cp950"], 6),
    **dict.fromkeys(["utf_16_le", "utf_16_be"], 10),
}
"""The encodings that are recognised, and how many times less garbled than Windows-1252 a text
must look in each. A short file is valid in several, and unweighted the library takes `não` for
Japanese. ASCII must not be listed: with it, the library stops at the first plausible match."""


class Unclear(ValueError):
    """A file that cannot be read as it stands, with the option of `tree` that would help."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy


def read_bytes(path: Path, limit: int | None) -> bytes:
    """The file's content. Raises ValueError; for a file above the limit, without reading it."""
    try:
        with path.open("rb") as file:
            size, data = os.fstat(file.fileno()).st_size, b""
            if limit is None or size <= limit:
                data = file.read(limit + 1 if limit and not size else -1)  # a pipe states no size
    except OSError as problem:
        raise ValueError(f"cannot read {path}: {problem.strerror}") from None
    if limit is not None and max(size, len(data)) > limit:
        raise ValueError(f"{path} is above the limit of {limit / 10**6:,g} MB")
    return data


def read_text(path: Path, limit: int | None = MAX_BYTES) -> str:
    """The file's text, with plain line ends. Raises ValueError."""
    return text_and_encoding(path, limit)[0]


def text_and_encoding(path: Path, limit: int | None, given: str | None = None) -> tuple[str, str]:
    """The file's text, with plain line ends, and the name of its encoding. Raises ValueError."""
    data = read_bytes(path, limit)
    encoding = given or _likeliest_encoding(data)
    try:
        text, encoding = data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"`{encoding}` is not an encoding, such as utf-8 or cp1251") from None
    except UnicodeError:
        raise Unclear(f"{path} is not a text file in {encoding}", "give its --encoding") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"{path} is not a text file: line {line} holds a NUL character")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding


def _likeliest_encoding(data: bytes) -> str:
    # This threshold admits any text, however full of symbols, but not UTF-16 taken byte by byte.
    matches = from_bytes(data, threshold=3, cp_isolation=[*_RARITY], preemptive_behaviour=False)
    doubts = {e: (m.chaos + 0.1) * _RARITY[e] for m in matches for e in m.could_be_from_charset}
    return min(doubts, key=doubts.__getitem__, default=UTF_8)
