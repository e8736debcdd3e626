"""Checking that a matrix can be a Gram matrix, and saying where it cannot."""

import numpy as np

from symbounds.errors import InputError, option
from symbounds.gram.kernels import Precomputed
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Dataset

TOLERANCE = 2.0**-46  # relative to the largest entry: some 60 units in the last place

# Of sqrt(K_ii K_jj). Single precision stays below it, as does |x|^2 - 2 x.y + |y|^2 far from the origin.
_MAX_ASYMMETRY = 2.0**-18
_NEAR_ZERO = 1e-4  # of the largest entry: a negative eigenvalue this small may come from rounding

_REFUSAL = "is not positive semidefinite, so it is not a Gram matrix"


def precomputed_kernel(data: Dataset) -> tuple[Precomputed, list[str]]:
    """The kernel of a square matrix that passes the checks of single entries and of pairs, and notes."""
    matrix, source = data.points, data.source
    if matrix.shape[0] != matrix.shape[1]:
        advice = f" If one holds labels, name it with {option('label')}." if data.labels is None else ""
        raise InputError(
            f"A precomputed kernel is a square matrix, but {source} has {matrix.shape[0]} rows and "
            f"{matrix.shape[1]} columns.{advice}"
        )
    tolerance = TOLERANCE * max(matrix.max(), -matrix.min())
    diagonal = matrix.diagonal()
    for i in np.flatnonzero(diagonal < -tolerance)[:1]:
        raise InputError(f"{source} {_REFUSAL}: row {i + 1}, column {i + 1} is {diagonal[i]}, below 0.")
    notes = []
    if (asymmetry := _asymmetry(data, tolerance)) > tolerance:
        tolerance = 2 * asymmetry
        notes.append(
            f"Mirrored entries of {source} differ by up to {decimal_above(asymmetry, 2)}. That was taken as "
            "rounding: the results hold for every symmetric matrix within twice that of it."
        )
    lengths = np.sqrt(diagonal + 2 * tolerance)
    for i, row in enumerate(matrix):
        for j in np.flatnonzero(np.abs(row) > lengths[i] * lengths + 2 * tolerance)[:1]:
            raise InputError(
                f"{source} {_REFUSAL}: row {i + 1}, column {j + 1} is {row[j]}, beyond the geometric mean of "
                f"the diagonal entries {diagonal[i]} and {diagonal[j]}."
            )
    return Precomputed(float(tolerance)), notes


def _asymmetry(data: Dataset, tolerance: float) -> float:
    """The largest difference of two mirrored entries. More than rounding explains is refused."""
    matrix, largest = data.points, 0.0
    lengths = np.sqrt(np.abs(matrix.diagonal()))
    for i, row in enumerate(matrix):
        differences = np.abs(row - matrix[:, i])
        for j in np.flatnonzero(differences > tolerance + _MAX_ASYMMETRY * lengths[i] * lengths)[:1]:
            raise InputError(
                f"{data.source} is not symmetric: row {i + 1}, column {j + 1} is {row[j]}, but row {j + 1}, "
                f"column {i + 1} is {matrix[j, i]}. If that is only rounding, pass (K + K.T) / 2."
            )
        largest = max(largest, float(differences.max()))
    return largest


def negative_eigenvalue(data: Dataset, kernel: Precomputed, estimate: float) -> InputError:
    """The refusal of a matrix with an eigenvalue that is certainly negative."""
    from scipy.linalg.lapack import dpotrf

    size = len(data.points)
    _, row = dpotrf(data.points + size * kernel.tolerance * np.eye(size), overwrite_a=True)
    place = f" Its Cholesky factorisation first fails at row {row}, column {row}." if row > 0 else ""
    remedy = ""
    if -estimate < _NEAR_ZERO * float(data.points.max()):
        remedy = (
            " If it was saved with few digits, save all 17. If it was computed so, pass the features and "
            f"the kernel's name, or add {decimal_above(-2 * estimate, 1)} to the diagonal."
        )
    return InputError(
        f"{data.source} {_REFUSAL}: it has an eigenvalue of about {estimate:.3g}.{place}{remedy}"
    )
