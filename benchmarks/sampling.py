"""Trials per CPU second: drawing counts in batches, beside drawing each trial's examples.

python benchmarks/sampling.py
"""

import os
import resource
import time
from fractions import Fraction

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads, so that both sides get one core

import numpy as np
from tabulate import tabulate

from adversaries import Sample
from adversaries.core.budget import Budget
from adversaries.failure.setting import Masses, Setting
from learners import FewestDisagreements, Monomials

C, EPS, NOISE = Monomials(5), 0.1, 0.2
TARGET = C.find("x1 & x2")
LABELS = np.array([[c(x) for x in C.domain] for c in C])
TRUTH = np.array([TARGET(x) for x in C.domain])
BAD = (LABELS != TRUTH).mean(axis=1) > EPS
ERRS_ON = np.hstack([LABELS, 1 - LABELS]).astype(float)
MASSES = np.full(len(TRUTH), 1 / len(TRUTH))


def each_trial(size, trials, rng, masses=MASSES):
    """The baseline: a NumPy sample for each trial, tallied and then scored by one product."""
    failures = 0
    for _ in range(trials):
        xs = rng.choice(len(TRUTH), size, p=masses)
        ys = TRUTH[xs] ^ (rng.random(size) < NOISE)
        disagreements = ERRS_ON @ np.bincount(ys * len(TRUTH) + xs, minlength=2 * len(TRUTH))
        failures += disagreements[BAD].min() <= disagreements[~BAD].min()
    return failures


def each_uniform_trial(size, trials, rng):
    """The same with a short cut that only the uniform distribution allows."""
    return each_trial(size, trials, rng, masses=None)


def by_counts(size, trials, rng):
    setting = Setting(TARGET, Masses.of((x, 1) for x in C.domain), Fraction(str(NOISE)))
    match = Sample(C, EPS, noise=NOISE, size=size).seat(FewestDisagreements(C))
    return match.experiment(setting, Budget(0)).failures(size, trials, rng)


def rate(method, size, trials):
    started = time.process_time()
    failures = method(size, trials, np.random.default_rng(0))
    return trials / (time.process_time() - started), failures / trials


if __name__ == "__main__":
    rows = []
    for size in (120, 5104, 10**6):
        few = min(50_000, 5 * 10**7 // size)
        methods = [(each_trial, few), (each_uniform_trial, few), (by_counts, 400_000)]
        measured = [(method.__name__, *rate(method, size, trials)) for method, trials in methods]
        rows += [[size, name, speed, measured[-1][1] / speed, p] for name, speed, p in measured]
    header = ["m", "method", "trials/s", "counts are faster by", "failure chance"]
    print(tabulate(rows, header, floatfmt=("", "", ",.0f", ",.1f", ".4f")))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
