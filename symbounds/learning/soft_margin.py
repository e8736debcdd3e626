"""A classifier with no bias for data that was not separated: least squared hinge loss, with a penalty.

The bounds that it gets hold for all functions at once, so it may be chosen in any way from the sample.
"""

import math

import numpy as np
from scipy import linalg, optimize

from symbounds import progress
from symbounds.gram.kernels import Kernel, Linear
from symbounds.gram.linalg import factor_gram, rescaled, spread
from symbounds.learning.expansion import Expansion
from symbounds.readers.dataset import Floats

_MAX_EXAMPLES = 20_000
_MAX_CENTRES = 500
_LEAST_PIVOT = 1e-8  # an example this near the span of the centres is not made one
_MAX_ITERATIONS = 60
_PENALTIES = [10.0**-power for power in range(1, 10)]  # relative to the mean of k(x, x); strongest first
_HELD_OUT = 5  # every fifth example chooses the penalty


def fit_soft_margin(kernel: Kernel, points: Floats, signs: Floats) -> Expansion:
    chosen = spread(_MAX_EXAMPLES, len(points))
    if isinstance(kernel, Linear):
        return Expansion.hyperplane(rescaled(_fit(points[chosen], signs[chosen])))
    # Work in the span of a few centres, in orthonormal coordinates (Nystrom's method).
    candidates = spread(4 * _MAX_CENTRES, len(points))
    factor, pivots = factor_gram(rescaled(kernel.gram(points, candidates)), tolerance=_LEAST_PIVOT)
    pivots = pivots[:_MAX_CENTRES]
    if not len(pivots):
        return Expansion(kernel, kernel.centres(points, candidates[:1]), np.zeros(1))
    centres, triangle = kernel.centres(points, candidates[pivots]), factor[pivots, : len(pivots)]
    values = rescaled(np.concatenate([block for _, block in kernel.blocks(points[chosen], centres)]))
    normal = _fit(linalg.solve_triangular(triangle, values.T, lower=True).T, signs[chosen])
    return Expansion(kernel, centres, rescaled(linalg.solve_triangular(triangle.T, normal)))


def _fit(features: Floats, signs: Floats) -> Floats:
    """The normal at the strongest penalty whose held-out errors are within one deviation of the fewest."""
    left, scales, axes = linalg.svd(rescaled(features) * signs[:, None], full_matrices=False)
    if not scales.any():
        return np.zeros(features.shape[1])
    scales /= np.linalg.norm(scales)
    rows = left * (scales * math.sqrt(len(signs)))
    held_out = np.arange(len(rows)) % _HELD_OUT == _HELD_OUT - 1
    training, errors = rows[~held_out], []
    for step, penalty in enumerate(_PENALTIES):
        progress.report("Fitting a soft margin", step, len(_PENALTIES))
        errors.append(np.count_nonzero(rows[held_out] @ _minimise(training, scales, penalty) <= 0))
    good_enough = min(errors) + math.sqrt(min(errors))
    penalty = next(penalty for penalty, count in zip(_PENALTIES, errors) if count <= good_enough)
    return _minimise(rows, scales, penalty) @ axes


def _minimise(rows: Floats, scales: Floats, penalty: float) -> Floats:
    stretch = 1 / np.sqrt(scales**2 + penalty)  # makes the curvature about the same in every direction

    def loss(position: Floats) -> tuple[float, Floats]:
        normal = stretch * position
        shortfall = np.maximum(1 - rows @ normal, 0)
        value = shortfall @ shortfall / len(rows) + penalty * normal @ normal
        return value, 2 * stretch * (penalty * normal - shortfall @ rows / len(rows))

    solution = optimize.minimize(
        loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options={"maxiter": _MAX_ITERATIONS}
    )
    return stretch * solution.x
