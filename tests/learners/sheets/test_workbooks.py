"""Which sheet of a workbook is read, and what becomes of its formulas."""

import io
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from learners.sheets.cells import UNCALCULATED
from learners.sheets.workbooks import read_workbook

TABLE = [["size", "ripe"], [3, "yes"], [1, "no"]]


def saved(hidden=(), **sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        page.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            page.append(row)
    book.save(file)
    return file.getvalue()


def test_the_only_visible_table_is_read():
    data = saved(["lists"], about=[["From the shop"], ["In May"]], lists=TABLE, fruit=TABLE)
    assert read_workbook(Path("b.xlsx"), data, None).form == "the sheet `fruit`"
    assert read_workbook(Path("b.xlsx"), data, "lists").form == "the sheet `lists`"
    with pytest.raises(ValueError, match="needs one sheet"):
        read_workbook(Path("b.xlsx"), saved(may=TABLE, june=TABLE), None)


@pytest.mark.parametrize(
    "results, cells",
    [
        (["><f>1</f><v>4</v>", "><f>2</f><v>0</v>"], ["4", "0"]),
        (["><f>1</f><v>4</v>", "><f>2</f><v/>"], ["4", UNCALCULATED]),
        (["><f>1</f><v>0</v>", "><f>2</f><v>0</v>"], [UNCALCULATED, UNCALCULATED]),
        ([' t="str"><f>1</f><v></v>', ' t="e"><f>2</f><v>#REF!</v>'], ["", "#REF!"]),
    ],
)
def test_a_formula_gives_its_stored_result(results, cells):
    source, file = ZipFile(io.BytesIO(saved(fruit=[["a", 111], ["b", 222]]))), io.BytesIO()
    with ZipFile(file, "w") as edited:
        for name in source.namelist():
            text = source.read(name).decode()
            for stand_in, result in zip((111, 222), results, strict=True):
                text = text.replace(f' t="n"><v>{stand_in}</v>', result)
            edited.writestr(name, text)
    grid = read_workbook(Path("b.xlsx"), file.getvalue(), None)
    assert [row[1] for _, row in grid.lines] == cells
