"""ID3 (Quinlan, 1986)."""

from collections.abc import Collection
from functools import partial

import numpy as np

from learners.arguments import Ratio, one_of, within
from learners.data.dataset import Dataset
from learners.protocols import Array
from learners.trees.growing import Choice, grow
from learners.trees.learner import TreeLearner
from learners.trees.splits import TIE, AtNodes, best_tests
from learners.trees.tree import LEAF, Tree


class ID3(TreeLearner):
    """Grows a decision tree by information "gain" or gain "ratio". The first attribute wins a tie.

    It splits even at zero gain, unless `min_gain` is given: then it stops at a node whose chosen
    gain is smaller. prune="chi2" removes tests that are not significant at `level`.
    `categorical` is "all", or lists the columns of numbers that are only codes.

    >>> print(ID3().fit({"sky": ["sun", "sun", "rain"], "wind": [3, 9, 2]}, ["go", "stay", "stay"]))
    sky = rain: stay (1)
    sky = sun
    |  wind <= 6: go (1)
    |  wind > 6: stay (1)
    """

    cost = 0.3

    def __init__(
        self,
        criterion: str = "gain",
        prune: str = "none",
        *,
        level: Ratio = 0.05,
        min_gain: Ratio = 0,
        categorical: str | Collection[str | int] = (),
    ) -> None:
        self.criterion = one_of("criterion", criterion, "gain", "ratio")
        self.prune = one_of("prune", prune, "none", "chi2")
        self.level = within("level", level, "(0, 1)")
        self.min_gain = within("min_gain", min_gain, "[0, inf)")
        chosen = {
            "level": self.level if prune == "chi2" else None,
            "min_gain": self.min_gain or None,
        }
        super().__init__(categorical, criterion=criterion, prune=prune, **chosen)

    def grow(self, data: Dataset, weights: Array | None = None, roots: Array | None = None) -> Tree:
        tree = grow(data, partial(self._choose, data), weights, roots)
        return tree.pruned(float(self.level)) if self.prune == "chi2" else tree

    def _choose(self, data: Dataset, rows: Array, at: AtNodes) -> Choice:
        """The best test at each node. An attribute that is constant at a node is never chosen."""
        best, gain = np.full((2, len(at.counts)), -np.inf)
        choice = Choice(*np.full((3, len(at.counts)), LEAF))
        for i, attribute in enumerate(data.attributes):
            tests = best_tests(attribute, data.codes[i][rows], at)
            score = tests.gain if self.criterion == "gain" else tests.ratio
            wins = score > best + TIE
            best[wins], gain[wins], choice.tested[wins] = score[wins], tests.gain[wins], i
            choice.below[wins], choice.above[wins] = tests.below[wins], tests.above[wins]
        choice.tested[gain < float(self.min_gain) - TIE] = LEAF
        return choice
