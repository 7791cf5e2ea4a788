"""The exact worst case of a weighted vote, by compiled search over histograms of its weights."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from adversaries.core.budget import EXACT, OUT_OF_MEMORY, Budget
from adversaries.core.capabilities import Ballot
from adversaries.core.moves import Round, Run
from adversaries.core.objective import Finding
from adversaries.search.exact import kernel
from adversaries.search.exact.kernel import EXPANDED, HEIGHT, MOVE_KEY, STACK_KEY, STATES, WORK
from adversaries.search.exact.outcomes import UNLISTED, Option, RoundOutcome, tabulated
from adversaries.search.exact.packing import Packing
from adversaries.search.exact.storage import grown, new_store, size_of
from learners.protocols import Array

METHOD = "exhaustive+compiled"
WORK_PER_STEP = 10_000
WORK_PER_CALL = 50_000_000
STEPS_PER_CALL = STEPS_PER_KIND = 10
WORK_PER_BYTE = 2
"""The cost of growing the store."""


def by_histograms(ballots: Iterable[Ballot], budget: Budget) -> Finding | None:
    """The worst run of all the ballots; None if there are loops or too many kinds of weight."""
    best, states = Finding(Run(), 0, METHOD, 0, EXACT), 0
    for ballot, following in pairwise(chain(ballots, [None])):
        assert ballot
        if (tables := tabulated(ballot)) is None:
            return None
        search = _Search(ballot, *tables)
        budget.charge(STEPS_PER_KIND * len(search.outcomes[0].options) + len(ballot.cells) / 10)
        # The next ballot is seldom easier, so if this one needs over half of what is left, the
        # steps are better kept for the randomised searches.
        share = 1 if following is None else 1 / 2
        if (stopped := search.solve(budget, until=budget.spent + share * budget.left)) is None:
            return None
        states += int(search.store.tallies[STATES])
        if stopped:
            return Finding(Run(), 0, METHOD, states, stopped)
        if search.value > best.score:
            best = Finding(search.run(), search.value, METHOD, 0, EXACT)
    return replace(best, states=states)


class _Search:
    """The compiled search of one ballot. It resumes the kernel whenever that needs more room."""

    def __init__(self, ballot: Ballot, kinds: list[int], outcomes: list[RoundOutcome]) -> None:
        self.opening, self.kinds, self.outcomes = ballot.opening, kinds, outcomes
        self.packing = Packing(len(kinds), ballot.rounds)
        self.packing.place(kinds)
        self.rules = self.packing.rules(outcomes)
        self.store = new_store(self.packing.key(Counter(kinds), ballot.rounds or 0))

    @property
    def value(self) -> int:
        return int(self.store.stack[0, kernel.BEST])

    def solve(self, budget: Budget, until: float) -> str | None:
        """Search until so many steps are spent.

        Return why it stopped early: "" if it finished, None if it cannot apply.
        """
        tallies = self.store.tallies
        while True:
            work = int(tallies[WORK])
            allowed = int(min(WORK_PER_CALL, budget.left * WORK_PER_STEP))
            status = kernel.solve(self.rules, self.store, work + allowed)
            new_kinds = self._kinds_with_strays() if status == kernel.STRAYED else set()
            budget.charge(STEPS_PER_CALL + (int(tallies[WORK]) - work) / WORK_PER_STEP)
            if status == kernel.SOLVED:
                return ""
            if status == kernel.CYCLE or UNLISTED in new_kinds:
                return None
            if not budget.left or budget.spent >= until or self._is_hopeless(budget):
                return budget.reason
            if new_kinds:
                self.packing.place(new_kinds)
                self.rules = self.packing.rules(self.outcomes)
                budget.charge(STEPS_PER_CALL + len(self.packing.fields) * len(self.outcomes))
            if (store := grown(self.store, status, self.packing.words)) is None:
                return OUT_OF_MEMORY
            budget.charge(WORK_PER_BYTE * (size_of(store) - size_of(self.store)) / WORK_PER_STEP)
            self.store = store

    def _is_hopeless(self, budget: Budget) -> bool:
        """Whether the states already found would take several times the steps that are left."""
        found, work, expanded = self.store.tallies[[STATES, WORK, EXPANDED]].tolist()
        needed = (found - expanded) * work / max(expanded, 1) / WORK_PER_STEP
        return budget.spent > budget.steps / 20 and needed > 3 * budget.left

    def _kinds_with_strays(self) -> set[int]:
        """The kinds of a successor of the top state that holds a kind without a field."""
        key = self.store.stack[self.store.tallies[HEIGHT] - 1, STACK_KEY:]
        for outcome, moves in self._moves(key):
            if (strays := moves[:, MOVE_KEY] & self.packing.stray_mask).any():
                played = self._played(key, outcome, int(strays.argmax()))
                return {option.after for options in played.values() for option in options}
        raise AssertionError("no successor has strays")

    def run(self) -> Run:
        """The worst run, rebuilt from the solved values by turning counts into coordinates."""
        kinds, rounds = self.kinds, list(self.opening)
        key, value = self.store.stack[0, STACK_KEY:], self.value
        while value > 0:
            outcome, move, successor = self._move_attaining(key, value)
            played = self._played(key, outcome, move)
            options = [played[kind].pop() for kind in kinds]
            rounds.append(Round(tuple([o.bit for o in options]), self.outcomes[outcome].label))
            kinds = [option.after for option in options]
            key, value = successor, value - self.outcomes[outcome].gain
        return Run(tuple(rounds))

    def _move_attaining(self, key: Array, value: int) -> tuple[int, int, Array]:
        """The outcome, the number and the successor of a move that attains the state's value."""
        for outcome, moves in self._moves(key):
            values = np.empty(len(moves), np.int64)
            kernel.read_values(self.store.table, moves, values)
            for move in np.flatnonzero(values == value - self.outcomes[outcome].gain):
                if (moves[move, MOVE_KEY:] != key).any():
                    return outcome, int(move), moves[move, MOVE_KEY:].copy()
        raise AssertionError("no move attains the value")

    def _moves(self, key: Array) -> Iterator[tuple[int, Array]]:
        """Each outcome's index and moves. The search listed them before, so they fit the store."""
        for outcome in range(len(self.outcomes)):
            count = kernel.list_moves(self.rules, self.store, key, outcome)
            yield outcome, self.store.moves[:count]

    def _played(self, key: Array, outcome: int, move: int) -> dict[int, list[Option]]:
        """The options that the coordinates of each kind take in this move."""
        kernel.list_moves(self.packing.counting_switches(self.rules), self.store, key, outcome)
        switched = self.packing.counts(self.store.moves[move, MOVE_KEY:])
        options = self.outcomes[outcome].options
        return {
            kind: [options[kind][i < switched[kind]] for i in range(count)]
            for kind, count in self.packing.counts(key).items()
        }
