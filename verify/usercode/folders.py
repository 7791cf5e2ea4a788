"""Keeping the modules of users' folders apart from each other, and from ours."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from verify.usercode import freshness
from verify.usercode.own_packages import HOME, PACKAGES

_OURS = set(PACKAGES)
_folders: set[Path] = set()


@contextmanager
def visiting(folder: Path) -> Iterator[None]:
    """Let code import its neighbours, even those named like ours or like another folder's."""
    local = _modules_in(folder) - (_OURS if folder == HOME else set())
    ours = _take(local & _OURS)
    by_folder = freshness.current.by_folder
    for other in by_folder.keys() - {folder}:
        by_folder[other].update(_take({name for name in local if is_from(name, other)}))
    before, mine = set(sys.modules), by_folder.setdefault(folder, {})
    sys.modules.update(mine)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        _keep_importable(folder)
        new = set(sys.modules) - before
        mine.update({name: sys.modules[name] for name in new if name.split(".")[0] in local})
        _take(local & _OURS)
        sys.modules.update(ours)


def is_from(name: str, folder: Path) -> bool:
    module = sys.modules.get(name)
    places = getattr(module, "__path__", [getattr(module, "__file__", None)])
    return any(Path(place).parent == folder for place in places if place)


def _keep_importable(folder: Path) -> None:
    """For imports inside functions: behind the libraries, but ahead of users' other folders."""
    _folders.add(folder)
    users = {Path.cwd(), *_folders} - {HOME}
    at = len(sys.path)
    while at and Path(sys.path[at - 1]).resolve() in users:
        at -= 1
    if str(folder) not in sys.path[:at]:
        sys.path[at:] = dict.fromkeys([str(folder), *sys.path[at:]])


def _modules_in(folder: Path) -> set[str]:
    return {module.name for module in pkgutil.iter_modules([str(folder)])}


def _take(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.split(".")[0] in packages] if packages else []
    return {name: sys.modules.pop(name) for name in names}
