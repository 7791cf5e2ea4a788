"""The command `tree`, on a table as people save it."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook

PICNICS = Path(__file__).parents[3] / "examples" / "picnics.csv"
HEADER, *DAYS = list(csv.reader(PICNICS.read_text().splitlines()))[:41]
DAYS = [[sky.replace("cloudy", "trüb"), *rest, f"{t}.5", y] for sky, *rest, t, y in DAYS]
DAYS[0][1], DAYS[1][1], DAYS[2][3] = "None", "?", "?"
ROWS = [HEADER, *DAYS]


def joined(rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook(rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([float(x) if x[:1].isdigit() else x.strip("?") or None for x in row])
    book.save(file)
    return file.getvalue()


ARFF = """% made up
@RELATION days
@attribute sky {sunny, 'trüb', rainy}
@attribute wind {None, calm, breezy, stormy}
@attribute day string
@attribute temperature real
@attribute picnic {yes, no}
@data
"""
COMMAS = joined(separator=";").replace(".5", ",5")
FORMS = {
    "semicolons and decimal commas": COMMAS,
    "announced separator": "sep=;\n" + COMMAS,
    "tabs in UTF-16": joined(separator="\t", end="\r\n").encode("utf-16"),
    "byte-order mark": joined().encode("utf-8-sig"),
    "Windows": joined(end="\r\n").encode("cp1252"),
    "old line ends": joined(end="\r"),
    "bars": joined(separator=" | "),
    "spaces": joined([["", *row] for row in ROWS], "  "),
    "spaces and decimal commas": joined(separator=" ").replace(".5", ",5"),
    "padded and quoted": joined([[f'"{x}"' for x in row] for row in ROWS], ",  ", " \n\n"),
    "quoted decimal commas": joined([[f'"{x}"' for x in r] for r in ROWS]).replace(".5", ",5"),
    "title": "Picnics, 2024\n\n" + joined(),
    "padded title and margins": ",Picnics,,,,,\n,,,,,,\n" + joined([["", *r, ""] for r in ROWS]),
    "comment": "# made up, with love, and some noise\n" + joined(),
    "wide title": "Picnics,in,May,of,2024\n\n" + joined(),
    "ruled title": "Picnics\n" + joined([HEADER, ["---"] * 5, *DAYS], " | "),
    "row names from R": joined([HEADER, *([str(i), *row] for i, row in enumerate(DAYS))], " "),
    "years in the header": joined([["sky", "wind", "day", "2024", "picnic"], *DAYS]),
    "no header": joined(DAYS),
    "title and no header": "Picnics\n" + joined(DAYS),
    "row names": joined([["", *HEADER], *([str(i), *row] for i, row in enumerate(DAYS))]),
    "empty cells": joined().replace("?", ""),
    "NA among numbers": joined().replace("?,no", "NA,no").replace("?,yes", "NA,yes"),
    "arff": ARFF + joined(DAYS) + "% the end\n",
    "xlsx": workbook([["Picnics"], [], *ROWS]),
}


@pytest.fixture
def tree(cli, tmp_path):
    def tree(content, *options, name="days.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status, output, message = cli("tree", name, "--format", "json", "--folds", 2, *options)
        return message if status == 2 else json.loads(output)

    return tree


def essence(study):
    nodes = [(node["answer"], node["counts"]) for node in study["nodes"]]
    return list(study["gains"].values()), nodes, study["cross_validation"]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_files_result(tree, form):
    study = tree(FORMS[form], name="days.xlsx" if form == "xlsx" else "days.csv")
    assert not isinstance(study, str), study
    assert essence(study) == essence(tree(joined()))
    assert bool(study["read"]["notes"]) == any(
        w in form for w in ("title", "comment", "names", "NA", "xlsx")
    )


def test_none_is_a_value_and_a_question_mark_is_missing(tree):
    wind, temperature = (tree(joined())["attributes"][i] for i in (1, 3))
    assert (wind["values"], wind["missing"]) == (4, 1)
    assert (temperature["kind"], temperature["missing"]) == ("number", 1)


def changed(row, column, cell):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = cell
    return joined(rows)


@pytest.mark.parametrize(
    "content, cause",
    [
        (changed(9, 3, "1O.5"), "line 10: `temperature` holds numbers, but this has `1O.5`"),
        (changed(9, 3, "10,5"), "line 10: 6 cells, where most lines have 5"),
        (changed(9, 3, '"10,5"'), "line 10: `temperature` has a decimal point, but this has 10,5"),
        (changed(9, 4, ""), "line 10: the target `picnic` has no value"),
        (changed(9, 4, '"no'), "line 10: a quotation mark is not closed"),
        (changed(0, 1, "sky"), "line 1: two columns are named `sky`"),
        (joined(ROWS + ROWS), "line 42: it repeats the header"),
        (joined() + "sunny,calm\n", "line 42: 2 cells"),
        ("a;b\n1,234;x\n5;y\n7;x\n", "line 2: 1,234 in `a` can be read in two ways"),
        (ARFF + "sunny,windy,Sunday,3,no\n", "line 9: `windy` is not among the declared values"),
        (joined([HEADER]), "a header and no examples"),
        ("\n \n", "no examples"),
        ("a\nb\n", "only one column"),
        (b"\x89PNG\0\0\1\2", "not a text file"),
    ],
    ids=lambda x: x if len(x) < 70 and "\n" not in str(x) else "",
)
def test_a_flaw_is_named(tree, content, cause):
    assert cause in tree(content)


def test_options(tree):
    assert "Did you mean `picnic`" in tree(joined(), "--target", "picnik")
    study = tree(joined(), "--target", "first", "--ignore", "day,2", "--categorical", "all")
    assert study["target"] == "sky" and list(study["gains"]) == ["temperature", "picnic"]
    assert study["attributes"][0]["kind"] == "category"
    assert tree("a;b\n1,234;x\n5;y\n", "--decimal", "comma")["nodes"][1]["answer"] == "<= 3.117"
    assert tree(joined(), "--no-header", "--categorical", "all")["read"]["rows"] == 41


def test_the_test_file_is_matched_by_name_or_by_place(tree, write):
    write("turned.csv", joined([row[::-1] for row in ROWS], ";").replace(".5", ",5"))
    write("bare.csv", joined([*DAYS, ["foggy", "stormy", "Sunday", "9", "maybe"]]))
    study = tree(joined(), "--test", "turned.csv")
    assert study["test"] == study["training"]
    study = tree(joined(), "--test", "bare.csv")
    assert study["test"] == {"correct": study["training"]["correct"], "total": 41}
    assert "`foggy` on line 41" in study["read_test"]["notes"][0]


def test_the_curve_stays_under_occams_bounds_where_they_apply(tree):
    rows = [[a, b, str(a == b)] for a in "xyz" for b in "xyz"] * 50
    curve = tree(joined([list("abc"), *rows]), "--curve")["curve"]
    first, *_, last = curve["points"]
    assert first["error"] > 0.3 > last["occam_trees"] > last["occam_functions"] > last["high"] == 0
    assert "vacuous" in curve["notes"][0]
    assert "thresholds" in tree(joined(), "--curve")["curve"]["notes"][0]
    noisy = tree(joined([list("abc"), *rows, *[["x", "x", "False"]] * 9]), "--curve")["curve"]
    assert noisy["points"][-1]["occam_trees"] is None and "conflict" in noisy["notes"][0]


def test_pictures_keep_text_as_text(tree, tmp_path):
    content = joined().replace("stormy", "$\\oops$ <b>")
    tree(content, "--curve", "--out", "tree.svg")
    assert "$\\oops$ <b>" in "".join(ElementTree.parse(tmp_path / "tree.svg").getroot().itertext())
    tree(content, "--out", "tree.png")
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert "also an input" in tree(content, "--out", "days.txt", name="days.txt")


def test_a_workbooks_numbers_have_no_decimal_mark(tree):
    rows = [["kg", "class"], ["1.234", "a"], ["2.345", "b"], ["1", "a"]]
    study = tree(workbook(rows), "--decimal", "comma", name="days.xlsx")
    assert study["nodes"][1]["answer"] == "<= 1.7895"


def test_codes_that_are_equal_as_numbers_stay_apart(tree):
    study = tree("version,class\n" + "3.1,a\n3.10,b\n" * 2, "--categorical", "version")
    assert study["gains"] == {"version": 1} and "kept apart" in study["read"]["notes"][0]


def test_a_header_of_numbers(tree):
    rows = "".join(f"{i}.5,{9 - i}.5,{i % 2}\n" for i in range(9))
    assert list(tree("0,1,target\n" + rows)["gains"]) == ["0", "1"]
    assert "may be a header" in tree("7,1,target\n" + rows)


def test_what_is_no_example(tree):
    with_total = joined() + "all,all,all,700.5,40\n"
    assert "only line 42 has the class `40`" in tree(with_total)["read"]["notes"][0]
    assert essence(tree(with_total, "--lines", "..41")) == essence(tree(joined()))
    assert "line 4: the target `y` has no value" in tree("x,y\na,0\nb,1\nc,NA\na,0\n")
    assert "holds numbers in %, but this has `0.6`" in tree("x,y\n50%,a\n0.6,b\n70%,a\n")
    assert not tree("sun,a\nrain,b\n" * 2)["read"]["header"]


def test_a_test_file_of_one_row_has_the_training_files_decimal_mark(tree, write):
    write("one.csv", "1,234;a\n")
    assert tree("x;y\n1,5;a\n2,5;b\n", "--test", "one.csv")["test"] == {"correct": 1, "total": 1}


def test_the_curve_as_text_has_the_numbers_of_the_json(cli):
    arguments = ["tree", Path(__file__).parents[3] / "examples" / "picnics.csv", "--curve"]
    last = json.loads(cli(*arguments, "--format", "json")[1])["curve"]["points"][-1]
    rows = [line.split()[:2] for line in cli(*arguments)[1].splitlines()]
    assert [str(last["size"]), f"{last['error']:.3f}"] in rows
