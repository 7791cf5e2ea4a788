"""What a game of rounds measures: mistakes, or a loss that is real or expected over draws."""

import math
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from adversaries.core.moves import Round
from adversaries.core.quantities import Enclosure, Quantity, Value, as_float
from adversaries.rounds.rules import Rules, RulesState
from learners.concepts.instances import is_coarse
from learners.protocols import Learner, Mixture, Past
from learners.safety.faults import LearnerFault, described

MAX_LOSS = 1e100
"""The loss at which a run ends, so that a diverging learner is refuted before it overflows.

One round's error is capped at this too, and the report then gives the loss as a lower limit.
"""
MAX_EXACT_BITS = 10_000
CHARGES = ("loss", "mistakes", "false_positives", "false_negatives")
COARSENESS = 10**4
"""How many times wider the tolerance is for floats of fewer than 64 bits."""


class Position(NamedTuple):
    """A position of a `PredictionMatch`."""

    state: Any
    """The learner's state."""
    rules_state: RulesState
    prediction: Any = None
    loss: Any = 0
    """The total loss: exact if every round's is, and otherwise a float."""
    false_positives: Any = 0
    rounds: int = 0
    is_coarse: bool = False
    """True if some prediction was a float of less than double precision."""

    @property
    def mistakes(self) -> Any:
        return self.loss

    @property
    def false_negatives(self) -> Any:
        return self.loss - self.false_positives


class ActionPosition(NamedTuple):
    """A position of an `ActionMatch`."""

    state: Any
    rules_state: RulesState
    prediction: Any = None
    """The latest action."""
    loss: Any = 0
    size: float = 0
    """The total size of the terms in the loss. Rounding errors are in proportion to it."""
    rounds: int = 0
    past: Past | None = None


COUNTERS = {
    name: Quantity(attrgetter(name), counts=True, total=attrgetter(name))
    for name in ("mistakes", "false_positives", "false_negatives")
} | {"rounds": Quantity(attrgetter("rounds"), counts=True, is_the_clock=True)}


def counts_mistakes(rules: Rules, learner: Learner) -> bool:
    """Whether the loss is a number of wrong labels, and not a real or an expected loss."""
    return not rules.is_real and getattr(learner, "output", None) != "mixture"


def quantities_of(rules: Rules, learner: Learner) -> dict[str, Quantity]:
    """The learner's and the game's quantities. If a name is in both, the game's is used.

    The rules may give their own meaning to `regret`, and to `loss` if it only repeats `mistakes`.
    """
    own = {name: learners_own(learner, name) for name in learner.quantities}
    listed = {name: _of_the_rules(q, rules) for name, q in rules.quantities.items()}
    if counts_mistakes(rules, learner):
        scored, loss = COUNTERS, COUNTERS["mistakes"]
    else:
        charges = {name: _summed(name) for name in CHARGES[: 1 if rules.is_real else None]}
        scored, loss = {"rounds": COUNTERS["rounds"], **charges}, charges["loss"]
    require_other_names(rules, scored)
    of_the_game = {"loss": loss} | listed | scored
    if "best_loss" in listed:
        of_the_game.setdefault("regret", _regret(of_the_game["loss"], listed["best_loss"]))
    return own | of_the_game


def require_other_names(rules: Rules, scored: Collection[str]) -> None:
    """Raise ValueError if the rules name a quantity like one that the match scores itself."""
    if name := next((name for name in rules.quantities if name in scored), None):
        raise ValueError(
            f"the game lists `{name}` in `quantities`, but tightbound measures `{name}` itself; "
            "give the game's another name"
        )


def learners_own(learner: Any, name: str) -> Quantity:
    def read(position: Any) -> Any:
        return learner.measure(position.state, name)

    if name in learner.counts:
        return Quantity(read, is_the_learners=True, counts=True, total=read)
    return Quantity(read, least=-math.inf, is_the_learners=True)


def _of_the_rules(quantity: Quantity, rules: Rules) -> Quantity:
    def read(position: Position) -> Value:
        value = quantity.read(position.rules_state)
        return _enclosed(value, position) if rules.is_real and isinstance(value, float) else value

    def estimate(position: Position) -> float:
        return as_float((quantity.estimate or quantity.read)(position.rules_state))

    return replace(quantity, read=read, estimate=estimate, total=read if quantity.counts else None)


def _summed(name: str) -> Quantity:
    def read(position: Position) -> Enclosure:
        loss = getattr(position, name)
        return _enclosed(loss, position) if isinstance(loss, float) else Enclosure.of(loss)

    total = attrgetter(name)
    return Quantity(read, estimate=lambda position: float(total(position)), total=total)


def _regret(loss: Quantity, best_loss: Quantity) -> Quantity:
    def estimate(position: Position) -> float:
        assert best_loss.estimate
        return as_float((loss.estimate or loss.read)(position)) - best_loss.estimate(position)

    def read(position: Position) -> Value:
        if loss.counts:
            mistakes: Value = position.loss - best_loss.read(position)
            return mistakes
        own, best = Enclosure.of(loss.read(position)), Enclosure.of(best_loss.read(position))
        limits = own.low - best.high, own.value - best.value, own.high - best.low
        is_narrow, is_computed = best.rounded or best.low == best.high, limits[0] != limits[2]
        return Enclosure(*limits, rounded=is_narrow and is_computed, computed=is_computed)

    def total(position: Position) -> Any:
        return position.loss - best_loss.read(position)

    return Quantity(read, estimate=estimate, total=best_loss.total and total, least=-math.inf)


def _enclosed(total: Any, position: Position) -> Enclosure:
    """Limits on a sum of one non-negative float for each round, which allow for its rounding."""
    _, value, high = Enclosure.of(float(total))[:3]
    slack = high - value + Fraction(position.rounds, 10**14)
    slack *= COARSENESS if position.is_coarse else 1
    return Enclosure(max(value - slack, Fraction(0)), value, value + slack, True, computed=True)


def is_unwieldy(loss: Any) -> bool:
    """Whether an exact loss has grown so long that the sum should go on in floats."""
    return isinstance(loss, Fraction) and loss.denominator.bit_length() > MAX_EXACT_BITS


def expected_loss(rules: Rules, prediction: Any, move: Round) -> tuple[Any, bool]:
    """One round's loss, and whether it comes from floats of less than double precision."""
    x, y = move
    chances, values = prediction if type(prediction) is Mixture else ((1,), (prediction,))
    if values is None and not (rules.advises and len(chances) == len(x)):
        experts = f"there are {len(x)} experts" if rules.advises else "there are none"
        raise LearnerFault(
            f"the distribution has {len(chances)} chances, one for each expert, but {experts}; "
            "a dict gives the chance of each prediction",
            rounds=[described(x, None, None)],
        )
    values = x if values is None else values
    if coarse := is_coarse(chances[0]) or is_coarse(values[0]):
        chances, values = tuple(map(float, chances)), tuple(map(float, values))
    pairs, power = zip(chances, values, strict=True), rules.power
    return sum([p * min(abs(value - y), MAX_LOSS) ** power for p, value in pairs]), coarse
