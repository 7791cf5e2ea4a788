"""PAC learning, with or without classification noise."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.match import OneMoveMatch
from adversaries.core.moves import IllegalMove, Run
from adversaries.core.quantities import Quantity, Value
from adversaries.failure.by_counts import CountingFitter
from adversaries.failure.by_order import Fitting, Replaying, Streaming
from adversaries.failure.confirmation import Measurement, Test
from adversaries.failure.experiment import Experiment
from adversaries.failure.minimisers import Minimising
from adversaries.failure.rivals import Rivals
from adversaries.failure.setting import IndependentBits, Setting, describe, restore_flips, too_wide
from adversaries.failure.sizes import MAX_SIZE
from adversaries.games.samples.base import DistributionGame
from learners.arguments import Ratio, brief, flag, whole, within
from learners.concepts.base import Concept, ConceptClass
from learners.concepts.boolean import FALSE
from learners.concepts.symmetries import Symmetry, invariant_under
from learners.protocols import Branching, Examples, Fitter, Learner, Predictor, StatisticalLearner
from learners.safety.faults import LearnerFault
from learners.safety.originals import hold_to_originals
from learners.safety.randomness import seed_global_generators


@invariant_under(Symmetry.ALL, target=[None], distribution=[None, "uniform"])
class Sample(DistributionGame):
    """PAC learning, with labels flipped with chance `noise`. A failure is an error above eps.

    The adversary picks the target and the distribution unless they are given, the noise rate if it
    is an interval, and how ties break. With `size` it measures `failure`; with `delta`, `samples`.
    With `membership`, the learner may also ask for the true label of any instance. With `agnostic`,
    labels have any distribution, and a failure is an error over eps above the best concept's.
    """

    roles = (Predictor, Fitter, StatisticalLearner)

    def __init__(
        self,
        C: ConceptClass,
        eps: Ratio,
        delta: Ratio | None = None,
        noise: Ratio | Sequence[Ratio] | str = 0,
        size: int | None = None,
        target: str | None = None,
        distribution: Any = None,
        membership: bool = False,
        agnostic: bool = False,
    ) -> None:
        self.agnostic = flag("agnostic", agnostic)
        self.membership = flag("membership", membership)
        self.eps = within("eps", eps, "(0, 1)")
        within("eps", eps, "[1e-12, 1)")  # apart, so that the usual message shows (0, 1)
        self.delta = None if delta is None else within("delta", delta, "(0, 1)")
        self.size = None if size is None else whole("size", size, 0, MAX_SIZE)
        if delta is None and size is None:
            raise ValueError("give `size` to measure `failure`, or `delta` to measure `samples`")
        self.noise = low, high = _noise_rates(noise)
        shown = {"delta": self.delta, "noise": self.noise if low < high else low, "size": self.size}
        super().__init__(C, target, distribution, eps=self.eps, **shown)
        self.arguments["membership"] = self.membership or None
        if self.agnostic:
            if high or target is not None or self.membership:
                raise ValueError("agnostic labels have no `noise`, `target` or `membership`")
            self.C.require_listable()
            self.arguments["agnostic"], self.variant = True, "agnostic"

    @property
    def symbols(self) -> dict[str, Any]:
        return {**self.arguments, "eta": self.noise[1]}

    def quantities(self, learner: Learner) -> Mapping[str, Quantity]:
        if isinstance(learner, Predictor) and learner.output != "label":
            raise ValueError(f"{learner!r} does not predict labels, so it has no error on a sample")
        learner.require_domain(self.C.domain, self.C)
        if isinstance(self.distribution, IndependentBits) and not self.has_rivals(learner):
            too_wide(self.C.domain)
        whole("size", self.size or 0, 0, learner.largest_sample)
        failure = Quantity(self._failure)
        samples = Quantity(lambda measured: measured.samples, is_a_size=True)
        return {
            **({} if self.size is None else {"failure": failure}),
            **({} if self.delta is None else {"samples": samples}),
        }

    def has_rivals(self, learner: Learner) -> bool:
        """Whether `Rivals` applies: the target may be "false", and the learner is a minimiser.

        The wrong concepts that matter must be single bits, which can then err independently.
        """
        H = learner.minimises_over if isinstance(learner, Fitter) else None
        is_allowed = self.target == FALSE or (self.target is None and FALSE in self.C)
        return H is not None and H.has_independent_rivals and is_allowed and not self.agnostic

    def _failure(self, measured: Measurement) -> Value:
        if measured.test.size != self.size:
            raise IllegalMove(f"the game's sample size is {self.size}")
        return measured.failure

    def seat(self, learner: Fitter | Predictor[Any]) -> SampleMatch:
        if isinstance(learner, Predictor) and learner.output != "label":
            raise LearnerFault("a hypothesis must give labels, and this gives a distribution")
        for target, sample in self._trials() if learner.is_foreign else ():
            hold_to_originals(partial(_hypothesis, learner, sample, target))
        return SampleMatch(self, learner)

    def trial_runs(self) -> Sequence[Examples]:
        return [sample for _, sample in self._trials()]

    def _trials(self) -> list[tuple[Concept, Examples]]:
        rng = Random(0)
        targets = {size: self.target or self.C.draw(rng) for size in (9, 40)}
        return [(target, self._examples(target, size, rng)) for size, target in targets.items()]

    def _examples(self, target: Concept, count: int, rng: Random) -> Examples:
        listed = getattr(self.distribution, "xs", ())
        xs = [rng.choice(listed) if listed else self.C.domain.draw(rng) for _ in range(count)]
        return [(x, target(x)) for x in xs]


def _hypothesis(learner: Fitter | Predictor[Any], sample: Examples, target: Concept) -> list[Any]:
    """What one learner says of the instances of a sample that it learns from."""
    seed_global_generators(np.random.default_rng(0))
    xs = list(dict.fromkeys(x for x, _ in sample))
    if isinstance(learner, Fitter):
        return list(learner.with_membership(target).fit_sample(sample, xs, Fraction(0)).flat)
    learner = learner.branched(Branching.PLAIN)
    state, predictions = learner.start(), []
    for x, y in sample:
        predictions.append(learner.predict(state, x))
        state = learner.update(state, x, y)
    return predictions


def _noise_rates(noise: Any) -> tuple[Fraction, Fraction]:
    if isinstance(noise, str) and (ends := re.fullmatch(r"\s*\[(.*),(.*)\]\s*", noise)):
        noise = [Fraction(end.strip()) for end in ends.groups()]
    is_closed_pair = isinstance(noise, tuple | list) and getattr(noise, "brackets", "[]") == "[]"
    if isinstance(noise, Sequence) and not (is_closed_pair and len(noise) == 2):
        raise ValueError(f"noise={noise!r} must be a rate, or a closed interval such as [0, 0.2]")
    low, high = (within("noise", x, "[0, 1/2)") for x in (noise if is_closed_pair else [noise] * 2))
    if low > high:
        raise ValueError(f"noise=[{brief(low)}, {brief(high)}] has its ends the wrong way round")
    return low, high


@dataclass(frozen=True)
class SampleMove:
    setting: Setting
    test: Test


class SampleMatch(OneMoveMatch):
    game: Sample
    learner: Fitter | Predictor[Any]
    repeats_exactly = False

    def __init__(self, game: Sample, learner: Fitter | Predictor[Any]) -> None:
        super().__init__(game, learner)
        self._measurement = lru_cache(maxsize=8)(self._measured)

    def _measured(self, move: SampleMove) -> Measurement:
        game, setting = self.game, move.setting
        return Measurement(lambda: self.experiment(setting, Budget(0)), move.test, game.delta)

    def experiment(self, setting: Setting, budget: Budget) -> Experiment:
        learner, eps, distribution = self.learner, self.game.eps, setting.distribution
        if isinstance(learner, Predictor):
            feeding = Replaying if learner.branches_by_replay else Streaming
            return feeding(learner, setting, eps, budget)
        if (H := learner.minimises_over) is None:
            learner = learner.with_membership(setting.target) if self.game.membership else learner
            kind = CountingFitter if learner.reads_counts else Fitting
            return kind(learner, setting, eps, budget)
        if isinstance(distribution, IndependentBits):
            bad_rivals = H.size - 1 if distribution.p > eps else 0
            return Rivals(bad_rivals, distribution.p, setting.noise, budget)
        return Minimising(learner, setting, eps, budget)

    def play(self, position: None, move: SampleMove) -> Measurement:
        setting, (low, high) = move.setting, self.game.noise
        self.game.require_legal(setting)
        if not low <= setting.noise <= high:
            raise IllegalMove(f"the noise rate cannot be {setting.noise}")
        if setting.flips and not (self.game.agnostic and all(0 <= x <= 1 for x in setting.flips)):
            raise IllegalMove("the labels cannot have these chances")
        if setting.flips and setting.around_its_best(self.game.C) != setting:
            raise IllegalMove(f"{setting.target} is not a best concept")
        are_rivals = setting.target == FALSE and self.game.has_rivals(self.learner)
        if isinstance(setting.distribution, IndependentBits) and not are_rivals:
            raise IllegalMove("independent bits are too many to list here")
        if move.test.trials < 1 or not 0 < move.test.false_alarm < 1:
            raise IllegalMove("a test needs trials, and a chance of a false alarm")
        return self._measurement(move)

    def record(self, run: Run, positions: Sequence[Any], reads: Collection[str]) -> dict[str, Any]:
        measured: Measurement = positions[-1]
        failure = {
            name: float(getattr(measured.failure, name)) for name in ("low", "value", "high")
        }
        noise, size = run.moves[0].setting.noise, measured.test.size
        at = f" at noise {brief(noise)}" if noise else ""
        summary = f"with {size:,} example{'s' if size != 1 else ''}{at} {measured.summary}"
        is_endless = "samples" in reads and measured.outlasts_the_budget
        return {
            **describe(run.moves[0].setting),
            "noise": str(noise),
            "test": asdict(measured.test),
            "failure": {**failure, "exact": bool(measured.calculated)},
            "summary": summary + ("; no size that could be tried was enough" if is_endless else ""),
            "at_least": is_endless,
            "error_bar": measured.error_bar(min(reads, default="failure")),
        }

    def restore(self, witness: Mapping[str, Any]) -> Run:
        setting = self.game.restore_setting(witness, noise=Fraction(witness["noise"]))
        if "best_error" in witness:
            setting = restore_flips(witness, setting, self.game.C.domain)
        return Run((SampleMove(setting, Test(**witness["test"])),))
