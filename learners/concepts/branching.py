"""Classes of decision lists, decision trees, juntas and read-once formulas."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from random import Random

from learners.arguments import whole
from learners.concepts.expressions import (
    CONSTANTS,
    And,
    Expression,
    Gate,
    If,
    Literal,
    Or,
    operands,
)
from learners.concepts.generated import (
    Expressions,
    count_literal_sets,
    literal_sets,
    random_literals,
)

MAX_RULES = 150
MAX_DRAWN_LEAVES = 256
Smallest = dict[int, tuple[int, Expression]]
"""For each truth table, the fewest leaves that a tree needs for it, and such a tree."""


class DecisionLists(Expressions):
    """k-decision lists on n bits with at most `rules` rules, the default rule included."""

    def __init__(self, n: int, k: int, rules: int) -> None:
        self.k, self.rules = whole("k", k, 1), whole("rules", rules, 1, MAX_RULES)
        super().__init__(n, k=self.k, rules=self.rules)
        self.limit_size(1 + (self.rules - 1) * math.log2(2 * count_literal_sets(self.n, self.k)))

    def list_width(self) -> int:
        return self.k

    def fits(self, expression: Expression) -> bool:
        for _ in range(self.rules - 1):
            if isinstance(expression, If):
                condition, label, expression = expression.parts
                term = operands(condition, And)
                is_term = len(term) <= self.k and all(isinstance(part, Literal) for part in term)
                if not is_term or label not in CONSTANTS:
                    return False
        return expression in CONSTANTS

    def forms(self) -> Iterator[Expression]:
        terms = [(t, t.table(self.n)) for t in map(And, literal_sets(self.n, range(1, self.k + 1)))]
        lists: dict[int, Expression] = {c.table(self.n): c for c in CONSTANTS}
        newest = dict(lists)
        for _ in range(self.rules - 1):
            longer: dict[int, Expression] = {}
            for (table, rest), (term, own), label in product(newest.items(), terms, (0, 1)):
                if (joined := table | own if label else table & ~own) not in lists:
                    lists[joined] = longer[joined] = If(term, CONSTANTS[label], rest)
            newest = longer
        return iter(lists.values())

    def draw(self, rng: Random) -> Expression:
        label = rng.getrandbits(1)
        drawn: Expression = CONSTANTS[label]
        for _ in range(rng.choice([self.rules, self.rules, rng.randint(1, self.rules)]) - 1):
            label ^= rng.random() < 0.85
            term = And(random_literals(self.n, rng.choice([self.k, rng.randint(1, self.k)]), rng))
            drawn = If(term, CONSTANTS[label], drawn)
        return drawn


def shape(tree: Expression) -> tuple[float, float, float]:
    """The tree's leaves, depth and rank; all infinite if the expression is not a decision tree."""
    if tree in CONSTANTS:
        return 1, 0, 0
    if not (isinstance(tree, If) and isinstance(tree.parts[0], Literal)):
        return math.inf, math.inf, math.inf
    leaves, depths, ranks = zip(*map(shape, tree.parts[1:]), strict=True)
    return sum(leaves), 1 + max(depths), max(ranks) + (ranks[0] == ranks[1])


class DecisionTrees(Expressions):
    """Decision trees on n bits, within any limits given on leaves, depth and rank."""

    def __init__(
        self, n: int, leaves: int | None = None, depth: int | None = None, rank: int | None = None
    ) -> None:
        limits = {"leaves": (leaves, 1), "depth": (depth, 0), "rank": (rank, 0)}
        given = {k: x if x is None else whole(k, x, least) for k, (x, least) in limits.items()}
        super().__init__(n, **given)
        reachable = min(self.n if depth is None else int(depth), int(leaves or self.n + 1) - 1)
        self.depth = whole("depth", min(self.n, reachable), 0, MAX_RULES)
        self.rank = self.depth if rank is None else min(self.depth, int(rank))
        most_leaves = sum(math.comb(self.depth, i) for i in range(self.rank + 1))
        self.leaves = min(most_leaves, int(leaves or most_leaves))
        self.limit_size(min(self.leaves, 100) * math.log2(8 * self.n) - math.log2(2 * self.n))

    def widths(self) -> tuple[int, int]:
        return self.depth, self.depth

    def list_width(self) -> int:
        return self.rank

    def fits(self, expression: Expression) -> bool:
        leaves, depth, rank = shape(expression)
        return leaves <= self.leaves and depth <= self.depth and rank <= self.rank

    def forms(self) -> Iterator[Expression]:
        @cache
        def trees(free: frozenset[int], depth: int, rank: int) -> Smallest:
            found: Smallest = {c.table(self.n): (1, c) for c in CONSTANTS}
            for i in sorted(free) if depth and rank else ():
                test, own = Literal(i), Literal(i).table(self.n)
                full = trees(free - {i}, depth - 1, min(rank, depth - 1))
                less = trees(free - {i}, depth - 1, min(rank, depth) - 1)
                for yes, no in [(full, less), (less, full)]:
                    smallest_first = sorted(no.items(), key=lambda entry: entry[1][0])
                    for a, (some, then) in yes.items():
                        for b, (more, otherwise) in smallest_first:
                            if some + more > self.leaves:
                                break
                            table = own & a | ~own & b
                            if table not in found or some + more < found[table][0]:
                                found[table] = some + more, If(test, then, otherwise)
            return found

        everything = trees(frozenset(range(self.n)), self.depth, self.rank)
        return (tree for _, tree in sorted(everything.values(), key=lambda entry: entry[0]))

    def draw(self, rng: Random) -> Expression:
        def grown(free: list[int], leaves: int, depth: int, rank: int, label: int) -> Expression:
            if leaves < 2 or not depth or not rank:
                return CONSTANTS[label]
            i, part = rng.choice(free), rng.choice([leaves // 2, rng.randint(1, leaves // 2)])
            part = min(part, sum(math.comb(depth - 1, j) for j in range(rank)))
            rest = [j for j in free if j != i]
            smaller = grown(rest, part, depth - 1, rank - 1, 1 - label)
            larger = grown(rest, leaves - part, depth - 1, rank, label)
            return If(Literal(i, rng.getrandbits(1)), smaller, larger)

        most = min(self.leaves, MAX_DRAWN_LEAVES)
        leaves = rng.choice([most, most, most, rng.randint(1, most)])
        return grown(list(range(self.n)), leaves, self.depth, self.rank, rng.getrandbits(1))


def tabulated(variables: Sequence[int], labels: Sequence[int]) -> Expression:
    """The tree on these variables whose leaves, from all 0 to all 1, have these labels."""
    if len(set(labels)) == 1:
        return CONSTANTS[labels[0]]
    halves = labels[len(labels) // 2 :], labels[: len(labels) // 2]
    return If(Literal(variables[0]), *(tabulated(variables[1:], half) for half in halves))


class Juntas(Expressions):
    """The Boolean functions that depend on at most k of the n bits."""

    def __init__(self, n: int, k: int) -> None:
        super().__init__(n, k=whole("k", k, 0, 12))
        self.k = min(self.n, int(k))
        self.limit_size(math.log2(math.comb(self.n, self.k)) + 2**self.k)

    def widths(self) -> tuple[int, int]:
        return self.k, self.k

    def fits(self, expression: Expression) -> bool:
        return len({literal.index for literal in expression.literals()}) <= self.k

    def forms(self) -> Iterator[Expression]:
        for variables in combinations(range(self.n), self.k):
            yield from (tabulated(variables, row) for row in product((0, 1), repeat=2**self.k))

    def draw(self, rng: Random) -> Expression:
        anywhere = sorted(rng.sample(range(self.n), self.k))
        variables = rng.choice([anywhere, anywhere, range(self.n - self.k, self.n)])
        share = rng.choice([0.5, 0.5, 0.1, 0.9])
        return tabulated(variables, [int(rng.random() < share) for _ in range(2**self.k)])


class ReadOnceFormulas(Expressions):
    """Formulas of and, or and not in which each variable occurs at most once, and the constants."""

    def __init__(self, n: int) -> None:
        super().__init__(whole("n", n, 1, MAX_RULES))
        # shapes[j] counts the monotone formulas on j variables, which are series-parallel networks.
        shapes = (2, 1, 2, 8, 52, 472, 5504)
        count = sum(math.comb(self.n, j) * 2**j * shapes[j] for j in range(min(self.n, 6) + 1))
        self.limit_size(math.log2(count) if self.n < len(shapes) else math.inf)

    def fits(self, expression: Expression) -> bool:
        def is_formula(part: Expression) -> bool:
            return isinstance(part, Literal | And | Or) and all(map(is_formula, part.parts))

        variables = [literal.index for literal in expression.literals()]
        return is_formula(expression) and len(set(variables)) == len(variables)

    def forms(self) -> Iterator[Expression]:
        @cache
        def on(variables: tuple[int, ...], gate: type[Gate]) -> list[Expression]:
            """The formulas on exactly these variables: literals, or with this gate on top."""
            first, *rest = variables
            if not rest:
                return [Literal(first), Literal(first, 0)]
            other, found = And if gate is Or else Or, list[Expression]()
            for beside in (c for size in range(len(rest)) for c in combinations(rest, size)):
                others = tuple(i for i in rest if i not in beside)
                tails = dict.fromkeys([*on(others, gate), *on(others, other)])
                pairs = product(on((first, *beside), other), tails)
                found += [gate([head, *operands(tail, gate)]) for head, tail in pairs]
            return found

        yield from CONSTANTS
        for size in range(1, self.n + 1):
            for variables, gate in product(combinations(range(self.n), size), (And, Or)):
                yield from on(variables, gate)

    def draw(self, rng: Random) -> Expression:
        def grown(literals: list[Literal], gate: type[Gate]) -> Expression:
            if len(literals) == 1:
                return literals[0]
            cut = rng.choice([1, len(literals) // 2, rng.randrange(1, len(literals))])
            other = And if gate is Or else Or
            rest = grown(literals[cut:], other if rng.random() < alternation else gate)
            return gate([grown(literals[:cut], other), *operands(rest, gate)])

        used = random_literals(self.n, rng.choice([self.n, self.n, rng.randint(1, self.n)]), rng)
        alternation = rng.choice([0.3, 0.7, 1])
        return grown(rng.sample(used, len(used)), And if rng.getrandbits(1) else Or)
