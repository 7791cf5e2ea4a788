"""Reports in each format. A renderer reads only plain data, and runs no user code."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bounds.syntax import suggestion
from verify.claim import BadInput
from verify.reports import as_json, junit, latex, markdown, page, spreadsheet, standalone, text
from verify.reports.blocks import Block
from verify.results import Section

RENDERERS: dict[str, Callable[[Sequence[Section], Mapping[str, Any]], str]] = {
    "text": text.render,
    "json": as_json.render,
    "markdown": markdown.render,
    "latex": latex.render,
    "csv": spreadsheet.render,
    "html": page.render,
    "junit": junit.render,
    "pytest": standalone.render,
}
LAYOUTS: dict[str, Callable[[Sequence[Block]], str]] = {
    "text": text.document,
    "markdown": markdown.document,
    "latex": latex.document,
    "html": page.document,
}
"""The formats that can show any paragraphs and tables."""


def render(format: str, sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    if format not in RENDERERS:
        raise BadInput(f"there is no format {format!r}. {suggestion(format, RENDERERS)}")
    return RENDERERS[format](sections, settings)
