"""A solver for the soft-margin problem. Nothing here is trusted: `duality.py` certifies what it returns.

It is the proximal-point method on the dual. Each step minimises a smoothed primal, which is piecewise
quadratic, by Newton's method. The smoothing falls from step to step. Where many examples lie on the
margin, each step is costly, but about ten whole steps settle the problem. So those are tried first.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy import linalg

from symbounds.gram.linalg import spread
from symbounds.gram.products import Products, products
from symbounds.learning.hinge import Problem, Sample
from symbounds.readers.dataset import Floats

_COLD_START = 400  # examples; a larger problem starts from the solution for a part of it
_PART = 4
_MANY = 0.18  # a share of the part's examples on the margin that shows a well-conditioned problem
_FIRST_RATE = 5  # the hinge is first smoothed over a fifth of the margin
_STRETCH = 1.2  # of the start, to lift a crowd off its margin: adding examples is cheaper than shedding them
_SHARPENING = 6  # of the smoothing, at each step
_MAX_STEPS, _MAX_WHOLE_STEPS, _MAX_NEWTON_STEPS, _MAX_SECANTS = 16, 24, 60, 12


class Solution(NamedTuple):
    weights: Floats  # of the distinct examples: the dual variables, with their signs
    values: Floats  # of f - offset at them
    gap: float  # an estimate


def solve(problem: Problem, sample: Sample, *, accuracy: float, deadline: float = math.inf) -> Solution:
    """Aims at values within `accuracy` of the optimal ones. At the deadline it returns its best so far."""
    with np.errstate(all="ignore"):
        return _Dual(problem, sample, deadline).solve(accuracy)


class _Dual:
    def __init__(self, problem: Problem, sample: Sample, deadline: float) -> None:
        self.problem, self.sample, self.deadline = problem, sample, deadline
        self.kernel, self.cost, self.tube = problem.kernel, float(problem.cost), problem.tube
        self.targets, self.costs = sample.targets - sample.offset, self.cost * sample.copies
        self.low, self.high = -self.costs * sample.has_side(-1), self.costs * sample.has_side(1)
        self.unit = (float(np.std(self.targets)) or self.tube) if sample.two_sided else 1.0
        # The iterate f = K weights, and likewise the part of Newton's target that is at its limits.
        self.weights, self.values, self.limited, self.limited_values = np.zeros((4, len(self.targets)))
        self.gram: Products

    def solve(self, accuracy: float) -> Solution:
        best = self.feasible(self.weights, self.values)
        start = self.start()
        self.gram = products(self.kernel, self.sample.all_points, self.sample.first)
        self.weights, self.values = start, self.times(start)
        reach = float(self.sample.diagonal_above(self.kernel).max()) + 1
        free = np.count_nonzero((start != 0) & (np.abs(start) < self.costs))
        for method in (self.undamped, self.damped) if free * _PART > _MANY * len(start) else (self.damped,):
            with suppress(linalg.LinAlgError):  # the smoothing has fallen below the rounding
                for found in method():
                    best = found if found.gap < best.gap else best
                    if best.gap * reach <= accuracy**2 or time.monotonic() > self.deadline:
                        return best
        return best

    def start(self) -> Floats:
        """Weights of a function near the optimal one, from a part of the sample."""
        size = len(self.targets)
        weights = np.zeros(size)
        if size > _COLD_START:
            chosen = spread(size // _PART, size)
            part = _Dual(self.problem, self.sample.part(chosen), self.deadline)
            weights[chosen] = part.solve(self.unit * math.sqrt(self.cost / self.unit * size) / 4).weights
        return weights

    def undamped(self) -> Iterator[Solution]:
        """One whole Newton step for each proximal step, for as long as fewer examples change their piece."""
        centre, rates = np.zeros(len(self.targets)), _FIRST_RATE * self.costs / self.unit
        pieces = self.pieces(rates * (self.targets - self.values), rates)
        fewest, setbacks = math.inf, 0
        for step in range(_MAX_WHOLE_STEPS):
            weights, values = self.newton_target(pieces, centre, rates)
            wanted = self.pieces(centre + rates * (self.targets - values), rates)
            centre = np.clip(weights, self.low, self.high)
            yield self.feasible(centre, values + self.times(centre - weights))
            changes, free = int(np.count_nonzero(wanted != pieces)), np.count_nonzero(np.abs(pieces) == 1)
            setbacks += changes > max(fewest, 2, int(free) / 5)
            if setbacks > 1:
                return
            pieces = pieces + np.sign(wanted - pieces)  # to skip a piece would start a cycle
            fewest = min(fewest, changes)
            if step < 2 or changes <= free / 10:  # sharpen only once the pieces have nearly settled
                rates = rates * _SHARPENING / 2

    def damped(self) -> Iterator[Solution]:
        """Each proximal step solved in full, with a line search. This converges from any start."""
        if not self.sample.two_sided:
            self.weights, self.values = _STRETCH * self.weights, _STRETCH * self.values
        centre, rates = np.zeros(len(self.targets)), _FIRST_RATE * self.costs / self.unit
        least, setbacks = math.inf, 0
        for step in range(_MAX_STEPS):
            centre, is_iterate = self.proximal_step(centre, rates)
            found = self.feasible(centre, self.values if is_iterate else self.times(centre))
            yield found
            setbacks += step > _MAX_STEPS // 2 and not found.gap < least / 2
            if setbacks > 1:
                return
            least, rates = min(least, found.gap), rates * _SHARPENING

    def times(self, weights: Floats) -> Floats:
        used = np.flatnonzero(weights)
        return self.gram.times(used, weights[used])

    def feasible(self, weights: Floats, values: Floats) -> Solution:
        residuals = self.targets - values
        losses = np.maximum(self.high * (residuals - self.tube), self.low * (residuals + self.tube))
        gap = (np.maximum(losses, 0) + self.tube * np.abs(weights) - weights * residuals).sum()
        return Solution(weights, values, float(gap))

    def response(self, pull: Floats, rates: Floats) -> Floats:
        """The dual variables that the smoothed losses ask for, where pull = centre + rates (y - f)."""
        if self.tube:
            pull = np.copysign(np.maximum(np.abs(pull) - rates * self.tube, 0), pull)
        return np.minimum(np.maximum(pull, self.low), self.high)

    def pieces(self, pull: Floats, rates: Floats) -> Floats:
        """Where each response lies: at 0, between 0 and a limit (1), or at a limit (2), with its sign."""
        wanted = self.response(pull, rates)
        return np.sign(wanted) * (1 + (np.abs(wanted) >= self.costs))

    def newton_target(self, pieces: Floats, centre: Floats, rates: Floats) -> tuple[Floats, Floats]:
        """The weights and values of the least of the quadratic on these pieces."""
        limited, free = np.trunc(pieces / 2) * self.costs, np.flatnonzero(np.abs(pieces) == 1)
        self.limited_values = self.limited_values + self.times(limited - self.limited)
        self.limited, weights = limited, limited.copy()
        if not len(free):
            return weights, self.limited_values
        right = self.targets - self.tube * pieces + centre / rates - self.limited_values
        weights[free] = self.gram.solve(free, 1 / rates[free], right[free])
        return weights, self.limited_values + self.gram.times(free, weights[free])

    def proximal_step(self, centre: Floats, rates: Floats) -> tuple[Floats, bool]:
        """The next dual point, and whether it is the iterate itself."""
        solved = None
        for _ in range(_MAX_NEWTON_STEPS):
            pull = centre + rates * (self.targets - self.values)
            pieces = self.pieces(pull, rates)
            if solved is not None and np.array_equal(pieces, solved):
                return np.clip(self.weights, self.low, self.high), True
            if time.monotonic() > self.deadline:
                break
            weights, values = self.newton_target(pieces, centre, rates)
            length = self.step_length(weights - self.weights, values - self.values, pull, rates)
            if length < 1:
                weights = self.weights + length * (weights - self.weights)
                values = self.values + length * (values - self.values)
            self.weights, self.values, solved = weights, values, pieces if length == 1 else None
        return self.response(centre + rates * (self.targets - self.values), rates), False

    def step_length(self, step: Floats, change: Floats, pull: Floats, rates: Floats) -> float:
        """Near the least of the smoothed primal along the step, by the Illinois method on its slope."""
        base, curvature, drift = self.weights @ change, step @ change, rates * change

        def slope(length: float) -> float:
            return float(base + length * curvature - self.response(pull - length * drift, rates) @ change)

        first = slope(0)
        near, far, falling, rising, length = 0.0, 1.0, first, slope(1), 1.0
        if not falling < 0 or rising <= -first / 100:
            return 1.0
        for _ in range(_MAX_SECANTS):
            length = near - falling * (far - near) / (rising - falling)
            if abs(here := slope(length)) < -first / 10:
                break
            if here < 0:
                near, falling, rising = length, here, rising / 2
            else:
                far, rising, falling = length, here, falling / 2
        return length
