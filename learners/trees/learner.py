"""What the learners of trees share: `fit` and `predict`, and playing on a sample."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np

from learners.arguments import Declared
from learners.data.dataset import Dataset, columns_of, has_names
from learners.protocols import Array, Examples, Fitter
from learners.trees.tree import Tree


class TreeLearner(Declared, Fitter):
    """A learner of decision trees. Each coordinate of an instance is one attribute."""

    reads_counts = True

    def __init__(self, categorical: str | Collection[str | int], **others: Any) -> None:
        is_list = isinstance(categorical, Collection) and not isinstance(categorical, str)
        if not is_list and categorical != "all":
            raise ValueError(f'categorical={categorical!r} must be "all", or a list of columns')
        self.categorical = categorical
        super().__init__(**others, categorical=categorical or None)
        self._fitted: Tree | None = None

    @abstractmethod
    def grow(self, data: Dataset, weights: Array | None = None, roots: Array | None = None) -> Tree:
        """The tree for these examples. For a forest, `roots` gives each example's tree."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree. X is a data frame, a dict of columns, an array or a list of rows."""
        self._fitted = self.grow(Dataset.of(X, y, self.categorical))
        self._is_named = has_names(X)
        return self

    @property
    def _tree(self) -> Tree:
        if self._fitted is None:
            raise ValueError("the learner has not been fitted; call fit(X, y) first")
        return self._fitted

    @property
    def classes_(self) -> Array:
        return self._tree.target.values

    @property
    def leaves_(self) -> int:
        return self._tree.leaves

    def _reached(self, X: Any) -> Array:
        (names, columns), attributes = columns_of(X), self._tree.attributes
        if names and self._is_named:
            if lacking := [a.name for a in attributes if a.name not in names]:
                raise ValueError(f"X has no column `{lacking[0]}`")
            columns = [columns[names.index(attribute.name)] for attribute in attributes]
        if len(columns) != len(attributes):
            raise ValueError(f"X has {len(columns)} columns, but {len(attributes)} were fitted")
        numbers = [a.numbers(column) for a, column in zip(attributes, columns, strict=True)]
        return self._tree.reached(np.array(numbers) if numbers else np.empty((0, len(X))))

    def predict(self, X: Any) -> Array:
        return np.asarray(self.classes_[self._tree.majority[self._reached(X)]])

    def predict_proba(self, X: Any) -> Array:
        """The shares of `classes_` among the training examples where each row ends."""
        counts = self._tree.counts[self._reached(X)]
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def __str__(self) -> str:
        return repr(self) if self._fitted is None else "\n".join(self._fitted.lines())

    def labels_after(self, data: Dataset, samples: Array) -> Array:
        """For each sample, given as counts of the examples, its tree's labels for all examples."""
        roots, rows = np.nonzero(samples)
        used, roots = np.unique(roots, return_inverse=True)
        labels = np.zeros(samples.shape, int)  # an empty sample gives the first class
        if len(used):
            forest = self.grow(data.taking(rows), samples[used[roots], rows], roots)
            everyone = np.repeat(np.arange(len(used)), len(data))
            said = forest.labels(np.tile(data.numbers(), len(used)), everyone)
            labels[used] = said.reshape(len(used), -1)
        return labels

    def trial_cost(self, points: int) -> float:
        return self.cost * points

    def fit_sample(self, sample: Examples, xs: Sequence[Any], noise: Fraction) -> Array:
        counts = [[sample.count((x, y)) for y in (0, 1)] for x in xs]
        return np.asarray(self.fit_counts([np.array([counts])], xs, noise)[0])

    def fit_counts(self, parts: Sequence[Array], xs: Sequence[Any], noise: Fraction) -> Array:
        rows = [x if isinstance(x, tuple) else (x,) for x in xs for _ in (0, 1)]
        data = Dataset.of(rows, [0, 1] * len(xs), self.categorical)
        return self.labels_after(data, parts[0].reshape(-1, len(rows)))[:, None, ::2]
