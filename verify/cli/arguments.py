"""The commands' arguments. Nothing slow is imported here, so that --help is quick."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify.reports.formats import FORMATS

_TEXTS = ("claim", "theorem", "measure", "fit", "learner", "like", "against", "expect", "search")
_LISTS = {
    "for": "n=8,16", "forall": "n=1..inf", "let": "NAME=VALUE", "assume": "CONDITION",
    "invariants": "RELATION",
}  # fmt: skip
CLAIM_KEYS = (*_TEXTS, *_LISTS)
_TAKE_PATHS = ("--out", "--plots", "--journal", "--test")
COMMANDS = {
    "catalog": "check:catalog", "check": "check:files", "replay": "replay:run",
    "explain": "explain:run",
    "report": "report:run", "list": "listing:run", "bound": "bound:run", "tree": "tree:run",
}  # fmt: skip
"""Each command, with the module of this package and the function in it that runs it."""


def read_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Parse the command line. Options may precede the command, which defaults to `catalog`."""
    words = list(words)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        named = (
            i for i, w in enumerate(words) if w in COMMANDS and words[i - 1] not in _TAKE_PATHS
        )
        at = next(named, None)
        words.insert(0, "catalog" if at is None else words.pop(at))
    return _parser().parse_args(words)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m verify",
        description="Check learning-theory bounds against their true worst case. "
        "With no command, checks the whole catalog.",
        epilog="Exit status: 2 bad input, 1 an expectation is unmet, 3 a claim went unchecked, "
        "else 0.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, allow_abbrev=False)

    catalog = command("catalog", "check the built-in claims, or those whose names start with NAME")
    catalog.add_argument("names", nargs="*", metavar="NAME")
    catalog.add_argument("--full", action="store_true", help="add the long sweeps")
    catalog.add_argument("--points", action="store_true", help="show every point and run")

    check = command("check", "check your own claims")
    check.add_argument("files", nargs="*", metavar="FILE", type=Path)

    quick = check.add_argument_group("a claim without a file")
    for key in _TEXTS:
        quick.add_argument(f"--{key}", metavar="TEXT")
    for key, example in _LISTS.items():
        quick.add_argument(f"--{key}", metavar=example, action="extend", nargs="+")

    replay = command("replay", "play the witnesses of a JSON report again")
    replay.add_argument("report", metavar="REPORT", type=Path)
    replay.add_argument(
        "files", nargs="*", metavar="FILE", type=Path, help="claim files whose code may be run"
    )

    explain = command("explain", "play a JSON report's worst run here, round by round")
    explain.add_argument("report", metavar="REPORT", type=Path)
    explain.add_argument(
        "words", nargs="*", metavar="CLAIM", help="its name, or a .toml file whose code may be run"
    )
    explain.add_argument(
        "--at", metavar="NAME=VALUE", action="extend", nargs="+", default=[], help="the point"
    )
    for saved in (replay, explain):
        saved.add_argument(
            "--trust", action="store_true", help="run any code that the report names"
        )

    report = command("report", "show a JSON report in any format, or what changed between two")
    report.add_argument("report", metavar="REPORT", type=Path)
    report.add_argument("newer", metavar="NEWER", type=Path, nargs="?")
    report.add_argument(
        "--fail-on-worse", action="store_true",
        help="exit with 1 if in NEWER a worst case rose or a verdict weakened",
    )  # fmt: skip

    for reporting in (catalog, check, report):
        add = reporting.add_argument
        add("--format", choices=FORMATS, help="by default from the ending of --out, or text")
        add("--out", metavar="FILE", type=Path, help="write the report here")
        add("--columns", metavar="NAME,...", default="", help="the columns of the table of points")
        add("--plots", metavar="FOLDER", type=Path, help="write its plots here, as PDF and SVG")
    for searching in (catalog, check):
        add = searching.add_argument
        add("--resume", action="store_true", help="reuse the points that an earlier run finished")
        add("--journal", metavar="FILE", type=Path, help="save them here, and not in your cache")
        add("--scheduler", metavar="ADDRESS", help="run the points on this Dask cluster")
        add("--seed", metavar="N", type=int, default=0)
        add("--effort", metavar="X", type=float, default=1, help="multiply the search budgets")
    for working in (catalog, check, replay):
        working.add_argument("--timeout", metavar="S", type=float, help="wall time for one point")
        working.add_argument("--jobs", metavar="N", type=int, help="by default, all cores")

    command("list", "show the theorems, learners, classes and games")

    bound = command("bound", "print a theorem's bound and its value")
    bound.add_argument("theorem", metavar="THEOREM")
    bound.add_argument("values", nargs="*", metavar="NAME=VALUE")
    bound.add_argument(
        "--minimise", "--minimize", action="append", default=[], metavar="NAME",
        help="choose this parameter to make the bound least",
    )  # fmt: skip
    _add_tree(command("tree", "grow a decision tree on your table, and measure it"))
    return parser


def _add_tree(tree: argparse.ArgumentParser) -> None:
    add = tree.add_argument
    add("file", metavar="FILE", type=Path, help="CSV or other delimited text, ARFF or xlsx")
    add("--target", metavar="NAME|first|last", default="last", help="by default the last column")
    add("--test", metavar="FILE", type=Path, help="further examples, with the same columns")
    add("--criterion", choices=("gain", "ratio", "smallest"), default="gain")
    add("--prune", choices=("none", "chi2"), default="none")
    add("--folds", metavar="K", type=int, default=10, help="of cross-validation; 0 for none")
    add("--curve", action="store_true", help="add the learning curve, beside Occam's bound")
    add("--depth", metavar="N", type=int, help="show N levels of the tree")
    add("--seed", metavar="N", type=int, default=0)
    add("--format", choices=("text", "json"))
    add("--out", metavar="FILE", type=Path, help="a picture (.svg, .png, .pdf), .json or .txt")
    add = tree.add_argument_group("reading the file").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="by default, guessed")
    columns: dict[str, Any] = {"metavar": "NAME,...", "action": "append", "default": []}
    add("--categorical", **columns, help="numbers that are only codes; or `all`")
    add("--ignore", **columns, help="columns to leave out")
    add("--missing", metavar="TEXT", action="append", default=[], help="a cell that means no value")
    add("--encoding", metavar="NAME", help="such as cp1251 or shift-jis; by default, guessed")
    add("--separator", metavar="CHARACTER", help="or `tab` or `space`; by default, guessed")
    add("--decimal", choices=("point", "comma"))
    add("--lines", metavar="FIRST..LAST", help="read only these; either end may be left out")
    add("--sheet", metavar="NAME", help="of a workbook that has several")
