"""Finished points, saved as they come so that a later run can resume."""

import json
import sqlite3
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from verify.errors import BadInput
from verify.results.result import Verdict, from_data, to_data
from verify.running.job import Outcome

FORMAT = 1
_APPLICATION = int.from_bytes(b"tbnd")
DAYS_KEPT = 30
"""How long the default journal keeps a result. One that the user names keeps everything."""


class Journal:
    """Results by key, each with the hashes of the files that it depends on.

    Trouble with the default journal never ends a check. Raises BadInput if a named one is unusable.
    """

    def __init__(self, named: Path | None, *, resume: bool) -> None:
        self.path = named or user_cache_path("tightbound") / "journal.sqlite"
        self.is_default, self.resume = named is None, resume
        self._database: sqlite3.Connection | None = None
        self._is_usable = True
        try:
            self._query("SELECT 1")
        except (sqlite3.Error, OSError) as problem:
            if named or resume:
                raise BadInput(f"cannot use {self.path} as a journal: {problem}") from None
            self._give_up(problem)

    def get(self, key: str) -> Outcome | None:
        try:
            row = self._query("SELECT result FROM points WHERE key = ?", key)
        except (sqlite3.Error, OSError) as problem:
            raise BadInput(f"the journal is damaged ({problem}); run without --resume") from None
        with suppress(zlib.error, ValueError, TypeError, KeyError):  # none, or a damaged one
            data = json.loads(zlib.decompress(row[0]))
            return Outcome(from_data(data), data["hashes"], data["cwd"])
        return None

    def put(self, key: str, outcome: Outcome) -> None:
        """Save an outcome, unless it is an error, whose cause may lie outside the key."""
        if self._is_usable and outcome.value.verdict is not Verdict.ERROR:
            data = {**to_data(outcome.value), "hashes": outcome.hashes, "cwd": outcome.cwd}
            row = key, time.time(), zlib.compress(json.dumps(data).encode(), 1)
            try:
                self._query("INSERT OR REPLACE INTO points VALUES (?, ?, ?)", *row)
            except (sqlite3.Error, OSError) as problem:
                self._give_up(problem)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _query(self, statement: str, *values: object) -> Any:
        """The statement's first row. A damaged default journal is replaced by a new one."""
        try:
            return self._first_row(statement, values)
        except sqlite3.DatabaseError as damage:
            # A locked file or a full disk is an OperationalError, and no damage.
            if not self.is_default or isinstance(damage, sqlite3.OperationalError):
                raise
            self._set_aside(damage)
            return self._first_row(statement, values)

    def _first_row(self, statement: str, values: tuple[object, ...]) -> Any:
        self._database = self._database or _opened(self.path, is_default=self.is_default)
        return self._database.execute(statement, values).fetchone()

    def _set_aside(self, damage: Exception) -> None:
        self.close()
        aside = self.path.rename(self.path.with_stem(f"journal-damaged-{time.time_ns()}"))
        message = f"the journal is damaged ({damage}). It is now {aside}, and a new one is started"
        print(f"note: {message}", file=sys.stderr)

    def _give_up(self, problem: Exception) -> None:
        print(f"note: finished points cannot be saved for --resume: {problem}", file=sys.stderr)
        self._is_usable = False


def _opened(path: Path, *, is_default: bool) -> sqlite3.Connection:
    if is_default:
        path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    # Each point is its own transaction. Not waiting for the disk risks only a power cut.
    database.execute("PRAGMA synchronous = OFF")
    database.execute("BEGIN IMMEDIATE")
    marks = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    has_tables = database.execute("SELECT 1 FROM sqlite_master").fetchone()
    if has_tables and marks != (_APPLICATION, FORMAT):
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
