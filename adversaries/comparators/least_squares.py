"""The least square loss of a weight vector in a ball, with limits that hold if the solver fails."""

from typing import NamedTuple

import numpy as np

from learners.protocols import Array


class Fit(NamedTuple):
    weights: Array
    low: float
    loss: float
    high: float


def best_fit(xs: Array, ys: Array, radius: float, order: float, known: Array) -> Fit:
    """The better of a solver's weights and the known ones, with limits on the least loss.

    The weights lie in the ball, so their loss is an upper limit. By convexity the loss is nowhere
    below its tangent plane there, whose least value on the ball is a lower limit.
    """
    solved = (_in_one_norm if order == 1 else _in_two_norm)(xs * radius, ys) * radius
    solved *= min(1, radius / max(float(np.linalg.norm(solved, order)), 1e-300))
    weights = min(known, solved, key=lambda w: np.sum((xs @ w - ys) ** 2))
    residuals, sizes = xs @ weights - ys, np.abs(xs) @ np.abs(weights) + np.abs(ys)
    loss, gradient = residuals @ residuals, 2 * residuals @ xs
    dual = np.inf if order == 1 else 2
    drop = gradient @ weights + radius * np.linalg.norm(gradient, dual)
    rounding = 1e-12 * sizes  # also covers weights that are outside the ball by as much
    reach = radius * np.linalg.norm(xs, dual, axis=1) + np.abs(ys)
    low = loss - drop - 1e-13 * reach @ reach
    high = np.sum((abs(residuals) + rounding) ** 2)
    return Fit(weights, max(0.0, float(low)), float(loss), float(high))


def _in_two_norm(xs: Array, ys: Array) -> Array:
    """Ridge regression, with the least penalty that brings it into the unit ball."""
    from scipy.optimize import brentq  # slow to import

    left, singular, right = np.linalg.svd(xs, full_matrices=False)
    kept = singular > singular[0] * 1e-14
    singular, pulls = singular[kept], singular[kept] * (ys @ left[:, kept])

    def excess(penalty: float) -> float:
        return float(np.linalg.norm(pulls / (singular**2 + penalty))) - 1

    penalty = 0.0
    if excess(0) > 0:
        penalty = brentq(excess, 0, 2 * np.linalg.norm(pulls), xtol=1e-300, disp=False)
    return np.asarray(pulls / (singular**2 + penalty) @ right[kept])


def _in_one_norm(xs: Array, ys: Array) -> Array:
    """Least squares within the unit ball of the 1-norm.

    The best residual is the shortest convex combination of the residuals at the ball's corners.
    Non-negative least squares finds it, up to a factor, if a row of ones asks for a sum of 1.
    """
    from scipy.optimize import nnls  # slow to import

    data = np.asarray(np.linalg.qr(np.column_stack([xs, ys]), mode="r"))
    data /= max(np.abs(data).max(), 1e-300)
    residuals = np.hstack([data[:, :-1], -data[:, :-1]]) - data[:, -1:]
    rows = np.vstack([residuals, np.ones(residuals.shape[1])])
    try:
        mix, _ = nnls(rows, np.eye(len(rows))[-1], maxiter=50 * rows.shape[1])
    except RuntimeError:
        return np.zeros(xs.shape[1])
    return np.asarray(np.subtract(*np.split(mix / mix.sum(), 2)))
