"""The adversary's side of a game of rounds. Rules never see a learner.

Only `Rules` is needed. From `HasOpening` on, each class is a capability, to implement whole.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from adversaries.core.moves import IllegalMove, ListedMoves, Move, Moves, Round, Run
from adversaries.core.quantities import Quantity
from learners.concepts.domains import Space, to_json
from learners.concepts.instances import frozen, strict_key
from learners.protocols import Branching

RulesState: TypeAlias = Any
"""What the rules remember of a run, such as the target or each expert's errors. It is hashable."""


class Rules(ABC):
    domain: Space | None = None
    quantities: Mapping[str, Quantity] = {}
    """The quantities read from the rules' state. With `best_loss`, claims get `regret` too."""
    is_real = False
    """True if predictions and outcomes are real numbers, and not labels."""
    power = 1
    """The loss is this power of the distance from prediction to outcome."""
    advises = False
    """True if the coordinates of an instance are experts' predictions."""
    rounds_only_restrict = False
    """True if a legal run stays legal when any one round is taken out of it.

    Then a search may skip a round that costs the learner nothing and leaves it unchanged.
    """

    def start(self) -> RulesState:
        return None

    @abstractmethod
    def moves(self, state: RulesState) -> Moves: ...

    @abstractmethod
    def after(self, state: RulesState, move: Move) -> RulesState:
        """The state after the move. Raises IllegalMove, by which searches test their own moves."""

    def relative(self, state: RulesState) -> RulesState:
        """The state in a standard form, by which searches merge states.

        It must have the same legal runs, along which the quantities change by the same amounts.
        """
        return state

    def cost(self, state: RulesState | None) -> float:
        """Budget steps for one round, if the rules are slow."""
        return 0

    def marks(self, state: RulesState, move: Round) -> dict[str, Any]:
        """What a report needs, beside x and y, to tell this move from the others."""
        return {}

    def restore(self, rounds: Sequence[Mapping[str, Any]]) -> list[Move]:
        """The moves of a report's rounds."""
        instance = self.domain.restore if self.domain else frozen
        return [Round(instance(r["x"]), frozen(r["y"])) for r in rounds]


class Anything(Rules):
    """Rules that allow any round on another game's domain, and list no moves."""

    def __init__(self, like: Rules) -> None:
        self.domain, self.is_real = like.domain, like.is_real
        self.power, self.advises, self._like = like.power, like.advises, like

    def moves(self, state: None) -> Moves:
        return ListedMoves(())

    def after(self, state: None, move: Move) -> None:
        return None

    def restore(self, rounds: Sequence[Mapping[str, Any]]) -> list[Move]:
        return self._like.restore(rounds)


class HasOpening(Rules):
    """Rules whose first move, the opening, names what the rounds must fit, such as a target."""

    @abstractmethod
    def describe(self, opening: Any, last: RulesState) -> dict[str, Any]:
        """The witness's fields for the opening. Reports show the field "target" as text."""

    @abstractmethod
    def restore_opening(self, witness: Mapping[str, Any]) -> Move: ...


class FewOpenings(HasOpening):
    """Rules in which the opening alone decides whether a round is legal."""

    @abstractmethod
    def listing(self) -> tuple[int, list[tuple[int, Move]], list[int]] | None:
        """The number of openings, every round, and the openings that allow each.

        They are in the form that `core.capabilities.Factors` takes. None if they are too many.
        """


class OpeningLast(Rules):
    """Rules in which the rounds come first, and an opening that fits them is chosen at the end."""

    name: str
    """The name of this reduction in the report's `method`."""

    @abstractmethod
    def with_its_opening(self, run: Run) -> Run: ...


class CanOpenLast(HasOpening):
    @abstractmethod
    def opening_last(self) -> OpeningLast | None:
        """Rules with the same runs, which may be easier to search; None if they would be slow."""


class RanksStates(Rules):
    @abstractmethod
    def room(self, state: RulesState) -> float:
        """How much freedom the adversary has left; a hint for the randomised searches."""


class Symmetric(Rules):
    """Rules under which permuting the coordinates maps legal runs to legal runs."""

    def distinct_openings(self, groups: Sequence[Sequence[int]]) -> Iterable[Move]:
        """Enough openings that permuting within these groups of coordinates gives all others."""
        return self.moves(self.start()).all()

    def permuted(self, move: Move, order: Sequence[int]) -> Move:
        """The move in which coordinate i takes the role of coordinate order[i]."""
        return Round(tuple([move.x[i] for i in order]), move.y)

    @abstractmethod
    def parts(self, state: RulesState) -> tuple[Sequence[Hashable], Hashable] | None:
        """The state as a part for each coordinate and a shared part; None before the opening."""

    @abstractmethod
    def part_after(self, part: Any, bit: int, y: int) -> Any: ...

    @abstractmethod
    def counts_towards_label(self, part: Any, bit: int, y: int) -> int:
        """1 if this coordinate counts, as a true literal of the target does; otherwise 0."""

    @abstractmethod
    def allows_label(self, state: RulesState, y: int, counting: int) -> bool:
        """Whether a round is legal, given how many of its coordinates count."""


class ForeignRules(Rules):
    """Rules that run a user's code, which like a user's learner is copied or replayed."""

    branches_by_replay: bool

    @abstractmethod
    def branched(self, how: Branching) -> "ForeignRules": ...

    @abstractmethod
    def fingerprint(self, state: RulesState) -> object:
        """What two plays of the same moves must agree on, whichever way each was branched."""

    def marks(self, state: RulesState, move: Round) -> dict[str, Any]:
        alike = self._saved_as(state, to_json(move.x), to_json(move.y))
        which = list(map(strict_key, alike)).index(strict_key(move)) if len(alike) > 1 else 0
        return {"which": which} if which else {}

    def restore(self, rounds: Sequence[Mapping[str, Any]]) -> list[Move]:
        rules = self.branched(Branching.PLAIN)  # a copy of a position may allow other moves
        state, moves = rules.start(), list[Move]()
        for saved in rounds:
            state = rules.after(state, moves[-1]) if moves else state
            x, y, which = saved["x"], saved["y"], saved.get("which", 0)
            if not (alike := rules._saved_as(state, x, y)[which:]):
                raise IllegalMove(f"the game does not allow {y if x is None else (x, y)!r} here")
            moves.append(alike[0])
        return moves

    def _saved_as(self, state: RulesState, x: Any, y: Any) -> list[Round]:
        """The legal moves that a report would save with this x and y."""
        lacks_a_label = y is None and x is not None  # as when the learner crashed on x
        offered = (m for m in self.moves(state).all() if repr(to_json(m.x)) == repr(x))
        return [m for m in offered if lacks_a_label or repr(to_json(m.y)) == repr(y)]
