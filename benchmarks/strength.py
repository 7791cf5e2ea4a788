"""The most mistakes found on large games, by each rival and by tightbound.

python benchmarks/strength.py [SECONDS for each rival, 10 by default]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import rivals
import zoo
from tabulate import tabulate

from adversaries import Experts, Online
from learners import Disjunctions, FindS, Monomials, WeightedMajority, Winnow
from verify import Claim, check

RIVALS = (rivals.with_hypothesis, rivals.random_testing, rivals.plain_bisection)


def winnow(n, k):
    """Promotions, and the eliminations that the weight they add can pay for, cap the mistakes."""
    doublings, theta = n.bit_length() - 1, n // 2
    ceiling = k * doublings + (n - k + k * (theta * doublings - n + 1)) // (theta + 1)
    players = Winnow(n, 2, theta), zoo.Winnow, Online(Disjunctions(n, k))
    return f"Winnow {n}, {k}", "winnow", n, *players, ceiling


def majority(n, m, worst=None):
    players = WeightedMajority(n, 0.5, "mistakes"), zoo.OnMistakesOnly, Experts(n, m)
    return f"Weighted Majority {n}, {m}", "weighted-majority", n, *players, worst


def find_s(n):
    return f"Find-S {n}", "find-s", n, FindS(n), zoo.FindS, Online(Monomials(n)), n + 1


ROWS = [
    winnow(64, 3),
    winnow(256, 4),
    winnow(1024, 4),
    majority(16, 1, 10),
    majority(256, 8),
    find_s(256),
]


def ours(row, *, black_box=False, effort=1):
    _, theorem, n, built_in, own, game, _ = row
    let = {"m": game.best, "beta": 0.5} if isinstance(game, Experts) else {}
    let |= {"alpha": 2, "theta": n // 2} if theorem == "winnow" else {}
    learner = own(n) if black_box else built_in
    return Claim(theorem=theorem, learner=learner, against=game, let=let, effort=effort)


def by_rival(seconds, rival, row):
    return rivals.best_of(rival, partial(row[4], row[2]), row[5], seconds)


if __name__ == "__main__":
    seconds = float(sys.argv[1]) if sys.argv[1:] else 10
    columns = {"game": [row[0] for row in ROWS], "true worst": [row[-1] for row in ROWS]}
    with ProcessPoolExecutor() as pool:
        found = {r.__name__: pool.map(partial(by_rival, seconds, r), ROWS) for r in RIVALS}
        columns |= {name: list(values) for name, values in found.items()}
    for name, options in {
        "default": {},
        "black box": {"black_box": True},
        "effort 10": {"effort": 10},
    }.items():
        results = check(ours(row, **options) for row in ROWS).results
        columns[name] = [f"{r.worst} ({r.seconds:.0f} s)" for r in results]
    columns["bound"] = [round(r.bound, 1) for r in results]
    print(tabulate(columns, "keys", missingval="?"))
