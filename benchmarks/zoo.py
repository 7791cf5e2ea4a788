"""Learners with one realistic bug each, which breaks their bound, and sound ones beside them."""

from collections import deque
from dataclasses import dataclass
from itertools import compress

import numpy as np

np.seterr(all="ignore")


class Winnow:
    def __init__(self, n):
        self.w, self.theta = [1] * n, n / 2

    def predict(self, x):
        return sum(compress(self.w, x)) > self.theta

    def promoted(self, w):
        return 2 * w

    def update(self, x, y):
        if self.predict(x) != y:
            self.learn(x, y)

    def learn(self, x, y):
        for i in compress(range(len(self.w)), x):
            self.w[i] = self.promoted(self.w[i]) if y else 0


class FiresAtTheta(Winnow):
    def predict(self, x):
        return sum(compress(self.w, x)) >= self.theta


class AddsOne(Winnow):
    def promoted(self, w):
        return w + 1


class TimidRate(Winnow):
    def promoted(self, w):
        return 1.5 * w


class ClipsAtTheta(Winnow):
    def promoted(self, w):
        return min(2 * w, self.theta)


class LowThreshold(Winnow):
    def __init__(self, n):
        self.w, self.theta = [1] * n, n / 16


class HighThreshold(Winnow):
    def __init__(self, n):
        self.w, self.theta = [1] * n, n * n / 2


class SkipsLast(Winnow):
    def learn(self, x, y):
        super().learn(x[:-1], y)


class SkipsFirst(Winnow):
    def learn(self, x, y):
        super().learn((0, *x[1:]), y)


class PromotesWhenRight(Winnow):
    def update(self, x, y):
        if y or self.predict(x):
            self.learn(x, y)


class LearnsLastExample(Winnow):
    last = None

    def update(self, x, y):
        if self.predict(x) != y:
            self.learn(self.last or x, y)
        self.last = x


class NeverClearsCache(Winnow):
    def __init__(self, n):
        super().__init__(n)
        self.cache = {}

    def predict(self, x):
        return self.cache.setdefault(x, super().predict(x))


class EliminatesOne(Winnow):
    def learn(self, x, y):
        if y:
            return super().learn(x, y)
        self.w[max(compress(range(len(x)), x), key=self.w.__getitem__)] = 0
        return None


class RestartsEachEpoch(Winnow):
    age = 0

    def update(self, x, y):
        super().update(x, y)
        self.age = (self.age + 1) % 1000
        if not self.age:
            self.w = [1] * len(self.w)


class NumpyWinnow(Winnow):
    dtype = np.int64

    def __init__(self, n):
        self.w, self.theta = np.ones(n, self.dtype), n / 2

    def predict(self, x):
        return self.w[np.array(x, bool)].sum() > self.theta

    def learn(self, x, y):
        self.w[np.array(x, bool)] *= 2 * y


class ByteWeights(NumpyWinnow):
    dtype = np.uint8


class Majority:
    """Weighted Majority with beta = 1/2, on counts of errors."""

    def __init__(self, n):
        self.errors = [0] * n

    def weights(self):
        worst = max(self.errors)
        return [1 << (worst - e) for e in self.errors]

    def predict(self, x):
        w = self.weights()
        return sum(compress(w, x)) >= sum(compress(w, [not vote for vote in x]))

    def update(self, x, y):
        self.errors = [e + (vote != y) for e, vote in zip(self.errors, x, strict=True)]


class OnMistakesOnly(Majority):
    def update(self, x, y):
        if self.predict(x) != y:
            super().update(x, y)


class Rescaled(Majority):
    def weights(self):
        best = min(self.errors)
        return [0.5 ** (e - best) for e in self.errors]


class Headcount(Majority):
    def weights(self):
        return [1] * len(self.errors)


class Underflows(Majority):
    def weights(self):
        return [0.5**e for e in self.errors]


class UnderflowsInSingles(Majority):
    def weights(self):
        return (np.float32(0.5) ** np.array(self.errors, np.float32)).tolist()


class IntegerWeights(Majority):
    def weights(self):
        return [1024 >> e for e in self.errors]


class Floored(Majority):
    def weights(self):
        return [max(0.5**e, 1e-6) for e in self.errors]


class IgnoresItsRate(Majority):
    def weights(self):
        return [0.7**e for e in self.errors]


class DropsLastExpert(Majority):
    def weights(self):
        return super().weights()[:-1]


class TiesWithinTolerance(Underflows):
    def predict(self, x):
        w = self.weights()
        return 2 * sum(compress(w, x)) >= sum(w) - 1e-9


class ComparesWithItself(Majority):
    def update(self, x, y):
        super().update(x, self.predict(x))


class LearnsFromOnes(Majority):
    def update(self, x, y):
        if y:
            super().update(x, y)


class ByteCounters(Majority):
    def update(self, x, y):
        super().update(x, y)
        self.errors = [e % 256 for e in self.errors]


class Overflows(Majority):
    """Doubles the experts that are right, which is the same until floats run out."""

    def __init__(self, n):
        self.w = [1.0] * n

    def weights(self):
        return self.w

    def update(self, x, y):
        self.w = [2 * w if vote == y else w for w, vote in zip(self.w, x, strict=True)]


class Window(Majority):
    def __init__(self, n):
        super().__init__(n)
        self.recent = deque()

    def update(self, x, y):
        super().update(x, y)
        self.recent.append(bytes(vote != y for vote in x))
        if len(self.recent) > 100:
            self.errors = [
                e - old for e, old in zip(self.errors, self.recent.popleft(), strict=True)
            ]


class FindS:
    def __init__(self, n):
        self.literals = [(i, bit) for i in range(n) for bit in (0, 1)]

    def predict(self, x):
        return all(x[i] == bit for i, bit in self.literals)

    def update(self, x, y):
        if y:
            self.literals = [(i, bit) for i, bit in self.literals if x[i] == bit]


class DeletesOneLiteral(FindS):
    def update(self, x, y):
        if y and not self.predict(x):
            self.literals.remove(next((i, bit) for i, bit in self.literals if x[i] != bit))


class LearnsFromNegatives(FindS):
    def update(self, x, y):
        super().update(x, 1)


class OneWordOfBits(FindS):
    def __init__(self, n):
        super().__init__(min(n, 64))


class Bisects:
    """Halving on thresholds: those from low to high are left."""

    def __init__(self, n):
        self.low, self.high = 0, n

    def predict(self, x):
        return 2 * x + 1 >= self.low + self.high

    def update(self, x, y):
        self.low, self.high = (
            (self.low, min(self.high, x)) if y else (max(self.low, x + 1), self.high)
        )


class KeepsRefutedThreshold(Bisects):
    def update(self, x, y):
        super().update(x - (not y), y)


class MedianOffByOne(Bisects):
    def predict(self, x):
        return x >= self.high or (x >= self.low and super().predict(x - 1))


class MidpointOverflows(Bisects):
    def predict(self, x):
        return x >= self.high or (x >= self.low and 2 * x + 1 >= (self.low + self.high) % 256)


@dataclass(frozen=True)
class Case:
    learner: type
    theorem: str
    against: str
    values: dict


def winnow(learner, n=64, k=2):
    values = {"n": n, "k": k, "alpha": 2, "theta": "n/2"}
    return Case(learner, "winnow-standard", "Online(Disjunctions(n, k))", values)


def majority(learner, m, n=8):
    return Case(learner, "weighted-majority", "Experts(n, m)", {"n": n, "m": m, "beta": 0.5})


def find_s(learner, n=32):
    return Case(learner, "find-s", "Online(Monomials(n))", {"n": n})


def halving(learner, n):
    return Case(learner, "halving", "Online(Thresholds(n))", {"n": n})


BUGGY = [
    *map(winnow, (AddsOne, ClipsAtTheta, HighThreshold, SkipsLast)),
    *map(winnow, (SkipsFirst, PromotesWhenRight, LearnsLastExample, NeverClearsCache)),
    *map(winnow, (EliminatesOne, RestartsEachEpoch)),
    winnow(LowThreshold, k=1),
    winnow(TimidRate, n=256),
    winnow(ByteWeights, n=512),
    *(majority(kind, 1) for kind in (Headcount, DropsLastExpert, ComparesWithItself)),
    *(majority(kind, 0) for kind in (LearnsFromOnes, ByteCounters, Overflows, Window)),
    majority(IgnoresItsRate, 0, n=32),
    majority(IntegerWeights, 12),
    majority(Floored, 25),
    majority(TiesWithinTolerance, 40),
    majority(UnderflowsInSingles, 200),
    majority(Underflows, 1200),
    *map(find_s, (DeletesOneLiteral, LearnsFromNegatives)),
    find_s(OneWordOfBits, n=70),
    halving(KeepsRefutedThreshold, 1000),
    halving(MedianOffByOne, 1022),
    halving(MidpointOverflows, 200),
]
SOUND = [
    *map(winnow, (Winnow, FiresAtTheta)),
    winnow(NumpyWinnow, n=512),
    majority(Majority, 25),
    majority(OnMistakesOnly, 1),
    majority(Rescaled, 1200),
    find_s(FindS, n=70),
    halving(Bisects, 1022),
]
