"""The objects that a caller passes in Python. They keep the code that they were made with."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Collection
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
    """The modules that define the objects within it, numbers, formulas and built-ins aside.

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


def edited_files(used_by: Collection[str] | None = None) -> list[Path]:
    """The files of loaded users' modules that were written to after this process began.

    With `used_by`, only those that this text mentions by name, directly or through each other.
    """
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    loaded = {n: Path(f) for n, f in files.items() if f and is_users_file(f) and Path(f).is_file()}
    if used_by is not None:
        loaded = _mentioned(loaded, " ".join(used_by))
    return sorted({file for file in loaded.values() if _written_at(file) > _STARTED})


def _mentioned(modules: dict[str, Path], text: str) -> dict[str, Path]:
    found: dict[str, Path] = {}
    texts = [text]
    for words in (set(re.findall(r"\w+", text)) for text in texts):
        for name in modules.keys() - found.keys():
            if name.rpartition(".")[2] in words:
                found[name] = modules[name]
                texts.append(modules[name].read_text("latin-1"))
    return found


def _written_at(file: Path) -> float:
    return max(file.stat().st_ctime, file.lstat().st_ctime, file.stat().st_mtime)
