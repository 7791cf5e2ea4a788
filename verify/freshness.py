"""A reference means the code that is on disk now, whatever the calling process has imported.

So references get their own copies of the user's modules, and the caller's are left as they were.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from verify.sources import file_of, is_users

Modules = dict[str, ModuleType]


class _Copies:
    """What the references of one check have imported."""

    def __init__(self) -> None:
        self.modules: Modules = {}
        self.by_folder: dict[Path, Modules] = {}
        self.by_file: dict[Path, ModuleType] = {}
        self.displaced: Modules | None = None
        """The caller's modules, while the copies stand in their place."""

    def install(self) -> None:
        if self.displaced is None:
            self.displaced = _take_users_modules()
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, _BytecodeSweeper)

    def withdraw(self) -> None:
        if self.displaced is not None:
            self.modules = _take_users_modules()
            sys.modules.update(self.displaced)
            sys.meta_path.remove(_BytecodeSweeper)
            self.displaced = None

    def clear(self) -> None:
        self.withdraw()
        self.modules, self.by_folder, self.by_file = {}, {}, {}


COPIES = _Copies()


@contextmanager
def one_check() -> Iterator[None]:
    """The next check reads every file again."""
    path = list(sys.path)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        COPIES.clear()
        sys.path[:] = path


@contextmanager
def one_claim() -> Iterator[None]:
    """Copies stay installed to the end, for imports inside functions."""
    try:
        yield
    finally:
        COPIES.withdraw()


def _take_users_modules() -> Modules:
    """A package with compiled parts cannot be imported twice, so it counts as a library."""
    files = {name: _place_of(module) for name, module in list(sys.modules.items())}
    theirs = {name: file for name, file in files.items() if file and is_users(file)}
    compiled = (name for name, file in theirs.items() if file.endswith(tuple(EXTENSION_SUFFIXES)))
    kept = {"__main__", "__mp_main__", *(name.partition(".")[0] for name in compiled)}
    return {name: sys.modules.pop(name) for name in theirs if name.partition(".")[0] not in kept}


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
                source, compiled = Path(spec.origin), Path(cache_from_source(spec.origin))
                changed = max(source.stat().st_ctime, source.lstat().st_ctime)
                if compiled.stat().st_mtime <= changed:
                    compiled.unlink()
