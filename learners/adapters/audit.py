"""Trying a foreign learner out before any search relies on copying it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from learners.adapters.dialects import SKLEARN, SKLEARN_REGRESSOR
from learners.adapters.inspection import copies_faithfully, surroundings
from learners.adapters.online import UNREPEATABLE, Copied, Foreign, Replayed, State, Subject
from learners.faults import LearnerFault, Past, fault, oldest_first
from learners.guard import guarded, probed
from learners.protocols import Examples
from learners.voting import WeightedVote

SHARED = (
    "the learner keeps state outside its object, in a global or a class attribute: "
    "training a second learner changed this one's last prediction"
)


def audit(subject: Subject, runs: Sequence[Examples]) -> Foreign:
    """The learner branched by copying if copies behave like it, else by replay.

    A learner that does not repeat itself, or whose objects share state, is a fault.
    """
    specimen, changed, is_faithful = _inspected(subject, runs[-1])
    plays = [_play(Replayed(subject), run) for run in runs]
    for run, alone in zip(runs, plays, strict=True):
        if differing := _first_difference(alone, _play(Replayed(subject), run)):
            raise fault(UNREPEATABLE, differing)
    for run, other, alone in zip(runs, [*runs[1:], runs[0]], plays, strict=True):
        if differing := _first_difference(alone, _play_beside_another(subject, run, other)):
            raise fault(SHARED, differing)
        is_faithful = is_faithful and _copies_agree(subject, run, alone)
    if changed:
        # It may be a harmless log or cache; but equal objects no longer prove equal futures.
        return Replayed(replace(subject, key=None), f"the learner changes {changed}")
    if not is_faithful:
        return Replayed(subject, "the learner cannot be copied")
    if subject.key:
        _check_key(subject, runs)
    declares = hasattr(specimen, "weighted_vote") and subject.dialect.output == "label"
    return Copied(subject, _checked_vote(subject, specimen, runs) if declares else None)


def _inspected(subject: Subject, run: Examples) -> tuple[Any, str | None, bool]:
    """A fresh learner; what training one changes around it; and whether copies of it are whole."""
    learner = Replayed(subject)
    state = learner.start()
    # scikit-learn draws a seed for shuffling, which cannot matter with one example at a time.
    is_sklearn = subject.dialect.update in (SKLEARN.update, SKLEARN_REGRESSOR.update)
    look = partial(surroundings, with_numpy=not is_sklearn)
    before, is_faithful = learner.inspect(state, "inspection", look), True
    for played, (x, y) in enumerate(run, start=1):
        state = learner.update(state, x, y)
        if played.bit_count() == 1 or played == len(run):
            is_faithful = is_faithful and learner.inspect(state, "inspection", copies_faithfully)
    after = learner.inspect(state, "inspection", look)
    changed = next((name for name in before if before[name] != after.get(name, before[name])), None)
    return guarded("the constructor", None, subject.make), changed, is_faithful


def _checked_vote(subject: Subject, specimen: Any, runs: Sequence[Examples]) -> WeightedVote:
    """The declaration, if it predicts as the learner does on many reorderings of the runs."""
    voter = probed("weighted_vote", None, specimen.weighted_vote)
    if not isinstance(voter, WeightedVote):
        raise fault(f"weighted_vote returned {voter!r:.60}, not a learners.WeightedVote", None)
    rng = Random(0)
    for run in [*runs] * 10:
        run = rng.sample(list(run), len(run))
        declared: list[int] = probed("the declared vote", None, list, voter.predictions(run))
        for past, prediction in zip(
            oldest_first(_play(Replayed(subject), run).past), declared, strict=True
        ):
            if past.prediction != prediction:
                raise fault("the learner does not predict as its weighted_vote declares", past)
    return voter


def _play(learner: Foreign, run: Examples) -> State:
    state = learner.start()
    for x, y in run:
        state = learner.update(state, x, y)
    return state


def _play_beside_another(subject: Subject, run: Examples, other: Examples) -> State:
    learner, neighbour = Replayed(subject), Replayed(subject)
    state, beside = learner.start(), neighbour.start()
    for i, (x, y) in enumerate(run):
        if i < len(other):
            beside = neighbour.update(beside, *other[i])
        state = learner.update(state, x, y)
    return state


def _copies_agree(subject: Subject, run: Examples, alone: State) -> bool:
    """Play the run on copies, while other copies of each state run on ahead."""
    learner = Copied(subject)
    try:
        state = learner.start()
        for i, (x, y) in enumerate(run):
            ahead = state
            for example in run[i : i + 3]:
                ahead = learner.update(ahead, *example)
            state = learner.update(state, x, y)
    except LearnerFault:  # the same run went through without copying
        return False
    return _first_difference(alone, state) is None


def _check_key(subject: Subject, runs: Sequence[Examples]) -> None:
    """States with one key must go on alike, or merging them would hide runs."""
    learner = Copied(subject)
    for run in runs:
        state = learner.start()
        first_seen = {state: state}
        for x, y in run:
            twin, state = first_seen[state], learner.update(state, x, y)
            twin = learner.update(twin, x, y)
            assert state.past and twin.past
            if twin != state or twin.past.prediction != state.past.prediction:
                raise fault(
                    "the declared key leaves out state that matters: two states with one key "
                    "went on differently in the last round",
                    state.past,
                )
            first_seen.setdefault(state, state)


def _first_difference(a: State, b: State) -> Past | None:
    pairs = zip(oldest_first(a.past), oldest_first(b.past), strict=True)
    return next((second for first, second in pairs if first.prediction != second.prediction), None)
