"""The rounds that can be played next, on points and on bit vectors."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from adversaries.core.moves import Bisectable, HasCoordinates, Moves, Neighbours, Path, Round
from adversaries.rounds.rules import Rules, RulesState
from learners.concepts.domains import Bits, Domain
from learners.protocols import Array


class FiniteRules(Rules):
    """Rules on points or bits, which say what labels each instance may have."""

    domain: Domain

    @abstractmethod
    def labels(self, state: RulesState, x: Any) -> Sequence[int]: ...

    def moves(self, state: RulesState) -> Moves:
        return (BitMoves if isinstance(self.domain, Bits) else PointMoves)(self, state)

    # Hints, which make the randomised searches stronger.

    def frame(self, state: RulesState, label: int, rng: Random) -> Mapping[int, int] | None:
        """Bits that make the label legal whatever the others are; None if no instance has it."""
        return {}

    def landmarks(self, state: RulesState) -> Sequence[Any]:
        """Points, in the domain's order, that are likely to matter."""
        return ()

    def blames(self, label: int) -> int:
        """The bit, 0 or 1, of the coordinates that a round with this label tends to update."""
        return 1


class RoundMoves(Neighbours, Bisectable):
    """Any instance of the domain, with any label that the rules allow."""

    def __init__(self, rules: FiniteRules, state: RulesState) -> None:
        self.rules, self.state, self.domain = rules, state, rules.domain
        self.count = self.domain.size

    def all(self) -> Iterator[Round]:
        return self.labelled(self.domain)

    def labelled(self, instances: Iterable[Any]) -> Iterator[Round]:
        return (Round(x, y) for x in instances for y in self.rules.labels(self.state, x))

    def leave_out(self, move: Round) -> bool:
        return move.y not in self.rules.labels(self.state, move.x)

    def at(self, x: Any, preferred: int) -> Round:
        labels = self.rules.labels(self.state, x)
        return Round(x, preferred if preferred in labels else labels[0])

    def like(self, move: Any) -> Round | None:
        return self.at(*move) if isinstance(move, Round) else None

    def opposite(self, move: Any) -> Round | None:
        return Round(move.x, 1 - move.y) if isinstance(move, Round) else None


class PointMoves(RoundMoves):
    @property
    def ends(self) -> list[Any]:
        return [self.domain[0], self.domain[self.domain.size - 1]]

    @cached_property
    def landmarks(self) -> Sequence[Any]:
        return self.rules.landmarks(self.state) or self.ends

    def draw(self, rng: Random) -> Round:
        x = rng.choice(self.landmarks) if rng.random() < 0.5 else self.domain.draw(rng)
        return self.at(x, rng.getrandbits(1))

    def extreme(self, rng: Random) -> Round:
        ends = self.landmarks[0], self.landmarks[-1], *self.ends
        return self.at(rng.choice(ends), rng.getrandbits(1))

    def near(self, move: Any, rng: Random) -> Round | None:
        if not isinstance(move, Round):
            return None
        index = self.domain.index(move.x) + rng.choice((-1, 1))
        return self.at(self.domain[index % self.domain.size], move.y)

    def poles(self, label: int, rng: Random) -> tuple[Round, Round]:
        ends = self.landmarks[0], self.landmarks[-1]
        a, b = (self.at(x if rng.random() < 0.6 else self.draw(rng).x, label) for x in ends)
        return a, b

    def between(self, a: Round, b: Round, priority: Any) -> Path:
        return _Walk(self, self.domain.index(a.x), self.domain.index(b.x), a.y)


class _Walk(Path):
    def __init__(self, moves: PointMoves, start: int, end: int, label: int) -> None:
        self.moves, self.start, self.label = moves, start, label
        self.length, self.step = abs(end - start), 1 if end > start else -1

    def __getitem__(self, changes: int) -> Round:
        return self.moves.at(self.moves.domain[self.start + self.step * changes], self.label)


class BitMoves(RoundMoves, HasCoordinates):
    domain: Bits

    def framed(self, bits: bytearray, label: int, rng: Random) -> Round:
        for i, bit in (self.rules.frame(self.state, label, rng) or {}).items():
            bits[i] = bit
        return self.at(tuple(bits), label)

    def draw(self, rng: Random) -> Round:
        """A random round. Sparse, even and dense instances are all common, as are both labels."""
        n, label = self.domain.n, rng.getrandbits(1)
        share = rng.choice([0.5, rng.random(), n ** -rng.random(), 1 - n ** -rng.random()])
        noise = np.frombuffer(rng.randbytes(2 * n), "<u2")
        bits = bytearray((noise < share * 2**16).tobytes())
        return self.framed(bits, label, rng) if rng.random() < 0.8 else self.at(tuple(bits), label)

    def extreme(self, rng: Random) -> Round:
        """A round with all bits off or all on, perhaps except for one."""
        n, label = self.domain.n, rng.getrandbits(1)
        bits = bytearray([rng.getrandbits(1)]) * n
        if (odd := rng.choice([None, 0, n - 1, rng.randrange(n)])) is not None:
            bits[odd] ^= 1
        return self.framed(bits, label, rng) if rng.random() < 0.6 else self.at(tuple(bits), label)

    def near(self, move: Any, rng: Random) -> Round | None:
        if not isinstance(move, Round):
            return None
        bits = bytearray(move.x)
        for _ in range(rng.choice((1, 1, 2, 4))):
            bits[rng.randrange(len(bits))] ^= 1
        if rng.random() < 0.3:
            return self.framed(bits, rng.getrandbits(1), rng)
        return self.at(tuple(bits), move.y)

    def poles(self, label: int, rng: Random) -> tuple[Round, Round] | None:
        if (frame := self.rules.frame(self.state, label, rng)) is None:
            return None
        empty, full = bytearray(self.domain.n), bytearray([1]) * self.domain.n
        for i, bit in frame.items():
            empty[i] = full[i] = bit
        return self.at(tuple(empty), label), self.at(tuple(full), label)

    def between(self, a: Round, b: Round, priority: Any) -> Path:
        start = _array(a.x)
        differing = np.flatnonzero(start != _array(b.x))
        return _Flips(self, start, differing[np.argsort(priority[differing], kind="stable")], a.y)

    def footprint(self, move: Any) -> Array | None:
        return _array(move.x) == self.rules.blames(move.y) if isinstance(move, Round) else None


def _array(x: tuple[int, ...]) -> Array:
    return np.frombuffer(bytes(x), np.uint8)


class _Flips(Path):
    def __init__(self, moves: BitMoves, start: Array, order: Array, label: int) -> None:
        self.moves, self.start, self.order, self.label = moves, start, order, label
        self.length = len(order)

    def bits(self, changes: int) -> Array:
        bits = self.start.copy()
        bits[self.order[:changes]] ^= 1
        return bits

    def __getitem__(self, changes: int) -> Round:
        return self.moves.at(tuple(self.bits(changes).tobytes()), self.label)

    def skipping(self, changes: int, skipped: int) -> Path:
        return _Flips(self.moves, self.bits(changes), self.order[changes + skipped :], self.label)
