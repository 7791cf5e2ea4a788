"""The references to code and files that a claim holds, found without loading any of them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bounds.formulas.syntax import Node
from verify.claims.claim import Claim, folder_of
from verify.claims.folders import with_files_listed
from verify.claims.points import Point
from verify.usercode.loader import module_text
from verify.usercode.paths import relative

_FORMULAS = (
    "claim", "measure", "learner", "rule", "like", "against", "let", "assume", "invariants",
    "forall", "for_",
)  # fmt: skip


def references_in(claim: Claim, settings: Any = None) -> tuple[str, ...]:
    """Each `file.py:Name` and `module:Name` in the claim. Any `settings` replace its `for`."""
    parts = [getattr(claim, key) for key in _FORMULAS]
    parts[-1] = parts[-1] if settings is None else settings
    nodes = _nodes(parts, Point(claim, {}, {}))
    return tuple(sorted({node.value for node in nodes if node.kind in ("reference", "mention")}))


def as_reported(claim: Claim) -> Claim:
    """The claim with its paths relative to its folder, and its patterns of files written out."""
    reader, folder = Point(claim, {}, {}), folder_of(claim)

    def rewritten(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: rewritten(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(rewritten, value))
        for text, name in _paths(value, reader) if isinstance(value, str) else ():
            if (path := Path(name).expanduser()).is_absolute() and path.is_file():
                short = relative(path.resolve(), folder)
                is_plain = text != name or re.fullmatch(r"[\w./-]+", short)
                value = value.replace(text, text.replace(name, short if is_plain else f'"{short}"'))
        return value

    formulas = {key: rewritten(getattr(claim, key)) for key in _FORMULAS}
    return with_files_listed(replace(claim, folder=folder, **formulas))


def _paths(formula: str, reader: Point) -> Iterator[tuple[str, str]]:
    """Each piece of the formula that may name a file, and the name without its quotes."""
    for node in _nodes(formula, reader):
        if node.kind in ("reference", "mention"):
            yield node.value.rpartition(":")[0], module_text(node.value)
        elif node.kind == "call":  # only of built-ins: text for users' code is left as it is
            texts = (x for x in node.children if x.kind == "constant" and type(x.value) is str)
            yield from ((x.text, x.value) for x in texts if x.value.startswith(("/", "~/")))


def _nodes(value: Any, reader: Point) -> Iterator[Node]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _nodes(item, reader)
    elif isinstance(value, Node):
        yield from value.walk()
    elif isinstance(value, str):
        for read in (reader.read, reader.read_on_coordinates):
            with suppress(ValueError):  # unreadable text runs nothing, and is reported later
                yield from read(value).walk()
                return
