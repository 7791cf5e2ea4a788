"""Finding the code that `file.py:Name` and `module:Name` refer to. This runs it."""

from __future__ import annotations

import hashlib
import importlib
import importlib.util
import sys
import traceback
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

from bounds.formulas.syntax import suggestion
from verify.usercode import freshness
from verify.usercode.folders import is_from, visiting
from verify.usercode.hashes import file_of, is_users, modules_of, root_of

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
    try:
        found: Any = _from_file(path) if path else _by_name(where, folder)
    except KeyboardInterrupt:
        raise
    except BaseException as problem:
        raise ValueError(f"cannot load {where}: {_describe(problem)}") from None
    source = file_of(found)
    for part in name.split("."):
        if not hasattr(found, part):
            public = [attribute for attribute in dir(found) if not attribute.startswith("_")]
            raise ValueError(f"{where} has no `{part}`. {suggestion(part, public)}")
        found = getattr(found, part)
    return found, Path(source).absolute() if source else None


def _from_file(path: Path) -> ModuleType:
    """The very module that an `import` gives, where one can."""
    by_file, root = freshness.current.by_file, root_of(path)
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    is_importable = path not in by_file and _is_free(name)
    is_in_a_package = root != path.parent and is_users(path)
    with visiting(path.parent), visiting(root) if is_in_a_package else nullcontext():
        if path not in by_file:
            if is_importable and not modules_of(path) and _is_unclaimed(name, root):
                _import(name, path)
            by_file[path] = next(iter(modules_of(path).values()), None) or _run(path)
    return by_file[path]


def _is_free(name: str) -> bool:
    """Whether a user's module may have this name without hiding a library."""
    if not all(part.isidentifier() for part in name.split(".")) or name.startswith("__"):
        return False
    top = name.partition(".")[0]
    if top in sys.modules:
        place = file_of(sys.modules[top])
    elif spec := importlib.util.find_spec(top):
        place = spec.origin if spec.has_location else None
    else:
        return True
    return place is not None and is_users(place)


def _is_unclaimed(name: str, root: Path) -> bool:
    """False if the caller has another module of this name."""
    top = name.partition(".")[0]
    return top not in sys.modules or is_from(top, root)


def _import(name: str, path: Path) -> None:
    """A file that works on its own need not be in a package that works."""
    try:
        importlib.import_module(name)
    except Exception as problem:
        if "." not in name:
            raise
        try:
            _run(path)
        except ImportError:
            raise problem from None


def _run(path: Path) -> ModuleType:
    module = ModuleType(f"{path.stem}_{_short_hash(path)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[module.__name__]
        raise
    return module


def _by_name(name: str, folder: Path) -> ModuleType:
    with visiting(folder):
        return importlib.import_module(name)


def _describe(problem: BaseException) -> str:
    what = "".join(traceback.format_exception_only(problem)).strip()
    frames = traceback.extract_tb(problem.__traceback__)
    theirs = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    return what + "".join(f" ({f.filename}, line {f.lineno})" for f in theirs[:1])


def _short_hash(path: Path) -> str:
    """The same on every machine of a cluster, since a module's name shows in messages."""
    return hashlib.sha256(str(path).removeprefix(str(MIRROR)).encode()).hexdigest()[:8]
