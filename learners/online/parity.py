"""Learning a parity by Gaussian elimination over GF(2)."""

from learners.arguments import Declared, whole
from learners.concepts.domains import MAX_BITS, Bits
from learners.protocols import Predictor

System = tuple[int, ...]
"""Fully reduced equations. Each is the bits of x, then the label as the lowest bit."""


class GaussianElimination(Declared, Predictor[System]):
    """Learns a parity: predicts the label that earlier examples imply over GF(2), or else 0.

    It ignores an example that contradicts earlier ones. On a sample it outputs the consistent
    parity in which every free variable is 0.
    """

    domain: Bits
    quantities = ("rank",)

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_BITS)
        super().__init__(n=self.n)
        self.domain, self.cost = Bits(self.n), 1 + self.n / 20

    def start(self) -> System:
        return ()

    def _reduced(self, system: System, x: tuple[int, ...], y: int = 0) -> int:
        row = self.domain.index(x) << 1 | y
        for equation in system:
            row = min(row, row ^ equation)  # clears the equation's leading bit
        return row

    def predict(self, system: System, x: tuple[int, ...]) -> int:
        return int(self._reduced(system, x) == 1)

    def update(self, system: System, x: tuple[int, ...], y: int) -> System:
        if (row := self._reduced(system, x, y)) <= 1:
            return system
        return tuple(sorted([row, *(min(old, old ^ row) for old in system)], reverse=True))

    def conclude(self, system: System, x: tuple[int, ...]) -> int:
        """The label of x under the solution in which every free variable is 0."""
        return self._reduced(system, x) & 1

    def rank(self, system: System) -> int:
        return len(system)
