"""Ordinary code and ordinary claims on which a short cut would give a wrong verdict."""

import math
import os
import random
import secrets
import subprocess
import sys
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import mul

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adversaries.core.budget import Budget
from adversaries.failure.rivals import one_rival
from adversaries.games.labels.user_game import OwnGame
from learners import Adapter, Concepts, WeightedVote, Winnow
from learners.safety.snapshots import freeze, thaw
from tests import own_code
from tests.helpers import judged_here, result_of

NEVER_ONE = "Online(Table(['00']))"


class Constant:
    def predict(self, x):
        return 0

    def update(self, x, y):
        pass


# Symmetry and votes.


class HeavyFirst(own_code.Winnow):
    """Only its last weight starts low."""

    def __init__(self, n):
        self.w, self.theta = [16] * (n - 1) + [1], 16

    def weighted_vote(self):
        def reweigh(w, bit, y, mistaken):
            return w * 2 * y if bit and mistaken else w

        return WeightedVote(weights=self.w, vote=mul, threshold=self.theta, reweigh=reweigh)


class StuckOnce(HeavyFirst):
    def update(self, x, y):
        if sum(x) > 1 or not x[-1] or self.w[-1] != 8:
            super().update(x, y)


def test_unequal_weights_make_targets_unlike():
    keys = {"learner": "WeightedMajority(2, 1/2, weights=[8, 1])"}
    result = judged_here("false_negatives <= 0", against="Online(Disjunctions(2, 1), 3)", **keys)
    assert (result.verdict, result.worst, result.exact) == ("refuted", 3, True)


@pytest.mark.parametrize("kind, worst", [(HeavyFirst, 5), (StuckOnce, 20)])
def test_a_declared_vote_is_held_to_the_learner(kind, worst):
    keys = {"learner": partial(kind, 18), "against": "Online(Disjunctions(18, 1), 20)"}
    result = judged_here("false_negatives <= 4", effort=0.1, **keys)
    assert result.verdict == "refuted" and result.worst >= min(worst, 10)
    assert result.exact == (kind is HeavyFirst)


def test_a_built_in_that_is_not_symmetric_is_not_reduced(monkeypatch):
    monkeypatch.setattr(Winnow, "max_weight", lambda self, w: w.numerators[-1])
    result = judged_here("max_weight <= 1", learner="Winnow(3, 2, 2)", against="Experts(3, 1, 1)")
    assert (result.verdict, result.method) == ("refuted", "exhaustive")


# State that shows late.


class Relapses(Constant):
    def __init__(self, age):
        self.left, self.other = age, 0

    def predict(self, x):
        return int(self.left == 0)

    def update(self, x, y):
        self.left = max(self.left - 1, -1)


def test_a_key_that_is_wrong_only_late():
    learner = Adapter(partial(Relapses, 3000), key="other")
    result = judged_here("mistakes <= 0", learner=learner, against=NEVER_ONE, effort=0.3)
    assert result.verdict != "verified" and "no states were merged" in result.notes[0]


def test_a_loop_that_the_learner_leaves_refutes_nothing():
    learner = Adapter(partial(Relapses, 700), key="other")
    keys = {"learner": learner, "against": "Online(Table(['1']), 701)", "effort": 0.3}
    assert judged_here("mistakes <= 700", **keys).verdict != "refuted"


def test_the_report_says_what_was_compared():
    short, endless = (
        judged_here("mistakes <= 0", learner=Constant, against=f"Online(Table(['00']), {rounds})")
        for rounds in (3, None)
    )
    assert short.notes[0] == "every run of the game was played by a fresh learner"
    assert "merged states" in endless.notes[0] and "assumes" in endless.notes[0]


LIED = object()


class LiesOnce:
    """A game whose position is a sentinel, which no copy is."""

    def start(self):
        return None

    def moves(self, position):
        return [(0, 1)] if position is LIED else [(0, 0)]

    def play(self, position, x, y):
        return LIED


def test_a_users_game_is_played_uncopied_too():
    keys = {"learner": Constant, "against": LiesOnce, "effort": 0.01}
    result = judged_here("mistakes <= 0", **keys)
    assert result.verdict == "refuted"
    assert OwnGame(LiesOnce()).rules().restore(result.witness["rounds"])[:2] == [(0, 0), (0, 1)]


@dataclass(frozen=True)
class Box:
    content: float


TWINS = [
    (1, 1.0),
    (1, True),
    (0.0, -0.0),
    (0.5, Fraction(1, 2)),
    ((1, (0,)), (1, (False,))),
    (frozenset([1]), frozenset([1.0])),
    (Box(1), Box(1.0)),
]


class Offers:
    """A game that has these instances in each of its rounds, all labelled 0."""

    def __init__(self, *instances):
        self.instances, self.rounds = instances, len(instances)

    def start(self):
        return 0

    def moves(self, played):
        return [(x, 0) for x in self.instances[played]] if played < self.rounds else []

    def play(self, played, x, y):
        return played + 1


class ErrsOn(Constant):
    def __init__(self, x):
        self.spelling = repr(x)

    def predict(self, x):
        return int(repr(x) == self.spelling)


@pytest.mark.parametrize(("a", "b"), TWINS, ids=repr)
def test_instances_that_python_takes_for_equal_stay_apart(a, b):
    keys = {"learner": ErrsOn(b), "against": Offers([a, b], [a], [b], [a, b]), "effort": 0.02}
    assert judged_here("mistakes <= 2", **keys).verdict == "refuted"
    assert judged_here("mistakes <= 3", **keys).verdict == "verified"


class Token:
    """Equal to every other token, though each prints with its own address."""

    def __eq__(self, other):
        return isinstance(other, Token)

    def __hash__(self):
        return 0


def test_a_game_may_make_its_instances_anew():
    class Renews(Offers):
        def moves(self, played):
            return [(Token(), 1)]

    keys = {"learner": Constant, "against": Renews([], []), "effort": 0.02}
    assert judged_here("mistakes == rounds", **keys).verdict == "verified"
    assert judged_here("mistakes <= 1", **keys).verdict == "refuted"


@pytest.mark.parametrize(("a", "b"), TWINS, ids=repr)
def test_a_domain_with_instances_that_python_takes_for_equal_is_refused(a, b):
    assert len(Concepts([lambda x: 0], [a, a]).domain.instances) == 1
    with pytest.raises(ValueError, match="takes for equal"):
        Concepts([lambda x: 0], [a, b])


class Remembers(Constant):
    """What one learner is shown, all later ones know."""

    ones = set()  # noqa: RUF012

    def predict(self, x):
        return int(x in self.ones)

    def update(self, x, y):
        self.ones.update([x] * y)


def test_a_learner_that_teaches_its_successors_is_never_verified():
    keys = {"learner": Remembers, "against": "Online(Singletons(300), 1)", "effort": 0.05}
    assert result_of("mistakes <= 1", **keys).verdict in ("error", "unrefuted")


# Chance.

SOURCES = {
    "random": random.random,
    "numpy": np.random.random,
    "a new Random": lambda: random.Random().random(),
    "a new Generator": lambda: np.random.default_rng().random(),
    "secrets": lambda: secrets.randbits(53) / 2**53,
    "urandom": lambda: int.from_bytes(os.urandom(7)) / 2**56,
}


class Unlucky(Constant):
    def __init__(self, source):
        self.source = source

    def predict(self, x):
        return int(x == 1 and SOURCES[self.source]() < 1e-15)


class Holds(Constant):
    def __init__(self, make):
        self.rng = make()


@pytest.mark.parametrize(
    "learner",
    [
        *(partial(Unlucky, source) for source in SOURCES),
        *(partial(Holds, make) for make in (random.Random, np.random.RandomState)),
        Holds(random.Random),
    ],
)
@pytest.mark.parametrize("claim", ["mistakes <= 0", "worst(mistakes) >= 1", "worst(rounds) >= 1"])
def test_a_learner_that_draws_is_neither_verified_nor_exhausted(learner, claim):
    result = result_of(claim, learner=learner, against="Online(Table(['00']), 2)", effort=0.01)
    assert (result.verdict, result.exact) == ("unrefuted", False)
    assert "cannot be verified" in " ".join(result.notes)


@pytest.mark.parametrize(
    "make", [random.Random, lambda seed: np.random.RandomState(seed), np.random.default_rng]
)
def test_a_seeded_generator_is_part_of_the_state(make):
    learner = partial(Holds, partial(make, 0))
    result = result_of("mistakes <= 0", learner=learner, against="Online(Table(['00']), 3)")
    assert result.verdict == "verified"


class Draws:
    def __init__(self, n, beta):
        self.weights, self.beta, self.luck = [1] * n, beta, 1

    def predict(self, advice):
        self.luck = self.luck * 16807 % (2**31 - 1)
        return advice[self.luck / 2**31 * sum(self.weights) > self.weights[0]]

    def update(self, advice, y):
        self.weights = [
            w * self.beta ** abs(x - y) for w, x in zip(self.weights, advice, strict=True)
        ]


@pytest.mark.parametrize("game", ["Experts(n, rounds=10)", "Advice(n, rounds=20)"])
def test_one_draw_does_not_refute_a_theorem_on_the_expected_loss(game):
    keys = {"learner": Draws, "against": game, "let": {"n": 2, "beta": "1/2"}, "effort": 0.05}
    result = judged_here(theorem="hedge", **keys)
    assert result.verdict == "skipped" and "predict_distribution" in result.message


# Theorems.


@pytest.mark.parametrize(
    "theorem, learner, game, let, condition",
    [
        (
            "weighted-majority",
            "WeightedMajority(2, 1/2)",
            "ShiftingExperts(2, 3, 0, 6)",
            {"m": 0},
            "one segment",
        ),
        (
            "weighted-majority",
            "WeightedMajority(2, 1/2, weights=[1, 99])",
            "Experts(2, 0, 8)",
            {"m": 0},
            "equal",
        ),
        (
            "weighted-majority",
            "WeightedMajority(2, 1/2)",
            "Experts(2, rounds=6)",
            {"m": 0},
            "at most m",
        ),
        (
            "weighted-majority-tuned",
            "WeightedMajority(2, 9/10)",
            "Experts(2, 1)",
            {"m": 1},
            "a beta",
        ),
        ("hedge", "Hedge(2, 1/2, 'square')", "Advice(2)", {}, "the game's loss"),
        ("hedge-tuned", "Hedge(2, 1/100)", "Advice(2, rounds=9)", {}, "beta = exp"),
        ("hedge-tuned", "FollowTheLeader(2)", "Advice(2)", {"T": 9}, "at most T rounds"),
        ("winnow", "Winnow(3, 2, 2)", "Online(Parities(3))", {"k": 1}, "within Disjunctions"),
        ("find-s", "FindS(2)", "Experts(2, 0)", {}, "the game Online"),
        ("k-cnf", "ClauseElimination(4, 1)", "Online(DNFs(4, 1))", {}, "within k-CNF"),
        ("dimension-chain", "Halving(Thresholds(7))", "Online(Thresholds(7), 2)", {}, "rounds"),
        (
            "perceptron",
            "river.linear_model:Perceptron()",
            "Separable(1, 1/2, 1/2)",
            {},
            "intercept",
        ),
        ("perceptron", "Perceptron(1)", "Separable(1, 2, 1/2, true)", {}, "intercept"),
    ],
)
def test_a_theorem_is_skipped_where_it_claims_nothing(theorem, learner, game, let, condition):
    result = judged_here(theorem=theorem, learner=learner, against=game, let=let, effort=0.05)
    assert result.verdict == "skipped" and condition in result.message


def test_a_broken_bound_in_a_game_of_ones_own_is_not_passed_over(cli):
    own = f"'{own_code.__file__}'"
    keys = ["--learner", f"{own}:FirstBit()", "--against", f"{own}:Lies(c)", "--let", "n=2"]
    status, output, _ = cli("check", "--theorem", "find-s", *keys, "--for", "c=3,4")
    assert status == 3 and "1 verified, 1 skipped" in output and "as `claim`" in output


# Numbers.


@pytest.mark.parametrize(
    "claim", ["sqrt(mistakes - 1) <= 5", "sqrt(2 - mistakes) <= 5", "ln(regret + 1/2) <= 5"]
)
def test_a_side_without_a_value_on_some_run_is_an_error(claim):
    result = judged_here(claim, learner="Winnow(2, 2, 1/2)", against="Experts(2, rounds=3)")
    assert result.verdict == "error" and "has no value" in result.message


def test_a_supremum_that_may_be_out_of_range_decides_nothing():
    keys = {"learner": "Perceptron(2)", "against": "Separable(2, 1, 1)", "effort": 0.01}
    assert judged_here("sqrt(5 - worst(mistakes)) <= 3", **keys).verdict == "unrefuted"


@pytest.mark.parametrize(
    "value, verdict", [(0.0, "verified"), (-1e-17, "verified"), (-1e-3, "error")]
)
def test_the_root_of_a_rounded_zero(value, verdict):
    learner = type("Flat", (Constant,), {"quantities": ("V",), "V": value})
    keys = {"learner": learner, "against": "Experts(1, rounds=2)"}
    assert judged_here("mistakes <= sqrt(V) + V^(1/3) + 3", **keys).verdict == verdict


@pytest.mark.parametrize("size", [10**6, 2 * 10**9, 10**11])
def test_an_enclosure_holds_the_chance_at_any_size(size):
    """The sum is over the flipped and the clean examples that a rival meets, by 50-digit terms."""
    with mpmath.workdps(50):
        p, noise = mpmath.mpf(4) / size, mpmath.mpf(1) / 8
        chance = mpmath.fsum(
            math.comb(size, j) * p**j * (1 - p) ** (size - j)
            * math.comb(j, f) * noise**f * (1 - noise) ** (j - f)
            for j in range(80)
            for f in range((j + 1) // 2, j + 1)
        )  # fmt: skip
        found = one_rival(size, Fraction(4, size), Fraction(1, 8), Budget(0), thorough=True)
        assert found.low < Fraction(str(chance)) < found.high < found.low * 1.01


def test_independent_rivals_at_two_billion_examples():
    game = "Sample(C, 1/10^9, size=2*10^9, noise=1/200, target='false', distribution=bits)"
    let = {"C": "IndependentRivals(20)", "bits": "IndependentBits(2/10^9)"}
    keys = {"learner": "FewestDisagreements(C)", "against": game, "let": let}
    assert judged_here("failure <= 0.3349448258", **keys).verdict != "verified"  # it is ...8269
    assert judged_here("failure <= 0.33495", **keys).verdict == "verified"


@pytest.mark.parametrize(
    "claim, keys",
    [
        ("1 <= sum(ln(i), i, 1, 10000) <= 10000 ln(10000)", {}),
        ("sum(1/sqrt(t), t, 1, 3000) <= 2 sqrt(3000)", {}),
        ("vc(C) <= log2|C|", {"for_": {"C": "EveryClass(12)"}, "effort": 0.03}),
    ],
)
def test_what_the_limits_allow_runs(claim, keys):
    assert result_of(claim, **keys).verdict == ("unrefuted" if keys else "verified")


# Adapters.


class Rows:
    """It has `partial_fit`, and at first predicts 1."""

    def __init__(self):
        self.seen = {}

    def predict(self, rows):
        return [self.seen.get(row[0], 1) for row in rows]

    def partial_fit(self, rows, labels, classes):
        self.seen.update(zip(rows[:, 0], labels, strict=True))


class FitsFirst(Rows):
    def predict(self, rows):
        return [self.seen_.get(row[0], -1) for row in rows]

    def partial_fit(self, rows, labels, classes):
        assert classes == [-1, 1]
        super().partial_fit(rows, labels, classes)
        self.seen_ = self.seen


@pytest.mark.parametrize("learner, worst", [(Rows, 2), (Adapter(FitsFirst, labels=[-1, 1]), 0)])
def test_the_learner_answers_unless_it_is_not_fitted(learner, worst):
    keys = {"learner": learner, "against": "Online(Table(['00']), 4)"}
    assert judged_here(f"worst(mistakes) == {worst}", **keys).verdict == "verified"


class Contrary:
    def get_params(self):
        return {}

    def fit(self, X, y):
        pass

    def predict(self, X):
        return [1] * len(X)


@pytest.mark.parametrize("size", [0, 3])
def test_an_estimator_is_asked_even_after_a_sample_of_one_label(size):
    keys = {"learner": Contrary, "against": f"Sample(Table(['00']), 0.1, size={size})"}
    assert judged_here("failure <= 1/2", effort=0.1, **keys).verdict == "refuted"


def test_an_update_that_returns_the_next_state():
    def adapted(start, update):
        return Adapter(lambda: start, predict=lambda ones, x: x in ones, update=update)

    keys = {"against": "Online(AllFunctions(2))"}
    played = adapted(frozenset(), lambda ones, x, y: ones | {x} if y else ones)
    assert judged_here("worst(mistakes) == 2", learner=played, **keys).verdict == "verified"
    of_another_type = adapted((), lambda ones, x, y: [*ones, x] if y else ones)
    refused = judged_here("mistakes <= 2", learner=of_another_type, **keys)
    assert refused.verdict == "error" and "update changed nothing" in refused.message


@pytest.mark.parametrize("algorithm", ["run_KV, return_data=true, print_level=3", "run_Lsharp"])
def test_aalpys_options(algorithm):
    keys = {"learner": f"AALpy(aalpy.learning_algs:{algorithm})", "against": "Teacher(DFAs(3))"}
    assert result_of("queries <= 9999", effort=0.01, **keys).verdict == "unrefuted"


# The product's own troubles.


def test_no_folder_for_numbas_cache(monkeypatch):
    import numba.core.caching

    from adversaries.search.exact.kernel import compiled

    def double(x):
        return 2 * x

    def refuse(*arguments):
        raise OSError("no space left")

    monkeypatch.setattr(numba.core.caching.Cache, "_save_overload", refuse)
    assert compiled(double)(2) == 4
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert compiled(double)(3) == 6


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_report_that_cannot_be_printed():
    command = [sys.executable, "-m", "verify", "check", "--claim", "1 <= 2"]
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.strip().endswith("No space left on device")


@settings(max_examples=1)
@given(st.just(2))
def test_an_interval_is_searched_inside_another_hypothesis_test(n):
    assert result_of("x^n < 1", for_={"n": n, "x": "(0, 1)"}, effort=0.03).verdict == "unrefuted"


def test_a_dialogue_too_long_to_hold_is_cut_off(monkeypatch):
    monkeypatch.setattr("adversaries.games.queries.dialogue.MAX_LETTERS", 10_000)
    result = judged_here("queries <= 10^9", learner="LStar()", against="Teacher(DFAs(200))")
    assert result.verdict == "unrefuted" and result.witness["at_least"]


# Names, models and containers that belong to the learner.


class Counting(Constant):
    n = property(lambda self: 10**6)
    e = property(lambda self: 100)


def test_a_learners_property_is_no_symbol_of_a_theorem():
    result = judged_here(theorem="find-s", learner=Counting, against="Online(Monomials(2), 6)")
    assert (result.verdict, result.worst, result.bound) == ("refuted", 6, 3)


def test_a_learners_property_does_not_hide_a_constant():
    with pytest.raises(ValueError, match="both a constant"):
        judged_here("mistakes <= e", learner=Counting, against="Online(Monomials(2), 6)")


class Memoriser:
    def __init__(self, seen=()):
        self.seen = dict(seen)

    def fit(self, X, y):
        return Memoriser(zip(X[:, 0], y, strict=True))

    def predict(self, X):
        return [self.seen.get(x, 0) for x in X[:, 0]]


class Mirrored:
    """Its `fit` returns the model inside it, which predicts on other instances."""

    def fit(self, X, y):
        self.inner = Memoriser().fit(1 - X, y)
        return self.inner

    def predict(self, X):
        return self.inner.predict(1 - X)


class OnlyFits:
    def fit(self, X, y):
        return Memoriser().fit(X, y)


class Inherits(Memoriser):
    pass


class Undecided(OnlyFits):
    def predict(self, X):
        return [0] * len(X)


def test_a_learner_and_a_model_that_both_predict_are_refused():
    result = judged_here(
        "failure <= 0.01", learner=Undecided, against="Sample(Singletons(2), 0.1, size=9)"
    )
    assert result.verdict == "error" and "return self" in result.message


@pytest.mark.parametrize("learner", [Memoriser, Mirrored, OnlyFits, Inherits])
def test_a_fit_that_returns_a_model(learner):
    game = "Sample(Singletons(2), 0.1, size=30, distribution='uniform')"
    result = judged_here("failure <= 0.01", learner=learner, against=game, effort=0.05)
    assert (result.verdict, result.worst) == ("unrefuted", 0)


@pytest.mark.parametrize("base", [Counter, defaultdict, deque, set, np.ndarray, random.Random])
def test_the_attributes_of_a_containers_subclass_are_state(base):
    class Container(base):
        pass

    thing = np.zeros(1).view(Container) if base is np.ndarray else Container()
    thing.t = 0
    before = freeze(thing)
    thing.t = 1
    assert freeze(thing) != before and thaw(freeze(thing)).t == 1


@dataclass(frozen=True)
class SavesLess(Constant):
    age: int = 7

    def __getstate__(self):
        return {"age": 0}


def test_a_copy_keeps_what_getstate_would_drop():
    assert thaw(freeze(SavesLess(3))).age == 3
    result = judged_here("mistakes <= 0", learner=SavesLess(), against=NEVER_ONE)
    assert result.verdict == "verified"


class Timed(Constant):
    def predict(self, x):
        return int(time.time() < 0)


def test_a_learner_that_reads_the_clock_is_not_verified():
    result = judged_here("mistakes <= 0", learner=Timed, against=NEVER_ONE)
    assert result.verdict == "unrefuted" and "clock" in result.notes[0]


def test_the_dimension_chain_is_for_deterministic_learners():
    class Coin(Constant):
        def predict_distribution(self, x):
            return {0: 0.5, 1: 0.5}

    result = judged_here(
        theorem="dimension-chain", learner=Coin, against="Online(Singletons(2), 1)"
    )
    assert result.verdict == "skipped" and "deterministic" in result.message


def test_concepts_that_share_a_generators_loop_variable():
    assert len(Concepts(((lambda x: x >= t) for t in range(4)), range(3))) == 4  # noqa: B023
