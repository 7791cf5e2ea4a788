"""A table's attributes and gains, and a tree's nodes and accuracy, as JSON data."""

import math
from typing import Any

import numpy as np

from learners.data.dataset import Dataset
from learners.protocols import Array
from learners.trees.learner import TreeLearner
from learners.trees.splits import AtNodes, best_tests, xlgx
from learners.trees.tree import LEAF, Tree


def root_gains(data: Dataset) -> dict[str, Any]:
    """The entropy, and each attribute's gain and gain ratio. A constant one has no ratio."""
    counts = np.bincount(data.labels, minlength=len(data.target.values))
    at = AtNodes(np.zeros(len(data), int), data.labels, None, counts[None])
    pairs = zip(data.attributes, data.codes, strict=True)
    tests = {attribute.name: best_tests(attribute, codes, at) for attribute, codes in pairs}
    return {
        "entropy": max(0, math.log2(len(data)) - float(xlgx(counts).sum()) / len(data)),
        "gains": {name: max(0.0, float(x.gain[0])) for name, x in tests.items()},
        "gain_ratios": {
            name: float(x.ratio[0]) if x.gain[0] >= 0 else None for name, x in tests.items()
        },
    }


def score(tree: Tree, numbers: Array, labels: Array) -> dict[str, int]:
    return {"correct": int(np.sum(tree.labels(numbers) == labels)), "total": len(labels)}


def cross_validated(learner: TreeLearner, data: Dataset, folds: int, seed: int) -> dict[str, Any]:
    """The counts of correct and of all predictions in stratified cross-validation."""
    order = np.random.default_rng(seed).permutation(len(data))
    fold = np.empty(len(data), int)
    fold[order[np.argsort(data.labels[order], kind="stable")]] = np.arange(len(data)) % folds
    scores = []
    for held_out in (fold == i for i in range(folds)):
        tree, test = learner.grow(data.taking(~held_out)), data.taking(held_out)
        scores.append(score(tree, test.numbers(), test.labels))
    return {"folds": folds, "correct": sum(s["correct"] for s in scores), "total": len(data)}


def described(data: Dataset) -> dict[str, Any]:
    attributes = [
        {
            "name": attribute.name,
            "kind": "number" if attribute.is_numeric else "category",
            "values": len(attribute.values),
            "missing": int(np.sum(codes == len(attribute.values))),
        }
        for attribute, codes in zip(data.attributes, data.codes, strict=True)
    ]
    classes = {data.target.spelt(y): int(n) for y, n in enumerate(np.bincount(data.labels))}
    return {"target": data.target.name, "classes": classes, "attributes": attributes}


def nodes(tree: Tree) -> list[dict[str, Any]]:
    """The tree as a flat list, since JSON readers limit the depth of nesting."""
    return [
        {
            "parent": parent if node else None,
            "answer": tree.answer(node) if node else None,
            "tests": None if tested == LEAF else tree.attributes[tested].name,
            "class": tree.target.spelt(tree.majority[node]),
            "counts": counts,
        }
        for node, (parent, tested, counts) in enumerate(
            zip(tree.parent.tolist(), tree.tested.tolist(), tree.counts.tolist(), strict=True)
        )
    ]
