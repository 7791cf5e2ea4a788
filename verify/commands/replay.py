"""The command `replay`."""

from __future__ import annotations

import sys
from argparse import Namespace

from verify.commands.output import quiet_stdout
from verify.replaying import replays
from verify.reports.text import paragraph
from verify.results import Verdict
from verify.running import check_options
from verify.wording import point_text
from verify.workers import run_tasks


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
