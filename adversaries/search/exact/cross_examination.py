"""Comparing what an exhaustive search assumed with fresh learners, played from the first round."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, cycle
from random import Random
from typing import Any

from adversaries.core.budget import Budget
from adversaries.core.capabilities import CrossExaminable, Lookahead
from adversaries.core.moves import IllegalMove, Move, Neighbours, Round
from learners.protocols import Branching, Past
from learners.safety.faults import Misled, oldest_first
from learners.safety.originals import RUNS_ON_ORIGINALS, hold_to_originals

TAIL = 4
"""How many rounds to play after a merge, to see whether the merged states behave alike."""

Ends = Callable[[Hashable], tuple[Hashable, Hashable]]
Trail = list[tuple[Move, Any]]
"""A run of the model: each move, with the position that it leads to."""


class CrossExamination:
    """Plays runs on a model, which is what a search explored, and on fresh learners beside it.

    Every method raises Misled at the first round in which they differ.
    """

    def __init__(
        self,
        model: CrossExaminable[Any],
        real: CrossExaminable[Any],
        reads: Collection[str],
        rng: Random,
        *,
        compares_states: bool,
    ) -> None:
        self.model, self.reads, self.rng = model, reads, rng
        self.real = real.branched(Branching.REPLAYED)
        self.compared = slice(None) if compares_states else slice(-1)
        self.cost = 1 + model.cost().play / 2 + self.real.cost().play
        self.runs = self.longest = 0

    # The runs.

    def every_short_run(self, budget: Budget) -> int | None:
        """Play all runs up to an affordable length, and return it; None if that covers the game."""
        model, depth, ended = self.model, 0, list[Trail]()
        lines: list[Trail] = [[]]
        while lines and depth != model.horizon:
            most = budget.left / ((depth + 2) * self.cost) - len(ended)
            if (longer := self._one_move_longer(lines, most, ended)) is None:
                break
            lines, depth = longer, depth + 1
        self._compare_all([*ended, *lines], budget)
        return depth - model.openings if lines and depth != model.horizon else None

    def _one_move_longer(self, lines: list[Trail], most: float, ended: list[Trail]) -> Any:
        """Every extension by one move; None if over `most`. Finished lines go to `ended`."""
        longer, stuck = list[Trail](), list[Trail]()
        for line in lines:
            before, position = len(longer), self._end(line)
            if (moves := self.model.moves(position)).count > most:
                return None
            longer += ([*line, (move, self.model.play(position, move))] for move in moves.all())
            if len(longer) == before:
                stuck.append(line)
            if len(longer) + len(stuck) > most:
                return None
        ended += stuck
        return longer

    def through(
        self, steps: dict[Hashable, Past], ends: Ends, budget: Budget, *, shuffled: bool = False
    ) -> None:
        """Play these unconfirmed steps, each in a run that passes as many others as it can."""
        leaving = defaultdict[Hashable, list[Hashable]](list)
        for step in steps:
            leaving[ends(step)[0]].append(step)

        def tour(step: Hashable) -> Trail:
            line = self._line_of(steps[step])
            while len(line) * self.cost < budget.left:
                onward = (s for s in _popped(leaving[ends(step)[1]]) if s in steps)
                legal = (s for s in onward if self._went_on(line, Round(steps[s].x, steps[s].y)))
                if (step := next(legal, None)) is None:
                    break
            return self._continued(line, TAIL, self._any_move)

        # The steps are listed as the search met them, and the earliest start the longest tours.
        order = self.rng.sample(list(steps), len(steps)) if shuffled else list(steps)
        self._compare_all((tour(s) for s in order if s in steps), budget, while_affordable=True)

    def _went_on(self, line: Trail, move: Move) -> bool:
        """Add the move to the line, if the game allows it."""
        if len(line) == self.model.horizon:
            return False
        try:
            line.append((move, self.model.play(self._end(line), move)))
        except IllegalMove:
            return False
        return True

    def long_runs(self, budget: Budget) -> None:
        """Play random and repetitive runs of many lengths, with like work for each length."""
        longest = max(1, int(min(budget.left / self.cost / 3, self.model.horizon or 10**9)))
        lengths = [longest >> shift for shift in range(0, longest.bit_length(), 2)]
        spent = dict.fromkeys(lengths, 0.0)

        def lines() -> Iterator[Trail]:
            for turn in count():
                length = min(spent, key=spent.__getitem__)
                spent[length] += length * (3 if length == longest else 1)
                yield self._long_line(length, repeats=turn % 3 == 2)

        self._compare_all(lines(), budget, while_affordable=True)

    def _long_line(self, length: int, *, repeats: bool) -> Trail:
        if not repeats:
            return self._continued([], length, self._any_move)
        line = self._continued([], self.rng.randint(1, 8), self._any_move)
        block = cycle([move for move, _ in line[-self.rng.choice((1, 1, 2, 3)) :]])

        def repeated(position: Any) -> Move | None:
            moves, planned = self.model.moves(position), next(block, None)
            again = moves.like(planned) if isinstance(moves, Neighbours) else None
            return again or self._any_move(position)

        line = self._continued(line, length - len(line) - 2 * TAIL, repeated)
        return self._continued(line, 2 * TAIL, self._any_move)

    def _any_move(self, position: Any) -> Move | None:
        """A random move, biased towards mistakes, since that is when most learners change."""
        model, moves = self.model, self.model.moves(position)
        for _ in range(self.rng.choice((1, 1, 3))):
            move = moves.draw(self.rng)
            if move is None or not isinstance(model, Lookahead) or model.hurts(position, move):
                break
        return move

    def _continued(self, line: Trail, moves: int, choose: Callable[[Any], Move | None]) -> Trail:
        for _ in range(moves):
            position = self._end(line)
            if len(line) == self.model.horizon or (move := choose(position)) is None:
                break
            line.append((move, self.model.play(position, move)))
        return line

    def _line_of(self, past: Past) -> Trail:
        """These rounds, after an opening that allows them if the game has openings."""
        model, rounds = self.model, [Round(r.x, r.y) for r in oldest_first(past)]
        for opening in zip(model.moves(model.start()).all()) if model.openings else [()]:
            line: Trail = []
            if all(self._went_on(line, move) for move in [*opening, *rounds][: model.horizon]):
                return line
        raise Misled("the search played a run that the game does not allow")

    def _end(self, line: Trail) -> Any:
        return line[-1][1] if line else self.model.start()

    # The comparison.

    def _compare_all(
        self, lines: Iterable[Trail], budget: Budget, *, while_affordable: bool = False
    ) -> None:
        lines = iter(lines)
        for number in count():
            if budget.timed_out or (while_affordable and not budget.left):
                break
            if (line := next(lines, None)) is None:
                break
            moves = [move for move, _ in line]
            if self._real_play(moves) != [self._seen(self.model, after) for _, after in line]:
                raise Misled("a fresh learner did not play as the search had found")
            if number < RUNS_ON_ORIGINALS:
                hold_to_originals(partial(self._real_play, moves))
            budget.charge((len(line) + 1) * self.cost)
            self.runs += 1
            self.longest = max(self.longest, len(line) - self.model.openings)

    def _real_play(self, moves: Sequence[Move]) -> list[Any]:
        position, seen = self.real.start(), []
        for move in moves:
            try:
                position = self.real.play(position, move)
            except IllegalMove:
                raise Misled("a copy of the game's position allowed other moves") from None
            seen.append(self._seen(self.real, position))
        return seen

    def _seen(self, match: CrossExaminable[Any], position: Any) -> tuple[Any, ...]:
        return match.observed(position, self.reads)[self.compared]


def _popped(waiting: list[Hashable]) -> Iterator[Hashable]:
    while waiting:
        yield waiting.pop()
