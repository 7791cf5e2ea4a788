"""Expanding a pattern in `for`, such as `students/*.py:Winnow(n)`, to a value for each file."""

import glob
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.claims.claim import Claim, folder_of, located
from verify.usercode.paths import relative

_PATTERN = re.compile(r"""\s*(["']?)(?P<files>[^"'():]*[*?][^"'():]*\.py)\1:(?P<rest>.*)""", re.S)
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


class Matches(dict[str, str]):
    """The values of a pattern, by label. A file that cannot be loaded fails only its own points."""


def with_files_listed(claim: Claim) -> Claim:
    """The claim with each pattern replaced by its `Matches`. Raises BadInput if it has none."""
    listed = {}
    for name, given in claim.for_.items():
        values = list(given) if isinstance(given, list | tuple) else [given]
        if any(map(_as_a_pattern, values)):
            with located(claim, f"for {name}"):
                pairs = [pair for value in values for pair in _labelled(value, folder_of(claim))]
                listed[name] = Matches(pairs)
                if len(listed[name]) < len(pairs):  # two folders have a file of one name
                    listed[name] = Matches((value, value) for _, value in pairs)
    return replace(claim, for_={**claim.for_, **listed}) if listed else claim


def _as_a_pattern(value: Any) -> re.Match[str] | None:
    return _PATTERN.fullmatch(value) if isinstance(value, str) else None


def _labelled(value: Any, folder: Path) -> list[tuple[str, str]]:
    """Each matching file's label, which is its path from the first wildcard, and its reference."""
    if not isinstance(value, str):
        raise ValueError("a list that has a pattern of files may hold only text")
    if not (pattern := _as_a_pattern(value)):
        return [(value, value)]
    parts = Path(pattern["files"]).expanduser().parts
    fixed = next(i for i, part in enumerate(parts) if "*" in part or "?" in part)
    root = folder.joinpath(*parts[:fixed])
    names = {x for x in _matching(parts[fixed:], root) if not (root / x).is_dir()}
    if not any((root / name).is_file() for name in names):
        raise ValueError(f"no file matches {pattern['files']}")
    return [
        (name, f"{_quoted(relative(root / name, folder))}:{pattern['rest']}")
        for name in sorted(names | _expected(parts[fixed:], root), key=lambda x: (x.casefold(), x))
    ]


def _matching(parts: Sequence[str], root: Path) -> list[str]:
    return glob.glob("/".join(parts), root_dir=root, recursive=True)  # noqa: PTH207


def _expected(parts: Sequence[str], root: Path) -> set[str]:
    """For a pattern such as `*/winnow.py`, that file in each folder, even where it is missing."""
    first, *rest = parts
    if not rest or first == "**" or glob.has_magic(file := "/".join(rest)):
        return set()
    folders = (x for x in _matching([first], root) if (root / x).is_dir() and x != "__pycache__")
    return {f"{name}/{file}" for name in folders}


def _quoted(path: str) -> str:
    """The path in quotes, as a reference spells it.

    A character that no reference can hold is replaced. That file then fails to load, and the others
    are unaffected.
    """
    path = path.replace("\n", _REPLACEMENT)
    if '"' in path and "'" not in path:
        return f"'{path}'"
    return '"' + path.replace('"', _REPLACEMENT) + '"'
