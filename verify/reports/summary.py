"""The summary of all the claims in a readable report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from verify.formatting import counted, points
from verify.reports.blocks import TableBlock
from verify.reports.columns import ratio_text, verdict_text
from verify.results.result import Result, Section, Verdict

_BY_GRAVITY = "refuted", "error", "unrefuted", "measured", "verified", "skipped"


def provenance(settings: Mapping[str, Any]) -> str:
    timeout = f"{settings['timeout']:g} s a point" if settings.get("timeout") else "none"
    return (
        f"Version {settings.get('version')}, seed {settings.get('seed')}. Budgets: effort "
        f"{settings.get('effort', 1):g}, where 1 is about a million steps a point; "
        f"time limit {timeout}."
    )


def urgency(section: Section) -> tuple[bool, ...]:
    """A sort key: unmet expectations first, then refutations, then unchecked claims."""
    is_refuted = section.count(Verdict.REFUTED) > 0
    return not section.unmet, not is_refuted, not section.trouble


def overview(sections: Sequence[Section]) -> TableBlock:
    def row(section: Section) -> list[str]:
        done = f"{len(section.results):,} of " if section.missing else ""
        ratio = ratio_text(section.tightest_link)
        return [section.name, _outcome(section), f"{done}{section.points:,}", ratio]

    numeric = "points", "tightness"
    return TableBlock(("claim", "verdict", *numeric), list(map(row, sections)), numeric)


def grades(sections: Sequence[Section]) -> list[TableBlock]:
    """A table of verdicts by label and claim, if there are labels, such as a folder's files."""
    columns: list[tuple[str, dict[str, list[Result]]]] = []
    for section in sections:
        tables = section.labelled
        by_label: dict[str, list[Result]] = {}
        for result in section.results if tables else ():
            by_label.setdefault(" ".join(str(result.params[k]) for k in tables), []).append(result)
        columns += [(section.name, by_label)] if by_label else []
    labels = dict.fromkeys(label for _, by_label in columns for label in by_label)
    rows = [[label, *(_gravest(x.get(label, ())) for _, x in columns)] for label in labels]
    return [TableBlock(["", *(name for name, _ in columns)], rows)] if rows else []


def _gravest(results: Sequence[Result]) -> str:
    found = set(map(verdict_text, results))
    return next((word for word in _BY_GRAVITY if word in found), "")


def _outcome(section: Section) -> str:
    """The claim's verdict in the overview, which is the gravest of its points' verdicts."""
    verdict = _gravest(section.results) or "not checked"
    verdict = "outgrown" if section.growth and section.growth.complaint else verdict
    if section.missing and verdict != Verdict.REFUTED:
        return "unfinished"
    if section.unmet:
        return verdict if verdict == Verdict.REFUTED else f"FAILED ({verdict})"
    return verdict + (" as expected" if verdict in (Verdict.REFUTED, "outgrown") else "")


def totals(sections: Sequence[Section]) -> list[str]:
    """What needs attention, and then the totals."""
    lines = [f"FAILED {s.name}: {s.unmet}" for s in sections if s.unmet]
    lines += [f"UNCHECKED {s.name}: {s.trouble}" for s in sections if s.trouble]
    counts = Counter(dict.fromkeys([*Verdict, "measured"], 0))
    counts.update(verdict_text(result) for section in sections for result in section.results)
    total = sum(section.points for section in sections)
    if missing := sum(section.missing for section in sections):
        lines.append(f"INTERRUPTED with {points(missing)} still to check")
    expected = sum(
        s.count(Verdict.REFUTED) for s in sections if s.declaration.get("expect") == "refuted"
    )
    tally = ", ".join(
        f"{count:,} {verdict}"
        + (f" ({expected:,} as expected)" if verdict == "refuted" and expected > 0 else "")
        for verdict, count in counts.items()
        if count
    )
    claims = counted(len(sections), "claim")
    return [*lines, f"{claims}, {points(total)}: {tally or 'none checked'}."]
