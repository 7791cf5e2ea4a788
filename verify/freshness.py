"""A reference means the code that is on disk now, whatever Python has kept of an older version."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

import psutil

from verify.sources import is_users, with_imports

_STARTED = psutil.Process().create_time() - 2  # the system gives it only roughly
_current: set[Path] = set()
_displaced: dict[str, ModuleType] = {}


@contextmanager
def one_check() -> Iterator[None]:
    """Files are looked at anew, and afterwards the caller gets their own modules back."""
    _current.clear()
    try:
        yield
    finally:
        sys.modules.update(_displaced)
        _displaced.clear()
        _current.clear()


def displace_outdated(file: Path) -> set[Path]:
    """If it or one that it imports may have changed, make Python forget them. Gives their files."""
    if file in _current or not is_users(file):
        return set()
    files = with_imports([file])
    changed = [f for f in files if _drop_old_bytecode(f) or _changed_at(f) > _STARTED]
    outdated = files - _current if changed else set()
    _current.update(files)
    for name, module in list(sys.modules.items()) if outdated else ():
        if name != "__main__" and comes_from(module, outdated):
            _displaced.setdefault(name, sys.modules.pop(name))
    return outdated


def file_of(module: object) -> Path | None:
    """Read from its namespace, since asking a lazy module for an attribute loads it."""
    is_module = issubclass(type(module), ModuleType)
    file = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
    return Path(file).absolute() if isinstance(file, str) else None


def comes_from(module: object, files: Collection[Path]) -> bool:
    file = file_of(module) or Path()
    return any(f.name == file.name and f.resolve() == file.resolve() for f in files)


def _changed_at(file: Path) -> float:
    return max(max(state.st_mtime, state.st_ctime) for state in (file.stat(), file.lstat()))


def _drop_old_bytecode(file: Path) -> bool:
    """Python misses an edit that keeps a file's size and the second of its time stamp."""
    with suppress(OSError):
        if (compiled := Path(cache_from_source(file))).stat().st_mtime <= _changed_at(file):
            compiled.unlink()
            return True
    return False
