"""Where a report goes: the options --format, --out and --plots."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from verify.cli.arguments import FORMATS
from verify.cli.writing import is_a_device, require_safe_to_write, write
from verify.errors import BadInput
from verify.reports import sweeps
from verify.reports.formats import pytest_file, render, text
from verify.results.result import Section, files_of

_ENDINGS = {ending: name for name, endings in FORMATS.items() for ending in endings}


class Output:
    """Where a report goes. An unusable path raises BadInput here, before any work is done."""

    def __init__(self, arguments: Namespace, inputs: Iterable[Path | None]) -> None:
        self.out, self.plots, self.inputs = arguments.out, arguments.plots, list(inputs)
        by_ending = _ENDINGS.get(self.out.suffix.lower(), "") if self.out else "text"
        self.format: str = arguments.format or by_ending
        if self.out:
            require_safe_to_write(self.out, self.format, self.inputs)
        if not self.format:
            raise BadInput(f"the ending of {self.out} does not tell its format; add --format")
        if self.plots and self.plots.is_file():
            raise BadInput(f"{self.plots} is a file, and --plots needs a folder")
        if self.plots:
            first = self.plots / "plot.svg" if self.plots.exists() else self.plots
            require_safe_to_write(first, "picture")

    def report(
        self, sections: Sequence[Section], settings: Mapping[str, Any], *, brief: bool = False
    ) -> None:
        self.inputs += files_of(sections)  # the points may have read more than their vetting did
        is_partial = any(section.missing for section in sections)
        folder = self.out.resolve().parent if self.out and not is_a_device(self.out) else Path()
        if brief and self.format == "text":
            self.put(text.overview(sections), is_partial=is_partial)
        else:
            self.put(render(self.format, sections, settings, folder), is_partial=is_partial)
        if self.plots:
            self.plots.mkdir(exist_ok=True)
            for name, content in sweeps.files(sections):
                self._write(self.plots / name, content, "picture", is_partial=is_partial)

    def put(self, report: str, *, is_partial: bool = False) -> None:
        """Write or print the report. If writing fails it is printed, so that it is not lost."""
        if not self.out:
            return print(report, end="")
        try:
            content = report.encode(errors="backslashreplace")
            if self.format == "pytest" and self.out.is_file():
                content = pytest_file.added_to(self.out.read_bytes(), content)
            return self._write(self.out, content, self.format, is_partial=is_partial)
        except BadInput:
            print(report, end="")
            raise

    def _write(self, file: Path, content: bytes, format: str, *, is_partial: bool) -> None:
        """Write one file. A partial report goes beside an existing file, and not over it."""
        if is_partial and file.is_file() and file.stat().st_size:
            kept, file = file, file.with_stem(f"{file.stem}.partial")
            print(f"{kept} is kept; the unfinished report is in {file}.", file=sys.stderr)
        require_safe_to_write(file, format, self.inputs)
        write(file, content)
