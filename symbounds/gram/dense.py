"""Enclosures of the eigenvalues of a symmetric matrix, from a decomposition that is checked afterwards."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbounds import progress
from symbounds.gram.rounding import (
    UNDERFLOW,
    UNIT,
    blocked_product,
    inner_products,
    next_down,
    next_up,
    norm_above,
    sum_above,
    up,
)
from symbounds.readers.dataset import Floats

DENSE_COPIES = 5  # of the matrix, at the peak: itself, and LAPACK's input, output and workspace


class Brackets(NamedTuple):
    """lower[i] <= the i-th largest eigenvalue <= upper[i]. Both descend."""

    lower: Floats
    upper: Floats

    @classmethod
    def ordered(cls, lower: Floats, upper: Floats) -> "Brackets":
        """Rounding may break the order. A bound on one eigenvalue also bounds one neighbour."""
        return cls(np.maximum.accumulate(lower[::-1])[::-1], np.minimum.accumulate(upper))

    def padded(self, size: int) -> "Brackets":
        """Of a positive semidefinite matrix of this size, whose other eigenvalues are exactly 0."""
        lower, upper = np.zeros(size), np.zeros(size)
        lower[: len(self.lower)], upper[: len(self.upper)] = np.maximum(self.lower, 0.0), self.upper
        return Brackets(lower, upper)

    def leading(self, count: int) -> "Brackets":
        return Brackets(self.lower[:count], self.upper[:count])


def enclose_eigenvalues(matrix: Floats, error: Fraction) -> Brackets:
    """The eigenvalues of every symmetric matrix within `error` of this one in the 2-norm.

    If ||K - V W V'|| <= shift and ||V'V - I|| <= stretch < 1, then by the theorems of Weyl and Ostrowski the
    i-th eigenvalue of K is within stretch |w_i| + shift of w_i. Nothing is assumed of how V and W were found.
    """
    size = len(matrix)
    progress.report("Finding eigenvalues")
    values, vectors = np.linalg.eigh(matrix)
    kept = np.abs(values) > 4 * float(UNIT) * np.abs(values).max()
    values[~kept] = 0
    weights, vectors = values[kept], vectors[:, kept]

    progress.report("Checking eigenvalues")
    defect, defect_error = inner_products(vectors)
    defect[np.diag_indices_from(defect)] -= 1
    stretch = norm_above(defect) / (1 - UNIT) + defect_error
    if not stretch < Fraction(1, 2):
        raise np.linalg.LinAlgError("LAPACK returned eigenvectors that are far from orthogonal.")
    del defect

    residual, slack = blocked_product((vectors * weights).T, vectors.T)
    residual -= matrix
    # Scaling V is one more rounding, and || |V| |W| |V|' || <= sum of |w_k| ||v_k||^2.
    product_error = ((1 + slack) * (1 + UNIT) - 1) * (1 + stretch) * sum_above(np.abs(weights))
    underflow = 8 * size * (len(weights) + 1) * UNDERFLOW
    shift = norm_above(residual) / (1 - UNIT) + product_error + underflow + error

    values = np.sort(values)[::-1]
    radii = next_up(next_up(up(stretch) * np.abs(values)) + up(shift))
    return Brackets.ordered(next_down(values - radii), next_up(values + radii))


def enclose_squared_singular_values(matrix: Floats, error: Fraction = Fraction(0)) -> Brackets:
    """The eigenvalues of A'A, widened by `error`. Each column of zeros takes one away: it is exactly 0."""
    product, product_error = inner_products(matrix)
    empty = sum(not matrix[:, column].any() for column in np.flatnonzero(product.diagonal() == 0))
    brackets = enclose_eigenvalues(product, product_error + error)
    return brackets if error else brackets.leading(len(product) - empty)
