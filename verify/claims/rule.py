"""A claim's `rule`: its formulas, and the learner that runs them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from adversaries.core.match import Game
from adversaries.core.quantities import Enclosure
from adversaries.rounds.game import PredictionGame
from bounds.exact.arithmetic import Undefined, add, divide, greatest, multiply, subtract
from bounds.exact.comparison import compare, sign
from bounds.exact.normal_forms import NormalForms
from bounds.exact.reals import Number, Real, bit_length, enclose, to_float
from bounds.formulas.syntax import Node
from bounds.proofs.concrete import Concrete
from bounds.proofs.trusted.argument import Rule
from learners.concepts.domains import Bits, Vectors
from learners.protocols import Exchangeable, Mixture
from learners.safety.faults import LearnerFault
from verify.claims.points import Point
from verify.claims.symbolic import SymbolicScope, reading_only

MAX_EXACT_BITS, MAX_EXACT_SIZE = 2000, 24
"""A weight with more bits or operations than these is rounded, unless the rule predicts labels."""
WeightIndices = tuple[int, ...]
"""The learner's state: for each coordinate, an index into the list of all weights met so far."""


def folded_rule(formulas: Mapping[str, Node], scope: SymbolicScope) -> Rule:
    """The rule with these formulas. Raises ValueError if one reads what a learner cannot see."""
    start = reading_only((), scope.operand(formulas["start"]))
    if any(node.value == "sum" for node in start.walk()):
        raise start.error("this is one number for all coordinates, so it takes no sum(...)")
    if "chances" in formulas:
        update = reading_only(("w", "x", "y"), scope.operand(formulas["update"]))
        return Rule(start, update, chances=reading_only(("w",), scope.operand(formulas["chances"])))
    is_a_relation = formulas["predict"].kind in ("chain", "and", "or")
    predict = (scope.condition if is_a_relation else scope.operand)(formulas["predict"])
    update = reading_only(("w", "x", "y", "prediction"), scope.operand(formulas["update"]))
    return Rule(start, update, reading_only(("w", "x"), predict, pointwise=False))


def rule_of(point: Point, scope: SymbolicScope) -> Rule:
    formulas = (point.claim.rule or {}).items()
    return folded_rule({key: point.read_on_coordinates(x) for key, x in formulas}, scope)


def rule_learner(point: Point, game: Game) -> "RuleLearner":
    rules = game.rules() if isinstance(game, PredictionGame) else None
    if not (rules and isinstance(rules.domain, Bits | Vectors)):
        raise ValueError(f"a rule needs rounds of bits or real vectors, which {game!r} lacks")
    plain = point.scope()
    rule = rule_of(point, SymbolicScope(plain.definitions, plain.folder))
    if rule.chances and not rules.advises:
        raise ValueError(f"`chances` follows experts, and {game!r} has none")
    return RuleLearner(rule, rules.domain)


class RuleLearner(Exchangeable[WeightIndices]):
    """The learner that a rule defines. Coordinates with equal w and x are evaluated only once."""

    quantities = ("total_weight", "max_weight")

    def __init__(self, rule: Rule, domain: Bits | Vectors) -> None:
        self.rule, self.domain, self.n = rule, domain, domain.n
        self.output = "label" if rule.predicts_labels else "number" if rule.predict else "mixture"
        self.cost = _cost(rule, domain)
        self._normal = NormalForms()
        self._weights: list[Number] = []
        self._indices: dict[tuple[Number, bool], int] = {}
        self._inexact: set[int] = set()
        """The indices of the weights that were rounded, or computed from rounded ones."""
        self._predicted = lru_cache(1)(self._prediction)  # `update` asks again
        self._update_reads_all = any(node.value == "sum" for node in rule.update.walk())
        self._cached_update = lru_cache(4096)(self._updated)

    def __repr__(self) -> str:
        return "the rule"

    def start(self) -> WeightIndices:
        with _evaluating("start"):
            return (self._index(Concrete({}).number(self.rule.start)),) * self.n

    def predict(self, w: WeightIndices, x: Sequence[float]) -> Any:
        if self.rule.chances:
            return self._chances(w, self.rule.chances)
        prediction = self._predicted(w, x)
        return int(prediction == 1) if self.output == "label" else to_float(prediction)

    def update(self, w: WeightIndices, x: Sequence[float], y: float) -> WeightIndices:
        prediction = self._predicted(w, x) if self.rule.predict else None
        updated: Callable[..., int] = self._cached_update
        if self._update_reads_all:
            updated = partial(self._updated, rows=self._rows(w, x))
        pairs, is_exact = list(zip(w, x, strict=True)), self._inexact.isdisjoint(w)
        with _evaluating("update"):
            new = {pair: updated(*pair, y, prediction, is_exact) for pair in dict.fromkeys(pairs)}
        return tuple(map(new.__getitem__, pairs))

    def _rows(self, w: WeightIndices, x: Sequence[float]) -> list[tuple[dict[str, Number], int]]:
        """Each distinct pair of w and x, with the number of coordinates that have it."""
        kinds = Counter(zip(w, x, strict=True)).items()
        return [({"w": self._weights[i], "x": Fraction(x_i)}, count) for (i, x_i), count in kinds]

    def _prediction(self, w: WeightIndices, x: Sequence[float]) -> Number:
        predict = self.rule.predict
        assert predict
        at = Concrete({}, self._rows(w, x), self._compare)
        with _evaluating("predict"):
            if self.output == "label":
                return Fraction(at.holds(predict))
            return _finite(at.number(predict))

    def _chances(self, w: WeightIndices, formula: Node) -> Mixture:
        rows = self._rows(w, (0,) * self.n)
        at = Concrete({}, rows, self._compare)
        with _evaluating("chances"):
            shares = [_finite(at.number(formula, row)) for row, _ in rows]
            if any(sign(share) < 0 for share in shares):
                raise Undefined("a chance is negative")
            counts = (Fraction(count) for _, count in rows)
            total = add(*map(multiply, shares, counts))
            chances = [divide(share, total) for share in shares]
        is_exact = self._inexact.isdisjoint(w) and all(type(c) is Fraction for c in chances)
        given = chances if is_exact else map(to_float, chances)
        chance_of = dict(zip(dict.fromkeys(w), given, strict=True))
        return Mixture(tuple(map(chance_of.__getitem__, w)))

    def _updated(
        self, index: int, x: float, y: float, prediction: Any, is_exact: bool, rows: Any = ()
    ) -> int:
        at = Concrete({"y": Fraction(y), "prediction": prediction}, rows, self._compare)
        row = {"w": self._weights[index], "x": Fraction(x)}
        return self._index(at.number(self.rule.update, row), is_exact=is_exact)

    def _index(self, number: Number, *, is_exact: bool = True) -> int:
        """The weight's index, after simplifying and perhaps rounding it. A new one is appended."""
        weight = _finite(number)
        weight = _finite(self._normal(weight)) if is_exact else weight
        is_long = isinstance(weight, Real) and weight.size > (MAX_EXACT_SIZE if is_exact else 0)
        if self.output != "label" and (is_long or bit_length(weight) > MAX_EXACT_BITS):
            weight, is_exact = _rounded(weight), False
        index = self._indices.setdefault((weight, is_exact), len(self._weights))
        if index == len(self._weights):
            self._weights.append(weight)
            self._inexact.update([] if is_exact else [index])
        return index

    def _compare(self, a: Number, b: Number) -> int:
        if isinstance(a, float) or isinstance(b, float):
            return compare(a, b)
        return sign(self._normal(subtract(a, b)))

    def knowledge(self, w: WeightIndices) -> dict[str, list[float]]:
        floats = {index: to_float(self._weights[index]) for index in set(w)}
        return {"weights": list(map(floats.__getitem__, w))}

    def grounds(self, w: WeightIndices, x: Sequence[float]) -> dict[str, float]:
        predict, at = self.rule.predict, Concrete({}, self._rows(w, x), self._compare)
        if not (predict and predict.kind == "chain" and len(predict.children) == 2):
            return {}
        score, threshold = (to_float(at.number(side)) for side in predict.children)
        return {"score": score, "threshold": threshold}

    def total_weight(self, w: WeightIndices) -> Any:
        return self._measured(w, add)

    def max_weight(self, w: WeightIndices) -> Any:
        return self._measured(w, greatest)

    def _measured(self, w: WeightIndices, how: Callable[..., Number]) -> Fraction | Enclosure:
        """The sum or maximum of the weights: exact if rational, and else an enclosure.

        An enclosure leaves a near tie with the bound undecided.
        """
        x = how(*map(self._weights.__getitem__, w))
        if isinstance(x, Fraction) and self._inexact.isdisjoint(w):
            return x
        return Enclosure.of(to_float(x))._replace(computed=True)

    def coordinates(self, w: WeightIndices) -> tuple[Sequence[Hashable], Hashable]:
        return w, None


def _cost(rule: Rule, domain: Bits | Vectors) -> float:
    """A round's cost in budget steps. On bits, few weights differ and updates are cached."""
    nodes = [node for x in (rule.update, rule.predict, rule.chances) if x for node in x.walk()]
    is_on_bits = isinstance(domain, Bits)
    roots = ("exp", "sqrt", "ln", "log", *(() if is_on_bits else ["pow"]))
    is_irrational = any(isinstance(x.value, Real) or x.value in roots for x in nodes)
    kinds = min(domain.n, 4 + domain.n.bit_length()) / 3 if is_on_bits else domain.n
    slowness = (8 if rule.predicts_labels else 2) if is_irrational else 1
    slowness *= 4 if rule.chances and is_on_bits else 1  # the expected loss is summed exactly
    return slowness * kinds * len(nodes) / 4 + domain.n / 50


@contextmanager
def _evaluating(key: str) -> Iterator[None]:
    """Turn an arithmetic error in the rule's formula `key` into a LearnerFault."""
    try:
        yield
    except ArithmeticError as problem:
        raise LearnerFault(f"on some run the rule's `{key}` has no value: {problem}") from None


def _finite(x: Number) -> Fraction | Real:
    if isinstance(x, float):
        raise Undefined("it is infinite")
    return x


def _rounded(x: Fraction | Real) -> Fraction:
    """x to about 28 digits. Unlike a float it does not underflow."""
    is_negative, digits, exponent, _ = enclose(x).mid._mpi_[0]
    return Fraction(int(-digits if is_negative else digits)) * Fraction(2) ** int(exponent)
