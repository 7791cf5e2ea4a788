"""Recording which files a point depends on, each with a hash of what it held when it was read."""

import hashlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from learners.safety.ownership import is_a_library_loading, is_users_file

ABSENT = "absent"
REWRITTEN = "rewritten"
"""Stands for the hash of a file that the code both reads and changes. It matches no file."""

_PATH_ARGUMENT = {
    "open": 0, "os.listdir": 0, "os.scandir": 0, "sqlite3.connect": 0, "ctypes.dlopen": 0,
    "import": 1, "os.rename": 1, "subprocess.Popen": 1,
}  # fmt: skip
"""The audit events that show a file being used, and which of their arguments names it."""


def digest(path: Path) -> str:
    """A hash of a file's content, or of the names in a folder."""
    try:
        if path.is_dir():
            return hashlib.sha256(repr(sorted(x.name for x in path.iterdir())).encode()).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ABSENT


class Recording:
    """The hashes of the files that a job has read."""

    def __init__(self) -> None:
        self.hashes: dict[Path, str] = {}
        self.used_a_relative_path = False
        self._writable: set[Path] = set()
        self._replaced: set[Path] = set()
        self._is_hashing = False

    def read(self, path: Path) -> None:
        is_a_device = path.exists() and not (path.is_file() or path.is_dir())
        if not (self._is_hashing or is_a_device or path in self.hashes or path in self._replaced):
            self._is_hashing = True  # hashing opens the file, which would be recorded again
            self.hashes[path] = digest(path)
            self._is_hashing = False

    def opened(self, path: Path, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._writable.add(path)
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._replaced.add(path)
        if not flags & os.O_WRONLY:
            self.read(path)

    def finish(self) -> None:
        for path in self._writable & self.hashes.keys():
            if self.hashes[path] == ABSENT and path.exists():  # the code's own output
                del self.hashes[path]
            elif digest(path) != self.hashes[path]:
                self.hashes[path] = REWRITTEN


_recordings: list[Recording] = []
SETTINGS_CHANGED: set[bytes | str] = set()
"""The environment variables that users' code has set."""


@contextmanager
def recording() -> Iterator[Recording]:
    _recordings.append(current := Recording())
    try:
        yield current
    finally:
        _recordings.pop().finish()


def note_read(path: Path) -> None:
    """Record a file that this project reads for the user, such as a table of concepts."""
    if _recordings:
        _recordings[-1].read(path)


def record_users_reads() -> None:
    """Start recording the files that users' code imports and opens. This cannot be undone."""
    sys.addaudithook(_on_event)
    # These functions raise no audit event.
    unaudited = {os.path: ("exists", "isfile", "getsize"), Path: ("exists", "is_file", "stat")}
    for owner, names in unaudited.items():
        for name in names:
            setattr(owner, name, _recording_the_file(getattr(owner, name)))


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _PATH_ARGUMENT and _recordings:
        _record(event, arguments)
    elif event == "os.putenv" and not is_a_library_loading():
        SETTINGS_CHANGED.add(arguments[0])


def _record(event: str, arguments: tuple[Any, ...]) -> None:
    named = arguments[_PATH_ARGUMENT[event]]
    if event in ("os.listdir", "os.scandir"):
        named = (named or ".") if _is_asked_by_users_code() else None
    elif event == "sqlite3.connect":  # it may be a URI, and recent changes lie in a second file
        file = os.fsdecode(named)
        file = unquote(urlsplit(file).path) if file.startswith("file:") else file
        named = [file, f"{file}-wal"]
    flags = {"sqlite3.connect": os.O_RDWR, "os.rename": os.O_WRONLY}.get(event)
    for name in named if isinstance(named, list | tuple) else [named]:
        if isinstance(name, str | bytes | os.PathLike) and _is_input(path := _absolute(name)):
            _recordings[-1].used_a_relative_path |= not Path(os.fsdecode(name)).is_absolute()
            if event == "open" or flags:
                _recordings[-1].opened(path, flags or arguments[2])
            elif os.access(path, os.F_OK):  # most of a command's arguments name no file
                _recordings[-1].read(path)


def _recording_the_file(look: Callable[..., Any]) -> Callable[..., Any]:
    def looking(name: Any, *rest: Any, **named: Any) -> Any:
        if _recordings and is_users_file(sys._getframe(1).f_code.co_filename):
            _record("open", (name, "r", os.O_RDONLY))
        return look(name, *rest, **named)

    return looking


def _absolute(name: str | bytes | os.PathLike[Any]) -> Path:
    return Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100, since links must stay links


def _is_input(path: Path) -> bool:
    is_the_systems = path.parts[1:2] in (("proc",), ("sys",), ("dev",))
    if is_the_systems or "__pycache__" in path.parts or not is_users_file(path):
        return False
    return path.suffix == ".py" or not is_a_library_loading()


def _is_asked_by_users_code() -> bool:
    """Whether users' code is listing a folder, rather than an import or this project."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen")):
            break
        if is_users_file(frame.f_code.co_filename):
            return True
    return False
