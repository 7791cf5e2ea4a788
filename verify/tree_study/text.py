"""The study as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from learners.sheets.files import UTF_8
from learners.trees.tree import Tree
from verify.formatting import counted, first_few, printable
from verify.reports.blocks import TableBlock
from verify.reports.formats.text import lay_out

MAX_NODES_SHOWN = 150


def depth_that_fits(tree: Tree, most_nodes: int) -> int:
    return sum(level.stop <= most_nodes for level in tree.levels[1:])


def text(study: Mapping[str, Any], tree: Tree, depth: int | None) -> str:
    depth = depth_that_fits(tree, MAX_NODES_SHOWN) if depth is None else depth
    cut = f" Shown to depth {depth}; --depth shows more." if depth < study["depth"] else ""
    size = f"{counted(study['leaves'], 'leaf', 'leaves')}, depth {study['depth']:,}"
    parts = [
        *lay_out(_reading(study)),
        *lay_out([f"{study['learner']} gives {size}.{cut}"]),
        "\n".join(f"  {printable(line)}" for line in tree.lines(depth)),
        *lay_out(_accuracy(study)),
    ]
    return "\n\n".join(parts) + "\n"


def _account(read: Mapping[str, Any]) -> Iterator[str]:
    header = "a header" if read["header"] else "no header"
    rows = counted(read["rows"], "row")
    yield f"Read {read['file']} as {read['form']}, with {header} and {rows}."
    if read["encoding"] not in (None, UTF_8):
        yield f"Its encoding is taken to be {read['encoding']}; --encoding names another."
    yield from (f"Note: {note}." if note[-1] != "?" else f"Note: {note}" for note in read["notes"])


def _reading(study: Mapping[str, Any]) -> Iterator[str | TableBlock]:
    yield from _account(study["read"])
    classes = [f"{name} ({count:,})" for name, count in study["classes"].items()]
    listed = first_few(classes, 12, ", ")
    yield f"The target is `{study['target']}`, of entropy {study['entropy']:.4f}: {listed}."
    rows = []
    for attribute in study["attributes"]:
        name, kind, values, missing = attribute.values()
        gain, ratio = study["gains"][name], study["gain_ratios"][name]
        shown = "" if ratio is None else f"{ratio:.4f}"
        gaps = f"{missing:,}" if missing else ""
        rows.append([name, kind, f"{values:,}", gaps, f"{gain:.4f}", shown])
    if rows:
        numeric = "values", "missing", "gain", "gain ratio"
        yield TableBlock(("attribute", "kind", *numeric), rows, numeric)
    if any(attribute["missing"] for attribute in study["attributes"]):
        yield "Note: ? and an empty cell are one more value, with a branch of its own."


def _accuracy(study: Mapping[str, Any]) -> Iterator[str | TableBlock]:
    yield from _account(study["read_test"]) if study["test"] else ()
    folds = (study["cross_validation"] or {}).get("folds")
    labels = {
        "training": "training",
        "cross_validation": f"{folds}-fold cross-validation",
        "test": "test",
    }
    scores = {labels[key]: study[key] for key in labels if study[key]}
    rows = [
        [label, f"{x['correct']:,}", f"{x['total']:,}", f"{x['correct'] / x['total']:.1%}"]
        for label, x in scores.items()
    ]
    numeric = "correct", "total", "accuracy"
    yield TableBlock(("", *numeric), rows, numeric)
    if curve := study["curve"]:
        yield (
            f"The error after training on random subsets, {curve['repeats']} of each size; and "
            f"Occam's bounds on it at delta = {curve['delta']}, over all functions and over trees "
            "of the size found."
        )
        header = "examples", "mean error", "5%", "95%", "all functions", "trees"
        points = map(dict.values, curve["points"])
        rows = [[f"{size:,}", *map(_error, rest)] for size, *rest in points]
        yield TableBlock(header, rows, header)
        yield from (f"Note: {note}." for note in curve["notes"])


def _error(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if value < 10 else f"{value:.2g}"
