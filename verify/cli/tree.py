"""The command `tree`: a decision tree on the user's table."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import fields
from typing import Any

from learners import ID3, SmallestTree
from learners.trees.tree import Tree
from verify.cli.writing import require_safe_to_write, write
from verify.errors import BadInput
from verify.reports import plots
from verify.tree_study import scores, text
from verify.tree_study.curve import learning_curve
from verify.tree_study.picture import drawing
from verify.tree_study.reading import Reading, TrainingFile

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
_TEXTS = {".json": "json", ".txt": "text"}


def run(arguments: Namespace) -> int:
    out, ending = arguments.out, arguments.out.suffix.lower() if arguments.out else ""
    format, is_picture = arguments.format or _TEXTS.get(ending, ""), ending in plots.ENDINGS
    if out:
        inputs = [arguments.file, arguments.test]
        require_safe_to_write(out, "picture" if is_picture else format, inputs)
        if not (is_picture or format):
            raise BadInput(f"{out} must end in one of {', '.join([*plots.ENDINGS, *_TEXTS])}")
    try:
        study, tree = _study(arguments)
    except ValueError as problem:
        raise BadInput(str(problem)) from None
    if format == "json":
        report = json.dumps({**study, "nodes": scores.nodes(tree)}, allow_nan=False) + "\n"
    else:
        report = text.text(study, tree, arguments.depth)
    if not out or is_picture:
        sys.stdout.write(report)
    if is_picture:
        write(out, plots.picture(ending, drawing, tree, study["curve"], arguments.depth))
    elif out:
        write(out, report.encode())
    return 0


def _study(arguments: Namespace) -> tuple[dict[str, Any], Tree]:
    if min(arguments.folds, arguments.seed, arguments.depth or 0) < 0 or arguments.folds == 1:
        raise ValueError("--folds must be 0, or 2 or more; --depth and --seed must not be negative")
    if arguments.criterion == "smallest" and arguments.prune != "none":
        raise ValueError("the smallest tree is not pruned")
    training = TrainingFile(arguments.file, _reading(arguments))
    test_set, read_test = training.test_set(arguments.test) if arguments.test else (None, None)
    data, seed = training.data, arguments.seed
    if arguments.curve and len(data) < 2:
        raise ValueError("a learning curve needs two examples or more")
    is_exact = arguments.criterion == "smallest"
    learner = SmallestTree() if is_exact else ID3(arguments.criterion, arguments.prune)
    tree, folds = learner.grow(data), min(arguments.folds, len(data))
    validated = scores.cross_validated(learner, data, folds, seed) if folds > 1 else None
    return {
        "format": 1,
        "seed": seed,
        "read": training.account,
        "read_test": read_test,
        **scores.described(data),
        **scores.root_gains(data),
        "learner": repr(learner),
        "leaves": tree.leaves,
        "depth": len(tree.levels) - 1,
        "training": scores.score(tree, data.numbers(), data.labels),
        "cross_validation": validated,
        "test": test_set and scores.score(tree, test_set.numbers, test_set.labels),
        "curve": learning_curve(learner, data, test_set, seed) if arguments.curve else None,
    }, tree


def _reading(arguments: Namespace) -> Reading:
    given = {field.name: getattr(arguments, field.name) for field in fields(Reading)}
    separator = _SEPARATORS.get(arguments.separator, arguments.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError("--separator must be one character, `tab` or `space`")
    if arguments.lines is not None:
        ends = re.fullmatch(r"([0-9]*)\.\.([0-9]*)", arguments.lines)
        given["lines"] = ends and range(int(ends[1] or 1), int(ends[2] or 10**12) + 1)
        if not given["lines"]:
            raise ValueError("--lines takes a first and a last line, as in 3..120, or 3..")
    decimal = {"point": ".", "comma": ","}.get(arguments.decimal)
    return Reading(**{**given, "separator": separator, "decimal": decimal})
