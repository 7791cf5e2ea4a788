"""Importing the code that `file.py:Name` and `module:Name` refer to.

Nothing is ever unloaded, so each point that has references is run in a process of its own.
"""

from __future__ import annotations

import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bounds.formulas.syntax import suggestion
from learners.safety.guard import Interruption, guarded
from learners.safety.ownership import file_of, is_users_file
from verify.usercode.objects import edited
from verify.usercode.own_packages import HOME, PACKAGES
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
        is_local = PathFinder.find_spec(_top(self.name), [str(self.root)])
        return [str(self.root)] if is_local else []


def module_text(reference: str) -> str:
    """The part before the colon: a file's path or a module's name."""
    return reference.rpartition(":")[0].strip("\"'")


_loaded: dict[Source, ModuleType | BaseException] = {}
_search_paths: dict[Path, list[str]] = {}
"""For each root that code has been loaded from, the folders of that code."""
_withheld: dict[str, str] = {}
"""The caller's modules and packages that a function must not import later, with the reason."""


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


def load(references: Iterable[str], folder: Path, *, beside_objects: bool = False) -> None:
    """Import the modules of one point. What goes wrong is kept for `resolve` to report."""
    sources = [Source.of(reference, folder) for reference in references]
    of_the_caller = _users_modules() if beside_objects else {}
    for source in sources:
        known = _search_paths.get(source.root, [])
        _search_paths[source.root] = list(dict.fromkeys([*known, *source.folders]))
    for root in dict.fromkeys(source.root for source in sources):
        with _importing_from(root) as clashing:
            for source in sources:
                if source.root == root and source not in _loaded:
                    doing = f"the import of {source.name}"
                    _loaded[source] = guarded(doing, None, _attempted, source, clashing)
    _withhold(of_the_caller)


def _withhold(modules: dict[str, Path]) -> None:
    """Forbid later imports of those of the caller's modules that a reference may not mean."""
    for name, file in modules.items():
        if edited([file]):
            _withheld[_top(name)] = f"{file} has changed since Python started"
        for folders in _search_paths.values():
            if _has_a_namesake(name, file, folders):
                _withheld[_top(name)] = f"`{name}` could be {file}, or the one in {folders[0]}"
    _remove_modules(set(_withheld))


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
    is_free = not _is_a_library(_top(source.name)) and source.name not in clashing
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


@contextmanager
def _importing_from(root: Path) -> Iterator[set[str]]:
    """Within the block, imports find the root's own modules before any others of those names.

    Yields the names that clash with one of our packages, or with a module of another folder.
    """
    folders = _search_paths[root]
    elsewhere = [f for other, paths in _search_paths.items() if other != root for f in paths]
    here, imported = _modules_in(folders), _users_modules()
    clashing = {name for name in here & _modules_in(elsewhere) if not _is_a_library(name)}
    clashing |= here.intersection(PACKAGES) if root != HOME else set()
    clashing |= {_top(name) for name in imported if _has_a_namesake(name, imported[name], folders)}
    hidden = _remove_modules(clashing)
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not _SiblingFinder]
    sys.path[:0] = folders
    try:
        yield clashing
    finally:
        for folder in filter(sys.path.__contains__, folders):
            sys.path.remove(folder)
        sys.path.extend(folders)
        sys.meta_path.insert(0, _SiblingFinder)
        _remove_modules(clashing)
        sys.modules.update(hidden)


class _SiblingFinder:
    """Finds a module beside the loaded files, for an import that a function makes later."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name in _withheld:
            raise ImportError(f"{_withheld[name]}; import it at the top of the file")
        if path or _is_a_library(name):
            return None
        specs = (PathFinder.find_spec(name, folders) for folders in _search_paths.values())
        found = {_place_of(spec): spec for spec in specs if spec}
        if not found:  # the result may depend on its absence
            for folder in chain.from_iterable(_search_paths.values()):
                note_read(Path(folder, f"{name}.py"))
            return None
        if len(found) > 1:
            raise ImportError(
                f"`{name}` could be {' or '.join(found)}; import it at the top of the file"
            )
        spec = found.popitem()[1]
        return spec if spec.origin else None  # a module anywhere goes before a plain folder


def _place_of(spec: ModuleSpec) -> str:
    return spec.origin or next(iter(spec.submodule_search_locations or ()))


def _top(name: str) -> str:
    return name.partition(".")[0]


def _modules_in(folders: list[str]) -> set[str]:
    """The names that can be imported from the folders. A subfolder needs no `__init__.py`."""
    inner = {inner.name for folder in folders for inner in Path(folder).glob("*/")}
    modules = {module.name for module in pkgutil.iter_modules(folders)}
    return modules | {name for name in inner if not _is_a_library(name)}


def _is_a_library(name: str) -> bool:
    spec = PathFinder.find_spec(name, [place for place in sys.path if not is_users_file(place)])
    return name in sys.stdlib_module_names or name in PACKAGES or bool(spec and spec.origin)


def _users_modules() -> dict[str, Path]:
    """The file of each user's module that has been imported, by the module's name."""
    files = {name: file_of(m) for name, m in sys.modules.copy().items() if "main__" not in name}
    return {name: Path(f).resolve() for name, f in files.items() if f and is_users_file(f)}


def _has_a_namesake(name: str, file: Path, folders: list[str]) -> bool:
    """Whether the folders hold another module or package with the name of this one's top level."""
    here = PathFinder.find_spec(_top(name), folders)
    places = (here.submodule_search_locations or [_place_of(here)]) if here else []
    return bool(places) and not any(file.is_relative_to(Path(p).resolve()) for p in places)


def _remove_modules(packages: set[str]) -> dict[str, ModuleType]:
    """Take these packages and their submodules out of `sys.modules`, and return them."""
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _top(name) in packages}


def _described(problem: BaseException) -> str:
    what = "".join(traceback.format_exception_only(problem)).strip()
    frames = traceback.extract_tb(problem.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    return what + "".join(f" ({f.filename}, line {f.lineno})" for f in theirs[:1])
