"""What all matches of rounds share: in each round the learner answers, and is then updated."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self, TypeVar

from adversaries.core.capabilities import Lookahead, Simplifiable
from adversaries.core.moves import Move, Moves, Round, Run
from adversaries.core.quantities import as_float
from adversaries.rounds.rules import Anything, ForeignRules, HasOpening, RanksStates, Rules
from adversaries.rounds.scoring import ActionPosition, Position
from learners.concepts.domains import Vectors
from learners.protocols import Branching, Predictor

P = TypeVar("P", bound=Position | ActionPosition)


class RoundMatch(Lookahead[P], Simplifiable[P]):
    learner: Predictor[Any]

    def __init__(self, rules: Rules, learner: Predictor[Any], rounds: int | None) -> None:
        self.rules, self.learner, self.rounds = rules, learner, rounds
        self.openings = int(isinstance(rules, HasOpening))
        self.horizon = None if rounds is None else rounds + self.openings
        self._foreign_rules = rules if isinstance(rules, ForeignRules) else None

    @abstractmethod
    def _after(
        self, position: P, move: Move, predict: Callable[..., Any], update: Callable[..., Any]
    ) -> P:
        """The next position, if the learner is asked and updated by these functions."""

    def moves(self, position: P) -> Moves:
        return self.rules.moves(position.rules_state)

    def play(self, position: P, move: Move) -> P:
        return self._after(position, move, self.learner.predict, self.learner.update)

    def is_unlisted(self, position: P, move: Move) -> bool:
        lists_its_moves = not isinstance(self.rules, Anything)
        return lists_its_moves and self.rules.moves(position.rules_state).leave_out(move)

    def key(self, position: P, reads: Collection[str]) -> Hashable:
        measured = [self.measure(position, q) for q in reads]
        return position.state, self.rules.relative(position.rules_state), *measured

    def loss(self, position: P) -> float:
        return as_float(position.loss)

    def foresee(self, position: P, move: Move) -> P:
        return self._after(position, move, self.learner.peek, lambda state, x, y: state)

    def pass_through(self, position: P, move: Move) -> P:
        return self._after(position, move, self.learner.predict, self.learner.update_in_passing)

    def teaches(self, before: P, after: P) -> bool:
        return bool(before.state != after.state)

    def room(self, position: P, move: Move) -> float:
        if not isinstance(self.rules, RanksStates):
            return 0
        return self.rules.room(self.rules.after(position.rules_state, move))

    def simpler(self, move: Move) -> Iterator[Move]:
        """The round with its numbers rounded to 0, 1, 2 and 4 decimals."""
        if type(move) is Round and isinstance(self.rules.domain, Vectors):
            for digits in (0, 1, 2, 4):
                yield Round(move.x and _rounded(move.x, digits), _rounded(move.y, digits))

    @property
    def is_foreign(self) -> bool:
        return self.learner.is_foreign or self._foreign_rules is not None

    def branched(self, how: Branching) -> Self:
        if not self.is_foreign:
            return self
        rules = self._foreign_rules.branched(how) if self._foreign_rules else self.rules
        return type(self)(rules, self.learner.branched(how), self.rounds)

    def restore(self, witness: Mapping[str, Any]) -> Run:
        loop, moves = witness.get("repeat_from"), self.rules.restore(witness["rounds"])
        if isinstance(self.rules, HasOpening):
            with suppress(KeyError):  # the empty run has none; any other is illegal without it
                moves.insert(0, self.rules.restore_opening(witness))
        return Run(tuple(moves), None if loop is None else loop + self.openings)


def _rounded(value: Any, digits: int) -> Any:
    """The number or vector to so many decimals. Adding 0 clears the sign of -0.0."""
    if isinstance(value, tuple):
        return tuple([round(number, digits) + 0.0 for number in value])
    return round(value, digits) + 0
