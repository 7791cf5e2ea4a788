"""Bytes to text."""

from pathlib import Path

import pytest

from learners.sheets.files import read_bytes, read_text, text_and_encoding

RUSSIAN = "фрукт;цвет\nяблоко;красный\nслива;синий\nяблоко;зелёный\n"


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        (tmp_path / "t.csv").write_bytes(data)
        return tmp_path / "t.csv"

    return saved


@pytest.mark.parametrize(
    "text, encoding",
    [
        (RUSSIAN, "cp1251"),
        ("水果,颜色\n苹果,红色\n香蕉,黄色\n", "gb18030"),
        ("果物,色\nりんご,赤い\nバナナ,黄色い\n", "cp932"),
        ("과일,색깔\n사과,빨간색\n바나나,노란색\n" * 4, "cp949"),
        ("a,b\n1,2\n", "utf-16-le"),
        ("a,b\n1,2\n", "utf-16-be"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "utf-16"),
        (RUSSIAN, "utf-32"),
        ("", "utf-8"),
        ("a,b\n1,2\n", "utf-8"),
        ("# coding: cp1251\né,è\n", "utf-8"),
    ],
)
def test_the_encoding_is_found(saved, text, encoding):
    assert text_and_encoding(saved(text.encode(encoding)), None) == (text, encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "word", ["não", "météo", "año", "Größe", "smør", "città", "20°C", "5 €", "£3", "it’s", "ação"]
)
def test_a_short_western_file_is_not_taken_for_another_script(saved, word, encoding):
    text = f"kind,ok\n{word},yes\nplain,no\n"
    assert read_text(saved(text.encode(encoding))) == text


def test_a_given_encoding_is_used_or_refused(saved):
    path = saved("miasto\nŁódź\n".encode("cp1250"))
    assert text_and_encoding(path, None, "Windows-1250") == ("miasto\nŁódź\n", "cp1250")
    with pytest.raises(ValueError, match="not a text file in utf-8"):
        text_and_encoding(path, None, "utf-8")
    for name in ("polish", "hex"):
        with pytest.raises(ValueError, match=f"`{name}` is not an encoding"):
            text_and_encoding(path, None, name)


def test_a_file_past_the_limit_is_not_read(saved, monkeypatch):
    path = saved(b"x" * 11)
    assert read_bytes(path, 11) == b"x" * 11
    with path.open("ab") as unreadable:
        monkeypatch.setattr(Path, "open", lambda *_: unreadable)
        with pytest.raises(ValueError, match="above the limit"):
            read_bytes(path, 10)


@pytest.mark.parametrize("cell", ["£{}.50", "{}°C", "niño {}"])
def test_a_recurring_western_sign_is_not_taken_for_another_script(saved, cell):
    text = "item,amount\n" + "".join(f"tea,{cell.format(i)}\n" for i in range(50))
    assert text_and_encoding(saved(text.encode("cp1252")), None) == (text, "cp1252")
