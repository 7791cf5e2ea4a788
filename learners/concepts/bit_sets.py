"""Sets of small whole numbers, each held as the bits of one integer."""

from collections.abc import Iterator, Sequence

import numpy as np


def members(bit_set: int) -> Iterator[int]:
    while bit_set:
        yield (lowest := bit_set & -bit_set).bit_length() - 1
        bit_set ^= lowest


def packed(flags: np.typing.NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def unpacked(bit_sets: Sequence[int], count: int) -> np.typing.NDArray[np.bool_]:
    """A row of `count` flags for each set.

    >>> unpacked([0b011, 0b100], 3).astype(int).tolist()
    [[1, 1, 0], [0, 0, 1]]
    """
    data = b"".join(bits.to_bytes((count + 7) // 8, "little") for bits in bit_sets)
    rows = np.frombuffer(data, np.uint8).reshape(len(bit_sets), -1)
    return np.unpackbits(rows, axis=1, count=count, bitorder="little").view(bool)
