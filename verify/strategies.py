"""Hypothesis strategies, for your own `@given` tests."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from hypothesis import strategies as st

from adversaries import Sample, StatisticalOracle
from adversaries.core.moves import ListedMoves, Moves
from adversaries.failure.setting import Masses
from adversaries.games.labels.online import Commit, Targets
from adversaries.games.regret.base import RegretGame
from adversaries.own_games import as_game
from adversaries.rounds.finite_moves import RoundMoves
from adversaries.rounds.game import RoundGame
from adversaries.rounds.rules import HasOpening
from learners import Table
from learners.actors import unsealed
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.domains import Bits, Domain
from learners.concepts.families import some_tables
from learners.concepts.own import as_class
from learners.protocols import Query
from learners.safety.guard import checked_tolerance

__all__ = ["concept_classes", "distributions", "oracles", "runs", "targets"]

Example = tuple[Any, int]


def concept_classes(points: int = 4) -> st.SearchStrategy[Table]:
    """Non-empty classes on this many points. They shrink to few concepts with few ones."""
    tables: st.SearchStrategy[Table] = some_tables(st, points)
    return tables


def targets(C: ConceptClass) -> st.SearchStrategy[Concept]:
    """Concepts of C, as functions. A large class is not listed."""
    C = as_class(C)
    if C.most <= 10_000:
        return st.sampled_from(C.concepts)
    return st.randoms(use_true_random=False).map(C.draw)


def _instances(domain: Domain) -> st.SearchStrategy[Any]:
    anywhere = st.integers(0, domain.size - 1).map(domain.__getitem__)
    if not isinstance(domain, Bits):
        return anywhere
    n, few = domain.n, st.sets(st.integers(0, domain.n - 1), max_size=8)
    lopsided = st.builds(lambda odd, bit: tuple(bit ^ (i in odd) for i in range(n)), few, _BIT)
    return lopsided | anywhere


_BIT, _SEED = st.integers(0, 1), st.integers(0, 2**32)


@st.composite
def distributions(draw: st.DrawFn, C: ConceptClass, max_support: int = 8) -> dict[Any, Fraction]:
    """Exact masses on a few of C's instances, fit for `Sample(..., distribution=...)`."""
    xs, weights = _instances(as_class(C).domain), st.integers(1, 1000)
    drawn = draw(st.dictionaries(xs, weights, min_size=1, max_size=max_support))
    return Masses.of(drawn.items()).fractions


def runs(game: Any, max_rounds: int = 30) -> st.SearchStrategy[list[Any]]:
    """Lists of (x, y) that the game allows.

    For `Sample`, samples that it might draw; for a game of regret, lists of the adversary's moves.
    """
    game = as_game(game)
    if isinstance(game, Sample):
        return _samples(game, max_rounds)
    if not isinstance(game, RoundGame):
        raise ValueError(f"{game!r} shows no examples; for statistical queries use `oracles`")
    most = max_rounds if game.rounds is None else min(max_rounds, game.rounds)
    if isinstance(game, RegretGame):
        return _rounds(game, most).map(lambda rounds: [unsealed(move) for _, move in rounds])
    return _rounds(game, most)


@st.composite
def _rounds(draw: st.DrawFn, game: RoundGame, most: int) -> list[Example]:
    rules, played = game.rules(), list[Example]()
    state = rules.start()
    if isinstance(rules, HasOpening):
        openings = rules.moves(state)
        opening = Commit(draw(targets(openings.C))) if isinstance(openings, Targets) else None
        state = rules.after(state, opening or openings.draw(Random(draw(_SEED))))
    first = rules.moves(state)
    choices = _instances(first.domain) if isinstance(first, RoundMoves) else _SEED
    for choice, label in draw(st.lists(st.tuples(choices, _BIT), max_size=most)):
        if (move := _chosen(rules.moves(state), choice, label)) is None:
            break
        state = rules.after(state, move)
        played.append((move.x, move.y))
    return played


def _chosen(moves: Moves, choice: Any, label: int) -> Any:
    """The legal move that a choice selects. Any choice fits any position, so runs can shrink."""
    if isinstance(moves, RoundMoves):
        return moves.at(choice, label)
    if isinstance(moves, ListedMoves) and moves.listed:
        return moves.listed[choice % len(moves.listed)]
    return moves.draw(Random(choice))


def _setting(
    draw: st.DrawFn, game: Sample | StatisticalOracle
) -> tuple[Concept, dict[Any, Fraction]]:
    fixed = game.distribution.fractions if isinstance(game.distribution, Masses) else None
    return game.target or draw(targets(game.C)), fixed or draw(distributions(game.C))


@st.composite
def _samples(draw: st.DrawFn, game: Sample, most: int) -> list[Example]:
    target, masses = _setting(draw, game)
    example = st.tuples(st.sampled_from(list(masses)), _BIT if game.noise[1] else st.just(0))
    sizes = (0, most) if game.size is None else (game.size, game.size)
    drawn = draw(st.lists(example, min_size=sizes[0], max_size=sizes[1]))
    return [(x, target(x) ^ flip) for x, flip in drawn]


class LegalOracle:
    """A statistical oracle, called as `oracle(query, mu, theta)`. Gives a Fraction or None."""

    def __init__(self, target: Concept, masses: dict[Any, Fraction], bends: list[int | None]):
        self.target, self.distribution = target, masses
        self._bends, self._asked = bends, 0

    def __call__(self, query: Query, mu: float, theta: float) -> Fraction | None:
        """The query's chance, off by the next of `bends` in quarters of the allowed error.

        A bend of None refuses to answer, if the chance is small enough to allow that.
        """
        spread, floor = checked_tolerance(mu, theta, self._asked)
        bend, self._asked = self._bends[self._asked % len(self._bends)], self._asked + 1
        chance = self._mass(lambda x: query(x, self.target(x)))
        if bend is None and chance < floor:
            return None
        return chance * (1 + spread * Fraction(bend or 0, 4))

    def error(self, hypothesis: Callable[[Any], Any]) -> Fraction:
        return self._mass(lambda x: hypothesis(x) != self.target(x))

    def _mass(self, event: Callable[[Any], Any]) -> Fraction:
        return sum((mass for x, mass in self.distribution.items() if event(x)), Fraction(0))

    def __repr__(self) -> str:
        return f"<oracle for {self.target} on {self.distribution}, bent by {self._bends}>"


@st.composite
def oracles(draw: st.DrawFn, game: StatisticalOracle) -> LegalOracle:
    """Oracles that the game allows, each with its `target`, `distribution` and `error(h)`."""
    bends = st.lists(st.none() | st.integers(-4, 4), min_size=1, max_size=16)
    return LegalOracle(*_setting(draw, game), draw(bends))
