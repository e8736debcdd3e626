"""Uncertified linear algebra that the solvers share."""

import numpy as np

from symbounds.readers.dataset import Floats, Indices


def spread(count: int, size: int) -> Indices:
    """At most `count` positions, evenly spread over range(size)."""
    return np.linspace(0, size - 1, min(count, size)).astype(np.intp)


def rescaled(values: Floats) -> Floats:
    """The values, times the power of 2 that brings the largest near 1."""
    return np.ldexp(values, -np.frexp(np.abs(values).max())[1])


def factor_gram(gram: Floats, tolerance: float = -1.0) -> tuple[Floats, Indices]:
    """Rows whose inner products are about `gram`, and the pivots; the pivots' rows are lower triangular."""
    from scipy.linalg.lapack import dpstrf

    triangle, order, rank, _ = dpstrf(gram, tol=tolerance, lower=True)
    factor = np.empty((len(gram), rank))
    factor[order - 1] = np.tril(triangle)[:, :rank]
    return factor, order[:rank].astype(np.intp) - 1
