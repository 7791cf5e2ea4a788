"""Reports in each format. A renderer reads only plain data, and runs no user code.

`--help` reads the table of formats, so nothing slow is imported until a report is made.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.results.result import Section


class ReportFormat(NamedTuple):
    module: str
    """It has `render(sections, settings)`, and `document(blocks)` if it can show any blocks."""
    endings: Sequence[str]

    @property
    def renderer(self) -> Any:
        return import_module(self.module, __name__)


FORMATS = {
    "text": ReportFormat(".text", [".txt"]),
    "json": ReportFormat("verify.results.json_file", [".json"]),
    "markdown": ReportFormat(".markdown", [".md"]),
    "latex": ReportFormat(".latex", [".tex"]),
    "csv": ReportFormat(".csv", [".csv"]),
    "html": ReportFormat(".html", [".html", ".htm"]),
    "junit": ReportFormat(".junit", [".xml"]),
    "pytest": ReportFormat(".pytest_file", [".py"]),
    "latex-table": ReportFormat(".latex_table", [".tex"]),
}
"""The values of `--format`. A file's ending alone selects the first format that has it."""


def render(
    format: str, sections: Sequence["Section"], settings: Mapping[str, Any], folder: Path = Path()
) -> str:
    """The report, for a file in this folder."""
    from bounds.formulas.syntax import suggestion

    if format not in FORMATS:
        raise BadInput(f"there is no format {format!r}. {suggestion(format, FORMATS)}")
    folder = folder.resolve()
    return str(FORMATS[format].renderer.render([s.seen_from(folder) for s in sections], settings))
