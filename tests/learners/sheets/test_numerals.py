"""Numbers as people write them."""

import pytest

from learners.sheets.numerals import amount, number


@pytest.mark.parametrize(
    "cell, mark, value, unit",
    [
        ("₩4,500", ".", 4500, "₩"),
        ("R$ 1.000,25", ",", 1000.25, "R$"),
        ("SEK 40", ".", 40, "SEK"),
        ("EUR40", ".", 40, "EUR"),
        ("Rs. 3,40,000", ".", 340_000, "Rs."),
        ("Rs.75", ".", 75, "Rs."),
        ("RM7.50", ".", 7.5, "RM"),
        ("Fr. 1'200.–", ".", 1200, "Fr."),
        ("2\u00a0300,5 zł", ",", 2300.5, "zł"),
        ("800円", ".", 800, "円"),
        ("£(2,040.10)", ".", -2040.1, "£"),
        ("(£7)", ".", -7, "£"),
        ("−€7", ".", -7, "€"),
        ("7,5-", ",", -7.5, ""),
        ("$ -", ".", 0, "$"),
        ("１４．５", ".", 14.5, ""),
        ("12 %", ".", 12, "%"),
        ("-3.5 °C", ".", -3.5, "°C"),
    ],
)
def test_an_amount(cell, mark, value, unit):
    found = amount(cell)
    assert (number(found.digits, mark), found.unit) == (value, unit)


@pytest.mark.parametrize(
    "cell",
    [
        *("Room 4", "Day 4", "No. 4", "Q4", "USA 4", "ID-4", "v4.10", "E11.65", "4B", "4 May"),
        *("4-door", "<4", "4+", "4-9", "4:30", "(4", "-(4)", "$$", "-"),
    ],
)
def test_a_code_is_no_amount(cell):
    assert amount(cell) is None
