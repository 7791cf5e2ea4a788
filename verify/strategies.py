"""Hypothesis strategies, for your own `@given` tests."""

from __future__ import annotations

from hypothesis import strategies as st

from learners import Table

__all__ = ["concept_classes"]


@st.composite
def concept_classes(draw: st.DrawFn, points: int = 4) -> Table:
    """Non-empty classes on this many points. They shrink to few concepts with few ones."""
    row = st.lists(st.sampled_from("01"), min_size=points, max_size=points).map("".join)
    size = draw(st.integers(1, min(2 ** (points + 1), 64)))
    return Table(sorted(set(draw(st.lists(row, min_size=size, max_size=size)))))
