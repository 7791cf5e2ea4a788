"""Small values at which a step of a proof fails. They explain a failure, and decide nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from bounds.exact.arithmetic import (
    ONE,
    ZERO,
    TooLarge,
    absolute,
    add,
    divide,
    multiply,
    negate,
    power,
    subtract,
)
from bounds.exact.comparison import Undecided, compare
from bounds.exact.reals import Number, Real, enclose
from bounds.formulas.relations import Link
from bounds.formulas.syntax import Node
from bounds.proofs.concrete import Concrete, Unreadable
from bounds.proofs.trusted.argument import Argument, is_pointwise
from bounds.proofs.trusted.reading import as_condition
from bounds.proofs.trusted.steps import Step

MAX_COORDINATES = 5
RUNS, ROUNDS, STATES, TRIES = 48, 8, 600, 20
COUNTS = ("rounds", "loss", "false_positives", "u_loss")
_SMALL = [Fraction(x) for x in ("0", "0", "1", "1", "1", "1/2", "1/4", "3/4", "2")]
_WEIGHTS = [*_SMALL, *map(Fraction, ("3", "4", "8", "16", "1024", "1/1000", "-1", "-4"))]


class Parameters(NamedTuple):
    """One setting of the parameters, which meets the claim's conditions."""

    values: Mapping[str, Number]
    instances: Sequence[Sequence[int]] = ()
    """The only legal instances, if the promises allow others too. Empty if the promises suffice."""


@dataclass(frozen=True)
class RunState:
    """One moment of a run."""

    numbers: Mapping[str, Number]
    """The parameters, the counts, and the latest round's y and prediction."""
    vectors: Mapping[str, Sequence[Number]]
    """w, u and the latest round's x."""

    def updated(self, numbers: Mapping[str, Number], **vectors: Sequence[Number]) -> "RunState":
        numbers = {**self.numbers, **numbers}
        loss, u_loss = numbers["loss"], numbers["u_loss"]
        numbers |= {"mistakes": loss, "false_negatives": subtract(loss, numbers["false_positives"])}
        numbers |= {"best_loss": u_loss, "regret": subtract(loss, u_loss)}
        return RunState(numbers, {**self.vectors, **vectors})

    @property
    def concrete(self) -> Concrete:
        columns = zip(*self.vectors.values(), strict=True)
        rows = [(dict(zip(self.vectors, column, strict=True)), 1) for column in columns]
        return Concrete(self.numbers, rows, _compare_quickly)

    def meets(self, conditions: Iterable[Node]) -> bool | None:
        """Whether all the conditions are defined and true. None if that cannot be calculated."""
        at = self.concrete
        rows = [row for row, _ in at.rows]
        try:
            return all(
                at.holds(condition, row)
                for condition in conditions
                for row in (rows if is_pointwise(condition, self.vectors) else [None])
            )
        except (TooLarge, Unreadable, Undecided, LookupError):
            return None
        except ArithmeticError:
            return False


class FailingValues(NamedTuple):
    is_reached: bool
    """True if a run of the rule reaches these values; false if the invariants merely allow them."""
    setting: Parameters
    before: RunState | None
    """The state before the failing round, with its x, y and prediction. None for other steps."""
    after: RunState


def failing_example(
    argument: Argument, step: Step, settings: Sequence[Parameters], rng: Random
) -> FailingValues | None:
    """Values at which the step fails, from a real run if one is found."""
    if step.name == "arguments" or not argument.play:
        wanted = argument.needs if step.name == "arguments" else _conditions(argument.claim)
        states = ((setting, RunState(setting.values, {})) for setting in settings)
        return next(
            (FailingValues(True, s, None, x) for s, x in states if x.meets(wanted) is False), None
        )
    if step.name != "bound" and step.invariant is None:
        return None
    goal = argument.claim if step.invariant is None else argument.play.invariants[step.invariant]
    invariants = _conditions(link for links in argument.play.invariants for link in links)
    everyone = (_Player(argument, setting, rng) for setting in settings)
    players = [player for player in everyone if 0 < player.n <= MAX_COORDINATES]

    def shows_the_failure(example: FailingValues) -> bool:
        if (example.before is not None) != (step.name == "round") and step.name != "bound":
            return False
        assumed = example.before if step.name == "round" else example.after
        assert assumed
        is_allowed = example.is_reached or assumed.meets(invariants)
        return bool(is_allowed) and example.after.meets(_conditions(goal)) is False

    real = (example for player in islice(cycle(players), RUNS) for example in player.run())
    allowed = (
        x for p in islice(cycle(players), STATES) for x in p.from_any_state(step, invariants)
    )
    for examples in (real, allowed) if step.name != "start" else (real,):
        if found := next(filter(shows_the_failure, examples), None):
            return found if step.name == "round" else found._replace(before=None)
    return None


def fails_at_once(argument: Argument, setting: Parameters) -> bool:
    """Whether the claim fails before any round is played."""
    empty = RunState(setting.values, {})
    empty = empty.updated(dict.fromkeys(COUNTS, ZERO)) if argument.play else empty
    with suppress(ArithmeticError, LookupError):
        return not all(map(empty.concrete.holds, _conditions(argument.claim)))
    return False


class _Player:
    """Runs the rule on random rounds that keep the game's promises."""

    def __init__(self, argument: Argument, setting: Parameters, rng: Random) -> None:
        assert argument.play
        self.rule, self.promises = argument.play.rule, argument.play.promises
        self.setting, self.rng, self.n = setting, rng, 0
        if RunState(setting.values, {}).meets(argument.needs):
            with suppress(ArithmeticError):
                n = Concrete(setting.values).number(self.promises.coordinates)
                self.n = int(n) if isinstance(n, Fraction) and n.denominator == 1 else 0

    def run(self) -> Iterator[FailingValues]:
        """The start and each round of one random run, as candidates for a failure."""
        if (state := self._start()) is None:
            return
        yield FailingValues(True, self.setting, None, state)
        for _ in range(ROUNDS):
            if (played := self._round(state)) is None:
                return
            yield FailingValues(True, self.setting, *played)
            state = played[1]

    def from_any_state(self, step: Step, invariants: Sequence[Node]) -> Iterator[FailingValues]:
        """Candidates from a random state that the invariants allow, which no run need reach."""
        if (state := self._start()) is None:
            return
        drawn = (Fraction(self.rng.choice((0, 0, 1, 1, 2, 3, 5))) for _ in range(3))
        false_positives, false_negatives, u_loss = drawn
        mistakes = false_positives + false_negatives
        counts = mistakes, mistakes, false_positives, u_loss if self.promises.u_loss else ZERO
        weights = [*_WEIGHTS, *self.setting.values.values(), *state.vectors["w"]]
        w = self.rng.choices(self.rng.sample(weights, 3), k=self.n)
        state = state.updated(dict(zip(COUNTS, counts, strict=True)), w=w)
        if not state.meets([*self.promises.always, *invariants]):
            return
        if step.name == "bound":
            yield FailingValues(False, self.setting, None, state)
            return
        for played in filter(None, map(self._round, [state] * 4)):
            yield FailingValues(False, self.setting, *played)

    def _start(self) -> RunState | None:
        counts = dict.fromkeys(COUNTS, ZERO)
        with suppress(ArithmeticError):
            w = [Concrete(self.setting.values).number(self.rule.start)] * self.n
            for _ in range(TRIES):
                state = RunState(self.setting.values, {}).updated(counts, w=w, u=self._comparator())
                if state.meets(self.promises.always):
                    return state
        return None

    def _comparator(self) -> list[Number]:
        nonzero: list[Number] = {
            "one-hot": [ONE],
            "bits": [ONE] * self.rng.randint(0, self.n),
            "reals": self.rng.choice([[ONE], [Fraction(3, 5), Fraction(-4, 5)], [self._real()]]),
        }[self.promises.comparator]  # type: ignore[assignment]
        return self.rng.sample([*nonzero, *[ZERO] * self.n][: self.n], self.n)

    def _real(self) -> Number:
        size = self.rng.choice([*_SMALL, *self.setting.values.values()])
        return negate(size) if self.rng.random() < 0.3 else size

    def _draw(self, *, is_a_bit: bool) -> Number:
        return Fraction(self.rng.getrandbits(1)) if is_a_bit else self._real()

    def _round(self, state: RunState) -> tuple[RunState, RunState] | None:
        """The states before and after a random legal round; None if no such round was found."""
        for _ in range(TRIES):
            x = [self._draw(is_a_bit=self.promises.x_is_bits) for _ in range(self.n)]
            if self.setting.instances:
                x = list(map(Fraction, self.rng.choice(self.setting.instances)))
            before = state.updated({"y": self._draw(is_a_bit=self.promises.y_is_a_bit)}, x=x)
            if before.meets(self.promises.each_round):
                with suppress(ArithmeticError):
                    before, after = self._played(before)
                    if after.meets(self.promises.always):
                        return before, after
        return None

    def _played(self, state: RunState) -> tuple[RunState, RunState]:
        rule, at, y = self.rule, replace(state.concrete, compare=compare), state.numbers["y"]

        def loss_of(prediction: Number) -> Number:
            return power(absolute(subtract(prediction, y)), Fraction(self.promises.power))

        if rule.predict:
            predict = rule.predict
            prediction = Fraction(at.holds(predict)) if rule.predicts_labels else at.number(predict)
            state, loss = state.updated({"prediction": prediction}), loss_of(prediction)
        else:
            assert rule.chances
            shares = [at.number(rule.chances, row) for row, _ in at.rows]
            losses = map(multiply, shares, map(loss_of, state.vectors["x"]))
            loss = divide(add(*losses), add(*shares))
        at = replace(at, values=state.numbers)
        u_loss = at.number(self.promises.u_loss) if self.promises.u_loss else ZERO
        gains = zip(COUNTS, (ONE, loss, multiply(loss, subtract(ONE, y)), u_loss), strict=True)
        counts = {name: add(state.numbers[name], gain) for name, gain in gains}
        return state, state.updated(counts, w=[at.number(rule.update, row) for row, _ in at.rows])


def _conditions(links: Iterable[Link]) -> list[Node]:
    return list(map(as_condition, links))


def _compare_quickly(a: Number, b: Number) -> int:
    """`compare`, but numbers that agree to 25 digits count as equal, as a proof is slow."""
    if isinstance(a, float) or isinstance(b, float):
        return compare(a, b)
    difference = subtract(a, b)
    return 0 if isinstance(difference, Real) and 0 in enclose(difference) else compare(a, b)
