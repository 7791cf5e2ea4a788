"""The command `replay`."""

from __future__ import annotations

import sys
from argparse import Namespace

from verify.cli.output import quiet_stdout
from verify.formatting import point_text
from verify.judging.replay import replays
from verify.reports.formats.text import paragraph
from verify.results.result import Verdict
from verify.running.pool import run_tasks
from verify.running.schedule import check_options


def run(arguments: Namespace) -> int:
    check_options(timeout=arguments.timeout, jobs=arguments.jobs)
    with quiet_stdout():
        tasks, changed = replays(arguments.report, arguments.timeout)
        for file in changed:
            print(
                paragraph(f"note: {file} has changed since the report was made", ""),
                file=sys.stderr,
            )
        results = [result for _, result in sorted(run_tasks(tasks, arguments.jobs))]
    failed = [result for result in results if result.verdict is Verdict.ERROR]
    places = (f"{result.claim} {point_text(result.params)}".strip() for result in failed)
    for place, message in dict.fromkeys(zip(places, (r.message for r in failed), strict=True)):
        print(paragraph(f"FAILED {place}: {message}", ""))
    print(f"{len(results) - len(failed)} of {len(results)} witnesses reproduced.")
    return int(bool(failed))
