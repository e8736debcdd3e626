"""Choosing how to enclose a spectrum in floats, and checking first that the way fits in memory."""

import numbers
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symbounds import memory, progress
from symbounds.errors import InputError, option_name
from symbounds.gram.dense import (
    DENSE_COPIES,
    Brackets,
    enclose_eigenvalues,
    enclose_squared_singular_values,
)
from symbounds.gram.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from symbounds.gram.low_rank import enclose_by_cholesky
from symbounds.gram.monomials import count_monomials, enclose_by_monomials
from symbounds.gram.precomputed import negative_eigenvalue
from symbounds.gram.rounding import growth, next_up, norm_above
from symbounds.readers.dataset import Dataset, Floats

_ALWAYS_DENSE = 3000  # examples; a few seconds
_DENSE_IF_NEEDED = 6000
_FIRST_RANK = 400  # a lower cap needs a smaller shift, which gives narrower enclosures
_LAST_RANK = 1000
_WORTH_A_SECOND_TRY = 600  # a lower rank would gain too little on the first
_WORKING_COLUMNS = 10  # kept beside the factor
_NARROW = 1e-7  # of the largest eigenvalue: no reason to factor again
_FACTOR_ENTRIES = 5 * 10**7  # beyond _FIRST_RANK, the factor grows only to this size unasked
_DENSE_BYTES = 8 * (DENSE_COPIES + 1)


class Enclosed(NamedTuple):
    brackets: Brackets  # of all the eigenvalues
    route: str  # features, dense or cholesky
    notes: tuple[str, ...] = ()


def plan(kernel: Kernel, data: Dataset, max_rank: int | None = None) -> Callable[[], Enclosed]:
    """The computation, ready to run. A job that would not fit is refused here."""
    points = data.points
    size, features = points.shape
    if max_rank is not None and not (isinstance(max_rank, numbers.Integral) and max_rank >= 1):
        raise InputError(f"{option_name('max_rank')} must be a whole number above 0, not {max_rank!r}.")
    if isinstance(kernel, Linear) and features < size:
        memory.require("The spectrum", features, "features", bytes_a_pair=_DENSE_BYTES)
        return lambda: Enclosed(enclose_squared_singular_values(points).padded(size), "features")
    if isinstance(kernel, Polynomial) and (count := count_monomials(kernel, features)) < size:
        memory.require("The spectrum", count, "monomials", bytes_a_pair=_DENSE_BYTES)
        memory.require("The spectrum", size, "examples", bytes_each=8 * (count + features))
        return lambda: Enclosed(enclose_by_monomials(kernel, points).padded(size), "features")
    if isinstance(kernel, Gaussian) and (size > _ALWAYS_DENSE if max_rank is None else max_rank < size):
        return _plan_low_rank(kernel, data, max_rank)
    memory.require("The spectrum", size, "examples", bytes_a_pair=_DENSE_BYTES)
    return lambda: _dense(kernel, data)


def _plan_low_rank(kernel: Gaussian, data: Dataset, max_rank: int | None) -> Callable[[], Enclosed]:
    """Unless the user set the rank, wide enclosures get a second try: dense, or else at a higher rank."""
    points, size, ranks = data.points, len(data.points), [max_rank or _FIRST_RANK]
    job = f"The spectrum at this {option_name('max_rank')}"
    memory.require(job, size, "examples", bytes_each=8 * (ranks[0] + _WORKING_COLUMNS))
    memory.require(job, ranks[0], "columns", bytes_a_pair=_DENSE_BYTES)

    def dense_if_wide() -> Enclosed:
        enclosed = _low_rank(kernel, points, ranks)
        return _dense(kernel, data) if enclosed.notes else enclosed

    if max_rank is None:
        if size <= _DENSE_IF_NEEDED and _DENSE_BYTES * size**2 < memory.available():
            return dense_if_wide
        if (last := min(_LAST_RANK, _FACTOR_ENTRIES // size)) > _WORTH_A_SECOND_TRY:
            ranks.append(last)
    return lambda: _low_rank(kernel, points, ranks)


def enclose_with_ones(kernel: Kernel, data: Dataset, without: Callable[[], Brackets]) -> Enclosed:
    """For the Gram matrix plus a matrix of ones. `without` gives the enclosures of the Gram matrix itself."""
    points, size = data.points, len(data.points)
    if size > _ALWAYS_DENSE:
        # A term of rank one and norm m lifts no eigenvalue past the one before, and the first by at most m.
        lower, upper = without()
        first = next_up(upper[:1] + size)
        return Enclosed(Brackets(lower, np.concatenate([first, upper[:-1]])), "interlacing")
    matrix = kernel.gram(points, np.arange(size)) + 1
    error = kernel.gram_error(points) + growth(1) * norm_above(matrix)
    return Enclosed(enclose_eigenvalues(matrix, error), "dense")


def distinct_rows(points: Floats) -> int:
    return len({(row + 0.0).tobytes() for row in points})  # adding 0 turns -0.0 into 0.0


def _dense(kernel: Kernel, data: Dataset) -> Enclosed:
    points, size = data.points, len(data.points)
    if isinstance(kernel, Precomputed):
        brackets = enclose_eigenvalues(points, kernel.gram_error(points))
        if brackets.upper[-1] < 0:
            raise negative_eigenvalue(data, kernel, float(brackets.lower[-1] + brackets.upper[-1]) / 2)
        return Enclosed(brackets, "dense")
    progress.report("Building the Gram matrix")
    brackets = enclose_eigenvalues(kernel.gram(points, np.arange(size)), kernel.gram_error(points))
    return Enclosed(brackets.leading(distinct_rows(points)).padded(size), "dense")


def _low_rank(kernel: Gaussian, points: Floats, ranks: list[int]) -> Enclosed:
    for max_rank in ranks:
        brackets, rank, converged = enclose_by_cholesky(kernel, points, max_rank)
        if converged or np.max(brackets.upper - brackets.lower) < _NARROW * brackets.lower[0]:
            return Enclosed(brackets, "cholesky")
    note = (
        f"The factor stopped at rank {rank}, so the enclosures are wide. "
        f"A higher {option_name('max_rank')} narrows them."
    )
    return Enclosed(brackets, "cholesky", (note,))
