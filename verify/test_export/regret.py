"""A test's lines for a game of regret."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import Any

from adversaries import Convex, StochasticBandit
from adversaries.core.referee import positions_of
from adversaries.games.regret.base import RegretGame
from adversaries.games.regret.user_game import OwnActionRules
from bounds.formulas.relations import Link
from learners.actors import Actor
from learners.adapters.actors import ForeignActor
from learners.adapters.adapter import in_role
from learners.adapters.recipe import Recipe
from learners.concepts.convex_sets import Simplex
from learners.safety.faults import Crash
from verify.test_export import players
from verify.test_export.scripts import Witness, listed, quantity
from verify.test_export.writer import Unwritable, Writer, literal


def in_actions(writer: Writer, game: RegretGame, run: Witness, link: Link | None) -> Iterator[str]:
    """A test that replays the moves; or, without a link, the feedback that led to a crash."""
    actor: ForeignActor = in_role(writer.adapter, Actor)
    rules = game.rules()
    has_arms, dialect = game.has_arms, actor.dialect(game.setup(rules))
    if link and isinstance(rules, OwnActionRules):
        yield f"game, moves = {writer.source(Recipe.of(writer.problem.declared_game))}, ()"
        yield f"for place in {listed(rules.places(rules.restore(run['rounds'])))}:"
        yield "    moves += (list(game.moves(moves))[place],)"
    else:
        stretches = groupby(literal(played["y"]) for played in run["rounds"])
        yield f"stretches = {listed([(move, len(list(same))) for move, same in stretches])}"
        yield "moves = [move for move, times in stretches for _ in range(times)]"
    seed = ["seed=seed"] if has_arms and actor.recipe.takes_a_seed else []
    yield f"make = lambda seed=0: {writer.made(actor.recipe, *seed)}"
    yield f"act = lambda learner: {writer.method(dialect.predict)}"
    names, shown = ("arm, y", "arm, y") if has_arms else ("y", writer.input(dialect, "y"))
    yield f"update = lambda learner, {names}: {writer.method(dialect.update, shown)}"
    if not link:
        yield from _crash(writer, game, actor, run)
        return
    yield from _with_arms(writer, game, run) if has_arms else _with_all_shown(writer, game, run)
    for name in sorted(writer.variables(link) - {"loss", "best_loss", "regret"}):
        value = "len(moves)" if name == "rounds" else quantity(writer, name, run)
        yield writer.assignment(name, value)
    yield "if isinstance(regret := loss - best_loss, float):"
    yield "    regret -= 1e-9 * (abs(loss) + abs(best_loss))  # less any rounding"
    yield writer.assertion(link)


def _with_all_shown(writer: Writer, game: Any, run: Witness) -> Iterator[str]:
    rules = "lambda x, y: sum(float(a) * b for a, b in zip(x, y)), lambda x, y: y"
    if game.is_foreign:
        rules = f"{_their_loss(writer)}, game.feedback"
    play = writer.source(players.play_actions)
    yield f"learner, actions, loss = {play}(make(), moves, act, update, {rules})"
    yield from _require_inside(writer, game)
    if not (getattr(game, "strong", 0) and isinstance(game, Convex) and run["rounds"]):
        yield f"best_loss = {_best_loss(run)}"
        return
    yield f"u, strong = {run['best_action']}, {float(game.strong)}"
    yield "best_loss = sum(a * b for g in moves for a, b in zip(g, u))"
    yield "best_loss += strong * sum(math.dist(x, u) ** 2 for x in actions) / 2"


def _with_arms(writer: Writer, game: Any, run: Witness) -> Iterator[str]:
    shown = (
        "[(y[arm], 1.0), (1 - y[arm], 0.0)]"
        if isinstance(game, StochasticBandit)
        else "[(1, y[arm])]"
    )
    rules = f"lambda arm, y: y[arm], lambda arm, y: {shown}"
    if game.is_foreign:
        rules = f"{_their_loss(writer)}, lambda arm, y: [(1, game.feedback(arm, y))]"
    play = players.sample_pulls if "test" in run else players.expect_pulls
    plays = f", {run['test']['plays']}" if "test" in run else ""
    yield f"loss = {writer.source(play)}(make, moves, act, update, {rules}{plays})"
    yield f"best_loss = {_best_loss(run)}"


def _their_loss(writer: Writer) -> str:
    return f"lambda action, y: {writer.source(players.plain_number)}(game.loss(action, y))"


def _best_loss(run: Witness) -> str:
    best = run["rounds"][-1]["after"]["best_loss"] if run["rounds"] else 0
    return repr(best if isinstance(best, int | float) else Fraction(best))


def _crash(writer: Writer, game: RegretGame, actor: Actor, run: Witness) -> Iterator[str]:
    if _crash_of(game, actor, run) != writer.crash:
        raise Unwritable("the crash depends on the learner's draws, or on the feedback's type")
    yield "learner, actions = make(), []"
    yield "for y in moves:"
    yield "    if hasattr(action := act(learner), '__len__'):"
    yield "        actions.append(tuple(map(float, action)))"
    yield "    else:"
    yield f"        assert action in range({game.n if game.has_arms else 0})"
    yield "    if y is not None:"
    yield f"        result = update(learner, {'*y' if game.has_arms else 'y'})"
    yield "        learner = result if type(result) is type(learner) else learner"
    yield "assert all(math.isfinite(number) for x in actions for number in x)"
    yield from _require_inside(writer, game)


def _crash_of(game: RegretGame, actor: Actor, run: Witness) -> str | None:
    try:
        match = game.without_its_rules(actor)
        positions_of(match, match.restore(run))
    except Crash as crash:
        return str(crash)
    return None


def _require_inside(writer: Writer, game: RegretGame) -> Iterator[str]:
    if game.n is not None and not getattr(game, "improper", False):
        K = game.K if isinstance(game, Convex) else Simplex(game.n)
        yield f"project = {writer.source(K.project)}"
        yield f"assert all(len(x) == {K.n} for x in actions)"
        yield f"assert all(math.dist(x, project(x)) <= {1e-9 * K.reach} for x in actions)"
