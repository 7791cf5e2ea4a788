"""Learning automata from an observation table."""

from itertools import accumulate

from learners.arguments import Declared, whole
from learners.concepts.automata import Automaton, Word
from learners.concepts.domains import Words
from learners.protocols import Asker, Equivalent, Member

Observations = tuple[int, ...]


class ObservationTable:
    """Prefixes that stand for states, and suffixes that tell them apart."""

    def __init__(self, letters: int, member: Member) -> None:
        self.letters, self.member = [(a,) for a in range(letters)], member
        self.prefixes: list[Word] = [()]
        self.suffixes: list[Word] = [()]
        self._rows: dict[Word, Observations] = {}

    def row(self, s: Word) -> Observations:
        if len(row := self._rows.get(s, ())) < len(self.suffixes):
            row = self._rows[s] = (*row, *[self.member(s + e) for e in self.suffixes[len(row) :]])
        return row

    def close(self) -> None:
        """Add each extension by a letter whose row is new."""
        known = set(map(self.row, self.prefixes))
        for s in self.prefixes:
            for a in self.letters:
                if (row := self.row(s + a)) not in known:
                    known.add(row)
                    self.prefixes.append(s + a)

    def inconsistency(self) -> Word | None:
        """A suffix that separates two prefixes with equal rows; None for a consistent table."""
        first: dict[Observations, Word] = {}
        for s in self.prefixes:
            twin = first.setdefault(self.row(s), s)
            for a in self.letters:
                if (mine := self.row(s + a)) != (theirs := self.row(twin + a)):
                    cells = zip(self.suffixes, mine, theirs, strict=True)
                    return a + next(e for e, one, other in cells if one != other)
        return None

    def automaton(self) -> Automaton:
        access = {self.row(s): s for s in self.prefixes}
        state = {row: number for number, row in enumerate(access)}
        transitions = [[state[self.row(s + a)] for a in self.letters] for s in access.values()]
        return Automaton(transitions, [state[row] for row in access if row[0]])


class _TableLearner(Declared, Asker):
    def __init__(self, letters: int = 2) -> None:
        self.letters = whole("letters", letters, 1, 256)
        super().__init__(letters=self.letters)
        self.domain = Words(self.letters)


class LStar(_TableLearner):
    """Angluin's L* for DFAs: adds every prefix of a counterexample to its observation table."""

    def learn(self, member: Member, equivalent: Equivalent) -> Automaton:
        table = ObservationTable(self.letters, member)
        while True:
            table.close()
            if suffix := table.inconsistency():
                table.suffixes.append(suffix)
            elif (word := equivalent(hypothesis := table.automaton())) is None:
                return hypothesis
            else:
                prefixes = (word[:i] for i in range(len(word) + 1))
                table.prefixes = list(dict.fromkeys([*table.prefixes, *prefixes]))


class RivestSchapire(_TableLearner):
    """Learns a DFA like L*, but adds one suffix of each counterexample, found by binary search."""

    def learn(self, member: Member, equivalent: Equivalent) -> Automaton:
        table = ObservationTable(self.letters, member)
        while True:
            table.close()
            if (word := equivalent(hypothesis := table.automaton())) is None:
                return hypothesis
            table.suffixes.append(self.suffix(word, hypothesis, table))

    def suffix(self, word: Word, hypothesis: Automaton, table: ObservationTable) -> Word:
        """A suffix of the counterexample that reveals a new state.

        Replacing ever longer prefixes of the word by their states' prefixes must change the label
        somewhere, and binary search finds where.
        """
        states = list(accumulate(word, lambda q, a: hypothesis.transitions[q][a], initial=0))
        label, low, high = 1 - hypothesis(word), 0, len(word)
        while high - low > 1:
            i = (low + high) // 2
            is_same = table.member(table.prefixes[states[i]] + word[i:]) == label
            low, high = (i, high) if is_same else (low, i)
        return word[high:]
