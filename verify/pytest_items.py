"""A claim file as pytest tests, one for each point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from verify.claims.toml_file import load
from verify.errors import BadInput
from verify.formatting import point_text
from verify.reports.formats import render
from verify.results.result import Result, Verdict
from verify.running.plan import Plan
from verify.running.pool import run_tasks
from verify.usercode.freshness import one_check


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            with one_check():
                plans = [Plan(claim, seed=0, effort=1, timeout=None) for claim in load(self.path)]
        except BadInput as problem:
            raise self.CollectError(str(problem)) from None
        for plan in plans:
            done: dict[int, Result] = {}
            for number, task in enumerate(plan.tasks):
                point = point_text(task.point.params())
                name = plan.claim.name + f"[{point}]" * bool(point)
                yield PointTest.from_parent(self, name=name, plan=plan, number=number, done=done)


class PointTest(pytest.Item):
    """What a claim expects of all its points together is checked with the last of them."""

    def __init__(self, *, plan: Plan, number: int, done: dict[int, Result], **others: Any) -> None:
        super().__init__(**others)
        self.plan, self.number, self.done = plan, number, done

    def results(self, numbers: range) -> list[Result]:
        missing = [number for number in numbers if number not in self.done]
        for i, result in run_tasks([self.plan.tasks[number] for number in missing], None):
            self.done[missing[i]] = result
        return [self.done[number] for number in numbers]

    def runtest(self) -> None:
        (result,) = self.results(range(self.number, self.number + 1))
        section = replace(self.plan.section([result]), points=1)
        failed: object = result.verdict is Verdict.ERROR or (section.unmet and not section.is_joint)
        failed = failed or result.is_in_doubt
        is_last = self.number == len(self.plan.tasks) - 1
        if not failed and is_last and (section.is_joint or result.verdict is Verdict.SKIPPED):
            section = self.plan.section(self.results(range(len(self.plan.tasks))))
            failed = (section.is_joint and section.unmet) or section.is_all_skipped
        if failed:
            pytest.fail(render("text", [section], {}), pytrace=False)
        if result.verdict is Verdict.SKIPPED:
            pytest.skip(result.message)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
