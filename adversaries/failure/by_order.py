"""Experiments on learners that may depend on the order of their examples."""

import math
from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.quantities import Enclosure
from adversaries.failure.experiment import MAX_EXACT_BITS, ListedExperiment, chooser, rounded
from adversaries.failure.setting import Setting
from learners.protocols import Array, Examples, Fitter, Predictor
from learners.safety.randomness import seed_global_generators

MAX_STATES = 100_000


class Fitting(ListedExperiment):
    """An experiment that draws each sample and fits it."""

    learner: Fitter

    def trial_cost(self, size: int) -> float:
        return self.learner.trial_cost(len(self.xs)) + size / 10

    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int:
        self.budget.charge(trials * self.trial_cost(size))
        seed_global_generators(rng)  # the learner may be randomised
        samples = self.samples(size, trials, rng)
        hypotheses = (self.learner.fit_sample(sample, self.xs, self.noise) for sample in samples)
        return sum(bool(self.is_bad(labels).any()) for labels in hypotheses)

    def errors_after(self, sightings: Array, rng: np.random.Generator) -> Array:
        self.budget.charge(self.trial_cost(sightings.sum()))
        seed_global_generators(rng)
        labels = self.learner.fit_sample(self.shuffled(sightings, rng), self.xs, self.noise)
        return np.asarray((labels != self.truth).any(axis=0))


class Replaying(ListedExperiment):
    """An experiment that shows each sample to a fresh online learner."""

    learner: Predictor[Any]

    def trial_cost(self, size: int) -> float:
        return (1 + size + len(self.xs)) * self.learner.cost / 2

    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int:
        self.budget.charge(trials * self.trial_cost(size))
        samples = self.samples(size, trials, rng)
        return sum(bool(self.is_bad(self._labels_after(sample))) for sample in samples)

    def errors_after(self, sightings: Array, rng: np.random.Generator) -> Array:
        self.budget.charge(Replaying.trial_cost(self, sightings.sum()))
        return np.asarray(self._labels_after(self.shuffled(sightings, rng)) != self.truth)

    def _labels_after(self, sample: Examples) -> Array:
        learner, state = self.learner, self.learner.start()
        for x, y in sample:
            state = learner.update(state, x, y)
        return np.array(learner.conclusions(state, self.xs))


class Streaming(Replaying):
    """An experiment on an online learner, whose updates are cached in a table of states."""

    def __init__(self, learner: Any, setting: Setting, eps: Fraction, budget: Budget) -> None:
        super().__init__(learner, setting, eps, budget)
        self._forget()
        self.lookups = self.misses = 1

    def _forget(self) -> None:
        self.states = [self.learner.start()]
        self.numbers = {self.states[0]: 0}
        self.table = np.full((16, len(self.possible)), -1, np.int32)
        self.bad_states: dict[int, bool] = {}

    def _step(self, state: int, choice: int) -> None:
        after = self.learner.update(self.states[state], *self.example(int(self.possible[choice])))
        self.budget.charge(self.learner.cost)
        self.table[state, choice] = self.numbers.setdefault(after, len(self.states))
        if len(self.numbers) > len(self.states):
            self.states.append(after)
            if len(self.states) > len(self.table):
                self.table = np.vstack([self.table, np.full_like(self.table, -1)])

    def _is_bad_state(self, state: int) -> bool:
        if state not in self.bad_states:
            self.budget.charge(1 + len(self.xs) * self.learner.cost / 2)
            labels = np.array(self.learner.conclusions(self.states[state], self.xs))
            self.bad_states[state] = bool(self.is_bad(labels))
        return self.bad_states[state]

    def trial_cost(self, size: int) -> float:
        if self._chain is not None:
            return size / 150 + 0.1
        new = self.misses / self.lookups
        return size * (0.05 + new * self.learner.cost) + len(self.xs) * self.learner.cost / 2

    def failures(self, size: int, trials: int, rng: np.random.Generator) -> int:
        room = min(MAX_STATES, 20_000_000 // len(self.possible))
        batch = 5000 if self._chain is not None else max(1, min(5000, room // max(size, 1)))
        failures, draw = 0, chooser(self.cell_floats[self.possible], rng)
        for done in range(0, trials, batch):
            if len(self.states) > room:
                self._forget()
            states = np.zeros(min(batch, trials - done), np.int32)
            for _ in range(size):
                choices = draw(len(states))
                unknown = self.table[states, choices] < 0
                steps = zip(states[unknown].tolist(), choices[unknown].tolist(), strict=True)
                for step in (new := set(steps)):
                    self._step(*step)
                states = self.table[states, choices]
                self.lookups, self.misses = self.lookups + len(states), self.misses + len(new)
            self.budget.charge(size * (3 + len(states) / 200))
            failures += sum(n for s, n in Counter(states.tolist()).items() if self._is_bad_state(s))
        return failures

    @cached_property
    def _chain(self) -> tuple[Array, Array] | None:
        return self._whole_table(500)

    def _whole_table(self, steps: float) -> tuple[Array, Array] | None:
        """Every transition and a flag for each bad state; None if the states are too many."""
        state, affordable = 0, min(500, steps / self.learner.cost / len(self.possible))
        while state < len(self.states):
            if len(self.states) > affordable:
                return None
            for choice in np.flatnonzero(self.table[state] < 0):
                self._step(state, int(choice))
            state += 1
        return self.table[:state], np.array(list(map(self._is_bad_state, range(state))))

    def calculate(self, size: int, *, thorough: bool) -> Enclosure | None:
        """The chance, from the learner's Markov chain. None for a user's, which may hide state."""
        if self.learner.is_foreign or size > 10**6:
            return None
        if (chain := self._chain or (self._whole_table(50_000) if thorough else None)) is None:
            return None
        table, bad = chain
        chances = [self.cell_chances[cell] for cell in self.possible]
        scale = math.lcm(*(chance.denominator for chance in chances))
        if thorough and size * scale.bit_length() <= MAX_EXACT_BITS and size * table.size < 10**6:
            ways = np.array([1] + [0] * (len(table) - 1), object)
            weights = np.array([int(chance * scale) for chance in chances], object)
            for _ in range(size):
                ways, before = np.zeros(len(table), object), ways
                np.add.at(ways, table, np.outer(before, weights))
            return Enclosure.of(Fraction(sum(ways[bad]), scale**size))
        matrix = np.zeros((len(table), len(table)))
        np.add.at(matrix, (np.arange(len(table))[:, None], table), self.cell_floats[self.possible])
        self.budget.charge(6 + size.bit_length() * (1 + len(table) ** 3 / 100_000))
        chance = np.linalg.matrix_power(matrix, size)[0] @ bad
        return rounded(chance, 1e-290, size * len(table))
