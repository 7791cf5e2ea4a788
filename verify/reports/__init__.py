"""Reports in each format. A renderer reads only plain data, and runs no user code."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bounds.syntax import suggestion
from verify.claim import BadInput
from verify.reports import as_json, junit, markdown, standalone, text
from verify.results import Section

RENDERERS: dict[str, Callable[[Sequence[Section], Mapping[str, Any]], str]] = {
    "text": text.render,
    "json": as_json.render,
    "markdown": markdown.render,
    "junit": junit.render,
    "pytest": standalone.render,
}


def render(format: str, sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    if format not in RENDERERS:
        raise BadInput(f"there is no format {format!r}. {suggestion(format, RENDERERS)}")
    return RENDERERS[format](sections, settings)
