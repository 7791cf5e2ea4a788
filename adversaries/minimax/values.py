"""The functions `opt`, `ropt` and `rldim`, and the learner `Minimax`."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

from adversaries.core.moves import IllegalMove, Round
from adversaries.games.labels.experts import Experts
from adversaries.games.labels.online import Online
from adversaries.minimax.boards import MAX_WORK, WORK_LIMIT, ExpertsBoard, GameTooLarge, board_of
from adversaries.minimax.forcing import Forcing, ForcingOnExperts
from adversaries.minimax.recursion import GameValue, Recursion, Subgame, chance_of_1
from learners.arguments import Declared, flag, is_slow
from learners.concepts.base import ConceptClass
from learners.concepts.symmetries import Symmetry, invariant_under
from learners.protocols import Mixture, Predictor

MAX_BEST = 60
MAX_DEPTH = 1000
FEW_INSTANCES = 64
"""Above this many instances, `Minimax` states a higher cost, as most rounds need a new solve."""


def solver_of(game: Any, *, randomised: bool) -> Forcing | Recursion:
    """Raises ValueError at once for a game of another kind, or one that is plainly too large."""
    board = board_of(game)
    if not (randomised or board.measures_regret):
        if board.usable > MAX_BEST:
            raise GameTooLarge(game, f"best={MAX_BEST}, or as many `rounds`")
        return ForcingOnExperts(board) if isinstance(board, ExpertsBoard) else Forcing(board)
    if (game.rounds or board.allowance) > MAX_DEPTH:
        raise GameTooLarge(game, f"{MAX_DEPTH:,} for `rounds`, or without them for `best`")
    if isinstance(board, ExpertsBoard) and _splits_at_least(game) * (30 + game.n) > MAX_WORK:
        raise GameTooLarge(game)
    return Recursion(board, randomised=randomised)


def _splits_at_least(game: Experts) -> float:
    """A rough lower limit on the splits to solve: those in which no expert has erred often."""
    rounds = math.inf if game.rounds is None else game.rounds
    levels = int(min(game.allowance + 1, (rounds + 1) // 2, 2 * math.log2(MAX_WORK)))
    return min(math.comb(game.n + 2 * levels - 1, game.n), 10**300) / 4


def _value(game: Any, *, randomised: bool) -> GameValue:
    solver = solver_of(game, randomised=randomised)
    try:
        return solver.value(*_start(game, solver))
    except GameTooLarge:
        if not isinstance(solver, Forcing):
            raise
    least, most = solver.enclosure(*_start(game, solver))
    if least < most:
        raise GameTooLarge(game, f"{WORK_LIMIT}. Its value is at least {least} and at most {most}")
    return least


def _start(game: Any, solver: Forcing | Recursion) -> Subgame:
    return Subgame(solver.board.start, math.inf if game.rounds is None else game.rounds)


@is_slow(vet=lambda G: solver_of(G, randomised=False))
def opt(G: Online | Experts) -> int:
    """The least worst-case mistakes of any deterministic learner; with unlimited `best`, regret.

    `best` or `rounds` must be at most 60, and for regret `rounds` at most 1,000. A game that needs
    more than some twenty seconds of work is refused.

    >>> opt(Experts(16, best=1))
    7
    """
    return int(_value(G, randomised=False))


@is_slow(vet=lambda G: solver_of(G, randomised=True))
def ropt(G: Online | Experts) -> Fraction:
    """`opt` for the expected loss of a randomised learner, whose chances the adversary sees.

    `rounds`, or without them `best`, may be at most 1,000. The limit on work is that of `opt`.

    >>> ropt(Experts(2, rounds=5))
    Fraction(15, 16)
    """
    return Fraction(_value(G, randomised=True))


@invariant_under(Symmetry.ALL)
@is_slow(vet=lambda C: board_of(Online(C)))
def rldim(C: ConceptClass) -> Fraction:
    """The randomised Littlestone dimension, which is ropt(Online(C)) and has its limits."""
    return ropt(Online(C))


class Minimax(Declared, Predictor[Subgame | None]):
    """The learner that attains opt(G), or with `randomised` ropt(G). A tie predicts 1.

    After a round that G does not allow, it always predicts 1.
    """

    def __init__(self, G: Online | Experts, randomised: bool = False) -> None:
        self.randomised = flag("randomised", randomised)
        self.solver = solver_of(G, randomised=self.randomised)
        super().__init__(G=G, randomised=self.randomised)
        self.board, self.domain = self.solver.board, self.solver.board.rules.domain
        self.output = "mixture" if self.randomised else "label"
        self.cost = 8 + 2 * self.board.rules.cost(self.board.start)
        if isinstance(G, Online) and (size := G.C.domain.size) > FEW_INSTANCES:
            self.cost += (size - FEW_INSTANCES) * math.log2(size) / 4
        self._values_after = lru_cache(16)(self._solved)

    def start(self) -> Subgame:
        return _start(self.arguments["G"], self.solver)

    def predict(self, subgame: Subgame | None, x: Any) -> Any:
        after = self._values_after(subgame, x) if subgame else {1: 0}
        chance = chance_of_1(after, randomised=self.randomised)
        return Mixture((1 - chance, chance), (0, 1)) if self.randomised else chance

    def grounds(self, subgame: Subgame | None, x: Any) -> dict[str, GameValue]:
        after = self._values_after(subgame, x) if subgame else {}
        return {f"value if {y}": value for y, value in after.items()}

    def _solved(self, subgame: Subgame, x: Any) -> dict[int, GameValue]:
        self.board.work = 0  # each prediction gets the whole limit
        split, rounds = self.board.split(subgame.position, x), max(0, subgame.rounds - 1)
        return {y: self.solver.value(after, rounds) for y, after in split.items()}

    def update(self, subgame: Subgame | None, x: Any, y: int) -> Subgame | None:
        if subgame is None:
            return None
        try:
            after = self.board.rules.after(subgame.position, Round(x, y))
        except IllegalMove:
            return None
        return Subgame(self.board.rules.relative(after), max(0, subgame.rounds - 1))
