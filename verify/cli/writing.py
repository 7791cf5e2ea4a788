"""Writing files without losing any: every command that writes goes through here."""

import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from learners.sheets.files import MAX_BYTES
from verify.errors import BadInput
from verify.reports import plots
from verify.reports.formats import FORMATS, csv, pytest_file

_ONE_OF_OURS = re.compile(r'\A(\{"format": |<\?xml|<!DOCTYPE html|Read )|\d claims?, [\d,]+ point')


def is_a_device(path: Path) -> bool:
    """True if the path exists and is no ordinary file, as with /dev/stdout or a pipe."""
    return path.exists() and not path.is_file()


def require_safe_to_write(
    out: Path, format: str, inputs: Iterable[Path | None] = (), columns: Sequence[str] = ()
) -> None:
    """Raise BadInput if the path cannot be written, or if that would replace the user's work."""
    target = out.resolve()
    needed = [target] if is_a_device(target) else [target, target.parent]
    is_permitted = all(os.access(path, os.W_OK) for path in needed if path.exists())
    if target.is_dir() or not target.parent.is_dir() or not is_permitted:
        raise BadInput(f"cannot write to {out}")
    if any(given and _is_the_same(given, target) for given in inputs):
        raise BadInput(f"{out} is also an input; choose another name for the output")
    if ".toml" in (out.suffix.lower(), target.suffix.lower()):
        raise BadInput(f"{out} looks like a claim file; choose another name for the output")
    if target.is_file() and _holds_other_work(target, format, columns):
        raise BadInput(f"{out} holds other code, claims or data; choose another name, or delete it")


def _is_the_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other


def _holds_other_work(file: Path, format: str, columns: Sequence[str]) -> bool:
    """True if the file holds anything but an earlier report.

    An ending such as .json is enough to mark a report. Inputs may end in .csv or .py too, so those
    files are judged by their content.
    """
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        text = opened.read(MAX_BYTES)
    if not text.strip():
        return False
    if format == "csv":
        return not csv.is_a_report(text, columns)
    if format == "pytest":
        return not pytest_file.is_an_export(text)
    with suppress(ValueError, RecursionError):
        if tomllib.loads(text):
            return True
    endings = FORMATS[format].endings if format in FORMATS else plots.ENDINGS
    return file.suffix.lower() not in endings and not _ONE_OF_OURS.search(text)


def write(out: Path, content: bytes) -> None:
    """Replace the file atomically, so that a failure leaves the old one whole."""
    target = out.resolve()
    draft = target.with_name(f".tightbound-{os.getpid()}.part")
    try:
        if is_a_device(out):
            out.write_bytes(content)
            return
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as problem:
        raise BadInput(f"cannot write to {out}: {problem.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
