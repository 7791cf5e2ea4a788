"""Where a report goes, and keeping everything else away from there."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from verify.cli.arguments import FORMATS
from verify.errors import BadInput
from verify.reports import sweeps
from verify.reports.formats import pytest_file, render, text
from verify.results.result import Section

_ENDINGS = {ending: name for name, endings in FORMATS.items() for ending in endings}


@contextmanager
def quiet_stdout() -> Iterator[None]:
    """Send whatever users' modules print on import, compiled code included, to standard error."""
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)


def require_writable(out: Path, inputs: Iterable[Path | None] = ()) -> None:
    """An unusable path is refused before the work, and not after it."""
    target = out.resolve()
    is_device = target.exists() and not target.is_file()
    needed = [target] * target.exists() + [target.parent] * (not is_device)
    is_permitted = all(os.access(path, os.W_OK) for path in needed)
    if target.is_dir() or not target.parent.is_dir() or not is_permitted:
        raise BadInput(f"cannot write to {out}")
    if any(given and given.resolve() == target for given in inputs):
        raise BadInput(f"{out} is also an input; choose another name for the output")


def write(out: Path, content: bytes) -> None:
    """A file is replaced at one stroke, so that a failure leaves the old one whole."""
    target = out.resolve()
    draft = target.with_name(f".tightbound-{os.getpid()}.part")
    try:
        if out.exists() and not out.is_file():  # a device or a pipe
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


class Output:
    """The options --format, --out and --plots, known to be usable."""

    def __init__(self, arguments: Namespace, inputs: Iterable[Path | None]) -> None:
        self.out, self.plots, self.format = arguments.out, arguments.plots, arguments.format
        if self.out:
            _require_harmless(self.out)
            require_writable(self.out, inputs)
            if not (self.format or self.out.suffix.lower() in _ENDINGS):
                raise BadInput(f"the ending of {self.out} does not tell its format; add --format")
        self.format = self.format or (_ENDINGS[self.out.suffix.lower()] if self.out else "text")
        if self.plots and self.plots.is_file():
            raise BadInput(f"{self.plots} is a file, and --plots needs a folder")
        if self.plots:
            require_writable(self.plots / "plot.svg" if self.plots.exists() else self.plots)

    def put(self, report: str) -> None:
        """If the file cannot be written after all, the report is printed and so is not lost."""
        try:
            if self.out:
                return write(self.out, report.encode(errors="backslashreplace"))
        except BadInput:
            print(report, end="")
            raise
        return print(report, end="")

    def report(
        self, sections: Sequence[Section], settings: Mapping[str, Any], *, brief: bool = False
    ) -> None:
        is_brief = brief and self.format == "text"
        self.put(text.overview(sections) if is_brief else render(self.format, sections, settings))
        if self.plots:
            self.plots.mkdir(exist_ok=True)
            for name, content in sweeps.files(sections):
                write(self.plots / name, content)


def _require_harmless(out: Path) -> None:
    if out.suffix == ".toml":
        raise BadInput(f"{out} looks like a claim file; choose another name for the report")
    if out.suffix == ".py" and out.is_file() and not pytest_file.is_an_export(out.read_bytes()):
        raise BadInput(f"{out} holds other code, which the export would overwrite")
