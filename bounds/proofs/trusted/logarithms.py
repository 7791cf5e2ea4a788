"""Applying what is known about logarithms to the invariants, as a proof on paper would."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bounds.formulas.relations import Link
from bounds.proofs.trusted.argument import Rule, Stuck
from bounds.proofs.trusted.lemmas import hoeffding, not_negative
from bounds.proofs.trusted.polynomials import Monomial, Polynomial, Quotient
from bounds.proofs.trusted.reading import Reader, Values, as_condition, compared
from bounds.proofs.trusted.unknowns import ONE, ZERO, WithLog


def take_logarithms(reader: Reader, known: Iterable[Link], values: Values, why: str) -> None:
    """Take logarithms of both sides of the known links, and add the results as facts.

    Only a link with an exponential, or with a side whose logarithm is already in use, is taken.
    """
    for link in known:
        for cell in reader.cells_for(as_condition(link), values):
            a, b = reader.sides(link, values, cell)
            if (a - b).names & reader.powers or a in reader.logs or b in reader.logs:
                with suppress(Stuck):  # a side may not be positive
                    clause = compared(reader.ln(a), link.relation, reader.ln(b))
                    reader.facts.add(clause, [why], cell)


def ratios_of_sides(reader: Reader, goals: Iterable[Link], values: Values) -> Iterator[WithLog]:
    """The ratio of the two sides, for each goal that has an exponential and positive sides."""
    for link in goals:
        a, b = reader.sides(link, values, None)
        if (a - b).names & reader.powers:
            with suppress(Stuck):
                yield a * reader.inverse(b), reader.ln(a) - reader.ln(b)


def ratios_of_change(
    reader: Reader, link: Link, before: Values, after: Values
) -> Iterator[WithLog]:
    """The ratios r such that a multiple of ln(r) occurs in the invariant's change in a round."""
    if reader.cells_for(as_condition(link), before) != [None]:
        return
    (a, b), (new_a, new_b) = (reader.sides(link, state, None) for state in (before, after))
    change = (new_a - new_b - a + b) * (-1 if ">" in link.relation else 1)
    with_the_same_factor: dict[Monomial, Polynomial] = defaultdict(Polynomial)
    for monomial, c in change.top.terms.items():
        for i, name in enumerate(monomial):
            if name in reader.log_of:
                with_the_same_factor[monomial[:i] + monomial[i + 1 :]] += Polynomial([((name,), c)])
    logs = dict.fromkeys(p.primitive for p in with_the_same_factor.values() if len(p.terms) > 1)
    for log in sorted(logs, key=lambda p: len(p.terms)):
        if all(-2 <= c <= 2 for c in log.terms.values()):
            yield reader.exp(Quotient(log)), Quotient(log)


def add_hoeffding(reader: Reader, rule: Rule, before: Values, after: Values, q: Quotient) -> None:
    """Apply Hoeffding's lemma to the ratio by which the sum of the rule's `chances` changes.

    The lemma needs q in [0, 1], and a ratio of at most 1 - q + q b. Any b > 0 would be sound; the
    useful one is the factor by which the rule scales the weight of an expert that is wrong.
    """
    assert rule.chances
    b = reader.value(rule.update, {**before, "w": ONE, "x": ONE, "y": ZERO})
    old, new = (reader.total(rule.chances, state) for state in (before, after))
    s, log = reader.ln(b), reader.ln(new) - reader.ln(old)
    premises = q, ONE - q, ONE - q + q * b - new * reader.inverse(old)
    if all(reader.facts.establishes(not_negative(x), is_main=True) for x in premises):
        reader.facts.add((hoeffding(q, s, log),), ["Hoeffding's lemma"])
