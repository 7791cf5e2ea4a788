"""Writing sympy expressions as formula text."""

import sympy
from sympy.printing.str import StrPrinter


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Relational(self, x: sympy.Rel) -> str:
        return f"{self._print(x.lhs)} {x.rel_op} {self._print(x.rhs)}"

    def _print_And(self, x: sympy.And) -> str:
        return " and ".join(map(self._print, x.args))

    def _print_Or(self, x: sympy.Or) -> str:
        return " or ".join(map(self._print, x.args))

    def _print_Abs(self, x: sympy.Abs) -> str:
        return f"|{self._print(x.args[0])}|"

    def _print_Function(self, x: sympy.Function) -> str:
        name = {"log": "ln", "ceiling": "ceil"}.get(x.func.__name__, x.func.__name__)
        return f"{name}({self.stringify(x.args, ', ')})"

    def _print_LatticeOp(self, x: sympy.Min | sympy.Max) -> str:
        return f"{x.func.__name__.lower()}({self.stringify(x.args, ', ')})"

    def _print_Sum(self, x: sympy.Sum) -> str:
        return f"sum({self.stringify([x.function, *x.limits[0]], ', ')})"

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return "exp(1)"

    def _print_Infinity(self, _: sympy.Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, _: sympy.Expr) -> str:
        return "-inf"


def as_text(expression: sympy.Basic) -> str:
    text: str = _Text({"full_prec": False}).doprint(expression)
    return text.replace("**", "^").replace("e+", "e")
