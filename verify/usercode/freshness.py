"""References import as Python does, until a file changes: then they get new copies of its modules.

Two copies of a module have different classes and enums, so one claim never sees both.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

import psutil

from verify.usercode.hashes import file_of, is_users, modules_of, stamps

Modules = dict[str, ModuleType]

_STARTED = psutil.Process().create_time() - 1  # the system gives it only roughly
_when_loaded: dict[Path, object] = {}


@dataclass
class Imports:
    """What references have imported."""

    by_folder: dict[Path, Modules] = field(default_factory=dict)
    by_file: dict[Path, ModuleType] = field(default_factory=dict)
    withdrawn: Modules = field(default_factory=dict)


current = Imports()
_copies = Imports()


@contextmanager
def one_check() -> Iterator[None]:
    """Copies last for one check."""
    global _copies
    importlib.invalidate_caches()
    try:
        yield
    finally:
        _copies = Imports()


@contextmanager
def importing(*, apart: bool) -> Iterator[None]:
    """With `apart`, the check's copies stand in place of all the user's modules."""
    global current
    usual, theirs = current, _take_users_modules() if apart else {}
    if apart:
        current = _copies
        sys.modules.update(current.withdrawn)
    sys.meta_path.insert(0, _BytecodeSweeper)
    try:
        yield
    finally:
        sys.meta_path.remove(_BytecodeSweeper)
        if apart:
            current.withdrawn, current = _take_users_modules(), usual
            sys.modules.update(theirs)


def note_what_is_loaded() -> None:
    """The caller may have imported a file before or after any change since the process began."""
    named = (file for file in map(file_of, list(sys.modules.values())) if file and is_users(file))
    for file in {Path(name).resolve() for name in set(named)} - _when_loaded.keys():
        if file.is_file():
            _when_loaded[file] = None if _changed_at(file) > _STARTED else stamps([file])[file]


def outdated(files: Iterable[Path] | None = None) -> list[Path]:
    """Those that may have changed since they were imported; by default, of all that have been."""
    code = _when_loaded if files is None else [f for f in files if f.suffix == ".py"]
    now = stamps({form for file in code for form in (file, file.resolve())})  # a link may be moved
    return sorted(file for file in now if _when_loaded.setdefault(file, now[file]) != now[file])


def require_copies(files: Iterable[Path]) -> None:
    """Raises ValueError if one of them is in use as a module that would not be imported again."""
    copyable = _users_modules()
    for file in files:
        if modules_of(file).keys() - copyable:
            raise ValueError(f"{file} has changed, and cannot be imported again; restart Python")


def _changed_at(file: Path) -> float:
    return max(file.stat().st_ctime, file.lstat().st_ctime, file.stat().st_mtime)


def _take_users_modules() -> Modules:
    return {name: sys.modules.pop(name) for name in _users_modules()}


def _users_modules() -> list[str]:
    """A package with compiled parts cannot be imported twice, so it counts as a library."""
    files = {name: _place_of(module) for name, module in list(sys.modules.items())}
    theirs = {name: file for name, file in files.items() if file and is_users(file)}
    compiled = (name for name, file in theirs.items() if file.endswith(tuple(EXTENSION_SUFFIXES)))
    kept = {"__main__", "__mp_main__", *(name.partition(".")[0] for name in compiled)}
    return [name for name in theirs if name.partition(".")[0] not in kept]


def _place_of(module: ModuleType) -> str | None:
    """A folder without __init__.py has no file, but it keeps its modules as attributes."""
    if (file := file_of(module)) or type(module) is not ModuleType:
        return file
    with suppress(KeyError):  # of one whose parent has been removed
        return min(vars(module).get("__path__", ()), default=None)
    return None


class _BytecodeSweeper:
    """Python misses an edit that keeps a file's size and the second of its time stamp."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and is_users(spec.origin):
            with suppress(OSError):
                compiled = Path(cache_from_source(spec.origin))
                if compiled.stat().st_mtime <= _changed_at(Path(spec.origin)):
                    compiled.unlink()
