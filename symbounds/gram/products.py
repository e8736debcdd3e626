"""Uncertified products and solves with the Gram matrix K of the kernel k + 1, which is never formed whole."""

from abc import ABC, abstractmethod

import numpy as np
from scipy import linalg, sparse

from symbounds import memory
from symbounds.gram.kernels import Gaussian, Kernel, Linear
from symbounds.readers.dataset import Floats, Indices

MAX_SOLVED = 10_000  # unknowns in one dense system: 800 MB

_CACHE_BYTES = 8 * 10**8
_ENTRIES_A_BLOCK = 2**17
_MAX_FEATURES = 2000  # of a linear kernel that is handled by its features


class Products(ABC):
    @abstractmethod
    def times(self, columns: Indices, weights: Floats) -> Floats:
        """K[:, columns] @ weights."""

    @abstractmethod
    def solve(self, chosen: Indices, ridge: Floats, right: Floats) -> Floats:
        """The x with (K[chosen, chosen] + diag(ridge)) x = right. Raises LinAlgError if floats cannot."""


def products(kernel: Kernel, points: Floats, chosen: Indices) -> Products:
    """For the Gram matrix of the chosen examples."""
    if isinstance(kernel, Linear) and points.shape[1] < min(len(chosen), _MAX_FEATURES):
        return _ByFeatures(points[chosen])
    return _ByRows(kernel, points, chosen)


class _ByFeatures(Products):
    def __init__(self, points: Floats) -> None:
        self._features = np.column_stack([points, np.ones(len(points))])

    def times(self, columns: Indices, weights: Floats) -> Floats:
        return self._features @ (weights @ self._features[columns])

    def solve(self, chosen: Indices, ridge: Floats, right: Floats) -> Floats:
        root = np.sqrt(ridge)
        axes, sizes, _ = np.linalg.svd(self._features[chosen] / root[:, None], full_matrices=False)
        scaled = right / root
        along = scaled @ axes
        across = scaled - axes @ along
        across -= axes @ (across @ axes)  # twice, since K magnifies what rounding leaves along the axes
        return (axes @ (along / (1 + sizes**2)) + across) / root


class _ByRows(Products):
    """Rows are computed when first needed, and kept until the cache is full."""

    def __init__(self, kernel: Kernel, points: Floats, chosen: Indices) -> None:
        self._kernel, self._points, size = kernel, points[chosen], len(chosen)
        self._centres = kernel.centres(points, chosen)
        if isinstance(kernel, Gaussian):  # -gamma |x - y|^2 as one inner product, for speed
            scaled = kernel.stretched(self._points)
            scaled = (scaled - scaled.mean(axis=0)) * np.sqrt(2 * kernel.gamma.rounded)
            halves, ones = -np.einsum("ij,ij->i", scaled, scaled) / 2, np.ones(size)
            self._points = np.column_stack([scaled, halves, ones])
            self._centres = np.column_stack([scaled, ones, halves])
        room = _CACHE_BYTES if size < 3000 else min(_CACHE_BYTES, memory.available() // 3)
        self._rows = np.empty((max(1, min(size, room // (8 * size))), size))
        self._slots, self._used = np.full(size, -1), 0

    def _fill(self, out: Floats, rows: Indices) -> None:
        if isinstance(self._kernel, Gaussian):
            np.matmul(self._centres[rows], self._points.T, out=out)
            np.exp(np.clip(out, -60, 0, out=out), out=out)  # numbers near underflow are slow
        else:
            out[:] = self._kernel.block(self._points, self._centres[rows]).T
        out += 1

    def _cached(self, rows: Indices) -> Indices:
        """The slots of rows that fit in the cache together."""
        missing = rows[self._slots[rows] < 0]
        if self._used + len(missing) > len(self._rows):
            self._slots[:], self._used, missing = -1, 0, rows
        step = _ENTRIES_A_BLOCK // len(self._slots) + 8
        for start in range(0, len(missing), step):
            part = missing[start : start + step]
            self._fill(self._rows[self._used : self._used + len(part)], part)
            self._slots[part] = np.arange(self._used, self._used + len(part))
            self._used += len(part)
        return self._slots[rows]

    def times(self, columns: Indices, weights: Floats) -> Floats:
        total, room = np.zeros(len(self._slots)), len(self._rows)
        for start in range(0, len(columns), room):
            slots, part = self._cached(columns[start : start + room]), weights[start : start + room]
            if len(slots) * len(total) < _ENTRIES_A_BLOCK:
                total += part @ self._rows[slots]
            else:  # a sparse row times the cache copies nothing
                total += (sparse.csr_array((part, slots, [0, len(slots)]), (1, room)) @ self._rows)[0]
        return total

    def solve(self, chosen: Indices, ridge: Floats, right: Floats) -> Floats:
        size = len(chosen)
        if size > MAX_SOLVED:
            raise linalg.LinAlgError
        matrix, step = np.empty((size, size)), min(len(self._rows), _ENTRIES_A_BLOCK // size + 1)
        for start in range(0, size, step):  # one triangle is enough
            slots = self._cached(chosen[start : start + step])
            places = slots[:, None] * len(self._slots) + chosen[start:]
            matrix[start : start + step, start:] = self._rows.take(places)
        matrix.flat[:: size + 1] += ridge
        _, solution, failure = linalg.lapack.dposv(matrix.T, right, lower=True, overwrite_a=True)
        if failure:
            raise linalg.LinAlgError
        return solution
