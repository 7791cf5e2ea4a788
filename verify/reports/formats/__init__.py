"""Reports in each format. A renderer reads only plain data, and runs no user code."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from bounds.formulas.syntax import suggestion
from verify.errors import BadInput
from verify.reports.blocks import Block
from verify.reports.formats import as_json, csv, html, junit, latex, markdown, pytest_file, text
from verify.results.result import Section

RENDERERS: dict[str, Callable[[Sequence[Section], Mapping[str, Any]], str]] = {
    "text": text.render,
    "json": as_json.render,
    "markdown": markdown.render,
    "latex": latex.render,
    "csv": csv.render,
    "html": html.render,
    "junit": junit.render,
    "pytest": pytest_file.render,
}
LAYOUTS: dict[str, Callable[[Sequence[Block]], str]] = {
    "text": text.document,
    "markdown": markdown.document,
    "latex": latex.document,
    "html": html.document,
}
"""The formats that can show any paragraphs and tables."""


def render(
    format: str, sections: Sequence[Section], settings: Mapping[str, Any], folder: Path = Path()
) -> str:
    """The report, for a file in this folder."""
    if format not in RENDERERS:
        raise BadInput(f"there is no format {format!r}. {suggestion(format, RENDERERS)}")
    return RENDERERS[format]([s.seen_from(folder.resolve()) for s in sections], settings)
