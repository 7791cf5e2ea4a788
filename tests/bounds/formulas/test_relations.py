import math
from fractions import Fraction

import pytest

from bounds.formulas.evaluation import Scope
from bounds.formulas.parser import parse
from bounds.formulas.relations import is_met, links


@pytest.mark.parametrize(
    "text, low, high, truth",
    [
        ("w <= 5", 1, 5, True),
        ("w < 5", 1, 5, None),
        ("w < 5", 5, math.inf, False),
        ("w >= 5", 5, math.inf, True),
        ("w == 5", 5, 5, True),
        ("w == 5", 4, 6, None),
        ("w == 5", 6, math.inf, False),
        ("2^w <= 32", 0, 5, True),
        ("(1/2)^w >= 1/32", 0, 5, True),
        ("-3 w >= -15", 0, 6, None),
        ("(w - 3)^2 >= 1", 0, 6, None),  # true at both ends, false between them
        ("|w - 3| >= 1", 0, 6, None),
        ("1/(w - 3) <= 1", 0, 6, None),
    ],
)
def test_truth_over_a_range(text, low, high, truth):
    class Free(Scope):
        def name(self, node):
            return node

    (link,) = links(parse(text))
    box = {"w": (Fraction(low), high if high == math.inf else Fraction(high))}
    assert link.fold(Free({})).holds_over(box) is truth


def test_a_condition_is_read_only_as_far_as_needed():
    scope = Scope({"n": Fraction(0)})
    assert is_met(parse("n == 0 or 1/n > 2"), scope)
    assert not is_met(parse("n > 0 and 1/n > 2"), scope)
