"""The work that finds bad input before any point runs. It may load users' code."""

import sys
import threading
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from learners.safety.ownership import file_of, is_users_file
from verify.claims.claim import Claim
from verify.claims.points import Interval, Pick, Point, point_at, points_of
from verify.claims.problem import Problem
from verify.claims.references import references_in
from verify.usercode.reads import SETTINGS_CHANGED


class ListedPoint(NamedTuple):
    """A point as plain data, which can go from one process to another."""

    choices: Sequence[Pick]
    params: dict[str, Any]
    references: tuple[str, ...]


def listed_points(claim: Claim) -> list[ListedPoint]:
    has_references = bool(references_in(claim))
    return [
        ListedPoint(
            p.choices, p.params(), references_in(claim, p.settings) if has_references else ()
        )
        for p in points_of(claim)
    ]


class Vetted(NamedTuple):
    is_foreign: list[bool]
    """For each point, whether its learner or its game is users' code."""
    libraries: list[str] | None
    """The libraries' modules that are now loaded; None if they must not be imported in advance."""


def vetted(claim: Claim, *, points: Sequence[ListedPoint]) -> Vetted:
    """Build the points' learners, games and relations, without playing. Raises BadInput."""
    is_foreign = []
    for point in points:
        problems = [
            Problem(sample, dry=True) for sample in _samples(point_at(claim, point.choices))
        ]
        is_foreign.append(any(problem.is_foreign for problem in problems))
    return Vetted(is_foreign, _libraries() if points[0].references else [])


def _libraries() -> list[str] | None:
    """A library reads its settings as it is imported, and its threads do not survive a fork."""
    if threading.active_count() > 1 or SETTINGS_CHANGED:
        return None
    files = {name: file_of(module) for name, module in list(sys.modules.items())}
    return [name for name, file in files.items() if file and not is_users_file(file)]


def _samples(point: Point) -> Iterator[Point]:
    """The point itself, or a few members of each interval and family that it ranges over."""
    columns = [
        space.samples() if isinstance(space, Interval) else [next(iter(space))]
        for space in point.spaces.values()
    ]
    for row in zip_longest(*columns) if columns else [()]:
        members = [
            c[0] if member is None else member for member, c in zip(row, columns, strict=True)
        ]
        yield point.at(dict(zip(point.spaces, members, strict=True)))
