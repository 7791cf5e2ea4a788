"""Hard distributions for a target that is a region of the unit cube, as samplers of points.

They only propose points to a search, so rounding in floats does no harm.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from learners.concepts.base import Scatter

Floats: TypeAlias = np.typing.NDArray[np.float64]
Depths: TypeAlias = Callable[[Floats], Floats]
"""How far inside the region each point lies; negative outside."""

BAND = 1 / 8
"""The share of the drawn points that is kept, when only those near the boundary are wanted."""
MAX_DRAWN = 200_000
_TINY = 1e-12


def around_boxes(boxes: Sequence[Any]) -> list[Scatter]:
    ends = np.clip(np.array(boxes, float), 0, 1)
    centres, radii = ends.mean(axis=2), np.maximum((ends[..., 1] - ends[..., 0]) / 2, _TINY)
    k, d = centres.shape

    def depths(points: Floats) -> Floats:
        pairs = zip(centres, radii, strict=True)
        return np.asarray(np.max([1 - (abs(points - c) / r).max(axis=1) for c, r in pairs], axis=0))

    def placed(offsets: Floats, rng: np.random.Generator) -> Floats:
        box = rng.integers(k, size=len(offsets))
        return np.asarray(centres[box] + radii[box] * offsets)

    def nearby(count: int, rng: np.random.Generator) -> Floats:
        """Uniform in one of the boxes, enlarged to twice its volume."""
        return placed(rng.uniform(-1, 1, (count, d)) * 2 ** (1 / d), rng)

    def on_the_axes(count: int, rng: np.random.Generator) -> Floats:
        """On the lines from a box's centre through its faces. Each point reveals only one face."""
        return placed(np.eye(d)[rng.integers(d, size=count)] * rng.uniform(-2, 2, (count, 1)), rng)

    axes = [partial(_scatter, on_the_axes, depths, inside=inside) for inside in (True, False)]
    return [*_usual(nearby, depths, d), *axes, partial(_scatter, nearby, depths)]


def around_halfspaces(halfspaces: Sequence[Any]) -> list[Scatter]:
    planes = np.array(halfspaces, float)
    planes /= np.maximum(np.linalg.norm(planes[:, :-1], axis=1, keepdims=True), _TINY)

    def depths(points: Floats) -> Floats:
        return np.asarray(np.min([points @ w[:-1] + w[-1] for w in planes], axis=0))

    d = planes.shape[1] - 1
    return _usual(partial(_anywhere, d), depths, d)


def _usual(nearby: Scatter, depths: Depths, d: int) -> list[Scatter]:
    """Uniform on the region, on the cube, just inside the edges, and on both sides of them."""
    return [
        partial(_scatter, nearby, depths, inside=True),
        partial(_scatter, partial(_anywhere, d), depths),
        partial(_scatter, nearby, depths, inside=True, nearest=BAND),
        partial(_scatter, nearby, depths, nearest=BAND),
    ]


def _anywhere(d: int, count: int, rng: np.random.Generator) -> Floats:
    return rng.random((count, d))


def _scatter(
    draw: Scatter,
    depths: Depths,
    count: int,
    rng: np.random.Generator,
    *,
    inside: bool = False,
    nearest: float = 1,
) -> Floats:
    """At most `count` points from `draw`, the nearest to the region's boundary first.

    `inside` rejects the points outside the region. `nearest` is the share of the rest to keep.
    """

    def accepted(drawn: float) -> Floats:
        points = draw(int(min(drawn, MAX_DRAWN)), rng)
        points = points[((points >= 0) & (points <= 1)).all(axis=1)]
        return points[depths(points) >= 0] if inside else points

    wanted = int(count / nearest)
    if 0 < len(points := accepted(wanted)) < wanted:
        points = np.vstack([points, accepted(1.3 * wanted**2 / len(points))])[:wanted]
    return points[np.argsort(abs(depths(points)))[:count]]
