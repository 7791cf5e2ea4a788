"""Find-S, the most specific monomial that covers the positive examples."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from learners.arguments import Declared, whole
from learners.concepts.domains import MAX_BITS, Bits
from learners.protocols import Exchangeable


class KeptLiterals(NamedTuple):
    """A monomial, as two sets of coordinates in the form that `_as_a_set` gives."""

    must_be_on: int
    must_be_off: int


def _as_a_set(x: Sequence[int]) -> int:
    """The coordinates that are on, as an integer with one byte for each coordinate."""
    return int.from_bytes(bytes(x))


class FindS(Declared, Exchangeable[KeptLiterals]):
    """Learns a monomial: starts with all 2n literals, and drops those that a positive falsifies."""

    quantities = ("literals",)

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n)
        self.domain, self.cost = Bits(self.n), 1 + self.n / 1000

    def start(self) -> KeptLiterals:
        return KeptLiterals(*[_as_a_set(b"\1" * self.n)] * 2)

    def predict(self, literals: KeptLiterals, x: tuple[int, ...]) -> int:
        on = _as_a_set(x)
        return int(not (literals.must_be_on & ~on or literals.must_be_off & on))

    def update(self, literals: KeptLiterals, x: tuple[int, ...], y: int) -> KeptLiterals:
        on = _as_a_set(x)
        return KeptLiterals(literals.must_be_on & on, literals.must_be_off & ~on) if y else literals

    def literals(self, literals: KeptLiterals) -> int:
        return sum(part.bit_count() for part in literals)

    def coordinates(self, literals: KeptLiterals) -> tuple[Sequence[Hashable], Hashable]:
        return list(zip(*(part.to_bytes(self.n) for part in literals), strict=True)), None
