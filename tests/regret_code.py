"""Games and learners of regret as users write them, some with a slip."""

import functools
import hashlib
import math
import random
from fractions import Fraction

import numpy as np
from numpy.random import default_rng as make_noise


class Listed:
    """A game of full information on a few given vectors, against a few given points."""

    def __init__(self, vectors, points, rounds):
        self.vectors, self.points, self.rounds = vectors, points, rounds

    def moves(self, past):
        return self.vectors

    def loss(self, x, g):
        return sum(a * b for a, b in zip(x, g, strict=True))

    def feedback(self, x, g):
        return g

    def best_loss(self, past):
        return min(sum(self.loss(u, g) for g in past) for u in self.points)


class ListedArms:
    """A bandit game on a few given rows of losses. No row may come twice running."""

    quantities = ("kinds",)

    def __init__(self, rows, rounds):
        self.rows, self.rounds, self.actions = rows, rounds, len(rows[0])

    def moves(self, past):
        return [row for row in self.rows if not past or row != past[-1]]

    def loss(self, arm, row):
        return row[arm]

    feedback = loss

    def kinds(self, past):
        return len({tuple(row) for row in past})


class Noisy(ListedArms):
    def loss(self, arm, row):
        return random.random()


class Descent:
    """Gradient descent on the unit ball, or with `projects` false on all of space."""

    def __init__(self, n, eta, projects=True):
        self.x, self.eta, self.projects = np.zeros(n), eta, projects

    def act(self):
        return self.x

    def update(self, g):
        self.x -= self.eta * np.array(g)
        self.x /= max(1, np.linalg.norm(self.x)) if self.projects else 1


class Leader:
    def __init__(self, n):
        self.totals = [0] * n

    def act(self):
        return [int(i == self.totals.index(min(self.totals))) for i in range(len(self.totals))]

    def update(self, losses):
        self.totals = [total + loss for total, loss in zip(self.totals, losses, strict=True)]


class Always:
    def __init__(self, action):
        self.action = action

    def act(self):
        return self.action

    def update(self, *feedback):
        pass


class NotANumber(Always):
    def __init__(self):
        super().__init__([math.nan, 0])


class Jitter(Always):
    def act(self):
        return [random.random(), 0]


class Switcher:
    """Favours one of two arms, and changes sides after a loss on it. It computes exactly."""

    def __init__(self):
        self.side = 0

    def act(self):
        return [Fraction(3, 4), Fraction(1, 4)][:: 1 - 2 * self.side]

    def update(self, arm, loss):
        self.side ^= arm == self.side and loss > 0


class HiddenCount(Switcher):
    """Holds a count in a cache, where no copy of the object shows it."""

    def __init__(self):
        super().__init__()
        _count.cache_clear()

    def update(self, arm, loss):
        _count(_count.cache_info().currsize)
        if _count.cache_info().currsize < 3:
            super().update(arm, loss)


@functools.cache
def _count(number):
    return number


class Coin:
    """Picks one arm for good. Half of its plays have the greatest regret, and half have none."""

    def __init__(self, seed=None):
        self.arm = random.Random(seed).randrange(2)

    def act(self):
        return self.arm

    def update(self, arm, loss):
        pass


class GlobalCoin(Coin):
    def __init__(self):
        self.arm = random.randrange(2)


class ReseededCoin(GlobalCoin):
    def __init__(self):
        random.seed(1)
        super().__init__()


class UnseededCoin(Coin):
    def __init__(self):
        self.arm = int(np.random.default_rng().integers(2))


class CoinOfChances(GlobalCoin):
    def act(self):
        return [self.arm, 1 - self.arm]


class Shared:
    """Its plays are not independent, since they add to one list."""

    pulls = []  # noqa: RUF012

    def act(self):
        return len(self.pulls) // 7 % 2

    def update(self, arm, loss):
        self.pulls.append(arm)


class Greedy:
    """Tries each of two arms once, and then never explores."""

    def __init__(self):
        self.pulls, self.totals = [0, 0], [0, 0]

    def act(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        return int(self.totals[1] / self.pulls[1] < self.totals[0] / self.pulls[0])

    def update(self, arm, loss):
        self.pulls[arm] += 1
        self.totals[arm] += loss


class Brittle(Switcher):
    def update(self, arm, loss):
        self.side += arm
        return 1 / (3 - self.side)

    def act(self):
        return [0.5, 0.5]


GENERATOR = np.random.default_rng(0)


class SeldomOther(Always):
    """One in a million takes the second arm. They share a seeded generator."""

    def __init__(self):
        super().__init__([0, 1] if GENERATOR.random() < 1e-6 else [1, 0])

    def predict(self, x):
        return self.action[1]


class NeedsASeed(Coin):
    def __init__(self, seed):
        super().__init__(seed)


class Perturbed(Leader):
    """Follows the perturbed leader, which in expectation is EG at the rate 1/4."""

    def __init__(self):
        super().__init__(2)
        self.totals = list(-4 * np.random.default_rng(0).gumbel(size=2))


class PerturbedOneByOne(Leader):
    def __init__(self):
        self.totals = [-4 * np.random.default_rng(i).gumbel() for i in range(2)]


def _noise():
    return list(-4 * np.random.default_rng(0).gumbel(size=2))


class PerturbedByAHelper(Leader):
    def __init__(self):
        self.totals = _noise()


def perturbed_by_its_maker():
    learner = Leader(2)
    learner.totals = _noise()
    return learner


class PerturbedUnderAnotherName(Leader):
    def __init__(self):
        self.totals = list(-4 * make_noise(0).gumbel(size=2))


class PerturbedByALibrary(Leader):
    def __init__(self):
        from scipy.stats import gumbel_r

        self.totals = list(-4 * gumbel_r.rvs(size=2, random_state=0))


class PerturbedLate(Leader):
    """It draws only after more rounds than a trial has."""

    played = 0

    def __init__(self):
        super().__init__(2)

    def update(self, losses):
        super().update(losses)
        self.played += 1
        if self.played == 100:
            self.totals = list(np.add(self.totals, make_noise(0).gumbel(size=2)))


DRAWN_ON_IMPORT = {"noise": -4 * make_noise(0).gumbel(size=(20, 2))}


class PerturbedByATable(Leader):
    def __init__(self):
        self.totals = list(DRAWN_ON_IMPORT["noise"][0])


@functools.cache
def _shuffled():
    from sklearn.utils import shuffle

    return shuffle([0, 0.5], random_state=0)


class PerturbedFromACache(Leader):
    def __init__(self):
        self.totals = list(_shuffled())


class PerturbedByAHash(Leader):
    def __init__(self):
        self.totals = [byte / 256 for byte in hashlib.sha256().digest()[:2]]


SCHEDULE = [1 / t for t in range(1, 20)]


class LeaderWithASchedule(Leader):
    def __init__(self):
        self.totals, self.rates, self.ones = [0, 0], SCHEDULE, np.ones(20)


class LeaderOnArrays(Leader):
    """It draws nothing, and calls into libraries."""

    def __init__(self):
        self.totals = np.zeros(2)

    def act(self):
        from scipy.special import softmax

        return softmax(-1e6 * self.totals)

    def update(self, losses):
        self.totals = np.einsum("ij->j", np.stack([self.totals, losses]))


class Unnormalised:
    """Exponential weights that underflow, after which it plays equal chances."""

    def __init__(self):
        self.weights = [1.0, 1.0]

    def act(self):
        total = sum(self.weights)
        return [w / total for w in self.weights] if total else [0.5, 0.5]

    def update(self, losses):
        self.weights = [w * math.exp(-loss) for w, loss in zip(self.weights, losses, strict=True)]


class WithEpsilon:
    """AdaGrad on [-1, 1]."""

    def __init__(self):
        self.x = self.squares = 0

    def act(self):
        return [self.x]

    def update(self, g):
        self.squares += g[0] ** 2
        self.x = max(-1, min(1, self.x - g[0] / (math.sqrt(self.squares) + 1e-6)))


class ByType(ListedArms):
    """Its moves are equal, but of different types."""

    def __init__(self, other):
        self.rows, self.rounds, self.actions = [1, other], 3, 2

    def moves(self, past):
        return self.rows

    def loss(self, arm, move):
        return int(arm == 0 and type(move) is not int)

    feedback = loss
