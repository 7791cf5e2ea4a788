"""Deterministic finite automata. A word is a tuple of letters, and the letters are 0, 1, ..."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from operator import index
from random import Random
from typing import Any

from learners.arguments import whole
from learners.concepts.base import Concept
from learners.concepts.domains import Words
from learners.concepts.generated import Generated

Word = tuple[int, ...]
MAX_STATES = 2000


@dataclass(frozen=True)
class Automaton:
    """A DFA on the states 0, 1, ..., which starts in 0 and moves to transitions[state][letter]."""

    transitions: tuple[tuple[int, ...], ...]
    accepting: frozenset[int]

    def __init__(self, transitions: Iterable[Iterable[int]], accepting: Iterable[int]) -> None:
        rows, accepting = [*transitions], [*accepting]
        if any(isinstance(x, dict | bool) for x in (transitions, *rows, *accepting)):
            raise ValueError("give a list of next states for each state, and the accepting states")
        table = tuple(tuple(map(index, row)) for row in rows)
        object.__setattr__(self, "transitions", table)
        object.__setattr__(self, "accepting", frozenset(map(index, accepting)))
        if len(set(map(len, table))) != 1:
            raise ValueError("an automaton needs a row for each state, all of the same length")
        if unknown := self.accepting.union(*table).difference(range(len(table))):
            raise ValueError(f"{min(unknown)} is not one of the states 0..{len(table) - 1}")

    def after(self, word: Iterable[int], state: int = 0) -> int:
        for letter in word:
            state = self.transitions[state][letter]
        return state

    def __call__(self, word: Word) -> int:
        return int(self.after(word) in self.accepting)

    def __str__(self) -> str:
        return f"Automaton({json.dumps(self.transitions)}, {sorted(self.accepting)})"

    def minimal(self) -> Automaton:
        """The minimal automaton, by Moore's algorithm, with states numbered breadth first."""
        blocks, count = [int(q in self.accepting) for q in range(len(self.transitions))], 0
        while count < (count := len(set(blocks))):
            numbers: dict[tuple[int, ...], int] = {}
            pairs = zip(blocks, self.transitions, strict=True)
            signatures = [(block, *map(blocks.__getitem__, row)) for block, row in pairs]
            blocks = [numbers.setdefault(signature, len(numbers)) for signature in signatures]
        found, order = {blocks[0]: 0}, [0]
        for state in order:
            for successor in self.transitions[state]:
                if found.setdefault(blocks[successor], len(order)) == len(order):
                    order.append(successor)
        rows = [[found[blocks[q]] for q in self.transitions[state]] for state in order]
        return Automaton(rows, [i for i, state in enumerate(order) if state in self.accepting])

    def difference(self, other: Automaton, prefix: Word = ()) -> Word | None:
        """A shortest word with this prefix on which the two automata disagree, or None."""
        start = self.after(prefix), other.after(prefix)
        reached: dict[tuple[int, int], Any] = {start: None}
        for pair in (waiting := [start]):
            if (pair[0] in self.accepting) != (pair[1] in other.accepting):
                backwards = []
                while step := reached[pair]:
                    pair, letter = step
                    backwards.append(letter)
                return (*prefix, *backwards[::-1])
            successors = zip(self.transitions[pair[0]], other.transitions[pair[1]], strict=True)
            for letter, successor in enumerate(successors):
                if successor not in reached:
                    reached[successor] = pair, letter
                    waiting.append(successor)
        return None


class DFAs(Generated):
    """The languages of complete deterministic finite automata with at most n states.

    Examples and counterexamples have at most `longest` letters. The default, 2n - 2, is the least
    that tells any two such languages apart.
    """

    domain: Words

    def __init__(self, n: int, letters: int = 2, longest: int | None = None) -> None:
        self.n, self.letters = whole("n", n, 1, MAX_STATES), whole("letters", letters, 1, 256)
        least = max(1, 2 * self.n - 2)
        longest = whole("longest", least if longest is None else longest, least, 10_000)
        super().__init__(n=self.n, letters=self.letters, longest=longest)
        self.domain = Words(self.letters, longest)
        # A minimal automaton of j states can be numbered in (j - 1)! ways.
        sizes = range(1, min(self.n, 20) + 1)
        self.ceiling = sum(2**j * j ** (j * self.letters) // math.factorial(j - 1) for j in sizes)

    def __iter__(self) -> Iterator[Concept]:
        self.require_listable()
        for size in range(1, self.n + 1):
            for cells in self._numbered_in_order((), 0, size):
                rows = [cells[i : i + self.letters] for i in range(0, len(cells), self.letters)]
                for flags in product((0, 1), repeat=size):
                    automaton = Automaton(rows, [q for q in range(size) if flags[q]])
                    if automaton == automaton.minimal():
                        yield automaton

    def _numbered_in_order(self, cells: Word, newest: int, size: int) -> Iterator[Word]:
        """Transition tables, row after row, in which states first appear in their order."""
        if len(cells) == size * self.letters:
            yield cells
        elif len(cells) // self.letters <= newest:
            for state in range(min(newest + 2, size)):
                yield from self._numbered_in_order((*cells, state), max(newest, state), size)

    def __contains__(self, c: object) -> bool:
        if not isinstance(c, Automaton) or len(c.transitions[0]) != self.letters:
            return False
        return len(c.transitions) <= self.n or len(c.minimal().transitions) <= self.n

    def parse(self, name: str) -> Concept | None:
        with suppress(ValueError, TypeError, RecursionError):
            return Automaton(*json.loads(re.sub(r"^Automaton\((.*)\)$", r"[\1]", name)))
        return None

    def draw(self, rng: Random) -> Automaton:
        """A random automaton in which every state is reachable, along one path or a random tree."""
        n = rng.choice([self.n] * 7 + [rng.randint(1, self.n)])
        kind = rng.choice(["tree", "tree", "path", "lock"])
        rows = [[rng.randrange(n) for _ in range(self.letters)] for _ in range(n)]
        if kind == "lock":  # every wrong letter leads back to the start
            rows = [[0] * self.letters for _ in range(n)]
        free: list[tuple[int, int]] = []
        for state in range(n - 1):
            own = [(state, letter) for letter in range(self.letters)]
            free = free + own if kind == "tree" else own
            source, letter = free.pop(rng.randrange(len(free)))
            rows[source][letter] = state + 1
        share = rng.choice([0, 0.5, 0.5, rng.random()])
        return Automaton(rows, [q for q in range(n) if q == n - 1 or rng.random() < share])

    def extremes(self, rng: Random) -> Sequence[Automaton]:
        """A counter of the first letter modulo n, and a lock that any other letter resets."""
        n, others = self.n, self.letters - 1
        counter = [[(q + 1) % n] + [q] * others for q in range(n)]
        lock = [[(q + 1) % n] + [0] * others for q in range(n)]
        return [Automaton(counter, [n - 1]), Automaton(lock, [n - 1])]

    def varied(self, concept: Any, rng: Random) -> Automaton:
        rows, accepting = list(map(list, concept.transitions)), concept.accepting
        state = rng.randrange(len(rows))
        if rng.random() < 0.3:
            return Automaton(rows, accepting ^ {state})
        rows[state][rng.randrange(self.letters)] = rng.randrange(len(rows))
        return Automaton(rows, accepting)
