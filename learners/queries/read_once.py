"""Read-once formulas over AND, OR and NOT, from membership and equivalence queries.

On n bits: at most n + 1 equivalence queries, the final "yes" included, and at most
n(n + 1)(2n + 1)/3 + 2n + 1 distinct membership queries. Every hypothesis is read-once. The
reduction to the monotone case follows Angluin, Hellerstein and Karpinski (1993).

Rounds. Push negations to the leaves, so each variable has one sign. Given k literals of the
target f, fix all other variables to 0. This leaves a formula g that is read-once and monotone
in those literals, and membership queries alone identify it. At a counterexample to g, clearing
the other variables changes f, so raising them one by one exposes a new literal. Hence k <= n.

Certificates. A 1-certificate (minterm) is a minimal set of literals that forces g to 1 when
they are all true; a 0-certificate (maxterm) is the dual. Let AND and OR gates alternate. On the
path from a leaf v to the root, call the subtrees that hang off AND gates v's AND-siblings, and
likewise for OR. A minterm through v is v plus a minterm of each AND-sibling. Make v false and
the rest of that minterm true, and g becomes the OR of v's OR-siblings. Greedy shrinking in a
fixed order then gives a maxterm through v, whose part in a sibling depends on that sibling
alone, not on v. Dually, a maxterm through v gives such a minterm. At each gate above v, one of
the two meets every child, so following certificates from any one leaf reaches all leaves.

The tree. Among the leaves of a gate, link each v to the members of its maxterm. Under an AND
gate no link joins two children. Under an OR gate each child has a leaf to which all leaves of
the other children link, so the graph is connected. Thus the components under an AND gate are
exactly its children, and dually for minterms and OR gates.

Membership queries. Round k = 0, ..., n takes 2 to test for a constant (1 if k = 0), k for the
first minterm, 2(k - 1) per leaf and n - k for the next literal. These sum to the bound.
"""

from __future__ import annotations

from collections.abc import Iterable

from learners.concepts.expressions import And, Expression, Instance, Literal, Or
from learners.protocols import Equivalent, Member
from learners.queries.formulas import BitAsker
from learners.safety.faults import LearnerFault


class ReadOnceLearner(BitAsker):
    """Learns read-once formulas by queries. Each counterexample reveals a new relevant variable."""

    def learn(self, member: Member, equivalent: Equivalent) -> Expression:
        known: list[Literal] = []
        while (x := equivalent(hypothesis := _learn_projection(self.n, known, member))) is not None:
            known.append(_new_literal(x, 1 - hypothesis(x), known, member))
        return hypothesis


def _new_literal(
    counterexample: Instance, label: int, known: list[Literal], member: Member
) -> Literal:
    """A literal of the target on a variable outside `known`, found from a counterexample."""
    free = {literal.index for literal in known}
    x = [bit if index in free else 0 for index, bit in enumerate(counterexample)]
    for index, bit in enumerate(counterexample):
        if x[index] != bit:
            x[index] = 1
            if member(tuple(x)) == label:
                return Literal(index, label)  # Positive if raising the bit raised the target.
    raise LearnerFault("the target is not a read-once formula")


def _learn_projection(n: int, known: list[Literal], member: Member) -> Expression:
    """The target with every variable outside `known` fixed to 0."""

    def forces(value: int, chosen: set[Literal]) -> bool:
        # By monotonicity, the worst case gives all other literals the opposite value.
        x = [0] * n
        for literal in known:
            truth = value if literal in chosen else 1 - value
            x[literal.index] = literal.bit if truth else 1 - literal.bit
        return member(tuple(x)) == value

    def certificate(value: int, kept: Iterable[Literal], excluded: set[Literal]) -> set[Literal]:
        candidates = [literal for literal in known if literal not in excluded]
        chosen = {*kept, *candidates}
        for literal in candidates:  # Always in the same order: the tree depends on that.
            if forces(value, chosen - {literal}):
                chosen.remove(literal)
        return chosen

    if forces(0, set()):
        return Or()
    if forces(1, set()):
        return And()

    # through[value][leaf] is the leaf's own certificate for that value.
    through: list[dict[Literal, set[Literal]]] = [{}, {}]
    unexplored = [(1, certificate(1, [], set()))]
    while unexplored:
        value, found = unexplored.pop()
        for leaf in sorted(found - through[value].keys()):
            dual = through[1 - value][leaf] = certificate(1 - value, [leaf], found)
            same = through[value][leaf] = certificate(value, [leaf], dual)
            unexplored += [(1 - value, dual), (value, same)]
    return _formula(set(through[1]), minterms=through[1], maxterms=through[0])


def _formula(
    leaves: set[Literal],
    minterms: dict[Literal, set[Literal]],
    maxterms: dict[Literal, set[Literal]],
) -> Expression:
    """The subformula with exactly these leaves."""
    if len(leaves) == 1:
        return min(leaves)
    for gate, links in ((And, maxterms), (Or, minterms)):
        children = _components(leaves, links)
        if len(children) > 1:
            return gate(_formula(child, minterms, maxterms) for child in children)
    raise LearnerFault("the target is not a read-once formula")


def _components(leaves: set[Literal], links: dict[Literal, set[Literal]]) -> list[set[Literal]]:
    components: list[set[Literal]] = []
    for leaf in sorted(leaves):
        linked = links[leaf] & leaves
        merged = linked.union(*(part for part in components if part & linked))
        components = [part for part in components if not part & linked] + [merged]
    return sorted(components, key=min)
