"""Boolean expressions over bit vectors: formulas, decision lists and decision trees."""

from __future__ import annotations

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import starmap
from operator import and_, or_, xor
from random import Random
from typing import Any, ClassVar, Self

Instance = tuple[int, ...]


class Expression(ABC):
    """A Boolean expression. It prints as Python would write it, but with `!` for not."""

    parts: tuple[Expression, ...] = ()

    @abstractmethod
    def __call__(self, x: Instance) -> int: ...

    @abstractmethod
    def __invert__(self) -> Expression: ...

    @abstractmethod
    def table(self, n: int) -> int:
        """The truth table on n bits, as the bit set of the positive instances."""

    @abstractmethod
    def force(self, label: int, bits: dict[int, int], rng: Random) -> bool:
        """Extend the partial assignment `bits` to force this label. False if the attempt fails."""

    def setting(self, label: int, rng: Random) -> dict[int, int] | None:
        """A partial assignment that forces this label; None if a few random attempts all fail."""
        attempts = (dict[int, int]() for _ in range(8))
        return next((bits for bits in attempts if self.force(label, bits, rng)), None)

    def literals(self) -> Iterator[Literal]:
        return (literal for part in self.parts for literal in part.literals())

    @cached_property
    def length(self) -> int:
        return sum(1 for _ in self.literals())


@dataclass(frozen=True, order=True)
class Literal(Expression):
    """True when x[index] == bit."""

    index: int
    bit: int = 1

    def __call__(self, x: Instance) -> int:
        return int(x[self.index] == self.bit)

    def __invert__(self) -> Literal:
        return Literal(self.index, 1 - self.bit)

    def __str__(self) -> str:
        return f"{'' if self.bit else '!'}x{self.index + 1}"

    def table(self, n: int) -> int:
        return _ones(n, self.index) ^ (0 if self.bit else everything(n))

    def force(self, label: int, bits: dict[int, int], rng: Random) -> bool:
        wanted = self.bit if label else 1 - self.bit
        return bits.setdefault(self.index, wanted) == wanted

    def literals(self) -> Iterator[Literal]:
        yield self


literal = cache(Literal)
"""A cached `Literal`, which is quicker to make and to compare where there are thousands."""


@dataclass(frozen=True)
class Gate(Expression):
    """An And, Or or Xor. Its label depends only on how many of its parts are true."""

    parts: tuple[Expression, ...]
    joint: ClassVar[str]
    combine: ClassVar[Any]
    """The gate's label from the labels of its parts, reading no more of them than it must."""
    bitwise: ClassVar[Any]

    def __init__(self, parts: Iterable[Expression] = ()) -> None:
        object.__setattr__(self, "parts", tuple(parts))

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> Self:
        """The gate on the literals with these indices and bits."""
        return cls(starmap(literal, pairs))

    @abstractmethod
    def label(self, true_parts: int) -> int: ...

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The index and the bit of each part that is a literal."""
        return [(part.index, part.bit) for part in self.parts if type(part) is Literal]

    @cached_property
    def is_flat(self) -> bool:
        return len(self.pairs) == len(self.parts)

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(self.pairs) if self.is_flat else self.parts)

    def __hash__(self) -> int:
        return self._hash

    def __call__(self, x: Instance) -> int:
        if self.is_flat:
            return self.label(sum([x[i] == bit for i, bit in self.pairs]))
        return int(type(self).combine(part(x) for part in self.parts))

    def __str__(self) -> str:
        texts = map(_bracketed if self.parts[1:] else str, self.parts)
        return f" {self.joint} ".join(texts) or ("true" if self.label(0) else "false")

    def table(self, n: int) -> int:
        empty = everything(n) if type(self) is And else 0
        return reduce(self.bitwise, (part.table(n) for part in self.parts), empty)

    def force(self, label: int, bits: dict[int, int], rng: Random) -> bool:
        parts = rng.sample(self.parts, len(self.parts))
        if label == (type(self) is And):  # a true And and a false Or need all their parts
            return all(part.force(label, bits, rng) for part in parts)
        for part in parts:
            if part.force(label, tried := dict(bits), rng):
                bits.update(tried)
                return True
        return False


class And(Gate):
    joint, combine, bitwise = "&", all, and_

    def label(self, true_parts: int) -> int:
        return int(true_parts == len(self.parts))

    def __invert__(self) -> Or:
        return Or(~part for part in self.parts)


class Or(Gate):
    joint, combine, bitwise = "|", any, or_

    def label(self, true_parts: int) -> int:
        return int(true_parts > 0)

    def __invert__(self) -> And:
        return And(~part for part in self.parts)


class Xor(Gate):
    joint, combine, bitwise = "^", lambda labels: sum(labels) % 2, xor

    def label(self, true_parts: int) -> int:
        return true_parts % 2

    def __invert__(self) -> Xor:
        return Xor([*self.parts, And()])

    def force(self, label: int, bits: dict[int, int], rng: Random) -> bool:
        first, *rest = self.parts or [Or()]
        return first.force(label, bits, rng) and all(part.force(0, bits, rng) for part in rest)


_GATES: dict[type, type[Gate]] = {ast.BitAnd: And, ast.BitOr: Or, ast.BitXor: Xor}
CONSTANTS = Or(), And()
"""False and true."""


@dataclass(frozen=True)
class If(Expression):
    parts: tuple[Expression, ...]

    def __init__(self, condition: Expression, then: Expression, otherwise: Expression) -> None:
        object.__setattr__(self, "parts", (condition, then, otherwise))

    def __call__(self, x: Instance) -> int:
        return self.parts[2 - self.parts[0](x)](x)

    def __invert__(self) -> If:
        return If(self.parts[0], ~self.parts[1], ~self.parts[2])

    def __str__(self) -> str:
        condition, then, otherwise = self.parts
        return f"{_bracketed(then)} if {_bracketed(condition)} else {otherwise}"

    def table(self, n: int) -> int:
        condition, then, otherwise = (part.table(n) for part in self.parts)
        return condition & then | ~condition & otherwise

    def force(self, label: int, bits: dict[int, int], rng: Random) -> bool:
        for truth in rng.sample((0, 1), 2):
            tried, branch = dict(bits), self.parts[2 - truth]
            if self.parts[0].force(truth, tried, rng) and branch.force(label, tried, rng):
                bits.update(tried)
                return True
        return False


def _bracketed(part: Expression) -> str:
    return f"({text})" if " " in (text := str(part)) else text


def everything(n: int) -> int:
    return (1 << (1 << n)) - 1


@cache
def _ones(n: int, index: int) -> int:
    run = 1 << (n - 1 - index)
    return int(("1" * run + "0" * run) * (1 << index), 2)


def parse(text: str) -> Expression | None:
    """The expression with this text, or None. The text is parsed and never evaluated.

    >>> print(parse("x1 & !x2 | x3"))
    (x1 & !x2) | x3
    """
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for gate in _GATES.values():  # Python's parser would refuse a chain of thousands
            parts = text.split(gate.joint)
            if parts[1:] and all(re.fullmatch(r" *!?x\d+ *", part) for part in parts):
                return gate(map(_parsed, parts))
        return _parsed(text)
    return None


def _parsed(text: str) -> Expression:
    return _read(ast.parse(text.replace("!", "~").strip(), mode="eval").body)


def _read(node: ast.expr) -> Expression:
    match node:
        case ast.Name(id="true" | "false" as name):
            return CONSTANTS[name == "true"]
        case ast.Name(id=name) if name[0] == "x":
            return Literal(int(name[1:]) - 1)
        case ast.UnaryOp(ast.Invert(), operand):
            return ~_read(operand)
        case ast.IfExp(condition, then, otherwise):
            return If(_read(condition), _read(then), _read(otherwise))
        case ast.BinOp(_, joint) if type(joint) in _GATES:
            parts = []
            while isinstance(node, ast.BinOp) and type(node.op) is type(joint):
                parts.append(_read(node.right))
                node = node.left
            return _GATES[type(joint)]([_read(node), *parts[::-1]])
    raise ValueError("not an expression")


def operands(expression: Expression, gate: type[Gate]) -> tuple[Expression, ...]:
    """The parts of a gate of this kind; any other expression is its own only part."""
    if type(expression) is gate:
        return expression.parts
    is_wrapped = isinstance(expression, Gate) and len(expression.parts) == 1
    return operands(expression.parts[0], gate) if is_wrapped else (expression,)
