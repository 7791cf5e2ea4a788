"""Reading a JSON report back. Nothing that its claims refer to is loaded."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from learners.sheets.files import read_text
from verify.errors import BadInput
from verify.results.result import FORMAT, Section, from_data

_OF_A_CLAIM = ("name", "declaration", "statement", "hashes", "points")
_MALFORMED = ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError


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
