"""The loss of the best sequence of experts, by dynamic programming."""

import math
from collections.abc import Sequence
from operator import add
from typing import Any

from learners.arguments import whole

MAX_CELLS = 100_000
LossTable = tuple[tuple[Any, ...], ...]
"""Row j holds, for each expert, the least loss of j + 1 segments or fewer that end with it."""


def checked_segments(segments: object, n: int) -> int:
    return whole("segments", segments, 1, max(1, MAX_CELLS // n))


def empty_table(segments: int, n: int) -> LossTable:
    return ((0,) * n,) * segments


def entering(table: LossTable) -> LossTable:
    """The table just before a round, when a new segment may begin."""
    earlier = [math.inf, *map(min, table[:-1])]
    return tuple(
        row if least == math.inf else tuple([min(loss, least) for loss in row])
        for row, least in zip(table, earlier, strict=True)
    )


def extended(table: LossTable, losses: Sequence[float]) -> LossTable:
    """The table after a round in which the experts have these losses.

    >>> table = empty_table(segments=2, n=2)
    >>> for losses in [(0, 1), (0, 1), (1, 0), (1, 0)]:
    ...     table = extended(table, losses)
    >>> [min(row) for row in table]
    [2, 0]
    """
    return tuple([tuple(map(add, row, losses)) for row in entering(table)])
