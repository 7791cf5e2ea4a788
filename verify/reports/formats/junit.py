"""JUnit XML: a suite for each claim, and a case for each point."""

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
        if tag := _tag(result, section):
            _explain(case, tag, result.message or alone.unmet, alone)
    if message := section.fails_jointly:
        tag = "failure" if message == section.unmet else "error"
        _explain(_case(suite, "all points", 0), tag, message, section)
    if missing := section.missing:
        _explain(_case(suite, "interrupted", 0), "error", f"{missing} not checked", section)
    return _counted(suite)


def _tag(result: Result, section: Section) -> str:
    is_skipped = result.verdict is Verdict.SKIPPED
    if not section.fails_alone(result):
        return "skipped" if is_skipped else ""
    return "error" if is_skipped or result.verdict is Verdict.ERROR else "failure"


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
