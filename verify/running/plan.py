"""A claim's tasks, each known to be runnable."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from types import FunctionType
from typing import Any, NoReturn

import cloudpickle

from bounds import THEOREMS
from verify.claims.claim import Claim, declaration, folder_of, located
from verify.claims.points import Interval, Point, points_of
from verify.claims.problem import Setup
from verify.errors import BadInput
from verify.results.result import Result, Section
from verify.running.job import Task
from verify.usercode.freshness import importing, note_what_is_loaded, outdated, require_copies
from verify.usercode.hashes import (
    file_of,
    fingerprint,
    is_users,
    modules_of,
    own_source,
    stamps,
    with_imports,
)

_OLD_OBJECT = "{0.name} has changed since Python started, so your object may be of an older version"


class Plan:
    """Raises BadInput."""

    def __init__(self, claim: Claim, seed: int, effort: float, timeout: float | None) -> None:
        self.claim = claim
        with located(claim):
            homes = _homes_of_users_objects(claim)
        note_what_is_loaded()
        has_objects = bool(homes)
        notes = tuple(map(_OLD_OBJECT.format, outdated(filter(None, homes))))
        try:
            vetted = self._vet(has_objects, apart=False)
            changed = outdated(self.files)
        except BadInput:  # perhaps only old code is at fault
            if has_objects or not (changed := outdated()):
                raise
        if changed and has_objects:
            self._refuse(f"{changed[0]} has changed since this process began")
        if changed:
            vetted = self._vet(has_objects, apart=True)
            with located(claim):
                require_copies(self.files.intersection(changed))
        self.tasks = [
            Task(p, seed, effort, timeout, foreign, bool(changed), notes) for p, foreign in vetted
        ]
        self.stamps = stamps(self.files)
        hashes = {_relative(file, folder_of(claim)): fingerprint(file) for file in self.files}
        self.hashes = dict(sorted(hashes.items()))

    def _vet(self, has_objects: bool, *, apart: bool) -> list[tuple[Point, bool]]:
        """Each point, and whether it runs code that is not ours."""
        vetted, named = [], set[Path]()
        with importing(apart=apart):
            for point in points_of(self.claim):
                setups = [Setup(sample, dry=True) for sample in _samples(point)]
                named.update(*(setup.scope.files for setup in setups))
                vetted.append((point, any(setup.is_foreign for setup in setups)))
            self.files = with_imports(named)
            for file in named if len(named) + has_objects > 1 else ():
                if len(set((twins := modules_of(file)).values())) > 1:
                    self._refuse(f"{file} has been imported twice, as {' and '.join(twins)}")
        return vetted

    def _refuse(self, cause: str) -> NoReturn:
        with located(self.claim):
            raise ValueError(
                f"{cause}, so the parts of this claim might not share their classes. Give all your "
                "own code as objects, or all of it as references of the form module:Name"
            )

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


def _homes_of_users_objects(claim: Claim) -> set[Path | None]:
    """Their modules' files; None for the main script. Raises ValueError if they cannot be sent."""
    homes: set[str] = set()

    class Noting(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, type | FunctionType):
                homes.add(thing.__module__)
            return super().reducer_override(thing)

    try:
        Noting(io.BytesIO()).dump(claim)
    except Exception as problem:
        raise ValueError(
            f"an object cannot be sent to a worker ({problem}); "
            "give its class, or a function that makes it, in its place"
        ) from None
    files = (file_of(sys.modules.get(home)) for home in homes - {"__main__"})
    return {*(Path(f) for f in files if f and is_users(f)), *[None] * ("__main__" in homes)}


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
