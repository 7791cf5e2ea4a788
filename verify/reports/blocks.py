"""The pieces of a readable report, which each format lays out in its own way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class TableBlock:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Collection[str] = ()
    """The columns that are aligned to the right."""

    @property
    def alignments(self) -> list[str]:
        return ["right" if name in self.numeric else "left" for name in self.header]


@dataclass(frozen=True)
class Verbatim:
    text: str


Block = str | TableBlock | Verbatim
