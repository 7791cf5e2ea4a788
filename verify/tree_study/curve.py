"""A tree learner's learning curve, beside Occam's bounds."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from learners.data.dataset import Dataset
from learners.trees.learner import TreeLearner
from learners.trees.tree import LEAF, Tree
from verify.tree_study.reading import TestSet

DELTA = 0.05
BOUNDS = {"occam_functions": "all functions", "occam_trees": "trees of that size"}
"""The key of each of Occam's bounds, and the hypotheses that it counts."""


def learning_curve(
    learner: TreeLearner, data: Dataset, test_set: TestSet | None, seed: int
) -> dict[str, Any]:
    """The error by size of a random training set, on the test file or on the other examples."""
    rng, numbers = np.random.default_rng(seed), data.numbers()
    largest = len(data) if test_set else len(data) - max(1, len(data) // 5)
    repeats = 40 if len(data) <= 20_000 else 5
    points, ln_functions = [], _ln_functions(data)
    for size in sorted({round(x) for x in np.geomspace(max(1, largest // 500), largest, 12)}):
        errors, sized = [], []
        for _ in range(repeats):
            drawn, rest = np.split(rng.permutation(len(data)), [size])
            tree = learner.grow(data.taking(drawn))
            on = test_set or TestSet(numbers[:, rest], data.labels[rest])
            errors.append(float(np.mean(tree.labels(on.numbers) != on.labels)))
            sized.append(_occam(_description_length(tree), size, tree))
        low, high = np.quantile(errors, [DELTA, 1 - DELTA]).tolist()
        is_bounded = None not in sized
        points.append(
            {
                "size": size,
                "error": float(np.mean(errors)),
                "low": low,
                "high": high,
                "occam_functions": _occam(ln_functions, size, tree) if is_bounded else None,
                "occam_trees": float(np.mean(sized)) if is_bounded else None,  # type: ignore[arg-type]
            }
        )
    notes = list(_caveats(data, points))
    return {"repeats": repeats, "delta": DELTA, "points": points, "notes": notes}


def _occam(ln_hypotheses: float, size: int, tree: Tree) -> float | None:
    """Occam's bound on the error; None unless the tree is consistent and its class is finite."""
    is_consistent = np.all(np.count_nonzero(tree.counts[tree.tested == LEAF], axis=1) == 1)
    if not is_consistent or _is_infinite(tree):
        return None
    return min((ln_hypotheses - math.log(DELTA)) / size, 1e300)


def _is_infinite(data: Dataset | Tree) -> bool:
    return any(a.is_numeric and len(a.values) > 2 for a in data.attributes)


def _ln_functions(data: Dataset) -> float:
    instances = math.prod(len(np.unique(codes)) for codes in data.codes)
    return min(instances, 10**300) * math.log(len(data.target.values))


def _description_length(tree: Tree) -> float:
    """The length in nats of a prefix code for the tree, with a symbol for each node.

    A test has a child for each value and for "missing". As the code is prefix-free, the chances of
    failure of all trees add up to at most delta.
    """
    widths = np.array([len(attribute.values) + 1 for attribute in tree.attributes], int)
    nodes = 1 + widths[tree.tested[tree.tested != LEAF]].sum()
    return float(nodes) * math.log(len(tree.attributes) + len(tree.target.values))


def _caveats(data: Dataset, points: list[dict[str, Any]]) -> Iterator[str]:
    if _is_infinite(data):
        yield "Occam's bound does not apply: thresholds on numbers make the class infinite"
        return
    if unfit := [point["size"] for point in points if point["occam_trees"] is None]:
        yield (
            f"Occam's bound does not apply at {len(unfit)} sizes, from {unfit[0]:,} on: some tree "
            "does not fit its examples, because they conflict or it was pruned"
        )
    for key, name in BOUNDS.items():
        if bounds := [point for point in points if point[key] is not None]:
            useful = next((point["size"] for point in bounds if point[key] < 1), None)
            where = "wherever it applies" if useful is None else f"below {useful:,} examples"
            if useful != bounds[0]["size"]:
                yield f"the bound over {name} is vacuous, 1 or more, {where}"
    yield "both bounds assume that the rows are independent draws from one distribution"
