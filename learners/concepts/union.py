"""The union of two classes."""

from collections.abc import Iterator

from learners.concepts.base import Concept, ConceptClass
from learners.concepts.own import Tabulated, tabulable


class Union(ConceptClass):
    """The concepts of A, and then those of B that A lacks. Both must have the same instances."""

    def __init__(self, A: ConceptClass, B: ConceptClass) -> None:
        A, B = tabulable(A), tabulable(B)
        if A.domain.size != B.domain.size or any(x not in B.domain for x in A.domain):
            raise ValueError(f"{A!r} is on {A.domain}, but {B!r} is on {B.domain}")
        super().__init__(A=A, B=B)
        by_row = {A.row(concept): concept for concept in A}
        taken, is_reordered = set(map(str, A)), A.domain != B.domain
        for concept in B:
            row = A.row(concept)
            # A report saves its target by name. So a concept of B is renamed to its row of labels
            # on A's domain, if its name is taken or depends on another order of the instances.
            if is_reordered or str(concept) in taken:
                by_row.setdefault(row, Tabulated(bytes(map(int, row)), row, A.domain))
            else:
                by_row.setdefault(row, concept)
        self.members = tuple(by_row.values())
        self.domain, self.size = A.domain, len(self.members)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.members)
