import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bounds.exact.comparison import compare
from bounds.exact.reals import to_float
from bounds.formulas.evaluation import Scope
from bounds.formulas.parser import parse
from bounds.formulas.printing import exact_text, to_text
from bounds.formulas.syntax import FormulaError
from tests.helpers import value_of

VALUES = {"n": 8, "k": 2, "T": 9, "eps": "1/10", "delta": "1/20", "alpha": 2, "theta": 4}


@pytest.mark.parametrize(
    "text, expected",
    [
        ("2k log2(n)+2", 14),
        ("2k log2 n + 2", 14),
        ("k(log2(n)+1)", 8),
        ("k(n)^2", 128),
        ("log2(n)^2", 9),
        ("2^3", 8),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("2^-k n", 2),
        ("n²", 64),
        ("2ⁿ", 256),
        ("eps⁻¹", 10),
        ("√T", 3),
        ("2·k × 3 − 1", 11),
        ("⌈n/3⌉ + ⌊n/3⌋", 5),
        ("lg(n) + log_2(n) + log(n, 2) + log₂(n)", 12),
        ("αk(log_α θ+1)+n/θ", 14),
        ("ε + epsilon + eps + 2δ", Fraction(2, 5)),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1e-3", Fraction(1, 1000)),
        ("n/k/2", 2),
        ("n/k*2", 8),
        ("[n + k] k", 20),
        ("||k - n| - 10|", 4),
        ("2|k - n||n|", 96),
        ("min(n, k, 3) + max(n, T)", 11),
        ("binomial(n, k) + 3!", 34),
        ("ln(e)", 1),
    ],
)
def test_formulas_read_as_people_type_them(text, expected):
    assert compare(value_of(text, **VALUES), Fraction(expected)) == 0


def test_names_that_sympy_owns_are_ordinary():
    names = {"N": 1, "S": 2, "Q": 3, "E": 4, "I": 5, "lambda": 6, "gamma": 7, "beta": 8, "e": 9}
    assert value_of(" + ".join(names), **names) == 45


@pytest.mark.parametrize(
    "text, readings",
    [
        ("eps/2n", ["eps/(2n)", "(eps/2) n"]),
        ("a/b ln(c)", ["a/(b ln(c))", "(a/b) ln(c)"]),
        ("1/2(n+1)", ["1/(2(n+1))", "(1/2) (n+1)"]),
        ("ln 2n", ["ln(2n)", "ln(2)n"]),
        ("2 ln n/T", ["ln(n/T)", "ln(n)/T"]),
        ("√T/2", ["√(T/2)", "√(T)/2"]),
        ("ln n^2", ["ln(n^2)", "ln(n)^2"]),
        ("2^2k", ["2^(2 k)", "(2^2) k"]),
        ("n^1/2", ["n^(1/2)", "(n^1)/2"]),
        ("log(n)", ["ln", "log2"]),
        ("log|C|", ["ln", "log2"]),
    ],
)
def test_ambiguity_is_refused_with_both_readings(text, readings):
    with pytest.raises(FormulaError) as refusal:
        parse(text)
    assert all(f"`{reading}`" in str(refusal.value) for reading in readings)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("9^9^9", "100,000 digits"),
        ("1e999999", "100,000 digits"),
        ("exp(exp(exp(9)))", "100,000 digits"),
        ("(10^9)!", "100,000 digits"),
        ("binomial(10^9, 10^8)", "100,000 digits"),
        ("(" * 5000 + "1" + ")" * 5000, "levels of nesting"),
        ("-" * 5000 + "1", "levels of nesting"),
        ("1+" * 20_000 + "1", "characters"),
        ("1/(n - 8)", "division by zero"),
        ("1/(ln(8) - 3 ln(2))", "division by zero"),
        ("sqrt(-1)", "negative"),
        ("ln(-1)", "negative"),
        ("log(8, 1)", "base"),
        ("1 000", "operator is missing"),
        ("kn", "`k n`"),
        ("thetta", "`theta`"),
        ("2 +", "ends too soon"),
        ("__import__('os')", "not a function"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        value_of(text, **VALUES)


def test_an_error_points_at_its_place():
    with pytest.raises(FormulaError) as refusal:
        value_of("2 k + foo", k=1)
    assert str(refusal.value).splitlines()[-2:] == ["    2 k + foo", "          ^^^"]


@pytest.mark.parametrize(
    "left, right, order",
    [
        ("3", "ln(8)/ln(2)", 0),
        ("5", "ln(243)/ln(3)", 0),
        ("ln(6)", "ln(2) + ln(3)", 0),
        ("3^log2(5)", "5^log2(3)", 0),
        ("sqrt(2) sqrt(8)", "4", 0),
        ("sqrt(3 + 2 sqrt(2))", "1 + sqrt(2)", 0),
        ("floor(log2(2^400 - 1))", "399", 0),
        ("ceil(ln(8)/ln(2) + 1e-500)", "4", 0),
        ("log2(2^4000 + 1)", "4000", 1),
        ("exp(pi sqrt(163))", "262537412640768744", -1),
        ("0.9^1000000", "0", 1),
        ("0 log2(1/0)", "0", 0),
        ("log2(1/0)", "10^1000", 1),
    ],
)
def test_rounding_never_decides(left, right, order):
    assert compare(value_of(left), value_of(right)) == order


x, y = sympy.symbols("x y")
expressions = st.recursive(
    st.sampled_from([x, y, *map(sympy.Rational, ["1", "2", "-3", "5/7"])]),
    lambda inner: st.one_of(
        st.builds(sympy.Add, inner, inner),
        st.builds(sympy.Mul, inner, inner),
        st.builds(sympy.Pow, inner, st.sampled_from([-2, -1, 2, sympy.Rational(1, 2), y])),
        st.builds(
            lambda f, a: f(a), st.sampled_from([sympy.log, sympy.floor, sympy.ceiling]), inner
        ),
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(expressions)
def test_formulas_survive_print_and_parse(expression):
    at = {x: sympy.Rational(7, 3), y: sympy.Rational(3, 2)}
    assume(all(part.subs(at).is_real for part in sympy.preorder_traversal(expression)))
    value = value_of(to_text(expression), x="7/3", y="3/2")
    assert math.isclose(to_float(value), expression.subs(at).evalf(30), abs_tol=1e-25)
    assert compare(value_of(exact_text(value)), value) == 0


pieces = st.sampled_from(
    [*"()[]|⌈⌉+-*/^²!,=<≤.'\"√ 129nkε", "ln", "log", "log_", "min", "..", "1e", "f.py:A", " or "]
)


@settings(max_examples=2000)
@given(st.lists(pieces, max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gets_a_value_or_a_refusal(text):
    try:
        value = Scope({"n": Fraction(8), "k": Fraction(0)}).number(parse(text))
    except FormulaError as refusal:
        assert str(refusal)
    else:
        assert not math.isnan(to_float(value))


def test_sums():
    assert value_of("sum(2^i binomial(n, i), i, 0, n)", n=4, i=99) == 81
    assert value_of("sum(sum(j, j, 1, i), i, 1, 3) + sum(i, i, 1, 0)") == 10
    for text in ("sum(i, i, 1, 10^9)", "sum(i, i, 1/2, 3)", "sum(1, 2)"):
        with pytest.raises(FormulaError, match="sum"):
            value_of(text)
