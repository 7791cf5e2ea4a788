"""Failures as a Python test file that needs the user's learner, and not this package."""

import ast
import posixpath
import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from verify.formatting import point_text, printable
from verify.results.result import Section

_HEAD = '''"""Runs on which a learner fails its claim. Each passes once it is mended."""

from __future__ import annotations

import importlib
import math
import os
import random
import sys
from fractions import Fraction
from typing import Any

FOLDERS, AT_FIRST = set(), {*sys.modules, *sys.path}


def place_of(module):
    return getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")


def is_other(path, folder):
    """Whether the path is in another test's folder, and is no part of Python's installation."""
    path = os.path.abspath(path) if path else ""
    is_installed = "-packages" in path or path.startswith(os.path.dirname(os.__file__))
    return path.startswith(tuple(x + os.sep for x in FOLDERS - {folder})) and not is_installed


def look_in(folder):
    """Import from this folder, even if another test has taken the same names from elsewhere."""
    folder = os.path.normpath(os.path.join(os.path.dirname(os.path.realpath(__file__)), folder))
    names = [name.partition(".")[0] for name in os.listdir(folder)]
    sys.path[:] = [x for x in sys.path if x in FOLDERS or x in AT_FIRST or not is_other(x, folder)]
    for name, module in list(sys.modules.items()):
        may_clash = name not in AT_FIRST or name.partition(".")[0] in names
        if may_clash and is_other(place_of(module), folder):
            del sys.modules[name]
    FOLDERS.add(folder)
    sys.path.insert(0, folder)
'''


_NO_TEST = "# it is no single failing run of your own learner, or that is within a built-in one"


def is_an_export(text: str) -> bool:
    """True if the text is an earlier export, with the imports and helper that new tests need."""
    return set(_HEAD.splitlines()) <= set(text.splitlines())


def added_to(earlier: bytes, export: bytes) -> bytes:
    """The earlier file, followed by those tests of the new export that it lacks."""
    if not earlier.strip():
        return export
    known, numbers = earlier.replace(b"\r\n", b"\n"), re.findall(rb"(?m)^def test_(\d+)", earlier)
    next_number = count(max(map(int, numbers), default=0) + 1)
    for part in re.split(rb"\n\n(?=def test_|# )", export)[1:]:
        if re.sub(rb"^def test_\d+", b"", part).strip() not in known:
            renumbered = re.sub(rb"^def test_\d+", b"def test_%d" % next(next_number), part)
            earlier += b"\n\n" + renumbered
    return earlier


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    parts = []
    failures = [(s, r) for s in sections for r in s.results if r.fails]
    for number, (section, result) in enumerate(failures, start=1):
        where = printable(f"{section.name} {point_text(result.params)}".strip())
        if result.test is None or result.test.startswith("#"):
            reason = result.test or _NO_TEST
            parts.append(f"# {where} is not exported:\n{printable(reason)}\n")
            continue
        name = re.sub(r"\W+", "_", where, flags=re.ASCII).strip("_")[:60]
        body = _seen_from_the_export(result.test, section)
        title = printable(f"{where}: {section.statement}")
        parts.append(f"def test_{number}_{name}():\n    # {title}\n{body}")
    return "\n\n".join([_HEAD, *parts])


def _seen_from_the_export(test: str, section: Section) -> str:
    """The test with its folders relative to the exported file, not to the claim's folder."""

    def moved(call: re.Match[str]) -> str:
        folder = posixpath.join(section.folder, ast.literal_eval(call[1]))
        return f"    look_in({posixpath.normpath(folder)!r})"

    return re.sub(r"(?m)^    look_in\((.*)\)$", moved, test)
