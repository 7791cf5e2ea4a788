"""The report in GitHub-flavoured Markdown."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from verify.formatting import printable
from verify.reports import claim_section, summary
from verify.reports.blocks import Block, FormulaBlock, TableBlock, Verbatim
from verify.results.result import Section


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    totals = "\n".join(f"- {_escaped(line)}" for line in summary.totals(sections))
    head = ["# tightbound report", _block(summary.provenance(settings)), totals]
    head += map(_block, summary.grades(sections))
    return "\n\n".join([*head, *(part for s in sections for part in _section(s))]) + "\n"


def document(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"## {_escaped(section.name)}"
    yield _block(Verbatim(section.statement))
    yield from map(_block, claim_section.preamble(section))
    yield from map(_block, claim_section.body(section))


def _block(block: Block) -> str:
    if isinstance(block, TableBlock):
        rows = [list(map(_escaped, row)) for row in block.rows]
        header = list(map(_escaped, block.header))
        return tabulate(
            rows, header, tablefmt="pipe", disable_numparse=True, colalign=block.alignments
        )
    if isinstance(block, Verbatim | FormulaBlock):
        return textwrap.indent("\n".join(map(printable, block.text.splitlines())), "    ")
    return re.sub(r"^(\d*)([-+.)=])(?= |$|[-=])", r"\1\\\2", _escaped(block.strip()))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text))
