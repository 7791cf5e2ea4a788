"""Notes on examples that were read as written, but are perhaps not what the user meant."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from learners.data.dataset import Attribute, Dataset
from learners.protocols import Array
from learners.sheets.layout import LINES

_NAME_OF_AN_IDENTIFIER = re.compile(r"(?i:(\b|_)(id|no|nr|index|key|row)(\b|_))|[a-z]I[Dd]\b|#")


def lone_classes(data: Dataset, lines: Sequence[int]) -> Iterator[str]:
    """A note if the first or the last row has a class of its own, as a title or a total would."""
    counts = np.bincount(data.labels)
    for row in {0, len(data) - 1} if len(data) > len(counts) + 1 else ():
        if counts[label := data.labels[row]] == 1:
            yield (
                f"only line {lines[row]} has the class `{data.target.spelt(label)}`; "
                f"if that is no example, {LINES}"
            )


def doubtful_columns(data: Dataset) -> Iterator[str]:
    """Notes on columns that may be identifiers, and on numbers that may be codes."""
    codes = []
    for attribute, column in [*zip(data.attributes, data.codes, strict=True), (data.target, None)]:
        if _is_identifier(attribute, data.labels if column is None else column):
            advice = "is --target right?" if column is None else "--ignore leaves it out"
            yield f"`{attribute.name}` differs in nearly every row, like an identifier; {advice}"
        elif _is_whole(attribute) and 2 < len(attribute.values) <= 10:
            codes.append(f"`{attribute.name}`")
    if codes:
        names = ", ".join(codes if len(codes) <= 3 else [*codes[:3], "…"])
        yield f"if the whole numbers in {names} are only codes, give --categorical"


def _is_whole(attribute: Attribute) -> bool:
    return attribute.is_numeric and np.array_equal(attribute.values, attribute.values.round())


def _is_identifier(attribute: Attribute, codes: Array) -> bool:
    """True if the column seems to be a row identifier.

    Measurements differ too, so numbers must be whole, and either in order or with few skipped.
    """
    values = attribute.values
    if len(values) <= max(2, 0.9 * len(codes)):
        return False
    if _NAME_OF_AN_IDENTIFIER.search(attribute.name):
        return not attribute.is_numeric or _is_whole(attribute)
    if len(values) <= 10 or not _is_whole(attribute):
        return len(values) > 10 and not attribute.is_numeric
    steps = np.diff(codes[codes < len(values)])
    return bool(np.all(steps >= 0) or np.all(steps <= 0) or np.ptp(values) < 2 * len(values))
