"""A shattered set or a mistake tree, as the blocks of a report."""

from collections.abc import Iterator, Mapping
from typing import Any

from verify.reports.blocks import Block, TableBlock, Verbatim
from verify.reports.witness import instance


def blocks(evidence: Mapping[str, Any]) -> Iterator[Block]:
    value = f"`{evidence['of']}` is {evidence['value']}."
    if not evidence["value"]:
        yield f"{value} All its concepts agree on every instance."
    elif "shattered" in evidence:
        points = list(map(instance, evidence["shattered"]))
        yield f"{value} The class shatters {', '.join(points)}, and no larger set."
        rows = [[*labels, concept] for labels, concept in evidence["concepts"].items()]
        if rows:
            yield TableBlock([*(f"label of {x}" for x in points), "a concept"], rows)
    else:
        yield f"{value} On this tree any learner can be made to err at each level:"
        yield Verbatim("\n".join(_lines(evidence["tree"], "")))


def _lines(node: Mapping[str, Any], indent: str) -> Iterator[str]:
    for label, child in enumerate(node["children"]):
        more = "" if "children" in child else f", and so on for {child.get('depth')} more levels"
        ending = f", as in {child['concept']}" if "concept" in child else more
        yield f"{indent}{instance(node['x'])} is labelled {label}{ending}"
        if "children" in child:
            yield from _lines(child, indent + "|  ")
