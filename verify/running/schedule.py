"""Checking claims: every point is vetted first, and only then does any of them run."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from importlib.metadata import version

from tqdm import tqdm

from verify.claims.claim import Claim, positive
from verify.errors import BadInput
from verify.formatting import points
from verify.reports.report import Report
from verify.results.result import Result, Section
from verify.running.job import Task
from verify.running.journal import Journal
from verify.running.plan import Plan
from verify.running.pool import run_tasks
from verify.usercode.freshness import one_check
from verify.usercode.hashes import stamps


def check(
    claims: Claim | Iterable[Claim],
    *,
    seed: int = 0,
    effort: float = 1,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Report:
    """Check the claims at all their points. Raises BadInput before anything runs.

    Ctrl-C returns the report so far, with exit status 130.

    >>> claim = Claim("mistakes <= n", learner="FindS(n)", against="Online(Monomials(n))",
    ...               for_={"n": 3})
    >>> [(str(result.verdict), result.worst) for result in check(claim)]
    [('refuted', 4)]
    """
    check_options(seed=seed, effort=effort, timeout=timeout, jobs=jobs)
    claims = [claims] if isinstance(claims, Claim) else list(claims)
    if not all(isinstance(claim, Claim) for claim in claims):
        raise BadInput("check takes a Claim or a list of them; read a file with load(path)")
    with one_check():
        plans = [Plan(claim, seed, effort, timeout) for claim in claims]
        sections = run_plans(plans, partial(run_tasks, jobs=jobs))
    return Report(sections, settings(seed, effort, timeout))


def settings(seed: int, effort: float, timeout: float | None) -> dict[str, object]:
    return {"version": version("tightbound"), "seed": seed, "effort": effort, "timeout": timeout}


def check_options(
    *, seed: int = 0, effort: float = 1, timeout: float | None, jobs: int | None
) -> None:
    try:
        positive("effort", effort)
        positive("timeout", 1 if timeout is None else timeout)
    except ValueError as problem:
        raise BadInput(str(problem)) from None
    if type(seed) is not int:
        raise BadInput(f"seed = {seed!r} must be a whole number")
    if jobs is not None and (type(jobs) is not int or jobs < 1):
        raise BadInput(f"jobs = {jobs!r} must be a whole number, 1 or more")


def run_plans(
    plans: Sequence[Plan],
    run: Callable[[list[Task]], Generator[tuple[int, Result], None, None]],
    journal: Journal | None = None,
    *,
    watching: bool = False,
) -> list[Section]:
    """After Ctrl-C, the sections hold the points that were done.

    With `watching`, a change to a user's file stops the run too: later points would read it.
    """
    owners = [plan for plan in plans for _ in plan.tasks]
    tasks = [task for plan in plans for task in plan.tasks]
    keys = [key for plan in plans for key in plan.fingerprints()] if journal else []
    done = {i: result for i, key in enumerate(keys) if journal and (result := journal.get(key))}
    waiting = [number for number in range(len(tasks)) if number not in done]
    if journal and journal.resume:
        print(f"Resuming with {len(done):,} of {points(len(tasks))} done.", file=sys.stderr)
    # With disable=None the bar shows only on a terminal.
    bar = tqdm(total=len(waiting), unit="point", leave=False, disable=None, file=sys.stderr)
    with suppress(KeyboardInterrupt), bar, closing(run([tasks[i] for i in waiting])) as results:
        for index, result in results if waiting else ():
            then = owners[waiting[index]].stamps if watching else {}
            if changed := [file for file, now in stamps(then).items() if now != then[file]]:
                print(
                    f"Stopped, since {str(changed[0])!r} changed during the run.", file=sys.stderr
                )
                break
            if journal:
                journal.put(keys[waiting[index]], result)
            done[waiting[index]] = result
            bar.update()
    numbers = iter(range(len(tasks)))
    own = ([next(numbers) for _ in plan.tasks] for plan in plans)
    return [plan.section([done[i] for i in next(own) if i in done]) for plan in plans]
