"""A game's experts in the form that river's ensembles take."""

from collections.abc import Mapping
from dataclasses import dataclass

from learners.arguments import whole
from learners.concepts.domains import MAX_DIMENSION


@dataclass(frozen=True)
class Expert:
    index: int

    def predict_one(self, x: Mapping[int, float]) -> float:
        return x[self.index]

    def learn_one(self, x: Mapping[int, float], y: float) -> None:
        """Learn nothing: the adversary chooses the advice."""


class RiverExperts(list[Expert]):
    """n models for a river ensemble such as EWARegressor, each repeating one expert's advice."""

    def __init__(self, n: int) -> None:
        super().__init__(map(Expert, range(whole("n", n, 1, MAX_DIMENSION))))

    def __repr__(self) -> str:
        return f"RiverExperts({len(self)})"
