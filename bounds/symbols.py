"""The symbols and functions that theorems are written with."""

from sympy import Abs, Function, symbols
from sympy import log as ln
from sympy.codegen.cfunctions import log2

__all__ = ["ln", "log2"]

n, k, m = symbols("n k m")
alpha, beta, theta = symbols("alpha beta theta")
C = symbols("C")
size = Abs
vc, ldim, worst = symbols("vc ldim worst", cls=Function)

mistakes = symbols("mistakes")
