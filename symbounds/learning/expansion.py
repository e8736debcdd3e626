"""Functions f(x) = sum_j weight_j k(centre_j, x) + bias, and certified values of them."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat

from symbounds import progress
from symbounds.errors import InputError
from symbounds.gram.kernels import Kernel, Linear, Precomputed
from symbounds.gram.rounding import UNDERFLOW, growth, next_down, next_up, sum_above, up
from symbounds.kernel.limits import precision
from symbounds.readers.dataset import Floats

_SIGN_PRECISIONS = (128, 4608)  # the second holds any sum of products of two floats exactly
_BALLS_A_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class Expansion:
    """The floats are meant exactly. The bias is None if none was fitted, and more bounds then apply."""

    kernel: Kernel
    centres: Floats
    weights: Floats
    bias: float | None = None

    @classmethod
    def hyperplane(cls, normal: Floats, bias: float | None = None) -> "Expansion":
        return cls(Linear(), normal[None, :], np.ones(1), bias)

    def estimates(self, points: Floats) -> Floats:
        """Uncertified values, for the solvers."""
        blocks = self.kernel.blocks(points, self.centres)
        return np.concatenate([block @ self.weights for _, block in blocks]) + (self.bias or 0.0)

    def values(self, points: Floats) -> tuple[Floats, Floats]:
        """Lower and upper bounds on f at each point."""
        sizes, bias = np.abs(self.weights), self.bias or 0.0
        values, magnitudes = np.empty(len(points)), np.empty(len(points))
        for rows, block in self.kernel.blocks(points, self.centres):
            progress.report("Evaluating the classifier", rows.start, len(points))
            values[rows] = _sum_in_pairs(block.T * self.weights[:, None]) + bias
            magnitudes[rows] = np.abs(block) @ sizes

        # The sum's own rounding, then the error of each kernel value.
        terms = len(sizes) + 1
        slack = growth(terms.bit_length() + 2)
        relative, absolute = self.kernel.entry_error(points.shape[1])
        constant = slack * Fraction(abs(bias)) + 8 * terms * UNDERFLOW + absolute * sum_above(sizes)
        radii = next_up(next_up(up(slack / (1 - growth(terms))) * magnitudes) + up(constant))
        if relative:
            reach = relative * sum_above(next_up(sizes * self._lengths(self.centres)))
            radii = next_up(radii + next_up(up(reach) * self._lengths(points)))
        return next_down(values - radii), next_up(values + radii)

    def _lengths(self, points: Floats) -> Floats:
        return next_up(np.sqrt(self.kernel.diagonal_above(points)))

    def balls(self, points: Floats) -> list[arb]:
        """f at each point, at Arb's working precision."""
        weights, step = arb_mat(self.weights[:, None].tolist()), _BALLS_A_BLOCK // len(self.weights) + 1
        values = []
        for start in range(0, len(points), step):
            progress.report("Evaluating the classifier in Arb", start, len(points))
            values += (self.kernel.balls(points[start : start + step], self.centres) * weights).entries()
        return [value + (self.bias or 0.0) for value in values]

    def signs(self, points: Floats) -> Floats:
        """The sign of the exact f at each point: 0 where f is 0, or too near 0 to tell."""
        lower, upper = self.values(points)
        signs = (lower > 0).astype(np.float64) - (upper < 0)
        doubtful = np.flatnonzero(signs == 0)
        for bits in _SIGN_PRECISIONS:
            with precision(bits):
                balls = self.balls(points[doubtful])
                signs[doubtful] = [(ball > 0) - (ball < 0) for ball in balls]
            doubtful = doubtful[
                (signs[doubtful] == 0) & ~np.array([ball.is_zero() for ball in balls], dtype=bool)
            ]
        return signs

    def squared_norm(self, training: Floats) -> tuple[Fraction, Fraction]:
        """Bounds on ||f||^2, without the bias. A precomputed kernel finds its centres in `training`."""
        centres = self.centres
        if isinstance(self.kernel, Precomputed):
            centres = training[centres[:, 0].astype(np.intp)]
        return self.squared_norm_from(*replace(self, bias=None).values(centres))

    def squared_norm_from(self, low: Floats, high: Floats) -> tuple[Fraction, Fraction]:
        """It is sum_j weight_j f(centre_j), and these enclose f at the centres, without the bias."""
        weights = self.weights
        lower = -sum_above(next_up(-weights * np.where(weights > 0, low, high)))
        upper = sum_above(next_up(weights * np.where(weights > 0, high, low)))
        if upper < 0:  # only a precomputed matrix can do this, with an eigenvalue too near 0 to show its sign
            raise InputError(
                "The kernel matrix is not positive semidefinite, so it is not a Gram matrix: "
                "a combination of its examples has a negative squared norm."
            )
        return lower, upper


def _sum_in_pairs(rows: Floats) -> Floats:
    """The sum of n rows, in place. Each passes through at most ceil(log2 n) additions."""
    count = len(rows)
    while count > 1:
        half = count // 2
        rows[:half] += rows[count - half : count]
        count -= half
    return rows[0]
