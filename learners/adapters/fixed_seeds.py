"""Noticing that a learner whose runs repeat may be drawing random numbers from a fixed seed.

One seed's run says nothing about expected loss, so it must not refute a theorem about that. A
false alarm costs little: the point is `skipped` where it would have been `refuted`.
"""

import re
import sys
from collections.abc import Callable, Iterator
from inspect import isclass, ismodule, isroutine
from types import CodeType, FrameType
from typing import Any

from learners.adapters.recipe import Recipe
from learners.adapters.surroundings import Surroundings, with_inner_code
from learners.safety.guard import WATCH
from learners.safety.ownership import is_a_library_loading, is_our_file
from learners.safety.randomness import holds_a_generator

# NumPy names its operands, and JAX checks for PRNG keys, where nothing is drawn.
_ABOUT_CHANCE = re.compile(r"(?<!ope)rand|rng(?!_?key)|seed", re.IGNORECASE)

CodeWithGlobals = dict[CodeType, dict[str, Any]]


def may_use_a_seed(recipe: Recipe, play: Callable[[], object]) -> bool:
    """Whether the learner holds a generator, or any code that it uses names a source of chance.

    That code is all that runs while it plays, in libraries too, and all of the user's that it can
    reach, since a draw may come only late in a run.
    """
    code, learner = _code_run_by(play), recipe.fresh()
    # The class comes first, so that it is seen even if the object cannot be pickled.
    for function in Surroundings((type(learner), recipe.maker, learner)).functions:
        code |= dict.fromkeys(with_inner_code(function.__code__), function.__globals__)
    return holds_a_generator(learner) or any(map(_ABOUT_CHANCE.search, _names_in(code)))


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
        for name in piece.co_names:
            yield name
            if ismodule(value := its_globals.get(name)) or isclass(value) or isroutine(value):
                yield str(getattr(value, "__name__", ""))
