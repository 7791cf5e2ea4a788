"""The base of games in which the adversary picks any target and distribution left open."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from adversaries.core.match import Game
from adversaries.core.moves import IllegalMove
from adversaries.failure.setting import (
    Masses,
    Setting,
    read_distribution,
    restore_distribution,
    same_distribution,
)
from learners.arguments import Declared
from learners.concepts.base import ConceptClass
from learners.concepts.own import as_class
from learners.concepts.tables import row_of


class DistributionGame(Declared, Game):
    def __init__(self, C: ConceptClass, target: Any, distribution: Any, **others: Any) -> None:
        self.C = as_class(C)
        if isinstance(target, tuple | list):
            target = row_of(target)
        if target is not None and not isinstance(target, str):
            raise ValueError(f'target={target!r} must be in quotes, as in "0110"')
        self.target = None if target is None else self.C.find(target)
        self.distribution = (
            None if distribution is None else read_distribution(distribution, self.C.domain)
        )
        if hasattr(distribution, "tolist"):
            distribution = distribution.tolist()
        super().__init__(C=self.C, **others, target=target, distribution=distribution)

    def require_legal(self, setting: Setting) -> None:
        if setting.target not in self.C or self.target not in (None, setting.target):
            raise IllegalMove(f"the target cannot be {setting.target}")
        given = setting.distribution
        if self.distribution and not same_distribution(self.distribution, given):
            raise IllegalMove("the distribution is not the one that the game fixes")
        if isinstance(given, Masses):
            is_sound = min(given.weights) > 0 and len(set(given.xs)) == len(given.xs)
            if not is_sound or not all(x in self.C.domain for x in given.xs):
                raise IllegalMove(f"that is not a distribution on {self.C.domain}")

    def restore_setting(self, witness: Mapping[str, Any], noise: Fraction = Fraction(0)) -> Setting:
        target = self.C.find(witness["target"])
        return Setting(target, restore_distribution(witness, self.C.domain), noise)
