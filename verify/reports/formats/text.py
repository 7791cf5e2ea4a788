"""The report for a terminal, at most 100 columns wide."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import tabulate

from verify.formatting import printable
from verify.reports import claim_section, summary
from verify.reports.blocks import Block, FormulaBlock, TableBlock, Verbatim
from verify.results.result import Section

WIDTH = 100


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    grades = [table(block, WIDTH) for block in summary.grades(sections)]
    return "\n\n".join([*map(_section, sections), *grades, _summary(sections)]) + "\n"


def overview(sections: Sequence[Section]) -> str:
    """A line for each claim, and the points only of those that need attention."""
    failed = [_section(section) for section in sections if section.unmet or section.trouble]
    hint = "For the points and runs, add --points, or name claims: catalog NAME..."
    lines = table(summary.overview(sections), WIDTH)
    return "\n\n".join([lines, *failed, hint, _summary(sections)]) + "\n"


def document(blocks: Sequence[Block]) -> str:
    return "\n\n".join(lay_out(blocks)) + "\n"


def _summary(sections: Sequence[Section]) -> str:
    return "\n".join(paragraph(line, "") for line in summary.totals(sections))


def _section(section: Section) -> str:
    heading = [paragraph(f"{section.name}: {section.statement}", "")]
    heading += map(paragraph, claim_section.preamble(section))
    return "\n\n".join(["\n".join(heading), *lay_out(claim_section.body(section))])


def lay_out(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock):
            yield textwrap.indent(table(block, WIDTH - 2), "  ")
        elif isinstance(block, Verbatim):
            lines = (printable(line) for line in block.text.splitlines())
            yield "\n".join(_wrap(line, "  ", drop_whitespace=False) for line in lines)
        elif isinstance(block, FormulaBlock):
            yield paragraph(block.text, "    ")
        else:
            yield paragraph(block)


def paragraph(text: str, indent: str = "  ") -> str:
    return _wrap(printable(text), indent)


def _wrap(text: str, indent: str, **options: Any) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent or "  ",
        break_on_hyphens=False,
        **options,
    )


def table(block: TableBlock, width: int) -> str:
    """The table as text, with its widest columns wrapped to fit the width."""
    rows = [[printable(cell) for cell in row] for row in block.rows]
    least = [max(len(name), 1) for name in block.header]
    widths = [max(least[i], *(len(row[i]) for row in rows)) for i in range(len(least))]
    while sum(widths) + 2 * (len(widths) - 1) > width and widths != least:
        widest = max((i for i, w in enumerate(widths) if w > least[i]), key=widths.__getitem__)
        widths[widest] -= max(1, (widths[widest] - width) // 2)
    rows = [
        ["\n".join(textwrap.wrap(c, w)) for c, w in zip(row, widths, strict=True)] for row in rows
    ]

    # tabulate pads headers by two columns, and has only this module-wide setting to stop that.
    padding, tabulate.MIN_PADDING = tabulate.MIN_PADDING, 0
    try:
        return tabulate.tabulate(
            rows, block.header, disable_numparse=True, colalign=block.alignments
        )
    finally:
        tabulate.MIN_PADDING = padding
