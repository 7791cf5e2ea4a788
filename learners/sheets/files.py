"""Text files, in the encodings that editors and spreadsheets save."""

import codecs
import os
import re
from pathlib import Path

import chardet

MAX_BYTES = 50_000_000
UTF_8 = "utf-8"

_WESTERN = [UTF_8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHER_SCRIPTS = ["cp1251", "cp932", "gb18030", "cp949", "big5"]
_WORD_IN_ANOTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}|(?:[\x80-\xff][@-~]){3}")
"""Bytes that suggest `_OTHER_SCRIPTS`. Without this test, `£5` or `año` could be read as those."""


class Unclear(ValueError):
    """A file that cannot be read without help. `remedy` names the option of `tree` to give."""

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
    candidates = _WESTERN + (_OTHER_SCRIPTS if _WORD_IN_ANOTHER_SCRIPT.search(data) else [])
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, no_match_encoding=None
    )
    encoding = given or found["encoding"] or UTF_8
    try:
        text, encoding = data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"`{encoding}` is not an encoding, such as utf-8 or cp1251") from None
    except UnicodeError:
        raise Unclear(f"{path} is not a text file in {encoding}", "give its --encoding") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"{path} is not a text file: line {line} holds a NUL character")
    name = UTF_8 if text.encode(errors="replace") == data else encoding  # ASCII fits any of them
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), name
