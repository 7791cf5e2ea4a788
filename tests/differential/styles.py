"""One learner in many styles of holding its state.

It keeps a number for each point, and predicts by the parity of that and of its age. Age and numbers
run round, and `rule` says how a round changes them, so that each seed gives another learner.
"""

import copy
import dataclasses
import functools
import itertools
import threading
import weakref
from collections import OrderedDict, deque
from random import Random

import numpy as np

POINTS = 3


@functools.cache
def rule(seed, number, age, y):
    rng = Random(f"{seed} {number} {age} {y}")
    return rng.choice([number, rng.randrange(3)]), rng.choice([age, age, (age + 1) % 3])


class Plain:
    def __init__(self, seed):
        self.seed = seed
        self.keep([0] * POINTS, 0)

    def keep(self, numbers, age):
        self.numbers, self.age = numbers, age

    def kept(self):
        return list(self.numbers), self.age

    def predict(self, x):
        numbers, age = self.kept()
        return int(numbers[x] + age) % 2

    def update(self, x, y):
        numbers, age = self.kept()
        numbers[x], age = rule(self.seed, int(numbers[x]), int(age), y)
        self.keep(numbers, age)


class Slots(Plain):
    __slots__ = ("age", "numbers")


class Views(Plain):
    def __init__(self, seed):
        self.seed, self.table = seed, np.zeros(POINTS + 1, int)
        self.numbers, self.ages = self.table[:POINTS], self.table[POINTS:]

    def keep(self, numbers, age):
        self.table[:] = [*numbers, age]

    def kept(self):
        return self.numbers.tolist(), self.ages[0]


MARKS = object(), object(), object()


class Sentinels(Plain):
    def keep(self, numbers, age):
        self.numbers, self.age = numbers, MARKS[age]

    def kept(self):
        return list(self.numbers), next(i for i in (2, 1, 0) if self.age is MARKS[i] or not i)


class Aliases(Plain):
    """Its age is which of its lists are one list."""

    def keep(self, numbers, age):
        self.numbers, self.others = numbers, [numbers if i == age else [*numbers] for i in range(3)]

    def kept(self):
        return list(self.numbers), [other is self.numbers for other in self.others].index(True)


class OrderOfASet(Plain):
    """Multiples of 8 collide in a small set, so the one that was added first comes first."""

    def keep(self, numbers, age):
        self.numbers, self.ages = numbers, {8 * age}
        self.ages.update([0, 8, 16])

    def kept(self):
        return list(self.numbers), next(iter(self.ages)) // 8


class OrderOfADict(Plain):
    def keep(self, numbers, age):
        self.numbers, self.ages = deque(numbers), OrderedDict.fromkeys([age, 0, 1, 2])

    def kept(self):
        return list(self.numbers), next(iter(self.ages))


class Closure(Plain):
    def keep(self, numbers, age):
        self.kept = lambda: (list(numbers), age)


class Generator(Plain):
    def keep(self, numbers, age):
        self.numbers, self.ages = numbers, (age for _ in itertools.count())

    def kept(self):
        return list(self.numbers), next(self.ages)


class Locked(Plain):
    def keep(self, numbers, age):
        self.numbers, self.age, self.lock = numbers, age, age == 2 and threading.Lock()


class DropsItsAge(Plain):
    def __getstate__(self):
        return {**vars(self), "age": 0}


class InACache(Plain):
    @functools.cache  # noqa: B019
    def box(self):
        return [0]

    def keep(self, numbers, age):
        self.numbers, self.box()[0] = numbers, age

    def kept(self):
        return list(self.numbers), self.box()[0]


class StaleCache(Plain):
    predict = functools.cache(Plain.predict)


AGES = weakref.WeakKeyDictionary()


class InATable(Plain):
    def keep(self, numbers, age):
        self.numbers, AGES[self] = numbers, age

    def kept(self):
        return list(self.numbers), AGES[self]


class InAGlobal(Plain):
    def keep(self, numbers, age):
        self.numbers, globals()["AGE"] = numbers, age

    def kept(self):
        return list(self.numbers), globals()["AGE"]


class InTheClass(Plain):
    def keep(self, numbers, age):
        self.numbers, InTheClass.age = numbers, age


class InALibrary(Plain):
    def keep(self, numbers, age):
        self.numbers, copy.age_of_a_learner = numbers, age

    def kept(self):
        return list(self.numbers), copy.age_of_a_learner


class LearnsInPredict(Plain):
    def predict(self, x):
        said = super().predict(x)
        self.keep(self.numbers, rule(self.seed, x, self.age, 2)[1])
        return said


class SeededGenerator(Plain):
    def __init__(self, seed):
        super().__init__(seed)
        self.rng = Random(seed)

    def predict(self, x):
        return super().predict(x) ^ (self.rng.random() < 0.3)


@dataclasses.dataclass(frozen=True)
class Immutable:
    seed: int
    numbers: tuple = (0,) * POINTS
    age: int = 0

    def predict(self, x):
        return (self.numbers[x] + self.age) % 2

    def update(self, x, y):
        number, age = rule(self.seed, self.numbers[x], self.age, y)
        return Immutable(self.seed, (*self.numbers[:x], number, *self.numbers[x + 1 :]), age)


STYLES = [Plain, *Plain.__subclasses__(), Immutable]
