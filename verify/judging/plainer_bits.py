"""Simplifying the long bit vectors of a reported run, without changing its outcome."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from adversaries.core.budget import Budget
from adversaries.core.moves import IllegalMove, Move, Round, Run
from adversaries.core.referee import positions_of, referee
from adversaries.rounds.match import RoundMatch
from learners.concepts.domains import Bits
from learners.safety.faults import LearnerFault
from verify.results.result import to_data

FEWEST_BITS, MOST_ROUNDS = 17, 200
STEPS = 20_000


def with_plainer_bits(
    saved: Mapping[str, Any], match: RoundMatch[Any], reads: Sequence[str], deadline: float
) -> Mapping[str, Any]:
    """The run with as many bits as the budget allows set to their instance's majority value.

    No prediction and no quantity in `reads` changes. Only short, finite runs of a mistake game on
    long bit vectors are simplified.
    """
    domain, rounds = match.rules.domain, saved["rounds"]
    is_wide = isinstance(domain, Bits) and domain.n >= FEWEST_BITS and match.counts_mistakes
    if not is_wide or len(rounds) > MOST_ROUNDS or saved.get("repeat_from") is not None:
        return saved
    with suppress(LearnerFault, IllegalMove):
        run = match.restore(saved)
        eraser = _Eraser(match, run, reads, deadline)
        if (plainer := eraser.erased()) != run:
            transcript = referee(match, plainer, reads)
            said = [[x["prediction"] for x in run["rounds"]] for run in (saved, transcript.witness)]
            if said[0] == said[1] and transcript.values == eraser.values:
                return {**saved, **to_data(transcript.witness)}
    return saved


class _Eraser:
    """Resets the minority bits of each instance: all at once if it can, and else by halves."""

    def __init__(
        self, match: RoundMatch[Any], run: Run, reads: Sequence[str], deadline: float
    ) -> None:
        self.match, self.moves, self.deadline = match, list(run.moves), deadline
        self.positions = positions_of(match, run)
        self.values = {q: match.measure(self.positions[-1], q) for q in reads}

    def erased(self) -> Run:
        """The simplified run. Going from the last round back keeps the earlier positions valid."""
        places = range(self.match.openings, len(self.moves))
        for at in reversed(places):
            budget, (x, y) = Budget(STEPS / len(places), self.deadline), self.moves[at]
            usual = int(2 * sum(x) > len(x))
            waiting = [[i for i, bit in enumerate(x) if bit != usual]]
            while waiting and budget.left:
                chunk = waiting.pop(0)
                tried = list(self.moves[at].x)
                for i in chunk:
                    tried[i] = usual
                if self._is_as_bad(at, move := Round(tuple(tried), y), budget):
                    self.moves[at] = move
                elif len(chunk) > 1:
                    waiting += [chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]]
        return Run(tuple(self.moves))

    def _is_as_bad(self, at: int, changed: Move, budget: Budget) -> bool:
        """Whether the run stays legal, with the same predictions and values, after this change."""
        position, moves = self.positions[at], (changed, *self.moves[at + 1 :])
        for move, before in zip(moves, self.positions[at + 1 :], strict=True):
            budget.charge(self.match.cost(position).try_move)
            try:
                position = self.match.play(position, move)
            except IllegalMove:
                return False
            if position.prediction != before.prediction:
                return False
        return all(self.match.measure(position, q) == x for q, x in self.values.items())
