"""Finished points, saved as they come so that a later run can resume."""

from __future__ import annotations

import json
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from verify.errors import BadInput
from verify.results.result import Result, Verdict, from_data, to_data

FORMAT = 1
_APPLICATION = int.from_bytes(b"tbnd")
DAYS_KEPT = 30
"""In the default journal. One that the user names keeps everything."""


class Journal:
    """A key stands for all that a result depends on, so a stale one is never found."""

    def __init__(self, database: sqlite3.Connection | None, *, resume: bool) -> None:
        self.database, self.resume = database, resume

    def get(self, key: str) -> Result | None:
        if not (self.database and self.resume):
            return None
        try:
            row = self.database.execute("SELECT result FROM points WHERE key = ?", [key]).fetchone()
            return from_data(json.loads(zlib.decompress(row[0]))) if row else None
        except (sqlite3.Error, zlib.error, ValueError) as problem:
            raise BadInput(f"the journal is damaged ({problem}); run without --resume") from None

    def put(self, key: str, result: Result) -> None:
        """An error is not saved: its cause may lie outside the key, as a missing library does."""
        if self.database and result.verdict is not Verdict.ERROR:
            row = key, time.time(), zlib.compress(json.dumps(to_data(result)).encode(), 1)
            try:
                self.database.execute("INSERT OR REPLACE INTO points VALUES (?, ?, ?)", row)
            except sqlite3.Error as problem:  # such as a full disk, which need not end the run
                _warn(problem)
                self.database = None


def _warn(problem: Exception) -> None:
    print(f"note: finished points cannot be saved for --resume: {problem}", file=sys.stderr)


@contextmanager
def open_journal(named: Path | None, *, resume: bool) -> Iterator[Journal]:
    path = named or user_cache_path("tightbound") / "journal.sqlite"
    try:
        database = _opened(path, is_default=named is None)
    except (sqlite3.Error, OSError) as problem:
        if named or resume:
            raise BadInput(f"cannot use {path} as a journal: {problem}") from None
        _warn(problem)
        yield Journal(None, resume=False)
        return
    with closing(database):
        yield Journal(database, resume=resume)


def _opened(path: Path, *, is_default: bool) -> sqlite3.Connection:
    if is_default:
        path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    # Each point is its own transaction. Not waiting for the disk risks only a power cut.
    database.execute("PRAGMA synchronous = OFF")
    database.execute("BEGIN IMMEDIATE")
    marks = [
        database.execute(f"PRAGMA {x}").fetchone()[0] for x in ("application_id", "user_version")
    ]
    if (
        marks != [_APPLICATION, FORMAT]
        and database.execute("SELECT 1 FROM sqlite_master").fetchone()
    ):
        database.close()
        raise sqlite3.DatabaseError("it holds something else, or is from a later version")
    database.execute(f"PRAGMA application_id = {_APPLICATION}")
    database.execute(f"PRAGMA user_version = {FORMAT}")
    database.execute("CREATE TABLE IF NOT EXISTS points (key PRIMARY KEY, saved, result)")
    database.execute("CREATE INDEX IF NOT EXISTS by_age ON points (saved)")
    if is_default:
        database.execute("DELETE FROM points WHERE saved < ?", [time.time() - DAYS_KEPT * 86400])
    database.execute("COMMIT")
    return database
