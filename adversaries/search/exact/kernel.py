"""The compiled inner loops of the search over histograms.

A state says how many coordinates are of each kind; a move, how many of each kind are on.
"""

from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

from learners.protocols import Array

F = TypeVar("F")

SOLVED, PAUSED, FULL, LEFT_THE_TABLE, CYCLE, FOUND = range(6)
UNSEEN, ON_THE_STACK = -1, -2
STATES, POOL, PENDING, DEPTH, WORK, EXPANDED = range(6)


class _Cache(FunctionCache):
    """Numba's cache of compiled code, changed to ignore a full or damaged disk."""

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(*arguments)  # type: ignore[no-untyped-call]
        return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)  # type: ignore[no-untyped-call]


def compiled(function: F) -> F:
    """Compile with Numba. Nothing here allocates, so slow reference counting is switched off."""
    options: dict[str, Any] = {"_nrt": False}
    dispatcher = njit(**options)(function)
    with suppress(RuntimeError):  # no folder can hold a cache, so every process compiles
        dispatcher._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(F, dispatcher)


class Tables(NamedTuple):
    votes: Array
    """The vote, by kind and bit."""
    after: Array
    """The next kind by kind, bit, label and whether the learner erred; -1 if it is not listed."""
    marks: Array
    """1 if a coordinate counts towards the label, by kind, bit and label."""
    legal_below: Array
    """How many smaller totals of marks are legal, by label and total."""
    gains: Array
    """What a round adds, by label and whether the learner erred; -1 if it can be skipped."""
    fires_from: int
    """The least sum of votes that predicts 1."""
    salts: Array
    """A random word for each kind, for hashing. The last kind counts the rounds left."""


class Store(NamedTuple):
    slots: Array
    """A hash table of state numbers, each in a word with the top half of its hash."""
    hashes: Array
    starts: Array
    """State s is the pairs of kind and count in pool[starts[s] : starts[s + 1]]."""
    pool: Array
    values: Array
    pending: Array
    """Successors that were unsolved when they were met, each as 2 * state + gain."""
    frames: Array
    """The stack: state, where its pending successors begin, best value so far."""
    sizes: Array


@compiled
def _slot(slots: Array, starts: Array, pool: Array, hashed: int, counts: Array) -> int:
    """The slot that holds the state with these counts, or else the empty one for it."""
    mask = len(slots) - 1
    slot = (hashed >> 8) & mask
    while slots[slot] != -1:
        if (slots[slot] ^ hashed) >> 32 == 0:
            state = slots[slot] & 0xFFFFFFFF
            i = starts[state]
            while i < starts[state + 1] and counts[pool[i]] == pool[i + 1]:
                i += 2
            if i == starts[state + 1]:
                break
        slot = (slot + 1) & mask
    return slot


@compiled
def add_state(store: Store, hashed: int, counts: Array) -> int:
    """The number of the state with these counts, which is added if new; -1 if there is no room."""
    sizes, slot = store.sizes, _slot(store.slots, store.starts, store.pool, hashed, counts)
    if store.slots[slot] != -1:
        return int(store.slots[slot] & 0xFFFFFFFF)
    state = sizes[STATES]
    if state + 1 >= len(store.values) or sizes[POOL] + 2 * len(counts) > len(store.pool):
        return -1
    for kind in range(len(counts)):
        if counts[kind] or kind == len(counts) - 1:
            store.pool[sizes[POOL]], store.pool[sizes[POOL] + 1] = kind, counts[kind]
            sizes[POOL] += 2
    store.slots[slot] = hashed >> 32 << 32 | state
    store.hashes[state], store.values[state], store.starts[state + 1] = hashed, UNSEEN, sizes[POOL]
    sizes[STATES] += 1
    return int(state)


@compiled
def rehash(store: Store) -> None:
    mask = len(store.slots) - 1
    for state in range(store.sizes[STATES]):
        slot = (store.hashes[state] >> 8) & mask
        while store.slots[slot] != -1:
            slot = (slot + 1) & mask
        store.slots[slot] = store.hashes[state] >> 32 << 32 | state


class Scratch(NamedTuple):
    on: Array
    """For each group, how many of its coordinates are on."""
    counts: Array
    """The next state so far."""
    before: Array
    """Before each group: the votes, the marks, the hash, and whether a kind was not listed."""
    ahead: Array
    """From each group on: the least and the most votes, then the least and the most marks."""


@compiled
def expand(
    tables: Tables, store: Store, scratch: Scratch, state: int, wanted: int, limit: int
) -> tuple[int, int]:
    """Play every move, deciding one group of like coordinates at a time.

    Gives SOLVED and the best value through solved successors, having put the others in `pending`.
    If a move is worth `wanted`, gives FOUND and its label instead; `on` then holds the move and,
    after it, the successor.
    """
    votes, after, marks, legal_below, gains, fires_from, salts = tables
    slots, _, starts, pool, values, pending, _, sizes = store
    on, counts, before, ahead = scratch
    pairs = pool[starts[state] : starts[state + 1]]
    groups, clock, best = len(pairs) // 2 - 1, pairs[-1], 0
    if clock == 0:
        return SOLVED, 0
    for array in (before[0], ahead[groups]):
        array.fill(0)
    counts.fill(0)
    counts[-1] = clock - 1 if clock > 0 else clock
    before[0, 2] = counts[-1] * salts[-1]
    for y in range(2):
        for g in range(groups - 1, -1, -1):
            kind, size = pairs[2 * g], pairs[2 * g + 1]
            ahead[g, 0] = ahead[g + 1, 0] + size * min(votes[kind, 0], votes[kind, 1])
            ahead[g, 1] = ahead[g + 1, 1] + size * max(votes[kind, 0], votes[kind, 1])
            ahead[g, 2] = ahead[g + 1, 2] + size * min(marks[kind, 0, y], marks[kind, 1, y])
            ahead[g, 3] = ahead[g + 1, 3] + size * max(marks[kind, 0, y], marks[kind, 1, y])
        for erred in range(2):
            gain, fires = gains[y, erred], int(y != erred)
            g, on[0] = 0 if gain >= 0 else -1, -1
            while g >= 0:
                kind, size, t = pairs[2 * g], pairs[2 * g + 1], on[g]
                if_off, if_on = after[kind, 0, y, erred], after[kind, 1, y, erred]
                if t >= 0:  # take back the last choice
                    counts[max(if_on, 0)] -= t
                    counts[max(if_off, 0)] -= size - t
                vote_step = votes[kind, 1] - votes[kind, 0]
                mark_step = marks[kind, 1, y] - marks[kind, 0, y]
                most = size if if_on != if_off or vote_step or mark_step else 0
                # The next choice after which the prediction and the label can still come out right.
                vote = mark = 0
                while (t := t + 1) <= most:
                    vote = before[g, 0] + size * votes[kind, 0] + t * vote_step
                    mark = before[g, 1] + size * marks[kind, 0, y] + t * mark_step
                    if (vote + ahead[g + 1, fires] >= fires_from) != fires:
                        if (vote_step > 0) != fires:
                            most = t  # more would only be worse
                    elif (
                        legal_below[y, mark + ahead[g + 1, 3] + 1]
                        > legal_below[y, mark + ahead[g + 1, 2]]
                    ):
                        break
                sizes[WORK] += t - on[g]
                on[g] = t
                if t > most:
                    g -= 1
                    continue
                counts[max(if_on, 0)] += t
                counts[max(if_off, 0)] += size - t
                hashed = before[g, 2] + t * salts[if_on] + (size - t) * salts[if_off]
                unlisted = before[g, 3] or (if_on < 0 < t) or (if_off < 0 and t < size)
                if g + 1 < groups:
                    g += 1
                    before[g, 0], before[g, 1] = vote, mark
                    before[g, 2], before[g, 3] = hashed, unlisted
                    on[g] = -1
                    continue
                if unlisted:
                    return LEFT_THE_TABLE, 0
                if sizes[WORK] > limit:
                    return PAUSED, 0
                sizes[WORK] += 8
                entry = slots[_slot(slots, starts, pool, hashed, counts)]
                successor = entry & 0xFFFFFFFF if entry != -1 else add_state(store, hashed, counts)
                if successor < 0 or sizes[PENDING] == len(pending):
                    return FULL, 0
                if successor == state and not gain:
                    continue
                if values[successor] < 0:
                    pending[sizes[PENDING]] = 2 * successor + gain
                    sizes[PENDING] += 1
                elif gain + values[successor] == wanted:
                    on[groups] = successor
                    return FOUND, y
                else:
                    best = max(best, gain + values[successor])
    return SOLVED, best


@compiled
def solve(tables: Tables, store: Store, scratch: Scratch, root: int, limit: int) -> int:
    """Compute the root's value depth first. After PAUSED or FULL it can be called again."""
    values, pending, frames, sizes = store.values, store.pending, store.frames, store.sizes
    while values[root] < 0:
        depth, state = sizes[DEPTH], root
        if depth:
            if sizes[PENDING] == frames[depth - 1, 1]:
                values[frames[depth - 1, 0]] = frames[depth - 1, 2]
                sizes[DEPTH] -= 1
                continue
            state, gain = divmod(pending[sizes[PENDING] - 1], 2)
            if values[state] == ON_THE_STACK:
                return CYCLE
            if values[state] >= 0:
                frames[depth - 1, 2] = max(frames[depth - 1, 2], gain + values[state])
                sizes[PENDING] -= 1
                continue
        if depth == len(frames):
            return FULL
        begin = sizes[PENDING]
        status, best = expand(tables, store, scratch, state, -1, limit)
        if status != SOLVED:
            sizes[PENDING] = begin
            return status
        frames[depth, 0], frames[depth, 1], frames[depth, 2] = state, begin, best
        values[state] = ON_THE_STACK
        sizes[DEPTH] += 1
        sizes[EXPANDED] += 1
        sizes[WORK] += 100
    return SOLVED
