"""Learning with membership queries alone."""

from learners.arguments import Declared
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.own import tabulable
from learners.protocols import Asker, Equivalent, Member


class EvenestSplit(Declared, Asker):
    """Learns by membership queries alone, each chosen to split the version space most evenly."""

    def __init__(self, C: ConceptClass) -> None:
        self.C = tabulable(C)
        super().__init__(C=self.C)
        self.domain, self.cost = self.C.domain, self.C.domain.size * (0.2 + self.C.split_cost)

    def learn(self, member: Member, equivalent: Equivalent) -> Concept:
        C, space = self.C, self.C.everything()
        while C.count(space) > 1:
            x = max(C.domain, key=lambda x: min(map(C.count, C.split(space, x))))
            space = C.split(space, x)[member(x)]
        return C.first(space)
