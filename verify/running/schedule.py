"""Running the points of plans: reusing what the journal has, and saving what is new."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from verify.claims.claim import declaration, folder_of
from verify.formatting import counted
from verify.running.job import Outcome, Runner
from verify.running.journal import Journal
from verify.running.plan import Plan, PlannedPoint
from verify.usercode.own_packages import own_source
from verify.usercode.paths import relative
from verify.usercode.reads import ABSENT, REWRITTEN, digest


def run_plans(plans: Sequence[Plan], run: Runner, journal: Journal | None = None) -> None:
    """Give each point its outcome. Stops if a file changes, so as not to mix two versions of it."""
    points = [point for plan in plans for point in plan.points]
    keys = [key for plan in plans for key in _keys(plan)] if journal else []
    if journal and journal.resume:
        _resume(points, keys, journal)
    waiting = {number: point.job for number, point in enumerate(points) if not point.outcome}
    seen: dict[Path, str] = {}
    # With disable=None the bar shows only on a terminal.
    bar = tqdm(total=len(waiting), unit="point", leave=False, disable=None, file=sys.stderr)
    with bar, closing(run(waiting)) as outcomes:
        for number, outcome in outcomes:
            if changed := next(_changed_files(points[number], outcome, seen), None):
                print(f"Stopped, since {str(changed)!r} changed during the run.", file=sys.stderr)
                return
            if journal:
                journal.put(keys[number], outcome)
            points[number].outcome = outcome
            bar.update()


def _resume(points: Sequence[PlannedPoint], keys: Sequence[str], journal: Journal) -> None:
    now = cache(digest)
    for point, key in zip(points, keys, strict=True):
        folder, saved = folder_of(point.job.claim), journal.get(key)
        if saved and saved.cwd in (None, relative(Path.cwd(), folder)):
            is_current = all(now(folder / name) == then for name, then in saved.hashes.items())
            point.outcome = saved if is_current else None
    done = sum(bool(point.outcome) for point in points)
    print(f"Resuming with {done:,} of {counted(len(points), 'point')} done.", file=sys.stderr)


def _keys(plan: Plan) -> Iterator[str]:
    """Each point's key in the journal: a hash of the inputs that are known before it runs."""
    declared = {key: x for key, x in declaration(plan.claim).items() if key != "note"}
    shared = repr((own_source(), plan.claim.name, declared, plan.settings.reported))
    of_the_claim = sha256(shared.encode())
    for number, point in enumerate(plan.points):
        key = of_the_claim.copy()
        key.update(repr((number, point.hashes)).encode())
        yield key.hexdigest()


def _changed_files(point: PlannedPoint, outcome: Outcome, seen: dict[Path, str]) -> Iterator[Path]:
    """The files whose hashes differ from those that the vetting or an earlier point saw."""
    for name, now in (*point.hashes.items(), *outcome.hashes.items()):
        file = folder_of(point.job.claim) / name
        if now == REWRITTEN:
            seen[file] = now
        elif now != ABSENT:
            first = seen.setdefault(file, now)
            if first not in (now, REWRITTEN) and file.is_file():
                yield file
