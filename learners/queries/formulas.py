"""Learning monotone DNF, Horn sentences and decision trees."""

from collections.abc import Iterable

from learners.arguments import Declared, whole
from learners.concepts.domains import Bits, flipped
from learners.concepts.expressions import And, Expression, Instance, Literal, Or
from learners.concepts.generated import MAX_VARIABLES
from learners.protocols import Asker, Equivalent, Member


class BitAsker(Declared, Asker):
    def __init__(self, n: int) -> None:
        self.n = whole("n", n, 1, MAX_VARIABLES)
        super().__init__(n=self.n)
        self.domain = Bits(self.n)


class MonotoneDNFLearner(BitAsker):
    """Learns monotone DNF: shrinks each counterexample by membership queries to a new term."""

    def learn(self, member: Member, equivalent: Equivalent) -> Expression:
        terms: list[And] = []
        while (x := equivalent(Or(terms))) is not None:
            for i in range(self.n):
                if x[i] and member(flipped(x, i)):
                    x = flipped(x, i)
            terms.append(And(Literal(i) for i in range(self.n) if x[i]))
        return Or(terms)


Ones = frozenset[int]


class HornLearner(BitAsker):
    """Learns Horn sentences: negative examples become clause bodies, and later ones shrink them."""

    def learn(self, member: Member, equivalent: Equivalent) -> Expression:
        def is_positive(ones: Ones) -> int:
            return member(tuple(int(i in ones) for i in range(self.n)))

        bodies: list[Ones] = []
        positives: list[Ones] = []
        while (x := equivalent(hypothesis := self.sentence(bodies, positives))) is not None:
            ones = frozenset(i for i in range(self.n) if x[i])
            if not hypothesis(x):
                positives.append(ones)
                continue
            for i, body in enumerate(bodies):
                if body & ones != body and not is_positive(body & ones):
                    bodies[i] = body & ones
                    break
            else:
                bodies.append(ones)
        return hypothesis

    def sentence(self, bodies: Iterable[Ones], positives: list[Ones]) -> And:
        """The hypothesis: each body implies what the positives that contain it share, or false."""
        clauses = []
        for body in bodies:
            unless = [Literal(i, 0) for i in sorted(body)]
            if covering := [ones for ones in positives if body <= ones]:
                heads = sorted(frozenset.intersection(*covering) - body)
                clauses += [Or([*unless, Literal(head)]) for head in heads]
            else:
                clauses.append(Or(unless))
        return And(clauses)


class CDNFLearner(BitAsker):
    """Bshouty's learner of decision trees: a conjunction of DNFs, one for each negative example."""

    def learn(self, member: Member, equivalent: Equivalent) -> Expression:
        parts: dict[Instance, Or] = {}
        while (x := equivalent(hypothesis := And(parts.values()))) is not None:
            if hypothesis(x):
                parts[x] = Or()
                continue
            for anchor, part in parts.items():
                if not part(x):
                    end = self.walk(x, anchor, member)
                    term = And(Literal(i, end[i]) for i in range(self.n) if end[i] != anchor[i])
                    parts[anchor] = Or([*part.parts, term])
        return hypothesis

    def walk(self, x: Instance, anchor: Instance, member: Member) -> Instance:
        """Move x towards the anchor, one bit at a time, for as long as it stays positive."""
        before = None
        while x != before:
            before = x
            for i in range(self.n):
                if x[i] != anchor[i] and member(flipped(x, i)):
                    x = flipped(x, i)
        return x
