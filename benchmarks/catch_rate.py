"""How many planted bugs are caught, by tightbound and by its rivals in the same CPU time.

python benchmarks/catch_rate.py [--no-rivals]
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import rivals
import zoo
from tabulate import tabulate

from verify import Claim, check
from verify.claims.points import points_of
from verify.claims.problem import Problem

RIVALS = (rivals.with_hypothesis, rivals.random_testing)


def claim_about(case):
    keys = {"theorem": case.theorem, "learner": case.learner, "against": case.against}
    return Claim(**keys, let=case.values, name=case.learner.__name__)


def catches(rival, case, bound, seconds):
    game = Problem(points_of(claim_about(case))[0]).game
    make = partial(case.learner, case.values["n"])
    return rivals.best_of(rival, make, game, seconds, math.floor(bound) + 1) > bound


if __name__ == "__main__":
    cases = [*zoo.BUGGY, *zoo.SOUND]
    results = check(map(claim_about, cases)).results
    bugs = results[: len(zoo.BUGGY)]
    rows = [[r.claim, r.verdict, r.worst, r.bound, r.method, r.seconds] for r in results]
    header = ["learner", "verdict", "worst", "bound", "method", "CPU s"]
    caught = {"tightbound": sum(r.verdict == "refuted" for r in bugs)}
    # A rival gets the product's time for a whole search, even where a loop ended that early.
    seconds = [max(r.seconds, *(sound.seconds for sound in results[len(bugs) :])) for r in bugs]
    for rival in RIVALS if "--no-rivals" not in sys.argv else ():
        with ProcessPoolExecutor() as pool:
            found = list(
                pool.map(partial(catches, rival), zoo.BUGGY, [r.bound for r in bugs], seconds)
            )
        header.append(rival.__name__)
        caught[rival.__name__] = sum(found)
        for row, is_caught in zip(rows, found, strict=False):
            row.append("caught" if is_caught else "missed")
    print(tabulate(rows, header, floatfmt=".1f"))
    print(f"\nOf {len(bugs)} bugs, caught:", caught, f"with {min(seconds):.1f} s or more for each")
    accused = [r.claim for r in results[len(bugs) :] if r.verdict in ("refuted", "error")]
    print(f"Of {len(zoo.SOUND)} sound learners, accused: {accused or 'none'}")
