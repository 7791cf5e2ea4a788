"""Bit vectors that non-negative weights separate with a gap: the setting of Winnow2."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

from adversaries.core.moves import EndlessMoves, IllegalMove, Move, Moves, Round
from adversaries.rounds.finite_moves import BitMoves, FiniteRules
from adversaries.rounds.game import PredictionGame
from adversaries.rounds.rules import HasOpening, Rules
from learners.arguments import Ratio, whole, within
from learners.concepts.domains import MAX_BITS, Bits


class SeparableBits(PredictionGame):
    """Bit vectors that some weights u >= 0, of total at most U, separate with a margin.

    Positive examples have u·x >= 1, and negative ones have u·x <= 1 - margin.
    """

    def __init__(self, n: int, U: Ratio, margin: Ratio, rounds: int | None = None) -> None:
        self.n, self.U = whole("n", n, 1, MAX_BITS), within("U", U, "[0, inf)")
        self.margin = within("margin", margin, "(0, 1]")
        super().__init__(rounds, n=self.n, U=self.U, margin=self.margin)

    def rules(self) -> Rules:
        return GapRules(self)


@dataclass(frozen=True)
class Weighting:
    """The opening: each coordinate that has a weight, and its weight."""

    weights: tuple[tuple[int, Fraction], ...]

    @cached_property
    def unit(self) -> int:
        return math.lcm(*(weight.denominator for _, weight in self.weights))

    @cached_property
    def units(self) -> list[tuple[int, int]]:
        return [(i, int(weight * self.unit)) for i, weight in self.weights]


class GapRules(FiniteRules, HasOpening):
    rounds_only_restrict = True
    domain: Bits

    def __init__(self, game: SeparableBits) -> None:
        self.domain, self.U, self.margin = Bits(game.n), game.U, game.margin
        self.negative = (1 - game.margin).as_integer_ratio()

    def moves(self, u: Weighting | None) -> Moves:
        return Weightings(self) if u is None else GapMoves(self, u)

    def _is_negative(self, u: Weighting, units: int) -> bool:
        return units * self.negative[1] <= self.negative[0] * u.unit

    def labels(self, u: Weighting, x: Any) -> Sequence[int]:
        units = sum([weight for i, weight in u.units if x[i]])
        return (1,) if units >= u.unit else (0,) if self._is_negative(u, units) else ()

    def after(self, u: Weighting | None, move: Move) -> Weighting:
        if u is None:
            weights = dict(move.weights) if type(move) is Weighting else {-1: Fraction(0)}
            is_sound = all(0 <= i < self.domain.n and weight >= 0 for i, weight in weights.items())
            if not is_sound or len(weights) != len(move.weights) or sum(weights.values()) > self.U:
                raise IllegalMove(f"the opening must be weights of total at most {self.U}")
            return Weighting(move.weights)
        is_round = type(move) is Round and move.x in self.domain
        if not is_round or move.y not in self.labels(u, move.x):
            raise IllegalMove(f"{move} is on the wrong side of the weights, or within the margin")
        return u

    def cost(self, u: Weighting | None) -> float:
        return len(u.weights) / 15 if u else 0

    def frame(self, u: Weighting, label: int, rng: Random) -> Mapping[int, int] | None:
        """Bits that only just give the label, found by turning weighted bits on at random."""
        bits, total = {}, 0
        for i, weight in rng.sample(u.units, len(u.units)):
            bits[i] = int(total < u.unit if label else self._is_negative(u, total + weight))
            total += weight * bits[i]
        return None if label and total < u.unit else bits

    def describe(self, opening: Weighting, last: Weighting) -> dict[str, Any]:
        terms = [f"{weight} x{i + 1}" for i, weight in opening.weights]
        weights = [[i, str(weight)] for i, weight in opening.weights]
        return {"target": f"{' + '.join(terms) or 0} >= 1", "weights": weights}

    def restore_opening(self, witness: Mapping[str, Any]) -> Weighting:
        return Weighting(tuple((i, Fraction(weight)) for i, weight in witness["weights"]))


class GapMoves(BitMoves):
    def at(self, x: Any, preferred: int) -> Round:
        """The round on x. If x is within the margin, weighted bits go off until it is negative."""
        bits = bytearray(x)
        for i, _ in self.state.weights:
            if self.rules.labels(self.state, bits):
                break
            bits[i] = 0
        return super().at(tuple(bits), preferred)


class Weightings(EndlessMoves):
    def __init__(self, rules: GapRules) -> None:
        self.n, self.U, self.finest = rules.domain.n, rules.U, math.floor(1 / rules.margin)

    def _votes(self, needed: int, coordinates: Iterable[int], votes: Iterable[int]) -> Weighting:
        """Weights of votes/needed for the coordinates in turn, until they total U."""
        weights, left = [], self.U
        for i, count in zip(coordinates, votes, strict=False):
            if (weight := min(Fraction(count, needed), left)) > 0:
                weights.append((i, weight))
                left -= weight
        return Weighting(tuple(sorted(weights)))

    def corners(self, rng: Random) -> Sequence[Weighting]:
        """Two openings: equal weights as small as the margin allows, and a disjunction."""
        finest = max(1, min(self.finest, math.floor(self.n / max(self.U, Fraction(1)))))
        return [self._votes(needed, range(self.n), [1] * self.n) for needed in (finest, 1)]

    def draw(self, rng: Random) -> Weighting:
        finest = self.finest
        needed = rng.choice([finest, rng.randint(1, finest), rng.randint(1, 2 * finest)])
        most = rng.choice([1, 1, 2, needed])
        votes = (rng.randint(1, most) for _ in range(self.n))
        return self._votes(needed, rng.sample(range(self.n), self.n), votes)
