"""Variations on the textbook's learners and games, written as a user would write them."""

from collections.abc import Callable, Iterable
from itertools import compress

BitVector = tuple[int, ...]


class Headcount:
    """Weighted Majority that keeps weights, but gives every expert one vote."""

    def __init__(self, n: int, beta: float) -> None:
        self.weights, self.beta = [1.0] * n, beta

    def predict(self, advice: BitVector) -> bool:
        return 2 * sum(advice) >= len(advice)

    def update(self, advice: BitVector, y: int) -> None:
        pairs = zip(self.weights, advice, strict=True)
        self.weights = [w if vote == y else w * self.beta for w, vote in pairs]


class BesideHalving:
    """Drops wrong experts only on mistakes, and counts how often Halving predicts otherwise."""

    quantities = ("disagreements",)

    def __init__(self, n: int) -> None:
        self.mine = self.halvings = (True,) * n
        self.disagreements = 0

    def predict(self, advice: BitVector) -> bool:
        return _majority(self.mine, advice)

    def update(self, advice: BitVector, y: int) -> None:
        self.disagreements += self.predict(advice) != _majority(self.halvings, advice)
        if self.predict(advice) != y:
            self.mine = _survivors(self.mine, advice, y)
        self.halvings = _survivors(self.halvings, advice, y)


def _majority(alive: tuple[bool, ...], advice: BitVector) -> bool:
    return 2 * sum(compress(advice, alive)) >= sum(alive)


def _survivors(alive: tuple[bool, ...], advice: BitVector, y: int) -> tuple[bool, ...]:
    return tuple(kept and vote == y for kept, vote in zip(alive, advice, strict=True))


class ShyHalving:
    """Halving whose ties predict 0."""

    def __init__(self, C: Iterable[Callable[[int], int]]) -> None:
        self.concepts = list(C)

    def predict(self, x: int) -> bool:
        return 2 * sum(c(x) for c in self.concepts) > len(self.concepts)

    def update(self, x: int, y: int) -> None:
        self.concepts = [c for c in self.concepts if c(x) == y]


class EagerWinnow:
    """Winnow that fires when the sum equals theta, too."""

    def __init__(self, n: int, alpha: float, theta: float) -> None:
        self.weights, self.alpha, self.theta = [1.0] * n, alpha, theta

    def predict(self, x: BitVector) -> bool:
        return sum(compress(self.weights, x)) >= self.theta

    def update(self, x: BitVector, y: int) -> None:
        if self.predict(x) != y:
            pairs = zip(self.weights, x, strict=True)
            self.weights = [w * self.alpha * y if on else w for w, on in pairs]


class OneAtATime:
    """A game whose target is the disjunction of all n bits. An instance has at most one bit on."""

    def __init__(self, n: int) -> None:
        self.instances = [tuple(int(i == j) for j in range(n)) for i in range(n)]

    def start(self) -> None:
        return None

    def moves(self, position: None) -> list[tuple[BitVector, int]]:
        return [(x, 1) for x in self.instances] + [((0,) * len(self.instances), 0)]

    def play(self, position: None, x: BitVector, y: int) -> None:
        return None
