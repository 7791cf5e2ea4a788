"""`Optimiser`, which plays an unmodified optimiser of torch or optax in a convex game."""

import importlib
from fractions import Fraction
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from learners.actors import ActorSetup
from learners.adapters.actors import Acts, ForeignActor
from learners.adapters.online import Foreign, Subject
from learners.adapters.recipe import Recipe
from learners.arguments import spell
from learners.concepts.convex_sets import ConvexSet, convex_set
from learners.protocols import Predictor

# Exported tests copy the source of the next two classes, so they use only NumPy and importlib.


class OnTorch:
    """An optimiser of torch, on one vector that is projected after each step."""

    def __init__(self, centre: Any, project: Any, maker: Any, /, **options: Any) -> None:
        self._torch, self._project, self.point = importlib.import_module("torch"), project, centre
        self._x = self._torch.tensor(np.array(centre, float), requires_grad=True)
        self.optimiser = maker([self._x], **options)

    def act(self) -> Any:
        return self.point

    def update(self, gradient: Any) -> None:
        self._x.grad = self._torch.from_numpy(np.array(gradient, float))
        self.optimiser.step()
        self.point = self._project(self._x.tolist())
        self._x.detach().numpy()[:] = self.point


class OnOptax:
    """A transformation of optax, on one vector that is projected after each step."""

    def __init__(self, centre: Any, project: Any, transformation: Any) -> None:
        importlib.import_module("jax").config.update("jax_enable_x64", True)
        self._project, self.point, self.transformation = project, centre, transformation
        self.state = transformation.init(np.array(centre, float))

    def act(self) -> Any:
        return self.point

    def update(self, gradient: Any) -> None:
        g, x = np.array(gradient, float), np.array(self.point, float)
        change, self.state = self.transformation.update(g, self.state, x)
        self.point = self._project((x + np.asarray(change)).tolist())


class Optimiser(ForeignActor):
    """An optimiser of torch or optax, which takes one step a round and is then projected on K.

    `maker` is a class of torch or a function of optax, to be called with the options; or a finished
    transformation of optax. It works on one vector of 64-bit floats.
    """

    takes_recipes, is_bandit = True, False

    def __init__(self, K: ConvexSet, maker: Any, **options: Any) -> None:
        self.K, self.n, self._given = convex_set(K), K.n, {"K": K, **options}
        is_finished = isinstance(maker, Recipe) or hasattr(maker, "init")
        if not (is_finished or callable(maker)):
            raise ValueError(f"maker={spell(maker)} must be like torch.optim:Adam or optax:adam")
        if is_finished and options:
            raise ValueError("a finished transformation takes no options; put them in its call")
        spelt = "".join(f", {name}={spell(value)}" for name, value in options.items())
        text = f"Optimiser({K!r}, {getattr(maker, '__name__', maker)}{spelt})"
        options = {name: _plain(value) for name, value in options.items()}
        if is_torchs := hasattr(getattr(maker, "func", maker), "zero_grad"):
            recipe = Recipe(OnTorch, (K.centre, K.project, maker), options, text)
        else:
            transformation = maker if is_finished else Recipe(maker, named=options)
            recipe = Recipe(OnOptax, (K.centre, K.project, transformation), text=text)
        super().__init__(recipe, {})
        self.cost = 5 if is_torchs else 3

    @property
    def arguments(self) -> dict[str, Any]:
        return self._given

    def dialect(self, setup: ActorSetup) -> Acts:
        return Acts("act", cost=self.cost, setup=setup)

    def stepwise(self, setup: ActorSetup) -> Predictor[Any]:
        """An optimiser is never copied, as that would take longer than many of its steps."""
        learner = self.for_one_play(setup, 0)
        setup.trial(learner, 0)
        return learner

    def for_one_play(self, setup: ActorSetup, seed: int) -> Predictor[Any]:
        is_optax = self.recipe.maker is OnOptax
        recipe = Recipe(lambda: self._compiled()) if is_optax else self.recipe
        may_draw = partial(self._may_use_a_seed, setup)
        return Foreign(Subject(recipe, self.dialect(setup), may_draw=may_draw))

    @cached_property
    def _compiled(self) -> Recipe:
        """The recipe with a transformation that is compiled once, for all fresh learners."""
        jit, made = importlib.import_module("jax").jit, self.recipe().transformation
        compiled = SimpleNamespace(init=jit(made.init), update=jit(made.update))
        return Recipe(OnOptax, (self.K.centre, self.K.project, compiled))


def _plain(value: Any) -> Any:
    """An option as a library takes it. Lists hold floats, as torch's `betas` must."""
    if isinstance(value, list | tuple):
        return tuple(float(x) if type(x) is int else _plain(x) for x in value)
    return float(value) if isinstance(value, Fraction | float) else value
