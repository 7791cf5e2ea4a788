"""Claims as assertions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from verify.claims.claim import Claim
from verify.reports.report import Report
from verify.running.schedule import check


def assert_holds(claims: Claim | Iterable[Claim], **options: Any) -> Report:
    """`check`, but raises AssertionError with the report unless its exit status is 0."""
    __tracebackhide__ = True
    report = check(claims, **options)
    if report.exit_status == 130:
        raise KeyboardInterrupt
    if report.exit_status:
        raise AssertionError(report.render())
    return report
