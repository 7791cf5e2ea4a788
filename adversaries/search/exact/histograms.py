"""The exact worst case of a weighted vote, by compiled search over histograms of its weights."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from adversaries.core.budget import MEMORY_CAP, OUT_OF_MEMORY, Budget
from adversaries.core.capabilities import Ballot
from adversaries.core.moves import Round, Run
from adversaries.core.objective import Finding
from adversaries.search.exact import kernel
from adversaries.search.exact.kernel import EXPANDED, STATES, WORK, Scratch, Store, Tables

METHOD = "exhaustive+compiled"
WORK_PER_STEP = 1400
WORK_PER_CALL = 20_000_000
MAX_KINDS = 300
_ROUNDS = list(product((0, 1), (0, 1), (False, True)))  # bit, label, whether the learner erred


def by_histograms(ballots: Iterable[Ballot], budget: Budget) -> Finding | None:
    """The worst run of all the ballots; None if there are loops or too many kinds of weight."""
    best, states = Finding(Run(), 0, METHOD, 0), 0
    for ballot in ballots:
        if (search := _Search.of(ballot)) is None or (stopped := search.solve(budget)) is None:
            return None
        states += int(search.store.sizes[STATES])
        if stopped:
            return Finding(Run(), 0, METHOD, states, stopped)
        if search.value > best.score:
            best = Finding(search.run(), search.value, METHOD, 0)
    return replace(best, states=states)


class _Search:
    @classmethod
    def of(cls, ballot: Ballot) -> _Search | None:
        kinds = _kinds(ballot)
        return cls(ballot, kinds) if all(cell in kinds for cell in ballot.cells) else None

    def __init__(self, ballot: Ballot, kinds: dict[Hashable, int]) -> None:
        self.ballot, self.kinds = ballot, kinds
        self.tables, self.store = _tables(ballot, kinds), _store(1024, len(kinds))
        room = len(kinds) + 1
        sums = np.zeros((2, room, 4), np.int64)
        self.scratch = Scratch(np.zeros(room, np.int64), np.zeros(room, np.int32), *sums)
        counts = np.bincount([kinds[cell] for cell in ballot.cells], minlength=len(kinds) + 1)
        counts[-1] = -1 if ballot.rounds is None else ballot.rounds
        hashed = int(counts @ self.tables.salts)
        self.root = kernel.add_state(self.store, hashed, counts.astype(np.int32))

    @property
    def value(self) -> int:
        return int(self.store.values[self.root])

    def solve(self, budget: Budget) -> str | None:
        """Search, and return why it stopped early: "" if it finished, None if it cannot apply."""
        stride = WORK_PER_CALL
        while True:
            work, expanded = self.store.sizes[[WORK, EXPANDED]].tolist()
            allowed = int(min(stride, budget.left * WORK_PER_STEP))
            status = kernel.solve(self.tables, self.store, self.scratch, self.root, work + allowed)
            budget.charge(30 + (int(self.store.sizes[WORK]) - work) / WORK_PER_STEP)
            if status == kernel.SOLVED:
                return ""
            if status in (kernel.CYCLE, kernel.LEFT_THE_TABLE):
                return None
            if not budget.left or self._is_hopeless(budget):
                return budget.reason
            if status == kernel.FULL and not self._grow():
                return OUT_OF_MEMORY
            if status == kernel.PAUSED and self.store.sizes[EXPANDED] == expanded:
                stride *= 2  # one state's moves must fit into one call

    def _is_hopeless(self, budget: Budget) -> bool:
        """Whether the states already found would take many times the steps that are left."""
        found, work, expanded = self.store.sizes[[STATES, WORK, EXPANDED]].tolist()
        needed = (found - expanded) * work / max(expanded, 1) / WORK_PER_STEP
        return budget.spent > budget.steps / 20 and needed > 10 * budget.left

    def _grow(self) -> bool:
        old = self.store
        if 3 * sum(array.nbytes for array in old) > MEMORY_CAP:
            return False
        self.store = _store(2 * len(old.values), len(self.kinds), len(old.pool) * 2)
        for before, after in zip(old[1:], self.store[1:], strict=True):
            after[: len(before)] = before
        kernel.rehash(self.store)
        return True

    def run(self) -> Run:
        """The worst run, rebuilt from the solved values by turning counts into coordinates."""
        cells = [self.kinds[cell] for cell in self.ballot.cells]
        state, moves = self.root, list(self.ballot.opening)
        on = self.scratch.on
        while (wanted := int(self.store.values[state])) > 0:
            _, y = kernel.expand(self.tables, self.store, self.scratch, state, wanted, 2**62)
            groups = defaultdict(list)
            for i, kind in enumerate(cells):
                groups[kind].append(i)
            chosen = {
                i for kind, t in zip(sorted(groups), on, strict=False) for i in groups[kind][:t]
            }
            x = tuple(int(i in chosen) for i in range(len(cells)))
            fires = self.tables.votes[cells, x].sum() >= self.tables.fires_from
            cells = self.tables.after[cells, x, y, int(fires != y)].tolist()
            state = int(on[len(groups)])
            moves.append(Round(x, y))
        return Run(tuple(moves))


def _kinds(ballot: Ballot) -> dict[Hashable, int]:
    """A number for each cell that a coordinate can reach, as long as votes fit into 64 bits."""
    kinds: dict[Hashable, int] = {}
    waiting: list[Hashable] = list(dict.fromkeys(ballot.cells))
    scale, largest = ballot.threshold.denominator, abs(ballot.threshold)
    for cell in waiting:
        if cell in kinds:
            continue
        votes = [ballot.vote(cell, bit) for bit in (0, 1)]
        wider = math.lcm(scale, *(vote.denominator for vote in votes))
        larger = max(largest, *map(abs, votes))
        if len(kinds) < MAX_KINDS and wider * larger * len(ballot.cells) < 2**62:
            kinds[cell] = len(kinds)
            scale, largest = wider, larger
            waiting += (ballot.after(cell, *played) for played in _ROUNDS)
    # Deciding the weightiest groups first rules out hopeless moves soonest.
    ordered = sorted(kinds, key=lambda cell: -abs(ballot.vote(cell, 1) - ballot.vote(cell, 0)))
    return {cell: kind for kind, cell in enumerate(ordered)}


def _tables(ballot: Ballot, kinds: dict[Hashable, int]) -> Tables:
    votes = [[ballot.vote(cell, bit) for bit in (0, 1)] for cell in kinds]
    scale = math.lcm(ballot.threshold.denominator, *(v.denominator for pair in votes for v in pair))
    after = [[kinds.get(ballot.after(cell, *played), -1) for played in _ROUNDS] for cell in kinds]
    marks = [
        [ballot.counts_towards_label(cell, bit, y) for bit in (0, 1) for y in (0, 1)]
        for cell in kinds
    ]
    legal = [
        [False, *(ballot.is_legal(y, total) for total in range(len(ballot.cells) + 1))]
        for y in (0, 1)
    ]
    gains = np.array([[ballot.gain(y, erred) for erred in (False, True)] for y in (0, 1)])
    if all(ballot.can_skip(cell, bit, y) for cell in kinds for bit in (0, 1) for y in (0, 1)):
        gains[:, 0] = -1
    return Tables(
        votes=np.array([[int(Fraction(v * scale)) for v in pair] for pair in votes], np.int64),
        after=np.array(after, np.int32).reshape(-1, 2, 2, 2),
        marks=np.array(marks, np.int32).reshape(-1, 2, 2),
        legal_below=np.cumsum(legal, axis=1, dtype=np.int64),
        gains=gains.astype(np.int64),
        fires_from=int(ballot.threshold * scale) + 1 - ballot.tie,
        salts=np.random.default_rng(0).integers(-(2**63), 2**63, len(kinds) + 1),
    )


def _store(states: int, kinds: int, pool: int = 0) -> Store:
    return Store(
        slots=np.full(2 * states, -1, np.int64),
        hashes=np.zeros(states, np.int64),
        starts=np.zeros(states + 1, np.int64),
        pool=np.zeros(pool or 16 * states + 2 * kinds + 2, np.int32),
        values=np.zeros(states, np.int32),
        pending=np.zeros(2 * states, np.int32),
        frames=np.zeros((states // 8, 3), np.int32),
        sizes=np.zeros(EXPANDED + 1, np.int64),
    )
