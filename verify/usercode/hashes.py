"""The files that a user's code is made of: to hash them, and to send them to other machines."""

from __future__ import annotations

import ast
import hashlib
import os
import pkgutil
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType

from verify.usercode.own_packages import HOME, PACKAGES

_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
_LIBRARIES += [HOME / package for package in PACKAGES]
_NOT_USERS = tuple({f"{place}{os.sep}" for p in _LIBRARIES for place in (p, p.resolve())})
_LOADERS = (
    "import_module",
    "__import__",
    "run_module",
    "run_path",
    "spec_from_file_location",
    "exec",
)


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def own_source() -> str:
    """Built-in learners and searches are source too, so a result is tied to this very code."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        for file in sorted((HOME / package).rglob("*.py")):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def stamps(files: Iterable[Path]) -> dict[Path, tuple[int, ...] | None]:
    """Enough to see that a file was written to, even if it was then put back as it was."""
    states = {file: file.stat() if file.exists() else None for file in files}
    return {
        file: state and (state.st_mtime_ns, state.st_ctime_ns, state.st_size)
        for file, state in states.items()
    }


def is_users(path: Path | str) -> bool:
    text = f"{path}{os.sep}"
    return not (text.startswith(_NOT_USERS) or "site-packages" in text or "dist-packages" in text)


def file_of(module: object) -> str | None:
    """Read from its namespace, since asking a lazy module for an attribute loads it."""
    is_module = issubclass(type(module), ModuleType)
    file = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
    return file if isinstance(file, str) else None


def modules_of(file: Path) -> dict[str, ModuleType]:
    """Those that have been loaded from it, but for the main script."""
    loaded = ((name, module, file_of(module)) for name, module in list(sys.modules.items()))
    return {
        name: module
        for name, module, place in loaded
        if place
        and place.endswith(file.name)
        and not name.endswith("main__")
        and Path(place).resolve() == file.resolve()
    }


def with_imports(files: Iterable[Path]) -> set[Path]:
    """With the user's modules that they import, in functions too; a package is taken whole."""
    found, seen, waiting = set(), set[Path](), [(file, file.parent) for file in files]
    while waiting:
        file, folder = waiting.pop()
        if file not in found and file.suffix == ".py" and is_users(file):
            places = {
                root / name for root in (folder, root_of(file)) for name in _imported(file, root)
            }
            places |= {found_at for place in places for found_at in _loaded_from(place.name)}
            for place in places - seen:
                waiting += [(module, place.parent) for module in _modules_at(place)]
            seen |= places
        found.add(file)
    return found


def _loaded_from(name: str) -> list[Path]:
    """Where a user's module or package of this name has been imported from, if one has."""
    if (module := sys.modules.get(name)) is None or name == "__main__":
        return []
    file = file_of(module)
    if file and not is_users(file):
        return []
    places = getattr(module, "__path__", [file] if file else [])
    return [Path(str(place).removesuffix(".py")).absolute() for place in places]


def _modules_at(place: Path) -> Iterator[Path]:
    """The module of this name, and all in the folder of this name, through links too."""
    if (module := place.with_name(f"{place.name}.py")).is_file() and is_users(module):
        yield module
    visited = set()
    for folder, inner, names in os.walk(place, followlinks=True):
        if (real := Path(folder).resolve()) in visited or not is_users(real):
            inner.clear()
            continue
        visited.add(real)
        files = (Path(folder, name) for name in names if name.endswith(".py"))
        yield from filter(Path.is_file, files)


def root_of(file: Path) -> Path:
    """The folder from which the file's package is imported."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").is_file())


def _imported(file: Path, folder: Path) -> set[str]:
    """Top-level names, and that of the package in this folder which the file belongs to."""
    own = file.relative_to(folder).parts[:-1][:1] if file.is_relative_to(folder) else ()
    named, computes_one = _names_in(file.read_bytes())
    beside = pkgutil.iter_modules([str(folder)]) if computes_one else ()
    return {name for name in (*own, *named, *(m.name for m in beside)) if name.isidentifier()}


@lru_cache(maxsize=4096)
def _names_in(source: bytes) -> tuple[frozenset[str], bool]:
    """The top-level names that it may import, and whether it also imports one that it computes."""
    names, computes_one = set[str](), False
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            computes_one |= _loads_a_computed_name(node)
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                names.add(node.value.lstrip("./"))  # as for `import_module`, or for `sys.path`
    return frozenset(re.split("[./]", name)[0] for name in names if len(name) < 100), computes_one


def _loads_a_computed_name(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    called = getattr(node.func, "attr", getattr(node.func, "id", None))
    return called in _LOADERS and not all(isinstance(x, ast.Constant) for x in node.args)
