"""The files that a user's code is made of: to hash them, and to send them to other machines."""

from __future__ import annotations

import ast
import hashlib
import re
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from verify.siblings import HOME, PACKAGES

_LIBRARIES = {Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")}
_LIBRARIES |= {HOME / package for package in PACKAGES}


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def stamps(files: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    """Enough to see that a file was written to, even if it was then put back as it was."""
    states = {file: file.stat() if file.exists() else None for file in files}
    return {file: state and (state.st_mtime_ns, state.st_size) for file, state in states.items()}


def _is_users(path: Path) -> bool:
    return "site-packages" not in path.parts and not any(map(path.is_relative_to, _LIBRARIES))


def with_imports(files: Iterable[Path]) -> set[Path]:
    """With the modules beside them that they import, in functions too; a package is taken whole."""
    found, seen, waiting = set(), set[Path](), [(file, file.parent) for file in files]
    while waiting:
        file, folder = waiting.pop()
        if file not in found and file.suffix == ".py" and _is_users(file):
            places = {
                root / name for root in (folder, _root(file)) for name in _imported(file, root)
            }
            for place in places - seen:
                modules = [
                    *filter(Path.is_file, [place.with_name(f"{place.name}.py")]),
                    *place.rglob("*.py"),
                ]
                waiting += [(module, place.parent) for module in modules if _is_users(module)]
            seen |= places
        found.add(file)
    return found


def _root(file: Path) -> Path:
    """The folder from which the file's package is imported."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").is_file())


def _imported(file: Path, folder: Path) -> set[str]:
    """Top-level names, and that of the package in this folder which the file belongs to."""
    names = set(file.relative_to(folder).parts[:-1][:1] if file.is_relative_to(folder) else ())
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                names.add(node.value.lstrip("./"))  # as for `import_module`, or for `sys.path`
    firsts = (re.split("[./]", name)[0] for name in names if len(name) < 100)
    return {first for first in firsts if first.isidentifier()}


@cache
def own_source() -> str:
    """Built-in learners and searches are source too, so a result is tied to this very code."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        for file in sorted((HOME / package).rglob("*.py")):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
