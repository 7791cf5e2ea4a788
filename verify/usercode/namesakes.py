"""Keeping apart modules of one name, when a point has code from several folders or from its caller.

Python knows a module only by its name. While a folder's files are imported, modules of the same
names from elsewhere are hidden. Where that cannot help, a doubtful import is an error.
"""

import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from itertools import chain, product
from pathlib import Path
from types import ModuleType
from typing import Any

from learners.safety.faults import LearnerFault
from learners.safety.ownership import file_of, is_users_file
from verify.usercode.objects import edited, users_modules
from verify.usercode.own_packages import HOME, PACKAGES
from verify.usercode.reads import note_read

search_paths: dict[Path, list[str]] = {}
"""For each root that code is loaded from, the folders of that code."""
_callers_folders: list[str] = []
_withheld: dict[str, str] = {}
"""The caller's modules and packages that a function must not import later, with the reason."""


@contextmanager
def importing_from(root: Path) -> Iterator[set[str]]:
    """Within the block, imports find the root's own modules before any others of those names.

    Yields the names that clash with one of our packages, or with a module of another folder.
    """
    folders = search_paths[root]
    elsewhere = [f for other, paths in search_paths.items() if other != root for f in paths]
    here, imported = _modules_in(folders), _importable_modules()
    clashing = {name for name in here & _modules_in(elsewhere) if not is_a_library(name)}
    clashing |= here.intersection(PACKAGES) if root != HOME else set()
    clashing |= {top(name) for name in imported if _namesake(name, imported[name], folders)}
    hidden = _remove_modules(clashing)
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not _SiblingFinder]
    sys.path[:0] = folders
    try:
        yield clashing
    finally:
        for module in map(sys.modules.get, here):
            if module and not file_of(module) and hasattr(module, "__path__"):
                module.__path__ = list(module.__path__)  # or it would follow `sys.path`
        for folder in filter(sys.path.__contains__, folders):
            sys.path.remove(folder)
        sys.path.extend(folders)
        sys.meta_path.insert(0, _SiblingFinder)
        _remove_modules(clashing)
        sys.modules.update(hidden)


@contextmanager
def beside_the_callers_code() -> Iterator[None]:
    """References that are loaded within the block never get a doubtful module of the caller."""
    modules = _importable_modules()
    _callers_folders.extend(filter(is_users_file, sys.path))
    yield
    for name, file in modules.items():
        if edited([file]):
            _withheld[top(name)] = f"{file} has changed since Python started"
        for folders in search_paths.values():
            if other := _namesake(name, file, folders):
                _withheld[top(name)] = f"`{top(name)}` could be {file} or {other}"
    _remove_modules(set(_withheld))


@contextmanager
def watching_the_path() -> Iterator[None]:
    """Raise LearnerFault if code within the block may have been given another folder's module.

    That happens if it adds a folder to `sys.path`, and imports a name that is taken already.
    """
    known = set(sys.path)
    yield
    known.update(*search_paths.values())
    added = [str(folder) for folder in sys.path if folder not in known]
    if added and len(search_paths) + bool(_callers_folders) > 1:
        for (name, file), folder in product(_importable_modules().items(), added):
            if other := _namesake(name, file, [folder]):
                raise LearnerFault(
                    f"`{top(name)}` could be {file} or {other}, since your code changes sys.path; "
                    "rename one, or import it by its path from the referenced file's folder"
                )


class _SiblingFinder:
    """Finds a module beside the loaded files, for an import that a function makes later."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name in _withheld:
            raise ImportError(f"{_withheld[name]}; import it at the top of the file")
        if path or is_a_library(name):
            return None
        folders = list(chain.from_iterable(search_paths.values()))
        if not PathFinder.find_spec(name, folders):  # the result may depend on its absence
            for folder in folders:
                note_read(Path(folder, f"{name}.py"))
            return None
        specs = (PathFinder.find_spec(name, x) for x in (*search_paths.values(), _callers_folders))
        if len(found := dict.fromkeys(str(_places(spec)[0]) for spec in specs if spec)) > 1:
            raise ImportError(
                f"`{name}` could be {' or '.join(found)}; import it at the top of the file"
            )
        spec = PathFinder.find_spec(name, [*folders, *sys.path])
        if spec and spec.submodule_search_locations:
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec


def top(name: str) -> str:
    return name.partition(".")[0]


def is_a_library(name: str) -> bool:
    spec = PathFinder.find_spec(name, [place for place in sys.path if not is_users_file(place)])
    return name in sys.stdlib_module_names or name in PACKAGES or bool(spec and spec.origin)


def _places(spec: ModuleSpec) -> list[Path]:
    """A package's folders, or a module's file."""
    return [
        Path(place).resolve() for place in spec.submodule_search_locations or [str(spec.origin)]
    ]


def _namesake(name: str, file: Path, folders: list[str]) -> Path | None:
    """Another module or package in the folders that is named like this module's top level."""
    places = _places(spec) if (spec := PathFinder.find_spec(top(name), folders)) else []
    return places[0] if places and not any(map(file.is_relative_to, places)) else None


def _modules_in(folders: list[str]) -> set[str]:
    """The names that can be imported from the folders. A subfolder needs no `__init__.py`."""
    inner = {inner.name for folder in folders for inner in Path(folder).glob("*/")}
    modules = {module.name for module in pkgutil.iter_modules(folders)}
    return modules | {name for name in inner if not is_a_library(name)}


def _importable_modules() -> dict[str, Path]:
    """The users' modules, apart from the running script, which no import statement names."""
    return {name: file for name, file in users_modules().items() if "main__" not in name}


def _remove_modules(packages: set[str]) -> dict[str, ModuleType]:
    """Take these packages and their submodules out of `sys.modules`, and return them."""
    return {name: sys.modules.pop(name) for name in list(sys.modules) if top(name) in packages}
