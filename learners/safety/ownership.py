"""Telling users' code from the standard library, installed libraries and this project."""

import os
import sys
import sysconfig
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
OURS = [Path(__file__).parents[2] / p for p in ("bounds", "learners", "adversaries", "verify")]
_NOT_USERS = tuple({f"{form}{os.sep}" for p in (*LIBRARIES, *OURS) for form in (p, p.resolve())})
_OUR_PREFIXES = (*(f"{package}{os.sep}" for package in OURS), "<frozen importlib")


def is_users_file(path: Path | str) -> bool:
    text = f"{path}{os.sep}"
    is_installed = "site-packages" in text or "dist-packages" in text
    return not (is_installed or text.startswith((*_NOT_USERS, "<frozen")))


def is_our_file(path: str) -> bool:
    """Whether it is a file of this project, or of Python's machinery for imports."""
    return path.startswith(_OUR_PREFIXES)


def is_users_code(thing: Any) -> bool:
    """Whether a module, a class or a function is defined in a user's file."""
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    is_compiled_in = getattr(module, "__name__", "") in sys.builtin_module_names
    return not is_compiled_in and is_users_file(file_of(module) or "")


def file_of(module: object) -> str | None:
    """The module's file. Asking a lazy module for `__file__` would load it, so this does not."""
    is_module = issubclass(type(module), ModuleType)
    file = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
    return file if isinstance(file, str) else None


def is_a_library_loading() -> bool:
    """Whether the running code was called by the import of a library, and not by users' code."""
    frame: FrameType | None = sys._getframe()
    while frame and not is_users_file(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return True
        frame = frame.f_back
    return False
