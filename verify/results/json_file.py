"""Reading a JSON report back. Nothing that its claims refer to is loaded."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from learners.sheets.files import read_text
from verify.errors import BadInput
from verify.results.result import FORMAT, Section, from_data

_OF_A_CLAIM = ("name", "declaration", "statement", "file", "hashes", "points")


@contextmanager
def as_a_report(path: Path) -> Iterator[None]:
    """Whatever goes wrong with data of the wrong shape is bad input."""
    try:
        yield
    except BadInput:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as problem:
        raise BadInput(
            f"{path} is not a report saved with --format json: {flaw(problem)}"
        ) from None


def read_report(path: Path) -> tuple[list[Section], dict[str, Any]]:
    """Its claims with their results, and its settings."""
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
            results[result["claim_index"]].append(from_data(_with_searched(result)))
        sections = [
            Section(**{key: claim[key] for key in _OF_A_CLAIM}, results=own)
            for claim, own in zip(data["claims"], results, strict=True)
        ]
        return sections, {k: v for k, v in data.items() if k not in ("format", "claims", "results")}


def _with_searched(result: dict[str, Any]) -> dict[str, Any]:
    """Reports of version 0.2 name the parameters that were searched over only in this note."""
    note = " ".join(note for note in result.get("notes", ()) if " members tried for " in note)
    searched = [name for name in result["params"] if f" {name} in " in note]
    return {"searched": searched or (), **result}


def flaw(problem: Exception) -> str:
    return f"it has no field {problem}" if isinstance(problem, KeyError) else str(problem)
