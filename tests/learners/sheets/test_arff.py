"""ARFF, as Weka reads it."""

from pathlib import Path

import pytest

from learners.sheets.arff import read_arff

HEAD = """@RELATION 'my plants' % made up
@attribute\t'leaf size'\tINTEGER [0,9]
@attribute sown date "yyyy-MM-dd HH:mm"
@attribute soil{'?' , "it's wet", 'pot\\'s' '5% sand'}% four kinds
@data
"""


def cells(text):
    return [row for _, row in read_arff(Path("p.arff"), text.split("\n")).lines]


@pytest.mark.parametrize(
    "line, row",
    [
        ("2.5\t'2024-03-01 10:00'\t\"it's wet\"", ["2.5", "2024-03-01 10:00", "it's wet"]),
        ("1e2, ?, '5% sand', % repotted", ["100", "?", "5% sand"]),
        ("NaN ? 'pot\\'s'", ["?", "?", "pot's"]),
        ("?,?,'?'", ["?", "?", "'?'"]),
        ("{1 ?}", ["0", "?", "'?'"]),
        ("{0 3, 1 ?, 2 '5% sand'}", ["3", "?", "5% sand"]),
    ],
)
def test_a_row(line, row):
    assert cells(HEAD + line) == [row]


@pytest.mark.parametrize(
    "text, cause",
    [
        (HEAD + "1,'5% sand'", "line 6: expected 3 values, found 2"),
        (HEAD + "1,?,'9% sand'", "line 6: `9% sand` is not among the declared values of `soil`"),
        (HEAD + "big,?,?", "line 6: `leaf size` holds numbers, but this has `big`"),
        (HEAD + "1,?,'wet", "line 6: a quotation mark is not closed"),
        (HEAD + "1,?,?,{2}", "line 6: a row with a weight"),
        (HEAD + "{3 1}", "line 6: `3` is not the index"),
        (HEAD + "{0", "line 6: a sparse row"),
        ("@attribute a {}", "line 1: `a` needs one value or more"),
        ("@attribute a {x, y", "line 1: `a` needs one value or more"),
        ("@attribute a", "line 1: an attribute needs a name and a type"),
        ("@attribute a relational", "line 1: `a` has the type `relational`"),
        ("@attribute a real\n@attribute a real", "line 2: two attributes are named `a`"),
        ("@attribute a real\n1", "line 2: expected @attribute or @data"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_flaw_is_named_with_its_line(text, cause):
    with pytest.raises(ValueError, match=cause):
        cells(text)
