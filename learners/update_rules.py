"""How a built-in learner describes itself to the prover."""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class UpdateRule(NamedTuple):
    """A learner with one weight for each coordinate, as the formulas of a claim's `rule`.

    A class lists these as `update_rules`, and a subclass does not inherit them. The formulas read
    the class's arguments. The prover trusts them, so a test compares each with the class's code.
    """

    start: str
    update: str
    predict: str = ""
    chances: str = ""
    coordinates: str = "n"
    when: Mapping[str, Collection[object]] = {}
    """The values of the other arguments for which the rule describes the learner."""
    needs: tuple[str, ...] = ()
    """The conditions under which the arguments are legal."""
    invariants: tuple[str, ...] = ()
    """The textbook invariants. They may read the game's arguments too, and must still be proved."""


MAJORITY = "2 sum(w x) >= sum(w)"
SHRINK = "w beta^|x - y|"
HEDGE = UpdateRule(
    start="1",
    chances="w",
    update=SHRINK,
    needs=("0 < beta < 1",),
    invariants=("w > 0", "sum(u w) >= beta^u_loss", "ln(sum(w)) <= ln(n) - (1 - beta) loss"),
)
