"""How much of a bound the search reaches in continuous games, beside random legal runs."""

import time
from random import Random

from tabulate import tabulate

from adversaries.core.moves import IllegalMove
from verify import Claim, check
from verify.claims.points import points_of
from verify.claims.problem import Problem, seated

SECONDS = 10
ROWS = [
    ("perceptron", "Perceptron(100)", "Separable(100, 1, 1/10)"),
    ("perceptron", "Perceptron(1000)", "Separable(1000, 1, 1/sqrt(1000))"),
    ("perceptron", "Perceptron(3)", "Separable(3, 1, 1/20)"),
    ("gradient-descent-tuned", "GradientDescent(20, 1, 2/5)", "Regression(20, 2, 1, best=9)"),
    ("gradient-descent-tuned", "GradientDescent(20, 1, 1)", "Regression(20, 2, 1, best=0)"),
    ("hedge-tuned", "Hedge(2, exp(-sqrt(8 ln(2)/1000)))", "Advice(2, rounds=1000)"),
    ("hedge-tuned", "Hedge(16, exp(-sqrt(8 ln(16)/100)))", "Advice(16, rounds=100)"),
    ("square-loss", "AggregatingAlgorithm(16)", "Advice(16, 'square')"),
]


def by_random_runs(claim):
    problem, rng, best = Problem(points_of(claim)[0]), Random(0), 0
    match, (quantity,) = seated(problem.learner, problem.game), problem.links[0].names
    deadline = time.process_time() + SECONDS
    while time.process_time() < deadline:
        position = match.start()
        for _ in range(rng.choice([10, 100, 1000])):
            try:
                position = match.play(position, match.moves(position).draw(rng))
            except IllegalMove:
                break
        best = max(best, float(match.estimate(position, quantity)))
    return best


if __name__ == "__main__":
    claims = [Claim(theorem=t, learner=learner, against=game) for t, learner, game in ROWS]
    rows = [
        (c.learner, c.against, r.bound, by_random_runs(c), r.worst, r.worst / r.bound, r.seconds)
        for c, r in zip(claims, check(claims), strict=True)
    ]
    header = ["learner", "game", "bound", "random", "found", "share", "seconds"]
    print(tabulate(rows, header, floatfmt=".4g"))
