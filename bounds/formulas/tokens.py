"""What a token means in its context: function or factor, opening bar or closing one."""

import re
import unicodedata
from collections.abc import Collection, Iterator

from lark import Token

from bounds.formulas.functions import FUNCTIONS

DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒﹣－", "-"))
_SPELLINGS = {"epsilon": "eps", "varepsilon": "eps", "lamda": "lambda", "√": "sqrt", "∞": "inf"}
FUNCTION_NAMES = frozenset({*FUNCTIONS, "lg", "ceiling", "log2", "log10"})
_ENDS_AN_OPERAND = ("NUMBER", "NAME", "REFERENCE", "CLOSE", "SUPERSCRIPT", "BANG")


def canonical(name: str) -> str:
    """The standard spelling of a symbol.

    >>> canonical("ε"), canonical("epsilon"), canonical("η_b"), canonical("log₂")
    ('eps', 'eps', 'eta_b', 'log2')
    """
    name = re.sub("[Α-Ωα-ω]", _spell_out, unicodedata.normalize("NFKC", name))
    head, underscore, tail = name.partition("_")
    return _SPELLINGS.get(head, head) + underscore + tail


def _spell_out(letter: re.Match[str]) -> str:
    word = unicodedata.name(letter[0], "?").split()[-1]
    word = word.title() if letter[0].isupper() else word.lower()
    return ("_" if letter.string[: letter.start()] == "log" else "") + _SPELLINGS.get(word, word)


def is_function(name: str) -> bool:
    return name in FUNCTION_NAMES or bool(re.fullmatch(r"log(\d{1,9}|_\w{1,40})", name))


def retag(tokens: list[Token], callables: Collection[str]) -> Iterator[Token]:
    """Give names and bars the types that the grammar tells apart."""
    argument_lists = _argument_lists(tokens)
    open_marks: list[str] = []
    previous = ""
    for i, token in enumerate(tokens):
        kind = token.type
        following = tokens[i + 1].value if i + 1 < len(tokens) else ""
        if kind == "NAME":
            name = canonical(token)
            if name in ("or", "and"):
                kind = f"_{name.upper()}"
            elif following == "(" and name == "if" and name in callables:
                kind = "IF"
            elif following == "=" and open_marks and open_marks[-1] != "IF":
                kind = "KEYWORD"
            elif following == "(" and (
                is_function(name) or name in callables or i + 1 in argument_lists
            ):
                kind = "CALL"
            elif is_function(name):
                kind = "FUNCTION_OF_BARS" if following in ("|", "∣") else "FUNCTION"
        elif kind == "REFERENCE" and following == "(":
            kind = "CALLED_REFERENCE"
        elif (
            kind == "BAR_OPEN" and open_marks[-1:] == [kind] and previous.endswith(_ENDS_AN_OPERAND)
        ):
            kind = "BAR_CLOSE"
        if kind.endswith("OPEN"):
            open_marks.append("IF" if previous == "IF" else kind)
        elif kind.endswith("CLOSE") and open_marks:
            open_marks.pop()
        previous = kind
        yield token.update(type=kind)


def _argument_lists(tokens: list[Token]) -> set[int]:
    """The positions of the brackets that must open a call, even if its name is misspelt.

    They are empty, or hold a comma, `=` or a string.
    """
    found, opened = set(), []
    for i, token in enumerate(tokens):
        if token.type == "OPEN":
            opened.append(i)
        elif opened and token.type in ("_COMMA", "EQUALS", "STRING"):
            found.add(opened[-1])
        elif opened and token.type == "CLOSE" and opened.pop() == i - 1:
            found.add(i - 1)
    return found
