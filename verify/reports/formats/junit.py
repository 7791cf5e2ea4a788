"""JUnit XML: a suite for each claim, and a case for each point."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.formatting import point_text, printable
from verify.reports import claim_section
from verify.reports.formats.text import lay_out
from verify.results.result import Result, Section, Verdict


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    root = Element("testsuites", name="tightbound")
    root.extend(map(_suite, sections))
    indent(_counted(root))
    return f"{tostring(root, encoding='us-ascii', xml_declaration=True).decode()}\n"


def _suite(section: Section) -> Element:
    suite = Element("testsuite", name=printable(section.name))
    for result in section.results:
        alone = replace(section, results=[result], points=1)
        case = _case(suite, point_text(result.params) or section.name, result.seconds)
        if tag := _tag(result, failed=bool(alone.unmet) and not section.is_joint):
            _explain(case, tag, result.message or alone.unmet, alone)
    if section.is_joint and section.unmet:
        _explain(_case(suite, "all points", 0), "failure", section.unmet, section)
    elif section.is_all_skipped:
        _explain(_case(suite, "all points", 0), "error", section.trouble, section)
    if missing := section.missing:
        _explain(_case(suite, "interrupted", 0), "error", f"{missing} not checked", section)
    return _counted(suite)


def _tag(result: Result, *, failed: bool) -> str:
    if result.is_in_doubt:
        return "error"
    is_unchecked = result.verdict in (Verdict.ERROR, Verdict.SKIPPED)
    return str(result.verdict) if is_unchecked else "failure" * failed


def _case(suite: Element, name: str, seconds: float) -> Element:
    attributes = {"classname": suite.attrib["name"], "name": printable(name), "time": str(seconds)}
    return SubElement(suite, "testcase", attributes)


def _explain(case: Element, tag: str, message: str, section: Section) -> None:
    element = SubElement(case, tag, message=printable(message))
    element.text = "\n\n".join(lay_out([section.statement, *claim_section.body(section)]))


def _counted(element: Element) -> Element:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    element.attrib.update({name: str(len(list(element.iter(tag)))) for name, tag in tags.items()})
    return element
