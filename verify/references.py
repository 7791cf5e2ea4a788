"""Finding the code that `file.py:Name` and `module:Name` refer to. This runs it."""

from __future__ import annotations

import hashlib
import importlib
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from bounds.syntax import suggestion
from verify.freshness import COPIES
from verify.siblings import HOME, PACKAGES
from verify.sources import file_of

_OURS = set(PACKAGES)
MIRROR: Path | None = None
"""On a cluster's worker: the folder under which the client's files are, with their own paths."""


def mirrored(path: Path) -> Path:
    """Where the user's file is on this machine."""
    path = path.resolve()
    if MIRROR is None:
        return path
    return MIRROR / path.relative_to(path.anchor)


def resolve(reference: str, folder: Path) -> tuple[Any, Path | None]:
    """The object, and the file that it comes from. Raises ValueError."""
    where, _, name = reference.rpartition(":")
    where = where.strip("\"'")
    path = mirrored(folder / Path(where).expanduser()) if where.endswith(".py") else None
    folder = mirrored(folder)
    if path and not path.is_file():
        neighbours = [file.name for file in folder.glob("*.py")]
        raise ValueError(f"there is no file {path}. {suggestion(where, neighbours)}")
    COPIES.install()
    try:
        found: Any = _from_file(path) if path else _by_name(where, folder)
    except KeyboardInterrupt:
        raise
    except BaseException as problem:
        hint = ". Name it as package.module:Name" * bool(path and "relative import" in str(problem))
        raise ValueError(f"cannot load {where}: {_describe(problem)}{hint}") from None
    source = file_of(found)
    for part in name.split("."):
        if not hasattr(found, part):
            public = [attribute for attribute in dir(found) if not attribute.startswith("_")]
            raise ValueError(f"{where} has no `{part}`. {suggestion(part, public)}")
        found = getattr(found, part)
    return found, Path(source).absolute() if source else None


def _from_file(path: Path) -> ModuleType:
    with _visiting(path.parent):
        if path not in COPIES.by_file:
            module = ModuleType(f"{path.stem}_{_short_hash(path)}")
            module.__file__ = str(path)
            sys.modules[module.__name__] = module
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
            COPIES.by_file[path] = module
    return COPIES.by_file[path]


def _by_name(name: str, folder: Path) -> ModuleType:
    with _visiting(folder):
        return importlib.import_module(name)


def _describe(problem: BaseException) -> str:
    what = "".join(traceback.format_exception_only(problem)).strip()
    frames = traceback.extract_tb(problem.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    return what + "".join(f" ({f.filename}, line {f.lineno})" for f in theirs[:1])


@contextmanager
def _visiting(folder: Path) -> Iterator[None]:
    """Let code import its neighbours, even those named like ours or like another folder's."""
    local = _modules_in(folder) - (_OURS if folder == HOME else set())
    ours = _take(local & _OURS)
    others = [other for other in COPIES.by_folder if other != folder]
    for other in others:
        COPIES.by_folder[other].update(_take({name for name in local if _is_from(name, other)}))
    before = set(sys.modules)
    mine = COPIES.by_folder.setdefault(folder, {})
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


def _is_from(name: str, folder: Path) -> bool:
    module = sys.modules.get(name)
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    return any(Path(place).parent == folder for place in places if place)


def _keep_importable(folder: Path) -> None:
    """For imports inside functions: behind the libraries, but ahead of users' other folders."""
    users = {Path.cwd(), *COPIES.by_folder} - {HOME}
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


def _short_hash(path: Path) -> str:
    """The same on every machine of a cluster, since a module's name shows in messages."""
    return hashlib.sha256(str(path).removeprefix(str(MIRROR)).encode()).hexdigest()[:8]
