"""What the command `tree` makes of a column, a first row and a test file."""

import csv
import io
import json

import pytest
from openpyxl import Workbook

from verify.tree_study.reading import Reading, TrainingFile


@pytest.fixture
def source(write):
    return lambda text, **options: TrainingFile(write("train.csv", text), Reading(**options))


@pytest.fixture
def column(source):
    """The values of a column with these cells, None where missing; and the notes."""

    def column(cells, separator=",", name="price", **options):
        text = io.StringIO()
        rows = [(cell, "ab"[i % 2]) for i, cell in enumerate(cells.split("|"))]
        csv.writer(text, delimiter=separator).writerows([(name, "sold"), *rows])
        read = source(text.getvalue(), **options)
        values = [*read.data.attributes[0].values.tolist(), None]
        return [values[code] for code in read.data.codes[0]], " ".join(read.account["notes"])

    return column


@pytest.mark.parametrize(
    "cells, separator, values",
    [
        ("700|3,400|15,000", ",", [700, 3400, 15000]),
        ("700|3.400|1.500.000", "\t", [700, 3400, 1_500_000]),
        ("€700|€3.400", "\t", [700, 3400]),
        ("$700|$3,400", ";", [700, 3400]),
        ("3.412|1.250", "\t", [3.412, 1.25]),
        ("7|3.412", ",", [7, 3.412]),
        ("£(2,040.10)|£ -|12", ",", [-2040.1, 0, 12]),
        ("4 kg|4.5 kg|NA", ",", [4, 4.5, None]),
        ("0.5|1.5|keine|keine|keine", ",", [0.5, 1.5, None, None, None]),
        ("1|2|#DIV/0!", ",", [1, 2, None]),
        ("low|None|#REF!|-", ",", ["low", "None", None, "-"]),
        ("red|red|ｒｅｄ", ",", ["red", "red", "red"]),
        ("O'Neil|O’Neil|a b|a\u00a0b", ",", ["O'Neil", "O'Neil", "a b", "a b"]),
    ],
)
def test_the_values_of_a_column(column, cells, separator, values):
    assert column(cells, separator)[0] == values


@pytest.mark.parametrize(
    "cells",
    ["2|4|more|2|4|more", "1st|2nd|3rd|3rd|3rd", "1 day|2 days|3 days", "$5|€6|$7|€8", "1-|1|2-|2"],
)
def test_categories_with_digits_stay_as_written(column, cells):
    assert column(cells)[0] == cells.split("|")


@pytest.mark.parametrize("times", [1, 9])
@pytest.mark.parametrize("word", ["..", "—", "NONE", "k.A.", "s/o", "<NA>", "#N/D", "unknown"])
def test_a_word_for_missing_however_often(column, word, times):
    values, notes = column("|".join(["4", "8", "9", *[word] * times]))
    assert values == [4, 8, 9, *[None] * times] and word in notes


@pytest.mark.parametrize(
    "cells, separator, option, settled, values",
    [
        ("700|3.412", "\t", "--decimal", {"decimal": ","}, [700, 3412]),
        ("3.400|15.000", "|", "--decimal", {"decimal": "."}, [3.4, 15]),
        ("700|3.400", ",", "--decimal", {"decimal": ","}, [700, 3400]),
        ("0.5|1.5|keine", ",", "--missing", {"missing": ["keine"]}, [0.5, 1.5, None]),
        ("$5|$6|€7", ",", "--categorical", {"categorical": ["price"]}, ["$5", "$6", "€7"]),
    ],
)
def test_what_is_open_names_the_option(column, cells, separator, option, settled, values):
    with pytest.raises(ValueError, match=option):
        column(cells, separator)
    assert column(cells, separator, **settled)[0] == values


@pytest.mark.parametrize(
    "name, numbers, is_identifier",
    [
        ("case", range(100, 160, 3), True),
        ("case", [7 * i % 20 for i in range(20)], True),
        ("PatientId", [907, 15, 433, 88], True),
        ("width", [907, 15, 433, 88], False),
        ("income", [7 * i % 20 * 131 for i in range(20)], False),
        ("weight", [i + 0.5 for i in range(20)], False),
    ],
)
def test_a_numbered_identifier_gets_a_note(column, name, numbers, is_identifier):
    assert ("identifier" in column("|".join(map(str, numbers)), name=name)[1]) == is_identifier


def test_a_header_whose_words_are_values(source):
    rows = "wet,cold,late\n" + "wet,cold,late\ndry,warm,early\nwet,warm,late\n" * 4
    with pytest.raises(ValueError, match="--header or --no-header"):
        source(rows)
    assert len(source(rows, header=True).data) == 12
    assert len(source(rows, header=False).data) == 13
    assert source("km,wet,late\n" + "3,wet,late\n5,dry,early\n" * 4).names == ["km", "wet", "late"]


@pytest.mark.parametrize(
    "rows",
    ["wet,cold,no\ndry,warm,yes\n", "red,round,plum\ngreen,long,pear\nblue,small,berry\n"],
)
def test_a_first_row_of_plain_values_is_an_example(source, rows):
    assert not source(rows * 3).has_header


def test_cells_that_are_long_or_span_lines(source):
    text = f'remark,km,late\n"wet, cold\nand dark",1,yes\n{"z" * 200_000},2,no\n'
    assert source(text).data.attributes[0].values.tolist() == ["wet, cold\nand dark", "z" * 200_000]


TRAINING = "road type,load,late\n" + "lane,2.5 kg,yes\nstreet,7 kg,no\nlane,lost,no\n" * 2


@pytest.mark.parametrize(
    "text",
    [
        "LOAD,Road_Type,Late\n3 kg,street,no\nlost,lane,yes\n",
        "street,3 kg,no\nlane,lost,yes\n",
        "Trips\n\nlate;load;road type;driver\nno;3 kg;street;Al\nyes;NA;lane;Bo\n",
    ],
)
def test_a_test_file_is_read_like_the_training_file(source, write, text):
    tests, _ = source(TRAINING).test_set(write("test.csv", text))
    assert str(tests.numbers.tolist()) == "[[1.0, 0.0], [3.0, nan]]"
    assert tests.labels.tolist() == [0, 1]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("Last,Weg,Verspätet\n3 kg,street,no\n", "has no column `road type`"),
        ("street,300 g,no\n", "line 1: `load` holds numbers in kg, but this has `300 g`"),
    ],
)
def test_a_test_file_that_does_not_match_is_refused(source, write, text, cause):
    with pytest.raises(ValueError, match=cause):
        source(TRAINING).test_set(write("test.csv", text))


@pytest.mark.parametrize(
    "cell, cause", [("=1+1", "a formula that was never calculated"), ("#NAME?", "the error #NAME?")]
)
def test_a_failed_cell_is_a_named_gap_and_no_class(cli, tmp_path, cell, cause):
    book = Workbook()
    for row in [["km", "late"], [1, "no"], [cell, "yes"], [3, "no"]]:
        book.active.append(row)
    book.save(tmp_path / "trips.xlsx")
    study = json.loads(cli("tree", "trips.xlsx", "--format", "json")[1])
    assert study["attributes"] == [{"name": "km", "kind": "number", "values": 2, "missing": 1}]
    assert study["read"]["notes"][0] == f"in `km`, {cause} is read as missing, first on line 3"
    status, _, message = cli("tree", "trips.xlsx", "--target", "km")
    assert status == 2 and f"line 3: the target `km` has {cause}" in message


def test_the_report_names_any_encoding_but_utf_8(cli, tmp_path):
    text = "фрукт;спелый\n" + "красное яблоко;да\nзелёная груша;нет\n" * 3
    for encoding, options in [("cp1251", []), ("koi8-r", ["--encoding", "KOI8-R"]), ("utf-8", [])]:
        (tmp_path / "fruit.csv").write_bytes(text.encode(encoding))
        output = cli("tree", "fruit.csv", *options)[1]
        assert "фрукт = красное яблоко: да" in output
        assert (encoding in output) == (encoding != "utf-8")


@pytest.mark.parametrize(
    "low, high, answer",
    [
        ("1.0000000000000002", "1.0000000000000004", "<= 1.0000000000000002"),
        ("0.1", "0.7", "<= 0.4"),
    ],
)
def test_a_threshold_prints_as_it_is_applied(cli, write, low, high, answer):
    write("train.csv", f"size,big\n{low},no\n{high},yes\n")
    write("test.csv", f"size,big\n{answer[3:]},no\n")
    study = json.loads(cli("tree", "train.csv", "--test", "test.csv", "--format", "json")[1])
    assert study["nodes"][1]["answer"] == answer and study["test"]["correct"] == 1
