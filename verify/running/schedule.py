"""Running the tasks of plans: reusing what the journal has, and saving what is new."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from verify.claims.claim import declaration, folder_of
from verify.formatting import points
from verify.running.job import Outcome, Runner
from verify.running.journal import Journal
from verify.running.plan import Plan, Task
from verify.usercode.own_packages import own_source
from verify.usercode.paths import relative
from verify.usercode.reads import ABSENT, REWRITTEN, digest


def run_plans(plans: Sequence[Plan], run: Runner, journal: Journal | None = None) -> None:
    """Give each task its outcome. A file that changes stops the run, lest it mix two versions."""
    tasks = [task for plan in plans for task in plan.tasks]
    keys = [key for plan in plans for key in _keys(plan)] if journal else []
    if journal and journal.resume:
        _resume(tasks, keys, journal)
    waiting = [number for number, task in enumerate(tasks) if not task.outcome]
    seen: dict[Path, str] = {}
    # With disable=None the bar shows only on a terminal.
    bar = tqdm(total=len(waiting), unit="point", leave=False, disable=None, file=sys.stderr)
    with bar, closing(run([tasks[number].job for number in waiting])) as outcomes:
        for index, outcome in outcomes:
            task = tasks[waiting[index]]
            if changed := next(_changed_files(task, outcome, seen), None):
                print(f"Stopped, since {str(changed)!r} changed during the run.", file=sys.stderr)
                return
            if journal:
                journal.put(keys[waiting[index]], outcome)
            task.outcome = outcome
            bar.update()


def _resume(tasks: Sequence[Task], keys: Sequence[str], journal: Journal) -> None:
    now = cache(digest)
    for task, key in zip(tasks, keys, strict=True):
        folder, saved = folder_of(task.job.claim), journal.get(key)
        if saved and saved.cwd in (None, relative(Path.cwd(), folder)):
            is_current = all(now(folder / name) == then for name, then in saved.hashes.items())
            task.outcome = saved if is_current else None
    done = sum(bool(task.outcome) for task in tasks)
    print(f"Resuming with {done:,} of {points(len(tasks))} done.", file=sys.stderr)


def _keys(plan: Plan) -> Iterator[str]:
    """For each task, a hash of all that its result is known to depend on before it runs."""
    declared = {key: x for key, x in declaration(plan.claim).items() if key != "note"}
    shared = sha256(
        repr((own_source(), plan.claim.name, declared, plan.settings.reported)).encode()
    )
    for number, task in enumerate(plan.tasks):
        key = shared.copy()
        key.update(repr((number, task.hashes)).encode())
        yield key.hexdigest()


def _changed_files(task: Task, outcome: Outcome, seen: dict[Path, str]) -> Iterator[Path]:
    """Those that differ from what the vetting or an earlier point read."""
    for name, now in (*task.hashes.items(), *outcome.hashes.items()):
        file = folder_of(task.job.claim) / name
        if now == REWRITTEN:
            seen[file] = now
        elif (
            now != ABSENT and seen.setdefault(file, now) not in (now, REWRITTEN) and file.is_file()
        ):
            yield file
