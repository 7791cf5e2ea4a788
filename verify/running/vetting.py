"""Listing a claim's points and building each, to find bad input before any point runs."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from learners.safety.ownership import file_of, is_users_file
from verify.claims.argument import stated
from verify.claims.built_ins import NoProof
from verify.claims.claim import Claim, located
from verify.claims.points import Interval, Pick, Point, point_at, points_of
from verify.claims.problem import Problem
from verify.claims.ranges import plain_points, ranges_of, small_points
from verify.claims.references import references_in
from verify.errors import BadInput
from verify.usercode.reads import SETTINGS_CHANGED

MEMBERS = 60


class ListedPoint(NamedTuple):
    """A point as plain data, which can go from one process to another."""

    choices: tuple[Pick, ...]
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
    foreign: set[tuple[Pick, ...]]
    """The `choices` of each point whose learner or game is users' code."""
    libraries: list[str] | None
    """The library modules that vetting left loaded; None if importing them early is unsafe."""


def vetted(claim: Claim, *, points: Sequence[ListedPoint]) -> Vetted:
    """Build the points' learners, games and relations, without playing. Raises BadInput."""
    foreign = set()
    for point in points:
        whole = point_at(claim, point.choices)
        if whole.spaces and (claim.forall or claim.fit):
            advice = "goes in `forall` too" if claim.forall else "needs its values listed"
            with located(claim, "for"):
                raise ValueError(f"with `forall` or `fit`, an interval or a family {advice}")
        samples = _a_legal_member(whole) if claim.forall else _samples(whole)
        for sample in samples:
            if Problem(sample, dry=True).is_foreign:
                foreign.add(point.choices)
    return Vetted(foreign, _libraries() if points[0].references else [])


def _libraries() -> list[str] | None:
    """The loaded library modules, or None if a thread runs or users' code set a variable.

    Threads do not survive a fork, and a library reads the environment as it is imported.
    """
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
    for i in range(max(map(len, columns), default=1)):
        members = [column[i] if i < len(column) else column[0] for column in columns]
        yield point.at(dict(zip(point.spaces, members, strict=True)))


def _a_legal_member(point: Point) -> list[Point]:
    """A point of a claim with `forall` that can be built. Raises BadInput if none can.

    This only looks for mistakes in the claim's text; whether the values in the ranges are legal is
    left to the proof. So the point may lie outside the ranges, or break the conditions.
    """
    with suppress(NoProof):
        stated(point)
    ranges, refusals = ranges_of(point), []
    inside, plain = (islice(x(point, ranges), MEMBERS) for x in (small_points, plain_points))
    for member in chain(inside, plain):
        try:
            for tried in (member, replace(member, claim=replace(member.claim, assume=()))):
                if not Problem(tried, dry=True).unmet:
                    return [tried]
        except BadInput as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return []
