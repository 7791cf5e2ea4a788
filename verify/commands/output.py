"""Where a report goes, and keeping everything else away from there."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from verify.claim import BadInput

_ENDINGS = {".json": "json", ".md": "markdown", ".txt": "text", ".xml": "junit", ".py": "pytest"}


@contextmanager
def quiet_stdout() -> Iterator[None]:
    """Send whatever users' modules print on import, compiled code included, to standard error."""
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)


def format_for(chosen: str | None, out: Path | None) -> str:
    """The format to write. An unusable `out` is refused now, before the work and not after it."""
    if out is None:
        return chosen or "text"
    if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise BadInput(f"cannot write to {out}")
    if out.suffix == ".toml":
        raise BadInput(f"{out} looks like a claim file; choose another name for the report")
    if out.suffix == ".py" and out.exists() and b"a learner fails" not in out.read_bytes()[:60]:
        raise BadInput(f"{out} holds other code, which the export would overwrite")
    if chosen is None and out.suffix.lower() not in _ENDINGS:
        raise BadInput(f"the ending of {out} does not tell its format; add --format")
    return chosen or _ENDINGS[out.suffix.lower()]
