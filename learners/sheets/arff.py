"""A reader of Weka's ARFF. The Python libraries lose quotes, truncate integers and refuse tabs."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from learners.sheets.cells import BLANKS, MISSING, Grid, Line
from learners.sheets.numerals import Numeral

_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}'"]|[^\s,{}%]+""",
    re.ASCII,
)
"""One token. Commas and white space only separate, and a lone quotation mark is an unclosed one."""
_NUMERIC = ("numeric", "real", "integer")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    values: dict[str, str]
    """The declared values, each mapped to itself so that cells share it. Empty if any will do."""

    def cell(self, token: str) -> str:
        if token == MISSING:
            return MISSING
        value = _unquoted(token)
        if self.is_numeric:
            return self._number(value)
        if self.values and value not in self.values:
            raise ValueError(f"`{value}` is not among the declared values of `{self.name}`")
        return self.values.get(value, value)

    def _number(self, text: str) -> str:
        try:
            if not math.isinf(number := float(text)):
                return MISSING if math.isnan(number) else Numeral(repr(number).removesuffix(".0"))
        except ValueError:
            pass
        raise ValueError(f"`{self.name}` holds numbers, but this has `{text}`")


def is_arff(lines: Sequence[str]) -> bool:
    """Whether these are the lines of an ARFF file, whatever its name."""
    return any(re.match(r"\s*@(relation|attribute)\s", line, re.I) for line in lines[:10_000])


def read_arff(path: Path, lines: Sequence[str]) -> Grid:
    """The declared attributes and the rows. Raises ValueError, naming the line."""
    attributes: list[_Attribute] = []
    rows: list[Line] = []
    in_data = False
    for number, line in enumerate(lines, start=1):
        try:
            if not (tokens := _tokens(line)):
                continue
            if in_data:
                rows.append((number, _row(tokens, attributes)))
            elif (keyword := tokens[0].lower()) == "@attribute":
                attributes.append(_attribute(tokens[1:], attributes))
            elif keyword in ("@relation", "@data"):
                in_data = keyword == "@data"
            else:
                raise ValueError(f"expected @attribute or @data, found `{tokens[0]}`")
        except ValueError as problem:
            raise ValueError(f"{path}, line {number}: {problem}") from None
    return Grid(path, rows, "ARFF", declared_numeric={a.name: a.is_numeric for a in attributes})


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise ValueError("a quotation mark is not closed")
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    """The value that a token stands for. It keeps its quotes if it would pass for a missing one."""
    if token[0] not in "'\"":
        return token
    text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
    return f"'{text}'" if text in BLANKS else text


def _attribute(tokens: list[str], earlier: Sequence[_Attribute]) -> _Attribute:
    if len(tokens) < 2:
        raise ValueError("an attribute needs a name and a type")
    name, kind, rest = _unquoted(tokens[0]), tokens[1].lower(), tokens[2:]
    if any(attribute.name == name for attribute in earlier):
        raise ValueError(f"two attributes are named `{name}`")
    if kind in (*_NUMERIC, "string", "date"):  # a range or a date's format may follow
        return _Attribute(name, kind in _NUMERIC, {})
    if kind != "{":
        raise ValueError(f"`{name}` has the type `{tokens[1]}`, which is not read")
    if "}" not in rest[1:]:
        raise ValueError(f"`{name}` needs one value or more, between braces on this line")
    values = list(map(_unquoted, rest[: rest.index("}")]))
    return _Attribute(name, False, dict(zip(values, values, strict=True)))


def _row(tokens: list[str], attributes: Sequence[_Attribute]) -> list[str]:
    if len(tokens) > 3 and tokens[-3] == "{":
        raise ValueError("a row with a weight is not read")
    if tokens[0] == "{":
        return _sparse_row(tokens, attributes)
    if len(tokens) != len(attributes):
        raise ValueError(f"expected {len(attributes)} values, found {len(tokens)}")
    return list(map(_Attribute.cell, attributes, tokens))


def _sparse_row(tokens: list[str], attributes: Sequence[_Attribute]) -> list[str]:
    """A row given as pairs of an index and a value. The rest is 0, or the first declared value."""
    cells = [next(iter(attribute.values), "0") for attribute in attributes]
    if tokens[-1] != "}" or len(tokens) % 2:
        raise ValueError("a sparse row holds pairs of an index and a value, between braces")
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not index.isdecimal() or int(index) >= len(attributes):
            raise ValueError(f"`{index}` is not the index of an attribute")
        cells[int(index)] = attributes[int(index)].cell(token)
    return cells
