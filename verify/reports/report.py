"""What `check` returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.reports.formats import render
from verify.reports.formats.html import fragment
from verify.results.result import Result, Section, exit_status


class Report:
    """The results of a check. `print` shows it as the command line does, and Jupyter as a page."""

    def __init__(self, sections: Sequence[Section], settings: Mapping[str, Any]) -> None:
        self._sections, self._settings = sections, settings

    @property
    def results(self) -> list[Result]:
        return [result for section in self._sections for result in section.results]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def exit_status(self) -> int:
        """130 if interrupted, 1 if an expectation is unmet, 3 if a claim went unchecked, else 0."""
        return exit_status(self._sections)

    def render(self, format: str = "text") -> str:
        """The report in one of the formats of `--format`."""
        return render(format, self._sections, self._settings)

    def __str__(self) -> str:
        return self.render()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return fragment(self._sections, self._settings)
