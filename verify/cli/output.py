"""Where a report goes: the options --format, --out, --columns and --plots."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from verify.cli.writing import is_a_device, require_safe_to_write, write
from verify.errors import BadInput
from verify.reports import sweeps
from verify.reports.columns import require_known
from verify.reports.formats import FORMATS, pytest_file, render, text
from verify.results.result import Section, files_of

_ENDINGS = {ending: name for name, format in reversed(FORMATS.items()) for ending in format.endings}


class Output:
    """Where a report goes. An unusable path raises BadInput here, before any work is done."""

    def __init__(
        self, arguments: Namespace, sections: Sequence[Section], inputs: Iterable[Path | None]
    ) -> None:
        self.out, self.plots, self.inputs = arguments.out, arguments.plots, list(inputs)
        by_ending = _ENDINGS.get(self.out.suffix.lower(), "") if self.out else "text"
        self.format: str = arguments.format or by_ending
        self.columns = [name.strip() for name in arguments.columns.split(",") if name.strip()]
        if self.out:
            require_safe_to_write(self.out, self.format, self.inputs, self.columns)
        if not self.format:
            raise BadInput(f"the ending of {self.out} does not tell its format; add --format")
        if self.columns and self.format in ("json", "junit", "pytest"):
            raise BadInput(f"--columns is for a format with tables, and {self.format} has none")
        require_known(self.columns, sections)
        if self.plots:
            if self.plots.is_file():
                raise BadInput(f"{self.plots} is a file, and --plots needs a folder")
            first = self.plots / "plot.svg" if self.plots.exists() else self.plots
            require_safe_to_write(first, "picture")

    def report(
        self, sections: Sequence[Section], settings: Mapping[str, Any], *, brief: bool = False
    ) -> None:
        self.inputs += files_of(sections)  # the points may have read more than their vetting did
        is_partial = any(section.missing for section in sections)
        folder = self.out.resolve().parent if self.out and not is_a_device(self.out) else Path()
        sections = [replace(section, columns=self.columns) for section in sections]
        beside = self._plots_beside(sections) if self.format == "latex" else {}
        for number, section in enumerate(sections):
            own = [path.as_posix() for (of, path) in beside if of == number]
            sections[number] = replace(section, pictures=own)
        if brief and self.format == "text" and not self.columns:
            self.put(text.overview(sections), is_partial=is_partial)
        else:
            self.put(render(self.format, sections, settings, folder), is_partial=is_partial)
        pictures = {folder / path: content for (_, path), content in beside.items()}
        for ending in (".pdf", ".svg") if self.plots else ():
            pictures |= {self.plots / name: x for _, name, x in sweeps.files(sections, ending)}
        for file, content in pictures.items():
            file.parent.mkdir(exist_ok=True)
            self._write(file, content, "picture", is_partial=is_partial)
        if self.plots:
            self.plots.mkdir(exist_ok=True)

    def _plots_beside(self, sections: Sequence[Section]) -> dict[tuple[int, Path], bytes]:
        """The plots of a LaTeX document, by section number and path relative to the document."""
        if not self.out or is_a_device(self.out):
            return {}
        # pdflatex cannot open every name.
        plain = partial(re.sub, r"[^A-Za-z0-9.]+", "-")
        folder = Path(plain(f"{self.out.stem.replace('.', '-')}-plots").strip("-"))
        named = [replace(section, name=plain(section.name)) for section in sections]
        return {(i, folder / plain(name)): x for i, name, x in sweeps.files(named, ".pdf")}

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
        require_safe_to_write(file, format, self.inputs, self.columns)
        write(file, content)
