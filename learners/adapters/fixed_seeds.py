"""Noticing that a learner whose runs repeat may be drawing random numbers from a fixed seed.

One seed's run says nothing about expected loss, so it must not refute a theorem about that. A
false alarm costs little: the point is `skipped` where it would have been `refuted`.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import isclass, ismodule, isroutine
from itertools import chain
from types import CodeType, FrameType
from typing import Any

import numpy as np

from learners.adapters.recipe import Recipe
from learners.adapters.surroundings import Surroundings, with_inner_code
from learners.safety.guard import WATCH
from learners.safety.ownership import is_a_library_loading, is_our_file
from learners.safety.randomness import holds_a_generator
from learners.safety.snapshots import parts_of

# NumPy names its operands, and JAX checks for PRNG keys, where nothing is drawn.
_ABOUT_CHANCE = re.compile(r"(?<!ope)rand|rng(?!_?key)|seed", re.IGNORECASE)
SHORTEST_TABLE = 8

CodeWithGlobals = dict[CodeType, dict[str, Any]]


def may_use_a_seed(recipe: Recipe, play: Callable[[], object]) -> bool:
    """Whether the learner has a generator, a table of draws, or code that names a source of chance.

    Its code is all that runs while it plays, in libraries too, and all of the user's that it can
    reach, since a draw may come only late in a run.
    """
    running, learner = _code_run_by(play), recipe.fresh()
    # The class comes first, so that it is seen even if the object cannot be pickled.
    reached = Surroundings((type(learner), recipe.maker, learner))
    own = {code: f.__globals__ for f in reached.functions for code in with_inner_code(f.__code__)}
    data = chain.from_iterable(map(parts_of, [learner, *reached.data.values()]))
    return (
        holds_a_generator(learner)
        or any(map(_may_be_draws, data))
        or any(map(_ABOUT_CHANCE.search, _names_in(running | own)))
        or any("digest" in name for name in _names_in(own))  # libraries hash for their caches
    )


def _may_be_draws(table: Any) -> bool:
    """Whether it is a list or an array of numbers that go up and down, unlike a schedule."""
    with suppress(Exception):  # it holds something other than numbers
        if isinstance(table, list | tuple) or hasattr(table, "shape"):
            numbers = np.asarray(table, float).ravel()
            steps = np.diff(numbers)
            return len(numbers) >= SHORTEST_TABLE and steps.min() < 0 < steps.max()
    return False


def _code_run_by(play: Callable[[], object]) -> CodeWithGlobals:
    """The Python functions, other than ours, that run during the calls into users' code."""
    found: CodeWithGlobals = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        is_new = event == "call" and WATCH.is_in_a_call and frame.f_code not in found
        if is_new and not is_our_file(frame.f_code.co_filename) and not is_a_library_loading():
            found[frame.f_code] = frame.f_globals

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        play()
    finally:
        sys.setprofile(profiler)
    return found


def _names_in(code: CodeWithGlobals) -> Iterator[str]:
    """Each name that the code uses and, in case it was imported under another, its own name."""
    for piece, its_globals in code.items():
        for keywords in (c for c in piece.co_consts if isinstance(c, tuple)):
            yield from map(str, keywords)  # Python keeps a call's keywords as a tuple
        for name in piece.co_names:
            yield name
            if ismodule(value := its_globals.get(name)) or isclass(value) or isroutine(value):
                yield str(getattr(value, "__name__", ""))
