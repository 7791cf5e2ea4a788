"""Trying a foreign learner out before any search relies on copying it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from learners.adapters.online import UNREPEATABLE, Copied, Foreign, Replayed, State, Subject
from learners.adapters.surroundings import surroundings
from learners.guard import Past, fault, guarded, oldest_first
from learners.protocols import Examples, LearnerFault

SHARED = (
    "the learner keeps state outside its object, in a global or a class attribute: "
    "training a second learner changed this one's last prediction"
)


def audit(subject: Subject, runs: Sequence[Examples]) -> Foreign:
    """The learner branched by copying if copies behave like it, else by replay.

    A learner that does not repeat itself, or whose objects share state, is a fault.
    """
    copies_agree = True
    specimen = guarded("the constructor", None, subject.make)
    before = surroundings(specimen)
    for run, other in zip(runs, [*runs[1:], runs[0]], strict=True):
        alone = _play(Replayed(subject), run)
        if differing := _first_difference(alone, _play(Replayed(subject), run)):
            raise fault(UNREPEATABLE, differing)
        if differing := _first_difference(alone, _play_beside_another(subject, run, other)):
            raise fault(SHARED, differing)
        copies_agree = copies_agree and _copies_agree(subject, run, alone)
    after = surroundings(specimen)
    if changed := next((name for name in after if after[name] != before.get(name)), None):
        # It may be a harmless log or cache; but equal objects no longer prove equal futures.
        return Replayed(replace(subject, key=None), f"the learner changes {changed}")
    if not copies_agree:
        return Replayed(subject, "the learner cannot be copied")
    if subject.key:
        _check_key(subject, runs)
    return Copied(subject)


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
