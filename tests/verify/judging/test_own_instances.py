"""Users' code gets the instances and actions that users' code gave, whatever their type."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from learners import Adapter, Concepts
from tests.helpers import judged_here

INSTANCES = [
    [0, 1],
    [[0], (1,)],
    np.array([0, 1]),
    np.array([[0.5], [0.7]], np.float32),
    (np.uint8(200), np.uint8(100)),
    np.bool_(True),
    np.int64(7),
    np.float32(0.7),
    np.str_("a"),
    (np.array([1, 5]), 2),
    np.array([math.nan, 0]),
    math.inf,
]
NO_LISTS = [x for x in INSTANCES if not isinstance(x, list) and "nan" not in repr(x)]


class Repeats:
    """Offers one instance twice, with the label 1, and insists on getting it back."""

    def __init__(self, x):
        self._x = x

    def start(self):
        return 0

    def moves(self, played):
        return [(self._x, 1)] if played < 2 else []

    def play(self, played, x, y):
        assert repr(x) == repr(self._x)
        return played + 1


class Recognises:
    """Predicts 1 for one spelling of an instance, and then spoils the instance if it can."""

    def __init__(self, x):
        self.spelling = repr(x)

    def predict(self, x):
        return int(repr(x) == self.spelling)

    def update(self, x, y):
        if isinstance(x, list | np.ndarray):
            x[0] = 9


@pytest.mark.parametrize("x", INSTANCES, ids=repr)
def test_a_learner_and_its_game_get_the_games_instance(x):
    keys = {"learner": Recognises(x), "against": Repeats(x), "effort": 0.02}
    assert judged_here("mistakes <= 0", **keys).verdict == "verified"
    assert judged_here("worst(mistakes) >= 1", **keys).verdict == "refuted"


@pytest.mark.parametrize("x", NO_LISTS, ids=repr)
def test_concepts_and_learners_get_the_domains_instance(x):
    C = Concepts([Recognises(x).predict], [x, "other"])
    assert [c(x) for c in C] == [1]
    keys = {"learner": Recognises(x), "against": "Online(C)", "effort": 0.02}
    assert judged_here("mistakes <= 0", for_={"C": C}, **keys).verdict == "verified"


@pytest.mark.parametrize("x", NO_LISTS, ids=repr)
def test_a_query_learner_gets_the_domains_instance(x):
    class Asks:
        def learn(self, member, equivalent):
            counterexample = equivalent(lambda x: 0)
            assert member(counterexample) == 1
            return Recognises(counterexample).predict

    C = Concepts([Recognises(x).predict], [x, "other"])
    keys = {"learner": Asks, "against": "Teacher(C)", "effort": 0.02}
    assert judged_here("queries == 2", for_={"C": C}, **keys).verdict == "verified"


def test_concepts_get_numpys_numbers_in_a_usual_domain_too():
    C = Concepts([lambda x: ~(x > 0)], np.arange(2))
    assert [[c(x) for x in C.domain] for c in C] == [[1, 0]]


def test_domains_differ_if_the_types_of_their_instances_do():
    domains = [Concepts([bool], xs).domain for xs in ([1, 2], [1.0, 2.0], np.array([1, 2]), [1, 2])]
    assert [domain == domains[0] for domain in domains] == [True, False, False, True]


def test_a_named_form_of_input_is_made_from_plain_data():
    learner = Adapter(Recognises((-1, 1)), inputs="signs")
    keys = {"learner": learner, "against": Repeats(np.array([0, 1], np.uint8)), "effort": 0.02}
    assert judged_here("mistakes <= 0", **keys).verdict == "verified"


def test_a_built_in_learner_computes_with_plain_data():
    game = Repeats(np.array([16, 0], np.uint8))  # in uint8, 16 * 16 is 0
    keys = {"learner": "Perceptron(2)", "against": game, "effort": 0.02}
    plain = {**keys, "against": Repeats((16, 0))}
    assert judged_here("mistakes <= 2", **keys).worst == judged_here("mistakes <= 2", **plain).worst


class Stays:
    def __init__(self, action):
        self.action = action

    def act(self):
        return self.action

    def update(self, feedback):
        pass


class Charges:
    """A game of regret with one move, in which the comparator loses `best` a round."""

    rounds = 3

    def __init__(self, loss, best):
        self._loss, self._best = loss, best

    def moves(self, past):
        return [0]

    def loss(self, action, move):
        return self._loss(action)

    def feedback(self, action, move):
        return 0

    def best_loss(self, past):
        return self._best * len(past)


def test_a_game_of_regret_gets_a_float32_as_such():
    game = Charges(lambda action: int(action[0] < 0.7), best=0)
    learner = Stays(np.array([0.7], np.float32))
    assert judged_here("regret <= 0", learner=learner, against=game).verdict == "verified"


@pytest.mark.parametrize(
    ("action", "loss"),
    [(np.full(3, 1 / 3, np.float32), math.fsum), ([0.0], lambda action: np.float32(1 + 1e-7))],
)
def test_the_rounding_of_a_float32_refutes_nothing(action, loss):
    keys = {"learner": Stays(action), "against": Charges(loss, best=1)}
    assert judged_here("regret <= 0", **keys).verdict == "unrefuted"
    assert judged_here("regret <= -1/1000", **keys).verdict == "refuted"


GAME = """
import numpy as np

class Game:
    def start(self): return 0
    def moves(self, played): return [] if played == 2 else [({x}, 1)]
    def play(self, played, x, y): return played + 1

class Class:
    concepts, domain = [lambda x: 1], [{x}]

class Never:
    def predict(self, x): return 0
    def update(self, x, y): pass

class Fails(Never):
    def predict(self, x): raise ValueError("as planned")
"""


def claim_file(write, x, learner, game):
    write("mine.py", GAME.format(x=x))
    claim = f'claim = "mistakes <= 1"\nlearner = "mine.py:{learner}()"\nagainst = "{game}"'
    return write("c.toml", f"[c]\n{claim}")


@pytest.mark.parametrize("game", ["mine.py:Game()", "Online(mine.py:Class(), 2)"])
@pytest.mark.parametrize("x", ["np.array([0.5, 2])", "(np.bool_(1), float('inf'))"])
def test_a_refutation_replays_and_is_not_exported_with_other_instances(x, game, cli, write):
    claims = claim_file(write, x, "Never", game)
    assert cli("check", claims, "--out", "r.json")[0] == 1
    assert cli("replay", "r.json", claims)[0] == 0
    cli("check", claims, "--out", "test_bug.py")
    assert "cannot be written out" in claims.with_name("test_bug.py").read_text()


def test_a_crash_in_a_users_game_is_explained(cli, write):
    claims = claim_file(write, "[0, 1]", "Fails", "mine.py:Game()")
    cli("check", claims, "--out", "r.json")
    assert "The learner failed: predict raised ValueError" in cli("explain", "r.json", "--trust")[1]


ALIKE = """
import numpy as np

class Thing:
    def __init__(self, price): self.price = price

class Forks:
    def start(self): return ()
    def moves(self, past): return [] if len(past) == 2 else [(x, 0) for x in {xs}]
    def play(self, past, x, y): return (*past, repr(x))

class Picky:
    seen = 0
    def predict(self, x): return int(repr(x) == repr({xs}[-1 - self.seen]))
    def update(self, x, y): self.seen += 1

class Prices:
    rounds = 3
    def moves(self, past): return [Thing(0), Thing(200)]
    def loss(self, action, thing): return np.uint8(thing.price)
    def feedback(self, action, thing): return 0
    def best_loss(self, past): return 0

class Idle:
    def act(self): return [0]
    def update(self, feedback): pass
"""


@pytest.mark.parametrize(
    ("xs", "claim", "learner", "game", "is_exported"),
    [
        ("[[1, 0], (1, 0), np.array([1, 0])]", "mistakes <= 1", "Picky", "Forks", False),
        ("[1, True]", "mistakes <= 1", "Picky", "Forks", True),
        ("[]", "regret < 600", "Idle", "Prices", True),
    ],
)
def test_moves_that_look_alike_stay_apart(xs, claim, learner, game, is_exported, cli, write):
    write("mine.py", ALIKE.format(xs=xs))
    players = f'learner = "mine.py:{learner}()"\nagainst = "mine.py:{game}()"'
    claims = write("c.toml", f'[c]\nclaim = "{claim}"\n{players}')
    assert cli("check", claims, "--out", "r.json")[0] == 1
    assert cli("replay", "r.json", claims)[0] == 0
    cli("check", claims, "--out", "test_bug.py")
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert ("test_1_c - assert" if is_exported else "no tests ran") in tested.stdout


class Offers:
    rounds = 1

    def __init__(self, x):
        self._x = x

    def start(self):
        return 0

    def moves(self, position):
        return [(self._x, 1)]

    def play(self, position, x, y):
        return 0


@pytest.mark.parametrize(
    "learner, fitting, misfits",
    [
        ("Winnow(2, 2, 2)", [(1, 0), [True, False], np.ones(2)], [1, (1, 0, 1), (2, 0), "10"]),
        ("Halving(Thresholds(4))", [3, np.int64(1)], [9, 2.5]),
        ("Perceptron(2)", [(Fraction(1, 2), 3), np.ones(2)], [1, (1.0,), ("1", "0")]),
    ],
)
def test_a_built_in_learner_is_shown_only_instances_that_it_takes(learner, fitting, misfits):
    for x in fitting:
        assert (
            judged_here("mistakes <= 1", learner=learner, against=Offers(x)).verdict == "verified"
        )
    for x in misfits:
        result = judged_here("mistakes <= 1", learner=learner, against=Offers(x))
        assert result.verdict == "error" and "but the game offers" in result.message
