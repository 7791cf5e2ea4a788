"""Finding the modules behind a caller's objects, and whether their files have been edited."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType
from typing import Any

import cloudpickle
import psutil

from learners.safety.ownership import file_of, is_users_file
from verify.usercode.own_packages import PACKAGES

_STARTED = psutil.Process().create_time() - 1  # the system gives it only roughly
_MERE_VALUES = {*PACKAGES, *sys.stdlib_module_names, "sympy", "mpmath", "numpy", "cloudpickle"}


def modules_behind(thing: object) -> set[str]:
    """The modules that define the objects within the thing, apart from numbers and built-ins.

    Raises ValueError if it cannot be sent to another process.
    """
    modules: set[str] = set()

    class Noting(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, type | FunctionType):
                modules.add(part.__module__ or "__main__")
            return super().reducer_override(part)

    try:
        Noting(io.BytesIO()).dump(thing)
    except Exception as problem:
        raise ValueError(
            f"an object cannot be sent to a worker ({problem}); "
            "give its class, or a function that makes it, in its place"
        ) from None
    return {name for name in modules if name.partition(".")[0] not in _MERE_VALUES}


def users_modules() -> dict[str, Path]:
    """The file of each user's module that this process has imported, by the module's name."""
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    return {name: Path(f).resolve() for name, f in files.items() if f and is_users_file(f)}


def loaded_files() -> set[Path]:
    return {file for file in users_modules().values() if file.is_file()}


def edited(files: Iterable[Path]) -> list[Path]:
    """The files that were written to after this process began."""
    return sorted(file for file in files if file.is_file() and _written_at(file) > _STARTED)


def _written_at(file: Path) -> float:
    return max(file.stat().st_ctime, file.lstat().st_ctime, file.stat().st_mtime)
