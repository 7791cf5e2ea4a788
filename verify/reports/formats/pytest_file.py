"""Failures as a Python test file that needs the user's learner, and not this package."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from verify.formatting import point_text, printable
from verify.results.result import Section, Verdict

_HEAD = '''"""Runs on which a learner fails its claim. Each passes once it is mended."""

from __future__ import annotations

import importlib
import math
import os
import pkgutil
import random
import sys
from fractions import Fraction

FOLDERS = set()


def look_in(folder):
    """Import from here, even if another test has taken the same names from another folder."""
    names = [module.name for module in pkgutil.iter_modules([folder])]
    theirs = tuple(os.path.join(other, name) for other in FOLDERS - {folder} for name in names)
    for name, module in list(sys.modules.items()):
        is_a_namesake = name.partition(".")[0] in names
        if is_a_namesake and str(getattr(module, "__file__", "")).startswith(theirs):
            del sys.modules[name]
    FOLDERS.add(folder)
    sys.path.insert(0, folder)
'''


def is_an_export(content: bytes) -> bool:
    return content.splitlines()[:1] == _HEAD.encode().splitlines()[:1]


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    parts = []
    failures = [
        (s, r) for s in sections for r in s.results if r.verdict in (Verdict.REFUTED, Verdict.ERROR)
    ]
    for number, (section, result) in enumerate(failures, start=1):
        where = printable(f"{section.name} {point_text(result.params)}".strip())
        if result.test is None or result.test.startswith("#"):
            reason = (
                result.test
                or "# only your own learner can be exported, and not from within a built-in one"
            )
            parts.append(f"# {where} is not exported:\n{printable(reason)}\n")
            continue
        name = re.sub(r"\W+", "_", where, flags=re.ASCII).strip("_")[:60]
        title = printable(f"{where}: {section.statement}")
        parts.append(f"def test_{number}_{name}():\n    # {title}\n{result.test}")
    return "\n\n".join([_HEAD, *parts])
