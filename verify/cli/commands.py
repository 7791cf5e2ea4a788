"""The commands of `python -m verify`."""

import io
import sys
from argparse import Namespace

from verify.cli import bound, check, listing, replay, report, tree
from verify.errors import BadInput
from verify.formatting import printable

COMMANDS = {
    "catalog": check.catalog,
    "check": check.files,
    "replay": replay.run,
    "report": report.run,
    "list": listing.run,
    "bound": bound.run,
    "tree": tree.run,
}


def run(arguments: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return COMMANDS[arguments.command](arguments)
    except BadInput as problem:
        lines = (printable(line[:1000]) for line in f"error: {problem}".split("\n"))
        print(*lines, sep="\n", file=sys.stderr)
        return 2
