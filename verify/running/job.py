"""A piece of work on a claim, with what a process must know to run it."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from verify.claims.claim import Claim, folder_of
from verify.errors import BadInput
from verify.results.result import Result, error, for_the_report
from verify.running.settings import IMPORT_SECONDS
from verify.usercode.paths import relative
from verify.usercode.reads import recording


class Outcome(NamedTuple):
    value: Any
    """The work's return value, the BadInput that it raised, or an error Result if it crashed."""
    hashes: Mapping[str, str] = {}
    """The hash of each file that the work read, by its path from the claim's folder."""
    cwd: str | None = None
    """The working folder, from the claim's folder, if the work opened a relative path."""


@dataclass(frozen=True)
class Job:
    work: Callable[[Claim], Any]
    claim: Claim
    references: Sequence[str] = ()
    """The users' code to import before the work starts."""
    is_isolated: bool = False
    """True if the job runs users' code, which may leave state, and so needs its own process."""
    holds_objects: bool = False
    """True if the claim holds the caller's objects, so the worker must be a fork of the caller."""
    timeout: float | None = None
    import_seconds: float = IMPORT_SECONDS
    libraries: Sequence[str] = ()
    """The library modules that the job will import, which may be imported once before forking."""
    params: Mapping[str, Any] = field(default_factory=dict)

    @property
    def needs_fresh_modules(self) -> bool:
        """True if the job must not see the modules that the caller has imported."""
        return self.is_isolated and not self.holds_objects

    def run(self, prepare: Callable[[], object] = lambda: None) -> Outcome:
        """Do the work in this process."""
        folder, cwd = folder_of(self.claim), Path.cwd()
        with recording() as read:
            try:
                prepare()
                value = self.work(self.claim)
            except BadInput as problem:
                value = problem
        hashes = {relative(file, folder): x for file, x in sorted(read.hashes.items())}
        return Outcome(value, hashes, relative(cwd, folder) if read.used_a_relative_path else None)

    def failure(self, message: str, traceback: str = "") -> Result:
        result = error(message, traceback)
        return for_the_report(result, self.claim.name, self.params, folder_of(self.claim))


Jobs = Mapping[Any, Job]
"""Jobs under keys of the caller's choice."""
Outcomes = Generator[tuple[Any, Outcome], None, None]
"""Each job's key and outcome, as they finish. Closing the generator stops the remaining jobs."""
Runner = Callable[[Jobs], Outcomes]
