"""Small data sets that a claim writes out, and families of them to range over."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

from learners.arguments import Declared, one_of, spell, whole
from learners.concepts.families import Family
from learners.data.dataset import Dataset

DataRow = tuple[tuple[int, ...], int]
_ROW = re.compile(r"[0-9]{0,200}(,[0-9]{1,9})*,?:[0-9]{1,9}")


class Data(Declared):
    """A data set of rows such as "011:1": a digit for each categorical attribute, then the class.

    Numbers above 9 need commas between the attributes, as in "0,12:1".
    """

    def __init__(self, rows: Iterable[str | DataRow]) -> None:
        if isinstance(rows, str) or not isinstance(rows, Iterable):
            raise ValueError(f'rows={rows!r} must be a list such as ["01:0", "11:1"]')
        self.rows = tuple(map(_read, rows))
        if len(widths := {len(x) for x, _ in self.rows}) > 1:
            raise ValueError("the rows have different numbers of attributes")
        self.width, self.size = max(widths, default=0), len(self.rows)
        super().__init__(rows=self.rows)

    def __repr__(self) -> str:
        def written(x: tuple[int, ...]) -> str:
            return "".join(f"{v}," for v in x) if max(x, default=0) > 9 else "".join(map(str, x))

        return f"Data({spell([f'{written(x)}:{y}' for x, y in self.rows])})"

    def dataset(self) -> Dataset:
        if not self.rows:
            raise ValueError("the data set has no examples")
        xs = np.array([x for x, _ in self.rows], int).reshape(self.size, self.width)
        return Dataset.of(xs, np.array([y for _, y in self.rows]), "all")


def _read(row: Any) -> DataRow:
    if isinstance(row, tuple) and len(row) == 2 and isinstance(row[0], tuple):
        return row[0], row[1]
    if not isinstance(row, str) or not _ROW.fullmatch(row):
        raise ValueError(f'the row {row!r} is not digits, a colon and a class in quotes: "011:1"')
    x, _, y = row.partition(":")
    return tuple(map(int, x.rstrip(",").split(",") if "," in x else x)), int(y)


class TruthTable(Data):
    """The truth table of "parity" or of strict "majority" on n bits, as a data set."""

    def __init__(self, function: str, n: int) -> None:
        is_parity = one_of("function", function, "parity", "majority") == "parity"
        xs = product((0, 1), repeat=(n := whole("n", n, 1, 16)))
        super().__init__((x, sum(x) % 2 if is_parity else int(2 * sum(x) > n)) for x in xs)
        self.arguments = {"function": function, "n": n}

    __repr__ = Declared.__repr__


class EveryData(Family):
    """Every data set of 1 to `rows` examples, repeats and conflicts included, smallest first."""

    is_quick = True

    def __init__(self, attributes: int, rows: int, values: int = 2, classes: int = 2) -> None:
        self.attributes = whole("attributes", attributes, 0, 20)
        self.rows = whole("rows", rows, 1, 64)
        self.values, self.classes = whole("values", values, 1, 10), whole("classes", classes, 1, 10)
        super().__init__(
            attributes=self.attributes, rows=self.rows, values=self.values, classes=self.classes
        )
        examples = self.values**self.attributes * self.classes
        self.size = math.comb(examples + self.rows, self.rows) - 1

    def __iter__(self) -> Iterator[Data]:
        def examples() -> Iterator[DataRow]:
            xs = product(range(self.values), repeat=self.attributes)
            return ((x, y) for x in xs for y in range(self.classes))

        yield from (Data([row]) for row in examples())  # without listing them all first
        for size in range(2, self.rows + 1):
            yield from map(Data, combinations_with_replacement(examples(), size))

    def strategy(self, st: Any) -> Any:
        x = st.tuples(*[st.integers(0, self.values - 1)] * self.attributes)
        example = st.tuples(x, st.integers(0, self.classes - 1))
        return st.lists(example, min_size=1, max_size=self.rows).map(sorted).map(Data)


class EveryFunction(Family):
    """The truth table of every Boolean function of n bits, as a data set."""

    is_quick = True

    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, 8)
        super().__init__(n=self.n)
        self.size = 2 ** (2**self.n)

    def _table(self, labels: Iterable[int]) -> Data:
        return Data(zip(product((0, 1), repeat=self.n), labels, strict=True))

    def __iter__(self) -> Iterator[Data]:
        return map(self._table, product((0, 1), repeat=2**self.n))

    def strategy(self, st: Any) -> Any:
        return st.tuples(*[st.integers(0, 1)] * 2**self.n).map(self._table)
