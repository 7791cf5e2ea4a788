"""The worst table for a bandit learner whose loss can only be sampled, by successive halving.

Each table is planned as a few phases. The best third of each stage go on to the next, with three
times as many plays. New tables are mostly variations of the leaders. Each has seeds of its own, so
that variations do not fit one lucky seed. In the finals the leaders play on the same seeds, and are
halved until one is left.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from adversaries.core.budget import Budget
from adversaries.core.moves import HasCorners, Move, Neighbours, Repeated
from adversaries.core.objective import Objective
from adversaries.draws.match import ObliviousMatch
from adversaries.rounds.scoring import ActionPosition
from adversaries.search.plans import Phase, Phases, resized, rounds_of, tidied, with_a_stretch
from learners.protocols import Array

CUT = 3
"""One in so many tables goes on to the next stage, where it has so many times the plays."""
NEAR = 0.5
"""The budget is doubled if the leader reaches this share of what would settle the claim."""
FINALS, FOR_THE_FINALS = 3, 0.35
"""How often the finalists are halved, and the share of the budget for that."""
MOST_PLAYS = 2000
SHORT = 100
FEWEST_PLAYS = 100
"""Tables are kept so short that the budget buys this many plays."""
STOPS = 12
"""At how many lengths a table is judged."""
PATIENCE = 50
"""The stages end after so many new plans in a row turn out to be known already."""


@dataclass(eq=False)
class Entrant:
    plan: Phases
    moves: tuple[Move, ...]
    stops: list[ActionPosition]
    """The position, without a learner, at each length at which the table is judged."""
    losses: Array
    """The sum over its plays of the loss at each of those lengths."""
    plays: int = 0
    merit: float = 0
    length: int = 0
    """The length at which its merit is greatest."""


class Race:
    def __init__(
        self, match: ObliviousMatch, objective: Objective, budget: Budget, rng: Random
    ) -> None:
        self.match, self.objective, self.budget, self.rng = match, objective, budget, rng
        self.cost = match.cost_of_a_round
        self.length = max(1, min(match.rounds, int(budget.steps / self.cost / FEWEST_PLAYS)))
        self.rules_only = match.without_a_learner()
        start = self.rules_only.start()
        self.moves: Any = self.rules_only.moves(start)
        second = self.rules_only.moves(self.rules_only.play(start, self.moves.draw(rng)))
        self.is_one_choice = isinstance(second, Repeated)
        affordable = budget.steps / self.cost / self.length
        stages = 1 + max(0, int(math.log(max(1, min(affordable / 20, MOST_PLAYS / CUT)), CUT)))
        self.stages: list[dict[Entrant, float]] = [{} for _ in range(stages)]
        """The merit of each entrant that has had 1 play, 3 plays, and so on."""
        self.known: set[tuple[Phase, ...]] = set()

    def winner(self) -> tuple[Move, ...]:
        if self.is_one_choice and self.length > SHORT:
            self._race_shorter_tables()
        self._run_stages()
        goal = 1 if self.objective.function else self.objective.enough
        if self._leaders()[0].merit >= NEAR * goal:
            self.budget.steps *= 2
            self._run_stages()
        finalists = self._leaders()[: 2**FINALS]
        while len(finalists) > 1:
            share = self.budget.left / math.ceil(math.log2(len(finalists))) / len(finalists)
            seeds = self._seeds(int(min(share / (20 + self.cost * self.length), MOST_PLAYS)))
            for entrant in finalists:
                self._play(entrant, seeds)
            finalists.sort(key=lambda entrant: -entrant.merit)
            finalists = finalists[: (len(finalists) + 1) // 2]
        return finalists[0].moves[: finalists[0].length]

    def _race_shorter_tables(self) -> None:
        """Race at a quarter of the length, which buys more plays, and keep only the leaders."""
        length, self.length = self.length, max(SHORT, self.length // 4)
        self._run_stages(keeping=0.5)
        leaders, self.length = self._leaders()[: 2**FINALS], length
        self.stages, self.known = [{} for _ in self.stages], set()
        for leader in leaders:
            self._entered(leader.plan, stage=min(2, len(self.stages) - 1))

    def _run_stages(self, keeping: float = FOR_THE_FINALS) -> None:
        """Enter and promote tables, until only this share of the budget is left."""
        repeats, kept = 0, keeping * self.budget.steps
        while not self.known or (self.budget.left > kept and repeats < PATIENCE):
            if not self._promoted():
                repeats = 0 if self._entered(self._next_plan()) else repeats + 1

    def _ranked(self, stage: int) -> list[Entrant]:
        return sorted(self.stages[stage], key=self.stages[stage].__getitem__, reverse=True)

    def _leaders(self) -> list[Entrant]:
        """The entrants, those of later stages first."""
        stages = map(self._ranked, reversed(range(len(self.stages))))
        return list(dict.fromkeys(entrant for ranked in stages for entrant in ranked))

    def _promoted(self) -> bool:
        """Move one entrant on from the best third of its stage. False if there is none."""
        for stage in reversed(range(len(self.stages) - 1)):
            for entrant in self._ranked(stage)[: len(self.stages[stage]) // CUT]:
                if entrant not in self.stages[stage + 1]:
                    self._judge(entrant, stage + 1)
                    return True
        return False

    def _judge(self, entrant: Entrant, stage: int) -> None:
        self._play(entrant, self._seeds(CUT**stage - entrant.plays))
        self.stages[stage][entrant] = entrant.merit

    def _seeds(self, count: int) -> list[int]:
        return [self.rng.getrandbits(32) for _ in range(count)]

    def _play(self, entrant: Entrant, seeds: Sequence[int]) -> None:
        ys, lengths = [move.y for move in entrant.moves], [stop.rounds for stop in entrant.stops]
        for seed in seeds:
            if entrant.plays and self.budget.timed_out:
                break
            each_round = self.match.sampled(ys, [seed])[1].each_round
            entrant.losses += np.cumsum([0, *each_round])[lengths]
            entrant.plays += 1
            self.budget.charge(20 + self.cost * len(ys))
        means = zip(entrant.stops, (entrant.losses / entrant.plays).tolist(), strict=True)
        positions = (stop._replace(loss=loss) for stop, loss in means)
        merits = [self.objective.estimate(self.rules_only, at).merit for at in positions]
        entrant.merit, entrant.length = max(zip(merits, lengths, strict=True))
        self.budget.charge(2 * len(lengths) + len(self.stages[0]) / 20)

    def _entered(self, plan: Phases, stage: int = 0) -> bool:
        """Enter the plan, with the nearest legal moves. False if it has been entered before."""
        plan = [Phase(plan[0].block[:1], self.length)] if self.is_one_choice else plan
        if tuple(plan) in self.known:
            return False
        self.known.add(tuple(plan))
        position, moves, stops = self.rules_only.start(), list[Move](), []
        for planned in rounds_of(plan):
            legal = self.rules_only.moves(position)
            if not isinstance(legal, Neighbours) or (move := legal.like(planned)) is None:
                break
            moves.append(move)
            position = self.rules_only.play(position, move)
            if len(moves) * STOPS % self.length < STOPS:
                stops.append(position._replace(past=None))
        self.budget.charge(10 + len(moves) * self.rules_only.rules.cost(position.rules_state))
        stops.append(position._replace(past=None))
        self._judge(Entrant(plan, tuple(moves), stops, np.zeros(len(stops))), stage)
        return True

    # Making plans.

    def _next_plan(self) -> Phases:
        rng, share_spent = self.rng, self.budget.spent / self.budget.steps
        if len(self.known) < 2 * CUT or rng.random() > 0.3 + share_spent:
            return self._new_plan()
        plan = rng.choice(self._leaders()[:CUT]).plan
        block, rounds = plan[at := rng.randrange(len(plan))]
        if (luck := rng.random()) < 0.35 and len(plan) > 1:
            return resized(plan, at, rng)
        changed = rounds if luck < 0.75 else rng.randint(1, rounds)
        near = tuple(self.moves.near(move, rng) for move in block)
        new = Phase(near if rng.random() < 0.5 else self._block(block), changed)
        return with_a_stretch(plan, at, rng.choice([0, rounds - changed]), new)

    def _new_plan(self) -> Phases:
        plan, left, block = [], self.length, self._block(())
        for _ in range(self.rng.choice((0, 1, 1, 1, 2))):
            plan.append(Phase(block, int(left * self.rng.uniform(0.05, 0.6))))
            left, block = left - plan[-1].rounds, self._block(block)
        return tidied([*plan, Phase(block, left)])

    def _block(self, last: tuple[Move, ...]) -> tuple[Move, ...]:
        """The last block's opposite, or a new one that is mostly a single move."""
        rng, moves = self.rng, self.moves
        if last and isinstance(moves, HasCorners) and rng.random() < 0.4:
            return tuple(map(self.moves.opposite, last))
        size = rng.choice((1, 1, 1, 1, 1, 2))
        return tuple(rng.choice((moves.extreme, moves.draw))(rng) for _ in range(size))
