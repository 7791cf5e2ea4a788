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
    """Plays each run on the model that a search explored, and on a fresh learner.

    Every method raises Misled if the two differ.
    """

    def __init__(
        self,
        model: CrossExaminable[Any],
        fresh: CrossExaminable[Any],
        reads: Collection[str],
        rng: Random,
        *,
        compares_states: bool,
    ) -> None:
        self.model, self.reads, self.rng = model, reads, rng
        self.fresh = fresh.branched(Branching.REPLAYED)
        self.compared = slice(None) if compares_states else slice(-1)
        self.cost = 1 + model.cost().play / 2 + self.fresh.cost().play
        self.runs = self.longest = 0

    # The runs.

    def every_short_run(self, budget: Budget) -> int | None:
        """Play all runs up to an affordable length, and return it; None if that covers the game."""
        model, depth, ended = self.model, 0, list[Trail]()
        trails: list[Trail] = [[]]
        while trails and depth != model.horizon:
            most = budget.left / ((depth + 2) * self.cost) - len(ended)
            if (longer := self._one_move_longer(trails, most, ended)) is None:
                break
            trails, depth = longer, depth + 1
        self._compare_all([*ended, *trails], budget)
        return depth - model.openings if trails and depth != model.horizon else None

    def _one_move_longer(self, trails: list[Trail], most: float, ended: list[Trail]) -> Any:
        """Every extension by one move; None if over `most`. Finished trails go to `ended`."""
        longer, stuck = list[Trail](), list[Trail]()
        for trail in trails:
            before, position = len(longer), self._end(trail)
            if (moves := self.model.moves(position)).count > most:
                return None
            longer += ([*trail, (move, self.model.play(position, move))] for move in moves.all())
            if len(longer) == before:
                stuck.append(trail)
            if len(longer) + len(stuck) > most:
                return None
        ended += stuck
        return longer

    def cover(
        self, steps: dict[Hashable, Past], ends: Ends, budget: Budget, *, shuffled: bool = False
    ) -> None:
        """Play these unconfirmed steps, each in a run that takes in as many others as it can."""
        leaving = defaultdict[Hashable, list[Hashable]](list)
        for step in steps:
            leaving[ends(step)[0]].append(step)

        def tour(step: Hashable) -> Trail:
            trail = self._trail_of(steps[step])
            while len(trail) * self.cost < budget.left:
                onward = (s for s in _popped(leaving[ends(step)[1]]) if s in steps)
                legal = (s for s in onward if self._extend(trail, Round(steps[s].x, steps[s].y)))
                if (step := next(legal, None)) is None:
                    break
            return self._continued(trail, TAIL, self._any_move)

        # The steps are listed as the search met them, and the earliest start the longest tours.
        order = self.rng.sample(list(steps), len(steps)) if shuffled else list(steps)
        self._compare_all((tour(s) for s in order if s in steps), budget, while_affordable=True)

    def _extend(self, trail: Trail, move: Move) -> bool:
        """Add the move to the trail. False if the game does not allow it."""
        if len(trail) == self.model.horizon:
            return False
        try:
            trail.append((move, self.model.play(self._end(trail), move)))
        except IllegalMove:
            return False
        return True

    def long_runs(self, budget: Budget) -> None:
        """Play random and repetitive runs of many lengths, with similar work for each length."""
        longest = max(1, int(min(budget.left / self.cost / 3, self.model.horizon or 10**9)))
        lengths = [longest >> shift for shift in range(0, longest.bit_length(), 2)]
        spent = dict.fromkeys(lengths, 0.0)

        def trails() -> Iterator[Trail]:
            for turn in count():
                length = min(spent, key=spent.__getitem__)
                spent[length] += length * (3 if length == longest else 1)
                yield self._long_trail(length, repeats=turn % 3 == 2)

        self._compare_all(trails(), budget, while_affordable=True)

    def _long_trail(self, length: int, *, repeats: bool) -> Trail:
        if not repeats:
            return self._continued([], length, self._any_move)
        trail = self._continued([], self.rng.randint(1, 8), self._any_move)
        block = cycle([move for move, _ in trail[-self.rng.choice((1, 1, 2, 3)) :]])

        def repeated(position: Any) -> Move | None:
            moves, planned = self.model.moves(position), next(block, None)
            again = moves.like(planned) if isinstance(moves, Neighbours) else None
            return again or self._any_move(position)

        trail = self._continued(trail, length - len(trail) - 2 * TAIL, repeated)
        return self._continued(trail, 2 * TAIL, self._any_move)

    def _any_move(self, position: Any) -> Move | None:
        """A random move, biased towards mistakes, since that is when most learners change."""
        model, moves = self.model, self.model.moves(position)
        for _ in range(self.rng.choice((1, 1, 3))):
            move = moves.draw(self.rng)
            if move is None or not isinstance(model, Lookahead) or model.hurts(position, move):
                break
        return move

    def _continued(self, trail: Trail, moves: int, choose: Callable[[Any], Move | None]) -> Trail:
        for _ in range(moves):
            position = self._end(trail)
            if len(trail) == self.model.horizon or (move := choose(position)) is None:
                break
            trail.append((move, self.model.play(position, move)))
        return trail

    def _trail_of(self, past: Past) -> Trail:
        """These rounds, after an opening that allows them if the game has openings."""
        model, rounds = self.model, [Round(r.x, r.y) for r in oldest_first(past)]
        for opening in zip(model.moves(model.start()).all()) if model.openings else [()]:
            trail: Trail = []
            if all(self._extend(trail, move) for move in [*opening, *rounds][: model.horizon]):
                return trail
        raise Misled("the search played a run that the game does not allow")

    def _end(self, trail: Trail) -> Any:
        return trail[-1][1] if trail else self.model.start()

    # The comparison.

    def _compare_all(
        self, trails: Iterable[Trail], budget: Budget, *, while_affordable: bool = False
    ) -> None:
        trails = iter(trails)
        for number in count():
            if budget.timed_out or (while_affordable and not budget.left):
                break
            if (trail := next(trails, None)) is None:
                break
            moves = [move for move, _ in trail]
            if self._fresh_play(moves) != [self._seen(self.model, after) for _, after in trail]:
                raise Misled("a fresh learner did not play as the search had found")
            if number < RUNS_ON_ORIGINALS:
                hold_to_originals(partial(self._fresh_play, moves))
            budget.charge((len(trail) + 1) * self.cost)
            self.runs += 1
            self.longest = max(self.longest, len(trail) - self.model.openings)

    def _fresh_play(self, moves: Sequence[Move]) -> list[Any]:
        position, seen = self.fresh.start(), []
        for move in moves:
            try:
                position = self.fresh.play(position, move)
            except IllegalMove:
                raise Misled(
                    "the game offered other moves when it was played again; instances that "
                    "`moves` constructs anew need `__eq__` and `__hash__`"
                ) from None
            seen.append(self._seen(self.fresh, position))
        return seen

    def _seen(self, match: CrossExaminable[Any], position: Any) -> tuple[Any, ...]:
        return match.observed(position, self.reads)[self.compared]


def _popped(waiting: list[Hashable]) -> Iterator[Hashable]:
    while waiting:
        yield waiting.pop()
