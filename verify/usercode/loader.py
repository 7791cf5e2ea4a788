"""Importing the code that `file.py:Name` and `module:Name` refer to.

Nothing is ever unloaded, so each point that has references is run in a process of its own.
"""

from __future__ import annotations

import importlib.util
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bounds.formulas.syntax import suggestion
from learners.safety.guard import Interruption, guarded
from learners.safety.ownership import file_of, is_users_file
from verify.usercode.namesakes import importing_from, is_a_library, search_paths, top
from verify.usercode.paths import relative
from verify.usercode.reads import note_read


class Source(NamedTuple):
    """The module that a reference names."""

    name: str
    root: Path
    """The folder that must be on `sys.path` to import that name."""
    file: Path | None
    """The module's file, or None if the reference is `module:Name`."""

    @classmethod
    def of(cls, reference: str, folder: Path) -> Source:
        if not (where := module_text(reference)).endswith(".py"):
            return cls(where, folder, None)
        file = (folder / Path(where).expanduser()).resolve()
        root = next(parent for parent in file.parents if not (parent / "__init__.py").is_file())
        parts = (part.replace(".", "-") for part in file.relative_to(root).with_suffix("").parts)
        return cls(".".join(parts).removesuffix(".__init__"), root, file)

    @property
    def folders(self) -> list[str]:
        """The folders in which to look for the module's own imports; none for a library."""
        if self.file:
            return [str(f) for f in (self.root, self.file.parent) if is_users_file(f)]
        is_local = PathFinder.find_spec(top(self.name), [str(self.root)])
        return [str(self.root)] if is_local else []


def module_text(reference: str) -> str:
    """The part before the colon: a file's path or a module's name."""
    return reference.rpartition(":")[0].strip("\"'")


_loaded: dict[Source, ModuleType | BaseException] = {}


def resolve(reference: str, folder: Path) -> Any:
    """The object that the reference names. Raises ValueError."""
    source, where = Source.of(reference, folder), module_text(reference)
    if source.file and not source.file.is_file():
        beside = source.file.parent if source.file.parent.is_dir() else folder
        neighbours = [relative(file, folder) for file in beside.glob("*.py")]
        raise ValueError(f"there is no file {source.file}. {suggestion(where, neighbours)}")
    if source not in _loaded:
        load([reference], folder)
    if isinstance(found := _loaded[source], BaseException):
        raise ValueError(f"cannot load {where}: {_described(found)}")
    if file := file_of(found):
        note_read(Path(file))
        if len(_loaded) > 1 and len(twins := _modules_from(Path(file))) > 1:
            names = " and ".join(twin.__name__ for twin in twins)
            raise ValueError(f"{where} has been imported twice, as {names}; rename the file")
    for part in reference.rpartition(":")[2].split("."):
        if not hasattr(found, part):
            public = [attribute for attribute in dir(found) if not attribute.startswith("_")]
            raise ValueError(f"{where} has no `{part}`. {suggestion(part, public)}")
        found = getattr(found, part)
    return found


def load(references: Iterable[str], folder: Path) -> None:
    """Import the modules of one point. What goes wrong is kept for `resolve` to report."""
    sources = [Source.of(reference, folder) for reference in references]
    for source in sources:
        known = search_paths.get(source.root, [])
        search_paths[source.root] = list(dict.fromkeys([*known, *source.folders]))
    for root in dict.fromkeys(source.root for source in sources):
        with importing_from(root) as clashing:
            for source in sources:
                if source.root == root and source not in _loaded:
                    doing = f"the import of {source.name}"
                    _loaded[source] = guarded(doing, None, _attempted, source, clashing)


def ignore_users_bytecode() -> None:
    """Always compile users' source: a `.pyc` can miss a same-size edit within one second."""
    path_stats = SourceFileLoader.path_stats

    def only_of_libraries(loader: SourceFileLoader, path: str) -> Any:
        if is_users_file(path):
            raise OSError  # the documented way to have the source compiled
        return path_stats(loader, path)

    SourceFileLoader.path_stats = only_of_libraries  # type: ignore[method-assign,assignment]


def _attempted(source: Source, clashing: set[str]) -> ModuleType | BaseException:
    """The source's module, or the exception that importing it raised."""
    try:
        if source.file:
            return _from_file(source, clashing)
        return importlib.import_module(source.name)
    except (Interruption, KeyboardInterrupt):
        raise
    except BaseException as problem:
        return problem


def _from_file(source: Source, clashing: set[str]) -> ModuleType:
    """The file's module: the one that `import` gives if possible, else a privately named one."""
    assert source.file
    is_in_a_package = source.file.parent != source.root
    is_free = not is_a_library(top(source.name)) and source.name not in clashing
    if is_in_a_package or is_free:
        try:
            if not _modules_from(source.file) and source.name.replace(".", "_").isidentifier():
                importlib.import_module(source.name)
        except Exception:
            with suppress(ImportError):  # a file may work although its package does not
                if is_in_a_package:
                    return _under_a_private_name(source.file)
            raise
    return next(iter(_modules_from(source.file)), None) or _under_a_private_name(source.file)


def _under_a_private_name(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"{file.stem}_file{len(_loaded)}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _modules_from(file: Path) -> list[ModuleType]:
    loaded = {id(m): m for name, m in list(sys.modules.items()) if not name.endswith("main__")}
    alike = (m for m in loaded.values() if (file_of(m) or "").endswith(file.name))
    return [m for m in alike if Path(file_of(m) or "").resolve() == file.resolve()]


def _described(problem: BaseException) -> str:
    what = "".join(traceback.format_exception_only(problem)).strip()
    frames = traceback.extract_tb(problem.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    return what + "".join(f" ({f.filename}, line {f.lineno})" for f in theirs[:1])
