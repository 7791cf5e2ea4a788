"""Learners and games as users write them, sound and unsound."""

import ctypes
import os
import random
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np


class Winnow:
    def __init__(self, n):
        self.w, self.theta = [1] * n, n / 2

    def predict(self, x):
        return sum(w * b for w, b in zip(self.w, x, strict=True)) > self.theta

    def update(self, x, y):
        if self.predict(x) != y:
            self.w = [w * 2 * y if b else w for w, b in zip(self.w, x, strict=True)]


class Remembers(Winnow):
    """`update` relies on what `predict` left behind."""

    def predict(self, x):
        self.said = super().predict(x)
        return self.said

    def update(self, x, y):
        if vars(self).pop("said") != y:
            self.w = [w * 2 * y if b else w for w, b in zip(self.w, x, strict=True)]


class Locked(Winnow):
    def __init__(self, n):
        super().__init__(n)
        self.lock = threading.Lock()


class Counts(Winnow):
    steps = 0

    def update(self, x, y):
        self.steps += 1
        super().update(x, y)


class Signed:
    def __init__(self, n):
        self.inner = Winnow(n)

    def guess(self, x):
        answer = 2 * self.inner.predict(x) - 1
        x[:] = 7
        return answer

    def learn(self, x, y):
        self.inner.update([int(bit) for bit in x], (y + 1) // 2)


class Chatty(Winnow):
    def update(self, x, y):
        print("learning")
        os.write(1, b"really")
        super().update(x, y)


class ClassState(Winnow):
    def __init__(self, n):
        ClassState.w, self.theta = [1] * n, n / 2

    def update(self, x, y):
        if self.predict(x) != y:
            ClassState.w = [w * 2 * y if b else w for w, b in zip(self.w, x, strict=True)]


AGE = 0


class GlobalAge(Winnow):
    """Goes wrong so late that no short trial shows it."""

    def __init__(self, n):
        global AGE
        super().__init__(n)
        AGE = 0

    def predict(self, x):
        return super().predict(x) and AGE < 10**6

    def update(self, x, y):
        global AGE
        AGE += 1
        super().update(x, y)


class Captures(Winnow):
    def __init__(self, n):
        super().__init__(n)
        self.predict = lambda x: Winnow.predict(self, x)


class Restarts(Winnow):
    """Forgets everything every 100 rounds, by a counter that pickling drops."""

    def __init__(self, n):
        super().__init__(n)
        self.age = 0

    def tick(self):
        self.age += 1
        return self.age

    def update(self, x, y):
        super().update(x, y)
        if self.tick() % 100 == 0:
            self.w = [1] * len(self.w)

    def __getstate__(self):
        return {**vars(self), "age": 0}


class RestartsByClosure(Restarts):
    def __init__(self, n):
        super().__init__(n)
        age = 0

        def tick():
            nonlocal age
            age = (age + 1) % 100
            return age

        self.tick = tick


class RestartsByView(Restarts):
    def __init__(self, n):
        super().__init__(n)
        self.buffer = np.zeros(2)
        self.view = self.buffer[:1]

    def tick(self):
        self.view += 1
        return self.buffer[0] or 1


class Explores(Winnow):
    def predict(self, x):
        return super().predict(x) ^ (np.random.random() < 1e-12)


class Guesses(Winnow):
    def predict(self, x):
        return random.SystemRandom().random() < 0.5


class Breaks(Winnow):
    """Does something dreadful once a weight has been doubled."""

    def __init__(self, n, how):
        super().__init__(n)
        self.how = how

    def predict(self, x):
        return DREADFUL[self.how]() if max(self.w) > 1 else super().predict(x)


def spin():
    while True:
        pass


def start_a_child_and_sleep():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path("pids").write_text(f"{os.getpid()} {child.pid}")
    time.sleep(600)


DREADFUL = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit(0),
    "die": lambda: os._exit(7),
    "die quietly": lambda: os._exit(0),
    "segfault": lambda: ctypes.string_at(0),
    "nan": lambda: float("nan"),
    "eat": lambda: [bytearray(10**11)],
    "hang": spin,
    "hang in C": lambda: sum(range(10**15)),
    "sleep": start_a_child_and_sleep,
}


class Lies:
    """A game: the label is the first bit, but the adversary may lie a few times."""

    quantities = ("told",)

    def __init__(self, lies):
        self.lies = lies

    def start(self):
        return {"told": 0}

    def moves(self, position):
        for x in [0, 0], [0, 1], [1, 0], [1, 1]:
            yield x, x[0]
            if position["told"] < self.lies:
                yield x, 1 - x[0]

    def play(self, position, x, y):
        position["told"] += y != x[0]
        return position

    def told(self, position):
        return position["told"]


class FirstBit:
    def predict(self, x):
        return x[0]

    def update(self, x, y):
        pass


class LastOnly:
    """A batch learner that remembers one example."""

    def fit(self, X, y):
        self.label = y[-1]

    def predict(self, X):
        return [self.label] * len(X)


class Trusting:
    def learn(self, oracle):
        positive = oracle(lambda x, y: y == 1, 0.5, 0.1)
        return lambda x: positive is not None and positive > 0.5


class FirstConsistent:
    def __init__(self, C):
        self.alive = list(C)

    def predict(self, x):
        return self.alive[0](x)

    def update(self, x, y):
        self.alive = [c for c in self.alive if c(x) == y]
