"""Claims as assertions."""

from __future__ import annotations

from collections.abc import Iterable

from verify.claim import Claim
from verify.results import Report
from verify.running import check


def assert_holds(
    claims: Claim | Iterable[Claim],
    *,
    seed: int = 0,
    effort: float = 1,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Report:
    """`check`, but raises AssertionError with the report unless its exit status is 0."""
    __tracebackhide__ = True
    report = check(claims, seed=seed, effort=effort, timeout=timeout, jobs=jobs)
    if report.exit_status == 130:
        raise KeyboardInterrupt
    if report.exit_status:
        raise AssertionError(report.render())
    return report
