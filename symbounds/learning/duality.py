"""What a duality gap proves of a solver's answer. This is Theorem S2 of docs/improved.md."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from symbounds.gram.kernels import Gaussian, Kernel, Linear
from symbounds.gram.rounding import (
    UNDERFLOW,
    blocked_product,
    down,
    next_down,
    next_up,
    norm_above,
    root_above,
    sum_above,
    up,
)
from symbounds.learning.expansion import Expansion
from symbounds.learning.hinge import Problem, Sample
from symbounds.readers.dataset import Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """A function f, and how it stands to the exact minimiser f* of its problem."""

    problem: Problem
    function: Expansion
    lower: Floats  # bounds on f at the distinct examples
    upper: Floats
    squared_norm: tuple[Fraction, Fraction]  # bounds on that of f without its bias
    gap: Fraction
    size: int  # the number of examples of the problem
    kept: int  # at least the number of them that are not safe for f*
    drift: Fraction  # at least |f(x) - f*(x)| at any safe example, seen or new


def certify_fit(problem: Problem, sample: Sample, weights: Floats) -> Fit:
    """Any weights will do. Poor ones give a large gap."""
    kernel, points = problem.kernel, sample.points
    low_cost = next_down(down(problem.cost) * sample.copies)
    high_cost = next_up(up(problem.cost) * sample.copies)
    weights = np.clip(np.nan_to_num(weights), -low_cost * sample.has_side(-1), low_cost * sample.has_side(1))
    function, offset_from_dual = _function(problem, sample, weights)
    lower, upper = function.values(points)

    # On each side, the least and the greatest that s (y - f) - tube can be.
    residuals = next_down(sample.targets - upper), next_up(sample.targets - lower)
    gap, worst = Fraction(0), np.full(len(points), -np.inf)
    for sign, (least, most) in ((1, residuals), (-1, (-residuals[1], -residuals[0]))):
        on = sample.has_side(sign) > 0
        least, most = next_down(least[on] - problem.tube), next_up(most[on] - problem.tube)
        dual = np.maximum(sign * weights[on], 0)
        # The term is (C - a) s above 0, and -a s below. It is convex, so the worse end bounds it.
        gap += sum_above(next_up(np.maximum(next_up(high_cost[on] - dual) * most, -dual * least)))
        worst[on] = np.maximum(worst[on], most)

    radius = root_above(gap) + offset_from_dual  # at least ||f - f*||
    lengths = next_up(np.sqrt(next_up(sample.diagonal_above(kernel) + 1)))
    is_safe = worst < -next_up(up(radius) * lengths)
    # Without a bound on k(x, x), the rule also keeps the example with the largest, and calls no larger safe.
    kept = int(sample.copies[~is_safe].sum()) + (0 if isinstance(kernel, Gaussian) else 1)
    norm = _squared_norm(function, weights, lower, upper)
    drift = radius * Fraction(float(lengths.max()))
    return Fit(problem, function, lower, upper, norm, gap, sample.size, min(kept, sample.size), drift)


def _function(problem: Problem, sample: Sample, weights: Floats) -> tuple[Expansion, Fraction]:
    """The predictor in floats, and a bound on its distance from offset + sum of weight (k(x, .) + 1)."""
    kernel: Kernel = problem.kernel
    used = np.flatnonzero(weights) if weights.any() else np.zeros(1, np.intp)
    bias = math.fsum([sample.offset, *weights[used].tolist()])
    bias_error = Fraction(math.ulp(bias))
    centres = kernel.centres(sample.all_points, sample.first[used])
    if not isinstance(kernel, Linear):
        return Expansion(kernel, centres, weights[used], bias), bias_error
    product, slack = blocked_product(centres, weights[used, None])
    sizes, _ = blocked_product(np.abs(centres), np.abs(weights[used, None]))
    error = slack / (1 - slack) * norm_above(sizes) + 8 * centres.size * UNDERFLOW + bias_error
    summed = np.append(product, bias)
    normal = summed + _correction(problem, sample, weights, summed)
    error += norm_above(next_up(np.abs(normal - summed)))
    return Expansion.hyperplane(normal[:-1], float(normal[-1])), error


def _correction(problem: Problem, sample: Sample, weights: Floats, normal: Floats) -> Floats:
    """A small step that puts the free examples back on the margin, where cancellation has moved them off."""
    sizes = np.abs(weights) / (float(problem.cost) * sample.copies)
    free = np.flatnonzero((sizes > 0) & (sizes < 1 - 1e-12))
    if not 0 < len(free) <= len(normal):
        return np.zeros(len(normal))
    rows = np.column_stack([sample.all_points[sample.first[free]], np.ones(len(free))])
    misses = sample.targets[free] - problem.tube * np.sign(weights[free]) - rows @ normal
    step = np.linalg.lstsq(rows, misses, rcond=None)[0]
    is_worthwhile = step @ step < np.abs(misses * weights[free]).sum()
    return step if is_worthwhile else np.zeros(len(normal))


def _squared_norm(
    function: Expansion, weights: Floats, lower: Floats, upper: Floats
) -> tuple[Fraction, Fraction]:
    if isinstance(function.kernel, Linear):
        return function.squared_norm(function.centres)
    assert function.bias is not None
    used = np.flatnonzero(weights) if weights.any() else np.zeros(1, np.intp)
    return function.squared_norm_from(
        next_down(lower[used] - function.bias), next_up(upper[used] - function.bias)
    )
