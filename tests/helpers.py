"""Slow, plain references that the product's short cuts are held to."""

from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from adversaries.core.budget import Limits
from adversaries.core.objective import Objective
from adversaries.core.referee import referee
from adversaries.search import find_worst
from bounds.formulas.evaluation import Scope
from bounds.formulas.parser import parse
from learners.concepts.domains import Bits
from learners.protocols import Predictor
from verify import Claim, check
from verify.claims.points import points_of
from verify.claims.problem import Problem, seated
from verify.judging.verdict import TOO_CLOSE
from verify.running.point import checked
from verify.running.settings import Settings


def value_of(text, **values):
    return Scope({name: Fraction(x) for name, x in values.items()}).number(parse(text))


def result_of(claim=None, *, seed=0, timeout=None, **keys):
    (result,) = check(Claim(claim, **keys), seed=seed, timeout=timeout).results
    return result


def judged_here(claim=None, **keys):
    """`result_of`, without a worker process."""
    claim = Claim(claim, **keys)
    (point,) = points_of(claim)
    is_foreign = Problem(point, dry=True).is_foreign if not point.spaces else False
    return checked(claim, choices=point.choices, settings=Settings(), is_foreign=is_foreign)


def require_the_verdicts_of(values, quantity, rng, may_be_open, **keys):
    """Claims about the quantity are decided as these, its values on all runs, decide them."""
    most, least = max(values), min(values)
    is_rounded = isinstance(most, float) or isinstance(least, float)
    margin = Fraction(1, 10**6) if is_rounded else 0
    top, bottom = Fraction(most), Fraction(least)
    claims = {
        f"{quantity} <= {top + margin}": "verified",
        f"{quantity} < {top - margin}": "refuted",
        f"{quantity} >= {bottom - margin}": "verified",
        f"{quantity} > {bottom + margin}": "refuted",
        f"worst({quantity}) > {top + margin}": "refuted",
        f"{quantity} ({quantity} + 100) <= {(top + margin) * (top + margin + 100)}": "verified",
    }
    first, *others = claims
    for claim in (first, rng.choice(others)):
        result = judged_here(claim, **keys)
        context = claim, keys, result
        if result.exact:
            assert result.verdict == claims[claim] or TOO_CLOSE in result.notes, context
            assert result.verdict in (claims[claim], "unrefuted"), context
            assert claim != first or result.worst == pytest.approx(float(most)), context
        else:
            assert may_be_open and result.verdict in (claims[claim], "unrefuted"), context


def worst_found(learner, game, quantity="mistakes", search=find_worst, effort=1, seed=0):
    """The finding, once the referee has confirmed its score."""
    match = seated(learner, game)
    finding = search(match, Objective((quantity,)), Limits(effort), Random(seed))
    assert referee(match, finding.run, [quantity]).measured[quantity].value == finding.score
    return finding


def brute_force_online(learner, C, rounds):
    @cache
    def worst(target, state, left):
        return left and max(
            (learner.predict(state, x) != target(x))
            + worst(target, learner.update(state, x, target(x)), left - 1)
            for x in C.domain
        )

    return max(worst(target, learner.start(), rounds) for target in C)


def brute_force_experts(learner, n, best, rounds):
    @cache
    def worst(state, errors, left):
        if min(errors) > best:
            return -rounds - 1
        return left and max(
            (learner.predict(state, x) != y)
            + worst(
                learner.update(state, x, y),
                tuple(e + (vote != y) for e, vote in zip(errors, x, strict=True)),
                left - 1,
            )
            for x, y in product(Bits(n), (0, 1))
        )

    return worst(learner.start(), (0,) * n, rounds)


class Automaton(Predictor):
    """An arbitrary learner with few states. It changes state on correct rounds too."""

    def __init__(self, seed, states):
        self.seed, self.states = seed, states

    def start(self):
        return 0

    def predict(self, state, x):
        return Random(repr((self.seed, state, x))).getrandbits(1)

    def update(self, state, x, y):
        rng = Random(repr((self.seed, state, x, y)))
        return state if rng.random() < 0.4 else rng.randrange(self.states)
