"""The command `report`: a saved run in any format, or what changed between two."""

from argparse import Namespace

from verify.cli.output import Output
from verify.errors import BadInput
from verify.reports.changes import changes, worsenings
from verify.reports.formats import FORMATS
from verify.results.json_file import as_a_report, read_report
from verify.results.result import files_of


def run(arguments: Namespace) -> int:
    saved = read_report(arguments.report)
    newer = arguments.newer and read_report(arguments.newer)
    with as_a_report(arguments.report):
        files = files_of([*saved[0], *(newer[0] if newer else ())])
    output = Output(arguments, saved[0], [arguments.report, arguments.newer, *files])
    if arguments.fail_on_worse and arguments.newer is None:
        raise BadInput("--fail-on-worse compares two reports: give the old one, and then the new")
    if arguments.newer is None:
        with as_a_report(arguments.report):
            output.report(*saved)
        return 0
    layouts = [name for name, format in FORMATS.items() if hasattr(format.renderer, "document")]
    if output.format not in layouts or arguments.plots or output.columns:
        raise BadInput(f"a comparison has no plots or --columns; its formats: {', '.join(layouts)}")
    with as_a_report(arguments.newer):
        worse = list(worsenings(saved[0], newer[0])) if arguments.fail_on_worse else []
        output.put(FORMATS[output.format].renderer.document([*changes(saved, newer), *worse]))
    return int(bool(worse))
