"""The report as one HTML page, which loads nothing and runs no script."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from verify.formatting import point_text, points, printable
from verify.reports import claim_section, formulas, summary, sweeps
from verify.reports.blocks import Block, Formula, FormulaBlock, TableBlock, Verbatim
from verify.reports.witness import run_lines, run_tables
from verify.results.result import Section, Verdict

MAX_OPEN_ROWS = 30
MAX_WITNESSES = 25
MAX_ROUNDS = 300
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    return _framed(fragment(sections, settings))


def document(blocks: Sequence[Block]) -> str:
    return _framed(_styled(_blocks(blocks)))


def _framed(body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<link rel="icon" href="data:,">\n<title>tightbound report</title>\n</head>\n'
        f"<body>\n{body}</body>\n</html>\n"
    )


def fragment(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    parts = [*_summary(sections, settings)]
    for number, section in enumerate(sections):
        parts += [f'<section id="claim-{number}">', *_section(section), "</section>"]
    return _styled(parts)


def _styled(parts: Iterable[str]) -> str:
    """The parts in one element whose styles apply only within it, as a notebook needs."""
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    opening = f'<div class="tightbound">\n<style>\n{style}</style>\n<h1>tightbound report</h1>'
    return "\n".join([opening, *parts, "</div>\n"])


def _text(text: object) -> str:
    return escape(printable(str(text)))


def _summary(sections: Sequence[Section], settings: Mapping[str, Any]) -> Iterator[str]:
    *alarms, totals = summary.totals(sections)
    yield f'<p class="soft">{_text(summary.provenance(settings))}</p>'
    yield from (f'<p class="bad">{_text(alarm)}</p>' for alarm in alarms)
    yield f"<p>{_text(totals)}</p>"
    ranked = sorted(enumerate(sections), key=lambda pair: summary.urgency(pair[1]))
    overview = summary.overview([section for _, section in ranked])
    yield _table(overview, [f"#claim-{number}" for number, _ in ranked])
    yield from map(_table, summary.grades(sections))


def _section(section: Section) -> Iterator[str]:
    yield f"<h2>{_text(section.name)}</h2>"
    yield f'<div class="wide">{_formula(formulas.statement(section), "block")}</div>'
    if needs := formulas.conditions(section):
        yield f'<p class="wide">Needs {"; ".join(_formula(f, "inline") for f in needs)}.</p>'
    yield from _blocks(claim_section.long_preamble(section))
    if plots := [_figure(name, svg) for name, svg in sweeps.plots(section, ".svg")]:
        yield f'<div class="plots">{"".join(plots)}</div>'
    yield from _blocks(claim_section.body(section, most_rows=MAX_ROUNDS))
    yield from _witnesses(section)


def _formula(formula: Formula, display: str) -> str:
    from latex2mathml.converter import convert  # slow to import

    if formula.latex is None:
        return f"<code>{_text(formula.text)}</code>"
    markup = convert(formula.latex, display=display)
    return re.sub(r' xmlns="[^"]*"', lambda _: f' aria-label="{_text(formula.text)}"', markup)


def _figure(name: str, svg: bytes) -> str:
    """The SVG as an inline figure, without its prologue, namespaces and page-wide styles."""
    drawing = svg.decode()
    opening, _, rest = drawing[drawing.index("<svg") :].partition(">")
    opening = re.sub(r' (xmlns(:\w+)?|version)="[^"]*"', "", opening)
    rest = re.sub(r"<(metadata|style).*?</\1>|(?<=<g) id=\"[^\"]*\"", "", rest, flags=re.DOTALL)
    is_a_run = name == sweeps.RUN
    label = _text("The worst run" if is_a_run else f"The worst case and the bound over {name}")
    kind = ' class="run"' if is_a_run else ""
    return f'<figure{kind}>{opening} role="img" aria-label="{label}">{rest}</figure>'


def _witnesses(section: Section) -> Iterator[str]:
    results = sorted(section.results, key=lambda result: not result.fails)
    if not (shown := [r for r in results[:MAX_WITNESSES] if any(run_tables(r.witness or {}))]):
        return
    rest = f" (the JSON report has all {len(results):,})" if len(results) > MAX_WITNESSES else ""
    yield f"<details><summary>The worst run at {points(len(shown))}{rest}</summary>"
    for result in shown:
        run = result.witness or {}
        title = f"{point_text(result.params) or 'The run'}: {result.verdict}"
        yield f"<details{' open' if len(shown) == 1 else ''}><summary>{_text(title)}</summary>"
        yield from _blocks([" ".join(run_lines(run)), *run_tables(run, MAX_ROUNDS)])
        yield "</details>"
    yield "</details>"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock) and len(block.rows) > MAX_OPEN_ROWS:
            yield f"<details><summary>{len(block.rows):,} rows</summary>{_table(block)}</details>"
        elif isinstance(block, TableBlock):
            yield _table(block)
        elif isinstance(block, Verbatim):
            yield "<pre>" + "\n".join(map(_text, block.text.splitlines())) + "</pre>"
        elif isinstance(block, FormulaBlock):
            formula = _formula(block.formula, "inline")
            yield f'<p class="wide">{_text(block.label)}&emsp;{formula}</p>'
        else:
            yield f"<p>{_text(block)}</p>"


def _table(table: TableBlock, links: Sequence[str] = ()) -> str:
    def cell(tag: str, column: str, text: str, link: str = "") -> str:
        kind = "number" if column in table.numeric else ""
        is_a_verdict = column == "verdict" or (column and not table.header[0])
        kind = _colour(text) if tag == "td" and is_a_verdict else kind
        inner = f'<a href="{link}">{_text(text)}</a>' if link else _text(text)
        return f"<{tag}" + (f' class="{kind}"' if kind else "") + f">{inner}</{tag}>"

    head = "".join(cell("th", name, name) for name in table.header)
    rows = (
        "".join(
            cell("td", name, text, links[number] if links and not i else "")
            for i, (name, text) in enumerate(zip(table.header, row, strict=True))
        )
        for number, row in enumerate(table.rows)
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    inside = f"<thead><tr>{head}</tr></thead><tbody>\n{body}</tbody>"
    return f'<div class="wide"><table>{inside}</table></div>'


def _colour(outcome: str) -> str:
    """The CSS class of a cell in the verdict column."""
    word = "" if outcome.endswith("as expected") else outcome.partition(" ")[0]
    return "bad" if word == "FAILED" else word if word in tuple(Verdict) else ""
