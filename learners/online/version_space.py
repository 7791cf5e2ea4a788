"""Learners that keep every concept that is still consistent. With none left they predict 1."""

from functools import cached_property
from typing import Any

from learners.arguments import Declared
from learners.concepts.base import ConceptClass, VersionSpace
from learners.concepts.dimensions import MistakeTrees, mistake_trees
from learners.concepts.own import as_class
from learners.concepts.symmetries import Symmetry, invariant_under
from learners.protocols import Predictor
from learners.update_rules import MAJORITY, UpdateRule


class _VersionSpaceLearner(Declared, Predictor[VersionSpace]):
    quantities = ("consistent",)

    def __init__(self, C: ConceptClass) -> None:
        self.C = self.version_space_of = as_class(C)
        super().__init__(C=self.C)
        self.domain, self.cost = self.C.domain, 1 + self.C.split_cost
        self.start()  # refuses a class that is too large

    def start(self) -> VersionSpace:
        return self.C.everything()

    def update(self, space: VersionSpace, x: Any, y: int) -> VersionSpace:
        return self.C.split(space, x)[y]

    def consistent(self, space: VersionSpace) -> int:
        return self.C.count(space)


class Consistent(_VersionSpaceLearner):
    """Follows the first consistent concept, in the class's order."""

    def predict(self, space: VersionSpace, x: Any) -> int:
        return self.C.first(space)(x) if space else 1


@invariant_under(Symmetry.POINTS)  # the tie rule tells the labels apart
class Halving(_VersionSpaceLearner):
    """Follows the majority of the consistent concepts; a tie predicts 1."""

    update_rules = (
        UpdateRule(
            start="1",
            predict=MAJORITY,
            update="w (1 - |x - y|)",
            coordinates="|C|",
            invariants=("w >= u", "sum(w) 2^mistakes <= |C|"),
        ),
    )

    def predict(self, space: VersionSpace, x: Any) -> int:
        negative, positive = self.C.split(space, x)
        return int(self.C.count(positive) >= self.C.count(negative))


@invariant_under(Symmetry.POINTS)
class SOA(_VersionSpaceLearner):
    """Predicts the label whose concepts have the larger Littlestone dimension; a tie predicts 1."""

    def __init__(self, C: ConceptClass) -> None:
        super().__init__(C)
        self.C.require_listable(with_labels=True)
        self.cost += self.C.domain.size * self.C.size / 2000

    # The dimension is computed on bit sets, whatever form the class prefers.
    def start(self) -> int:
        self.C.require_listable()
        return self.C.full_set

    def update(self, space: int, x: Any, y: int) -> int:
        return space & self.C.saying(x, y)

    def consistent(self, space: int) -> int:
        return space.bit_count()

    @cached_property
    def _trees(self) -> MistakeTrees:
        return mistake_trees(self.C)

    def predict(self, space: int, x: Any) -> int:
        ldim, positive = self._trees.depth, space & self.C.column(x)
        negative = space ^ positive
        return int(not negative or (bool(positive) and ldim(positive) >= ldim(negative)))
