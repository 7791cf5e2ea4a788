"""A claim file as pytest tests, one for each point."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from verify.claims.toml_file import load
from verify.errors import BadInput
from verify.formatting import point_text
from verify.reports.formats import text
from verify.results.result import Section, Verdict
from verify.running.host import Host
from verify.running.plan import Plan, PlannedPoint, plans_of
from verify.running.schedule import run_plans
from verify.running.settings import Settings


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        self.host = Host()
        try:
            options = ("seed", "effort", "timeout")
            settings = Settings(**{x: self.config.getoption(f"tightbound_{x}") for x in options})
            plans = plans_of(load(self.path), settings, self.host.run)
        except BadInput as problem:
            raise self.CollectError(str(problem)) from None
        finally:
            self.host.close()
        for plan in plans:
            for point in plan.points:
                where = point_text(point.job.params)
                name = f"{plan.claim.name}[{where}]" if where else plan.claim.name
                yield PointTest.from_parent(self, name=name, plan=plan, point=point, host=self.host)

    def teardown(self) -> None:
        self.host.close()


class PointTest(pytest.Item):
    """The test of one point. The last also checks what the claim expects of all its points."""

    def __init__(self, *, plan: Plan, point: PlannedPoint, host: Host, **others: Any) -> None:
        super().__init__(**others)
        self.plan, self.point, self.host = plan, point, host

    def runtest(self) -> None:
        section = self._finished(replace(self.plan, points=[self.point]))
        (result,) = section.results
        failed = section.fails_alone(result)
        is_last = self.point is self.plan.points[-1]
        if not failed and is_last and (section.is_joint or result.verdict is Verdict.SKIPPED):
            section = self._finished(self.plan)
            failed = bool(section.fails_jointly)
        if failed:
            pytest.fail(text.render([section], {}), pytrace=False)
        if result.verdict is Verdict.SKIPPED:
            pytest.skip(result.message)

    def _finished(self, plan: Plan) -> Section:
        run_plans([plan], self.host.run)
        if (section := plan.section()).missing:
            pytest.fail("a file changed after the claim was collected", pytrace=False)
        return section

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
