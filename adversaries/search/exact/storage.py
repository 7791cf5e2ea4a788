"""The kernel's arrays, which grow as it asks until they reach the memory cap."""

import numpy as np

from adversaries.core.budget import MEMORY_CAP
from adversaries.search.exact import kernel
from adversaries.search.exact.kernel import EMPTY, MOVE_KEY, STACK_KEY, TABLE_KEY, UNSOLVED, Store
from adversaries.search.exact.outcomes import MAX_KINDS
from learners.protocols import Array

FIRST_ROWS = 4096
"""A power of two, as the length of the hash table must be."""
FULL_ARRAYS = {kernel.TABLE_FULL: "table", kernel.STACK_FULL: "stack", kernel.MOVES_FULL: "moves"}


def new_store(root: list[int]) -> Store:
    """A store in which the state with this key is waiting to be solved."""
    stack = np.zeros((FIRST_ROWS, STACK_KEY + len(root)), np.int64)
    stack[0, kernel.BEST], stack[0, STACK_KEY:] = UNSOLVED, root
    tallies = np.zeros(kernel.WORK + 1, np.int64)
    tallies[[kernel.STATES, kernel.HEIGHT]] = 1
    return Store(
        table=_rehashed(np.array([[UNSOLVED, *root]], np.int64), FIRST_ROWS),
        stack=stack,
        moves=np.zeros((FIRST_ROWS, MOVE_KEY + len(root)), np.int64),
        groups=np.zeros((MAX_KINDS, 2), np.int64),
        tallies=tallies,
    )


def size_of(store: Store) -> int:
    return sum(array.nbytes for array in store)


def grown(store: Store, status: int, words: int) -> Store | None:
    """The store with the room that this status asks for, and for keys of so many words.

    None if the old arrays and the new ones together would pass the memory cap.
    """
    room = MEMORY_CAP - size_of(store)
    if new_words := TABLE_KEY + words - store.table.shape[1]:
        keyed = store.table, store.stack, store.moves
        if sum(array.nbytes + 8 * new_words * len(array) for array in keyed) > room:
            return None
        table, stack, moves = (_padded(array, 0, new_words) for array in keyed)
        return store._replace(table=table, stack=stack, moves=moves)
    if (name := FULL_ARRAYS.get(status)) is None:
        return store
    if 2 * (old := getattr(store, name)).nbytes > room:
        return None
    doubled = _rehashed(old, 2 * len(old)) if name == "table" else _padded(old, len(old), 0)
    return store._replace(**{name: doubled})


def _padded(array: Array, rows: int, columns: int) -> Array:
    return np.pad(array, ((0, rows), (0, columns)))


def _rehashed(old: Array, slots: int) -> Array:
    table = np.zeros((slots, old.shape[1]), np.int64)
    table[:, kernel.VALUE] = EMPTY
    kernel.rehash(old, table)
    return table
