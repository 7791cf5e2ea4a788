from functools import cache
from itertools import combinations
from random import Random

import pytest
from hypothesis import given

from learners import (
    AllFunctions,
    Disjunctions,
    EveryClass,
    Halving,
    Intervals,
    Monomials,
    Parities,
    Singletons,
    Table,
    Thresholds,
    ldim,
    vc,
)
from verify.strategies import concept_classes

KNOWN = [  # class, size, VC dimension, Littlestone dimension
    (Singletons(1), 1, 0, 0),
    (Singletons(5), 5, 1, 1),
    (Thresholds(7), 8, 1, 3),
    (Intervals(12), 79, 2, 5),
    (AllFunctions(4), 16, 4, 4),
    (Monomials(4), 82, 4, 5),
    (Parities(4), 16, 4, 4),
    (Disjunctions(3, 5), 8, 3, 3),
    (Table(["00", "01", "00"]), 2, 1, 1),
]


@pytest.mark.parametrize("C, size, vc_dimension, littlestone", KNOWN, ids=repr)
def test_sizes_and_dimensions(C, size, vc_dimension, littlestone):
    assert C.size == len({C.row(c) for c in C}) == len(list(C)) == size
    assert (vc(C), ldim(C)) == (vc_dimension, littlestone)


@pytest.mark.parametrize("C", [known[0] for known in KNOWN], ids=repr)
def test_concepts_are_found_by_name_and_by_row(C):
    assert all(C.find(str(c)) == C.find(C.row(c)) == c for c in C)
    rng = Random(0)
    assert {C.draw(rng) for _ in range(30_000)} == set(C)


@pytest.mark.parametrize(
    "C, name",
    [
        (Thresholds(5), "{1..2}"),
        (Singletons(3), "011"),
        (Disjunctions(4, 1), "x1 | x2"),
        (Disjunctions(4, 1), "!x1"),
        (Monomials(2), "x3"),
        (Monomials(2), "x1 & !x1"),
    ],
)
def test_outsiders_are_refused(C, name):
    with pytest.raises(ValueError, match="is not a concept of"):
        C.find(name)


@given(concept_classes(5))
def test_dimensions_follow_their_definitions(C):
    @cache
    def depth(rows):
        halves = [[frozenset(r for r in rows if r(x) == y) for y in (0, 1)] for x in range(5)]
        return max((1 + min(map(depth, pair)) for pair in halves if all(pair)), default=0)

    subsets = [s for size in range(6) for s in combinations(range(5), size)]
    shattered = [s for s in subsets if len({tuple(map(c, s)) for c in C}) == 2 ** len(s)]
    assert ldim(C) == depth(frozenset(C))
    assert vc(C) == max(map(len, shattered))


def test_large_intervals():
    assert (vc(Intervals(128)), ldim(Intervals(128))) == (2, 12)


def test_halving_on_thresholds_agrees_with_halving_on_their_table():
    C, rng = Thresholds(9), Random(0)
    fast, plain = Halving(C), Halving(Table([C.row(c) for c in C]))
    for _ in range(100):
        a, b = fast.start(), plain.start()
        for _ in range(6):
            x, y = rng.randrange(9), rng.getrandbits(1)
            assert fast.predict(a, x) == plain.predict(b, x)
            a, b = fast.update(a, x, y), plain.update(b, x, y)


def test_large_classes_are_sized_but_not_listed():
    assert Monomials(1024).size == 3**1024 + 1
    with pytest.raises(ValueError, match="the limit is 1,000,000"):
        Halving(Monomials(1024))


def test_every_class():
    assert len({frozenset(C) for C in EveryClass(3)}) == EveryClass(3).size == 255


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("0,1,1\n0,0,1\n1,0,0\n", "utf-8"),
        ("0;1;1\r\n0;0;1\r\n1;0;0", "utf-8-sig"),
        ("0\t1\t1\r\n0\t0\t1\r\n1\t0\t0\r\n", "utf-16"),
        ("011\n001\n\n100\n", "utf-8"),
        ('"011"\n"001"\n"100"\n', "utf-8"),
        ("Mes règles,,,\n,,,\nnom,a,b,c\né,0,1,1\nf,0,0,1\ng,1,0,0\n,,,\n", "cp1252"),
        (",0,1,2\n0,0,1,1\n1,0,0,1\n2,1,0,0\n", "utf-8"),
        ("sep=;\n0,0;1,0;1,0\n0,0;0,0;1,0\n1,0;0,0;0,0\n", "utf-8"),
        ("FALSE, TRUE, TRUE\nFALSE, FALSE, TRUE\nTRUE, FALSE, FALSE\n", "utf-8"),
        ("0.00e+00 1.00e+00 1E+00\n0 0 1\n1 0 0\n", "utf-8"),
        ("index,middle,ring\n0,1,1\n0,0,1\n1,0,0\n", "utf-8"),
        ("0 1 1\n0  0 1 \n1 0 0\n", "utf-8"),
        ("true,0,1,1\nx1,0,0,1\nfalse,1,0,0\n", "utf-8"),
        ("name,a,b,c\ntrue,false,true,true\nx,false,false,true\nfalse,true,false,false", "utf-8"),
        ("a,b,c,remark\n0,1,1,checked\n0,0,1,\n1,0,0,new one\n", "utf-8"),
        ("Some of my rules\nlabels\n011\n001\n100\n", "utf-8"),
        ("| | a | b | c |\n|---|---|---|---|\n|f|0|1|1|\n|g|0|0|1|\n|h|1|0|0|\n", "utf-8"),
    ],
)
def test_tables_read_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert Table(tmp_path / "t.csv").rows == ("011", "001", "100")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("0,l,1\n0,0,1\n", "line 1: expected a label 0 or 1, found 'l'"),
        ("0,1,1\n0,,1\n", "line 2"),
        ("100\n11\n1\n", "leading zeros"),
        ("a,b\n", "a header and no examples"),
        ("a,0,1\nb\nc,1,1\n", "line 2: 1 cell, where most lines have 3"),
        ("0,1,0\n1,1,0\n2,1,0\n", "line 3"),
        ("a,b,c\n0,1,\n1,1,\n", "line 2: expected a label 0 or 1, found ''"),
        ("a,b,c\n0,1\n1,1\n", "no label under `c`"),
        ("a,b\n0,yes\n1,no\n", "found 'yes'"),
        ("l,0,1\n0,1,1\n1,1,1\n", "line 1: expected a label 0 or 1, found 'l'"),
        ("f,1\ng,0,1,1,0\nh,0,1,1,1\n", "line 1: it has labels, but not as many"),
    ],
)
def test_a_doubtful_table_is_refused(write, text, cause):
    with pytest.raises(ValueError, match=cause):
        Table(write("t.csv", text))


def test_false_and_true_are_names_only_beside_labels_of_another_spelling(write):
    assert Table(write("t.csv", "false,0,0\ntrue,1,1\n")).rows == ("00", "11")
    assert Table(write("t.csv", "false,false\ntrue,false\n")).rows == ("00", "10")


@pytest.mark.parametrize("argument, encoding", [("", "cp1252"), (', encoding="cp850"', "cp850")])
def test_the_report_names_a_tables_encoding(cli, tmp_path, argument, encoding):
    (tmp_path / "t.csv").write_bytes("règle,a,b\nf,0,1\ng,1,1\n".encode(encoding))
    output = cli("check", "--claim", f'vc(Table("t.csv"{argument})) == 1')[1]
    assert f"t.csv, in {encoding}, was read as 2 concepts" in output
