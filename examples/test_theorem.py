"""A theorem as a regression test."""

from verify import Claim, assert_holds


class MyHalving:
    def __init__(self, C):
        self.alive = list(C)

    def predict(self, x):
        return 2 * sum(c(x) for c in self.alive) >= len(self.alive)

    def update(self, x, y):
        self.alive = [c for c in self.alive if c(x) == y]


def test_my_halving_keeps_the_halving_bound():
    classes = {"C": ["Intervals(6)", "EveryClass(2)"]}
    assert_holds(Claim(theorem="halving", learner=MyHalving, against="Online(C)", for_=classes))
