"""Find-S, the most specific monomial that covers the positive examples."""

from collections.abc import Hashable, Sequence
from itertools import product

from learners.arguments import Declared, whole
from learners.concepts.domains import MAX_BITS, Bits
from learners.protocols import Exchangeable

Literals = frozenset[tuple[int, int]]


class FindS(Declared, Exchangeable[Literals]):
    """Learns a monomial: starts with all 2n literals, and drops those that a positive falsifies."""

    quantities = ("literals",)

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n)
        self.domain, self.cost = Bits(self.n), 1 + self.n / 200

    def start(self) -> Literals:
        return frozenset(product(range(self.n), (0, 1)))

    def predict(self, literals: Literals, x: tuple[int, ...]) -> int:
        return int(all(x[i] == bit for i, bit in literals))

    def update(self, literals: Literals, x: tuple[int, ...], y: int) -> Literals:
        return literals.intersection(enumerate(x)) if y else literals

    def literals(self, literals: Literals) -> int:
        return len(literals)

    def coordinates(self, literals: Literals) -> tuple[Sequence[Hashable], Hashable]:
        return [((i, 0) in literals, (i, 1) in literals) for i in range(self.n)], None
