"""All eigenvalues of a large Gaussian Gram matrix K, from a few of its columns.

In floats, what pivoted Cholesky leaves over is not positive semidefinite, so its trace bounds nothing. Here
K + sI is factored, with s above the backward error. Then LL' agrees on the pivots' rows and columns with a
matrix A between K and K + 2sI, and A - LL' is a Schur complement of A: positive semidefinite after all.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbounds import progress
from symbounds.gram.dense import Brackets, enclose_squared_singular_values
from symbounds.gram.kernels import Gaussian
from symbounds.gram.linalg import factor_gram
from symbounds.gram.rounding import UNDERFLOW, growth, next_down, next_up, root_above, sum_above, up
from symbounds.readers.dataset import Floats, Indices

_ROW_BOUND = Fraction(101, 100)  # on the squared length of each row of L; checked afterwards
_PANEL = 32  # pivots that are chosen together
_CANDIDATES = 400  # examples that they are chosen from
_PIVOT_RATIO = 100  # no pivot is this many times smaller than the largest that is left


class Factor(NamedTuple):
    columns: Floats  # L transposed, so that unused columns take no memory
    pivots: Indices
    converged: bool


def pivoted_cholesky(kernel: Gaussian, points: Floats, max_rank: int, shift: float, enough: float) -> Factor:
    """Factor K + shift I until the diagonal that is left sums to `enough`.

    The error bound holds for any pivots and any order of summation. So pivots are chosen a panel at a time,
    and the earlier columns are read once a panel and not once a column.
    """
    columns = np.empty((max_rank, len(points)))
    remaining = np.full(len(points), 1 + shift)
    pivots: list[int] = []
    while len(pivots) < max_rank and remaining.sum() > enough:
        start = len(pivots)
        progress.report("Factoring the Gram matrix", start, max_rank)
        chosen = _next_pivots(kernel, points, columns[:start], remaining, shift)[: max_rank - start]
        panel, earlier = columns[start : start + len(chosen)], columns[:start, chosen].T
        for rows, block in kernel.blocks(points, points[chosen]):
            inside = (chosen >= rows.start) & (chosen < rows.stop)
            block[chosen[inside] - rows.start, inside] += shift
            panel[:, rows] = block.T - earlier @ columns[:start, rows]
        for place, pivot in enumerate(chosen.tolist()):
            column = panel[place]
            column -= panel[:place, pivot] @ panel[:place]
            if not column[pivot] > 0:
                break
            root = math.sqrt(column[pivot])
            column /= root
            column[pivots] = 0
            column[pivot] = root
            pivots.append(pivot)
            remaining -= column * column
            remaining[pivot] = 0
        if len(pivots) == start:
            break
    return Factor(columns[: len(pivots)], np.array(pivots, dtype=np.intp), bool(remaining.sum() <= enough))


def _next_pivots(
    kernel: Gaussian, points: Floats, columns: Floats, remaining: Floats, shift: float
) -> Indices:
    """The first pivots of the remainder on a few candidates, drawn in proportion to its diagonal."""
    mass = np.cumsum(np.maximum(remaining, 0))
    drawn = np.searchsorted(mass, (np.arange(_CANDIDATES) + 0.5) * (mass[-1] / _CANDIDATES))
    candidates = np.union1d(drawn, [remaining.argmax()])
    known = columns[:, candidates]
    remainder = kernel.gram(points, candidates) + shift * np.eye(len(candidates)) - known.T @ known
    return candidates[factor_gram(remainder, tolerance=remaining.max() / _PIVOT_RATIO)[1][:_PANEL]]


def enclose_by_cholesky(kernel: Gaussian, points: Floats, max_rank: int) -> tuple[Brackets, int, bool]:
    """The brackets, the rank that was reached, and whether more rank would not narrow them."""
    size = len(points)
    backward_error = (
        kernel.entry_error(points.shape[1]).absolute
        + growth(max_rank + 2) * _ROW_BOUND
        + 8 * (max_rank + 2) * UNDERFLOW
    )
    least_shift = backward_error * (max_rank + root_above(Fraction(size * max_rank)))
    shift = up(1 + least_shift) - 1  # the computed diagonal is exactly 1, and 1 + shift is a float
    columns, pivots, converged = pivoted_cholesky(kernel, points, max_rank, shift, enough=2 * size * shift)
    rank = len(pivots)

    squares = np.einsum("ki,ki->i", columns, columns)
    squares_error = growth(rank + 2) * _ROW_BOUND + 2 * rank * UNDERFLOW
    if not (Fraction(squares.max()) + 2 * rank * UNDERFLOW) / (1 - growth(rank)) < _ROW_BOUND:
        raise np.linalg.LinAlgError("A row of the Cholesky factor is too long for the error bound.")
    left_over = up(sum_above(np.delete(1 + shift - squares, pivots)) + size * squares_error)

    factor = enclose_squared_singular_values(columns.T).padded(size)
    lower = np.maximum(next_down(factor.lower - 2 * shift), 0.0)
    # Weyl: eigenvalue i + j - 1 of K is at most eigenvalue i of LL' plus left_over / j, for every j >= 1.
    upper = next_up(factor.upper + left_over)
    shares = next_up(left_over / np.arange(1, size + 1))
    head = min(size, 2 * rank)
    for i in range(rank):
        np.minimum(upper[i:head], next_up(factor.upper[i] + shares[: head - i]), out=upper[i:head])
    np.minimum(upper[rank:], shares[: size - rank], out=upper[rank:])
    return Brackets(lower, np.minimum.accumulate(upper)), rank, converged
