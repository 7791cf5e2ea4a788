"""The commands `check` and `catalog`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence

from verify.catalog import catalog_claims
from verify.claim import BadInput, Claim
from verify.claim_files import load
from verify.commands.output import format_for, quiet_stdout
from verify.running import check


def catalog(arguments: Namespace) -> int:
    return _report(catalog_claims(arguments.names, full=arguments.full), arguments)


def files(arguments: Namespace) -> int:
    if not arguments.files:
        raise BadInput("give a claim file to check")
    return _report([claim for file in arguments.files for claim in load(file)], arguments)


def _report(claims: Sequence[Claim], arguments: Namespace) -> int:
    format = format_for(arguments.format, arguments.out)
    options = {name: getattr(arguments, name) for name in ("seed", "effort", "timeout", "jobs")}
    with quiet_stdout():
        report = check(claims, **options)
    if arguments.out is None:
        print(report.render(format), end="")
        return report.exit_status
    try:
        arguments.out.write_text(report.render(format), encoding="utf-8")
    except OSError as problem:
        print(report.render(format), end="")
        raise BadInput(f"cannot write to {arguments.out}: {problem.strerror}") from None
    print(report.render("text").rpartition("\n\n")[2], end="", file=sys.stderr)
    return report.exit_status
