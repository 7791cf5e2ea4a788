"""Entropy and its relatives on a small data set, exactly. Attributes are numbered from 1."""

import heapq
import math
from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction

from learners.arguments import Irrational, whole
from learners.data.small import Data

Exact = Fraction | Irrational
LogSum = dict[int, Fraction]
"""A sum of multiples of lg p, for primes p. No such sum is 0 unless every multiple is."""


def as_data(D: object) -> Data:
    if not isinstance(D, Data):
        raise ValueError(f'{D!r} is not a data set: write one such as Data(["01:0", "11:1"])')
    return D


def _column(D: Data, attribute: int) -> list[int]:
    index = whole("attribute", attribute, 1, as_data(D).width if as_data(D).rows else None) - 1
    return [x[index] for x, _ in D.rows]


def _labels(D: Data) -> list[int]:
    return [y for _, y in as_data(D).rows]


def _entropy(*signed: tuple[int, Iterable[Hashable]]) -> LogSum:
    """A signed sum of entropies. Each argument is 1 or -1, and the outcomes to take it of."""
    bits: LogSum = {}
    for sign, outcomes in signed:
        counts = Counter(outcomes)
        total = counts.total()
        for count, weight in [(total, total), *((c, -c) for c in counts.values())]:
            prime = 2
            while count > 1:
                if count % prime:
                    prime += 1
                else:
                    count //= prime
                    bits[prime] = bits.get(prime, 0) + Fraction(sign * weight, total)
    return {prime: multiple for prime, multiple in sorted(bits.items()) if multiple}


def _number(bits: LogSum) -> Exact:
    if bits.keys() <= {2}:
        return bits.get(2, Fraction(0))
    number = Irrational(math.fsum(multiple * math.log2(p) for p, multiple in bits.items()))
    number.text = " + ".join(f"({multiple})*log2({p})" for p, multiple in bits.items())
    return number


def entropy(D: Data) -> Exact:
    """The entropy of the class labels in D, in bits."""
    return _number(_entropy((1, _labels(D))))


def split_info(D: Data, attribute: int) -> Exact:
    """The entropy of an attribute's values in D, in bits. Attributes are numbered from 1."""
    return _number(_entropy((1, _column(D, attribute))))


def _gain(D: Data, attribute: int) -> LogSum:
    values, labels = _column(D, attribute), _labels(D)
    return _entropy((1, labels), (1, values), (-1, zip(values, labels, strict=True)))


def gain(D: Data, attribute: int) -> Exact:
    """The information gain of splitting D on an attribute, in bits.

    >>> round(gain(Data(["0:0", "0:1", "1:1"]), 1), 4)
    0.2516
    """
    return _number(_gain(D, attribute))


def gain_ratio(D: Data, attribute: int) -> Exact:
    """The gain ratio, gain / split_info. The attribute must not be constant."""
    above, below = _gain(D, attribute), _entropy((1, _column(D, attribute)))
    if not below:
        raise ValueError(
            f"attribute {attribute} is constant; assume that its split_info is above 0"
        )
    ratios = {above.get(p, 0) / below[p] for p in below}
    if len(ratios) == 1 and above.keys() <= below.keys():
        return Fraction(ratios.pop())
    top, bottom = _number(above), _number(below)
    ratio = Irrational(top / bottom)
    ratio.text = "/".join(f"({getattr(side, 'text', side)})" for side in (top, bottom))
    return ratio


def questions(D: Data) -> Fraction:
    """The least mean number of yes-or-no questions that identify an example's class (Huffman)."""
    heapq.heapify(counts := list(Counter(_labels(D)).values()))
    asked = 0
    while len(counts) > 1:
        heapq.heappush(counts, merged := heapq.heappop(counts) + heapq.heappop(counts))
        asked += merged
    return Fraction(asked, D.size or 1)


def part(D: Data, attribute: int, value: int) -> Data:
    """The examples in which the attribute has this value."""
    pairs = zip(as_data(D).rows, _column(D, attribute), strict=True)
    return Data(row for row, found in pairs if found == value)


def with_identifier(D: Data) -> Data:
    """The data set with a new first attribute that differs in every example."""
    return Data(((i, *x), y) for i, (x, y) in enumerate(as_data(D).rows))


def conflicts(D: Data) -> int:
    """The fewest training errors that any function of the attributes makes."""
    most: dict[Hashable, int] = {}
    for (x, _), count in Counter(as_data(D).rows).items():
        most[x] = max(most.get(x, 0), count)
    return D.size - sum(most.values())
