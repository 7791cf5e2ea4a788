"""What theory promises: the named theorems, the formula language and exact comparison."""

from bounds.theorem import Theorem
from bounds.theorems import THEOREMS

__all__ = ["THEOREMS", "Theorem"]
