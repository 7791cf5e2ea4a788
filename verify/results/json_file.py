"""Writing a JSON report, and reading it back without loading any code that it refers to."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from learners.sheets.files import read_text
from verify.errors import BadInput
from verify.results.result import FORMAT, Section, from_data, to_data

_OF_A_CLAIM = ("name", "declaration", "statement", "hashes", "points")
_MALFORMED = ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    """The JSON text, with a line for each claim and each result, so that it can be diffed."""
    claims = [
        {
            "name": section.name,
            "statement": section.statement,
            "declaration": section.declaration,
            "file": section.file,
            "folder": section.folder,
            "hashes": section.hashes,
            "points": section.points,
            "growth": to_data(section.growth),
            "fitted": to_data(section.fitted),
            "unmet": section.unmet or None,
        }
        for section in sections
    ]
    results = [
        {**to_data(result), "claim_index": index}
        for index, section in enumerate(sections)
        for result in section.results
    ]
    head = json.dumps({"format": FORMAT, **settings})[:-1]
    return f'{head},\n"claims": {_lines(claims)},\n"results": {_lines(results)}}}\n'


def _lines(items: Sequence[Any]) -> str:
    return "[\n" + ",\n".join(json.dumps(item, allow_nan=False) for item in items) + "\n]"


@contextmanager
def as_a_report(path: Path) -> Iterator[None]:
    """Turn the errors that malformed report data causes into BadInput."""
    try:
        yield
    except BadInput:
        raise
    except _MALFORMED as problem:
        message = f"{path} is not a report saved with --format json: {flaw(problem)}"
        raise BadInput(message) from None


def read_report(path: Path) -> tuple[list[Section], dict[str, Any]]:
    """A saved report's claims with their results, and its settings."""
    try:
        text = read_text(path, limit=None)
    except ValueError as problem:
        raise BadInput(str(problem)) from None
    with as_a_report(path):
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise BadInput(f"{path}: format {data['format']!r} is not known to this version")
        results: list[list[Any]] = [[] for _ in data["claims"]]
        for result in data["results"]:
            results[result["claim_index"]].append(from_data(result))
        sections = [
            Section(**{key: claim[key] for key in _OF_A_CLAIM}, **_found(claim, path), results=own)
            for claim, own in zip(data["claims"], results, strict=True)
        ]
        return sections, {k: v for k, v in data.items() if k not in ("format", "claims", "results")}


def _found(claim: dict[str, Any], report: Path) -> dict[str, Any]:
    """The claim's file and folder on this machine.

    Paths in a report are relative to its own folder, or to the working folder if it was printed.
    The report may also have been moved next to the code. The place with most of the files wins.
    """
    file, here = claim["file"] and Path(claim["file"]), report.resolve().parent
    named = Path(claim.get("folder") or (file.parent if file else Path.cwd()))
    places = [(here / named).resolve(), named.resolve(), here]
    folder = max(
        places, key=lambda at: (sum((at / f).exists() for f in claim["hashes"]), at.is_dir())
    )
    return {"file": file and str(folder / file.name), "folder": str(folder)}


def flaw(problem: Exception) -> str:
    return f"it has no field {problem}" if isinstance(problem, KeyError) else str(problem)
