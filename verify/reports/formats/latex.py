"""The report as a LaTeX document, for pdflatex. Each table can be pasted into a paper."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from verify.formatting import printable
from verify.reports import claim_section, formulas, summary
from verify.reports.blocks import Block, Formula, FormulaBlock, TableBlock, Verbatim
from verify.results.result import Section

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\usepackage[margin=2cm]{geometry}
\usepackage{lmodern,amsmath,array,booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\LTleft}{0pt}
% A formula that is wider than the page is scaled down.
\newsavebox{\formulabox}
\newcommand{\formula}[1]{\sbox{\formulabox}{$\displaystyle #1$}%
  \ifdim\wd\formulabox>\linewidth\resizebox{\linewidth}{!}{\usebox{\formulabox}}%
  \else\usebox{\formulabox}\fi}
\begin{document}
\raggedright
\section*{tightbound report}"""
_CHARACTERS = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[]*-,"},  # they might be options of a command, or form ligatures
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}",
    "|": r"\textbar{}",
    "…": r"\ldots{}", "–": "--", "—": "---", "−": "$-$", "“": "``", "”": "''", "‘": "`", "’": "'",
    "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "√": r"$\surd$", "∞": r"$\infty$",
    "⌈": r"$\lceil$", "⌉": r"$\rceil$", "⌊": r"$\lfloor$", "⌋": r"$\rfloor$", "→": r"$\to$",
    "ε": r"$\varepsilon$", "λ": r"$\lambda$", "Λ": r"$\Lambda$",
    **{c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδζηθικμνξπρστυφχψω"},
    **{c: f"$\\{unicodedata.name(c).split()[-1].title()}$" for c in "ΓΔΘΞΠΣΦΨΩ"},
}  # fmt: skip
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ"
PAGE_WIDTH = 112
"""The width of the page, in characters of a table."""
MAX_TEXT = 3000


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    overview = summary.overview(sorted(sections, key=summary.urgency))
    parts = [*_blocks([summary.provenance(settings), *summary.totals(sections), overview])]
    parts += map(table, summary.grades(sections))
    parts += [part for section in sections for part in _section(section)]
    return _framed(parts)


def document(blocks: Sequence[Block]) -> str:
    return _framed(_blocks(blocks))


def _framed(parts: Iterable[str]) -> str:
    return "\n\n".join([_PREAMBLE, *parts, r"\end{document}"]) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield rf"\subsection*{{{_text(section.name)}}}"
    yield _formula(formulas.statement(section))
    if needs := formulas.conditions(section):
        yield f"Needs {'; '.join(map(_formula, needs))}."
    yield from _blocks([*claim_section.long_preamble(section), *claim_section.body(section)])
    for file in section.pictures:
        picture = rf"\includegraphics[width=0.7\linewidth]{{{file}}}"
        yield rf"\IfFileExists{{{file}}}{{{picture}}}{{The plot {_text(file)} is missing.}}"


def _formula(formula: Formula) -> str:
    if formula.latex:
        return rf"\formula{{{formula.latex}}}"
    return rf"\texttt{{{_text(formula.text)}}}"


def _text(text: str) -> str:
    """The text escaped for LaTeX. A letter that pdflatex lacks becomes [U+XXXX]."""

    def letter(c: str) -> str:
        is_known = c < "\u0180" and c not in _NOT_IN_T1
        return _CHARACTERS.get(c, c if is_known else f"{{[U+{ord(c):04X}]}}")

    text = unicodedata.normalize("NFC", text[:MAX_TEXT]) + ("…" if len(text) > MAX_TEXT else "")
    pieces = re.split(r"(?<=\S{24})(?=\S)", printable(text))
    spelt = r"\allowbreak{}".join("".join(map(letter, piece)) for piece in pieces)
    return re.sub(r"(?<!\{[-,]\})\{([-,])\}(?!\{[-,]\})", r"\1", spelt)


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock):
            yield table(block)
        elif isinstance(block, Verbatim):
            lines = "\\par\n".join(map(_text, block.text.splitlines()[:200]))
            yield f"{{\\ttfamily\\small\\setlength{{\\parskip}}{{0pt}}\n{lines}\\par}}"
        elif isinstance(block, FormulaBlock):
            yield rf"\quad {_text(block.label)}\quad {_formula(block.formula)}"
        else:
            yield _text(block)


def table(block: TableBlock, *, may_break: bool = True) -> str:
    """The table in LaTeX, with its widest columns wrapped to fit the page.

    A long one may break across pages, unless it must be able to stand in a float.
    """
    widths = [max(1, *map(len, column)) for column in zip(block.header, *block.rows, strict=True)]
    room = PAGE_WIDTH - 3 * len(widths)
    most = next((m for m in range(room, 8, -1) if sum(min(w, m) for w in widths) <= room), 8)
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{most / PAGE_WIDTH:.2f}\linewidth}}"
    pairs = zip(block.alignments, widths, strict=True)
    columns = "".join(wrapped if width > most else side[0] for side, width in pairs)
    head, *rows = (" & ".join(map(_text, row)) + r" \\" for row in (block.header, *block.rows))
    is_long = len(rows) > 25 or max(widths) > 5 * most
    kind = "longtable" if is_long and may_break else "tabular"
    opening = [rf"{{\small\begin{{{kind}}}{{{columns}}}", r"\toprule", head, r"\midrule"]
    opening += [r"\endhead"] if kind == "longtable" else []
    return "\n".join([*opening, *rows, r"\bottomrule", rf"\end{{{kind}}}}}"])
