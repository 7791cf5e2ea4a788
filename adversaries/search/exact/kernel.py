"""The compiled inner loops of the search over histograms. `outcomes` defines its terms.

A state says how many coordinates are of each kind. A move says how many of each kind switch from
their first option to their second. All compiled code is in this one file, because Numba's cache
does not notice a change to a function that is called from another file.
"""

from typing import NamedTuple

import numpy as np

from adversaries.search.exact.compiling import compiled
from learners.protocols import Array

SOLVED, PAUSED, CYCLE, STRAYED, TABLE_FULL, STACK_FULL, MOVES_FULL = range(7)
"""Why `solve` returns. STRAYED: the top state has a successor with a kind that has no field."""
UNSOLVED, ON_THE_PATH, EMPTY = -1, -2, -3
"""What stands in the table in place of a value."""
NEVER_HELPS, MAY_HELP, NEVER_HURTS = range(3)
"""What a switch does for the adversary, apart from costing support."""
STATES, EXPANDED, HEIGHT, WORK = range(4)
"""The tallies: states found and expanded, rows on the stack, and work done."""

# Work is counted in units of about a nanosecond.
WORK_PER_STATE, WORK_PER_STACKED, WORK_PER_GROUP, WORK_PER_LOOK_UP = 200, 30, 30, 6
CACHED_WORDS = 2**18
"""Look-ups slow down as the table outgrows the processor's cache."""

# The columns of the store's arrays. In each, the remaining columns are the words of a state's key.
VALUE, TABLE_KEY = range(2)
GAIN, PARENT, BEST, STACK_KEY = range(4)
SUPPORT, MARKS, MOVE_KEY = range(3)


class PackedRules(NamedTuple):
    """The outcomes as arrays, for the kinds that have a field in the key."""

    options: Array
    """What one coordinate adds to a move's row, by outcome, field and option."""
    switching: Array
    """What switching a coordinate does, by outcome and field."""
    needed: Array
    gains: Array
    legal_below: Array
    """By outcome and total of marks, how many smaller totals are legal."""
    fields: Array
    """The word and the shift of each count in a key."""
    count_mask: int
    clock_mask: int
    stray_mask: int


class Store(NamedTuple):
    table: Array
    """A hash table of states: the most that can still be gained, and the key."""
    stack: Array
    """States to solve: the gain on the way in, the parent's row, the best so far, and the key."""
    moves: Array
    """Moves of one state: the support to spare, the marks, and the successor's key."""
    groups: Array
    """The field and the count of each kind in that state."""
    tallies: Array


@compiled
def _scrambled(word: int) -> int:
    product = np.uint64(word) * np.uint64(0x9E3779B97F4A7C15)  # only unsigned words may overflow
    return np.int64(product ^ product >> np.uint64(32))  # type: ignore[return-value]


@compiled
def _slot(table: Array, rows: Array, row: int, start: int) -> int:
    """The slot that holds the key rows[row, start:], or else the empty one for it."""
    words, mask, hashed = table.shape[1] - TABLE_KEY, len(table) - 1, 0
    # Hashing from the end ignores trailing zeros, so a key keeps its slot when all keys grow.
    for word in range(words - 1, 0, -1):
        hashed = _scrambled(hashed ^ rows[row, start + word])
    slot = _scrambled(_scrambled(hashed ^ rows[row, start])) & mask
    while True:
        difference = table[slot, TABLE_KEY] ^ rows[row, start]
        for word in range(1, words):
            difference |= table[slot, TABLE_KEY + word] ^ rows[row, start + word]
        if not difference or table[slot, VALUE] == EMPTY:
            return slot
        slot = (slot + 1) & mask


@compiled
def rehash(old: Array, table: Array) -> None:
    for row in range(len(old)):
        if old[row, VALUE] != EMPTY:
            slot = _slot(table, old, row, TABLE_KEY)
            for column in range(table.shape[1]):
                table[slot, column] = old[row, column]


@compiled
def read_values(table: Array, moves: Array, values: Array) -> None:
    """Fill in the value of each move's successor."""
    for move in range(len(moves)):
        values[move] = table[_slot(table, moves, move, MOVE_KEY), VALUE]


@compiled
def _keep_if(is_kept: bool, moves: Array, move: int, kept: int) -> int:
    """Put a move after the `kept` ones, and give their new number. It copies to save a branch."""
    for column in range(moves.shape[1]):
        moves[kept, column] = moves[move, column]
    return kept + is_kept


@compiled
def _keep_legal(moves: Array, count: int, legal_below: Array, fewer: int, more: int) -> int:
    """Keep the moves that can become legal with up to `fewer` marks less, or `more` added."""
    kept = 0
    for move in range(count):
        marks = moves[move, MARKS]
        is_kept = legal_below[marks + more + 1] > legal_below[marks - fewer]
        kept = _keep_if(is_kept, moves, move, kept)
    return kept


@compiled
def _keep_tight(moves: Array, count: int, unfinished: int, too_much: int) -> int:
    """Drop those of the first `unfinished` moves that have `too_much` support to spare."""
    kept = 0
    for move in range(count):
        is_kept = (move >= unfinished) | (moves[move, SUPPORT] < too_much)
        kept = _keep_if(is_kept, moves, move, kept)
    return kept


@compiled
def _switch_one_more(moves: Array, begin: int, end: int, first: Array, second: Array) -> int:
    """Append each of moves[begin:end] that can afford another switch, and give the new end."""
    cost, mark_step = first[SUPPORT] - second[SUPPORT], second[MARKS] - first[MARKS]
    key_step, count = second[MOVE_KEY] - first[MOVE_KEY], end
    for move in range(begin, end):
        spare = moves[move, SUPPORT] - cost
        moves[count, SUPPORT] = spare
        moves[count, MARKS] = moves[move, MARKS] + mark_step
        moves[count, MOVE_KEY] = moves[move, MOVE_KEY] + key_step
        for column in range(MOVE_KEY + 1, moves.shape[1]):
            moves[count, column] = moves[move, column] + (second[column] - first[column])
        count += spare >= 0
    return count


@compiled
def list_moves(rules: PackedRules, store: Store, key: Array, outcome: int) -> int:
    """Write the state's moves with this outcome into `moves`. Gives their number; -1 if too many.

    It starts from the move with the most support, and then lets one kind after another switch.
    """
    options, switching = rules.options[outcome], rules.switching[outcome]
    moves, groups, legal_below = store.moves, store.groups, rules.legal_below[outcome]
    rounds_left = key[0] & rules.clock_mask
    if rules.clock_mask and not rounds_left:
        return 0
    for column in range(moves.shape[1]):
        moves[0, column] = 0
    moves[0, SUPPORT], moves[0, MOVE_KEY] = -rules.needed[outcome], max(0, rounds_left - 1)
    # The most support that the undecided groups can spend, and the marks they can remove or add.
    spendable = fewer = more = undecided = 0
    for field in range(len(rules.fields)):
        size = key[rules.fields[field, 0]] >> rules.fields[field, 1] & rules.count_mask
        if not size:
            continue
        first, second = options[field, 0], options[field, 1]
        for column in range(moves.shape[1]):
            moves[0, column] += size * first[column]
        if switching[field] != NEVER_HELPS:
            groups[undecided, 0], groups[undecided, 1] = field, size
            undecided += 1
            spendable += size * (first[SUPPORT] - second[SUPPORT])
            fewer += size * (second[MARKS] < first[MARKS])
            more += size * (second[MARKS] > first[MARKS])
    count = _keep_legal(moves, int(moves[0, SUPPORT] >= 0), legal_below, fewer, more)
    for group in range(undecided):
        field, size = groups[group, 0], groups[group, 1]
        first, second = options[field, 0], options[field, 1]
        begin = switched = 0  # moves[begin:count] are those in which so many have switched
        while switched < size and begin < count:
            if 2 * count - begin > len(moves):
                return -1
            begin, count = count, _switch_one_more(moves, begin, count, first, second)
            switched += 1
        store.tallies[WORK] += WORK_PER_GROUP + count * moves.shape[1]
        cost, mark_step = first[SUPPORT] - second[SUPPORT], second[MARKS] - first[MARKS]
        spendable -= size * cost
        if switching[field] == NEVER_HURTS:
            # If one more could switch whatever the later groups do, that move is as good.
            count = _keep_tight(moves, count, begin, cost + spendable)
        if mark_step:
            fewer, more = fewer - size * (mark_step < 0), more - size * (mark_step > 0)
            count = _keep_legal(moves, count, legal_below, fewer, more)
    return count


@compiled
def _expand(rules: PackedRules, store: Store, top: int, own_slot: int) -> int:
    """Find the top state's best value through solved successors, and stack the others."""
    table, stack, moves, _, tallies = store
    height, best, words = top + 1, 0, table.shape[1] - TABLE_KEY
    look_up = WORK_PER_LOOK_UP + 2 * words + min(table.size // CACHED_WORDS, 8) * 3
    for outcome in range(len(rules.gains)):
        gain = rules.gains[outcome]
        count = list_moves(rules, store, stack[top, STACK_KEY:], outcome)
        if count < 0:
            return MOVES_FULL
        tallies[WORK] += len(rules.fields) + count * look_up
        for move in range(count):
            slot = _slot(table, moves, move, MOVE_KEY)
            value = table[slot, VALUE]
            if value >= 0:
                best = max(best, gain + value)
                continue
            if slot == own_slot and not gain:
                continue
            if value == EMPTY:
                if moves[move, MOVE_KEY] & rules.stray_mask:
                    return STRAYED
                if 2 * tallies[STATES] >= len(table):
                    return TABLE_FULL
                table[slot, VALUE] = UNSOLVED
                for word in range(words):
                    table[slot, TABLE_KEY + word] = moves[move, MOVE_KEY + word]
                tallies[STATES] += 1
            if height == len(stack):
                return STACK_FULL
            stack[height, GAIN], stack[height, PARENT], stack[height, BEST] = gain, top, UNSOLVED
            for word in range(words):
                stack[height, STACK_KEY + word] = moves[move, MOVE_KEY + word]
            height += 1
    table[own_slot, VALUE], stack[top, BEST], tallies[HEIGHT] = ON_THE_PATH, best, height
    tallies[EXPANDED] += 1
    tallies[WORK] += WORK_PER_STATE + WORK_PER_STACKED * (height - top) * words
    return SOLVED


@compiled
def solve(rules: PackedRules, store: Store, limit: int) -> int:
    """Solve the stacked states depth first. Unless it finds a CYCLE, it can be called again."""
    table, stack, _, _, tallies = store
    while tallies[HEIGHT]:
        top = tallies[HEIGHT] - 1
        slot = _slot(table, stack, top, STACK_KEY)
        if stack[top, BEST] != UNSOLVED:  # it was expanded, and its successors are done
            table[slot, VALUE] = stack[top, BEST]
        value = table[slot, VALUE]
        if value >= 0:
            parent = stack[top, PARENT]
            stack[parent, BEST] = max(stack[parent, BEST], stack[top, GAIN] + value)
            tallies[HEIGHT] = top
        elif value == ON_THE_PATH:
            return CYCLE
        elif tallies[WORK] >= limit:
            return PAUSED
        else:
            status = _expand(rules, store, top, slot)
            if status != SOLVED:
                return status
    return SOLVED
