import math
from fractions import Fraction
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bounds.proofs.trusted.checker import Checker, Question, SignLiteral, refutes, text_of
from bounds.proofs.trusted.lemmas import chord, hoeffding, on_a_logarithm
from bounds.proofs.trusted.polynomials import Polynomial, Quotient, factored, product

x, y = Polynomial.of("x"), Polynomial.of("y")
monomials = st.lists(st.sampled_from("xyz"), max_size=3).map(sorted).map(tuple)
numbers = st.fractions(-5, 5, max_denominator=4)
polynomials = st.lists(st.tuples(monomials, numbers), max_size=4).map(Polynomial)
places = st.fixed_dictionaries(dict.fromkeys("xyz", numbers))


def at(p, values):
    if isinstance(p, Quotient):
        return at(p.top, values) / math.prod(at(factor, values) for factor in p.below)
    return sum(c * math.prod(values[name] for name in m) for m, c in p.terms.items()) + Fraction()


def holds(clause, values):
    return any(SignLiteral(Polynomial.of(at(p, values)), relation).truth for p, relation in clause)


def units(*pairs):
    return [(SignLiteral(p, relation),) for p, relation in pairs]


@given(polynomials, polynomials, places)
def test_polynomials_compute_as_their_values_do(p, q, values):
    assert at(p * q - p + q, values) == at(p, values) * at(q, values) - at(p, values) + at(
        q, values
    )
    assert p.primitive * p.content == p
    assert (p.text == q.text) == (p == q)
    number, factors = factored(p * q)
    assert product(factors, number) == p * q
    assert not q.terms or (p * q).divided_by(q) == p


@given(polynomials, polynomials, places)
def test_quotients_compute_as_their_values_do(p, q, values):
    below = x * x + 1, y * y + 2
    a, b = Quotient(p * below[0], below * 2), Quotient(q, below[1:])
    assert at(a * b - a + b, values) == at(a, values) * at(b, values) - at(a, values) + at(
        b, values
    )


def test_a_sum_of_products_refutes():
    clauses = units((x - y, ">"), (y, ">="), (-x * y - 1, ">"))
    assert refutes({"sum": [[1, [0, 1], []], [1, [1, 1], []], [1, [2], []], [1, [], []]]}, clauses)


def test_a_split_on_a_sign_gives_a_square():
    case = {"sum": [[1, [0], []], [1, [1, 1], []]]}
    assert refutes({"sign": [[1, ["x"]]], "cases": [case, case]}, units((-x * x, ">")))


@pytest.mark.parametrize(
    "clauses, terms",
    [
        (units((x, ">="), (-x, ">=")), [[1, [0], []], [1, [1], []]]),
        (units((x, ">"), (x, ">=")), [[1, [0], []], [-1, [1], []]]),
        (units((x, ">"), (x, ">=")), [[0, [0], []]]),
        (units((x, ">"), (-x * y, ">")), [[1, [0], ["y"]], [1, [1], []]]),
        (units((x, ">"), (y, "==")), [[1, [0, 1], []], [-1, [1], ["x"]]]),
        (units((x, ">"), (-x + 1, ">")), [[1, [0], []], [1, [1], []]]),
        (units((x, ">")), []),
    ],
    ids=["not strict", "negative", "zero", "unsigned factor", "zero term", "rest", "empty"],
)
def test_clauses_with_a_solution_are_not_refuted(clauses, terms):
    assert not refutes({"sum": terms}, clauses)


@pytest.mark.parametrize(
    "uses, refutation",
    [
        (["- x >= 0", "x > 0"], {"sum": [[1, [0], []], [1, [1], []]]}),
        (["- x >= 0", "x > 0 or y > 0"], {"sum": [[1, [0], []], [1, [1], []]]}),
        (
            ["- x >= 0", "x > 0 or y > 0"],
            {"clause": 1, "cases": [{"sum": [[1, [0], []], [1, [2], []]]}]},
        ),
        (["- x >= 0"], {"sign": [[1, ["x"]]], "cases": []}),
        (["- x >= 0"], None),
        (None, {}),
    ],
    ids=["brings a hypothesis", "half a clause", "a case missing", "no cases", "none", "no uses"],
)
def test_an_answer_counts_only_if_it_is_whole(uses, refutation):
    goal, either = (SignLiteral(x, ">"),), (SignLiteral(x, ">"), SignLiteral(y, ">"))
    checker = Checker(lambda _: [{"uses": uses, "refutation": refutation}])
    question = Question(goal, [goal[0].negation], [either], list, is_main=True)
    assert checker.clauses_used(question) is None
    assert checker.certificate == {}


@given(st.fractions(Fraction(1, 50), 50, max_denominator=60), st.integers(1, 9))
def test_the_lemmas_on_logarithms_are_true(r, bottom):
    values = {"x": r * bottom, "y": Fraction(bottom), "z": Fraction(math.log(r))}
    for clause in chain(*on_a_logarithm(Quotient("x", [y]), Quotient("z"))):
        assert holds(clause, values), text_of(clause)


@given(st.fractions(0, 1, max_denominator=20), numbers)
def test_the_chord_and_hoeffdings_lemma_are_true(q, s):
    slack = Fraction(1, 10**12)
    power, log = Fraction(math.exp(s * q)), Fraction(math.log(1 - q + q * math.exp(s)))
    assert chord(*map(Quotient, (power - slack, Fraction(math.exp(s)), q))).truth
    assert hoeffding(*map(Quotient, (q, s, log - slack))).truth
