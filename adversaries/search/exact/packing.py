"""Histograms packed into machine words, so that adding two of them is adding their words."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from adversaries.search.exact.kernel import MARKS, MOVE_KEY, SUPPORT, PackedRules
from adversaries.search.exact.outcomes import RoundOutcome, switching
from learners.protocols import Array

WORD_BITS = 63
"""The sign bit stays clear."""


class Packing:
    """The layout of a key: a field of bits for the rounds left, and one for each kind's count.

    Most kinds never occur, so a kind gets its field only when it does. Earlier keys stay valid, but
    may need more words of zeros. Kinds without a field are counted together, as **strays**.
    """

    def __init__(self, coordinates: int, rounds: int | None) -> None:
        self._count_bits = coordinates.bit_length()
        self._clock_bits = 0 if rounds is None else max(1, rounds.bit_length())
        self.count_mask = (1 << self._count_bits) - 1
        self.clock_mask = (1 << self._clock_bits) - 1
        self.stray_mask = self.count_mask << self._clock_bits
        self.fields: dict[int, tuple[int, int]] = {}
        """The word and the shift, by kind."""
        self.words, self._used_bits = 1, self._clock_bits + self._count_bits

    def place(self, kinds: Iterable[int]) -> None:
        for kind in sorted(set(kinds) - self.fields.keys()):
            if self._used_bits + self._count_bits > WORD_BITS:
                self.words, self._used_bits = self.words + 1, 0
            self.fields[kind] = self.words - 1, self._used_bits
            self._used_bits += self._count_bits

    def key(self, counts: Mapping[int, int], rounds_left: int = 0) -> list[int]:
        words = [rounds_left] + [0] * (self.words - 1)
        for kind, count in counts.items():
            word, shift = self.fields.get(kind, (0, self._clock_bits))
            words[word] += count << shift
        return words

    def counts(self, key: Array) -> dict[int, int]:
        words = key.tolist()
        return {
            kind: words[word] >> shift & self.count_mask
            for kind, (word, shift) in self.fields.items()
        }

    def rules(self, outcomes: Sequence[RoundOutcome]) -> PackedRules:
        """The outcomes as the kernel reads them, for the kinds that have a field."""
        kinds = sorted(self.fields)
        options = np.zeros((len(outcomes), len(kinds), 2, MOVE_KEY + self.words), np.int64)
        taken = [option for each in outcomes for kind in kinds for option in each.options[kind]]
        rows = options.reshape(len(taken), -1)
        rows[:, SUPPORT] = [option.support for option in taken]
        rows[:, MARKS] = [option.mark for option in taken]
        rows[:, MOVE_KEY:] = [self.key({option.after: 1}) for option in taken]
        return PackedRules(
            options=options,
            switching=np.array(
                [[switching(outcomes, o, kind) for kind in kinds] for o in outcomes]
            ),
            needed=np.array([o.needed for o in outcomes], np.int64),
            gains=np.array([o.gain for o in outcomes], np.int64),
            legal_below=np.cumsum([[0, *o.legal] for o in outcomes], axis=1, dtype=np.int64),
            fields=np.array([self.fields[kind] for kind in kinds], np.int64),
            count_mask=self.count_mask,
            clock_mask=self.clock_mask,
            stray_mask=self.stray_mask,
        )

    def counting_switches(self, rules: PackedRules) -> PackedRules:
        """Rules with the same moves, in which a move's key counts the coordinates that switch."""
        options = rules.options.copy()
        options[:, :, 0, MOVE_KEY:] = 0
        options[:, :, 1, MOVE_KEY:] = [self.key({kind: 1}) for kind in sorted(self.fields)]
        return rules._replace(options=options)
