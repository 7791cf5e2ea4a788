"""What theory promises: the named theorems, the formula language and exact comparison."""

from bounds.theorems import THEOREMS
from bounds.theorems.theorem import Theorem

__all__ = ["THEOREMS", "Theorem"]
