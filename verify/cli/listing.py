"""The command `list`."""

import inspect
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any

from adversaries.core.match import Game
from bounds import THEOREMS
from learners.concepts.base import ConceptClass
from learners.protocols import Learner
from verify.claims.registry import EXPORTS, usage
from verify.reports.formats.text import paragraph

_KINDS: dict[str, type] = {"Learners": Learner, "Classes": ConceptClass, "Games": Game}
_REST = "Families and functions"


def run(arguments: Namespace) -> int:
    print(*_lines(), sep="\n")
    return 0


def _lines() -> Iterator[str]:
    yield "Theorems"
    for theorem in THEOREMS.values():
        yield paragraph(f"{theorem.name}: {theorem.text}")
        needs = "; ".join(theorem.needs)
        yield _detail(f"{theorem.about}. Needs {needs}. Credit: {theorem.credit}.")
    for kind in (*_KINDS, _REST):
        yield f"\n{kind}"
        for name, export in EXPORTS.items():
            if _kind(export) == kind:
                yield paragraph(usage(name))
                yield _detail((inspect.getdoc(export) or "").partition(">>>")[0])


def _detail(text: str) -> str:
    return paragraph(" ".join(text.split()), " " * 6)


def _kind(export: Callable[..., Any]) -> str:
    is_a = (k for k, base in _KINDS.items() if inspect.isclass(export) and issubclass(export, base))
    return next(is_a, _REST)
