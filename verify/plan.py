"""A claim's tasks, each known to be runnable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

import cloudpickle

from bounds import THEOREMS
from verify.claim import Claim, declaration, folder_of, located
from verify.freshness import one_claim
from verify.points import Interval, Point, points_of
from verify.results import Result, Section
from verify.setup import Setup
from verify.sources import fingerprint, own_source, stamps, with_imports
from verify.task import Task


class Plan:
    """Raises BadInput."""

    def __init__(self, claim: Claim, seed: int, effort: float, timeout: float | None) -> None:
        self.claim, self.tasks = claim, []
        self.files: set[Path] = set()
        with one_claim():
            for point in points_of(claim):
                setups = [Setup(sample, dry=True) for sample in _samples(point)]
                self.files.update(*(setup.scope.files for setup in setups))
                foreign = any(setup.is_foreign for setup in setups)
                self.tasks.append(Task(point, seed, effort, timeout, foreign))
            self.files = with_imports(self.files)
        self.stamps = stamps(self.files)
        hashes = {_relative(file, folder_of(claim)): fingerprint(file) for file in self.files}
        self.hashes = dict(sorted(hashes.items()))
        with located(claim):
            try:
                cloudpickle.dumps(claim)
            except Exception as problem:
                raise ValueError(
                    f"an object cannot be sent to a worker ({problem}); "
                    "give its class, or a function that makes it, in its place"
                ) from None

    def fingerprints(self) -> Iterator[str]:
        """For each task, a hash of all that its result depends on."""
        declared = {key: x for key, x in declaration(self.claim).items() if key != "note"}
        shared = sha256(repr((own_source(), self.claim.name, declared, self.hashes)).encode())
        for number, task in enumerate(self.tasks):
            (digest := shared.copy()).update(
                repr((number, task.seed, task.effort, task.timeout)).encode()
            )
            yield digest.hexdigest()

    def section(self, results: Sequence[Result]) -> Section:
        claim, declared = self.claim, declaration(self.claim)
        statement = THEOREMS[claim.theorem].text if claim.theorem else declared["claim"]
        file = str(claim.file) if claim.file else None
        return Section(claim.name, declared, statement, file, self.hashes, len(self.tasks), results)


def _samples(point: Point) -> Iterator[Point]:
    """The point itself, or a few members of each space that it ranges over."""
    columns = [
        space.samples() if isinstance(space, Interval) else [next(iter(space))]
        for space in point.spaces.values()
    ]
    for row in zip_longest(*columns) if columns else [()]:
        members = [
            c[0] if member is None else member for member, c in zip(row, columns, strict=True)
        ]
        yield point.at(dict(zip(point.spaces, members, strict=True)))


def _relative(file: Path, folder: Path) -> str:
    return str(file.relative_to(folder) if file.is_relative_to(folder) else file)
