"""The parser of formulas. Ambiguous notation is refused, and the error shows both readings."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive, v_args

from bounds.exact.arithmetic import MAX_DIGITS, TooLarge
from bounds.formulas.functions import FUNCTIONS
from bounds.formulas.syntax import FormulaError, Node, Place
from bounds.formulas.tokens import DASHES, canonical, is_function, retag

MAX_LENGTH = 20_000
MAX_DEPTH = 50
_RELATIONS = {"=": "==", "≠": "!=", **dict.fromkeys("≤⩽≦", "<="), **dict.fromkeys("≥⩾≧", ">=")}


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic")


def parse(text: str, callables: Collection[str] = (), defined: Collection[str] = ()) -> Node:
    """Read a formula. `callables` are the names that take arguments, beside the usual functions.

    Any other name before a bracket is a factor, as in `k(n + 1)`. `defined` are the user's names.
    """
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula is limited to {MAX_LENGTH:,} characters")
    builder = _Builder(text)
    try:
        parser = _lark().parse_interactive()
        for token in retag(list(_lark().lex(text.translate(DASHES))), callables):
            if token.type == "NUMBER":
                _check_exponent(token, defined, builder.place(token))
            parser.feed_token(token)
        node: Node = builder.transform(parser.feed_token(Token("$END", "")))
    except UnexpectedCharacters as problem:
        at = problem.pos_in_stream or 0
        raise FormulaError(f"cannot read {text[at]!r} here", Place(text, at, at + 1)) from None
    except UnexpectedToken as problem:
        if problem.token.type == "$END":
            end = Place(text, len(text), len(text) + 1)
            raise FormulaError("the formula ends too soon", end) from None
        place = builder.place(problem.token)
        if problem.token.type == "RELATION" and "CLOSE" in problem.expected:
            raise FormulaError("a relation cannot stand inside brackets", place) from None
        raise FormulaError(f"did not expect `{place.text}` here", place) from None
    except VisitError as problem:
        raise problem.orig_exc from None
    _check_logarithms(node)
    return node


def _check_exponent(number: str, defined: Collection[str], place: Place) -> None:
    """Refuse a number that may be meant as a sum: `2e+1`, or `2E-1` where E is a name."""
    parts = re.fullmatch(r"(.+)([eE])([-+])(\d+)", number)
    if parts and (parts[3] == "+" or parts[2] in defined):
        digits, letter, sign, rest = parts.groups()
        power = f"{digits}*10^{sign.strip('+')}{rest}"
        raise _ambiguous(place, power, f"{digits} {letter} {sign} {rest}")


def _check_logarithms(node: Node) -> None:
    if node.kind == "call" and node.value == "O":
        return
    if node.kind == "apply" and node.value == "ln" and node.text.startswith("log"):
        raise node.error("`log` is ambiguous: write `ln` for base e, or `log2` for base 2")
    for child in node.children:
        _check_logarithms(child)


def _ambiguous(place: Place, one: str, other: str) -> FormulaError:
    return FormulaError(f"`{place.text}` is ambiguous: write `{one}` or `{other}`", place)


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Node]):
    """Turns Lark's tree into nodes. Most methods build the grammar rule of their name."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        # How nodes were written, which decides what is ambiguous: as `2 n`, as `ln n`, or as `2^n`.
        # A bracketed node is in none of these three sets.
        self.side_by_side: set[Node] = set()
        self.unbracketed: set[Node] = set()
        self.powers: set[Node] = set()
        self.function_starts: set[int] = set()

    def place(self, *parts: Token | Node) -> Place:
        first, last = (
            x.place if isinstance(x, Node) else Place(self.source, x.start_pos or 0, x.end_pos or 0)
            for x in (parts[0], parts[-1])
        )
        return first.to(last)

    def node(self, kind: str, value: Any, *parts: Token | Node) -> Node:
        children = tuple(x for x in parts if isinstance(x, Node))
        node = Node(kind, value, children, self.place(*parts))
        if node.depth > MAX_DEPTH:
            raise node.error(f"a formula is limited to {MAX_DEPTH} levels of nesting")
        return node

    def number(self, token: Token) -> Node:
        exponent = token.lower().partition("e")[2]
        if len(exponent) > 9 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise FormulaError(str(TooLarge()), self.place(token))
        return self.node("constant", Fraction(Decimal(token)), token)

    def name(self, token: Token) -> Node:
        return self.node("name", canonical(token), token)

    def mention(self, token: Token) -> Node:
        return self.node("mention", self.place(token).text, token)

    def string(self, token: Token) -> Node:
        return self.node("constant", self.place(token).text[1:-1], token)

    def keyword(self, name: Token, _: Token, value: Node) -> Node:
        return self.node("keyword", str(name), name, value)

    def range(self, *parts: Token | Node) -> Node:
        return self.node("range", None, *parts)

    def either(self, *parts: Node) -> Node:
        return self.node("or", None, *parts)

    def both(self, *parts: Node) -> Node:
        return self.node("and", None, *parts)

    def chain(self, *parts: Any) -> Node:
        return self.node("chain", tuple(_RELATIONS.get(r, str(r)) for r in parts[1::2]), *parts)

    def sum(self, first: Node, *rest: Any) -> Node:
        terms = [self.sign(*pair) for pair in zip(rest[::2], rest[1::2], strict=True)]
        return self.node("apply", "add", first, *terms)

    def sign(self, sign: Token, x: Node) -> Node:
        signed = self.node("apply", "neg" if sign == "-" else "add", sign, x)
        for written in (self.side_by_side, self.unbracketed):
            if x in written:
                written.add(signed)
        return signed

    def term(self, first: Node, *rest: Any) -> Node:
        factors = [first]
        for operator, x in zip(rest[::2], rest[1::2], strict=True):
            if operator.type == "TIMES":
                factors.append(x)
                continue
            self.check_quotient(factors[-1], x)
            top = self.node("apply", "mul", *factors) if factors[1:] else factors[0]
            factors = [self.node("apply", "div", top, x)]
            if x in self.unbracketed:
                self.unbracketed.add(factors[0])
        return self.node("apply", "mul", *factors) if factors[1:] else factors[0]

    def check_quotient(self, top: Node, bottom: Node) -> None:
        if bottom in self.side_by_side:
            product = next(x for x in bottom.walk() if (x.kind, x.value) == ("apply", "mul"))
            head = bottom.place.to(product.children[0].place).text
            tail = self.place(*product.children[1:]).text
            readings = f"{top.text}/({bottom.text})", f"({top.text}/{head}) {tail}"
            raise _ambiguous(self.place(top, bottom), *readings)
        while top in self.side_by_side or (top.kind, top.value) == ("apply", "neg"):
            top = top.children[-1]
        if top in self.unbracketed:
            raise self.ambiguous_argument(top, bottom)
        if top in self.powers and top.children[-1].text == "1":
            base, one = (x.text for x in top.children)
            readings = f"{base}^({one}/{bottom.text})", f"({top.text})/{bottom.text}"
            raise _ambiguous(self.place(top, bottom), *readings)

    def adjacent(self, *factors: Node) -> Node:
        for left, right in pairwise(factors):
            if left in self.unbracketed and right.place.start not in self.function_starts:
                raise self.ambiguous_argument(left, right)
            touching = left.place.end == right.place.start
            if left in self.powers and touching and right.text[0].isalpha():
                base, exponent = (x.text for x in left.children)
                readings = f"{base}^({exponent} {right.text})", f"({left.text}) {right.text}"
                raise _ambiguous(self.place(left, right), *readings)
            if right.text[0] in "0123456789." and "constant" in (left.kind, right.kind):
                raise right.error("an operator is missing before this number")
        product = self.node("apply", "mul", *factors)
        self.side_by_side.add(product)
        return product

    def ambiguous_argument(self, function: Node, last: Node) -> FormulaError:
        """The error for `ln 2n` or `√T/2`, where it is unclear where the argument ends."""
        while function.value in ("neg", "add", "div", "pow"):
            function = function.children[-1]
        argument = function.children[0]
        name = self.source[function.place.start : argument.place.start].strip()
        rest = self.source[argument.place.end : last.place.end]
        readings = f"{name}({argument.text}{rest})", f"{name}({argument.text}){rest}"
        return _ambiguous(self.place(function, last), *readings)

    def bare(self, function: Token, x: Node) -> Node:
        node = self.applied(function, x)
        if x.kind == "apply" and x.value == "pow":
            base = x.children[0].text
            readings = f"{function}({x.text})", f"{function}({base}){x.text[len(base) :]}"
            raise _ambiguous(node.place, *readings)
        self.unbracketed.add(node)
        return node

    def applied(self, function: Token, x: Node) -> Node:
        return self.function(function, (x,), self.place(function, x))

    def raised(self, base: Node, _: Token, exponent: Node) -> Node:
        node = self.node("apply", "pow", base, exponent)
        (self.unbracketed if exponent in self.unbracketed else self.powers).add(node)
        return node

    def superscript(self, base: Node, token: Token) -> Node:
        plain = unicodedata.normalize("NFKC", token).translate(DASHES)
        if plain.isalpha():
            return self.node("apply", "pow", base, self.node("name", plain, token))
        exponent = self.node("constant", Fraction(Decimal(plain)), token)
        return self.node("apply", "pow", base, exponent)

    def factorial(self, x: Node, bang: Token) -> Node:
        if x.text.endswith("!"):
            raise FormulaError("write `(n!)!`; there is no double factorial", self.place(x, bang))
        return self.node("apply", "factorial", x, bang)

    def bars(self, *parts: Token | Node) -> Node:
        return self.node("apply", "abs", *parts)

    def rounded(self, opening: Token, x: Node, closing: Token) -> Node:
        if (name := {"⌈⌉": "ceil", "⌊⌋": "floor"}.get(opening + closing)) is None:
            raise FormulaError("these brackets do not match", self.place(opening, closing))
        return self.node("apply", name, opening, x, closing)

    def brackets(self, *parts: Any) -> Node:
        node = self.node("list", parts[0] + parts[-1], *parts)
        if node.value in ("(]", "[)") and len(node.children) != 2:
            raise node.error("these brackets do not match")
        if node.value == "()" and len(node.children) == 1 and node.children[0].kind != "keyword":
            return replace(node, kind="group")
        return node

    def call(self, name: Token, brackets: Node) -> Node:
        if brackets.value != "()":
            raise brackets.error("arguments go in round brackets")
        place = self.place(name, brackets)
        if name.type == "CALLED_REFERENCE":
            return Node("reference", self.place(name).text, brackets.children, place)
        if is_function(canonical(name)):
            return self.function(name, brackets.children, place)
        return Node("call", str(name), brackets.children, place)

    def choice(self, *parts: Token | Node) -> Node:
        return self.node("call", "if", *parts)

    def function(self, token: Token, operands: tuple[Node, ...], place: Place) -> Node:
        self.function_starts.add(place.start)
        name = canonical(token)
        name = {"lg": "log2", "ceiling": "ceil"}.get(name, name)
        allowed = FUNCTIONS[name].operands if name in FUNCTIONS else [1]  # such as log2
        if len(operands) not in allowed or any(x.kind == "keyword" for x in operands):
            raise FormulaError(f"wrong number of arguments for `{token}`", place)
        if base := name.startswith("log") and name[3:].lstrip("_"):
            kind, value = ("constant", Fraction(base)) if base.isdecimal() else ("name", base)
            name, operands = "log", (*operands, self.node(kind, value, token))
        elif name == "log" and len(operands) == 1:
            name = "ln"  # refused later, unless inside O(...)
        return replace(self.node("apply", name, *operands), place=place)
