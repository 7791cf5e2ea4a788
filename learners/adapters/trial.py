"""Trial runs of a user's online learner, which show whether a search may copy and merge states.

No verdict depends on them, because a finished search is compared with fresh learners.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from learners.adapters.dialects import call, updated
from learners.adapters.online import Foreign, ObjectState, Subject
from learners.adapters.surroundings import Surroundings
from learners.protocols import Branching, Examples, Past
from learners.safety.faults import Hang, LearnerFault, fault, oldest_first
from learners.safety.guard import guarded, probed
from learners.safety.originals import hold_to_originals
from learners.safety.randomness import note_chance
from learners.safety.snapshots import freeze
from learners.voting import WeightedVote


def tried_out(subject: Subject, runs: Sequence[Examples]) -> Foreign:
    """The learner, with the short cuts that passed the trial. Raises if it cannot repeat a run."""
    learner = subject.make.fresh()
    surroundings = Surroundings(learner)
    if hasattr(learner, "weighted_vote") and subject.dialect.output == "label":
        subject = replace(subject, vote=_declared_vote(learner))
    subject = replace(subject, surroundings=surroundings)
    plays, changed = [], None
    for run in runs:
        hold_to_originals(partial(_predictions, subject, run))
        plays.append(play(Foreign(subject), run))
        changed = changed or surroundings.changed()
    for run, first in zip(runs, plays, strict=True):
        if differing := _first_difference(first, play(Foreign(subject), run)):
            raise fault(subject.dialect.unrepeatable, differing)
    if changed:  # perhaps only a log or a cache, but equal objects no longer prove equal futures
        return _without_short_cuts(subject, f"the learner changes {changed}")
    _require_usable_updates(subject, runs)
    merging = replace(subject, may_merge=True)
    copying = replace(merging, may_copy=True)
    starts = [_fingerprint(subject) for _ in range(3)]
    if starts.count(starts[0]) < len(starts):
        note_chance("fresh learners differ from each other; name what matters as Adapter's `key`")
        return _without_short_cuts(subject, "fresh learners differ from each other")
    if all(_copies_agree(copying, run) for run in runs):
        return Foreign(copying).branched(Branching.COPIED)
    if starts[0] is None:
        return _without_short_cuts(subject, "the learner cannot be copied")
    return Foreign(merging)


def _without_short_cuts(subject: Subject, because: str) -> Foreign:
    remark = f"{because}, so it was branched by replay and no states were merged"
    return Foreign(replace(subject, remarks=(remark,)))


def _declared_vote(learner: Any) -> WeightedVote:
    vote = probed("weighted_vote", None, learner.weighted_vote)
    if not isinstance(vote, WeightedVote):
        raise fault(f"weighted_vote returned {vote!r:.60}, not a learners.WeightedVote", None)
    return vote


def _fingerprint(subject: Subject) -> bytes | None:
    """The snapshot of a fresh learner, or of its key; None if the learner cannot be copied."""
    learner = subject.make.fresh()
    if key := subject.key:
        return probed("the key", None, lambda: freeze(key(learner)))
    return _snapshot(learner)


def _snapshot(thing: Any) -> bytes | None:
    with suppress(LearnerFault):
        return probed("copying", None, freeze, thing)
    return None


def play(
    learner: Foreign, run: Examples, between: Callable[[ObjectState], object] = id
) -> ObjectState:
    state = learner.start()
    for x, y in run:
        between(state)
        state = learner.update(state, x, y)
    return state


def _predictions(subject: Subject, run: Examples) -> list[Any]:
    return [played.prediction for played in oldest_first(play(Foreign(subject), run).past)]


def _copies_agree(subject: Subject, run: Examples) -> bool:
    """Whether a run that goes from copy to copy has the predictions and the end of a plain one."""
    learner = Foreign(subject).branched(Branching.COPIED)
    try:
        original = play(Foreign(subject), run)
        # An extra update uses up the live object, so that the run has to go on from a copy.
        copied = play(learner, run, lambda state: learner.update(state, *run[0]))
    except Hang:
        raise
    except LearnerFault:  # the same run went through without copying
        return False
    ends_alike = learner.fingerprint(original) == learner.fingerprint(copied)
    return ends_alike and _first_difference(original, copied) is None


def _first_difference(a: ObjectState, b: ObjectState) -> Past | None:
    pairs = zip(oldest_first(a.past), oldest_first(b.past), strict=True)
    return next((second for first, second in pairs if first.prediction != second.prediction), None)


def _require_usable_updates(subject: Subject, runs: Sequence[Examples]) -> None:
    """Refuse an `update` that returns its new state in a form that the adapter would lose."""
    effects = [effect for run in runs for effect in _effects(subject, run)]
    for is_changed, result, learner in effects:
        is_next = type(result) is type(learner) and result is not learner
        if is_next and is_changed and _snapshot(result) != _snapshot(learner):
            raise fault(f"update both changes the learner and returns another; {_REMEDY}", None)
    results = [r for _, r, learner in effects if type(r) is not type(learner) and r is not None]
    states = [r for r in results if not (isinstance(r, Real | np.bool_) and r in (0, 1))]
    if states and not any(is_changed for is_changed, _, _ in effects):
        raise fault(f"update changed nothing, and returned {states[0]!r:.60}; {_REMEDY}", None)


_REMEDY = "it must change the learner in place, or return the next learner, of the same type"


def _effects(subject: Subject, run: Examples) -> Iterator[tuple[bool, Any, Any]]:
    """For each round: whether `update` changed the object, what it returned, and the object."""
    dialect, learner = subject.dialect, subject.make.fresh()
    for x, y in run:
        guarded("predict", None, dialect.ask, learner, x)
        before = _snapshot(learner)
        result = guarded("update", None, call, learner, dialect.update, *dialect.example(x, y))
        yield before is None or before != _snapshot(learner), result, learner
        learner = updated(learner, result)
