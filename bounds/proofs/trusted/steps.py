"""The induction: the invariants hold at the start, survive a round, and imply the claim.

Fix a run, and a comparator u that is best at its end. Each step starts from nothing but the
conditions on the parameters and the game's promises, in a `Reader` of its own.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from bounds.formulas.relations import Link, links
from bounds.formulas.syntax import Node
from bounds.proofs.trusted.argument import Argument, Play, Stuck
from bounds.proofs.trusted.cells import Cell, Reasons
from bounds.proofs.trusted.checker import AnswerSource, Certificate, Checker, SignLiteral
from bounds.proofs.trusted.lemmas import not_negative
from bounds.proofs.trusted.logarithms import (
    add_hoeffding,
    ratios_of_change,
    ratios_of_sides,
    take_logarithms,
)
from bounds.proofs.trusted.polynomials import Quotient
from bounds.proofs.trusted.reading import Reader, Values, as_condition, compared
from bounds.proofs.trusted.unknowns import ONE, ZERO


class Case(NamedTuple):
    """One kind of round. None stands for a real number, or for what the game does not have."""

    y: int | None = None
    prediction: int | None = None
    expert: int | None = None
    """The bit of x at the coordinate that a one-hot comparator marks."""


class Step(NamedTuple):
    name: str
    """One of "arguments", "start", "round" and "bound"."""
    case: Case | None = None
    invariant: int | None = None


@dataclass
class Attempt:
    """How far a proof got. It is complete if `failed` is None."""

    certificate: Certificate
    proved: dict[Step, Reasons] = field(default_factory=dict)
    new_weights: dict[Case, Mapping[Cell, Quotient]] = field(default_factory=dict)
    failed: Step | None = None
    why: str = ""


def attempt(argument: Argument, source: AnswerSource) -> Attempt:
    """Go through the steps, up to the first that is not proved."""
    play = argument.play
    steps = _Induction(argument, source, play) if play else _Steps(argument, source)
    try:
        steps.prove()
    except Stuck as why:
        steps.attempt.failed, steps.attempt.why = steps.step, str(why)
    return steps.attempt


def contradiction(argument: Argument, source: AnswerSource) -> Certificate | None:
    """A certificate that no parameters meet the conditions; None if none is found."""
    steps = _Steps(argument, source)
    with suppress(Stuck):
        reader, parameters = steps.given()
        take_logarithms(reader, _as_links(argument.conditions), parameters, "")
        if reader.facts.proof_of((), is_main=True) is not None:
            return steps.checker.certificate
    return None


class _Steps:
    """The steps of a claim on formulas alone."""

    def __init__(self, argument: Argument, source: AnswerSource) -> None:
        self.argument, self.checker = argument, Checker(source)
        self.attempt, self.step = Attempt(self.checker.certificate), Step("arguments")

    def prove(self) -> None:
        self.arguments_are_legal()
        self.step = Step("bound")
        self.claim_follows(*self.given())

    def given(self) -> tuple[Reader, Values]:
        """A fresh reader that knows only the conditions, and the parameters as its unknowns."""
        reader = Reader(self.checker)
        parameters = {name: Quotient(name) for name in self.argument.parameters}
        reader.facts.wholes.update(self.argument.wholes)
        for condition in self.argument.conditions:
            reader.assume(condition, parameters, "")
        return reader, parameters

    def arguments_are_legal(self) -> None:
        reader, parameters = self.given()
        reader.prove([link for need in self.argument.needs for link in links(need)], parameters)
        for node in self.argument.whole_arguments:
            if not reader.is_whole(node, parameters):
                raise Stuck(f"`{node.text}` was not shown to be a whole number")

    def claim_follows(self, reader: Reader, values: Values) -> None:
        reader.ratios = list(ratios_of_sides(reader, self.argument.claim, values))
        take_logarithms(reader, _as_links(self.argument.conditions), values, "")
        self.attempt.proved[self.step] = reader.prove(self.argument.claim, values)


class _Induction(_Steps):
    def __init__(self, argument: Argument, source: AnswerSource, play: Play) -> None:
        super().__init__(argument, source)
        self.rule, self.promises, self.invariants = play.rule, play.promises, play.invariants

    def prove(self) -> None:
        self.arguments_are_legal()
        self._start()
        has_an_expert = self.promises.comparator == "one-hot" and self.promises.x_is_bits
        kinds = self.promises.y_is_a_bit, self.rule.predicts_labels, has_an_expert
        for case in product(*map(_bits, kinds)):
            self._round(Case(*case))
        self._bound()

    def _start(self) -> None:
        self.step = Step("start")
        reader, parameters = self._with_coordinates(None)
        w = dict.fromkeys(reader.cells, reader.value(self.rule.start, parameters))
        state = {**parameters, **self._counts(ZERO, ZERO, ZERO, ZERO), **_of(reader, "u"), "w": w}
        self._assume_promises(reader, self.promises.always, state)
        for number, invariant in enumerate(self.invariants):
            self.step = Step("start", None, number)
            reader.prove(invariant, state)

    def _round(self, case: Case) -> None:
        self.step = Step("round", case)
        reader, parameters = self._with_coordinates(case)
        before = self._any_state(reader, parameters)
        move = {**_of(reader, "x"), "y": Quotient("y" if case.y is None else case.y)}
        self._assume_promises(reader, self.promises.each_round, {**before, **move})
        if () in reader.facts.shared:  # the game does not allow such a round
            return
        if self.promises.comparator == "bits":
            reader.cells = [c for c in reader.cells if not reader.facts.establishes(_is_empty(c))]
        self._assume_invariants(reader, before)
        try:
            self._invariants_survive(reader, case, parameters, before, move)
        except Stuck:  # which does not matter if the case cannot arise
            if reader.facts.proof_of(()) is None:
                raise

    def _bound(self) -> None:
        self.step = Step("bound")
        reader, parameters = self._with_coordinates(None)
        state = self._any_state(reader, parameters)
        self._assume_invariants(reader, state)
        for number, invariant in enumerate(self.invariants, start=1):
            take_logarithms(reader, invariant, state, f"the logarithm of ({number})")
        loss, u_loss = _number(state, "loss"), _number(state, "u_loss")
        best = {"best_loss": u_loss, "regret": loss - u_loss} if self.promises.u_loss else {}
        self.claim_follows(reader, {**state, **best})

    # What a step may assume.

    def _with_coordinates(self, case: Case | None) -> tuple[Reader, Values]:
        """A reader with a cell for each bit of u and, in a round, of x."""
        reader, parameters = self.given()
        for u in _bits(self.promises.comparator != "reals"):
            is_single = self.promises.comparator == "one-hot" and u == 1
            if case is None:
                reader.cells.append(Cell({"w": None, "u": u}, is_single=is_single))
                continue
            for x in [case.expert] if is_single else _bits(self.promises.x_is_bits):
                reader.cells.append(Cell({"w": None, "u": u, "x": x}, is_single=is_single))
        facts, total = reader.facts, sum((Quotient(cell.count) for cell in reader.cells), ZERO)
        facts.cells += reader.cells
        for cell in reader.cells:
            facts.wholes.update(cell.count.names)
            facts.add((SignLiteral(cell.count, ">="),))
            facts.add((_is_empty(cell), SignLiteral(cell.count - 1, ">=")))
        facts.add(compared(total, "==", reader.value(self.promises.coordinates, parameters)))
        return reader, parameters

    def _any_state(self, reader: Reader, parameters: Values) -> Values:
        """Any weights and counts that the game's promises allow."""
        rounds, loss, false_positives = map(Quotient, ("rounds", "loss", "false_positives"))
        u_loss = Quotient("u_loss") if self.promises.u_loss else ZERO
        counts = self._counts(rounds, loss, false_positives, u_loss)
        for count in counts.values():
            reader.facts.add((not_negative(count),))
        reader.facts.wholes.add("rounds")
        if self.rule.predicts_labels:
            reader.facts.wholes.update(["loss", "false_positives"])
        state = {**parameters, **counts, **_of(reader, "w"), **_of(reader, "u")}
        self._assume_promises(reader, self.promises.always, state)
        return state

    def _counts(
        self, rounds: Quotient, loss: Quotient, false_positives: Quotient, u_loss: Quotient
    ) -> dict[str, Quotient]:
        counts = {"rounds": rounds, "loss": loss, "u_loss": u_loss}
        if self.promises.y_is_a_bit:
            counts |= {"mistakes": loss, "false_positives": false_positives}
            counts |= {"false_negatives": loss - false_positives}
        return counts

    def _assume_promises(self, reader: Reader, promises: Sequence[Node], values: Values) -> None:
        for promise in promises:
            reader.assume(promise, values, f"the promise {promise.text}")

    def _assume_invariants(self, reader: Reader, state: Values) -> None:
        for number, invariant in enumerate(self.invariants, start=1):
            for link in invariant:
                reader.assume(as_condition(link), state, f"({number})")

    # One round.

    def _invariants_survive(
        self, reader: Reader, case: Case, parameters: Values, before: Values, move: Values
    ) -> None:
        # The rule is given only what a learner sees: the outcome after its prediction, and never u.
        seen, y = {**parameters, "w": before["w"], "x": move["x"]}, _number(move, "y")
        loss, prediction = self._prediction(reader, case, seen, y)
        seen |= {"y": y, **prediction}
        w = {cell: reader.value(self.rule.update, seen, cell) for cell in reader.cells}
        theirs = self.promises.u_loss
        u_loss = reader.value(theirs, {**before, **move}) if theirs else ZERO
        gains = self._counts(ONE, loss, loss * (ONE - y), u_loss)
        after = {**before, **{name: _number(before, name) + gains[name] for name in gains}, "w": w}
        self._assume_promises(reader, self.promises.always, after)
        for number, invariant in enumerate(self.invariants):
            self.step = Step("round", case, number)
            reader.ratios = [
                r for x in invariant for r in ratios_of_change(reader, x, before, after)
            ]
            if reader.ratios and self.rule.chances and any("rounds" in x.names for x in invariant):
                with suppress(Stuck):
                    add_hoeffding(reader, self.rule, seen, {**seen, "w": w}, loss)
            self.attempt.proved[self.step] = reader.prove(invariant, after)
        self.attempt.new_weights[case] = w

    def _prediction(
        self, reader: Reader, case: Case, seen: Values, y: Quotient
    ) -> tuple[Quotient, Values]:
        """The learner's loss in the round, and its prediction if it makes one."""

        def loss_of(prediction: Quotient) -> Quotient:
            error = prediction - y
            return error * error if self.promises.power == 2 else reader.greatest([error, -error])

        predict, chances = self.rule.predict, self.rule.chances
        if predict and case.prediction is not None:
            reader.assume(predict, seen, "the prediction", holds=bool(case.prediction))
            return loss_of(Quotient(case.prediction)), {"prediction": Quotient(case.prediction)}
        if predict:
            prediction = reader.value(predict, seen)
            return loss_of(prediction), {"prediction": prediction}
        assert chances
        total = weighted = ZERO
        for cell in reader.cells:
            share = reader.value(chances, seen, cell)
            if not reader.facts.establishes(not_negative(share), cell, is_main=True):
                raise Stuck(f"`{chances.text}` was not shown to be 0 or more")
            total += cell.sum_of(share)
            weighted += cell.sum_of(share * loss_of(cell.values["x"]))
        return weighted * reader.inverse(total), {}


def _as_links(conditions: Sequence[Node]) -> list[Link]:
    return [link for node in conditions if node.kind == "chain" for link in links(node)]


def _bits(is_a_bit: bool) -> Sequence[int | None]:
    return (0, 1) if is_a_bit else (None,)


def _is_empty(cell: Cell) -> SignLiteral:
    return SignLiteral(-cell.count, ">=")


def _of(reader: Reader, name: str) -> Values:
    return {name: {cell: cell.values[name] for cell in reader.cells}}


def _number(values: Values, name: str) -> Quotient:
    value = values[name]
    assert isinstance(value, Quotient)
    return value
