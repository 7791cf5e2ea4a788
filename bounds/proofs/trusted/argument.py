"""A potential argument, as formulas that read parameters, counts and coordinates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from bounds.formulas.relations import Link
from bounds.formulas.syntax import Node


class Stuck(Exception):
    """A step is not proved. That does not make it false."""


@dataclass(frozen=True)
class Rule:
    """A learner with one weight for each coordinate. It has either `predict` or `chances`."""

    start: Node
    update: Node
    predict: Node | None = None
    """A relation, which predicts 1 if it holds; or the number that is predicted."""
    chances: Node | None = None
    """Each expert is followed with a chance in proportion to this."""

    @property
    def predicts_labels(self) -> bool:
        return self.predict is not None and self.predict.kind in ("chain", "and", "or")


@dataclass(frozen=True)
class Promises:
    """What holds in every legal run of a game, for a comparator u that is best at its end."""

    coordinates: Node
    """How many coordinates there are."""
    comparator: Literal["one-hot", "bits", "reals"]
    x_is_bits: bool
    y_is_a_bit: bool
    always: Sequence[Node]
    """Conditions on u and the counts, at the start and after each round."""
    each_round: Sequence[Node]
    """Conditions on u, x and y."""
    u_loss: Node | None
    """The comparator's loss in a round, which is never negative; None if it has none."""
    power: int
    """The learner's loss in a round is this power of its error."""


@dataclass(frozen=True)
class Play:
    """A learner's rule, its game's promises, and the invariants that are claimed of their runs."""

    rule: Rule
    promises: Promises
    invariants: Sequence[Sequence[Link]]
    """The links of each invariant."""


@dataclass(frozen=True)
class Argument:
    parameters: Sequence[str]
    wholes: Sequence[str]
    """The parameters that are whole numbers."""
    conditions: Sequence[Node]
    """What is assumed of the parameters."""
    needs: Sequence[Node]
    """What the learner and the game require of their arguments, which must be proved."""
    whole_arguments: Sequence[Node]
    """The arguments of the learner and the game that must be proved to be whole numbers."""
    claim: Sequence[Link]
    play: Play | None
    """None for a claim on formulas alone."""


def is_pointwise(formula: Node, coordinates: Collection[str]) -> bool:
    """Whether the formula is about each coordinate: it reads one of these vectors outside a sum."""
    if (formula.kind, formula.value) == ("call", "sum"):
        return False
    is_one = formula.kind == "name" and formula.value in coordinates
    return is_one or any(is_pointwise(part, coordinates) for part in formula.children)
